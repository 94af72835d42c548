//! Any other problem. The user's settings alone choose the one way in which it is checked.

use std::fs;
use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::descriptor::{Descriptor, Rules};
use crate::process::{Input, Role};
use crate::run::{Dialect, Scoring, TOOL_SECONDS, Way};
use crate::settings::Settings;
use crate::steps::check::{Arbiter, Check, Claimed, REJECTIONS, Scale, Tools, Words, same_words};
use crate::steps::execute::{Interactive, Plain, Protocol};
use crate::steps::find::{Answer, Case, Inputs, Job, Made, Origin, Tool, plain_text};
use crate::support::locked;

pub static DESCRIPTOR: Descriptor = Descriptor {
    own_keys: "seeds generator answers reference checker interactor protocol own-score score-pattern \
               tolerance minimize maximize allow-zero tool-time-limit show-answers",
    seconds: 10.0,
    memory_mb: Some(1024),
    own_solver: None,
    rules,
    failed_score: -1.0,
    runs_smallest_first: false,
};

fn rules(settings: &Settings) -> anyhow::Result<Rules> {
    let (scoring, dialect) = (settings.scoring(), settings.protocol);
    let seconds = settings.tool_time_limit.map_or(TOOL_SECONDS, |it| it.0);
    let tool = |name, command: &Option<String>, needed: &[&str]| {
        command.as_ref().map(|command| Tool::new(name, command, needed, seconds)).transpose()
    };
    let generator = tool("generator", &scoring.generator, &["{seed}"])?;
    let reference = tool("reference", &scoring.reference, &[])?;
    let mut interactor = tool("interactor", &scoring.interactor, &[])?;
    let mut checker = tool("checker", &scoring.checker, &["{output}", "{feedback}"])?;
    let way = match (&interactor, &checker) {
        (None, None) if settings.own_score || scoring.score_pattern.is_some() => Way::OwnScore,
        (None, None) => Way::Answers,
        _ => Way::Tool,
    };
    let takes = |tool: &Option<Tool>, name| tool.as_ref().is_some_and(|it| it.takes(name));
    let answers = match way {
        Way::Answers => Use::Needed,
        Way::OwnScore => Use::Never,
        Way::Tool if takes(&interactor, "{answer}") || takes(&checker, "{answer}") => Use::Needed,
        Way::Tool if checker.is_none() && dialect.is_none() && takes(&interactor, "{output}") => {
            Use::IfThere
        }
        Way::Tool => Use::OnlyHidden,
    };
    let has_no_score =
        way == Way::Answers || dialect == Some(Dialect::Exit) && scoring.score_pattern.is_none();
    ensure!(
        !settings.minimize || !has_no_score,
        "there is no score to --minimize: give a --checker that prints one, or --own-score"
    );
    ensure!(
        way == Way::Tool || dialect.is_none(),
        "--protocol needs a --checker or an --interactor"
    );
    ensure!(
        reference.is_none() && scoring.answers.is_none()
            || matches!(answers, Use::Needed | Use::IfThere),
        "nothing would read the answers: give a --checker that takes {{answer}}"
    );
    ensure!(
        checker.is_none() || interactor.is_none() || takes(&interactor, "{output}"),
        "the interactor needs {{output}} in its command, for the checker to read"
    );
    ensure!(
        ![&generator, &reference].iter().any(|tool| takes(tool, "{answer}")),
        "only a checker or an interactor can take {{answer}}"
    );
    // Another program may be at a case while one is checked.
    let has_rivals = settings.each.len() > 1 && settings.job_count() > 1;
    for (tool, meets_solver) in [(&mut interactor, true), (&mut checker, has_rivals)] {
        if let Some(tool) =
            tool.as_mut().filter(|it| meets_solver && !settings.isolate && it.takes("{answer}"))
        {
            tool.guards_answer = cfg!(target_os = "linux");
            ensure!(
                tool.guards_answer || reference.is_none(),
                "on this system a solver could read the reference's answer while the {} has it: \
                 judge one program at a time, or save the answers in files",
                tool.name
            );
        }
    }

    let tools = [&generator, &reference, &interactor, &checker];
    let tools = Vec::from_iter(tools.into_iter().flatten().cloned());
    let takes_seeds = generator.is_some() || takes(&interactor, "{seed}");
    let protocol: Box<dyn Protocol> = match interactor.clone() {
        Some(interactor) => Box::new(Interactive { interactor, rejections: &REJECTIONS }),
        None => Box::new(Plain),
    };
    let scale = Scale::new(&scoring)?;
    // The pattern is for the last tool to speak.
    let score_pattern = scoring.score_pattern.clone().filter(|_| checker.is_none());
    let first_scale = Scale::new(&Scoring { score_pattern, ..scoring })?;
    let check: Box<dyn Check> = match way {
        Way::Answers => Box::new(Words { tolerance: scoring.tolerance }),
        Way::OwnScore => Box::new(Claimed(scale)),
        Way::Tool => Box::new(Tools {
            interactor: interactor.map(|tool| Arbiter { tool, dialect, scale: first_scale }),
            checker: checker.map(|tool| Arbiter { tool, dialect, scale }),
        }),
    };
    let inputs = Box::new(Given { generator, reference, takes_seeds, answers });
    Ok(Rules { inputs, protocol, check, tools, way: Some(way), contest: None })
}

