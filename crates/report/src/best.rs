//! A new run against the best score that any run in its folder has had on each case.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::Run;
use crate::figures::{FULL_SCORE, order, raw, share};
use crate::sources::{is_run_file, jsonl_files, read_file};
use crate::stored::{CaseName, Direction, Goal, Header, Judged, Problem};

/// How many of a program's losses are named.
const LOSSES_NAMED: usize = 3;

/// Raw scores by case, `None` where every run failed. Two inputs that share a name and differ are
/// two cases.
type Scores = HashMap<(CaseName, Option<String>), Option<f64>>;

/// The best of the other runs.
pub struct BestScores {
    pub folder: PathBuf,
    goal: Goal,
    scores: Scores,
}

/// One program against the best, on the cases that another run file has too.
#[derive(Default, Serialize)]
pub struct Relative {
    pub cases: usize,
    /// The mean share, times a million.
    pub score: f64,
    pub new_bests: Vec<CaseName>,
    /// The worst first.
    pub lost_most: Vec<Loss>,
}

#[derive(Serialize)]
pub struct Loss {
    pub case: CaseName,
    pub loss: f64,
}

impl BestScores {
    /// Reads the runs beside `run_file` that `report` would score together with it, one file at a
    /// time. One that cannot be read is left out with a word, as it must not stop a new run.
    pub fn beside(run_file: &Path, header: &Header, note: &dyn Fn(String)) -> Self {
        let folder = run_file.parent().filter(|folder| *folder != Path::new(""));
        let folder = folder.unwrap_or(Path::new(".")).to_owned();
        let mut best = Self { folder, goal: Goal::of(header), scores: Scores::new() };
        // A trees file only passes or fails.
        if best.goal.problem == Problem::Trees {
            return best;
        }
        let left_out = |error| note(format!("Left out of the best scores: {error}"));
        let paths = jsonl_files(&best.folder)
            .inspect_err(|error| left_out(format!("{}: {error}", best.folder.display())));
        for path in paths.unwrap_or_default() {
            if path.is_file() && path.file_name() != run_file.file_name() {
                best.read(&path).unwrap_or_else(|error| left_out(format!("{error:#}")));
            }
        }
        best
    }

    fn read(&mut self, path: &Path) -> anyhow::Result<()> {
        let parts = if is_run_file(path)? { read_file(path)? } else { Vec::new() };
        for filed in parts.iter().filter(|filed| filed.goal() == self.goal) {
            filed
                .part
                .results
                .iter()
                .for_each(|it| improve(&mut self.scores, it, self.goal.direction));
        }
        Ok(())
    }

    /// Each program of a finished run. As in a report, they are rivals of each other too.
    pub fn relate(&self, runs: &[Run]) -> Vec<Relative> {
        let mut rivals = Scores::new();
        let results = runs.iter().flat_map(|run| run.results.values());
        results.for_each(|result| improve(&mut rivals, result, self.goal.direction));
        let relate = |run: &Run| {
            let mut relative = Relative::default();
            for result in run.results.values() {
                self.count_among(&mut relative, result, rivals[&key(result)]);
            }
            relative
        };
        runs.iter().map(relate).collect()
    }

    /// Adds one more result of a run that goes on.
    pub fn count(&self, relative: &mut Relative, result: &Judged) {
        self.count_among(relative, result, raw(result));
    }

    fn count_among(&self, relative: &mut Relative, result: &Judged, best_now: Option<f64>) {
        let Some(&before) = self.scores.get(&key(result)) else { return };
        let goal = (self.goal.problem, self.goal.direction);
        let is_beaten = order(self.goal.direction, best_now, before).is_gt();
        let (score, best) = (raw(result), if is_beaten { best_now } else { before });
        let share = score.zip(best).map_or(0.0, |(own, best)| share(goal, own, best, false));
        relative.cases += 1;
        relative.score += (share * FULL_SCORE - relative.score) / relative.cases as f64;
        if score != best {
            let at = relative.lost_most.partition_point(|other| other.loss >= 1.0 - share);
            relative.lost_most.insert(at, Loss { case: result.case.clone(), loss: 1.0 - share });
            relative.lost_most.truncate(LOSSES_NAMED);
        } else if is_beaten {
            relative.new_bests.push(result.case.clone());
        }
    }
}

fn key(result: &Judged) -> (CaseName, Option<String>) {
    (result.case.clone(), result.input_sha1.clone())
}

fn improve(scores: &mut Scores, result: &Judged, direction: Direction) {
    let best = scores.entry(key(result)).or_default();
    if order(direction, raw(result), *best).is_gt() {
        *best = raw(result);
    }
}
