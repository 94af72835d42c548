//! Scores and comparisons of runs. The fields are those of `report --json`, which
//! `docs/reports.md` describes.

mod bands;
mod cases;
mod full;
mod ranking;
mod scorer;
mod statistics;

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, bail, ensure};
use bivalent_files::listed;
use serde::{Serialize, Serializer};

use crate::join::{KeptSource, Run};
use crate::stored::{
    CaseName, Date, Direction, Goal, Judged, Problem, Record, Records, Verdict, whole_if_possible,
};
use full::Full;
use scorer::Scorer;

pub use bands::Grouping;
pub use cases::CaseRow;
pub use ranking::{Place, Ranking};
pub use scorer::{Against, order, raw, share};
pub use statistics::FEWEST_DIFFERING;

/// The contest's score for the best result on every case.
pub const FULL_SCORE: f64 = 1_000_000.0;
const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Report<'a> {
    pub version: u32,
    pub problem: Problem,
    pub direction: Direction,
    pub against: Against,
    pub runs: Vec<Summary<'a>>,
    /// Each other run against the baseline.
    pub comparisons: Vec<Comparison<'a>>,
    pub ranking: Option<Ranking<'a>>,
    pub notes: Vec<String>,
    /// The index of the first full run, or else of the first.
    #[serde(skip)]
    pub baseline: usize,
    #[serde(skip)]
    pub groupings: Vec<Grouping<'a>>,
    #[serde(skip)]
    pub records: &'a Records,
    #[serde(skip)]
    scorer: Scorer<'a>,
}

#[derive(Serialize)]
pub struct Summary<'a> {
    pub name: &'a str,
    pub command: &'a [String],
    pub date: Option<Date>,
    pub note: Option<&'a str>,
    pub commit: Option<&'a str>,
    pub dirty: bool,
    pub full: bool,
    pub sources: &'a [KeptSource],
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_object")]
    pub parameters: Vec<(&'a str, &'a str)>,
    #[serde(flatten)]
    pub tally: Tally,
    pub missing_shards: &'a [usize],
    pub missing_cases: usize,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub by: BTreeMap<String, Vec<Band>>,
    #[serde(skip)]
    pub run: &'a Run,
}

impl Summary<'_> {
    /// Its turn in a view of cases: the newest full run is first, and short runs are last.
    pub fn turn(&self) -> (bool, usize) {
        (!self.full, self.run.age)
    }
}

fn as_object<S: Serializer>(pairs: &[(&str, &str)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().copied())
}

#[derive(Serialize)]
pub struct Band {
    pub band: String,
    /// Where it stands among its grouping's.
    #[serde(skip)]
    pub index: usize,
    #[serde(flatten)]
    pub tally: Tally,
}

#[derive(Default, Serialize)]
pub struct Tally {
    pub cases: usize,
    pub accepted: usize,
    pub score: Option<f64>,
    /// Cases that have a full share only for lack of another run of them, or a record.
    pub unrivalled: usize,
    /// The sum of the accepted raw scores.
    #[serde(serialize_with = "whole_if_possible")]
    pub total: f64,
    /// Their mean.
    pub mean: Option<f64>,
    pub verdicts: BTreeMap<Verdict, usize>,
    pub records_matched: usize,
    pub records_beaten: usize,
    /// Cases that reach the records' bound.
    pub optimal: usize,
    pub worst_seconds: Option<f64>,
    pub worst_memory_mb: Option<f64>,
}

impl Tally {
    /// The score, unless most of it comes of measuring the run against itself.
    pub fn known_score(&self) -> Option<f64> {
        let shares = |score: f64| score / FULL_SCORE * self.cases as f64;
        self.score.filter(|&score| 2.0 * self.unrivalled as f64 <= shares(score))
    }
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
    pub may_be_chance: bool,
    pub only_in_run: Vec<&'a CaseName>,
    pub only_in_baseline: Vec<&'a CaseName>,
}

impl<'a> Scorer<'a> {
    /// The `missing` cases, and those with no verdict, earn nothing: no run wins on the rest.
    fn tally(&self, results: impl Iterator<Item = &'a Judged>, missing: usize) -> Tally {
        let (mut tally, mut shares) = (Tally::default(), Vec::new());
        let worse = |a: Option<f64>, b: Option<f64>| a.into_iter().chain(b).reduce(f64::max);
        for result in results {
            shares.extend(self.share(result));
            tally.cases += usize::from(result.has_verdict());
            tally.accepted += usize::from(result.is_accepted());
            tally.unrivalled += usize::from(self.is_unrivalled(result));
            tally.total += raw(result).unwrap_or(0.0);
            *tally.verdicts.entry(result.verdict).or_default() += 1;
            tally.worst_seconds = worse(tally.worst_seconds, Some(result.seconds));
            tally.worst_memory_mb = worse(tally.worst_memory_mb, result.peak_memory_mb);
            if let Some(Record { knights, bound, .. }) = self.record(&result.case) {
                tally.records_matched += usize::from(raw(result) == Some(f64::from(*knights)));
                tally.records_beaten += usize::from(raw(result) > Some(f64::from(*knights)));
                tally.optimal +=
                    usize::from(bound.is_some() && raw(result) == bound.map(f64::from));
            }
        }
        let known = shares.len() as f64 / (shares.len() as f64 + missing as f64);
        tally.mean = (tally.accepted > 0).then(|| tally.total / tally.accepted as f64);
        Tally { score: statistics::mean(&shares).map(|it| it * known * FULL_SCORE), ..tally }
    }

