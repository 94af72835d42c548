//! What the page plots, and which cases each mark stands for.

use super::numbers::{counted, raw_score};
use super::plot::{Plot, Point};
use super::presentation::Presentation;
use crate::figures::{Against, CaseRow};
use crate::stored::Problem;

/// More marks than this would hide each other, and make the page heavy.
const MOST_MARKS: usize = 2000;

type Measure = fn(&CaseRow) -> Option<f64>;
/// A case, after its place in a plot.
type Placed<'r, 'a> = (f64, f64, &'r CaseRow<'a>);

pub fn plots(Presentation { report, labels, .. }: &Presentation, cases: &[Vec<CaseRow>]) -> String {
    let problem = report.problem;
    let share = match (report.against, problem) {
        (Against::Places, _) => "Share by place",
        (_, Problem::Knights) => "Squared relative score",
        _ => "Relative score",
    };
    let share: (_, Measure) = (share, |row| Some(1.0 - row.known_loss()?));
    let time: (_, Measure) = ("Seconds", |row| Some(row.result.seconds));
    let memory: (_, Measure) = ("Peak memory in MB", |row| row.result.peak_memory_mb);
    let size = if problem == Problem::Custom { "bytes of input" } else { "cells" };
    let size: (_, Measure) = (size, |row| Some(row.result.shape.size as f64));
    let density: (_, Measure) = ("density", |row| Some(row.result.shape.density));
    let all = [(share, density), (share, size), (time, size), (memory, size)];
    // A custom case has no density, and a trees file only passes or fails.
    let shown = match problem {
        Problem::Knights => &all[..],
        Problem::Custom => &all[1..],
        Problem::Trees => &all[2..],
    };

    let draw = |&((title, up), (across, along)): &((&str, Measure), (&'static str, Measure))| {
        let place = |row| Some((along(row)?, up(row)?, row));
        let mut placed: Vec<_> = cases.iter().flatten().filter_map(place).collect();
        // A failure is averaged only with others of its run, and is drawn over what was accepted.
        let kind = |(.., row): &Placed| (!row.result.is_accepted(), row.run_index);
        placed.sort_by(|a, b| kind(a).cmp(&kind(b)).then(a.0.total_cmp(&b.0)));
        let (accepted, failed) = placed.split_at(placed.partition_point(|it| !kind(it).0));
        let (mut points, mut most_per_mark) = (Vec::new(), 1);
        for (these, others) in [(accepted, failed), (failed, accepted)] {
            let room = MOST_MARKS - others.len().min(MOST_MARKS / 2);
            let per_mark = these.len().div_ceil(room).max(1);
            let runs = these.chunk_by(|a, b| kind(a) == kind(b));
            points.extend(runs.flat_map(|run| run.chunks(per_mark)).map(|it| point(labels, it)));
            most_per_mark = most_per_mark.max(per_mark);
        }
        let means = format!(": each mark is the mean of up to {most_per_mark} neighbouring cases");
        let title = format!("{title}{}", if most_per_mark > 1 { &means } else { "" });
        // The sizes of trees files span many powers of ten.
        let is_logarithmic = problem == Problem::Trees;
        let plot = Plot { title, across, is_logarithmic, series: labels.len(), points };
        if plot.points.is_empty() { String::new() } else { plot.figure() }
    };
    shown.iter().map(draw).collect()
}

/// One mark for cases of one run, which were all accepted or all not.
fn point(labels: &[String], cases: &[Placed]) -> Point {
    let (count, first) = (cases.len() as f64, cases[0].2);
    let (x, y) =
        cases.iter().fold((0.0, 0.0), |sum, (x, y, _)| (sum.0 + x / count, sum.1 + y / count));
    let (run, result, has_failed) =
        (&labels[first.run_index], first.result, first.score().is_none());
    let label = match cases.len() {
        1 => {
            let score = first.score().map(|score| format!(", score {}", raw_score(score)));
            let (case, verdict, seconds) = (&result.case, result.verdict, result.seconds);
            format!("{run}, case {case}: {verdict}{}, {seconds} s", score.unwrap_or_default())
        }
        count if has_failed => format!("{run}: {}", counted(count, "failure")),
        _ => run.to_owned(),
    };
    Point { x, y, series: first.run_index, has_failed, label }
}
