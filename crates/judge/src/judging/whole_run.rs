//! Making a whole run. All that can be refused is refused before the first solver starts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use bivalent_files::listed;

use super::agenda::Agenda;
use super::grade::Grader;
use super::observer::Observer;
use super::shrink::{self, Shrunk};
use crate::problems::Rules;
use crate::process::{unenforced, with_backstop};
use crate::provenance::{Date, Provenance, Source};
use crate::repeat::KEEP_FOLDER;
use crate::run::{Header, Judged, Limits, Problem, Setup, Shard, TOOL_SECONDS, Unjudged};
use crate::sandbox::Sandbox;
use crate::settings::Settings;
use crate::steps::build::{Named, Program, Roster};
use crate::steps::find::{self, Case, Inputs, Job};
use crate::steps::store::code::{self, Copies};
use crate::steps::store::keep;
use crate::steps::store::run_file::{self, Part, RunFile};
use crate::support::template::mentions;

/// Where a run goes that is given no file.
pub const RUNS_FOLDER: &str = "bivalent-runs";

/// A run that has come to its end.
#[allow(missing_docs)]
pub struct Finished {
    pub part: Part,
    pub unjudged: Vec<Unjudged>,
    pub path: PathBuf,
    /// No case got a verdict, so the run file was removed again.
    pub is_discarded: bool,
    /// The numbered run file before this one.
    pub previous: Option<PathBuf>,
    pub shrunk: Vec<Shrunk>,
}

/// Makes a run, or resumes it. The running executable must be able to serve as a warden.
pub fn judge(
    problem: Problem,
    settings: &Settings,
    observer: &dyn Observer,
) -> anyhow::Result<Finished> {
    let note = |text| observer.note(text);
    let tool_seconds = settings.tool_time_limit.map_or(TOOL_SECONDS, |it| it.0);
    let rules = (problem.descriptor().rules)(&settings.scoring(), tool_seconds)?;
    let (programs, setup) = programs(problem, settings, &rules, &note)?;
    let cases = all_cases(problem, settings, &*rules.inputs, &note)?;
    // The other shards' answers are secrets too.
    let secrets = cases.iter().flat_map(|case| case.path().into_iter().chain(case.answer_path()));
    let sandbox = settings.isolate.then(|| Sandbox::new(secrets).map(Arc::new)).transpose()?;
    let cases = chosen_cases(cases, settings)?;
    if settings.keep.is_some() || settings.shrink {
        keep::probe(settings.keep_folder())?;
    }
    let unenforced = unenforced(&setup.limits);
    if !unenforced.is_empty() {
        note(format!("Not enforced on this system: {}.", unenforced.join("; ")));
    }
    let (path, previous) = match settings.run_file()? {
        Some(path) => (path.to_owned(), None),
        None => run_file::next_numbered(Path::new(RUNS_FOLDER), problem)?,
    };
    let copies = Copies::plan(&programs, &path);
    let header = header(settings, setup, cases.len(), copies.sources.clone());
    let (mut file, earlier) = RunFile::open(&path, &header, &programs)?;
    let grader = Grader { rules: &rules, setup: &header.setup, sandbox: sandbox.as_ref() };
    let work = || {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let count = settings.jobs.map_or(1, |jobs| jobs.0.unwrap_or(cores));
        let mut jobs = start_jobs(count.min(cases.len() * programs.len()), observer)?;
        let cases = prepare(cases, problem, settings, &*rules.inputs, jobs[0].warden.folder())?;
        let agenda = Agenda::new(&programs, &cases, earlier, settings.fail_fast)?;
        announce(&agenda, settings, &path, &header, observer)?;
        file.amend_header()?;
        // The run file may be all that can be written in its folder.
        if let Err(error) = copies.make() {
            note(format!("The sources are not kept: {error:#}"));
        }
        let judge = |job: &mut Job, program: &Program, case: &Case| {
            let result = grader.judge(job, program, case)?;
            if let Some(folder) = &settings.keep {
                keep::save(folder, program, &case.name, job)?;
            }
            Ok(result)
        };
        let store = |result: &Result<Judged, Unjudged>| match result {
            Ok(result) => file.append(result).map(|()| observer.advance(result)),
            Err(case) => {
                observer.pass_over(case);
                Ok(())
            }
        };
        let (results, unjudged) = agenda.work_through(&mut jobs, judge, store)?;
        // A solver may have changed a case that was done already.
        cases.iter().try_for_each(Case::ensure_unchanged)?;
        let mut shrunk = Vec::new();
        for program in programs.iter().filter(|_| settings.shrink) {
            if let Some(case) = smallest_to_shrink(program, &cases, &results) {
                note(format!("Shrinking file {}.", case.name));
                let folder = settings.keep_folder();
                shrunk.extend(shrink::shrink(&grader, &mut jobs[0], program, case, folder)?);
            }
        }
        Ok((results, unjudged, shrunk))
    };
    let (results, unjudged, shrunk) = match with_backstop(work) {
        Ok(done) => done,
        Err(error) => {
            file.abandon();
            return Err(error);
        }
    };
    let is_discarded = !unjudged.is_empty() && file.abandon();
    Ok(Finished { part: Part { header, results }, unjudged, path, is_discarded, previous, shrunk })
}

impl Settings {
    fn keep_folder(&self) -> &Path {
        self.keep.as_deref().unwrap_or(Path::new(KEEP_FOLDER))
    }
}

