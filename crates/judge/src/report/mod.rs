//! Scores and comparisons of runs. The fields are those of `report --json`, which
//! `docs/judging.md` describes.

#![allow(missing_docs)]

mod bands;
mod join;
mod statistics;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Display;

use anyhow::{Context, ensure};
use serde::Serialize;

use crate::records::{Record, Records};
use crate::run::{CaseName, Judged, Problem, Verdict};
pub use bands::By;
pub use join::{Run, join};

/// The contest's score for the best result on every case.
pub const FULL_SCORE: f64 = 1_000_000.0;
const VERSION: u32 = 1;
const ITEMS_LISTED: usize = 10;

/// What a score is relative to.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Against {
    /// The best of the runs and the records, as in the contest.
    Best,
    /// The records alone, so that a beaten record counts for more than 1.
    Records,
}

#[derive(Serialize)]
pub struct Report<'a> {
    pub version: u32,
    pub problem: Problem,
    pub against: Against,
    pub runs: Vec<Summary<'a>>,
    /// Each later run against the first.
    pub comparisons: Vec<Comparison<'a>>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Summary<'a> {
    pub name: &'a str,
    pub command: &'a [String],
    #[serde(flatten)]
    pub tally: Tally,
    pub missing_shards: &'a [usize],
    pub missing_cases: usize,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub by: BTreeMap<By, Vec<Band>>,
    /// Each result, with its share of the full score.
    #[serde(skip)]
    pub points: Vec<(&'a Judged, Option<f64>)>,
}

#[derive(Serialize)]
pub struct Band {
    pub band: String,
    #[serde(flatten)]
    pub tally: Tally,
}

#[derive(Default, Serialize)]
pub struct Tally {
    pub cases: usize,
    pub accepted: usize,
    pub score: Option<f64>,
    /// The sum of the accepted raw scores.
    pub total: i64,
    pub verdicts: BTreeMap<Verdict, usize>,
    pub records_matched: usize,
    pub records_beaten: usize,
    /// Cases that reach the records' bound.
    pub optimal: usize,
    pub worst_seconds: Option<f64>,
    pub worst_memory_mb: Option<f64>,
}

#[derive(Serialize)]
pub struct Comparison<'a> {
    pub run: &'a str,
    pub baseline: &'a str,
    pub shared: usize,
    pub wins: usize,
    pub losses: usize,
    pub ties: usize,
    pub win_share_interval: Option<[f64; 2]>,
    /// The run's score less the baseline's, on the shared cases.
    pub difference: Option<f64>,
    pub difference_interval: Option<[f64; 2]>,
    pub only_in_run: Vec<&'a CaseName>,
    pub only_in_baseline: Vec<&'a CaseName>,
}

/// Turns raw scores into the contest's.
struct Scorer<'a> {
    records: &'a Records,
    against: Against,
    best_of_runs: HashMap<&'a CaseName, i64>,
}

impl<'a> Scorer<'a> {
    fn new(runs: &[&'a Run], records: &'a Records, against: Against) -> Self {
        let mut best_of_runs = HashMap::new();
        for result in runs.iter().flat_map(|run| run.results.values()) {
            let best = best_of_runs.entry(&result.case).or_insert(0);
            *best = raw(result).max(*best);
        }
        Self { records, against, best_of_runs }
    }

    fn record(&self, case: &CaseName) -> Option<&'a Record> {
        match case {
            CaseName::Seed(seed) => self.records.get(*seed),
            CaseName::File(_) => None,
        }
    }

    /// The square of the relative score, unless there is nothing to relate it to.
    fn share(&self, result: &Judged) -> Option<f64> {
        let record = self.record(&result.case).map(|record| i64::from(record.knights));
        let best = match (&result.case, self.against) {
            (CaseName::File(_), _) => 1,
            (case, Against::Best) => self.best_of_runs[case].max(record.unwrap_or(0)),
            (_, Against::Records) => record?,
        };
        Some(match raw(result) {
            ..0 => 0.0,
            _ if best == 0 => 1.0,
            score => (score as f64 / best as f64).powi(2),
        })
    }

