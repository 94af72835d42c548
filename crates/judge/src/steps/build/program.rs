//! One program, which is built when it is first needed.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Context;

use super::compile::{Build, Failure, Made, Source};
use super::contest::{Contest, Cost};
use super::fingerprint::Fingerprint;
use crate::run::Setup;
use crate::sandbox::{Sandbox, View};
use crate::steps::find::Job;
use crate::support::command::{anchored, in_utf_8};
use crate::support::locked;
use crate::support::shell::quoted;
use crate::support::template::{fill, mentions};

/// Stands for a file or a value of `--each` in a command, or for what was built of a source.
pub(super) const PLACEHOLDER: &str = "{}";

/// A solver to judge.
pub struct Program {
    /// Its file or value, if it is one of many.
    pub name: Option<String>,
    /// Its files, and those of the problem's tools.
    pub fingerprint: Fingerprint,
    form: Form,
    contest: Option<&'static Contest>,
    built: Mutex<Option<Arc<Built>>>,
}

pub(super) enum Form {
    Command {
        words: Vec<String>,
        /// The first word is known to be no interpreter.
        is_solver: bool,
    },
    /// With the user's command around it, such as a contest's tester, or with no words.
    Source(Source, Vec<String>),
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
    cost: Cost,
}

impl Program {
    pub(super) fn new(
        name: Option<String>,
        fingerprint: Fingerprint,
        form: Form,
        contest: Option<&'static Contest>,
    ) -> Self {
        Self { name, fingerprint, form, contest, built: Mutex::default() }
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
        let solver = self.make(setup, sandbox, job);
        self.fingerprint.ensure_unchanged(|is_compiled| is_compiled)?;
        let solver = match solver {
            Ok(solver) => Ok(solver),
            Err(error) => Err(error.downcast::<Failure>()?),
        };
        Ok(built.insert(Arc::new(solver)).clone())
    }

    fn make(
        &self,
        setup: &Setup,
        sandbox: Option<&Arc<Sandbox>>,
        job: &mut Job,
    ) -> anyhow::Result<Solver> {
        let mut isolation = sandbox.map(|sandbox| (sandbox.clone(), sandbox.view()));
        let mut place = |made| place(made, setup, isolation.as_mut());
        let (command, cost) = match &self.form {
            Form::Command { words, is_solver } => {
                let command = words.iter().map(Into::into).collect();
                (
                    place(Made { command, is_solver: *is_solver, ..Made::default() })?,
                    Cost::default(),
                )
            }
            Form::Source(source, around) => {
                let folder = &tempfile::tempdir_in(job.warden.folder())?.keep();
                let (code, contest, sandbox) =
                    (&self.fingerprint, self.contest, sandbox.map(|it| &**it));
                let made = Build { source, code, contest, setup, sandbox, folder }
                    .make(job)
                    .with_context(|| format!("cannot build {}", source.file))?;
                let (cost, mut command) = (made.cost, place(made)?);
                if !around.is_empty() {
                    let inner = as_one_word(command, folder)?;
                    let outer = fill(around, &[(PLACEHOLDER, &inner)]);
                    let is_solver = around[0].contains(PLACEHOLDER);
                    command = place(Made { command: outer, is_solver, ..Made::default() })?;
                }
                (command, cost)
            }
        };
        Ok(Solver { command, is_source: matches!(self.form, Form::Source(..)), isolation, cost })
    }

    /// Refuses a result that changed code may have given. Once a source is built, its user may go
    /// on editing what only the compiler read.
    pub fn ensure_unchanged(&self) -> anyhow::Result<()> {
        let is_built = match &self.form {
            Form::Source(Source { language, .. }, _) => {
                !language.build.is_empty() && !mentions(&language.run, "{source}")
            }
            Form::Command { .. } => false,
        };
        self.fingerprint.ensure_unchanged(|is_compiled| !(is_built && is_compiled))
    }

    /// A sentence for each of its contest's limits that it is past. `prepared` is the time of the
    /// user's own build.
    pub fn excesses(&self, prepared: Duration) -> Vec<String> {
        let built = locked(&self.built).clone();
        let cost =
            built.and_then(|it| it.as_ref().as_ref().map(|it| it.cost).ok()).unwrap_or_default();
        let cost = Cost { time: cost.time + prepared, ..cost };
        let name = self.name.as_deref().unwrap_or("the solver");
        self.contest.map(|it| it.excesses(name, &self.fingerprint, cost)).unwrap_or_default()
    }
}

/// Fits a command to the folder that it will run in, and shows it what it needs.
fn place(
    Made { mut command, is_solver, needs, .. }: Made,
    Setup { launch, .. }: &Setup,
    isolation: Option<&mut (Arc<Sandbox>, View)>,
) -> anyhow::Result<Vec<OsString>> {
    let own_files = Vec::from_iter(launch.input_files.iter().chain(&launch.output_files));
    if let Some((sandbox, view)) = isolation {
        command = anchored(command, &own_files, |path| view.is_private(path))?;
        for path in &needs {
            view.show(path);
        }
        command = sandbox.admit(&command, is_solver, view)?;
    } else if !own_files.is_empty() {
        command = anchored(command, &own_files, |_| false)?;
    }
    Ok(in_utf_8(command))
}

/// A file that starts the command from any folder, as a tester may take just one word for its solver.
fn as_one_word(command: Vec<OsString>, folder: &Path) -> anyhow::Result<OsString> {
    if let [only] = &command[..] {
        return Ok(only.clone());
    }
    let command = anchored(command, &[], |_| false)?;
    let line = Vec::from_iter(command.iter().map(|word| quoted(&word.to_string_lossy()))).join(" ");
    let (path, script) = match cfg!(windows) {
        true => (folder.join("start.cmd"), format!("@{line} %*\r\n")),
        false => (folder.join("start"), format!("#!/bin/sh\nexec {line} \"$@\"\n")),
    };
    fs::write(&path, script)?;
    #[cfg(unix)]
    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(path.into())
}
