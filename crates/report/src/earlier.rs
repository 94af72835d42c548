//! A new run against an earlier one, for the judge's summary.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use bivalent_files::printable;

use crate::sources::{read_file, run_name};
use crate::stored::Records;
use crate::view::{rows, table};
use crate::{Against, Report, Run, join};

/// A run file's programs against those of the new run.
#[derive(Default)]
struct Compared {
    /// On how many results.
    shared: usize,
    text: String,
}

/// Each program against itself in the newest of the `earlier` files that is full beside it and has
/// most of its cases. They are given newest first. One that did not build is passed over.
pub fn against_earlier(
    runs: &[Run],
    earlier: &[PathBuf],
    records: &Records,
) -> anyhow::Result<String> {
    let results: usize = runs.iter().map(|run| run.results.len()).sum();
    let (mut best, mut complaint) = (Compared::default(), None);
    for (at, path) in earlier.iter().enumerate() {
        match compare(runs, path, records) {
            Ok(older) if older.shared > best.shared => best = older,
            // An older file that cannot be compared is no news; `report` names it.
            Err(error) if at == 0 => complaint = Some(error),
            _ => {}
        }
        if best.shared == results {
            break;
        }
    }
    complaint.filter(|_| best.shared == 0).map_or(Ok(best.text), Err)
}

fn compare(runs: &[Run], path: &Path, records: &Records) -> anyhow::Result<Compared> {
    let earlier = join(read_file(path)?);
    // All custom problems share one row of numbers.
    let goal = |runs: &[Run]| runs.first().map(Run::goal);
    ensure!(goal(&earlier) == goal(runs), "{} is of another problem or checker", path.display());
    let by_program: HashMap<_, _> = earlier.iter().map(|run| (&run.program, run)).collect();
    let (mut shared, mut lines, mut notes) = (0, Vec::new(), Vec::new());
    for run in runs {
        // Two lone programs are two versions, whatever they are called.
        let lone = earlier.first().filter(|_| earlier.len() == 1 && runs.len() == 1);
        let Some(before) = by_program.get(&run.program).copied().or(lone) else { continue };
        let report = Report::new(&[before, run], records, Against::Best, &[])?;
        if !report.runs[0].full || before.did_not_build() {
            continue;
        }
        let comparison = &report.comparisons[0];
        shared += comparison.shared;
        lines.push(rows::comparison(&run.name, comparison, report.problem));
        if report.runs[1].full && !run.was_stopped() && !before.was_stopped() {
            let baseline = if run.program.is_some() { "the earlier run" } else { &before.name };
            notes.extend(rows::left_out(comparison, &run.name, baseline));
        }
    }
    let notes: String = notes.iter().map(|note| printable(note) + "\n").collect();
    let (name, gap) = (printable(&run_name(path)), if notes.is_empty() { "" } else { "\n" });
    Ok(Compared {
        shared,
        text: format!("\nAgainst {name}\n{}{gap}{notes}", table::aligned(&lines)),
    })
}
