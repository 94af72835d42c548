//! Any other problem, given by the user's generator or files, and by the user's checker.

use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use bivalent_files::open_text;

use super::{Attempt, Grade, Rules, quoted};
use crate::cases::{Case, Origin};
use crate::process::{Ending, Limits, MEGABYTE, Outcome, Role, Task, Warden};
use crate::programs::{sha1_of, start};
use crate::run::{Direction, Scoring, Verdict};
use crate::template::{fill, mentions, split};

/// The most that a generator or a solver may print.
const MAX_BYTES: u64 = 256 * MEGABYTE;

/// testlib's exit statuses, beside 0 for an accepted answer.
const WRONG_ANSWER: i32 = 1;
const PRESENTATION_ERROR: i32 = 2;
const EXTRA_OUTPUT: i32 = 4;
const POINTS: i32 = 7;
const UNEXPECTED_END: i32 = 8;

pub struct Custom {
    /// Empty if there is none, and the solver makes its own input of the seed.
    generator: Vec<String>,
    /// Empty if there is none.
    checker: Vec<String>,
    minimizes: bool,
    allows_zero: bool,
    tool_seconds: f64,
}

impl Custom {
    pub fn new(scoring: &Scoring, tool_seconds: f64) -> anyhow::Result<Self> {
        let words = |command: &Option<String>, tool, needed| {
            let Some(command) = command else { return Ok(Vec::new()) };
            let words = split(command)?;
            ensure!(mentions(&words, needed), "the {tool} needs {needed} in its command");
            Ok(words)
        };
        Ok(Self {
            generator: words(&scoring.generator, "generator", "{seed}")?,
            checker: words(&scoring.checker, "checker", "{output}")?,
            minimizes: scoring.direction == Direction::Minimize,
            allows_zero: scoring.allow_zero,
            tool_seconds,
        })
    }

    /// Runs a tool. Unless it exits by itself and in time, that is an error.
    fn run_tool(
        &self,
        command: Vec<OsString>,
        role: Role,
        warden: &mut Warden,
    ) -> anyhow::Result<Outcome> {
        let (seconds, max_output_bytes) = (self.tool_seconds, MAX_BYTES);
        let limits = Limits { seconds: Some(seconds), ..Limits::default() };
        let outcome = start::run(
            warden,
            &Task { command, role, limits, max_output_bytes, ..Task::default() },
        )?;
        match outcome.ending {
            Ending::Answered | Ending::Crashed(_) => Ok(outcome),
            Ending::TimeLimit => bail!("not done within {seconds} s, the --tool-time-limit"),
            Ending::MemoryLimit | Ending::OutputLimit => bail!("over {MAX_BYTES} bytes of output"),
        }
    }

    fn generate(&self, seed: i64, warden: &mut Warden) -> anyhow::Result<Vec<u8>> {
        let command = fill(&self.generator, &[("{seed}", seed.to_string().as_ref())]);
        if let Some(crash) = self.run_tool(command, Role::Generator, warden)?.crash() {
            bail!(crash);
        }
        let input = plain_text(&warden.output_of(Role::Generator))?;
        ensure!(!input.is_empty(), "it printed no input. If it writes files, use --cases");
        Ok(input)
    }

    fn ask_checker(&self, attempt: &Attempt, warden: &mut Warden) -> anyhow::Result<Grade> {
        let (output, answer) = (warden.output(), warden.folder().join("answer"));
        if let Some(saved) = &attempt.case.answer {
            fs::write(&answer, plain_text(saved)?)?;
        }
        let seed = attempt.case.name.to_string();
        let values = [
            ("{input}", attempt.input.as_os_str()),
            ("{output}", output.as_os_str()),
            ("{answer}", answer.as_os_str()),
            ("{seed}", seed.as_ref()),
        ];
        let outcome = self.run_tool(fill(&self.checker, &values), Role::Checker, warden)?;
        let (words, messages) = (&outcome.last_words, &outcome.messages);
        let crash = outcome.crash().unwrap_or_default();
        let rejected =
            |verdict| Grade::rejected(verdict, if words.is_empty() { &crash } else { words });
        let points = || words.strip_prefix("points ")?.split_whitespace().next();
        let grade = match (outcome.status, messages.score.as_deref()) {
            (Some(0), None) if self.minimizes => {
                bail!("it printed no line `Score = N` to minimize")
            }
            (Some(0), None) => Grade::accepted(1.0),
            (Some(0), Some(score)) => self.scored(number(score)?, words),
            _ if messages.is_fatal => bail!(crash),
            (Some(POINTS), score) => {
                self.scored(number(score.or_else(points).context(crash)?)?, words)
            }
            (Some(WRONG_ANSWER), _) => rejected(Verdict::WrongAnswer),
            (Some(PRESENTATION_ERROR | EXTRA_OUTPUT | UNEXPECTED_END), _) => {
                rejected(Verdict::BadFormat)
            }
            _ => bail!(crash),
        };
        Ok(Grade { data: outcome.messages.data, ..grade })
    }

