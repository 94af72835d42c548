//! All that the judge needs to know of a problem, and the three kinds that it knows.

mod custom;
mod knights;
pub mod trees;

use std::collections::BTreeMap;
use std::path::Path;

use crate::cases::{Case, Origin};
use crate::process::{Outcome, Warden, Whole};
use crate::run::{Datum, Problem, Scoring, Verdict};

/// The most letters of a solver's own that a reason quotes.
const QUOTED_LETTERS: usize = 40;

/// A problem, as the judge sees it.
pub trait Rules: Sync {
    /// The cases to judge where the user names none.
    fn suite(&self) -> Vec<Case> {
        Vec::new()
    }

    /// The user's programs that belong to the problem.
    fn tools(&self) -> Vec<&[String]> {
        Vec::new()
    }

    /// Says why a file does not begin as an input does.
    fn recognize(&self, path: &Path) -> anyhow::Result<()>;

    /// Measures a case, and reads all of it, so that a fault in it is never blamed on a solver.
    /// Files may be made in `scratch`.
    fn prepare(&self, case: &mut Case, scratch: &Path) -> anyhow::Result<()>;

    /// Writes an input as the plain text that a contest would give.
    fn write_input(&self, origin: &Origin, to: &Path, warden: &mut Warden) -> anyhow::Result<()>;

    /// When an answer on standard output is whole.
    fn whole(&self) -> Whole {
        Whole::AtExit
    }

    /// More than any right answer to this input takes.
    fn max_output_bytes(&self, input: &Path) -> anyhow::Result<u64>;

    /// Grades the answer in the warden's output. An error is the run's, and never the solver's.
    fn check(&self, attempt: &Attempt, warden: &mut Warden) -> anyhow::Result<Grade>;

    /// The first line of an overlong answer that does not belong there, if that can be told.
    fn stray_line(&self, attempt: &Attempt, warden: &mut Warden) -> anyhow::Result<Option<String>> {
        Ok(self.check(attempt, warden)?.reason)
    }

    /// The score of a case that is not accepted.
    fn failed_score(&self) -> f64 {
        -1.0
    }
}

/// The rules of a problem. A custom one's generator and checker may each take `tool_seconds`.
pub fn rules(
    problem: Problem,
    scoring: &Scoring,
    tool_seconds: f64,
) -> anyhow::Result<Box<dyn Rules>> {
    Ok(match problem {
        Problem::Knights => Box::new(knights::Knights),
        Problem::Trees => Box::new(trees::Trees { is_b1: scoring.b1 }),
        Problem::Custom => Box::new(custom::Custom::new(scoring, tool_seconds)?),
    })
}

/// A solver's go at one input.
pub struct Attempt<'a> {
    pub case: &'a Case,
    /// What the solver was given.
    pub input: &'a Path,
    pub outcome: &'a Outcome,
}

/// What is made of an answer. The fields are those of a result.
pub struct Grade {
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub reason: Option<String>,
    pub remark: Option<String>,
    pub data: BTreeMap<String, Datum>,
    pub grid: Vec<String>,
}

impl Grade {
    pub fn accepted(score: f64) -> Self {
        Self { score: Some(score), reason: None, ..Self::rejected(Verdict::Accepted, "") }
    }

    pub fn rejected(verdict: Verdict, reason: impl ToString) -> Self {
        let (score, remark, data, grid) = Default::default();
        Self { verdict, score, reason: Some(reason.to_string()), remark, data, grid }
    }
}

/// The start of a text, in quotes.
fn quoted(text: &[u8]) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * QUOTED_LETTERS)]);
    format!("{:?}", start.chars().take(QUOTED_LETTERS).collect::<String>())
}
