//! Making a whole run. All that can be refused is refused before the first solver starts.

use std::env;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use bivalent_files::{Guard, open_text};

use super::agenda::{Agenda, Work};
use super::grade::Grader;
use super::observer::Observer;
use super::plan::{Cases, Plan};
use super::shrink::{self, Shrunk};
use crate::process::{Warden, unenforced, with_backstop};
use crate::provenance::Provenance;
use crate::repeat::KEEP_FOLDER;
use crate::run::{Judged, Problem};
use crate::sandbox::{Hiding, Sandbox};
use crate::settings::Settings;
use crate::steps::build::{self, Program, cargo};
use crate::steps::find::{Case, Job, Made};
use crate::steps::store::code::{self, Copies};
use crate::steps::store::keep::Keeper;
use crate::steps::store::numbered::Numbered;
use crate::steps::store::restore::{self, Kept};
use crate::steps::store::resume::ensure_same;
use crate::steps::store::run_file::{self, Part, RunFile};
use crate::steps::store::worst::Worst;
use crate::support::locked;

/// Where a run goes that is given no file.
pub const RUNS_FOLDER: &str = "bivalent-runs";

/// A run that has come to its end.
#[allow(missing_docs)]
pub struct Finished {
    pub part: Part,
    /// How many of the results were in the run file already.
    pub reused: usize,
    pub path: PathBuf,
    /// No case got a verdict, so the run file was removed again.
    pub is_discarded: bool,
    /// The numbered run files before this one, the newest first.
    pub earlier: Vec<PathBuf>,
    pub shrunk: Vec<Shrunk>,
    /// Sentences on the solvers' code.
    pub notes: Vec<String>,
}

impl Finished {
    /// The command's exit status: 0 if all was accepted, 2 if a case has no verdict, and else 1.
    pub fn status(&self) -> u8 {
        let status = |it: &Judged| u8::from(!it.is_accepted()) + u8::from(!it.has_verdict());
        self.part.results.iter().map(status).max().unwrap_or(0)
    }
}

/// Makes a run, or resumes it. The running executable must be able to serve as a warden.
pub fn judge(
    problem: Problem,
    settings: &Settings,
    observer: &dyn Observer,
) -> anyhow::Result<Finished> {
    let plan = |settings: &Settings| Plan::new(problem, settings, &|text| observer.note(text));
    let Some(folder) = &settings.code else {
        let prepared = settings.prepare.as_deref().map(build::prepare).transpose()?;
        let plan = plan(settings)?;
        // A tester comes before its solver.
        let solver = plan.programs[0].fingerprint.code().last().map(|(path, _)| path);
        let is_unbuilt = prepared.is_none() && settings.each.is_empty();
        let stale = solver.filter(|_| is_unbuilt).and_then(build::staleness);
        let mut finished = make_run(&plan, settings, None, observer)?;
        let excesses =
            plan.programs.iter().flat_map(|it| it.excesses(prepared.unwrap_or_default()));
        finished.notes.extend(stale.into_iter().chain(excesses));
        return Ok(finished);
    };
    // What `--prepare` built is a part of the kept code, so it does not run again.
    let kept = Kept::at(folder)?;
    let is_as_kept = |plan: &Plan| plan.programs.iter().all(|it| code::hash(it) == kept.hash);
    if let Some(plan) = plan(settings).ok().filter(is_as_kept) {
        return make_run(&plan, settings, None, observer);
    }

    observer.note(format!("The code has changed, so the copy in {} is judged.", folder.display()));
    let (mut settings, home) = (settings.clone(), env::current_dir()?);
    // A warden's folder goes even if we are killed.
    let warden = Warden::start()?;
    let scratch = warden.folder().join("code");
    let restored = kept.restore(&scratch, settings.command.iter_mut().chain(&mut settings.each))?;
    for output in [&mut settings.keep, &mut settings.out].into_iter().flatten() {
        *output = path::absolute(&output)?;
    }
    env::set_current_dir(&restored)?;
    let finished = plan(&settings).and_then(|first| {
        let plan = if is_as_kept(&first) {
            Some(first)
        } else {
            let code = first.programs.iter().flat_map(|program| program.fingerprint.code());
            code.for_each(|(path, _)| restore::unlink(path, &restored, &scratch));
            plan(&settings).ok().filter(is_as_kept)
        };
        let cause = "some of it was not kept, or the command is not that run's";
        let plan = plan
            .with_context(|| format!("cannot restore the code of {}: {cause}", folder.display()))?;
        let away = Away { home: &home, cargo_target: warden.folder().join("target") };
        make_run(&plan, &settings, Some(away), observer)
    });
    env::set_current_dir(&home)?;
    let mut finished = finished?;
    for path in finished.earlier.iter_mut().chain([&mut finished.path]) {
        *path = path.strip_prefix(&home).unwrap_or(path).to_owned();
    }
    Ok(finished)
}

