//! Taking the solver's word for its score.

use super::grade::{Check, Grade, first_line};
use super::score::{Scale, number, read};
use crate::messages::Messages;
use crate::process::{MAX_BYTES, Role};
use crate::run::Verdict;
use crate::steps::execute::Attempt;
use crate::steps::find::{Job, NoVerdict, Ran};

/// The score that the solver's command prints, on either stream. Nothing checks the answer.
pub struct Claimed(pub Scale);

impl Check for Claimed {
    fn check(&self, attempt: &Attempt, job: &mut Job) -> anyhow::Result<Grade> {
        let Ran { outcome, said } = &attempt.ran;
        if outcome.has_lost_errors {
            let reason = format!("over {MAX_BYTES} bytes on standard error");
            return Ok(Grade::rejected(Verdict::OutputLimit, reason));
        }
        let (errors, output) = (job.warden.errors_of(Role::Solver), job.warden.output());
        let printed = Messages::read(&output)?;
        let scores = match &self.0.pattern {
            Some(pattern) => [pattern.score_in(&read(&errors)?), pattern.score_in(&read(&output)?)],
            None => [said.score.clone(), printed.score],
        };
        let last_words =
            if said.last_words.is_empty() { &printed.last_words } else { &said.last_words };
        let score = match scores {
            [Some(first), Some(second)] if number(&first).ok() != number(&second).ok() => {
                let case = &attempt.case.name;
                return Err(NoVerdict(format!(
                    "on case {case} the score is {first:.40} on standard error, but {second:.40} on standard output"
                ))
                .into());
            }
            [Some(score), _] | [_, Some(score)] => number(&score),
            [None, None] => Err(self.0.lack(last_words)),
        };
        Ok(match score {
            Ok(score) => self.0.grade(score, last_words),
            Err(why) => Grade::rejected(Verdict::BadFormat, why),
        })
    }

    fn stray_line(&self, _attempt: &Attempt, job: &mut Job) -> anyhow::Result<Option<String>> {
        first_line(job)
    }

    fn reads_output(&self) -> bool {
        false
    }
}
