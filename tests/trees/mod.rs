//! Tree friends, through the library and through the command.

mod brute_force;
mod commands;
mod streaming;
mod suite;
mod wrong_solutions;

use assert_cmd::Command;

fn trees(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bivalent"));
    command.arg("trees").args(words.split_whitespace());
    command
}
