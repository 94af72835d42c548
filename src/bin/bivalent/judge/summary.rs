//! What the judge prints when a run ends.

use std::path::Path;

use bivalent_judge::judging::{Finished, Shrunk};
use bivalent_judge::records::Records;
use bivalent_judge::repeat;
use bivalent_judge::report::{Against, Report, Run, join};
use bivalent_judge::run::{CaseName, Judged, Problem};

use crate::console::printable;
use crate::report::tables::{self, aligned, words};
use crate::report::{read_parts, run_name};

const FAILURES_SHOWN: usize = 10;

pub fn text(Finished { part, path, previous, shrunk }: Finished) -> anyhow::Result<String> {
    let (path, previous) = (&*path, previous.as_deref());
    let header = part.header.clone();
    // That the other shards are missing is no news here.
    let runs = join(vec![(run_name(path), part)], &mut Vec::new());
    let records = Records::built_in();
    let mut report = Report::new(&Vec::from_iter(&runs), &records, Against::Best, &[])?;
    let is_many = !header.setup.each.is_empty();
    if let (Problem::Custom, [only]) = (report.problem, &mut report.runs[..]) {
        // With no records and no rival it is its own best, however bad.
        only.tally.score = None;
    }

    let mut rows = Vec::new();
    for (run, summary) in runs.iter().zip(&report.runs) {
        let name = words(if is_many { "program" } else { "run" }, &run.name);
        let mut row = tables::row(vec![name], &summary.tally, report.problem);
        if is_many {
            row.push(words(
                "smallest failure",
                failures(run).first().map(describe).unwrap_or_default(),
            ));
        }
        rows.push(row);
    }
    let mut text = aligned(&rows);
    // An accepted score of 0 may be an invalid answer's, so that a pass rate would mislead.
    let is_doubtful =
        |result: &Judged| report.problem == Problem::Custom && result.remark.is_some();
    let results = runs.iter().flat_map(|run| run.results.values());
    if is_many && !header.setup.each_is_value && !results.clone().any(is_doubtful) {
        let passed = runs.iter().filter(|run| failures(run).is_empty()).count();
        let (count, rate) = (runs.len(), 100.0 * passed as f64 / runs.len() as f64);
        text += &format!("\nPass rate: {passed} of {count} programs ({rate:.1}%)\n");
    } else if !is_many {
        text += &paragraph(first_few(failures(&runs[0]).iter().map(describe)));
    }
    let remark = |result: &Judged| Some(format!("{}: {}", whose(result), result.remark.as_ref()?));
    text += &paragraph(first_few(results.filter_map(remark)));
    text += &paragraph(runs.iter().flat_map(failures).find_map(failed_grid).unwrap_or_default());
    text.extend(shrunk.iter().map(|shrunk| paragraph(shrunk_input(shrunk))));
    if let Some(previous) = previous {
        text += &comparison(&runs, previous, &records).unwrap_or_else(|error| {
            paragraph([format!("No comparison with the run before: {error:#}")])
        });
    }
    text +=
        &paragraph(report.notes.iter().cloned().chain([format!("Saved in {}", path.display())]));
    if let Some(failure) = runs.iter().find_map(|run| failures(run).first().copied()) {
        let own_name = std::env::args_os().next().unwrap_or_default();
        let line = repeat::command(&own_name.to_string_lossy(), &header, failure);
        text += &paragraph(["To reproduce a failure:".to_owned(), format!("  {line}")]);
    }
    Ok(text)
}

fn paragraph(lines: impl IntoIterator<Item = String>) -> String {
    let text: String = lines.into_iter().map(|line| printable(&line) + "\n").collect();
    if text.is_empty() { text } else { format!("\n{text}") }
}

/// Smallest first, as the smallest is the easiest to study.
fn failures(run: &Run) -> Vec<&Judged> {
    let mut failures: Vec<_> =
        run.results.values().filter(|result| !result.is_accepted()).collect();
    failures.sort_by_key(|result| result.shape.size);
    failures
}

fn first_few(mut lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown = Vec::from_iter(lines.by_ref().take(FAILURES_SHOWN));
    shown.extend(
        Some(lines.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")),
    );
    shown
}

fn case(name: &CaseName) -> String {
    match name {
        CaseName::Seed(seed) => format!("case {seed}"),
        CaseName::File(name) => format!("file {name}"),
    }
}

/// The case, and the program if it is one of many.
fn whose(result: &Judged) -> String {
    result.program.iter().cloned().chain([case(&result.case)]).collect::<Vec<_>>().join(", ")
}

fn describe(result: &&Judged) -> String {
    format!("{}: {}", case(&result.case), verdict(result))
}

fn verdict(Judged { verdict, reason, .. }: &Judged) -> String {
    format!("{verdict}: {}", reason.as_deref().unwrap_or_default())
}

fn failed_grid(result: &Judged) -> Option<Vec<String>> {
    let (height, width) = (result.grid.len(), result.grid.first()?.len());
    let heading = format!("The {height} x {width} grid that failed in {}:", whose(result));
    Some([heading].into_iter().chain(result.grid.iter().map(|row| format!("  {row}"))).collect())
}

fn shrunk_input(Shrunk { result, path, input, cells }: &Shrunk) -> Vec<String> {
    let heading = format!("Shrunk to {cells} cells, in {}: {}", path.display(), verdict(result));
    let lines = input.iter().flat_map(|input| input.lines()).map(|line| format!("  {line}"));
    [heading].into_iter().chain(lines).collect()
}

/// Each program against itself in the run before.
fn comparison(runs: &[Run], previous: &Path, records: &Records) -> anyhow::Result<String> {
    let earlier = join(read_parts(previous)?, &mut Vec::new());
    // All custom problems share one row of numbers.
    let scoring = |runs: &[Run]| runs.first().map(|run| run.header.setup.scoring.clone());
    anyhow::ensure!(
        scoring(&earlier) == scoring(runs),
        "{} is of another problem",
        previous.display()
    );
    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    for run in runs {
        if let Some(before) = earlier.iter().find(|before| before.program == run.program) {
            let report = Report::new(&[before, run], records, Against::Best, &[])?;
            let mut comparison = report.comparisons.into_iter().next().expect("there are two runs");
            rows.push(tables::comparison_row(&comparison));
            if run.program.is_some() {
                comparison.baseline = "the run before";
            }
            if !run.was_stopped() && !before.was_stopped() {
                notes.extend(tables::left_out(&comparison));
            }
        }
    }
    anyhow::ensure!(!rows.is_empty(), "{} judged other programs", previous.display());
    Ok(paragraph([format!("Against {}", run_name(previous))]) + &aligned(&rows) + &paragraph(notes))
}
