//! A program of the problem's own: its generator, reference, interactor or checker.

use std::ffi::OsString;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::case::{Case, NoVerdict, Origin, plain_text};
use super::job::{Job, Ran};
use crate::process::{Ending, Input, MAX_BYTES, Outcome, Role, Task, start};
use crate::run::{Limits, STACK_MB};
use crate::support::command::{in_utf_8, script_of};
use crate::support::lossy_text;
use crate::support::shell::split;
use crate::support::template::{fill, mentions};

/// A part of the usage that testlib compiles into every checker and interactor.
const TESTLIB_MARK: &str = "[<report-file> [<-appes>]]";

#[derive(Clone)]
pub struct Tool {
    pub name: &'static str,
    pub words: Vec<String>,
    pub seconds: f64,
    /// A solver of its case may be running, so its `{answer}` must have no name to be found by.
    pub guards_answer: bool,
    /// A program that it names was built with `testlib.h`.
    pub has_testlib: bool,
}

impl Tool {
    /// A command that holds one of the placeholders `needed`, if any are.
    pub fn new(
        name: &'static str,
        command: &str,
        needed: &[&str],
        seconds: f64,
    ) -> anyhow::Result<Self> {
        let words = split(command)?;
        let is_testlib = |word: &String| {
            start::find(word).is_ok_and(|program| lossy_text(&program).contains(TESTLIB_MARK))
        };
        let has_testlib = words.iter().any(is_testlib);
        let tool = Self { name, words, seconds, guards_answer: false, has_testlib };
        let has_one = needed.is_empty() || needed.iter().any(|it| tool.takes(it));
        ensure!(has_one, "the {name} needs {} in its command", needed.join(" or "));
        // An interpreter says so with an exit status that is also a verdict.
        if let Some(script) = script_of(&tool.words).filter(|script| !Path::new(script).exists()) {
            ensure!(which::which(script).is_ok(), "cannot find {script}, the {name}'s script");
        }
        Ok(tool)
    }

    pub fn gives_verdicts(&self) -> bool {
        ["checker", "interactor"].contains(&self.name)
    }

    pub fn takes(&self, placeholder: &str) -> bool {
        mentions(&self.words, placeholder)
    }

    /// The command for the case that a job has loaded. The files that it names are made.
    pub fn command(&self, case: &Case, job: &mut Job) -> anyhow::Result<Vec<OsString>> {
        let mut answer = PathBuf::new();
        if self.takes("{answer}") {
            answer = job.lend_answer(&case.expected()?, self.guards_answer)?;
        }
        if self.takes("{feedback}") {
            // What a validator leaves there is for its next pass alone.
            if !matches!(job.loaded, Some((Origin::Pass(_), _))) {
                let _ = fs::remove_dir_all(job.feedback());
            }
            fs::create_dir_all(job.feedback())?;
        }
        // Kattis promises a separator at the folder's end.
        let (feedback, seed) = (job.feedback().join(""), case.name.to_string());
        let (input, output) = (job.input(), job.warden.output());
        let values = [
            ("{input}", input.as_os_str()),
            ("{output}", output.as_os_str()),
            ("{answer}", answer.as_os_str()),
            ("{feedback}", feedback.as_os_str()),
            ("{seed}", seed.as_ref()),
        ];
        Ok(in_utf_8(fill(&self.words, &values)))
    }

    pub fn run(&self, role: Role, input: Input, case: &Case, job: &mut Job) -> anyhow::Result<Ran> {
        let task = Task {
            command: self.command(case, job)?,
            role,
            input,
            // A reference is a solver too, and may recurse as deeply.
            limits: Limits {
                seconds: Some(self.seconds),
                stack_mb: Some(STACK_MB).filter(|_| role == Role::Generator),
                ..Limits::default()
            },
            max_output_bytes: MAX_BYTES,
            ..Task::default()
        };
        job.run(task, None)
    }

    /// An error unless the tool exited by itself and in time.
    pub fn ensure_ended(&self, outcome: &Outcome) -> anyhow::Result<()> {
        match outcome.ending {
            Ending::Answered | Ending::Crashed(_) => Ok(()),
            Ending::OutputLimit => bail!("over {MAX_BYTES} bytes of output"),
            _ => bail!("not done within {} s, the --tool-time-limit", self.seconds),
        }
    }

    /// What it printed, if it succeeded.
    pub fn printed(&self, ran: &Ran, job: &Job) -> anyhow::Result<Vec<u8>> {
        self.ensure_ended(&ran.outcome)?;
        if let Some(crash) = ran.crash() {
            bail!(crash);
        }
        plain_text(&job.warden.output_of(Role::Generator))
    }

    /// The error that leaves a case without a verdict.
    pub fn failure(&self, case: &Case, cause: impl Display) -> NoVerdict {
        NoVerdict(format!("the {} failed on case {}: {cause:#}", self.name, case.name))
    }
}
