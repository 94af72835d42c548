//! One start of a solver, and the verdict if it did not get as far as an answer.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::protocol::Protocol;
use crate::process::{Ending, Whole};
use crate::run::{Launch, Limits, Setup, Verdict};
use crate::sandbox::{View, WORK_FOLDER};
use crate::steps::build::Solver;
use crate::steps::find::{Case, Job, NoVerdict, Ran};
use crate::support::command::mentions_java;

/// A time limit that is seen this late has passed while the machine stood still.
const STALL_SECONDS: f64 = 2.0;

/// A solver's go at one input. Its answer is in the job's folder.
pub struct Attempt<'a> {
    pub case: &'a Case,
    pub ran: Ran,
    /// The verdict and its reason, if the answer need not be read.
    pub failure: Option<(Verdict, String)>,
}

/// Runs a solver on the job's input.
pub fn attempt<'a>(
    solver: &Solver,
    protocol: &dyn Protocol,
    Setup { limits, launch, .. }: &Setup,
    case: &'a Case,
    job: &mut Job,
) -> anyhow::Result<Attempt<'a>> {
    let mut task = protocol.task(&solver.command, case, job)?;
    (task.limits, task.environment) = (*limits, environment(limits, launch));
    let folder = fresh_folder(job, launch)?;
    if let Some(folder) = folder.as_ref().map(TempDir::path) {
        task.folder = Some(folder.into());
        task.answer_files.extend(launch.output_files.iter().map(|name| folder.join(name).into()));
    }
    if !task.answer_files.is_empty() {
        task.whole = Whole::AtExit;
    }
    let max_output_bytes = task.max_output_bytes;
    let ran = match &solver.isolation {
        None => job.run(job.surround(task), None)?,
        Some((sandbox, view)) => {
            let view = with_case_files(view.clone(), solver, launch, folder.as_ref(), job)?;
            job.run(task, Some((sandbox, &view)))?
        }
    };
    let (limit, outcome) = (limits.seconds.unwrap_or(f64::INFINITY), &ran.outcome);
    let had_its_time = outcome.cpu_time.is_some_and(|time| time.as_secs_f64() >= limit);
    if outcome.time.as_secs_f64() > limit + STALL_SECONDS && !had_its_time {
        return Err(NoVerdict(format!("the machine stood still during case {}", case.name)).into());
    }
    let failure = failure(&ran, solver, limits, max_output_bytes);
    Ok(Attempt { case, ran, failure })
}

/// Go lets garbage grow as large as its live heap, unless it is told the limit.
fn environment(limits: &Limits, launch: &Launch) -> Vec<(OsString, OsString)> {
    const NAME: &str = "GOMEMLIMIT";
    let limit = limits.memory_mb.filter(|_| launch.isolate || std::env::var_os(NAME).is_none());
    Vec::from_iter(limit.map(|mb| (NAME.into(), format!("{}MiB", mb - mb / 8).into())))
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

/// A sandbox gets single files and never our folder, which it could fill, or leave a link in.
fn with_case_files(
    mut view: View,
    solver: &Solver,
    launch: &Launch,
    folder: Option<&TempDir>,
    job: &Job,
) -> anyhow::Result<View> {
    if solver.command.iter().any(|word| word.to_string_lossy().contains("{input}")) {
        view.lend(&job.input(), &job.input());
    }
    if let Some(folder) = folder.map(TempDir::path) {
        for name in &launch.output_files {
            fs::write(folder.join(name), "")?;
        }
        for name in launch.input_files.iter().chain(&launch.output_files) {
            view.lend_for_writing(&folder.join(name), &Path::new(WORK_FOLDER).join(name));
        }
    }
    Ok(view)
}

fn failure(
    ran @ Ran { outcome, said }: &Ran,
    solver: &Solver,
    &Limits { seconds, cpu_seconds, memory_mb, .. }: &Limits,
    max_output_bytes: u64,
) -> Option<(Verdict, String)> {
    let is_heap_full = ["OutOfMemoryError: Java heap", "JavaScript heap out of memory"]
        .iter()
        .any(|sign| said.last_words.contains(sign));
    Some(match &outcome.ending {
        Ending::Answered => return None,
        // We made the heap as large as the limit allows.
        Ending::Crashed(_) if is_heap_full && solver.is_source && memory_mb.is_some() => {
            (Verdict::MemoryLimit, said.last_words.clone())
        }
        Ending::Crashed(_) => (Verdict::Crashed, ran.crash()?),
        Ending::ThreadLimit => {
            (Verdict::Crashed, "more processes and threads than --isolate allows".to_owned())
        }
        Ending::TimeLimit => {
            let unread = outcome.partner.iter().map(|it| it.unread_bytes).find(|&bytes| bytes > 0);
            let cause =
                unread.map(|it| format!("; it left {it} bytes of the interactor's replies unread"));
            (
                Verdict::TimeLimit,
                format!("not done within {} s{}", seconds?, cause.unwrap_or_default()),
            )
        }
        Ending::CpuTimeLimit => {
            (Verdict::TimeLimit, format!("over {} s of processor time", cpu_seconds?))
        }
        Ending::MemoryLimit => {
            let words = || solver.command.iter();
            let is_unbounded = words().any(|word| mentions_java(word))
                && !words().any(|word| word.as_encoded_bytes().starts_with(b"-Xmx"));
            let advice = if is_unbounded {
                "; give Java an -Xmx below that, or it lets garbage pile up"
            } else {
                ""
            };
            (Verdict::MemoryLimit, format!("over {} MB resident{advice}", memory_mb?))
        }
        Ending::OutputLimit => {
            (Verdict::OutputLimit, format!("over {max_output_bytes} bytes of output"))
        }
    })
}
