//! Building one source.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use serde_json::json;

use super::java;
use super::language::{Language, PYTHON_BUILD, sizes};
use crate::process::{Ending, MEGABYTE, Role, Task};
use crate::run::{Limits, Setup};
use crate::sandbox::Sandbox;
use crate::steps::find::{Job, Ran};
use crate::support::command::anchored;
use crate::support::place_of;
use crate::support::template::{fill, mentions};

const BUILD_SECONDS: f64 = 120.0;
/// A source may well include `/dev/zero`.
const BUILD_MEMORY_MB: u64 = 4096;
/// More than a contest's program takes to build.
const BUILD_DISK_BYTES: u64 = 64 * MEGABYTE;
const FIRST_ERROR_LETTERS: usize = 300;
const GO_COPY: &str = "solver-source.go";
const FULL_DISK: [&str; 3] =
    ["no space left on device", "disk quota exceeded", "not enough space on the disk"];
/// A shell's statuses for a compiler that cannot be started.
const NOT_STARTED: [i32; 2] = [126, 127];

/// A command for the judge's own working directory.
pub(super) struct Made {
    pub command: Vec<OsString>,
    /// The first word is known to be no interpreter.
    pub is_solver: bool,
    /// What it reads, though it may not name it.
    pub needs: Vec<PathBuf>,
}

/// A source that does not build.
pub struct Failure {
    pub first_error: String,
    /// All that the compiler said.
    pub log: String,
}

/// An error is the machine's, and a [`Failure`] the source's.
pub(super) fn compile(
    language: &Language,
    file: &str,
    Setup { limits, launch, .. }: &Setup,
    sandbox: Option<&Sandbox>,
    job: &mut Job,
) -> anyhow::Result<Result<Made, Failure>> {
    let folder = tempfile::tempdir_in(job.warden.folder())?.keep();
    let (source, neighbours) = source_for_compiler(file, &folder, sandbox.is_some())?;
    let program = folder.join(format!("solver{}", std::env::consts::EXE_SUFFIX));
    let paths = [
        ("{source}", source.as_os_str()),
        ("{folder}", folder.as_os_str()),
        ("{neighbours}", neighbours.as_os_str()),
    ];
    if !language.build.is_empty() {
        let habits = json!([launch.entry, launch.input_files, launch.output_files]).to_string();
        let script = PYTHON_BUILD.1.replace("\"{habits}\"", &json!(habits).to_string());
        let more = [("{program}", program.as_os_str()), (PYTHON_BUILD.0, script.as_ref())];
        let command = fill(&language.build, &[&paths[..], &more].concat());
        let ran = run_compiler(command, &folder, sandbox, job)?;
        if ran.outcome.ending != Ending::Answered {
            return failure(ran, file, &source, sandbox.is_some(), job).map(Err);
        }
    }

    let mut class = String::new();
    if mentions(&language.run, "{class}") {
        let Some(main) = java::main_class(&source, &folder) else {
            let first_error = "no class has a method main".to_owned();
            return Ok(Err(Failure { first_error, log: String::new() }));
        };
        class = main;
    }
    let is_made = program.exists();
    ensure!(is_made || language.run[0] != "{program}", "the build made no {{program}}");
    let mut values = Vec::from(paths);
    values.push(("{program}", if is_made { program.as_os_str() } else { source.as_os_str() }));
    values.push(("{class}", class.as_ref()));
    let (sizes, mut words) = (sizes(*limits), language.run.clone());
    for (name, size) in &sizes {
        match size {
            Some(size) => values.push((name, size.as_ref())),
            None => words.retain(|word| !word.contains(name)),
        }
    }
    let (command, is_solver) = (fill(&words, &values), language.run[0].contains('{'));
    Ok(Ok(Made { command, is_solver, needs: vec![folder, source] }))
}

/// The file that the compiler is given, and the folder in which it may look for more.
fn source_for_compiler(
    file: &str,
    folder: &Path,
    is_isolated: bool,
) -> anyhow::Result<(PathBuf, PathBuf)> {
    let path = Path::new(file);
    let has_suffix = |suffix| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(suffix));
    let name = path.file_name().map(OsStr::to_string_lossy).unwrap_or_default();
    let (source, neighbours) = if has_suffix("java") {
        java::copy_as_its_class(path, folder)?
    } else if has_suffix("go")
        && (name.contains('_') || name.starts_with('.') || !name.ends_with("go"))
    {
        // Go takes `a_test.go` for a test, and passes over `_a.go`.
        fs::write(folder.join(GO_COPY), fs::read(path)?)?;
        (folder.join(GO_COPY), path.with_file_name("."))
    } else if is_isolated {
        (place_of(path).context("its folder is gone")?, folder.into())
    } else {
        (path.into(), path.with_file_name("."))
    };
    // A source's neighbours may be other people's solutions.
    Ok((source, if is_isolated { folder.into() } else { neighbours }))
}

