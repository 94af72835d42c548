//! Which runs are *full*. Only those are ranked, serve as a baseline, and come first in a view.
//!
//! The *full set* is the most cases that two finished runs share. A run is full if it is finished
//! and has them all. Quick checks must not shrink that set, so a run that `--only` picked has no say
//! beside a longer one that it did not, and a set of few cases gives way to the longest run's.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::scorer::{CaseKey, Scorer, key};
use crate::Run;

/// Fewer cases than this are few, unless they are over half of the longest run's.
const ENOUGH_CASES: usize = 20;
/// Runs that all differ are each held against only so many of the longest, to spare time.
const MOST_PARTNERS: usize = 8;

type Cases<'a> = BTreeSet<CaseKey<'a>>;

#[derive(Default)]
pub struct Full<'a> {
    pub cases: Cases<'a>,
    /// Where the full runs stand among all.
    pub runs: BTreeSet<usize>,
}

impl<'a> Full<'a> {
    pub(super) fn of(runs: &[&'a Run], scorer: &Scorer<'a>) -> Self {
        let sets = case_sets(runs, scorer);
        let is_picked = |index: usize| runs[index].header.picked;
        let unpicked = sets.iter().filter(|(_, holders)| holders.iter().any(|&it| !is_picked(it)));
        let longest_unpicked = unpicked.map(|(cases, _)| cases.len()).max().unwrap_or(0);

        // Each set with the ages of the runs that have a say. The longest is first, then the newest.
        let mut voters = Vec::new();
        for (cases, holders) in &sets {
            let has_say = |&&index: &&usize| !is_picked(index) || cases.len() >= longest_unpicked;
            let ages = Vec::from_iter(holders.iter().filter(has_say).map(|&index| runs[index].age));
            voters.extend((!ages.is_empty() && !cases.is_empty()).then_some((cases, ages)));
        }
        voters.sort_by_key(|(cases, ages)| (Reverse(cases.len()), ages.iter().min().copied()));
        let Some(&(longest, _)) = voters.first() else { return Self::default() };

        let mut cases = Cases::new();
        for (at, &(own, ref ages)) in voters.iter().enumerate() {
            if own.len() <= cases.len() {
                break;
            }
            let twin = (ages.len() > 1).then_some(own);
            for other in voters[..at.min(MOST_PARTNERS)].iter().map(|it| it.0).chain(twin) {
                if own.intersection(other).count() > cases.len() {
                    cases = own & other;
                }
            }
        }
        if cases.len() < ENOUGH_CASES && 2 * cases.len() <= longest.len() {
            cases.clone_from(longest);
        }
        let covering = sets.iter().filter(|(own, _)| own.is_superset(&cases));
        Self { runs: covering.flat_map(|(_, holders)| holders).copied().collect(), cases }
    }
}

/// Each different set of scored cases, with the runs that answer for it.
///
/// A run that was stopped for failing answers for the cases that it never ran. Its file has only
/// their number, so they are taken from the runs that planned as many. An unfinished run has no set.
fn case_sets<'a>(runs: &[&'a Run], scorer: &Scorer<'a>) -> BTreeMap<Cases<'a>, Vec<usize>> {
    let own = |run: &'a Run| run.results.values().filter(|it| scorer.share(it).is_some()).map(key);
    let mut stopped = BTreeMap::<_, Vec<_>>::new();
    let mut sets = BTreeMap::<Cases, Vec<_>>::new();
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| !run.is_unfinished()) {
        if run.missing_cases > 0 {
            stopped.entry(run.planned_cases()).or_default().push(index);
        } else {
            sets.entry(own(run).collect()).or_default().push(index);
        }
    }
    let mut planned = HashMap::<_, Cases>::new();
    for run in runs.iter().filter(|run| stopped.contains_key(&run.planned_cases())) {
        planned.entry(run.planned_cases()).or_default().extend(own(run));
    }
    for (count, holders) in stopped {
        sets.entry(planned.remove(&count).unwrap_or_default()).or_default().extend(holders);
    }
    sets
}
