//! `bivalent judge`.

mod flags;
mod summary;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::{env, thread};

use anyhow::{Context, ensure};
use bivalent_judge::cases::{Case, TreesFile};
use bivalent_judge::process::{Warden, unenforced, with_backstop};
use bivalent_judge::program::{Program, fingerprint, programs};
use bivalent_judge::report::listed;
use bivalent_judge::run::{Header, Judged, Problem, Setup};
use bivalent_judge::run_file::{self, Part, RunFile};
use bivalent_judge::session::Session;
use indicatif::{ProgressBar, ProgressStyle};

use crate::console;
pub use flags::Command;

const RUNS_FOLDER: &str = "bivalent-runs";
/// What a run file calls our own executable, whose path differs from machine to machine.
const OWN_NAME: &str = "bivalent";
/// The exit status of a shell's command that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let flags = self.flags();
        let (setup, programs) = self.setup()?;
        let unenforced = unenforced(&setup.limits);
        if !unenforced.is_empty() {
            console::note(format_args!("Not enforced on this system: {}.", unenforced.join("; ")));
        }
        let (path, previous, part) = with_backstop(|| {
            let mut wardens = vec![Warden::start()?];
            let cases = self.cases(wardens[0].folder())?;
            let jobs = flags.jobs.min(cases.len() * programs.len());
            if thread::available_parallelism().is_ok_and(|cores| jobs > cores.get()) {
                console::note("There are more jobs than cores, so solvers may run out of time.");
            }
            for _ in 1..jobs {
                wardens.push(Warden::start()?);
            }
            let session = Session {
                programs: &programs,
                cases: &cases,
                limits: setup.limits,
                fails_fast: flags.fail_fast,
                keep: flags.keep.as_deref(),
            };
            let bivalent = env!("CARGO_PKG_VERSION").to_owned();
            let case_paths = match &self {
                Self::Trees { cases, .. } => {
                    cases.iter().map(|path| path.display().to_string()).collect()
                }
                Self::Knights { .. } => Vec::new(),
            };
            let (shard, fail_fast) = (flags.shard, flags.fail_fast);
            let header =
                Header { setup, shard, cases: cases.len(), bivalent, case_paths, fail_fast };
            let (path, previous) = match &flags.out {
                Some(path) => (path.clone(), None),
                None => run_file::next_numbered(Path::new(RUNS_FOLDER), self.problem())?,
            };
            let (mut file, earlier) = RunFile::open(&path, &header)?;
            let results = judge(&session, earlier, &mut wardens, &mut file, &path)
                .inspect_err(|_| file.abandon())?;
            Ok((path, previous, Part { header, results }))
        })?;

        let is_passed = part.results.iter().all(Judged::is_accepted);
        let summary = summary::text(part, &path, previous.as_deref())?;
        match console::print(summary).map_err(anyhow::Error::from) {
            // A reader that has gone must not turn a failure into a success.
            Err(error) if !console::is_closed_pipe(&error) => Err(error),
            _ => Ok(ExitCode::from(u8::from(!is_passed))),
        }
    }

    fn setup(&self) -> anyhow::Result<(Setup, Vec<Program>)> {
        let (flags, problem, limits) = (self.flags(), self.problem(), self.limits());
        let mut seen = HashSet::new();
        let each: Vec<_> = flags.each.iter().filter(|&file| seen.insert(file)).cloned().collect();
        let is_own = flags.command.is_empty();
        let mut command =
            if is_own { own_command(problem, limits.seconds)? } else { flags.command.clone() };
        let programs = programs(&command, &each)?;
        let mut files = fingerprint(&programs)?;
        if is_own {
            files = files
                .remove(&command[0])
                .map(|sha1| (OWN_NAME.to_owned(), sha1))
                .into_iter()
                .collect();
            command[0] = OWN_NAME.to_owned();
        }
        let (scoring, launch) = Default::default();
        Ok((Setup { problem, command, each, files, limits, scoring, launch }, programs))
    }

    fn cases(&self, scratch: &Path) -> anyhow::Result<Vec<Case>> {
        let flags = self.flags();
        let mut cases: Vec<_> = match self {
            Self::Knights { seeds, .. } => {
                flags.shard.take(&seeds.0).map(|&seed| Case::of_seed(seed)).collect()
            }
            Self::Trees { cases, only, .. } => {
                let files = flags.shard.take(trees_files(cases, only)?);
                files.map(|file| file.prepare(scratch)).collect::<anyhow::Result<_>>()
            }
        }?;
        if !flags.each.is_empty() || self.problem() == Problem::Trees {
            cases.sort_by_key(|case| case.shape.size);
        }
        Ok(cases)
    }
}

fn own_command(problem: Problem, seconds: Option<f64>) -> anyhow::Result<Vec<String>> {
    let path = env::current_exe()?.into_os_string().into_string().ok();
    let mut command = bivalent_judge::program::own_command(problem, seconds);
    command[0] = path.context("our own path is not UTF-8")?;
    Ok(command)
}

fn trees_files(paths: &[PathBuf], only: &[String]) -> anyhow::Result<Vec<TreesFile>> {
    let skip = |why| console::note(format_args!("Skipped, as no input of tree friends: {why}"));
    let mut files =
        if paths.is_empty() { TreesFile::suite() } else { TreesFile::find(paths, skip)? };
    for name in only {
        let names = || files.iter().map(|file| &file.name);
        ensure!(
            names().any(|known| known == name),
            "no case is called {name}: there are {}",
            listed(names())
        );
    }
    files.retain(|file| only.is_empty() || only.contains(&file.name));
    Ok(files)
}

/// Runs what `earlier` leaves to do, under a progress bar.
fn judge(
    session: &Session,
    earlier: Vec<Judged>,
    wardens: &mut [Warden],
    file: &mut RunFile,
    path: &Path,
) -> anyhow::Result<Vec<Judged>> {
    let agenda = session.agenda(earlier)?;
    let (done, total) = (agenda.done.len(), agenda.done.len() + agenda.pending());
    let path = path.display();
    if done > 0 {
        console::note(format_args!("Resuming {path}: {done} of {total} results are there."));
    }
    if let Some(folder) = session.keep.filter(|_| agenda.replaced > 0) {
        let (folder, count) = (folder.display(), agenda.replaced);
        console::note(format_args!(
            "Replacing an earlier run's files in {folder}, for {count} of the cases."
        ));
    }

    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}  {eta} left  {msg}")?;
    let bar = ProgressBar::new(total as u64).with_style(style).with_position(done as u64);
    bar.reset_eta();
    bar.tick();
    let (shown, advice) =
        (bar.clone(), format!("Interrupted. To resume, run it again with --out {path}"));
    // The wardens see us go, and end the solvers.
    ctrlc::set_handler(move || {
        shown.finish_and_clear();
        console::note(&advice);
        process::exit(INTERRUPTED);
    })?;
    let mut failures = agenda.done.iter().filter(|result| !result.is_accepted()).count();
    let results = session.run(agenda, wardens, |result| {
        failures += usize::from(!result.is_accepted());
        bar.set_message(format!("{failures} failed"));
        bar.inc(1);
        file.append(result)
    });
    bar.finish_and_clear();
    results
}
