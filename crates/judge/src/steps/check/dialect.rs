//! What a checker or an interactor means by its exit status and its words.
//!
//! Unless its dialect is stated, one that takes `{feedback}` is a Kattis validator. Any other has
//! testlib's statuses, and with status 0 it must give a score, say `ok`, or say nothing. Only
//! one that was built with testlib may say more beside its `ok`.

use std::fs;

use anyhow::{Context, bail, ensure};

use super::grade::Grade;
use super::score::{Scale, last_lines, messages, number, read};
use crate::messages::Messages;
use crate::process::{MAX_BYTES, Outcome, Role};
use crate::run::Dialect::{self, Exit, Kattis, Score, Testlib};
use crate::run::Verdict;
use crate::steps::find::{Job, Tool};

/// testlib's exit statuses.
const OK: i32 = 0;
const WRONG_ANSWER: i32 = 1;
const PRESENTATION_ERROR: i32 = 2;
const FAIL: i32 = 3;
const EXTRA_OUTPUT: i32 = 4;
const POINTS: i32 = 7;
const UNEXPECTED_END: i32 = 8;
/// `_pc(N)` exits with N, or where `TESTSYS` is defined with 50 more.
const PARTIAL_BASES: [u32; 2] = [0, 50];
/// How its line begins.
const HEADINGS: [&str; 7] = [
    "ok ",
    "wrong answer",
    "wrong output format",
    "unexpected eof",
    "FAIL",
    "points ",
    "partially correct (",
];

const KATTIS_ACCEPTED: i32 = 42;
const KATTIS_WRONG: i32 = 43;

/// The statuses that settle a case, whatever the solver does next.
pub const REJECTIONS: [i32; 6] =
    [WRONG_ANSWER, PRESENTATION_ERROR, FAIL, EXTRA_OUTPUT, UNEXPECTED_END, KATTIS_WRONG];

/// From here on, a status is a shell's for a program that did not start or was killed.
const NOT_STARTED: i32 = 126;

/// A checker or an interactor, and how it is understood.
pub struct Arbiter {
    pub tool: Tool,
    pub dialect: Option<Dialect>,
    pub scale: Scale,
}

