//! A solver and all its descendants, on Linux.
//!
//! Only unreaped children and their groups are ever signalled, and only one thread reaps. So a
//! number cannot have passed to a stranger by the time it is used.

#![allow(unsafe_code)]

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;
use std::{io, mem, thread};

use libc::c_int;
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, getpgid, getpgrp, getpid, getrlimit,
    kill_process, kill_process_group, set_child_subreaper, set_parent_process_death_signal,
    setrlimit, setsid, waitid,
};

use super::watch::Usage;
use super::{Limits, MEGABYTE, procfs};

pub(super) struct ProcessTree {
    solver: Pid,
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

fn max_stack_bytes() -> u64 {
    getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX)
}

/// The hard limit stays, so that a solver may still say `ulimit -s unlimited`.
fn set_soft_limit(resource: Resource, bytes: u64) -> io::Result<()> {
    Ok(setrlimit(resource, Rlimit { current: Some(bytes), ..getrlimit(resource) })?)
}

pub(super) fn adopt_orphans() -> io::Result<()> {
    Ok(set_child_subreaper(Some(getpid()))?)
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
    }
    setsid()?;
    adopt_orphans()
}

/// Ends all that descends from this process, which has adopted orphans.
pub(super) fn end_descendants() {
    end_children(|_| {});
}

/// Kills generation after generation: the children of the dead become ours.
fn end_children(mut count: impl FnMut(&libc::rusage)) {
    loop {
        match reap(None, libc::WNOHANG) {
            Ok(Some((_, usage))) => count(&usage),
            Ok(None) => {
                let mut children = procfs::children(getpid());
                children.retain(|&child| kill_with_group(child));
                if children.is_empty() {
                    // What is left belongs to another user, and waiting for it would hang.
                    return;
                }
                let reaped = children.iter().filter_map(|&child| reap(Some(child), 0).ok()?);
                reaped.for_each(|(_, usage)| count(&usage));
            }
            Err(_) => return,
        }
    }
}

/// Whether the unreaped `child` took the signal. Its group goes too, or it could fork and run.
fn kill_with_group(child: Pid) -> bool {
    if let Some(group) = getpgid(Some(child)).ok().filter(|&it| !it.is_init() && it != getpgrp()) {
        let _ = kill_process_group(group, Signal::KILL);
    }
    kill_process(child, Signal::KILL).is_ok()
}

/// Reaps a child, or any. This is `wait4`, which `rustix` lacks: no other call gives the usage.
fn reap(child: Option<Pid>, flags: c_int) -> io::Result<Option<(ExitStatus, libc::rusage)>> {
    let (child, mut status) = (child.map_or(-1, Pid::as_raw_pid), 0);
    // SAFETY: `rusage` holds only numbers, and both pointers are valid for writing.
    let (reaped, usage) = unsafe {
        let mut usage = mem::zeroed();
        (libc::wait4(child, &mut status, flags | libc::__WALL, &mut usage), usage)
    };
    if reaped == -1 {
        return Err(io::Error::last_os_error());
    }
    Ok((reaped > 0).then(|| (ExitStatus::from_raw(status), usage)))
}

impl ProcessTree {
    /// Starts the solver in a group of its own. When it has exited, `on_exit` is told whether it
    /// did so with status 0.
    pub fn start(
        mut command: Command,
        stack_mb: Option<u64>,
        on_exit: impl FnOnce(bool) + Send + 'static,
    ) -> io::Result<Self> {
        let stack = stack_mb.map(|mb| mb.saturating_mul(MEGABYTE).min(max_stack_bytes()));
        // SAFETY: between fork and exec the closure only makes system calls.
        unsafe {
            command.process_group(0).pre_exec(move || {
                if let Some(bytes) = stack {
                    set_soft_limit(Resource::Stack, bytes)?;
                    // Dumping such a stack would turn a crash into a timeout.
                    set_soft_limit(Resource::Core, 0)?;
                }
                Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
            });
        }
        let solver = Pid::from_child(&command.spawn()?);
        thread::spawn(move || {
            let exit = waitid(WaitId::Pid(solver), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
            on_exit(exit.ok().flatten().and_then(|exit| exit.exit_status()) == Some(0));
        });
        Ok(Self { solver, cpu_time: Duration::ZERO, peak_bytes: 0 })
    }

    /// Measures the memory now, and returns the most seen so far.
    pub fn sample_peak_bytes(&mut self) -> u64 {
        let warden = getpid();
        for orphan in procfs::children(warden) {
            if orphan != self.solver
                && let Ok(Some((_, usage))) = reap(Some(orphan), libc::WNOHANG)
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
        // Processes that die with their PID namespace, as in a sandbox, are never ours to reap.
        let (living_time, living_peak) = procfs::usage_below(getpid());
        let least_time = self.cpu_time + living_time;
        let flags = if kill_with_group(self.solver) { 0 } else { libc::WNOHANG };
        let reaped = reap(Some(self.solver), flags)?;
        end_children(|usage| self.count(usage));
        let (status, usage) = reaped.ok_or_else(|| io::Error::other("cannot kill the solver"))?;
        self.count(&usage);
        let (cpu_time, peak_bytes) =
            (self.cpu_time.max(least_time), self.peak_bytes.max(living_peak));
        Ok(Usage { status, cpu_time: Some(cpu_time), peak_bytes: Some(peak_bytes) })
    }
}
