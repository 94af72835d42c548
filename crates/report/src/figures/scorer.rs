//! From raw scores to shares of the best, which can be averaged over cases.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::{Run, listed};
use crate::stored::{CaseName, Direction, Judged, Problem, Record, Records};

/// What a score is relative to.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Against {
    /// The best of the runs and the records, as in the contest.
    Best,
    /// The records alone, so that a beaten record counts for more than 1.
    Records,
    /// The other runs, by the place among them alone, as in some AtCoder Heuristic Contests.
    Places,
}

/// A case's name, and the hash of its input: two inputs may share a name and differ.
pub(super) type CaseKey<'a> = (&'a CaseName, Option<&'a str>);

pub(super) fn key(result: &Judged) -> CaseKey<'_> {
    (&result.case, result.input_sha1.as_deref())
}

/// The raw score. That of a failure has no meaning, whatever its number.
pub fn raw(result: &Judged) -> Option<f64> {
    result.is_accepted().then_some(result.score)
}

pub(super) struct Scorer<'a> {
    problem: Problem,
    direction: Direction,
    records: &'a Records,
    against: Against,
    cases: HashMap<CaseKey<'a>, Seen>,
}

/// The runs' raw scores on a case, the best first. `None` is a failure.
type Seen = Vec<Option<f64>>;

impl<'a> Scorer<'a> {
    /// There is a run, and all are of one problem.
    pub fn new(runs: &[&'a Run], records: &'a Records, against: Against) -> Self {
        let setup = &runs[0].header.setup;
        let (problem, direction) = (setup.problem, setup.scoring.direction);
        Self { problem, direction, records, against, cases: HashMap::new() }.among(runs)
    }

    /// The same rules, with only these runs to be the best of.
    pub fn among(&self, runs: &[&'a Run]) -> Self {
        let mut cases = HashMap::<_, Seen>::new();
        for result in runs.iter().flat_map(|run| run.results.values()) {
            cases.entry(key(result)).or_default().push(raw(result));
        }
        for scores in cases.values_mut() {
            scores.sort_by(|&a, &b| order(self.direction, b, a));
        }
        Self { cases, ..*self }
    }

    /// `Greater` if the first result is the better.
    pub fn compare(&self, first: &Judged, second: &Judged) -> Ordering {
        order(self.direction, raw(first), raw(second))
    }

    pub fn record(&self, case: &CaseName) -> Option<&'a Record> {
        match (self.problem, case) {
            (Problem::Knights, CaseName::Seed(seed)) => self.records.get(*seed),
            _ => None,
        }
    }

    /// The raw score that earns a share of 1 on a result's case.
    pub fn best(&self, result: &'a Judged) -> Option<f64> {
        let record = self.record(&result.case).map(|record| f64::from(record.knights));
        let of_runs = self.cases[&key(result)][0];
        match (self.problem, self.against) {
            (Problem::Trees, _) => Some(1.0),
            (Problem::Knights, Against::Records) => record,
            (_, Against::Places) => of_runs,
            _ => of_runs.into_iter().chain(record).reduce(f64::max),
        }
    }

    /// A result's share of the full score, unless there is nothing to relate it to.
    pub fn share(&self, result: &'a Judged) -> Option<f64> {
        let best = self.best(result);
        if best.is_none() && self.against == Against::Records {
            return None;
        }
        let Some((score, best)) = raw(result).zip(best) else { return Some(0.0) };
        if self.against == Against::Places {
            return Some(self.share_by_place(result));
        }
        Some(share(
            (self.problem, self.direction),
            score,
            best,
            self.record(&result.case).is_some(),
        ))
    }

    /// Each run that is ahead takes an equal part of the full score, and each that ties half a part.
    fn share_by_place(&self, result: &'a Judged) -> f64 {
        let (scores, own) = (&self.cases[&key(result)], raw(result));
        let ahead = scores.partition_point(|&other| order(self.direction, other, own).is_gt());
        let tied = scores[ahead..].partition_point(|&other| other == own) - 1;
        1.0 - (ahead as f64 + tied as f64 / 2.0) / scores.len() as f64
    }

    /// Whether a result has a full share only because nothing else is known of its case.
    pub fn is_unrivalled(&self, result: &'a Judged) -> bool {
        self.problem != Problem::Trees
            && self.cases[&key(result)].len() == 1
            && (self.record(&result.case).is_none() || self.against == Against::Places)
            && self.share(result) == Some(1.0)
    }

    /// What the records lack, and where they cannot be right.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let (mut unrecorded, mut over) = (BTreeSet::new(), BTreeSet::new());
        for (&(case, _), scores) in &self.cases {
            let needs_record = match self.against {
                Against::Best => matches!(case, CaseName::Seed(_)),
                Against::Records => true,
                Against::Places => false,
            };
            match self.record(case) {
                None if self.problem == Problem::Knights && needs_record => unrecorded.insert(case),
                Some(Record { bound: Some(bound), .. }) if scores[0] > Some(f64::from(*bound)) => {
                    over.insert(case)
                }
                _ => continue,
            };
        }
        let fate = match self.against {
            Against::Records => "Seeds without a record are left out of the score",
            _ => "Seeds without a record are scored against the runs alone",
        };
        let notes = [(fate, unrecorded), ("Seeds with a score over the records' bound", over)];
        let notes = notes.into_iter().filter(|(_, seeds)| !seeds.is_empty());
        notes.map(|(what, seeds)| format!("{what}: {}.", listed(seeds)))
    }
}

/// An accepted score's share of the full score.
pub fn share(
    (problem, direction): (Problem, Direction),
    score: f64,
    best: f64,
    has_record: bool,
) -> f64 {
    let (part, whole) = match direction {
        Direction::Maximize => (score, best),
        Direction::Minimize => (best, score),
    };
    // Nothing is below a cost of 0. But that every run gained 0 does not show that none could.
    let is_zero_best = direction == Direction::Minimize || has_record;
    let ratio = if whole == 0.0 { f64::from(u8::from(is_zero_best)) } else { part / whole };
    if problem == Problem::Knights { ratio.powi(2) } else { ratio }
}

/// Orders raw scores from worst to best, with every failure below every success.
pub fn order(direction: Direction, first: Option<f64>, second: Option<f64>) -> Ordering {
    let merit = |score: f64| if direction == Direction::Minimize { -score } else { score };
    first.map(merit).partial_cmp(&second.map(merit)).expect("JSON has no NaN")
}
