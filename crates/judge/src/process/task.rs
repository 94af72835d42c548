//! What a warden is asked to do, and what it answers.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::run::Limits;

/// Bytes in the megabyte of every limit and measurement.
pub const MEGABYTE: u64 = 1 << 20;
/// The most that is stored of a program's standard error, and of a tool's or a custom answer.
pub const MAX_BYTES: u64 = 256 * MEGABYTE;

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
    /// What a second program prints, which in turn reads the first one's output.
    Partner(Partner),
}

/// The other side of a dialogue. Nothing that it uses counts against the solver.
#[derive(Serialize, Deserialize)]
pub struct Partner {
    /// Its standard error is kept as a checker's.
    pub command: Vec<OsString>,
    /// Its processor time during the dialogue, and its wall-clock time afterwards.
    pub seconds: f64,
    /// The exit statuses after which the solver need not be waited for.
    pub rejections: Vec<i32>,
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
    /// It prints an input or an answer.
    Generator,
    /// It checks an answer or, as a compiler, a source. Both its streams are taken as standard error.
    Checker,
}

impl Role {
    /// The file in a warden's folder that holds the last such program's standard output.
    pub(super) fn output(self, folder: &Path) -> PathBuf {
        folder.join(if self == Self::Solver { "output" } else { "tool-output" })
    }

    /// The file that holds its standard error.
    pub(super) fn errors(self, folder: &Path) -> PathBuf {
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
    /// Over all its processes.
    pub max_threads: Option<usize>,
    /// Passes standard error on to ours.
    pub shows_errors: bool,
    /// The working directory, if it is not ours.
    pub folder: Option<OsString>,
    /// Variables to set.
    pub environment: Vec<(OsString, OsString)>,
    /// It inherits none of our variables.
    pub clears_environment: bool,
    /// The first of these files that the program writes in is its answer, in place of its output.
    pub answer_files: Vec<OsString>,
    /// On Linux, the files of the user namespace and the mount namespace to start it in.
    pub namespaces: Option<[OsString; 2]>,
    /// Files that no task there can open from now on.
    pub files_to_hide: Vec<OsString>,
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
    CpuTimeLimit,
    ThreadLimit,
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
    /// A signal that asks or forces a process to end has ended it, or the child of its shell.
    pub was_killed: bool,
    /// Its standard error was too long, and the middle of it is not stored.
    pub has_lost_errors: bool,
    pub partner: Option<Box<PartnerOutcome>>,
}

/// How the other side of a dialogue ended.
#[derive(Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct PartnerOutcome {
    pub outcome: Outcome,
    /// It ended, or hung, before it could learn that the solver had ended.
    pub is_first: bool,
    /// How much of what it printed was still unread when the solver ended, if the system tells.
    pub unread_bytes: u64,
}

impl Ending {
    /// The ending of a program that no limit stopped.
    pub(crate) fn of(status: ExitStatus) -> Self {
        match status.success() {
            true => Self::Answered,
            false => Self::Crashed(status.to_string().replacen(':', "", 1)),
        }
    }
}

impl Outcome {
    pub(super) fn new(ending: Ending, usage: Usage, time: Duration, has_lost_errors: bool) -> Self {
        let Usage { status, cpu_time, peak_bytes } = usage;
        #[cfg(unix)]
        let is_kill = std::os::unix::process::ExitStatusExt::signal(&status)
            .or(status.code().map(|code| code - 128))
            .is_some_and(|it| {
                [libc::SIGHUP, libc::SIGINT, libc::SIGKILL, libc::SIGTERM].contains(&it)
            });
        #[cfg(not(unix))]
        let is_kill = false;
        let (was_killed, status) = (is_kill && matches!(ending, Ending::Crashed(_)), status.code());
        Self {
            ending,
            status,
            time,
            cpu_time,
            peak_bytes,
            was_killed,
            has_lost_errors,
            partner: None,
        }
    }
}

/// What a whole tree of processes used.
pub(super) struct Usage {
    pub status: ExitStatus,
    pub cpu_time: Option<Duration>,
    pub peak_bytes: Option<u64>,
}

/// What a tree of processes is seen to use while it runs.
#[derive(Default)]
pub(super) struct Sample {
    pub peak_bytes: u64,
    pub threads: usize,
}
