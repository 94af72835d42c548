//! The commands of the knights problem, as real processes.

mod certificate;
mod check;
mod checkpoint;
mod export;
mod generate;
mod overwriting;
mod play;
mod processes;
mod proof;
mod reading;
mod records;
mod rules;
mod solve;
mod tester;
mod writing;

use std::fs;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use tempfile::TempDir;

const BIVALENT: &str = env!("CARGO_BIN_EXE_bivalent");

/// A folder to run the commands in.
struct Desk(TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    fn knights(&self, words: &str) -> Command {
        let mut command = knights(words);
        command.current_dir(&self.0);
        command
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

fn knights(words: &str) -> Command {
    let mut command = Command::new(BIVALENT);
    command.arg("knights").args(words.split_whitespace());
    command
}

/// The standard output of a command that succeeds.
fn output(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

#[track_caller]
fn assert_says(ended: Assert, reason: &str) {
    let errors = String::from_utf8_lossy(&ended.get_output().stderr);
    assert!(errors.contains(reason), "expected {reason:?} in {errors:?}");
}

#[track_caller]
fn assert_refuses(command: &mut Command, reason: &str) {
    assert_says(command.assert().code(2).stdout(""), reason);
}

/// The score of a placement, which must be valid, on a seed's board.
fn score(seed: i64, placement: &str) -> usize {
    let board = bivalent::knights::generate(seed).unwrap().board;
    bivalent::knights::check(&board, &placement.parse().unwrap()).unwrap()
}
