//! Taking one program on one case along the steps, as far as its result.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use crate::problems::Rules;
use crate::process::MEGABYTE;
use crate::run::{Judged, Setup, Verdict};
use crate::sandbox::Sandbox;
use crate::secrets::Secrets;
use crate::steps::build::Program;
use crate::steps::check::{self, Grade};
use crate::steps::execute;
use crate::steps::find::{self, Case, Job, NoVerdict, Origin, Ran};
use crate::support::locked;
use crate::support::watched::sha1_of_bytes;

/// A validator that asks for more is taken to be broken.
const MAX_PASSES: usize = 100;

/// What all the cases of a run share.
pub struct Grader<'a> {
    pub rules: &'a Rules,
    pub setup: &'a Setup,
    pub sandbox: Option<&'a Arc<Sandbox>>,
    pub secrets: &'a Secrets,
}

impl Grader<'_> {
    /// The job is left with the files of the failure, if there is one.
    pub fn judge(&self, job: &mut Job, program: &Program, case: &Case) -> anyhow::Result<Judged> {
        let result = self.judge_inputs(job, program, case);
        let _ = fs::remove_dir_all(job.feedback());
        // A program that is being rebuilt may also fail to start, so this comes first.
        program.ensure_unchanged()?;
        case.ensure_unchanged()?;
        let mut result = result?;
        if !result.is_accepted() {
            job.ensure_room(0)?;
        }
        self.secrets.clear(&mut result);
        Ok(result)
    }

    /// The result of the first batch or pass that fails, or else of the last with the time and
    /// memory of the slowest.
    fn judge_inputs(
        &self,
        job: &mut Job,
        program: &Program,
        case: &Case,
    ) -> anyhow::Result<Judged> {
        let (mut batches, mut slowest) = (case.batches.iter().cloned(), None::<Ran>);
        let mut origin = batches.next().unwrap_or(case.origin.clone());
        let mut number = 0;
        loop {
            number += 1;
            let (mut grade, ran) = match self.grade(job, program, case, &origin) {
                Ok(graded) => graded,
                Err(error) => {
                    (Grade::rejected(Verdict::NoVerdict, error.downcast::<NoVerdict>()?), None)
                }
            };
            job.clear_tools();
            if grade.next_pass.is_some() && number == MAX_PASSES {
                let reason =
                    format!("on case {}, the validator wants over {MAX_PASSES} passes", case.name);
                grade = Grade::rejected(Verdict::NoVerdict, reason);
            }
            if grade.verdict != Verdict::Accepted {
                let place = match (&origin, case.batches.len()) {
                    (Origin::Pass(_), _) => format!("pass {number}, "),
                    (_, count @ 1..) if ran.is_some() => format!("batch {number} of {count}, "),
                    _ => String::new(),
                };
                grade.reason = grade.reason.map(|reason| place + &reason);
                return Ok(self.result(program, case, grade, ran));
            }
            slowest = slowest.into_iter().chain(ran).max_by_key(|ran| ran.outcome.time);
            match grade.next_pass.take().map(Origin::Pass).or_else(|| batches.next()) {
                Some(next) => origin = next,
                None => return Ok(self.result(program, case, grade, slowest)),
            }
        }
    }

    /// Finds, builds, executes and checks.
    fn grade(
        &self,
        job: &mut Job,
        program: &Program,
        case: &Case,
        origin: &Origin,
    ) -> anyhow::Result<(Grade, Option<Ran>)> {
        let Rules { inputs, protocol, check, .. } = self.rules;
        if let Err(error) = find::load(&**inputs, case, origin, job) {
            job.leave_unrun("")?;
            return Err(error);
        }
        let built = program.build(self.setup, self.sandbox, job)?;
        let solver = match &*built {
            Ok(solver) => solver,
            Err(failure) => {
                job.leave_unrun(&failure.log)?;
                return Ok((Grade::rejected(Verdict::CompileError, &failure.first_error), None));
            }
        };
        let attempt = execute::attempt(solver, &**protocol, self.setup, case, job)?;
        // The answer is checked against the true input, whatever the solver has done to its copy.
        find::load(&**inputs, case, origin, job)?;
        let grade = check::grade(&**check, &attempt, &self.setup.launch, job)?;
        Ok((grade, Some(attempt.ran)))
    }

    fn result(&self, program: &Program, case: &Case, grade: Grade, ran: Option<Ran>) -> Judged {
        let (mut shape, mut input_sha1) = (case.shape, case.input_sha1());
        // What a user's generator makes is known only now.
        if let (Some(made), Some(_)) = (&*locked(&case.made), &self.setup.scoring.generator) {
            (shape.size, input_sha1) = (made.input.len() as u64, Some(sha1_of_bytes(&made.input)));
        }
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        let megabytes = |bytes: u64| (bytes * 10).div_ceil(MEGABYTE) as f64 / 10.0;
        let (outcome, said) = ran.map(|ran| (ran.outcome, ran.said)).unzip();
        let Grade { verdict, score, reason, scored, data, grid, placement, .. } = grade;
        Judged {
            case: case.name.clone(),
            program: program.name.clone(),
            verdict,
            score: score.unwrap_or(self.setup.problem.descriptor().failed_score),
            seconds: outcome.as_ref().map_or(0.0, |it| seconds(it.time)),
            cpu_seconds: outcome.as_ref().and_then(|it| it.cpu_time).map(seconds),
            peak_memory_mb: outcome.as_ref().and_then(|it| it.peak_bytes).map(megabytes),
            reason,
            shape,
            input_sha1,
            answer_sha1: case.answer_sha1(),
            scored,
            remark: None,
            data: said.into_iter().flat_map(|it| it.data).chain(data).collect(),
            grid,
            placement,
        }
    }
}