/// What differs for a run that is made among the copies of kept code.
struct Away<'a> {
    /// The user's folder, which holds those that the judge names itself.
    home: &'a Path,
    /// In the user's own, Cargo would later take a build of the old code for an up-to-date one.
    cargo_target: PathBuf,
}

fn make_run(
    plan: &Plan,
    settings: &Settings,
    away: Option<Away>,
    observer: &dyn Observer,
) -> anyhow::Result<Finished> {
    let home = away.as_ref().map_or(Path::new(""), |away| away.home);
    let note = |text| observer.note(text);
    let Plan { rules, programs, setup, secrets } = plan;
    let mut cases = plan.cases(settings, &note)?;
    let private = cases.files.iter().map(PathBuf::as_path);
    let sandbox = settings.isolate.then(|| Sandbox::new(private).map(Arc::new)).transpose()?;
    let code = programs.iter().flat_map(|program| program.fingerprint.paths());
    let mut guard = Guard::reading(cases.files.iter().map(PathBuf::as_path).chain(code));
    settings.run_file()?.map(|path| guard.reserve(path)).transpose()?;
    let keep_folder = settings.keep.clone().unwrap_or(home.join(KEEP_FOLDER));
    let mut keeper = Keeper::new(&keep_folder, secrets);
    for (program, case) in
        programs.iter().flat_map(|it| cases.chosen.iter().map(move |case| (it, case)))
    {
        let shrunk = settings.shrink.then(|| shrink::name_of(case));
        for name in settings.keep.iter().map(|_| &case.name).chain(&shrunk) {
            keeper.plan(&mut guard, program, (case, name), settings.reference.is_some())?;
        }
    }
    let unenforced = unenforced(&setup.limits);
    if !unenforced.is_empty() {
        note(format!("Not enforced on this system: {}.", unenforced.join("; ")));
    }

    let grader = Grader { rules, setup, sandbox: sandbox.as_ref(), secrets };
    with_backstop(|| {
        let (mut jobs, _hiding) = start_jobs(settings, &cases, programs.len(), &note)?;
        if let Some(Away { cargo_target, .. }) = &away {
            let variable = (cargo::TARGET_VARIABLE.into(), cargo_target.into());
            jobs.iter_mut().for_each(|job| job.environment.push(variable.clone()));
        }
        prepare(&mut cases.chosen, plan, jobs[0].warden.folder())?;
        let (path, earlier) = choose_file(plan, settings, &cases, home)?;
        let copies = Copies::plan(programs, &path, &cases.answers)?;
        let header = plan.header(settings, &cases, copies.provenance.clone());
        let (mut file, stored) = RunFile::open(&path, &header, programs)?;
        let cases = &cases.chosen;

        let work = || {
            let agenda = Agenda::new(programs, cases, stored, settings.fail_fast)?;
            let (reused, total) = (agenda.done.len(), agenda.done.len() + agenda.pending.len());
            if reused > 0 {
                let path = path.display();
                note(format!("Resuming {path}: {reused} of {total} results are there."));
            }
            let kept = settings.keep.as_ref().map(|_| &keeper);
            kept.map(|keeper| make_way(keeper, &agenda, &note)).transpose()?;
            observer.begin(&path, &header, &agenda.done, total)?;
            file.amend()?;
            // The run file may be all that can be written in its folder.
            if let Err(error) = copies.make(&mut guard) {
                note(format!("Some sources are not kept: {error:#}"));
            }
            let clerk = Clerk { grader: &grader, keeper: kept, worst: Worst::default(), observer };
            let results = agenda.work_through(&mut jobs, &clerk, |result| file.append(result))?;
            // A solver may have changed a case that was done already.
            cases.iter().try_for_each(Case::ensure_unchanged)?;
            file.conclude(&results)?;
            let mut shrunk = Vec::new();
            for program in programs.iter().filter(|_| settings.shrink) {
                if let Some(case) = smallest_to_shrink(program, cases, &results) {
                    note(format!("Shrinking file {}.", case.name));
                    shrunk.extend(shrink::shrink(&grader, &mut jobs[0], program, case, &keeper)?);
                }
            }
            anyhow::Ok((results, reused, shrunk))
        };
        let done = work();
        let is_empty = done.as_ref().is_ok_and(|(results, ..)| results.is_empty());
        let is_discarded = !is_empty && file.abandon();
        let (results, reused, shrunk) = done?;
        let (part, notes) = (Part { header, results }, Vec::new());
        Ok(Finished { part, reused, path, is_discarded, earlier, shrunk, notes })
    })
}