fn run_compiler(
    command: Vec<OsString>,
    folder: &Path,
    sandbox: Option<&Sandbox>,
    job: &mut Job,
) -> anyhow::Result<Ran> {
    let limits = Limits {
        seconds: Some(BUILD_SECONDS),
        memory_mb: Some(BUILD_MEMORY_MB),
        ..Limits::default()
    };
    let task = Task { role: Role::Checker, limits, ..Task::default() };
    let Some(sandbox) = sandbox else {
        // What a killed compiler leaves there goes with the warden's folder.
        let temporary = tempfile::tempdir_in(job.warden.folder())?;
        let environment = ["TMPDIR", "TMP"].map(|name| (name.into(), temporary.path().into()));
        let (environment, namespaces) = (environment.into(), job.namespaces.clone());
        return job.run(Task { command, environment, namespaces, ..task }, None);
    };
    let mut view = sandbox.view();
    view.lend_for_writing(folder, folder);
    let command = anchored(command, &[], |path| view.is_private(path))?;
    let command = sandbox.admit(&command, false, &mut view)?;
    // A sandbox that fails here would fail on every case.
    job.run(Task { command, ..task }, Some((sandbox, &view))).map_err(|error| anyhow!("{error:#}"))
}

/// Why a build failed, unless the machine is to blame.
fn failure(
    ran: Ran,
    file: &str,
    source: &Path,
    is_isolated: bool,
    job: &Job,
) -> anyhow::Result<Failure> {
    let log = fs::read(job.warden.errors_of(Role::Checker))?;
    let log = String::from_utf8_lossy(&log).replace(&*source.to_string_lossy(), file);
    // Go shortens the path as it likes.
    let as_given = |line: &str| match line.split_once(GO_COPY) {
        Some((_, rest)) => format!("{file}{rest}\n"),
        None => format!("{line}\n"),
    };
    let log: String = log.lines().map(as_given).collect();

    // A compiler frees its files as it fails. It may also just be quoting the source, and in a
    // sandbox the disk that is full may be the sandbox's own.
    let says_full = |text: &str| FULL_DISK.iter().any(|it| text.to_lowercase().contains(it));
    let complaint = log.lines().find(|line| says_full(line));
    job.ensure_room(if complaint.is_some() { BUILD_DISK_BYTES } else { 0 })?;
    if let Some(line) = complaint.filter(|_| !is_isolated) {
        ensure!(says_full(&String::from_utf8_lossy(&fs::read(file)?)), "{}", line.trim());
    }
    if ran.outcome.status.is_some_and(|status| NOT_STARTED.contains(&status)) {
        bail!("{}", ran.crash().unwrap_or_default());
    }
    let first_error = match ran.outcome.ending {
        Ending::Crashed(status) => first_error(&log).unwrap_or(status),
        Ending::MemoryLimit => format!("not built within {BUILD_MEMORY_MB} MB"),
        Ending::ThreadLimit => "more processes and threads than --isolate allows".to_owned(),
        _ => format!("not built within {BUILD_SECONDS} s"),
    };
    Ok(Failure { first_error, log })
}

/// The first line that is no warning and no context.
fn first_error(said: &str) -> Option<String> {
    let lines: Vec<_> = said.lines().filter(|line| !line.trim().is_empty()).collect();
    let is_error = |line: &&str| {
        let signs = ["error: ", "error[", "Error: ", "undefined reference", "multiple definition"];
        // An indented line quotes the source.
        !line.starts_with(' ') && signs.iter().any(|sign| line.contains(sign))
    };
    // Go calls nothing an error, and begins with `# PACKAGE`.
    let at = lines
        .iter()
        .position(is_error)
        .or_else(|| lines.iter().position(|line| !line.starts_with('#')))?;
    // Rust gives the place on the next line.
    let place = lines.get(at + 1).and_then(|next| next.trim().strip_prefix("--> "));
    let line = place.map_or(lines[at].to_owned(), |place| format!("{place}: {}", lines[at]));
    Some(line.chars().take(FIRST_ERROR_LETTERS).collect())
}
