//! Running one program under limits.
//!
//! Each job has a *warden*: a small process of ours that starts the solver, watches it, and ends
//! all that it left. On Linux the warden adopts orphans, so a job's processes are exactly its
//! warden's descendants, whatever session they move to. Tasks and outcomes cross the warden's
//! standard streams as JSON lines; when its input ends, even because the judge was killed, it
//! cleans up and goes.

#[cfg(target_os = "linux")]
mod procfs;
mod stderr;
mod streams;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod system;
mod watch;

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, anyhow};
use serde::{Deserialize, Serialize};

pub use stderr::Messages;
pub use system::unenforced;
pub use watch::serve;

/// Bytes in the megabyte of every limit and measurement.
pub const MEGABYTE: u64 = 1 << 20;

/// The hidden subcommand under which the running executable must call [`serve`].
pub const WARDEN_SUBCOMMAND: &str = "warden";

/// What a solver may use. `None` is no limit, or for the stack the system's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Wall-clock time, from before the process starts.
    pub seconds: Option<f64>,
    /// Resident memory over all its processes.
    pub memory_mb: Option<u64>,
    /// The stack of each process.
    pub stack_mb: Option<u64>,
}

/// A program's standard input.
#[derive(Default, Serialize, Deserialize)]
pub enum Input {
    /// It ends at once.
    #[default]
    Nothing,
    /// This file itself.
    File(OsString),
    /// A pipe that stays open after this text.
    OpenText(String),
}

/// When an answer is whole.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Whole {
    /// When the program exits.
    #[default]
    AtExit,
    /// After a count line and as many lines more, even from a child of a launcher that has exited.
    AfterRows,
    /// Likewise, after a first line that is no count, or when the output is closed. Like the
    /// official tester, this heeds no exit.
    AfterRowsOrJunk,
}

/// What a program is run for. A tool's streams never replace the solver's.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// It gives an answer.
    #[default]
    Solver,
    /// It prints an input.
    Generator,
    /// It checks an answer or, as a compiler, a source. Both its streams are taken as standard error.
    Checker,
}

impl Role {
    /// The file in a warden's folder that holds the last such program's standard output.
    fn output(self, folder: &Path) -> PathBuf {
        folder.join(if self == Self::Solver { "output" } else { "tool-output" })
    }

    /// The file that holds the start of its standard error.
    fn errors(self, folder: &Path) -> PathBuf {
        folder.join(if self == Self::Solver { "errors" } else { "tool-errors" })
    }
}

/// One start of one program.
#[derive(Default, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Task {
    pub command: Vec<OsString>,
    pub role: Role,
    pub input: Input,
    pub whole: Whole,
    pub limits: Limits,
    pub max_output_bytes: u64,
    /// Passes standard error on to ours.
    pub shows_errors: bool,
    /// The working directory, if it is not ours.
    pub folder: Option<OsString>,
    /// The first of these files that the program writes in is its answer, in place of its output.
    pub answer_files: Vec<OsString>,
}

/// Why a task ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Ending {
    /// The answer was whole, or the solver exited with status 0.
    Answered,
    /// The exit status or signal, in words.
    Crashed(String),
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

/// How a task ended and what it used. What the system does not tell is `None`.
#[derive(Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Outcome {
    pub ending: Ending,
    /// The exit status, unless a signal ended it.
    pub status: Option<i32>,
    pub time: Duration,
    pub cpu_time: Option<Duration>,
    pub peak_bytes: Option<u64>,
    /// The line of standard error that most likely says why it crashed.
    pub last_words: String,
    pub messages: Messages,
}

impl Outcome {
    /// The exit status and the last words of a program that crashed.
    pub fn crash(&self) -> Option<String> {
        match (&self.ending, &*self.last_words) {
            (Ending::Crashed(status), "") => Some(status.clone()),
            (Ending::Crashed(status), words) => Some(format!("{status}: {words}")),
            _ => None,
        }
    }
}

/// The judge's end of a warden.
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

    pub(crate) fn errors_of(&self, role: Role) -> PathBuf {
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

/// Calls `install`, and undoes what it did to SIGHUP, so that a run outlasts its terminal under
/// `nohup`. `rustix` has no safe call for a signal's action.
#[allow(unsafe_code)]
pub fn sparing_hangup<T>(install: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    // SAFETY: the call takes only numbers.
    let before = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let installed = install();
    #[cfg(unix)]
    // SAFETY: the action is the one that the system has just handed out for this signal.
    unsafe {
        libc::signal(libc::SIGHUP, before)
    };
    installed
}
