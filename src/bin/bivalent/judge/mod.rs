//! `bivalent judge`.

pub mod flags;
mod json;
mod standing;
mod summary;
mod terminal;

use std::process::ExitCode;

use bivalent_judge::judging::judge;
use bivalent_judge::run::Problem;
use bivalent_judge::settings::Settings;

use crate::console;
pub use flags::Command;
use standing::Standing;
use terminal::Terminal;

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let (problem, flags) = self.parts()?;
        run(problem, *flags.settings)
    }
}

pub fn run(problem: Problem, settings: Settings) -> anyhow::Result<ExitCode> {
    let show = if settings.json { json::text } else { summary::text };
    let terminal = Terminal::start();
    let finished = judge(problem, &settings, &terminal);
    let best = terminal.finish();
    let finished = finished?;
    let status = finished.status();
    let standing = Standing::new(finished, best.expect("the run has begun"), settings.keep);
    match console::print(show(&standing)?).map_err(anyhow::Error::from) {
        // A reader that has gone must not turn a failure into a success.
        Err(error) if !console::is_closed_pipe(&error) => Err(error),
        _ => Ok(ExitCode::from(status)),
    }
}
