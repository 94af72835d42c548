//! A solver on macOS and Windows, where only time and output are limited.

#![allow(unsafe_code)]

use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, thread};

use super::Limits;
use super::watch::Usage;

const POLL_PERIOD: Duration = Duration::from_millis(1);

pub(super) struct Family(Arc<Mutex<Child>>);

/// What this system cannot enforce of `limits`.
pub fn unenforced(limits: &Limits) -> Vec<String> {
    let strays = if cfg!(unix) {
        "the end of processes that leave the solver's process group"
    } else {
        "the end of processes that the solver starts"
    };
    let memory = limits.memory_mb.map(|_| "the memory limit");
    let stack = limits.stack_mb.map(|_| "the stack limit");
    [memory, stack, Some(strays)].into_iter().flatten().map(str::to_owned).collect()
}

pub(super) fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

pub(super) fn end_descendants() {}

/// Leaves the judge's session, so as to outlast Ctrl-C and clean up.
pub(super) fn become_warden() -> io::Result<()> {
    #[cfg(unix)]
    // SAFETY: the call takes no arguments.
    if unsafe { libc::setsid() } == -1 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

impl Family {
    /// Starts the solver, and calls `on_exit` when it has exited.
    pub fn start(
        command: &mut Command,
        _stack_mb: Option<u64>,
        on_exit: impl FnOnce() + Send + 'static,
    ) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let family = Self(Arc::new(Mutex::new(command.spawn()?)));
        let watched = Self(family.0.clone());
        thread::spawn(move || {
            while matches!(watched.solver().try_wait(), Ok(None)) {
                thread::sleep(POLL_PERIOD);
            }
            on_exit();
        });
        Ok(family)
    }

    fn solver(&self) -> MutexGuard<'_, Child> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn streams(&mut self) -> (Option<ChildStdin>, ChildStdout, Option<ChildStderr>) {
        let Child { stdin, stdout, stderr, .. } = &mut *self.solver();
        (stdin.take(), stdout.take().expect("it is piped"), stderr.take())
    }

    pub fn sample_peak_bytes(&mut self) -> u64 {
        0
    }

    /// Kills the solver if it still runs, and waits until it is gone.
    pub fn end(self) -> io::Result<Usage> {
        let mut solver = self.solver();
        #[cfg(unix)]
        // SAFETY: the call takes only numbers.
        unsafe {
            libc::killpg(solver.id() as libc::pid_t, libc::SIGKILL)
        };
        solver.kill()?;
        Ok(Usage { status: solver.wait()?, cpu_time: None, peak_bytes: None })
    }
}