impl Arbiter {
    /// Its ruling, now that it has ended. An error is the cause of its failure.
    pub(super) fn ruling(
        &self,
        outcome: &Outcome,
        said: &Messages,
        job: &Job,
    ) -> anyhow::Result<Grade> {
        let Self { tool, scale, .. } = self;
        tool.ensure_ended(outcome)?;
        ensure!(!outcome.has_lost_errors, "over {MAX_BYTES} bytes of output");
        let dialect = self.dialect.or(tool.takes("{feedback}").then_some(Kattis));
        let text = read(&job.warden.errors_of(Role::Checker))?;
        let folder = tool.takes("{feedback}").then(|| job.feedback());
        let feedback =
            |names: [&str; 2]| names.iter().find_map(|it| read(&folder.as_ref()?.join(it)).ok());
        let message = feedback(["judgemessage.txt", "teammessage.txt"]);
        // A message of several lines may quote the solver, so only the first heading is testlib's.
        let heading = text.lines().find(|line| HEADINGS.iter().any(|it| line.starts_with(it)));
        let heading = heading.unwrap_or_default();
        let is_rejection = heading.starts_with("wrong ") || heading.starts_with("unexpected eof");
        let words = match &message {
            Some(message) => last_lines(message),
            None if is_rejection && !heading.starts_with(&said.last_words) => {
                format!("{}; {}", last_lines(heading), said.last_words)
            }
            None => said.last_words.clone(),
        };
        let crash = said.crash(outcome).unwrap_or("exit status 0".to_owned());
        let status = outcome.status.with_context(|| crash.clone())?;
        let rejected =
            |verdict| Ok(Grade::rejected(verdict, if words.is_empty() { &crash } else { &words }));
        let is_usage =
            || text.lines().any(|it| it.starts_with("usage: ") || it.starts_with("Usage: "));
        let points = points(heading, status, dialect);
        let printed = said.score.clone();
        let score = match (dialect, status) {
            _ if points.is_some() => points.map(str::to_owned),
            (None | Some(Kattis), KATTIS_ACCEPTED) => {
                feedback(["score.txt", "score_multiplier.txt"]).or(printed)
            }
            (None | Some(Kattis), KATTIS_WRONG) => return rejected(Verdict::WrongAnswer),
            (Some(Kattis), _) => bail!("{crash}, but a Kattis validator exits with 42 or 43"),
            (Some(Exit), OK) => None,
            (Some(Score), OK) => printed.or(number(text.trim()).ok().map(|it| it.to_string())),
            (_, OK) if is_rejection || heading.starts_with("FAIL") => {
                bail!(not_understood(heading))
            }
            (_, OK) => printed,
            (None | Some(Testlib), POINTS) if printed.is_some() => printed,
            _ if !is_rejection && (said.is_fatal || is_usage()) => bail!(crash),
            (Some(Exit), 1..NOT_STARTED) | (_, WRONG_ANSWER) => {
                return rejected(Verdict::WrongAnswer);
            }
            (_, PRESENTATION_ERROR | EXTRA_OUTPUT | UNEXPECTED_END) => {
                return rejected(Verdict::BadFormat);
            }
            _ => bail!(crash),
        };

        if let Some(path) = folder.map(|it| it.join("nextpass.in")).filter(|it| it.exists()) {
            let input = fs::read(&path)?;
            fs::remove_file(path)?;
            return Ok(Grade { next_pass: Some(input), ..Grade::accepted(1.0) });
        }
        let score = match &scale.pattern {
            Some(pattern) => {
                let text = format!("{text}\n{}", message.unwrap_or_default());
                match (pattern.score_in(&text), scale.lack(&last_lines(&text))) {
                    (Some(score), _) => Some(score),
                    (None, lack) if pattern.names_acceptance() => {
                        return Ok(Grade::rejected(Verdict::WrongAnswer, lack));
                    }
                    (None, lack) => return Err(lack),
                }
            }
            None if score.is_none() && (dialect, status) == (None, OK) => {
                let is_ok = tool.has_testlib && heading.starts_with("ok ");
                ensure!(is_ok || messages(&text).all(is_acceptance), not_understood(&text));
                None
            }
            None => score,
        };
        let Some(score) = score else {
            return Ok(Grade { scored: Some(false), ..Grade::accepted(1.0) });
        };
        let grade = scale.grade(number(score.trim())?, &words);
        // No points is how testlib rejects, even where its other answers have none.
        let is_scored = points.is_none() || grade.verdict == Verdict::Accepted;
        Ok(Grade { scored: is_scored.then_some(true), ..grade })
    }
}

fn not_understood(text: &str) -> String {
    format!(
        "it exited with status 0 and said {:?}, which is not understood. State its dialect with \
         --protocol exit|testlib|kattis|score, or its score's form with --score-pattern",
        last_lines(text)
    )
}

/// The N of testlib's `quitp(N)` or `_pc(N)`. The latter's status alone could be any verdict's.
fn points(heading: &str, status: i32, dialect: Option<Dialect>) -> Option<&str> {
    let (points, is_its_status) = match heading.strip_prefix("points ") {
        Some(rest) => (rest.split_whitespace().next()?, status == POINTS),
        None => {
            let points = heading.strip_prefix("partially correct (")?.split_once(')')?.0;
            let number: u32 = points.parse().ok()?;
            // Unix keeps one byte of a status.
            (
                points,
                PARTIAL_BASES.iter().any(|base| number.wrapping_add(*base) as u8 == status as u8),
            )
        }
    };
    let counts = match dialect {
        Some(Exit | Kattis) => false,
        Some(Testlib) => is_its_status || status == OK,
        Some(Score) | None => is_its_status,
    };
    counts.then_some(points)
}

/// Whether a line is testlib's for an accepted answer, or one word of that meaning.
fn is_acceptance(line: &str) -> bool {
    let word = line.trim_end_matches(['.', '!']);
    line.starts_with("ok ")
        || ["ok", "ac", "accepted", "correct"].iter().any(|it| word.eq_ignore_ascii_case(it))
}
