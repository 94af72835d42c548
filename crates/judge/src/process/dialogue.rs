//! A solver and its partner, each reading what the other prints.
//!
//! The pipes run straight from one to the other, so an exchange costs no more than it must. But the
//! warden holds every end too, and passes a side's end on only after it has seen that side exit.
//! So neither dies of a broken pipe, and it is known who failed first.

use std::io::{self, PipeReader, PipeWriter};
use std::path::Path;
use std::process::Command;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Context;

use super::signs::{Sign, Signs};
use super::start;
use super::streams::{self, DRAIN_TIME};
use super::system::ProcessTree;
use super::task::{Ending, Outcome, Partner, PartnerOutcome, Role};
use super::watch::{GRACE_TIME, Watch, duration};

pub(super) struct Dialogue<'a> {
    partner: &'a Partner,
    pub tree: ProcessTree,
    to_solver: Pipe,
    to_partner: Pipe,
    error_copier: JoinHandle<io::Result<bool>>,
    /// The partner's verdict made the solver's end needless.
    pub is_cut_short: bool,
}

/// The warden's own copies of a pipe's ends.
struct Pipe {
    reader: Option<PipeReader>,
    writer: Option<PipeWriter>,
}

impl Pipe {
    /// The pipe, and the ends for the two programs.
    fn new() -> io::Result<(Self, PipeReader, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        let kept = Self { reader: Some(reader.try_clone()?), writer: Some(writer.try_clone()?) };
        Ok((kept, reader, writer))
    }

    /// Lets the reader see the end, once the writer is gone.
    fn hang_up(&mut self) {
        self.writer = None;
    }

    fn unread_bytes(&self) -> Option<u64> {
        #[cfg(unix)]
        return rustix::io::ioctl_fionread(self.reader.as_ref()?).ok();
        #[cfg(not(unix))]
        None
    }

    /// Keeps the writer from blocking, once the reader is gone.
    fn drain(&mut self) {
        if let Some(mut reader) = self.reader.take() {
            thread::spawn(move || io::copy(&mut reader, &mut io::sink()));
        }
    }
}

impl<'a> Dialogue<'a> {
    /// Starts the partner, and joins the `solver`'s streams to it.
    pub fn start(
        partner: &'a Partner,
        solver: &mut Command,
        folder: &Path,
        signs: &Signs,
    ) -> anyhow::Result<Self> {
        let errors = streams::fresh_file(&Role::Checker.errors(folder))?;
        let (to_solver, solver_in, partner_out) = Pipe::new()?;
        let (to_partner, partner_in, solver_out) = Pipe::new()?;
        let (stderr, to_stderr) = io::pipe()?;
        solver.stdin(solver_in).stdout(solver_out);
        let mut command = start::command(&partner.command)?;
        command.stdin(partner_in).stdout(partner_out).stderr(to_stderr);
        let (tell_exit, tell_end) = (signs.teller(), signs.teller());
        let tree = ProcessTree::start_partner(command, move |status| {
            tell_exit(Sign::PartnerExited(status))
        })
        .with_context(|| format!("cannot start {}", partner.command[0].display()))?;
        let error_copier = thread::spawn(move || {
            let copied = streams::copy_errors(stderr, errors, false);
            tell_end(Sign::PartnerErrorsClosed);
            copied
        });
        Ok(Self { partner, tree, to_solver, to_partner, error_copier, is_cut_short: false })
    }

    /// Waits until the solver is gone, has passed a limit, or has been rejected.
    pub fn follow(&mut self, watch: &mut Watch) {
        watch.until(|signs| signs.has_exited() || signs.has_partner_exited());
        match watch.signs.partner_exit() {
            None => {}
            Some(Some(status)) if !self.partner.rejections.contains(&status) => {
                self.to_solver.hang_up();
                self.to_partner.drain();
                watch.until(|signs| signs.has_exited());
            }
            Some(_) => self.is_cut_short = true,
        }
    }

    /// Lets the partner finish, now that the solver is dead. It has used `credit` of its time.
    pub fn end(
        mut self,
        solver: &Outcome,
        credit: Duration,
        signs: &mut Signs,
    ) -> io::Result<PartnerOutcome> {
        let unread_bytes = self.to_solver.unread_bytes().unwrap_or(0);
        self.to_solver.drain();
        // What it rejects without having seen the solver's end was said before that end.
        let has_failed = matches!(solver.ending, Ending::Crashed(_) | Ending::MemoryLimit);
        let grace = if has_failed { GRACE_TIME } else { Duration::ZERO };
        let mut is_first = signs.wait(Signs::has_partner_exited, grace);
        self.to_partner.hang_up();
        // A solver that ran out of time while idle may have waited for a partner that hangs.
        let has_waited =
            solver.ending == Ending::TimeLimit && solver.cpu_time < Some(solver.time / 2);
        if solver.ending == Ending::Answered || has_waited {
            let left = duration(Some(self.partner.seconds)).saturating_sub(credit);
            is_first |= !signs.wait(Signs::has_partner_exited, left);
        }
        let (has_exited, time) = (signs.has_partner_exited(), signs.began.elapsed());
        let usage = self.tree.end()?;
        let is_read = signs.wait(|signs| signs.saw(Sign::PartnerErrorsClosed), DRAIN_TIME);
        let copied = if is_read { self.error_copier.join().ok() } else { None };
        let ending = if has_exited { Ending::of(usage.status) } else { Ending::TimeLimit };
        let outcome = Outcome::new(ending, usage, time, copied.transpose()? == Some(true));
        Ok(PartnerOutcome { outcome, is_first, unread_bytes })
    }
}
