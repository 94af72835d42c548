//! The folder in which one case at a time is judged.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, anyhow};

use super::case::{NoVerdict, Origin};
use crate::messages::Messages;
use crate::process::{Outcome, Role, Task, Warden, WardenLost, start};
use crate::sandbox::{Sandbox, View};
use crate::support::path_of_open;
use crate::support::watched::Stat;

/// A disk with less room than this is full.
const LEAST_ROOM_BYTES: u64 = 256 << 10;
/// The status of `#!/usr/bin/env python3` when there is no `python3\r`.
const NOT_FOUND: i32 = 127;

/// A warden, and the case that is in its folder.
pub struct Job {
    pub warden: Warden,
    /// Where solvers and their builds run, if the answers are hidden there.
    pub namespaces: Option<[OsString; 2]>,
    /// The variables that they get, beside ours.
    pub environment: Vec<(OsString, OsString)>,
    /// Something outside the judge may have killed one of its programs.
    pub saw_kill: bool,
    /// The origin of its input, and that file as it was written.
    pub(super) loaded: Option<(Origin, Option<Stat>)>,
    nameless_answer: Option<File>,
}

/// How a program ended, and what it said on standard error.
pub struct Ran {
    pub outcome: Outcome,
    pub said: Messages,
}

impl Ran {
    pub fn crash(&self) -> Option<String> {
        self.said.crash(&self.outcome)
    }
}

impl Job {
    pub fn start() -> anyhow::Result<Self> {
        let (namespaces, environment, saw_kill, loaded, nameless_answer) = Default::default();
        let warden = Warden::start()?;
        Ok(Self { warden, namespaces, environment, saw_kill, loaded, nameless_answer })
    }

    /// Gives the task of a solver or of its build what all those have.
    pub fn surround(&self, mut task: Task) -> Task {
        task.environment.extend(self.environment.iter().cloned());
        Task { namespaces: self.namespaces.clone(), ..task }
    }

    /// Runs a task. Where a script's first line keeps it from starting, that is given as the cause.
    pub fn run(&mut self, task: Task, isolation: Option<(&Sandbox, &View)>) -> anyhow::Result<Ran> {
        let (executable, errors) = (task.command[0].clone(), self.warden.errors_of(task.role));
        let flaw = || start::shebang_flaw(&executable);
        let outcome = match isolation {
            Some((sandbox, view)) => sandbox.run(task, view, &mut self.warden),
            None => self.warden.run(&task),
        };
        let outcome =
            outcome.map_err(|error| match flaw().filter(|_| !error.is::<WardenLost>()) {
                Some(flaw) => anyhow!("cannot start {}: {flaw}", executable.display()),
                None => error,
            })?;
        self.saw_kill |= outcome.was_killed;
        // A solver can remove the file, and has then said nothing.
        let mut said = Messages::read(&errors).unwrap_or_default();
        if let Some(fault) = isolation.and(Sandbox::fault(&outcome, &said)) {
            let cause = flaw().unwrap_or(fault.to_owned());
            return Err(NoVerdict(format!("the sandbox failed: {cause}")).into());
        } else if outcome.status == Some(NOT_FOUND) {
            said.last_words = flaw().unwrap_or(said.last_words);
        }
        Ok(Ran { outcome, said })
    }

    /// The file that the last solver was given.
    pub fn input(&self) -> PathBuf {
        self.warden.folder().join("input")
    }

    /// The folder in which a Kattis validator leaves its messages.
    pub fn feedback(&self) -> PathBuf {
        self.warden.folder().join("feedback")
    }

    /// Puts an answer in a file for a tool. One that `is_nameless` is in no folder, and needs Linux.
    pub fn lend_answer(&mut self, text: &[u8], is_nameless: bool) -> anyhow::Result<PathBuf> {
        if is_nameless {
            let file = self.nameless_answer.insert(tempfile::tempfile_in(self.warden.folder())?);
            file.write_all(text)?;
            return Ok(path_of_open(file));
        }
        let path = self.warden.folder().join("answer");
        fs::write(&path, text)?;
        Ok(path)
    }

    /// Removes what tools were lent and what they said, as any of it may give an answer away.
    pub fn clear_tools(&mut self) {
        self.nameless_answer = None;
        let warden = &self.warden;
        let said = [warden.output_of(Role::Generator), warden.errors_of(Role::Generator)];
        for path in said.into_iter().chain([warden.folder().join("answer")]) {
            let _ = fs::remove_file(path);
        }
    }

    /// Has the next input written anew, though its origin is the same.
    pub fn unload(&mut self) {
        self.loaded = None;
    }

    /// Leaves the files of a solver that never ran: no output, and these errors.
    pub fn leave_unrun(&self, errors: &str) -> anyhow::Result<()> {
        fs::write(self.warden.errors_of(Role::Solver), errors)?;
        Ok(fs::write(self.warden.output(), "")?)
    }

    /// Refuses to blame a program for failing on a full disk.
    pub fn ensure_room(&self, bytes: u64) -> anyhow::Result<()> {
        let zeros = vec![0; bytes.max(LEAST_ROOM_BYTES) as usize];
        tempfile::tempfile_in(self.warden.folder())
            .and_then(|mut file| file.write_all(&zeros))
            .with_context(|| format!("cannot write in {}", std::env::temp_dir().display()))
    }
}
