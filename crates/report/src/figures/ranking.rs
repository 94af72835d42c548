//! The order of the runs, and whether the first is surely ahead of the second.

use serde::Serialize;

use super::full::Full;
use super::scorer::{CaseKey, Scorer, key};
use super::{FULL_SCORE, statistics};
use crate::Run;

#[derive(Serialize)]
pub struct Ranking<'a> {
    /// How many cases the runs are ranked on.
    pub cases: usize,
    /// Best first.
    pub places: Vec<Place<'a>>,
    /// The runs that are not full.
    pub unranked: Vec<&'a str>,
    /// The first's score less the second's, if there is a second.
    pub lead: Option<f64>,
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
    /// Ranks the full runs on the full set. The `scorer` knows no other run, whose best score would
    /// change the weight of its case. A run alone has no rank.
    pub(super) fn new(runs: &[&'a Run], full: &Full<'a>, scorer: &Scorer<'a>) -> Option<Self> {
        let Full { cases, runs: ranked } = full;
        if runs.len() < 2 || ranked.is_empty() {
            return None;
        }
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
            score: statistics::mean(&points(index)).expect("the full set has a case"),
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

        let first = points(places[0].index);
        let second = places.get(1).map(|place| points(place.index)).unwrap_or_default();
        let gains = Vec::from_iter(first.iter().zip(second).map(|(first, second)| first - second));
        let unranked = (0..runs.len()).filter(|index| !ranked.contains(index));
        Some(Self {
            cases: cases.len(),
            unranked: unranked.map(|index| runs[index].name.as_str()).collect(),
            lead: places.get(1).map(|second| places[0].score - second.score),
            lead_interval: statistics::mean_interval(&gains),
            may_be_chance: statistics::may_be_chance(&gains),
            differing: gains.iter().filter(|&&gain| gain != 0.0).count(),
            places,
        })
    }
}