    fn summary(&self, run: &'a Run, full: bool, groupings: &[Grouping<'a>]) -> Summary<'a> {
        let bands = |grouping: &Grouping<'a>| {
            let band = |(index, results): (usize, Vec<_>)| Band {
                band: grouping.bands[index].clone(),
                index,
                tally: self.tally(results.into_iter(), 0),
            };
            (grouping.name.clone(), grouping.split(run).into_iter().map(band).collect())
        };
        let tally = self.tally(run.results.values(), run.missing_cases);
        let provenance = &run.header.provenance;
        Summary {
            name: &run.name,
            date: provenance.date,
            note: provenance.note.as_deref(),
            commit: provenance.commit.as_deref(),
            dirty: provenance.dirty,
            full,
            sources: &run.sources,
            command: &run.header.setup.command,
            parameters: run.parameters(),
            missing_shards: &run.missing_shards,
            missing_cases: run.planned_cases() - tally.cases,
            tally,
            by: groupings.iter().map(bands).collect(),
            run,
        }
    }

    fn comparison(&self, run: &'a Run, baseline: &'a Run) -> Comparison<'a> {
        let pair = |result| Some((result, counterpart(result, baseline)?));
        let pairs: Vec<_> = run.results.values().filter_map(pair).collect();
        let count =
            |order| pairs.iter().filter(|(new, old)| self.compare(new, old) == order).count();
        let (wins, losses) = (count(Ordering::Greater), count(Ordering::Less));
        let gain = |&(new, old): &(&'a Judged, &'a Judged)| {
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
            may_be_chance: statistics::may_be_chance(&gains),
            only_in_run: only_in(run, baseline),
            only_in_baseline: only_in(baseline, run),
        }
    }
}

/// The other run's result for the same input. Two files may share a name and differ.
fn counterpart<'a>(result: &Judged, other: &'a Run) -> Option<&'a Judged> {
    other.results.get(&result.case).filter(|twin| twin.input_sha1 == result.input_sha1)
}

impl<'a> Report<'a> {
    /// The runs of the newest `count` run files, in which full runs come before any short one.
    pub fn newest(&self, count: usize) -> Vec<&'a Run> {
        let mut ages = BTreeSet::new();
        for (_, age) in BTreeSet::from_iter(self.runs.iter().map(Summary::turn)) {
            ages.extend((ages.len() < count).then_some(age));
        }
        self.runs.iter().map(|summary| summary.run).filter(|run| ages.contains(&run.age)).collect()
    }

    pub fn new(
        runs: &[&'a Run],
        records: &'a Records,
        against: Against,
        by: &[String],
    ) -> anyhow::Result<Self> {
        let (&first, later) = runs.split_first().context("there are no runs")?;
        let Goal { problem, direction, .. } = first.goal();
        for run in later {
            let (names, goal) = (format!("{} and {}", first.name, run.name), run.goal());
            ensure!(goal.problem == problem, "{names} are of different problems");
            ensure!(goal.direction == direction, "of {names}, one minimizes and one maximizes");
        }
        let judged = Vec::from_iter(runs.iter().filter(|run| !run.results.is_empty()));
        if let Some([a, b]) = judged.windows(2).find(|two| two[0].goal() != two[1].goal()) {
            bail!(
                "{} and {} were scored by different checkers, and cannot be compared",
                a.name,
                b.name
            );
        }
        match (problem, against) {
            (Problem::Custom, Against::Records) => bail!("only knights has records"),
            (Problem::Trees, Against::Places) => {
                bail!("a trees file only passes or fails, and has no place")
            }
            _ => {}
        }
        let mut groupings = Vec::<Grouping>::new();
        for name in by {
            let grouping = Grouping::new(name, runs)?;
            if groupings.iter().all(|earlier| earlier.name != grouping.name) {
                groupings.push(grouping);
            }
        }
        let scorer = Scorer::new(runs, records, against);
        let unfinished = runs.iter().filter(|run| run.is_unfinished()).map(|run| {
            let (ran, missing) = (run.results.len(), run.missing_cases);
            format!("{} ({ran} of {} cases)", run.name, ran + missing)
        });
        let unfinished = Some(listed(unfinished)).filter(|runs| !runs.is_empty());
        let unfinished = unfinished.into_iter().map(|runs| format!("Unfinished: {runs}."));
        let full = Full::of(runs, &scorer);
        let of_full = scorer.among(&Vec::from_iter(full.runs.iter().map(|&index| runs[index])));
        let ranking = Ranking::new(runs, &full, &of_full);
        let baseline = full.runs.first().copied().unwrap_or(0);
        // A short run's best scores must not weigh on the full runs.
        let is_full = |index: usize| full.runs.contains(&index);
        let scorer_of = |index| if is_full(index) { &of_full } else { &scorer };
        let compare = |index| scorer_of(index).comparison(runs[index], runs[baseline]);
        let summary = |index| scorer_of(index).summary(runs[index], is_full(index), &groupings);
        let comparisons = (0..runs.len()).filter(|&index| index != baseline).map(compare).collect();
        Ok(Self {
            version: VERSION,
            problem,
            direction,
            against,
            runs: (0..runs.len()).map(summary).collect(),
            comparisons,
            ranking,
            baseline,
            notes: runs
                .iter()
                .flat_map(|run| run.notes.clone())
                .chain(unfinished)
                .chain(scorer.notes())
                .collect(),
            groupings,
            records,
            scorer,
        })
    }
}
