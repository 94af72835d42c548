//! What this step needs of a problem, and what it gives.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;

use crate::process::MEGABYTE;
use crate::run::{Datum, Launch, Verdict};
use crate::steps::execute::Attempt;
use crate::steps::find::Job;
use crate::support::quoted;

/// A way to check answers. An error is the run's or a tool's, and never the solver's.
pub trait Check: Sync {
    /// Grades the answer in the job's folder.
    fn check(&self, attempt: &Attempt, job: &mut Job) -> anyhow::Result<Grade>;

    /// The grade that a solver had earned before it crashed or passed a limit, if any.
    fn before_failure(&self, _attempt: &Attempt, _job: &mut Job) -> anyhow::Result<Option<Grade>> {
        Ok(None)
    }

    /// The first line of an overlong answer that does not belong there, if that can be told.
    fn stray_line(&self, attempt: &Attempt, job: &mut Job) -> anyhow::Result<Option<String>> {
        Ok(self.check(attempt, job)?.reason)
    }

    /// Whether the verdict rests on what the solver printed.
    fn reads_output(&self) -> bool {
        true
    }
}

/// What is made of an answer. The fields are those of a result.
pub struct Grade {
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub reason: Option<String>,
    pub scored: Option<bool>,
    pub data: BTreeMap<String, Datum>,
    pub grid: Vec<String>,
    pub placement: Vec<String>,
    /// The input of another pass, which the verdict waits for.
    pub next_pass: Option<Vec<u8>>,
}

impl Grade {
    pub fn accepted(score: f64) -> Self {
        Self { score: Some(score), reason: None, ..Self::rejected(Verdict::Accepted, "") }
    }

    pub fn rejected(verdict: Verdict, reason: impl ToString) -> Self {
        let (score, scored, data, grid, placement, next_pass) = Default::default();
        let reason = Some(reason.to_string());
        Self { verdict, score, reason, scored, data, grid, placement, next_pass }
    }
}

/// Grades an attempt, whether or not it came to an answer.
pub fn grade(
    check: &dyn Check,
    attempt: &Attempt,
    launch: &Launch,
    job: &mut Job,
) -> anyhow::Result<Grade> {
    let mut grade = match &attempt.failure {
        None => check.check(attempt, job)?,
        Some((verdict @ Verdict::OutputLimit, reason)) => {
            let stray = check.stray_line(attempt, job)?;
            Grade::rejected(*verdict, stray.map_or(reason.clone(), |it| format!("{reason}; {it}")))
        }
        Some((verdict, reason)) => {
            check.before_failure(attempt, job)?.unwrap_or_else(|| Grade::rejected(*verdict, reason))
        }
    };
    if let Some(reason) = &mut grade.reason
        && may_want_files(grade.verdict, reason, check.reads_output())
        && job.warden.output().metadata()?.len() == 0
    {
        *reason += &match &launch.output_files[..] {
            [] => " (a solver that opens its own files needs --input-file and --output-file)"
                .to_owned(),
            names => format!(" (nothing was printed, or written to {})", names.join(" or ")),
        };
    }
    Ok(grade)
}

/// Whether a solver that printed nothing and failed so may have been looking for files.
fn may_want_files(verdict: Verdict, reason: &str, was_output_read: bool) -> bool {
    let missing_file = ["FileNotFound", "NoSuchFile", "ENOENT", "NotFound", "no such file"];
    match verdict {
        Verdict::WrongAnswer | Verdict::BadFormat => was_output_read,
        Verdict::Crashed => missing_file.iter().any(|sign| reason.contains(sign)),
        _ => false,
    }
}

/// The start of an overlong answer, where nothing says what should be there.
pub(super) fn first_line(job: &Job) -> anyhow::Result<Option<String>> {
    let mut start = Vec::new();
    File::open(job.warden.output())?.take(MEGABYTE).read_to_end(&mut start)?;
    Ok(start.split(|&byte| byte == b'\n').next().map(|line| format!("line 1 is {}", quoted(line))))
}
