//! A solver and all its descendants, on Linux.
//!
//! Only unreaped children and their groups are ever signalled, and only one thread reaps. So a
//! number cannot have passed to a stranger by the time it is used.

#![allow(unsafe_code)]

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::time::Duration;
use std::{io, mem, thread};

use libc::{c_int, pid_t};

use super::watch::Usage;
use super::{Limits, MEGABYTE, procfs};

pub(super) struct Family {
    solver: Child,
    cpu_time: Duration,
    peak_bytes: u64,
}

/// What this system cannot enforce of `limits`.
pub fn unenforced(limits: &Limits) -> Vec<String> {
    let most = max_stack_bytes() / MEGABYTE;
    let asked = limits.stack_mb.filter(|&asked| asked > most);
    Vec::from_iter(
        asked.map(|asked| format!("a stack of {asked} MB (the system allows {most} MB)")),
    )
}

#[allow(clippy::unnecessary_cast, reason = "rlim_t has 32 bits on some targets")]
fn max_stack_bytes() -> u64 {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: `limit` is valid for writing.
    unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limit) };
    limit.rlim_max as u64
}

fn checked(result: c_int) -> io::Result<()> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

pub(super) fn adopt_orphans() -> io::Result<()> {
    // SAFETY: the call takes only numbers.
    checked(unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) })
}

/// Leaves the judge's session and outlasts polite signals, so as to be there to clean up.
pub(super) fn become_warden() -> io::Result<()> {
    // Unlike ignoring a signal, handling it is not inherited by the solver.
    extern "C" fn carry_on(_: c_int) {}
    // SAFETY: the calls take only numbers, and a handler that does nothing.
    unsafe {
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            libc::signal(signal, carry_on as extern "C" fn(c_int) as libc::sighandler_t);
        }
        // An inherited order to ignore children would discard their statuses.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        checked(libc::setsid())?;
    }
    adopt_orphans()
}

/// Ends all that descends from this process, which has adopted orphans.
pub(super) fn end_descendants() {
    end_children(|_| {});
}

/// Kills generation after generation: the children of the dead become ours.
fn end_children(mut count: impl FnMut(&libc::rusage)) {
    loop {
        match reap(-1, libc::WNOHANG) {
            Ok(Some((_, usage))) => count(&usage),
            Ok(None) => {
                let mut children = procfs::children(process::id() as pid_t);
                children.retain(|&child| kill_with_group(child));
                if children.is_empty() {
                    // What is left belongs to another user, and waiting for it would hang.
                    return;
                }
                let reaped = children.iter().filter_map(|&child| reap(child, 0).ok()?);
                reaped.for_each(|(_, usage)| count(&usage));
            }
            Err(_) => return,
        }
    }
}

/// Whether the unreaped `child` took the signal. Its group goes too, or it could fork and run.
fn kill_with_group(child: pid_t) -> bool {
    // SAFETY: the calls take only numbers.
    unsafe {
        let group = libc::getpgid(child);
        if group > 1 && group != libc::getpgrp() {
            libc::killpg(group, libc::SIGKILL);
        }
        libc::kill(child, libc::SIGKILL) == 0
    }
}

fn reap(child: pid_t, flags: c_int) -> io::Result<Option<(ExitStatus, libc::rusage)>> {
    let mut status = 0;
    // SAFETY: `rusage` holds only numbers, and both pointers are valid for writing.
    let (reaped, usage) = unsafe {
        let mut usage = mem::zeroed();
        (libc::wait4(child, &mut status, flags | libc::__WALL, &mut usage), usage)
    };
    checked(reaped)?;
    Ok((reaped > 0).then(|| (ExitStatus::from_raw(status), usage)))
}

impl Family {
    /// Starts the solver in a group of its own, and calls `on_exit` when it has exited.
    pub fn start(
        command: &mut Command,
        stack_mb: Option<u64>,
        on_exit: impl FnOnce() + Send + 'static,
    ) -> io::Result<Self> {
        let stack = stack_mb.map(|mb| mb.saturating_mul(MEGABYTE).min(max_stack_bytes()));
        let limit = |bytes| libc::rlimit { rlim_cur: bytes as _, rlim_max: bytes as _ };
        // SAFETY: between fork and exec the closure only makes system calls, with valid pointers.
        unsafe {
            command.process_group(0).pre_exec(move || {
                if let Some(bytes) = stack {
                    checked(libc::setrlimit(libc::RLIMIT_STACK, &limit(bytes)))?;
                    // Dumping such a stack would turn a crash into a timeout.
                    checked(libc::setrlimit(libc::RLIMIT_CORE, &limit(0)))?;
                }
                checked(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong))
            });
        }
        let solver = command.spawn()?;
        let id = solver.id();
        thread::spawn(move || {
            // SAFETY: `siginfo_t` holds only numbers, and the pointer is valid for writing.
            unsafe {
                libc::waitid(libc::P_PID, id, &mut mem::zeroed(), libc::WEXITED | libc::WNOWAIT)
            };
            on_exit();
        });
        Ok(Self { solver, cpu_time: Duration::ZERO, peak_bytes: 0 })
    }

    pub fn streams(&mut self) -> (Option<ChildStdin>, ChildStdout, Option<ChildStderr>) {
        let Child { stdin, stdout, stderr, .. } = &mut self.solver;
        (stdin.take(), stdout.take().expect("it is piped"), stderr.take())
    }

    /// Measures the memory now, and returns the most seen so far.
    pub fn sample_peak_bytes(&mut self) -> u64 {
        let warden = process::id() as pid_t;
        for orphan in procfs::children(warden) {
            if orphan != self.solver.id() as pid_t
                && let Ok(Some((_, usage))) = reap(orphan, libc::WNOHANG)
            {
                self.count(&usage);
            }
        }
        self.peak_bytes = self.peak_bytes.max(procfs::resident_bytes_below(warden));
        self.peak_bytes
    }

    fn count(&mut self, usage: &libc::rusage) {
        for time in [usage.ru_utime, usage.ru_stime] {
            self.cpu_time += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        // The kernel's own high-water mark catches a spike between two samples.
        self.peak_bytes = self.peak_bytes.max((usage.ru_maxrss as u64) << 10);
    }

    /// Kills whatever still runs, and waits until it is gone.
    pub fn end(mut self) -> io::Result<Usage> {
        let solver = self.solver.id() as pid_t;
        let flags = if kill_with_group(solver) { 0 } else { libc::WNOHANG };
        let reaped = reap(solver, flags)?;
        end_children(|usage| self.count(usage));
        let (status, usage) = reaped.ok_or_else(|| io::Error::other("cannot kill the solver"))?;
        self.count(&usage);
        Ok(Usage { status, cpu_time: Some(self.cpu_time), peak_bytes: Some(self.peak_bytes) })
    }
}