    /// AtCoder's tools give an invalid answer 0, and Topcoder's -1. Where more is better, a 0 can
    /// win nothing and may well be a valid answer's.
    fn scored(&self, score: f64, words: &str) -> Grade {
        let cause = if words.is_empty() { String::new() } else { format!(": {words}") };
        let mark = format!("a score of {score}, the mark of an invalid answer{cause}");
        match score {
            ..0.0 => Grade::rejected(Verdict::WrongAnswer, mark),
            0.0 if self.allows_zero => Grade::accepted(0.0),
            0.0 if self.minimizes => Grade::rejected(Verdict::WrongAnswer, mark),
            0.0 => Grade {
                remark: Some(mark.replacen("the mark", "perhaps the mark", 1)),
                ..Grade::accepted(0.0)
            },
            _ => Grade::accepted(score),
        }
    }
}

impl Rules for Custom {
    fn tools(&self) -> Vec<&[String]> {
        [&self.generator[..], &self.checker].into_iter().filter(|it| !it.is_empty()).collect()
    }

    fn recognize(&self, _path: &Path) -> anyhow::Result<()> {
        Ok(())
    }

    fn prepare(&self, case: &mut Case, _scratch: &Path) -> anyhow::Result<()> {
        let needs_answer = mentions(&self.checker, "{answer}");
        ensure!(
            case.answer.is_some() || !needs_answer,
            "case {} has no NAME.out or NAME.ans for the checker's {{answer}}",
            case.name
        );
        case.answer.take_if(|_| !needs_answer && !self.checker.is_empty());
        case.answer_sha1 = case.answer.as_deref().map(sha1_of).transpose()?;
        case.shape.size = case.path().map(plain_text).transpose()?.map_or(0, |it| it.len() as u64);
        Ok(())
    }

    fn write_input(&self, origin: &Origin, to: &Path, warden: &mut Warden) -> anyhow::Result<()> {
        let input = match origin {
            Origin::Seed(seed) if !self.generator.is_empty() => self
                .generate(*seed, warden)
                .with_context(|| format!("the generator failed on seed {seed}"))?,
            Origin::File(path) => plain_text(path)?,
            Origin::Seed(_) | Origin::Suite(_) => Vec::new(),
        };
        Ok(fs::write(to, input)?)
    }

    fn max_output_bytes(&self, _input: &Path) -> anyhow::Result<u64> {
        Ok(MAX_BYTES)
    }

    fn check(&self, attempt: &Attempt, warden: &mut Warden) -> anyhow::Result<Grade> {
        if !self.checker.is_empty() {
            let failed = || format!("the checker failed on case {}", attempt.case.name);
            return self.ask_checker(attempt, warden).with_context(failed);
        }
        let bad_format = |reason: &str| Grade::rejected(Verdict::BadFormat, reason);
        Ok(match (attempt.outcome.messages.score.as_deref().map(number), &attempt.case.answer) {
            (Some(Ok(score)), _) => self.scored(score, &attempt.outcome.last_words),
            (Some(Err(why)), _) => bad_format(&why.to_string()),
            (None, Some(answer)) if !self.minimizes => {
                match first_difference(&warden.output(), answer)? {
                    Some(difference) => Grade::rejected(Verdict::WrongAnswer, difference),
                    None => Grade::accepted(1.0),
                }
            }
            (None, Some(_)) => bad_format("no line `Score = N` on standard error to minimize"),
            (None, None) => {
                bad_format("no line `Score = N` on standard error, no checker and no answer file")
            }
        })
    }

    fn stray_line(&self, attempt: &Attempt, warden: &mut Warden) -> anyhow::Result<Option<String>> {
        // A checker is not troubled with half an answer.
        if let Some(answer) = attempt.case.answer.as_ref().filter(|_| self.checker.is_empty()) {
            return first_difference(&warden.output(), answer);
        }
        let mut start = Vec::new();
        fs::File::open(warden.output())?.take(MEGABYTE).read_to_end(&mut start)?;
        Ok(start
            .split(|&byte| byte == b'\n')
            .next()
            .map(|line| format!("line 1 is {}", quoted(line))))
    }
}

fn number(score: &str) -> anyhow::Result<f64> {
    let number = score.parse().ok().filter(|number: &f64| number.is_finite());
    number.with_context(|| format!("the score {score:?} is no number"))
}

/// A file in UTF-8 with LF line ends. What is not text stays as it is.
fn plain_text(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_text(path)?
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(match str::from_utf8(&bytes) {
        Ok(text) if text.contains('\r') => text.replace("\r\n", "\n").into_bytes(),
        _ => bytes,
    })
}

/// Where the output's words first differ from the answer's.
fn first_difference(output: &Path, answer: &Path) -> anyhow::Result<Option<String>> {
    fn words(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
        (1..).zip(text.split(|&byte| byte == b'\n')).flat_map(|(number, line)| {
            line.split(u8::is_ascii_whitespace)
                .filter(|it| !it.is_empty())
                .map(move |it| (number, it))
        })
    }
    let (output, answer) = (fs::read(output)?, plain_text(answer)?);
    let (mut found, mut expected) = (words(&output), words(&answer).map(|(_, word)| word));
    loop {
        return Ok(Some(match (found.next(), expected.next()) {
            (None, None) => return Ok(None),
            (Some((_, found)), Some(expected)) if found == expected => continue,
            (None, Some(expected)) => format!("expected {}, but the output ends", quoted(expected)),
            (Some((line, found)), expected) => {
                let expected = expected.map_or("nothing more".to_owned(), quoted);
                format!("line {line}: expected {expected}, but found {}", quoted(found))
            }
        }));
    }
}
