//! One program, which is built when it is first needed.

use std::ffi::OsString;
use std::sync::{Arc, Mutex};

use anyhow::Context;

use super::compile::{Failure, Made, compile};
use super::fingerprint::Fingerprint;
use super::language::Language;
use crate::run::Setup;
use crate::sandbox::{Sandbox, View};
use crate::steps::find::Job;
use crate::support::command::{anchored, in_utf_8};
use crate::support::locked;

/// A solver to judge.
pub struct Program {
    /// Its file or value, if it is one of many.
    pub name: Option<String>,
    /// Its files, and those of the problem's tools.
    pub fingerprint: Fingerprint,
    form: Form,
    built: Mutex<Option<Arc<Built>>>,
}

pub(super) enum Form {
    Command {
        words: Vec<String>,
        /// The first word is known to be no interpreter.
        is_solver: bool,
    },
    Source(String, Language),
}

/// What became of a program's build.
pub type Built = Result<Solver, Failure>;

/// A program that is ready to start.
pub struct Solver {
    pub command: Vec<OsString>,
    /// Whether we chose the command.
    pub is_source: bool,
    /// Where it runs, and what it sees there.
    pub isolation: Option<(Arc<Sandbox>, View)>,
}

impl Program {
    pub(super) fn new(name: Option<String>, fingerprint: Fingerprint, form: Form) -> Self {
        Self { name, fingerprint, form, built: Mutex::default() }
    }

    /// Builds the program in the job's folder, unless some job has done so.
    pub fn build(
        &self,
        setup: &Setup,
        sandbox: Option<&Arc<Sandbox>>,
        job: &mut Job,
    ) -> anyhow::Result<Arc<Built>> {
        let mut built = locked(&self.built);
        if let Some(built) = &*built {
            return Ok(built.clone());
        }
        let made = match &self.form {
            Form::Command { words, is_solver } => {
                let command = words.iter().map(Into::into).collect();
                Ok(Made { command, is_solver: *is_solver, needs: Vec::new() })
            }
            Form::Source(source, language) => {
                compile(language, source, setup, sandbox.map(|it| &**it), job)
                    .with_context(|| format!("cannot build {source}"))?
            }
        };
        let solver = match made {
            Ok(made) => Ok(self.place(made, setup, sandbox)?),
            Err(failure) => Err(failure),
        };
        Ok(built.insert(Arc::new(solver)).clone())
    }

    /// Fits a command to the folder that it will run in.
    fn place(
        &self,
        Made { mut command, is_solver, needs }: Made,
        Setup { launch, .. }: &Setup,
        sandbox: Option<&Arc<Sandbox>>,
    ) -> anyhow::Result<Solver> {
        let own_files = Vec::from_iter(launch.input_files.iter().chain(&launch.output_files));
        let mut isolation = None;
        if let Some(sandbox) = sandbox {
            let mut view = sandbox.view();
            command = anchored(command, &own_files, |path| view.is_private(path))?;
            for path in &needs {
                view.show(path);
            }
            command = sandbox.admit(&command, is_solver, &mut view)?;
            isolation = Some((sandbox.clone(), view));
        } else if !own_files.is_empty() {
            command = anchored(command, &own_files, |_| false)?;
        }
        Ok(Solver {
            command: in_utf_8(command),
            is_source: matches!(self.form, Form::Source(..)),
            isolation,
        })
    }
}
