//! One row for each run and case, with the newest full run's losses first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Report;
use super::scorer::{key, raw};
use crate::Run;
use crate::stored::Judged;

/// A result, with what only the report can say of it. There may be a million, so it owns nothing.
pub struct CaseRow<'a> {
    pub result: &'a Judged,
    pub run: &'a Run,
    /// Where the run stands among the report's.
    pub run_index: usize,
    /// That of its run.
    pub turn: (bool, usize),
    pub best: Option<f64>,
    /// The part of the case's full score that the run missed: 1 for a failure.
    pub loss: Option<f64>,
    /// It is the best only for lack of another result.
    pub is_unrivalled: bool,
}

impl CaseRow<'_> {
    /// The raw score, if the case was accepted.
    pub fn score(&self) -> Option<f64> {
        raw(self.result)
    }

    /// The loss, unless it is 0 only because the result is its own best.
    pub fn known_loss(&self) -> Option<f64> {
        self.loss.filter(|_| !self.is_unrivalled)
    }

    pub fn known_best(&self) -> Option<f64> {
        self.best.filter(|_| !self.is_unrivalled)
    }

    /// Why it failed.
    pub fn reason(&self) -> Option<&str> {
        self.result.reason.as_deref()
    }

    /// The shell command that repeats it.
    pub fn repeat(&self) -> String {
        self.run.repeat("bivalent", self.result)
    }
}

impl<'a> Report<'a> {
    /// Each case's rows, in the order of the runs.
    pub fn cases(&self) -> Vec<Vec<CaseRow<'a>>> {
        let mut cases = BTreeMap::<_, Vec<_>>::new();
        for (run_index, summary) in self.runs.iter().enumerate() {
            for result in summary.run.results.values() {
                let rows = cases.entry(key(result)).or_insert_with(|| Vec::with_capacity(1));
                rows.push(CaseRow {
                    result,
                    run: summary.run,
                    run_index,
                    turn: summary.turn(),
                    best: self.scorer.best(result),
                    loss: self.scorer.share(result).map(|share| 1.0 - share),
                    is_unrivalled: self.scorer.is_unrivalled(result),
                });
            }
        }
        let mut cases: Vec<_> = cases.into_values().map(|rows| (urgency(&rows), rows)).collect();
        cases.sort_by(|(a, _), (b, _)| b.partial_cmp(a).expect("a loss is at most 1"));
        cases.into_iter().map(|(_, rows)| rows).collect()
    }
}

/// The newest full run's losses come first, then those of the run before on the cases that it lacks.
/// Among equals the older runs' losses decide, and then the smallest case is the easiest to study.
fn urgency(rows: &[CaseRow]) -> (bool, Reverse<(bool, usize)>, f64, f64, Reverse<u64>) {
    let loss = |row: &CaseRow| row.loss.unwrap_or(f64::NEG_INFINITY);
    let turn = rows.iter().map(|row| row.turn).min().unwrap_or_default();
    let newest = rows.iter().filter(|row| row.turn == turn);
    let worst = newest.map(loss).fold(f64::NEG_INFINITY, f64::max);
    let sum = rows.iter().map(loss).sum();
    (worst > 0.0, Reverse(turn), worst, sum, Reverse(rows[0].result.shape.size))
}
