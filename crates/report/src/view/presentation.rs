//! The tables and notes of a report, which the terminal and the page both show.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bivalent_files::{listed, printable};

use super::labels::labels;
use super::numbers::{Unit, counted};
use super::rows;
use super::table::{Table, optional, words};
use crate::figures::{Against, Comparison, Grouping, Place, Report, Summary};
use crate::stored::{Direction, Problem};

/// A report, with the short name and the place of each run.
pub struct Presentation<'r, 'a> {
    pub report: &'r Report<'a>,
    pub labels: Vec<String>,
    pub places: Vec<Option<&'r Place<'a>>>,
}

impl<'r, 'a> Presentation<'r, 'a> {
    pub fn new(report: &'r Report<'a>) -> Self {
        let mut places = vec![None; report.runs.len()];
        for place in report.ranking.iter().flat_map(|ranking| &ranking.places) {
            places[place.index] = Some(place);
        }
        Self { report, labels: labels(report.runs.iter().map(|run| run.name)), places }
    }

    /// A run's name in a sentence, where a parameter's bare value would read as a score.
    pub fn called(&self, index: usize) -> String {
        let label = &self.labels[index];
        if label.parse::<f64>().is_ok() { format!("run {label}") } else { label.clone() }
    }

    pub fn is_unranked(&self, index: usize) -> bool {
        self.report.ranking.is_some() && self.places[index].is_none()
    }

    /// The runs, best first if they are ranked.
    pub fn runs(&self) -> Table {
        let Report { problem, runs, ranking, direction, .. } = self.report;
        let mut order = Vec::from_iter(0..runs.len());
        if ranking.is_some() {
            order.sort_by_key(|&index| match self.places[index] {
                Some(place) => (place.rank, Reverse(0)),
                None => (usize::MAX, Reverse(runs[index].tally.cases)),
            });
        }
        let unit = Unit::of(*problem, ranking.as_ref().map_or(0, |ranking| ranking.cases));
        let places = || self.places.iter().flatten();
        let has_ranks = places().count() > 1 && places().any(|place| place.accepted > 0);
        let repeats_score = |place: &&Place| {
            let own = runs[place.index].tally.known_score();
            *problem != Problem::Trees && own.map(f64::round) == Some(place.score.round())
        };
        let has_rank_scores = !places().all(repeats_score);
        let line = |index: usize| {
            let place = self.places[index].filter(|_| has_ranks);
            let score = place.filter(|_| has_rank_scores).map(|place| unit.amount(place.score));
            let names = vec![
                words("run", &self.labels[index]),
                optional("rank", place.map(|place| place.rank)).means("on shared cases"),
                match unit {
                    Unit::Points => optional("rank score", score).means("there, among ranked runs"),
                    Unit::Files(_) => optional("files", score).means("accepted of those"),
                },
            ];
            rows::tally(names, &runs[index].tally, self.report)
        };
        let lower = match direction {
            Direction::Minimize => ", where lower raw scores are better",
            Direction::Maximize => "",
        };
        let by_place =
            if self.report.against == Against::Places { ", scored by place" } else { "" };
        Table {
            title: format!("Runs on {problem}{by_place}{lower}"),
            rows: order.into_iter().map(line).collect(),
        }
    }

    /// Each comparison, with the index of its run.
    fn compared(&self) -> impl Iterator<Item = (usize, &Comparison<'a>)> {
        let others = (0..self.labels.len()).filter(|&index| index != self.report.baseline);
        others.zip(&self.report.comparisons)
    }

    pub fn comparisons(&self) -> Option<Table> {
        let row = |(index, one): (usize, _)| {
            rows::comparison(&self.labels[index], one, self.report.problem)
        };
        let rows: Vec<_> = self.compared().map(row).collect();
        let title = format!("Against {}", self.called(self.report.baseline));
        (!rows.is_empty()).then_some(Table { title, rows })
    }

    pub fn bands(&self) -> impl Iterator<Item = Table> {
        self.report.groupings.iter().map(|Grouping { name, .. }| {
            let mut rows = BTreeMap::new();
            for (index, run) in self.report.runs.iter().enumerate() {
                for band in &run.by[name] {
                    let names = vec![words(name, &band.band), words("run", &self.labels[index])];
                    let row = rows::tally(names, &band.tally, self.report);
                    rows.insert((band.index, index), row);
                }
            }
            Table { title: printable(&format!("By {name}")), rows: rows.into_values().collect() }
        })
    }

    /// The runs whose cases come first. They are programs of one file.
    pub fn newest_full(&self) -> Vec<usize> {
        let runs = &self.report.runs;
        let first = runs.iter().map(Summary::turn).min();
        (0..runs.len()).filter(|&index| Some(runs[index].turn()) == first).collect()
    }

    /// The heading of the cases, which says whose losses lead.
    pub fn cases_title(&self) -> String {
        let runs = &self.report.runs;
        match self.newest_full()[..] {
            ref all if all.len() == runs.len() => "Cases, worst loss first".into(),
            [only] => format!("Cases, with the losses of {} first", self.called(only)),
            _ => "Cases, with the losses of the newest file's runs first".into(),
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let Report { runs, notes, baseline, .. } = self.report;
        // What a stopped run lacks is no news, and the lead tells of an unranked one.
        let is_whole = |index: usize| !runs[index].run.was_stopped() && !self.is_unranked(index);
        let whole = self.compared().filter(|&(index, _)| is_whole(index) && is_whole(*baseline));
        let left_out = whole.flat_map(|(index, comparison)| {
            rows::left_out(comparison, &self.called(index), &self.called(*baseline))
        });
        let notes = notes.iter().cloned().chain(self.unrivalled()).chain(left_out);
        notes.map(|note| printable(&note)).collect()
    }

    /// Why a score is missing, or too high.
    fn unrivalled(&self) -> Option<String> {
        let runs = self.report.runs.iter().enumerate().filter(|(_, run)| run.tally.unrivalled > 0);
        let runs = listed(runs.map(|(index, run)| {
            format!("{} ({})", self.called(index), counted(run.tally.unrivalled, "case"))
        }));
        let why = "A relative score needs another run of the case, or a record. There is none for";
        (!runs.is_empty()).then(|| format!("{why} {runs}."))
    }
}
