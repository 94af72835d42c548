//! Judging one program on one case.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use crate::cases::{Case, Origin};
use crate::problems::{Attempt, Grade, Rules};
use crate::process::{Ending, Input, Limits, MEGABYTE, Outcome, Role, Task, Warden, Whole};
use crate::programs::{Built, Program, sha1_of, start};
use crate::run::{Judged, Launch, Problem, Setup, Verdict};
use crate::template::fill;

/// No batch of a case starts once the solver has used this long on it, or the time limit.
const BATCHES_SECONDS: f64 = 20.0;

/// A warden, and the input that is in its folder.
pub struct Job {
    pub warden: Warden,
    pub loaded: Option<Origin>,
}

impl Job {
    pub fn start() -> anyhow::Result<Self> {
        Ok(Self { warden: Warden::start()?, loaded: None })
    }

    /// The file that the last solver was given.
    pub fn input(&self) -> PathBuf {
        self.warden.folder().join("input")
    }

    /// Writes an input, unless the program before had the same.
    fn load(&mut self, origin: &Origin, rules: &dyn Rules) -> anyhow::Result<()> {
        if self.loaded.take().as_ref() != Some(origin) {
            rules.write_input(origin, &self.input(), &mut self.warden)?;
        }
        self.loaded = Some(origin.clone());
        Ok(())
    }
}

/// What all the cases of a run share.
pub struct Grader<'a> {
    pub rules: &'a dyn Rules,
    pub setup: &'a Setup,
    /// Where programs are built.
    pub scratch: &'a Path,
}

impl Grader<'_> {
    /// The job is left with the files of the failure, if there is one.
    pub fn judge(&self, job: &mut Job, program: &Program, case: &Case) -> anyhow::Result<Judged> {
        let result = self.judge_batches(job, program, case);
        // A program that is being rebuilt may also fail to start, so this comes first.
        program.fingerprint.ensure_unchanged()?;
        result
    }

    /// The result of the first batch that fails, or else of the slowest.
    fn judge_batches(
        &self,
        job: &mut Job,
        program: &Program,
        case: &Case,
    ) -> anyhow::Result<Judged> {
        let Some((first, rest)) = case.batches.split_first() else {
            return self.judge_input(job, program, case, &case.origin);
        };
        let budget = self.setup.limits.seconds.unwrap_or(f64::MAX).min(BATCHES_SECONDS);
        let mut worst = self.judge_input(job, program, case, first)?;
        let (mut spent, mut done, count) = (worst.seconds, 1, case.batches.len());
        for batch in rest {
            if !worst.is_accepted() {
                break;
            } else if spent > budget {
                worst.remark = Some(format!(
                    "only {done} of {count} batches were judged, as they took over {budget} s"
                ));
                break;
            }
            let result = self.judge_input(job, program, case, batch)?;
            (spent, done) = (spent + result.seconds, done + 1);
            if !result.is_accepted() || result.seconds > worst.seconds {
                worst = result;
            }
        }
        if worst.verdict != Verdict::CompileError {
            worst.reason = worst.reason.map(|reason| format!("batch {done} of {count}, {reason}"));
        }
        Ok(worst)
    }

    fn judge_input(
        &self,
        job: &mut Job,
        program: &Program,
        case: &Case,
        origin: &Origin,
    ) -> anyhow::Result<Judged> {
        job.load(origin, self.rules)?;
        let (mut shape, mut input_sha1) = (case.shape, case.input_sha1.clone());
        // What a user's generator makes is known only now.
        if self.setup.scoring.generator.is_some() {
            (shape.size, input_sha1) =
                (job.input().metadata()?.len(), Some(sha1_of(&job.input())?));
        }
        let (grade, outcome) = match program.build(self.setup, self.scratch, &mut job.warden)? {
            Built::Command(command) => {
                let (grade, outcome) = self.attempt(job, program, case, command)?;
                (grade, Some(outcome))
            }
            Built::Failed { first_error, log } => {
                fs::copy(log, job.warden.errors_of(Role::Solver))?;
                fs::write(job.warden.output(), "")?;
                (Grade::rejected(Verdict::CompileError, first_error), None)
            }
        };
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        let megabytes = |bytes: u64| (bytes * 10).div_ceil(MEGABYTE) as f64 / 10.0;
        let Grade { verdict, score, reason, remark, data, grid } = grade;
        Ok(Judged {
            case: case.name.clone(),
            program: program.name.clone(),
            verdict,
            score: score.unwrap_or(self.rules.failed_score()),
            seconds: outcome.as_ref().map_or(0.0, |it| seconds(it.time)),
            cpu_seconds: outcome.as_ref().and_then(|it| it.cpu_time).map(seconds),
            peak_memory_mb: outcome.as_ref().and_then(|it| it.peak_bytes).map(megabytes),
            reason,
            shape,
            input_sha1,
            answer_sha1: case.answer_sha1.clone(),
            remark,
            data: outcome.into_iter().flat_map(|it| it.messages.data).chain(data).collect(),
            grid,
        })
    }

    /// Runs a solver on the job's input, and grades what it did.
    fn attempt(
        &self,
        job: &mut Job,
        program: &Program,
        case: &Case,
        mut command: Vec<OsString>,
    ) -> anyhow::Result<(Grade, Outcome)> {
        let (Setup { problem, limits, launch, .. }, input) = (self.setup, job.input());
        if *problem == Problem::Custom {
            let seed = case.name.to_string();
            command = fill(&command, &[("{input}", input.as_os_str()), ("{seed}", seed.as_ref())]);
        }
        let folder = fresh_folder(job, launch)?;
        let in_folder = |name| Some(folder.as_ref()?.path().join(name).into());
        let task = Task {
            command,
            input: Input::File(input.clone().into()),
            whole: if launch.output_files.is_empty() { self.rules.whole() } else { Whole::AtExit },
            limits: *limits,
            max_output_bytes: self.rules.max_output_bytes(&input)?,
            folder: folder.as_ref().map(|folder| folder.path().into()),
            answer_files: launch.output_files.iter().filter_map(in_folder).collect(),
            ..Task::default()
        };
        let outcome = start::run(&mut job.warden, &task)?;
        let attempt = Attempt { case, input: &input, outcome: &outcome };
        let mut grade = match failure(&outcome, &task, program) {
            None => self.rules.check(&attempt, &mut job.warden)?,
            Some((Verdict::OutputLimit, reason)) => {
                let stray = self.rules.stray_line(&attempt, &mut job.warden)?;
                Grade::rejected(
                    Verdict::OutputLimit,
                    stray.map_or(reason.clone(), |it| format!("{reason}; {it}")),
                )
            }
            Some((verdict, reason)) => Grade::rejected(verdict, reason),
        };
        if let Some(reason) = &mut grade.reason
            && may_want_files(grade.verdict, reason)
            && job.warden.output().metadata()?.len() == 0
        {
            *reason += &match &launch.output_files[..] {
                [] => " (a solver that opens its own files needs --input-file and --output-file)"
                    .to_owned(),
                names => format!(" (nothing was printed, or written to {})", names.join(" or ")),
            };
        }
        Ok((grade, outcome))
    }
}

