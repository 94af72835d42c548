//! `bivalent trees`.

mod check;
mod draw;
mod generate;
mod solve;
mod suite;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  bivalent trees solve input.txt > output.txt")]
pub enum Command {
    Solve(solve::Arguments),
    Generate(generate::Arguments),
    Check(check::Arguments),
    Draw(draw::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Solve(arguments) => solve::run(arguments),
            Self::Generate(arguments) => generate::run(arguments),
            Self::Check(arguments) => check::run(arguments),
            Self::Draw(arguments) => draw::run(arguments),
        }
    }
}
