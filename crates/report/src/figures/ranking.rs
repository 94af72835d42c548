//! The order of the runs, and whether the first is surely ahead of the second.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use super::scorer::{CaseKey, Scorer, key};
use super::{FULL_SCORE, statistics};
use crate::Run;

/// Two runs have their comparison.
pub const FEWEST_RUNS: usize = 3;

type Cases<'a> = BTreeSet<CaseKey<'a>>;

#[derive(Serialize)]
pub struct Ranking<'a> {
    /// How many cases the runs are ranked on.
    pub cases: usize,
    /// Best first.
    pub places: Vec<Place<'a>>,
    /// The runs that lack some of those cases.
    pub unranked: Vec<&'a str>,
    /// The first's score less the second's.
    pub lead: f64,
    pub lead_interval: Option<[f64; 2]>,
    pub may_be_chance: bool,
    /// On how many cases the first and the second differ.
    #[serde(skip)]
    pub differing: usize,
}

#[derive(Serialize)]
pub struct Place<'a> {
    /// From 1. Runs with the same score and as many accepted cases share a rank.
    pub rank: usize,
    pub run: &'a str,
    /// On the ranking's cases, against the best of the ranked runs.
    pub score: f64,
    pub accepted: usize,
    /// Where the run stands among the report's.
    #[serde(skip)]
    pub index: usize,
}

impl<'a> Ranking<'a> {
    /// Ranks on the most cases that any two runs share. A run that lacks some has no part in it,
    /// not even by a best score, which would change the weight of its case.
    pub(super) fn new(runs: &[&'a Run], of_all: &Scorer<'a>) -> Option<Self> {
        if runs.len() < FEWEST_RUNS {
            return None;
        }
        let (cases, ranked) = widest_shared(&case_sets(runs, of_all))?;
        let scorer = of_all.among(&Vec::from_iter(ranked.iter().map(|&index| runs[index])));
        let results = |index: usize| {
            let run: &'a Run = runs[index];
            let result =
                move |case: &CaseKey| run.results.get(case.0).filter(|it| key(it) == *case);
            cases.iter().map(result)
        };
        let points = |index| -> Vec<f64> {
            let share = |result: Option<_>| scorer.share(result?);
            results(index).map(|result| share(result).unwrap_or(0.0) * FULL_SCORE).collect()
        };
        let place = |&index: &usize| Place {
            rank: 1,
            run: &runs[index].name,
            score: statistics::mean(&points(index)).expect("the runs share a case"),
            accepted: results(index).flatten().filter(|result| result.is_accepted()).count(),
            index,
        };
        let mut places: Vec<_> = ranked.iter().map(place).collect();
        // A valid answer that scores 0 still beats a failure.
        let order =
            |a: &Place, b: &Place| b.score.total_cmp(&a.score).then(b.accepted.cmp(&a.accepted));
        places.sort_by(order);
        for at in 1..places.len() {
            let is_tied = order(&places[at], &places[at - 1]).is_eq();
            places[at].rank = if is_tied { places[at - 1].rank } else { at + 1 };
        }

        let [first, second] = [0, 1].map(|at| points(places[at].index));
        let gains: Vec<_> =
            first.iter().zip(second).map(|(first, second)| first - second).collect();
        let unranked = (0..runs.len()).filter(|index| !ranked.contains(index));
        Some(Self {
            cases: cases.len(),
            unranked: unranked.map(|index| runs[index].name.as_str()).collect(),
            lead: places[0].score - places[1].score,
            lead_interval: statistics::mean_interval(&gains),
            may_be_chance: statistics::may_be_chance(&gains),
            differing: gains.iter().filter(|&&gain| gain != 0.0).count(),
            places,
        })
    }
}

/// Each different set of scored cases, with the runs that answer for it. The widest is first.
///
/// A run that was stopped for failing answers for the cases that it never ran. Its file has only
/// their number, so they are taken from the runs that planned as many. An unfinished run has no set.
fn case_sets<'a>(runs: &[&'a Run], scorer: &Scorer<'a>) -> Vec<(Cases<'a>, Vec<usize>)> {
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
    let mut sets = Vec::from_iter(sets);
    sets.sort_by_key(|(cases, _)| Reverse(cases.len()));
    sets
}

/// The most cases that two runs share, and all the runs that have them. Of two such sets, that of
/// more runs is taken.
fn widest_shared<'a>(sets: &[(Cases<'a>, Vec<usize>)]) -> Option<(Cases<'a>, BTreeSet<usize>)> {
    let mut widest = (Cases::new(), BTreeSet::new());
    for (at, (cases, holders)) in sets.iter().enumerate() {
        if cases.len() < widest.0.len() {
            break;
        }
        // Where two runs have this very set, no other can share more of it.
        let partners = if holders.len() > 1 { &sets[at..=at] } else { &sets[..at] };
        for (others, _) in partners {
            let shared = cases & others;
            if shared.is_empty() || shared.len() < widest.0.len() || shared == widest.0 {
                continue;
            }
            let covering = sets.iter().filter(|(cases, _)| cases.is_superset(&shared));
            let runs: BTreeSet<_> = covering.flat_map(|(_, runs)| runs).copied().collect();
            if (shared.len(), runs.len()) > (widest.0.len(), widest.1.len()) {
                widest = (shared, runs);
            }
        }
    }
    (!widest.0.is_empty()).then_some(widest)
}
