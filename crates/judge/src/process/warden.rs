//! The judge's end of a warden.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, anyhow};

use super::system;
use super::task::{Outcome, Role, Task};

/// The hidden subcommand under which the running executable must call [`serve`](super::serve()).
pub const WARDEN_SUBCOMMAND: &str = "warden";

/// A process that runs one task at a time.
pub struct Warden {
    process: Child,
    replies: BufReader<ChildStdout>,
    folder: PathBuf,
}

impl Warden {
    /// Starts the running executable again, as a warden.
    pub fn start() -> anyhow::Result<Self> {
        let mut process = Command::new(std::env::current_exe()?)
            .arg(WARDEN_SUBCOMMAND)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start the process that watches the solver")?;
        let replies = BufReader::new(process.stdout.take().expect("it is piped"));
        let mut warden = Self { process, replies, folder: PathBuf::new() };
        warden.folder = warden.reply()?;
        Ok(warden)
    }

    /// Runs a task to its end. A command that cannot start is an error.
    pub fn run(&mut self, task: &Task) -> anyhow::Result<Outcome> {
        let line = serde_json::to_string(task)? + "\n";
        // A warden that has gone shows in the missing reply.
        let _ = self.process.stdin.as_ref().expect("it is piped").write_all(line.as_bytes());
        self.reply()
    }

    fn reply<T: serde::de::DeserializeOwned>(&mut self) -> anyhow::Result<T> {
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        let reply: Result<T, String> = serde_json::from_str(&line).map_err(|_| WardenLost)?;
        reply.map_err(|message| anyhow!(message))
    }

    /// A scratch folder that goes when the warden does.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file that holds the last solver's answer.
    pub fn output(&self) -> PathBuf {
        self.output_of(Role::Solver)
    }

    pub(crate) fn output_of(&self, role: Role) -> PathBuf {
        role.output(&self.folder)
    }

    /// The file that holds the standard error of the last program in this role.
    pub fn errors_of(&self, role: Role) -> PathBuf {
        role.errors(&self.folder)
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        // Waiting closes the warden's input first.
        if !self.process.wait().is_ok_and(|status| status.success()) {
            let _ = std::fs::remove_dir_all(&self.folder);
        }
    }
}

/// A warden was killed, so its solver's fate is unknown.
#[derive(Debug, thiserror::Error)]
#[error("the process that watched the solver was killed")]
pub struct WardenLost;

/// Does `work`, which starts and drops wardens, and then ends whatever a killed warden left.
pub fn with_backstop<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    system::adopt_orphans()?;
    let result = work();
    if result.as_ref().is_err_and(|error| error.is::<WardenLost>()) {
        system::end_descendants();
    }
    result
}

/// Calls `install`, and leaves SIGHUP ignored if it was, so that a run outlasts its terminal under
/// `nohup`. `rustix` has no safe call for a signal's action.
#[allow(unsafe_code)]
pub fn sparing_hangup<T>(install: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    // SAFETY: the call takes only numbers.
    let before = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let installed = install();
    #[cfg(unix)]
    if before == libc::SIG_IGN {
        // SAFETY: the call takes only numbers.
        unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    }
    installed
}
