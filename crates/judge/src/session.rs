//! Judging every program on every case, on several jobs at once.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{thread, vec};

use anyhow::ensure;

use crate::cases::Case;
use crate::process::{Limits, Warden};
use crate::program::Program;
use crate::run::Judged;
use crate::{grade, keep};

/// What to judge, and how.
#[allow(missing_docs)]
pub struct Session<'a> {
    pub programs: &'a [Program],
    pub cases: &'a [Case],
    pub limits: Limits,
    /// A program that has failed starts no more cases.
    pub fails_fast: bool,
    pub keep: Option<&'a Path>,
}

/// The results so far, and the work that is left.
pub struct Agenda<'a> {
    /// Only results for the session's cases.
    pub done: Vec<Judged>,
    pending: vec::IntoIter<(&'a Program, &'a Case)>,
    failed: HashSet<Option<String>>,
    /// How many of the pending cases have files in the keep folder from an earlier run.
    pub replaced: usize,
}

impl<'a> Agenda<'a> {
    /// How many runs are left, if none fails.
    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    fn add(&mut self, result: Judged) {
        if !result.is_accepted() {
            self.failed.insert(result.program.clone());
        }
        self.done.push(result);
    }

    fn next(&mut self, fails_fast: bool) -> Option<(&'a Program, &'a Case)> {
        self.pending.find(|(program, _)| !(fails_fast && self.failed.contains(&program.name)))
    }
}

impl<'a> Session<'a> {
    /// Takes over the results of an earlier attempt, and lists what they leave to do.
    pub fn agenda(&self, earlier: Vec<Judged>) -> anyhow::Result<Agenda<'a>> {
        let mut earlier: HashMap<_, _> = earlier
            .into_iter()
            .map(|result| ((result.program.clone(), result.case.clone()), result))
            .collect();
        let mut agenda = Agenda {
            done: Vec::new(),
            pending: Vec::new().into_iter(),
            failed: HashSet::new(),
            replaced: 0,
        };
        let mut pending = Vec::new();
        // Case by case, so that a program's failure is known before its next case starts.
        for case in self.cases {
            for program in self.programs {
                if let Some(result) = earlier.remove(&(program.name.clone(), case.name.clone())) {
                    ensure!(
                        result.input_sha1.as_ref() == case.sha1(),
                        "cannot resume: the input of {} changed. Name another run file",
                        case.name
                    );
                    agenda.add(result);
                    continue;
                }
                if let Some(folder) = self.keep {
                    agenda.replaced += usize::from(keep::would_replace(folder, program, case)?);
                }
                pending.push((program, case));
            }
        }
        Ok(Agenda { pending: pending.into_iter(), ..agenda })
    }

    /// Works through the agenda, a job for each warden, and tells `store` of each result as it
    /// comes. Returns all results. After an error no case starts, and the first error is returned.
    pub fn run(
        &self,
        agenda: Agenda<'a>,
        wardens: &mut [Warden],
        store: impl FnMut(&Judged) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<Vec<Judged>> {
        let shared = Mutex::new((agenda, store));
        let work = |warden: &mut Warden| loop {
            let Some((program, case)) = locked(&shared).0.next(self.fails_fast) else {
                return anyhow::Ok(());
            };
            let result = grade::judge(warden, program, case, self.limits)?;
            if let Some(folder) = self.keep {
                keep::save(folder, program, case, warden)?;
            }
            let (agenda, store) = &mut *locked(&shared);
            store(&result)?;
            agenda.add(result);
        };
        let job = |warden| {
            work(warden).inspect_err(|_| locked(&shared).0.pending = Vec::new().into_iter())
        };
        thread::scope(|scope| {
            let jobs: Vec<_> =
                wardens.iter_mut().map(|warden| scope.spawn(|| job(warden))).collect();
            jobs.into_iter().try_for_each(|job| job.join().expect("a job does not panic"))
        })?;
        Ok(std::mem::take(&mut locked(&shared).0.done))
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
