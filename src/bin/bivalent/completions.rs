//! `bivalent completions`.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Command, console};

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(bivalent completions bash)
  bivalent completions fish > ~/.config/fish/completions/bivalent.fish")]
pub struct Arguments {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(Arguments { shell }: Arguments) -> anyhow::Result<ExitCode> {
    // The generator would offer hidden commands too.
    let all = Command::command();
    let shown = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut root = clap::Command::new("bivalent").version(env!("CARGO_PKG_VERSION"));
    root = root.subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut root, "bivalent", &mut script);
    console::print(String::from_utf8(script)?)?;
    Ok(ExitCode::SUCCESS)
}