/// The programs that a settings names, and the setup that they make with the problem's tools.
fn programs(
    problem: Problem,
    settings: &Settings,
    rules: &Rules,
    note: &dyn Fn(String),
) -> anyhow::Result<(Vec<Program>, Setup)> {
    let (mut command, each) = (settings.command.clone(), &settings.each);
    let (scoring, launch) = (settings.scoring(), settings.launch()?);
    let usual = problem.descriptor().limits(settings.cpu_time_limit.map(|it| it.0));
    let limits = Limits {
        seconds: settings.time_limit.map(|it| it.0).or(usual.seconds),
        memory_mb: settings.memory_limit.map(|it| it.0).or(usual.memory_mb),
        stack_mb: settings.stack_limit.map(|it| it.0).or(usual.stack_mb),
        ..usual
    };
    let is_own = command.is_empty() && each.is_empty();
    if is_own {
        let own = problem.descriptor().own_command(&limits);
        command = own.context("name a solver: -- COMMAND, or --each SOURCE...")?;
    }
    let named = Named { command: &command, each, is_own, launch: &launch };
    let Roster { programs, files } = Roster::new(named, &rules.tools, note)?;
    let each_is_value = each.iter().any(|name| !Path::new(name).exists());
    let each = programs.iter().filter_map(|program| program.name.clone()).collect();
    Ok((programs, Setup { problem, command, each, each_is_value, files, limits, scoring, launch }))
}

fn header(settings: &Settings, setup: Setup, cases: usize, sources: Vec<Source>) -> Header {
    let (commit, dirty) = code::commit().unzip();
    let (date, note) = (Some(Date(SystemTime::now())), settings.note.clone());
    Header {
        setup,
        shard: settings.shard.unwrap_or(Shard::WHOLE),
        cases,
        bivalent: env!("CARGO_PKG_VERSION").to_owned(),
        case_paths: settings.cases.iter().map(|path| path.display().to_string()).collect(),
        fail_fast: settings.fail_fast,
        tool_seconds: settings.tool_time_limit.map(|it| it.0),
        provenance: Provenance { date, note, commit, dirty: dirty == Some(true), sources },
    }
}

/// The cases that a settings names, of which nothing is read yet but the start.
fn all_cases(
    problem: Problem,
    Settings { seeds, cases, command, .. }: &Settings,
    inputs: &dyn Inputs,
    note: &dyn Fn(String),
) -> anyhow::Result<Vec<Case>> {
    match &cases[..] {
        [] if !problem.heeds("seeds") => Ok(inputs.suite()),
        [_, ..] => find::find(cases, inputs, note),
        [] => {
            ensure!(
                inputs.takes_seeds() || mentions(command, "{seed}"),
                "name the cases: --cases PATH, --generator COMMAND, or {{seed}} in the solver's command"
            );
            let seeds = seeds.clone().map_or(Vec::from_iter(1..=100), |it| it.0);
            Ok(seeds.into_iter().map(Case::of_seed).collect())
        }
    }
}

/// Those that `--only` and `--shard` leave.
fn chosen_cases(mut cases: Vec<Case>, settings: &Settings) -> anyhow::Result<Vec<Case>> {
    let Settings { only, shard, .. } = settings;
    if !only.is_empty() {
        let names = || cases.iter().map(|case| case.name.to_string());
        let (known, wanted): (HashSet<_>, HashSet<_>) = (names().collect(), only.iter().collect());
        for name in only {
            ensure!(
                known.contains(name),
                "no case is called {name}: there are {}",
                listed(names())
            );
        }
        cases.retain(|case| wanted.contains(&case.name.to_string()));
    }
    Ok(shard.unwrap_or(Shard::WHOLE).take(cases).collect())
}

fn prepare(
    mut cases: Vec<Case>,
    problem: Problem,
    settings: &Settings,
    inputs: &dyn Inputs,
    scratch: &Path,
) -> anyhow::Result<Vec<Case>> {
    for case in &mut cases {
        case.answer = inputs.answer(case)?;
        inputs.prepare(case, scratch)?;
        case.watch()?;
    }
    // A small failure is the quickest to find and the easiest to study.
    if !settings.each.is_empty() || problem.descriptor().runs_smallest_first {
        cases.sort_by_key(|case| case.shape.size);
    }
    Ok(cases)
}

fn start_jobs(count: usize, observer: &dyn Observer) -> anyhow::Result<Vec<Job>> {
    if thread::available_parallelism().is_ok_and(|cores| count > cores.get()) {
        observer.note("There are more jobs than cores, so solvers may run out of time.".into());
    }
    (0..count.max(1)).map(|_| Job::start()).collect()
}

/// Says what is about to be done, or refuses to overwrite the user's files.
fn announce(
    agenda: &Agenda,
    settings: &Settings,
    path: &Path,
    header: &Header,
    observer: &dyn Observer,
) -> anyhow::Result<()> {
    let (done, total) = (agenda.done.len(), agenda.done.len() + agenda.pending().len());
    if done > 0 {
        observer.note(format!("Resuming {}: {done} of {total} results are there.", path.display()));
    }
    if let Some(folder) = &settings.keep {
        let mut count = 0;
        for (program, case) in agenda.pending() {
            count += usize::from(keep::would_replace(folder, program, case)?);
        }
        // In our own folder, that is what every run does.
        if count > 0 && !folder.starts_with(RUNS_FOLDER) {
            let folder = folder.display();
            observer.note(format!(
                "Replacing an earlier run's files in {folder}, for {count} of the cases."
            ));
        }
    }
    observer.begin(path, header, &agenda.done, total)
}

fn smallest_to_shrink<'a>(
    program: &Program,
    cases: &'a [Case],
    results: &[Judged],
) -> Option<&'a Case> {
    let own = results.iter().filter(|result| result.program == program.name);
    let failures = own.filter(|result| shrink::is_worth_shrinking(result.verdict));
    let smallest = failures.min_by_key(|result| result.shape.size)?;
    cases.iter().find(|case| case.name == smallest.case)
}
