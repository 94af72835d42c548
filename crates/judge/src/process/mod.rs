//! Running one program under limits.
//!
//! Each job has a *warden*: a small process of ours that starts the solver, watches it, and ends
//! all that it left. On Linux the warden adopts orphans, so a job's processes are exactly its
//! warden's descendants, whatever session they move to. Tasks and outcomes cross the warden's
//! standard streams as JSON lines; when its input ends, even because the judge was killed, it
//! cleans up and goes.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod family;
#[cfg(target_os = "linux")]
mod procfs;
mod streams;
mod watch;

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, anyhow};
use serde::{Deserialize, Serialize};

pub use family::unenforced;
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

/// A solver's standard input.
#[derive(Serialize, Deserialize)]
pub enum Input {
    /// This file itself.
    File(PathBuf),
    /// A pipe that ends after this text.
    Text(String),
    /// A pipe that stays open after this text.
    OpenText(String),
}

/// When an answer is whole.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Whole {
    /// When the solver exits.
    AtExit,
    /// After a count line and as many lines more.
    AfterRows,
    /// Likewise, or after a first line that is no count.
    AfterRowsOrJunk,
}

/// One run of one program.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Task {
    pub command: Vec<String>,
    pub input: Input,
    pub whole: Whole,
    pub limits: Limits,
    pub max_output_bytes: u64,
    /// Lets standard error through to ours, in place of [`Warden::errors`].
    pub shows_errors: bool,
}

/// Why a run ended.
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

/// How a run ended and what it used. What the system does not tell is `None`.
#[derive(Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Outcome {
    pub ending: Ending,
    pub time: Duration,
    pub cpu_time: Option<Duration>,
    pub peak_bytes: Option<u64>,
    /// The line of standard error that most likely says why it crashed.
    pub last_words: String,
}

/// The judge's end of a warden.
pub struct Warden {
    process: Child,
    replies: BufReader<ChildStdout>,
    folder: PathBuf,
}

const OUTPUT_FILE: &str = "output";
const ERRORS_FILE: &str = "errors";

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

    /// The file that holds the last task's answer.
    pub fn output(&self) -> PathBuf {
        self.folder.join(OUTPUT_FILE)
    }

    /// The file that holds the start of the last task's standard error.
    pub fn errors(&self) -> PathBuf {
        self.folder.join(ERRORS_FILE)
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
    family::adopt_orphans()?;
    let result = work();
    if result.as_ref().is_err_and(|error| error.is::<WardenLost>()) {
        family::end_descendants();
    }
    result
}