/// The run's file, and the numbered ones before it. A shard that is started again, as by a
/// scheduler, gets the file that it left unfinished.
fn choose_file(
    plan: &Plan,
    settings: &Settings,
    cases: &Cases,
    home: &Path,
) -> anyhow::Result<(PathBuf, Vec<PathBuf>)> {
    if let Some(path) = settings.run_file()? {
        return Ok((path.to_owned(), Vec::new()));
    }
    let numbered = Numbered::list(home.join(RUNS_FOLDER), plan.setup.problem);
    let header = plan.header(settings, cases, Provenance::default());
    let of_this_shard = |path: &PathBuf| {
        let part = run_file::read(open_text(path).ok()?).ok()?.pop()?;
        let is_same = ensure_same(&header, &plan.programs, &part.header).is_ok()
            && (part.header.cases, part.header.all_cases) == (header.cases, header.all_cases);
        is_same.then(|| (path.clone(), part.results))
    };
    let newest = numbered.paths().filter(|_| header.shard.count > 1).find_map(of_this_shard);
    let interrupted = newest.and_then(|(path, results)| {
        let agenda = Agenda::new(&plan.programs, &cases.chosen, results, settings.fail_fast);
        agenda.ok()?.is_interrupted().then_some(path)
    });
    let path = interrupted.map_or_else(|| numbered.claim(), Ok)?;
    let earlier = numbered.paths().filter(|&other| *other != path).cloned().collect();
    Ok((path, earlier))
}

/// Judges a case, keeps its files, and tells of it.
struct Clerk<'a> {
    grader: &'a Grader<'a>,
    keeper: Option<&'a Keeper<'a>>,
    worst: Worst,
    observer: &'a dyn Observer,
}

impl Work for Clerk<'_> {
    fn judge(&self, job: &mut Job, program: &Program, case: &Case) -> anyhow::Result<Judged> {
        let mut result = self.grader.judge(job, program, case)?;
        self.worst.sift(&mut result);
        self.keeper.map(|keeper| keeper.save(program, &case.name, job)).transpose()?;
        self.observer.advance(&result);
        Ok(result)
    }

    fn close(&self, case: &Case, programs: &[&Program]) -> anyhow::Result<()> {
        match (locked(&case.made).take(), self.keeper) {
            (Some(Made { answer: Some(Ok(answer)), .. }), Some(keeper)) => {
                programs.iter().try_for_each(|it| keeper.save_answer(it, &case.name, &answer))
            }
            _ => Ok(()),
        }
    }
}

/// The jobs, and what hides the answers from their solvers for as long as it is kept.
fn start_jobs(
    settings: &Settings,
    cases: &Cases,
    programs: usize,
    note: &dyn Fn(String),
) -> anyhow::Result<(Vec<Job>, Option<Hiding>)> {
    let (count, turns) = (settings.job_count(), cases.chosen.len() * programs);
    if settings.jobs.and_then(|jobs| jobs.0).is_some_and(|asked| asked.min(turns) > count) {
        note(format!("Running {count} at once, one a core: more would take each other's time."));
    }
    let mut jobs =
        (0..count.min(turns).max(1)).map(|_| Job::start()).collect::<Result<Vec<_>, _>>()?;
    let has_answers = !cases.answers.is_empty() || settings.reference.is_some();
    if !has_answers || settings.isolate || settings.show_answers {
        return Ok((jobs, None));
    }
    let hiding = Hiding::new(&cases.answers, &mut jobs[0].warden);
    if let (Err(why), [_, ..]) = (&hiding, &cases.answers[..]) {
        note(format!("The answer files are not hidden from the solver: {why:#}."));
    }
    jobs.iter_mut().for_each(|job| job.namespaces = hiding.as_ref().ok().map(Hiding::namespaces));
    Ok((jobs, hiding.ok()))
}

fn prepare(cases: &mut [Case], plan: &Plan, scratch: &Path) -> anyhow::Result<()> {
    for case in &mut *cases {
        plan.rules.inputs.prepare(case, scratch)?;
        case.watch()?;
    }
    // A small failure is the quickest to find and the easiest to study.
    if !plan.setup.each.is_empty() || plan.setup.problem.descriptor().runs_smallest_first {
        cases.sort_by_key(|case| case.shape.size);
    }
    Ok(())
}

fn make_way(keeper: &Keeper, agenda: &Agenda, note: &dyn Fn(String)) -> anyhow::Result<()> {
    let mut count = 0;
    for (program, case) in &agenda.pending {
        count += usize::from(keeper.make_way(program, &case.name)?);
    }
    // In our own folder, that is what every run does.
    if count > 0 && !keeper.folder.starts_with(RUNS_FOLDER) {
        let folder = keeper.folder.display();
        note(format!("Replacing an earlier run's files in {folder}, for {count} of the cases."));
    }
    Ok(())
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