    fn tally<'b>(&self, results: impl Iterator<Item = &'b Judged>) -> Tally {
        let (mut tally, mut shares) = (Tally::default(), Vec::new());
        let worse = |a: Option<f64>, b: Option<f64>| a.into_iter().chain(b).reduce(f64::max);
        for result in results {
            shares.extend(self.share(result));
            tally.cases += 1;
            tally.accepted += usize::from(result.is_accepted());
            tally.total = tally.total.saturating_add(raw(result).max(0));
            *tally.verdicts.entry(result.verdict).or_default() += 1;
            tally.worst_seconds = worse(tally.worst_seconds, Some(result.seconds));
            tally.worst_memory_mb = worse(tally.worst_memory_mb, result.peak_memory_mb);
            if let Some(Record { knights, bound, .. }) = self.record(&result.case) {
                tally.records_matched += usize::from(raw(result) == i64::from(*knights));
                tally.records_beaten += usize::from(raw(result) > i64::from(*knights));
                tally.optimal += usize::from(Some(raw(result)) == bound.map(i64::from));
            }
        }
        Tally { score: statistics::mean(&shares).map(|share| share * FULL_SCORE), ..tally }
    }

    fn summary(&self, run: &'a Run, by: &[By]) -> Summary<'a> {
        let bands = |by: By| {
            let bands = by.split(run.results.values()).into_iter();
            bands
                .map(|(band, results)| Band { band, tally: self.tally(results.into_iter()) })
                .collect()
        };
        Summary {
            name: &run.name,
            command: &run.command,
            tally: self.tally(run.results.values()),
            missing_shards: &run.missing_shards,
            missing_cases: run.missing_cases,
            by: by.iter().map(|&by| (by, bands(by))).collect(),
            points: run.results.values().map(|result| (result, self.share(result))).collect(),
        }
    }

    fn compare(&self, run: &'a Run, baseline: &'a Run) -> Comparison<'a> {
        let pair = |result| Some((result, counterpart(result, baseline)?));
        let pairs: Vec<_> = run.results.values().filter_map(pair).collect();
        let wins = pairs.iter().filter(|(new, old)| raw(new) > raw(old)).count();
        let losses = pairs.iter().filter(|(new, old)| raw(new) < raw(old)).count();
        let gain = |&(new, old): &(&Judged, &Judged)| {
            Some((self.share(new)? - self.share(old)?) * FULL_SCORE)
        };
        let gains: Vec<_> = pairs.iter().filter_map(gain).collect();
        let only_in = |one: &'a Run, other| {
            let alone = one.results.values().filter(|result| counterpart(result, other).is_none());
            alone.map(|result| &result.case).collect()
        };
        Comparison {
            run: &run.name,
            baseline: &baseline.name,
            shared: pairs.len(),
            wins,
            losses,
            ties: pairs.len() - wins - losses,
            win_share_interval: statistics::share_interval(wins, losses),
            difference: statistics::mean(&gains),
            difference_interval: statistics::mean_interval(&gains),
            only_in_run: only_in(run, baseline),
            only_in_baseline: only_in(baseline, run),
        }
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let seeds = self.best_of_runs.keys().filter(|case| matches!(case, CaseName::Seed(_)));
        let unrecorded: BTreeSet<_> =
            seeds.clone().filter(|seed| self.record(seed).is_none()).collect();
        let is_over = |seed: &&&CaseName| {
            let bound = self.record(seed).and_then(|record| record.bound);
            bound.is_some_and(|bound| self.best_of_runs[**seed] > bound.into())
        };
        let fate = match self.against {
            Against::Best => "Seeds without a record are scored against the runs alone",
            Against::Records => "Seeds without a record are left out of the score",
        };
        let over = ("Seeds with a score over the records' bound", seeds.filter(is_over).collect());
        let notes = [(fate, unrecorded), over].into_iter().filter(|(_, seeds)| !seeds.is_empty());
        notes.map(|(what, seeds)| format!("{what}: {}.", listed(seeds)))
    }
}

/// The raw score, with every failure below every success.
fn raw(result: &Judged) -> i64 {
    if result.is_accepted() { result.score as i64 } else { -1 }
}

/// The other run's result for the same input. Two files may share a name and differ.
fn counterpart<'a>(result: &Judged, other: &'a Run) -> Option<&'a Judged> {
    other.results.get(&result.case).filter(|twin| twin.input_sha1 == result.input_sha1)
}

impl<'a> Report<'a> {
    pub fn new(
        runs: &[&'a Run],
        records: &'a Records,
        against: Against,
        by: &[By],
    ) -> anyhow::Result<Self> {
        let (&first, later) = runs.split_first().context("there are no runs")?;
        let problem = first.problem;
        for run in later {
            ensure!(
                run.problem == problem,
                "{} and {} are of different problems",
                first.name,
                run.name
            );
        }
        let scorer = Scorer::new(runs, records, against);
        let unfinished = runs.iter().filter(|run| run.missing_cases > 0).map(|run| {
            let (ran, missing) = (run.results.len(), run.missing_cases);
            format!("{} ({ran} of {} cases)", run.name, ran + missing)
        });
        let unfinished = Some(listed(unfinished)).filter(|runs| !runs.is_empty());
        let unfinished = unfinished.into_iter().map(|runs| format!("Unfinished: {runs}."));
        Ok(Self {
            version: VERSION,
            problem,
            against,
            runs: runs.iter().map(|run| scorer.summary(run, by)).collect(),
            comparisons: later.iter().map(|run| scorer.compare(run, first)).collect(),
            notes: unfinished.chain(scorer.notes()).collect(),
        })
    }
}

/// The first few items, and how many more there are.
pub fn listed(items: impl IntoIterator<Item: Display>) -> String {
    let mut items = items.into_iter();
    let first: Vec<_> = items.by_ref().take(ITEMS_LISTED).map(|item| item.to_string()).collect();
    match items.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
