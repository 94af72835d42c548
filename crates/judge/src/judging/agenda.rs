//! What is left to do of a run, and doing it on several jobs at once.

use std::collections::{HashMap, HashSet};
use std::iter::repeat_n;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{mem, thread};

use anyhow::ensure;

use crate::run::{Judged, Verdict, withdraw_unscored};
use crate::steps::build::Program;
use crate::steps::find::{Case, Job};
use crate::support::locked;

/// A signal that ends the whole job, as a scheduler's does, may reach a solver before it reaches
/// the judge. The solver then crashes, or answers in haste. So a result waits this long to be stored.
const QUARANTINE: Duration = Duration::from_millis(500);

/// The results so far, and the work that is left.
pub struct Agenda<'a> {
    /// Only results for this run's cases.
    pub done: Vec<Judged>,
    /// The run file's other results.
    others: Vec<Judged>,
    pub pending: Vec<(&'a Program, &'a Case)>,
    fails_fast: bool,
}

/// What is done with each case.
pub trait Work: Sync {
    fn judge(&self, job: &mut Job, program: &Program, case: &Case) -> anyhow::Result<Judged>;
    /// No solver is at the case any longer, and none will be. These programs were.
    fn close(&self, case: &Case, programs: &[&Program]) -> anyhow::Result<()>;
}

impl<'a> Agenda<'a> {
    /// Takes over the verdicts in a run file, and lists what they leave to do.
    pub fn new(
        programs: &'a [Program],
        cases: &'a [Case],
        earlier: Vec<Judged>,
        fails_fast: bool,
    ) -> anyhow::Result<Self> {
        let mut earlier: HashMap<_, _> =
            earlier.into_iter().filter(Judged::has_verdict).map(|it| (it.key(), it)).collect();
        let (mut done, mut pending) = (Vec::new(), Vec::new());
        // Case by case, so that a program's failure is known before its next case starts.
        for case in cases {
            for program in programs {
                let Some(result) = earlier.remove(&(program.name.clone(), case.name.clone()))
                else {
                    pending.push((program, case));
                    continue;
                };
                // A generator's input is not made again for this: the header has the generator.
                let is_same_input = case.path().is_none() || result.input_sha1 == case.input_sha1();
                let changed = if is_same_input { "answer" } else { "input" };
                ensure!(
                    is_same_input && result.answer_sha1 == case.answer_sha1(),
                    "cannot resume: the {changed} of {} changed. Name another run file",
                    case.name
                );
                done.push(result);
            }
        }
        Ok(Self { done, others: earlier.into_values().collect(), pending, fails_fast })
    }

    /// Whether the run file was begun for these very cases, and some are left.
    pub fn is_interrupted(&self) -> bool {
        self.others.is_empty() && !self.pending.is_empty()
    }

    /// Has the jobs do all that is left, and tells `store` of each verdict. Returns all results.
    /// After an error no case starts, and the first error is returned.
    pub fn work_through(
        mut self,
        jobs: &mut [Job],
        work: &impl Work,
        mut store: impl FnMut(&Judged) -> anyhow::Result<()>,
    ) -> anyhow::Result<Vec<Judged>> {
        let stops = |result: &Judged| self.fails_fast && !result.is_accepted();
        let stopped = self.done.iter().filter(|it| stops(it)).map(|it| it.program.clone());
        let stopped = Mutex::new(HashSet::<_>::from_iter(stopped));
        // Each holds a share of the list of the programs that have been at its case.
        let turns = self.pending.chunk_by(|a, b| a.1.name == b.1.name).flat_map(|turns| {
            turns.iter().zip(repeat_n(Arc::new(Mutex::new(Vec::new())), turns.len()))
        });
        let turns = Mutex::new(Some(turns));
        let take_next = || locked(&turns).as_mut()?.next();
        let stop_all = |_: &anyhow::Error| *locked(&turns) = None;

        let work_until_done = |job: &mut Job, results: mpsc::Sender<_>| {
            while let Some((&(program, case), visitors)) = take_next() {
                if !locked(&stopped).contains(&program.name) {
                    let (began, result) = (Instant::now(), work.judge(job, program, case)?);
                    locked(&visitors).push(program);
                    locked(&stopped).extend(stops(&result).then(|| program.name.clone()));
                    // An accepted case, and the run's end, wait only as long as the case was
                    // there to be hit.
                    let least_wait = match (mem::take(&mut job.saw_kill), result.verdict) {
                        (_, Verdict::TimeLimit | Verdict::NoVerdict) => Duration::ZERO,
                        (true, _) => QUARANTINE,
                        (false, _) => began.elapsed().min(QUARANTINE),
                    };
                    let _ = results.send((result, Instant::now(), least_wait));
                }
                if let Some(visitors) = Arc::into_inner(visitors) {
                    work.close(case, &locked(&visitors))?;
                }
            }
            anyhow::Ok(())
        };
        let mut new = Vec::new();
        thread::scope(|scope| {
            let ((sender, results), (working, idle)) = (mpsc::channel(), mpsc::channel::<()>());
            let threads = Vec::from_iter(jobs.iter_mut().map(|job| {
                let (sender, working) = (sender.clone(), working.clone());
                scope.spawn(move || (work_until_done(job, sender).inspect_err(stop_all), working).0)
            }));
            drop((sender, working));
            for (result, ended, least_wait) in results {
                if !result.is_accepted() {
                    let _ = idle.recv_timeout(QUARANTINE.saturating_sub(ended.elapsed()));
                }
                thread::sleep(least_wait.saturating_sub(ended.elapsed()));
                if result.has_verdict() {
                    store(&result).inspect_err(stop_all)?;
                }
                new.push(result);
            }
            threads.into_iter().try_for_each(|thread| thread.join().expect("a job does not panic"))
        })?;
        self.done.append(&mut new);
        withdraw_unscored(self.done.iter_mut().chain(&mut self.others));
        Ok(self.done)
    }
}
