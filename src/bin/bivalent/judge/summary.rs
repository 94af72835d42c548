//! What the judge prints when a run ends.

use std::path::Path;

use bivalent_judge::records::Records;
use bivalent_judge::repeat;
use bivalent_judge::report::{Against, Report, Run, join};
use bivalent_judge::run::Judged;
use bivalent_judge::run_file::Part;

use crate::console::printable;
use crate::report::tables::{self, aligned, words};
use crate::report::{read_parts, run_name};

const FAILURES_SHOWN: usize = 10;

pub fn text(part: Part, path: &Path, previous: Option<&Path>) -> anyhow::Result<String> {
    let header = part.header.clone();
    // That the other shards are missing is no news here.
    let runs = join(vec![(run_name(path), part)], &mut Vec::new());
    let records = Records::built_in();
    let report = Report::new(&Vec::from_iter(&runs), &records, Against::Best, &[])?;
    let is_many = !header.setup.each.is_empty();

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
    if is_many {
        let passed = runs.iter().filter(|run| failures(run).is_empty()).count();
        let (count, rate) = (runs.len(), 100.0 * passed as f64 / runs.len() as f64);
        text += &format!("\nPass rate: {passed} of {count} programs ({rate:.1}%)\n");
    } else {
        let failures = failures(&runs[0]);
        let more = failures.len().saturating_sub(FAILURES_SHOWN);
        let more = (more > 0).then(|| format!("and {more} more"));
        text += &paragraph(failures.iter().take(FAILURES_SHOWN).map(describe).chain(more));
    }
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

fn describe(Judged { case, verdict, reason, .. }: &&Judged) -> String {
    format!("case {case}: {verdict}: {}", reason.as_deref().unwrap_or_default())
}

/// Each program against itself in the run before.
fn comparison(runs: &[Run], previous: &Path, records: &Records) -> anyhow::Result<String> {
    let earlier = join(read_parts(previous)?, &mut Vec::new());
    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    for run in runs {
        if let Some(before) = earlier.iter().find(|before| before.program == run.program) {
            let report = Report::new(&[before, run], records, Against::Best, &[])?;
            let mut comparison = report.comparisons.into_iter().next().expect("there are two runs");
            rows.push(tables::comparison_row(&comparison));
            if run.program.is_some() {
                comparison.baseline = "the run before";
            }
            notes.extend(tables::left_out(&comparison));
        }
    }
    anyhow::ensure!(!rows.is_empty(), "{} judged other programs", previous.display());
    Ok(paragraph([format!("Against {}", run_name(previous))]) + &aligned(&rows) + &paragraph(notes))
}