/// A folder for one case alone, with its input under each name, if the solver opens files.
fn fresh_folder(job: &Job, launch: &Launch) -> anyhow::Result<Option<TempDir>> {
    let Launch { input_files, output_files, .. } = launch;
    if input_files.is_empty() && output_files.is_empty() {
        return Ok(None);
    }
    let folder = tempfile::tempdir_in(job.warden.folder())?;
    for name in input_files.iter().chain(output_files) {
        fs::create_dir_all(folder.path().join(name).with_file_name(""))?;
    }
    for name in input_files {
        fs::copy(job.input(), folder.path().join(name))?;
    }
    Ok(Some(folder))
}

/// Whether a solver that printed nothing and failed so may have been looking for files.
fn may_want_files(verdict: Verdict, reason: &str) -> bool {
    let missing_file = ["FileNotFound", "NoSuchFile", "ENOENT", "NotFound", "no such file"];
    match verdict {
        Verdict::WrongAnswer | Verdict::BadFormat => true,
        Verdict::Crashed => missing_file.iter().any(|sign| reason.contains(sign)),
        _ => false,
    }
}

/// The verdict on a solver whose answer need not be read.
fn failure(outcome: &Outcome, task: &Task, program: &Program) -> Option<(Verdict, String)> {
    let Limits { seconds, memory_mb, .. } = task.limits;
    let has_heap_flag =
        task.command.iter().any(|word| word.as_encoded_bytes().starts_with(b"-Xmx"));
    let is_heap_full = ["OutOfMemoryError: Java heap", "JavaScript heap out of memory"]
        .iter()
        .any(|sign| outcome.last_words.contains(sign));
    Some(match &outcome.ending {
        Ending::Answered => return None,
        // We made the heap as large as the limit allows.
        Ending::Crashed(_) if is_heap_full && program.is_source() && memory_mb.is_some() => {
            (Verdict::MemoryLimit, outcome.last_words.clone())
        }
        Ending::Crashed(_) => (Verdict::Crashed, outcome.crash()?),
        Ending::TimeLimit => (Verdict::TimeLimit, format!("not done within {} s", seconds?)),
        Ending::MemoryLimit => {
            let is_unbounded =
                task.command.iter().any(|word| start::mentions_java(word)) && !has_heap_flag;
            let advice = if is_unbounded {
                "; give Java an -Xmx below that, or it lets garbage pile up"
            } else {
                ""
            };
            (Verdict::MemoryLimit, format!("over {} MB resident{advice}", memory_mb?))
        }
        Ending::OutputLimit => {
            (Verdict::OutputLimit, format!("over {} bytes of output", task.max_output_bytes))
        }
    })
}
