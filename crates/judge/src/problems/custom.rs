//! Any other problem. The user's settings choose a way for each step.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};

use super::descriptor::{Descriptor, Rules};
use crate::process::{Input, Role};
use crate::run::{Direction, Scoring};
use crate::steps::check::{Check, Checker, Claimed, Interactor, REJECTIONS, Scale, Words};
use crate::steps::execute::{Interactive, Plain, Protocol};
use crate::steps::find::{Answer, Case, Inputs, Job, Origin, Tool, plain_text};

pub static DESCRIPTOR: Descriptor = Descriptor {
    own_keys: &[
        "seeds",
        "generator",
        "reference",
        "checker",
        "interactor",
        "score-pattern",
        "tolerance",
        "minimize",
        "maximize",
        "allow-zero",
        "tool-time-limit",
    ],
    seconds: 10.0,
    memory_mb: Some(1024),
    own_solver: None,
    rules,
    failed_score: -1.0,
    runs_smallest_first: false,
    remarks_are_doubts: true,
};

fn rules(scoring: &Scoring, tool_seconds: f64) -> anyhow::Result<Rules> {
    let tool = |name, command: &Option<String>, needed: &[&str]| {
        command.as_ref().map(|command| Tool::new(name, command, needed, tool_seconds)).transpose()
    };
    let generator = tool("generator", &scoring.generator, &["{seed}"])?;
    let reference = tool("reference", &scoring.reference, &[])?;
    let interactor = tool("interactor", &scoring.interactor, &[])?;
    let checker = tool("checker", &scoring.checker, &["{output}", "{feedback}"])?;
    let tools = [&generator, &reference, &interactor, &checker];
    let tools = Vec::from_iter(tools.into_iter().flatten().cloned());

    let answers = use_of_answers(scoring, interactor.as_ref(), checker.as_ref());
    let is_scored = scoring.direction == Direction::Minimize && interactor.is_none();
    ensure!(
        reference.is_none() || answers == Use::Needed || answers == Use::IfThere && !is_scored,
        "nothing would read the --reference's answer: give a --checker that takes {{answer}}"
    );
    ensure!(
        checker.is_none() || interactor.as_ref().is_none_or(|it| it.takes("{output}")),
        "the interactor needs {{output}} in its command, for the checker to read"
    );
    let scale = Scale::new(scoring)?;
    let checker = checker.map(|tool| Checker { tool, scale: scale.clone() });
    let keeps_errors = checker.is_none() && scoring.score_pattern.is_some();
    let protocol: Box<dyn Protocol> = match interactor.clone() {
        Some(interactor) => Box::new(Interactive { interactor, rejections: &REJECTIONS }),
        None => Box::new(Plain { keeps_errors }),
    };
    let check: Box<dyn Check> = match (interactor, checker) {
        (Some(tool), checker) => Box::new(Interactor { tool, scale, checker }),
        (None, Some(checker)) => Box::new(checker),
        (None, None) if reference.is_some() || scoring.tolerance.is_some() => {
            Box::new(Words { tolerance: scoring.tolerance })
        }
        (None, None) => Box::new(Claimed(scale)),
    };
    Ok(Rules { inputs: Box::new(Given { generator, reference, answers }), protocol, check, tools })
}

/// What becomes of a case's answer.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Needed,
    IfThere,
    Never,
}

fn use_of_answers(scoring: &Scoring, interactor: Option<&Tool>, checker: Option<&Tool>) -> Use {
    if scoring.tolerance.is_some()
        || interactor.iter().chain(&checker).any(|it| it.takes("{answer}"))
    {
        Use::Needed
    } else if checker.is_some()
        || scoring.score_pattern.is_some()
        || interactor.is_some_and(|it| !it.takes("{output}"))
    {
        Use::Never
    } else {
        Use::IfThere
    }
}

/// The user's generator or files.
struct Given {
    /// With neither, the solver makes its own input of the seed.
    generator: Option<Tool>,
    reference: Option<Tool>,
    answers: Use,
}

impl Inputs for Given {
    fn takes_seeds(&self) -> bool {
        self.generator.is_some()
    }

    fn recognize(&self, _path: &Path) -> anyhow::Result<()> {
        Ok(())
    }

    fn prepare(&self, case: &mut Case, _scratch: &Path) -> anyhow::Result<()> {
        case.shape.size = case.path().map(plain_text).transpose()?.map_or(0, |it| it.len() as u64);
        Ok(())
    }

    fn answer(&self, case: &Case) -> anyhow::Result<Option<Answer>> {
        let answer = self.reference.as_ref().map(|_| Answer::Reference).or(case.answer.clone());
        ensure!(
            answer.is_some() || self.answers != Use::Needed,
            "case {} has no NAME.out or NAME.ans, and there is no --reference to make its answer",
            case.name
        );
        Ok(answer.filter(|_| self.answers != Use::Never))
    }

    fn write_input(&self, case: &Case, origin: &Origin, job: &mut Job) -> anyhow::Result<()> {
        let input = match (origin, &self.generator) {
            (Origin::Seed(seed), Some(generator)) => generate(generator, case, job)
                .with_context(|| format!("the generator failed on seed {seed}"))?,
            (Origin::File(path), _) => plain_text(path)?,
            _ => Vec::new(),
        };
        Ok(fs::write(job.input(), input)?)
    }

    fn write_answer(&self, case: &Case, job: &mut Job) -> anyhow::Result<()> {
        let reference = self.reference.as_ref().context("there is no reference")?;
        let outcome = reference.run(Role::Generator, Input::File(job.input().into()), case, job)?;
        let answer =
            reference.printed(&outcome, job).map_err(|why| reference.failure(case, why))?;
        Ok(fs::write(job.reference_answer(), answer)?)
    }
}

fn generate(generator: &Tool, case: &Case, job: &mut Job) -> anyhow::Result<Vec<u8>> {
    let outcome = generator.run(Role::Generator, Input::Nothing, case, job)?;
    let input = generator.printed(&outcome, job)?;
    ensure!(!input.is_empty(), "it printed no input. If it writes files, use --cases");
    Ok(input)
}
