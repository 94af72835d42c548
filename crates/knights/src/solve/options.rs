//! How to solve.

use std::path::PathBuf;
use std::time::Duration;

use bivalent_rules::knights::{Board, Placement, Rejection, check};

use super::reporter::Listener;
use crate::budget::StopRule;
use crate::limits::Limits;
use crate::{Backend, Progress};

/// The most threads that a solve may use.
pub const MAX_THREADS: usize = 256;

const CONTEST_TIME: Duration = Duration::from_secs(10);

/// How to solve. The default is the contest's: 10 s on one thread.
#[must_use]
pub struct Options<'a> {
    time: Option<Duration>,
    pub(super) effort: Option<u64>,
    pub(super) prove: bool,
    pub(super) certify: bool,
    pub(super) threads: usize,
    pub(super) rng: u64,
    pub(super) backend: Backend,
    pub(super) start: Option<Placement>,
    pub(super) folder: Option<PathBuf>,
    /// Tests set smaller ones.
    pub(super) limits: Option<Limits>,
    pub(super) stop: Option<StopRule<'a>>,
    pub(super) listener: Option<Listener<'a>>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            time: None,
            effort: None,
            prove: false,
            certify: false,
            threads: 1,
            rng: 1,
            backend: Backend::fastest(),
            start: None,
            folder: None,
            limits: None,
            stop: None,
            listener: None,
        }
    }
}

impl<'a> Options<'a> {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns within this wall-clock time.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Bounds the work of all threads together, and lifts the default time limit. A core searches
    /// through about 500 to 1,000 units a second, depending on the processor, and the bound of
    /// [`Self::prove`] goes through them about three times as fast. Within one version, the same
    /// effort, random seed and number of threads give the same placement on every machine, unless a
    /// time limit ends the solve first.
    pub fn effort(self, effort: u64) -> Self {
        Self { effort: Some(effort), ..self }
    }

    /// Spends four fifths of the budget on the bound, and up to 1024 MB. The search gets the rest.
    #[cfg(not(bivalent_contest))]
    pub fn prove(self, prove: bool) -> Self {
        Self { prove, ..self }
    }

    /// Also gathers [evidence](crate::Solution::certificate) for the bound. It implies
    /// [`Self::prove`].
    #[cfg(not(bivalent_contest))]
    pub fn certify(self, certify: bool) -> Self {
        Self { certify, ..self }
    }

    /// Works on this many threads, from 1 to [`MAX_THREADS`].
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Seeds the search's random numbers. The default is 1.
    pub fn rng(self, rng: u64) -> Self {
        Self { rng, ..self }
    }

    /// Forces a back end, in place of the fastest.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Improves this placement. If it is valid the answer is never worse; if not, it is mended.
    pub fn start(self, placement: Placement) -> Self {
        Self { start: Some(placement), ..self }
    }

    /// Keeps the best placement in this folder, and with [`Self::prove`] the best certificate, while
    /// the solve runs and at its end. A later solve checks what it finds there, and goes on from it.
    /// That check, and the last write, are outside the time limit. A failed write is a
    /// [note](crate::Solution::notes).
    #[cfg(not(bivalent_contest))]
    pub fn checkpoint(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Ends the solve, with the best valid placement so far, once `stop` returns true.
    /// It is asked every few milliseconds, on the thread that called `solve`.
    pub fn stop_when(self, stop: impl FnMut() -> bool + Send + 'a) -> Self {
        Self { stop: Some(Box::new(stop)), ..self }
    }

    /// Tells `listener` how the solve stands, up to twenty times a second and once at the end,
    /// on the thread that called `solve`.
    pub fn on_progress(self, listener: impl FnMut(&Progress<'_>) + Send + 'a) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }

    pub(super) fn time_limit(&self) -> Option<Duration> {
        self.time.or(self.effort.is_none().then_some(CONTEST_TIME))
    }

    pub(super) fn limits(&self) -> &Limits {
        self.limits.as_ref().unwrap_or(if self.prove { &Limits::PROVE } else { &Limits::DEFAULT })
    }

    pub(super) fn validate(&self, board: &Board) -> Result<(), SolveError> {
        match self.start.as_ref().map(|start| check(board, start)) {
            _ if !self.backend.is_available() => Err(SolveError::Backend(self.backend)),
            _ if !(1..=MAX_THREADS).contains(&self.threads) => Err(SolveError::Threads),
            Some(Err(size @ Rejection::WrongSize { .. })) => Err(SolveError::Start(size)),
            _ => Ok(()),
        }
    }
}

/// Options that cannot be obeyed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// This processor lacks the forced back end.
    #[error("this processor has no {0} back end")]
    Backend(Backend),
    /// The number of threads is 0 or over [`MAX_THREADS`].
    #[error("the number of threads must be from 1 to {MAX_THREADS}")]
    Threads,
    /// The start is not of the board's size.
    #[error("the start does not fit: {0}")]
    Start(Rejection),
    /// The checkpoint is of another board, is damaged, is in use or cannot be written.
    #[error("{0}")]
    Checkpoint(String),
}