/// What becomes of a case's answer.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Needed,
    IfThere,
    /// Nothing reads it, but the tool would accept it.
    OnlyHidden,
    Never,
}

/// The user's generator or files.
struct Given {
    /// With neither, the solver or the interactor makes its own input of the seed.
    generator: Option<Tool>,
    reference: Option<Tool>,
    takes_seeds: bool,
    answers: Use,
}

impl Given {
    fn answer(&self, case: &Case) -> anyhow::Result<Option<Answer>> {
        let found = Vec::from_iter(case.answer_files.iter().filter(|file| file.is_file()));
        match (self.answers, &found[..]) {
            (Use::OnlyHidden | Use::Never, _) => Ok(None),
            _ if self.reference.is_some() => Ok(Some(Answer::Reference)),
            (Use::IfThere, []) => Ok(None),
            (_, []) => bail!(
                "case {} has no {}, so nothing can check it. Add that file, or name the answers with \
                 --answers TEMPLATE or --reference COMMAND. Without answers, give a --checker or an \
                 --interactor that takes none, or --own-score",
                case.name,
                case.answer_files
                    .first()
                    .map_or("NAME.out or NAME.ans".into(), |it| it.to_string_lossy())
            ),
            (_, [first, others @ ..]) => {
                for other in others {
                    ensure!(
                        same_words(&plain_text(first)?, &plain_text(other)?),
                        "{} and {} differ, and either could be the answer. Remove one, or choose \
                         with --answers, as in '{{folder}}/{{stem}}.ans'",
                        first.display(),
                        other.display()
                    );
                }
                Ok(Some(Answer::File(first.into())))
            }
        }
    }

    fn make(&self, case: &Case, job: &mut Job) -> anyhow::Result<Made> {
        let input = match (&case.origin, &self.generator) {
            (Origin::Seed(seed), Some(generator)) => generate(generator, case, job)
                .with_context(|| format!("the generator failed on seed {seed}"))?,
            (Origin::File(path), _) => plain_text(path)?,
            _ => Vec::new(),
        };
        let mut answer = None;
        if let Some(reference) = &self.reference {
            fs::write(job.input(), &input)?;
            let ran = reference.run(Role::Generator, Input::File(job.input().into()), case, job)?;
            let printed = reference.printed(&ran, job).map_err(|why| reference.failure(case, why));
            answer = Some(printed);
            job.clear_tools();
        }
        Ok(Made { input, answer })
    }
}

impl Inputs for Given {
    fn takes_seeds(&self) -> bool {
        self.takes_seeds
    }

    fn hides(&self, input: Option<&Path>, answer: &Path) -> bool {
        match self.answers {
            Use::Needed | Use::IfThere => true,
            // Beside a heuristic contest's `in/N.txt`, `out/N.txt` is where its users keep their own.
            Use::OnlyHidden => input.and_then(Path::file_name) != answer.file_name(),
            Use::Never => false,
        }
    }

    fn prepare(&self, case: &mut Case, _scratch: &Path) -> anyhow::Result<()> {
        case.answer = self.answer(case)?;
        case.shape.size = case.path().map(plain_text).transpose()?.map_or(0, |it| it.len() as u64);
        Ok(())
    }

    fn write_input(&self, case: &Case, origin: &Origin, job: &mut Job) -> anyhow::Result<()> {
        if let Origin::Pass(input) = origin {
            return Ok(fs::write(job.input(), input)?);
        }
        let mut made = locked(&case.made);
        let Made { input, answer } = match &mut *made {
            Some(made) => made,
            none => none.insert(self.make(case, job)?),
        };
        fs::write(job.input(), input)?;
        match answer {
            Some(Err(failure)) => Err(failure.clone().into()),
            _ => Ok(()),
        }
    }
}

fn generate(generator: &Tool, case: &Case, job: &mut Job) -> anyhow::Result<Vec<u8>> {
    let ran = generator.run(Role::Generator, Input::Nothing, case, job)?;
    let input = generator.printed(&ran, job)?;
    ensure!(!input.is_empty(), "it printed no input. If it writes files, use --cases");
    Ok(input)
}
