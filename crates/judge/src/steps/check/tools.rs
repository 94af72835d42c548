//! Having the problem's own programs judge an answer.

use super::dialect::Arbiter;
use super::grade::{Check, Grade, first_line};
use super::words::Words;
use crate::messages::Messages;
use crate::process::{Input, Outcome, Role};
use crate::run::{Dialect, Setup, Verdict};
use crate::steps::execute::Attempt;
use crate::steps::find::{Case, Job};
use crate::support::command::is_interpreter;
use crate::support::shell::split;

/// An interactor, a checker, or both: the checker then reads what the interactor wrote.
pub struct Tools {
    pub interactor: Option<Arbiter>,
    pub checker: Option<Arbiter>,
}

impl Arbiter {
    fn grade(&self, outcome: &Outcome, case: &Case, job: &Job) -> anyhow::Result<Grade> {
        let said = Messages::read(&job.warden.errors_of(Role::Checker))?;
        let grade = self.ruling(outcome, &said, job).map_err(|why| self.tool.failure(case, why))?;
        Ok(Grade { data: said.data, ..grade })
    }
}

impl Tools {
    /// The interactor's grade, if there is an interactor.
    fn heard(&self, attempt: &Attempt, job: &Job) -> Option<anyhow::Result<Grade>> {
        let (interactor, partner) =
            self.interactor.as_ref().zip(attempt.ran.outcome.partner.as_ref())?;
        Some(interactor.grade(&partner.outcome, attempt.case, job))
    }
}

impl Check for Tools {
    fn check(&self, attempt: &Attempt, job: &mut Job) -> anyhow::Result<Grade> {
        let (case, heard) = (attempt.case, self.heard(attempt, job).transpose()?);
        let is_open =
            |grade: &Grade| grade.verdict == Verdict::Accepted && grade.next_pass.is_none();
        let mut grade = heard.unwrap_or(Grade::accepted(1.0));
        if let Some(checker) = self.checker.as_ref().filter(|_| is_open(&grade)) {
            let output = Input::File(job.warden.output().into());
            let ran = checker.tool.run(Role::Checker, output, case, job)?;
            let mut checked = checker.grade(&ran.outcome, case, job)?;
            if (grade.scored, checked.scored) == (Some(true), Some(false)) {
                (checked.score, checked.scored) = (grade.score, grade.scored);
            }
            grade = Grade { data: grade.data.into_iter().chain(checked.data).collect(), ..checked };
        }
        let Some(last) = self.checker.as_ref().or(self.interactor.as_ref()) else {
            return Ok(grade);
        };
        if grade.scored != Some(false) {
            return Ok(grade);
        } else if last.scale.minimizes || last.dialect == Some(Dialect::Score) {
            return Err(last.tool.failure(case, last.scale.lack("")).into());
        }
        // testlib's interactors often only take the answer down, and leave the verdict to a checker.
        let is_unread =
            self.checker.is_none() && case.answer.is_some() && !last.tool.takes("{answer}");
        if is_unread
            && job.warden.output().metadata()?.len() > 0
            && let Some(difference) = Words::default().difference(case, job)?
        {
            let advice =
                "Give the problem's --checker, or a --protocol if the interactor's word is final";
            let cause = format!(
                "it accepted, but its {{output}} is not the answer: {difference}. {advice}"
            );
            return Err(last.tool.failure(case, cause).into());
        }
        Ok(grade)
    }

    fn before_failure(&self, attempt: &Attempt, job: &mut Job) -> anyhow::Result<Option<Grade>> {
        let is_first = attempt.ran.outcome.partner.as_ref().is_some_and(|it| it.is_first);
        let heard = is_first.then(|| self.heard(attempt, job)).flatten().transpose()?;
        Ok(heard.filter(|grade| grade.verdict != Verdict::Accepted))
    }

    /// A checker is not troubled with half an answer.
    fn stray_line(&self, _attempt: &Attempt, job: &mut Job) -> anyhow::Result<Option<String>> {
        first_line(job)
    }

    fn reads_output(&self) -> bool {
        self.interactor.is_none()
    }
}

impl Setup {
    /// What gave a run its scores. It is equal for two runs only if those may be compared: their
    /// tools have the same contents, whatever their names, and were read in the same way.
    pub fn scorer(&self) -> Vec<String> {
        let scoring = &self.scoring;
        let commands = [&scoring.interactor, &scoring.checker].into_iter().flatten();
        let words = commands.flat_map(|command| split(command).unwrap_or_default());
        let contents = |word: String| {
            let file = [&*word, word.split_once('=').unwrap_or_default().1];
            let hash = file.iter().find_map(|&name| self.files.get(name));
            hash.filter(|_| !is_interpreter(word.as_ref())).cloned().unwrap_or(word)
        };
        let is_mute = scoring.protocol == Some(Dialect::Exit);
        let reading = format!("{:?} {:?} {is_mute}", scoring.check, scoring.score_pattern);
        words.chain(self.tool_includes.iter().cloned()).map(contents).chain([reading]).collect()
    }
}
