//! The columns of a tally, a comparison and a case.

use bivalent_files::listed;

use super::numbers::{Unit, grouped, mean_score, raw_score};
use super::table::{Field, Item, list, number, optional, words};
use crate::figures::{Against, CaseRow, Comparison, FEWEST_DIFFERING, Report, Tally};
use crate::stored::Problem;

impl Report<'_> {
    /// A run's line in the judge's summary.
    pub fn row(&self, run: usize, name: Field) -> Vec<Field> {
        tally(vec![name], &self.runs[run].tally, self)
    }
}

/// A row of `names` and a tally.
pub fn tally(mut names: Vec<Field>, tally: &Tally, report: &Report) -> Vec<Field> {
    names.push(number("cases", tally.cases).means("with a verdict"));
    let score = optional("score", tally.known_score().map(grouped)).means(
        match (report.against, report.problem) {
            (Against::Places, _) => "mean share by place, times a million",
            (_, Problem::Knights) => "mean of (knights / best)², times a million",
            _ => "mean share of the best, times a million",
        },
    );
    let mean = optional("mean", tally.mean.map(mean_score)).means("of an accepted case");
    match report.problem {
        Problem::Knights => names.extend([
            score,
            number("knights", raw_score(tally.total)).means("sum over accepted cases"),
            mean,
            number("= record", tally.records_matched).means("cases that match it"),
            number("> record", tally.records_beaten).means("cases that beat it"),
            number("optimal", tally.optimal).means("cases at the proved bound"),
        ]),
        Problem::Custom => names.extend([
            score,
            number("total", raw_score(tally.total)).means("sum of accepted raw scores"),
            mean,
        ]),
        Problem::Trees => {}
    }
    let seconds = tally.worst_seconds.map(|seconds| format!("{seconds:.3}"));
    let memory = tally.worst_memory_mb.map(|memory| format!("{memory:.1}"));
    let counted = |(verdict, count)| Item { text: format!("{count} {verdict}"), file: None };
    names.extend([
        optional("worst s", seconds).means("longest case"),
        optional("worst MB", memory).means("highest peak memory"),
        list("verdicts", tally.verdicts.iter().map(counted).collect()).means("cases of each"),
    ]);
    names
}

pub fn comparison(label: &str, comparison: &Comparison, problem: Problem) -> Vec<Field> {
    let &Comparison { shared, wins, losses, ties, difference, .. } = comparison;
    let unit = Unit::of(problem, shared);
    // An interval over a few differences can exclude chance, where an exact test does not.
    let weighed = |[low, high]: [f64; 2], even: f64, text: String| {
        let is_rash = wins + losses < FEWEST_DIFFERING && !(low..=high).contains(&even);
        if is_rash { "too few cases".to_owned() } else { text }
    };
    let percent = |ends @ [low, high]: [f64; 2]| {
        weighed(ends, 0.5, format!("{:.0}% to {:.0}%", low * 100.0, high * 100.0))
    };
    // One case is no sample.
    let win_share = comparison.win_share_interval.filter(|_| shared > 1).map(percent);
    let interval = comparison.difference_interval.map(|it| weighed(it, 0.0, unit.interval(it)));
    let change = match unit {
        Unit::Points => "score change",
        Unit::Files(_) => "files gained",
    };
    vec![
        words("run", label),
        number("shared", shared).means("cases that both have"),
        number("wins", wins).means("a better raw score"),
        number("losses", losses).means("a worse one"),
        number("ties", ties).means("the same, or both failed"),
        optional("win share (95%)", win_share).means("ties aside; may be chance if it holds 50%"),
        optional(change, difference.map(|it| unit.change(it))).means("on the shared cases"),
        optional("change (95%)", interval).means("may be chance if it holds 0"),
    ]
}

/// What a comparison does not count, given the names of its run and its baseline.
pub fn left_out(comparison: &Comparison, run: &str, baseline: &str) -> Vec<String> {
    let Comparison { only_in_run, only_in_baseline, .. } = comparison;
    let sides = [(run, baseline, only_in_run), (baseline, run, only_in_baseline)];
    let sides = sides.into_iter().filter(|(.., cases)| !cases.is_empty());
    let note = |(one, other, cases)| {
        format!("Left out, as in {one} but not in {other}: {}.", listed(cases))
    };
    sides.map(note).collect()
}

pub fn case(label: &str, row: &CaseRow, problem: Problem) -> Vec<Field> {
    // A trees file only passes or fails.
    let scored = |value: Option<f64>| value.filter(|_| problem != Problem::Trees);
    vec![
        words("case", &row.result.case),
        words("run", label),
        optional("score", scored(row.score()).map(raw_score)),
        optional("best", scored(row.known_best()).map(raw_score)),
        optional("loss", scored(row.known_loss()).map(|loss| format!("{:.2}%", loss * 100.0))),
        number("seconds", format!("{:.3}", row.result.seconds)),
        words("verdict", row.result.verdict),
        words("reason", row.reason().unwrap_or_default()),
    ]
}
