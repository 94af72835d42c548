//! The `bivalent` command.

mod arguments;
mod completions;
mod console;
mod daily;
mod drawing;
mod generated;
mod judge;
mod knights;
mod play;
mod report;
mod tester;
mod testlib;
mod trees;

use std::process::ExitCode;

use clap::Parser;

/// The exit status for bad arguments or input, as clap has it.
const BAD_INPUT: u8 = 2;

/// Solves, checks, draws and judges two placement problems: knights and pawns, and tree friends
#[derive(Parser)]
#[command(version, after_help = "Example:\n  bivalent knights solve --seed 4")]
enum Command {
    /// Place as many knights as possible so that each attacks exactly two pieces
    #[command(subcommand)]
    Knights(knights::Command),
    /// Plant trees so that every tree has at least two trees beside it
    #[command(subcommand)]
    Trees(trees::Command),
    /// Run a solver under limits, and give a verdict on each case
    #[command(subcommand)]
    Judge(judge::Command),
    /// Keep the judge's flags for this folder in bivalent.toml
    Init(daily::init::Arguments),
    /// Judge with the flags in bivalent.toml
    Run(daily::run::Arguments),
    Report(report::Arguments),
    Play(play::Arguments),
    Tester(tester::Arguments),
    Completions(completions::Arguments),
    #[command(name = bivalent_judge::process::WARDEN_SUBCOMMAND, hide = true)]
    Warden,
}

impl Command {
    fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Knights(command) => command.run(),
            Self::Trees(command) => command.run(),
            Self::Judge(command) => command.run(),
            Self::Init(arguments) => daily::init::run(arguments),
            Self::Run(arguments) => daily::run::run(arguments),
            Self::Report(arguments) => report::run(arguments),
            Self::Play(arguments) => play::run(arguments),
            Self::Tester(arguments) => tester::run(arguments),
            Self::Completions(arguments) => completions::run(arguments),
            Self::Warden => bivalent_judge::process::serve().map(|()| ExitCode::SUCCESS),
        }
    }
}

fn main() -> ExitCode {
    let failure = ExitCode::from(if testlib::is_invoked() { testlib::FAILED } else { BAD_INPUT });
    match Command::try_parse_from(testlib::command_line()).map(Command::run) {
        Ok(Ok(status)) => status,
        Ok(Err(error)) if console::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            console::note(format_args!("error: {error:#}"));
            failure
        }
        Err(usage) => {
            console::usage(&usage);
            if usage.use_stderr() { failure } else { ExitCode::SUCCESS }
        }
    }
}
