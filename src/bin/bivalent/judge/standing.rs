//! A finished run, program by program. The summary and its JSON both show this.

use std::path::PathBuf;

use bivalent_judge::judging::{Finished, Shrunk};
use bivalent_judge::run::{Header, Judged, Shard};
use bivalent_report::{BestScores, Relative, Run, join, run_name};

pub struct Standing {
    pub header: Header,
    /// One for each program.
    pub runs: Vec<Run>,
    /// Each of them against the best of the runs in `folder`.
    pub relatives: Vec<Relative>,
    pub folder: PathBuf,
    /// Where the cases' files are kept.
    pub keep: Option<PathBuf>,
    pub reused: usize,
    /// The run file, unless there was nothing to put in it.
    pub path: Option<PathBuf>,
    /// The numbered run files before it, the newest first.
    pub earlier: Vec<PathBuf>,
    pub notes: Vec<String>,
    pub shrunk: Vec<Shrunk>,
}

impl Standing {
    pub fn new(finished: Finished, best: BestScores, keep: Option<PathBuf>) -> Self {
        let Finished { mut part, reused, path, is_discarded, earlier, shrunk, notes } = finished;
        let header = part.header.clone();
        // That the other shards are missing is no news here.
        (part.header.shard, part.header.all_cases) = (Shard::WHOLE, None);
        let runs = join(vec![(run_name(&path), part)]);
        let (relatives, path) = (best.relate(&runs), (!is_discarded).then_some(path));
        let folder = best.folder;
        Self { header, runs, relatives, folder, keep, reused, path, earlier, notes, shrunk }
    }
}

/// The command that judges a program's smallest failure again, or else a case with no verdict.
pub fn repeat(run: &Run) -> Option<String> {
    let result = failures(run).first().copied().or_else(|| unjudged(run).next())?;
    Some(run.repeat(&std::env::args_os().next().unwrap_or_default().to_string_lossy(), result))
}

/// Smallest first, as the smallest is the easiest to study.
pub fn failures(run: &Run) -> Vec<&Judged> {
    let mut failures =
        Vec::from_iter(run.results.values().filter(|it| it.has_verdict() && !it.is_accepted()));
    failures.sort_by_key(|result| result.shape.size);
    failures
}

pub fn unjudged(run: &Run) -> impl Iterator<Item = &Judged> {
    run.results.values().filter(|result| !result.has_verdict())
}
