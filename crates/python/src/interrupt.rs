//! Long work that releases the GIL and obeys Ctrl-C.

use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use pyo3::prelude::*;

const SIGNAL_POLL: Duration = Duration::from_millis(20);

/// Tells a job that its caller has been interrupted.
#[derive(Default)]
pub struct Stop(AtomicBool);

impl Stop {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// A stream of `text` that fails once the job should stop.
    pub fn reader<'a>(&'a self, text: &'a [u8]) -> impl Read + 'a {
        bivalent_files::stoppable(text, || self.is_set())
    }
}

/// Runs `job`, and raises whatever a signal's handler raises meanwhile. The job has a thread of its
/// own, so it never waits for the GIL while other Python threads are busy.
pub fn interruptibly<T: Send>(py: Python<'_>, job: impl FnOnce(&Stop) -> T + Send) -> PyResult<T> {
    let stop = &Stop::default();
    py.detach(|| {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                job(stop)
            })?;
            while ended.recv_timeout(SIGNAL_POLL) == Err(RecvTimeoutError::Timeout) {
                // A daemon thread may outlive the interpreter.
                let signals = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
                signals.inspect_err(|_| stop.0.store(true, Ordering::Relaxed))?;
            }
            Ok(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        })
    })
}
