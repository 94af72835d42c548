//! A new run against an earlier one, for the judge's summary.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use bivalent_files::printable;

use crate::sources::{jsonl_files, read_file, run_name};
use crate::stored::Records;
use crate::view::{rows, table};
use crate::{Against, Report, Run, join};

/// A run file's programs against those of the new run.
struct Compared {
    /// On how many results.
    shared: usize,
    text: String,
}

/// Each program against itself in the newest of the numbered runs, up to `previous`, that has most
/// of its cases. So a short run in between is passed over, and so is one that did not build.
pub fn against_earlier(runs: &[Run], previous: &Path, records: &Records) -> anyhow::Result<String> {
    let results: usize = runs.iter().map(|run| run.results.len()).sum();
    let mut best = compare(runs, previous, records);
    for path in numbered_before(previous)? {
        let shared = best.as_ref().ok().map(|best| best.shared);
        if shared == Some(results) {
            break;
        }
        // An old file that cannot be compared is no news; `report` names it.
        if let Some(older) =
            compare(runs, &path, records).ok().filter(|it| Some(it.shared) > shared)
        {
            best = Ok(older);
        }
    }
    Ok(best?.text)
}

/// The files beside `PREFIX-N.jsonl` with a lower number, the highest first.
fn numbered_before(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let split = |path: &Path| {
        let (prefix, number) = path.file_stem()?.to_str()?.rsplit_once('-')?;
        Some((prefix.to_owned(), number.parse::<u64>().ok()?))
    };
    let (Some(folder), Some((prefix, last))) = (path.parent(), split(path)) else {
        return Ok(Vec::new());
    };
    let mut paths = jsonl_files(folder)?;
    paths.retain(|path| split(path).is_some_and(|(own, number)| own == prefix && number < last));
    paths.sort_by_cached_key(|path| std::cmp::Reverse(split(path)));
    Ok(paths)
}

fn compare(runs: &[Run], path: &Path, records: &Records) -> anyhow::Result<Compared> {
    let earlier = join(read_file(path)?, &mut Vec::new());
    // All custom problems share one row of numbers.
    let goal = |runs: &[Run]| runs.first().map(Run::goal);
    ensure!(goal(&earlier) == goal(runs), "{} is of another problem or checker", path.display());
    let by_program: HashMap<_, _> = earlier.iter().map(|run| (&run.program, run)).collect();
    let (mut shared, mut lines, mut notes) = (0, Vec::new(), Vec::new());
    for run in runs {
        let Some(&before) = by_program.get(&run.program) else { continue };
        let report = Report::new(&[before, run], records, Against::Best, &[])?;
        let comparison = &report.comparisons[0];
        shared += if before.did_not_build() { 0 } else { comparison.shared };
        lines.push(rows::comparison(&run.name, comparison, report.problem));
        if !run.was_stopped() && !before.was_stopped() {
            let baseline = if run.program.is_some() { "the earlier run" } else { &before.name };
            notes.extend(rows::left_out(comparison, &run.name, baseline));
        }
    }
    ensure!(!lines.is_empty(), "{} judged other programs", path.display());
    let notes: String = notes.iter().map(|note| printable(note) + "\n").collect();
    let (name, gap) = (printable(&run_name(path)), if notes.is_empty() { "" } else { "\n" });
    Ok(Compared {
        shared,
        text: format!("\nAgainst {name}\n{}{gap}{notes}", table::aligned(&lines)),
    })
}
