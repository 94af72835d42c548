//! Building one source.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use serde_json::json;
use walkdir::WalkDir;

use super::contest::{Contest, Cost, has_word};
use super::fingerprint::Fingerprint;
use super::language::{Language, PYTHON_BUILD, sizes};
use super::{cargo, java};
use crate::process::{Ending, MEGABYTE, Role, Task};
use crate::run::{Limits, Setup};
use crate::sandbox::Sandbox;
use crate::steps::find::{Job, Ran};
use crate::support::command::anchored;
use crate::support::template::{fill, mentions};
use crate::support::{is_text, lossy_text, place_of};

const BUILD_SECONDS: f64 = 120.0;
/// A source may well include `/dev/zero`.
const BUILD_MEMORY_MB: u64 = 4096;
/// A project's first build takes in all its dependencies, on every core.
const CARGO_SCALE: u32 = 10;
/// More than a contest's program takes to build.
const BUILD_DISK_BYTES: u64 = 64 * MEGABYTE;
/// How the linkers of GNU, LLVM, macOS and MinGW say that `main` is missing.
const NO_MAIN: [&str; 4] = ["`main'", "symbol: main", "\"_main\"", "WinMain"];
const JAVA_MAIN: &str = "BivalentMain";
const FIRST_ERROR_LETTERS: usize = 300;
const GO_COPY: &str = "solver-source.go";
const FULL_DISK: [&str; 3] =
    ["no space left on device", "disk quota exceeded", "not enough space on the disk"];
/// A shell's statuses for a compiler that cannot be started.
const NOT_STARTED: [i32; 2] = [126, 127];

/// A command for the judge's own working directory.
#[derive(Default)]
pub(super) struct Made {
    pub command: Vec<OsString>,
    /// The first word is known to be no interpreter.
    pub is_solver: bool,
    /// What it reads, though it may not name it.
    pub needs: Vec<PathBuf>,
    pub cost: Cost,
}

/// A source that does not build.
#[derive(Debug, thiserror::Error)]
#[error("{first_error}")]
pub struct Failure {
    pub first_error: String,
    /// All that the compiler said.
    pub log: String,
}

impl Failure {
    fn because(cause: impl ToString) -> Self {
        Self { first_error: cause.to_string(), log: String::new() }
    }
}

/// A file to build.
pub(super) struct Source {
    pub file: String,
    pub language: Language,
}

/// One source on its way through its compiler.
pub(super) struct Build<'a> {
    pub source: &'a Source,
    pub code: &'a Fingerprint,
    pub contest: Option<&'a Contest>,
    pub setup: &'a Setup,
    pub sandbox: Option<&'a Sandbox>,
    /// An empty folder, which lasts as long as the run.
    pub folder: &'a Path,
}

impl Build<'_> {
    /// An error is the machine's, unless it is a [`Failure`].
    pub fn make(mut self, job: &mut Job) -> anyhow::Result<Made> {
        let Source { file, language } = self.source;
        self.contest = self.contest.filter(|contest| has_word(self.code, contest.class));
        let (source, neighbours) = source_for_compiler(file, self.folder, self.sandbox.is_some())?;
        let time = match self.contest {
            _ if language.build.is_empty() => Duration::ZERO,
            Some(contest) if language.name == "cpp" => {
                self.compile_cpp(contest, &source, &neighbours, job)?
            }
            _ => self.compile(&source, &neighbours, job)?,
        };
        let program = self.program();
        if language.is_cargo() && !program.exists() {
            let messages = lossy_text(&job.warden.errors_of(Role::Checker));
            // A copy stays as it is while the user builds the project again.
            fs::copy(cargo::binary(&source, &messages).map_err(Failure::because)?, &program)?;
        }
        let files = WalkDir::new(self.folder).into_iter().flatten();
        let binaries = files.filter(|it| it.file_type().is_file() && !is_text(it.path()));
        let binary_bytes = binaries.flat_map(|it| it.metadata()).map(|it| it.len()).sum();

        let mut class = String::new();
        if mentions(&language.run, "{class}") {
            class = self.java_class(&source, job)?;
        }
        let is_made = program.exists();
        ensure!(is_made || language.run[0] != "{program}", "the build made no {{program}}");
        let mut values = self.paths(&source, &neighbours);
        values.push(("{program}", if is_made { program.as_os_str() } else { source.as_os_str() }));
        values.push(("{class}", class.as_ref()));
        let (sizes, mut words) = (sizes(self.setup.limits), language.run.clone());
        for (name, size) in &sizes {
            match size {
                Some(size) => values.push((name, size.as_ref())),
                None => words.retain(|word| !word.contains(name)),
            }
        }
        let (command, is_solver) = (fill(&words, &values), language.run[0].contains('{'));
        let (needs, cost) = (vec![self.folder.into(), source], Cost { time, binary_bytes });
        Ok(Made { command, is_solver, needs, cost })
    }

    fn program(&self) -> PathBuf {
        self.folder.join(format!("solver{}", std::env::consts::EXE_SUFFIX))
    }

    fn paths<'p>(&'p self, source: &'p Path, neighbours: &'p Path) -> Vec<(&'p str, &'p OsStr)> {
        vec![
            ("{source}", source.as_os_str()),
            ("{folder}", self.folder.as_os_str()),
            ("{neighbours}", neighbours.as_os_str()),
        ]
    }

    /// Builds a source as it is, or with the contest's `main` if it has none.
    fn compile_cpp(
        &self,
        contest: &Contest,
        source: &Path,
        neighbours: &Path,
        job: &mut Job,
    ) -> anyhow::Result<Duration> {
        if has_word(self.code, "main") {
            let built = self.compile(source, neighbours, job);
            let failure = built.as_ref().err().and_then(|error| error.downcast_ref::<Failure>());
            if !failure.is_some_and(|it| NO_MAIN.iter().any(|sign| it.log.contains(sign))) {
                return built;
            }
        }
        let (main, whole) = (self.folder.join("main.cpp"), self.whole_path()?);
        fs::write(&main, contest.cpp_main.replace("{source}", &whole.to_string_lossy()))?;
        self.compile(&main, neighbours, job)
    }

    /// The class that has `main`, which is built first if it is the contest's.
    fn java_class(&self, source: &Path, job: &mut Job) -> anyhow::Result<String> {
        if let Some(class) = java::main_class(source, self.folder) {
            return Ok(class);
        }
        let found =
            self.contest.and_then(|it| Some((it, java::class_named(it.class, self.folder)?)));
        let (contest, class) = found.ok_or(Failure::because("no class has a method main"))?;
        let main = self.folder.join(format!("{JAVA_MAIN}.java"));
        fs::write(&main, contest.java_main.replace("{class}", &class))?;
        self.compile(&main, self.folder, job)?;
        Ok(JAVA_MAIN.to_owned())
    }

    fn whole_path(&self) -> anyhow::Result<PathBuf> {
        let path = Path::new(&self.source.file);
        // A sandbox shows no link among its folders.
        let whole = if cfg!(windows) { std::path::absolute(path).ok() } else { place_of(path) };
        whole.context("its folder is gone")
    }

    /// Runs the language's command on the source, or on a file that stands in for it. Returns how
    /// long that took.
    fn compile(&self, given: &Path, neighbours: &Path, job: &mut Job) -> anyhow::Result<Duration> {
        let (Source { language, .. }, launch) = (self.source, &self.setup.launch);
        let (class, main) = self.contest.map_or(("", ""), |it| (it.class, it.python_main));
        let habits = json!([launch.entry, launch.input_files, launch.output_files, class, main]);
        let script = PYTHON_BUILD.1.replace("\"{habits}\"", &json!(habits.to_string()).to_string());
        let (program, mut values) = (self.program(), self.paths(given, neighbours));
        values.extend([("{program}", program.as_os_str()), (PYTHON_BUILD.0, script.as_ref())]);

        let scale = if language.is_cargo() { CARGO_SCALE } else { 1 };
        let limits = Limits {
            seconds: Some(BUILD_SECONDS * f64::from(scale)),
            memory_mb: Some(BUILD_MEMORY_MB * u64::from(scale)),
            ..Limits::default()
        };
        let command = fill(&language.build, &values);
        let task = Task { command, role: Role::Checker, limits, ..Task::default() };
        let ran = match self.sandbox {
            Some(sandbox) => self.run_isolated(task, sandbox, job)?,
            None => self.run(task, job)?,
        };
        if ran.outcome.ending != Ending::Answered {
            return Err(self.failure(ran, limits, given, job)?.into());
        }
        Ok(ran.outcome.time)
    }

    fn run(&self, mut task: Task, job: &mut Job) -> anyhow::Result<Ran> {
        // What a killed compiler leaves there goes with the warden's folder.
        let temporary = tempfile::tempdir_in(job.warden.folder())?;
        task.environment.extend(["TMPDIR", "TMP"].map(|it| (it.into(), temporary.path().into())));
        if self.source.language.is_cargo() {
            // Cargo seeks its settings from there. In a `target` that several projects share, it
            // would take one's binary for another's of the same name.
            task.folder = Some(self.whole_path()?.with_file_name("").into());
            task.environment.push((cargo::TARGET_VARIABLE.into(), "target".into()));
        }
        job.run(job.surround(task), None)
    }

    fn run_isolated(&self, task: Task, sandbox: &Sandbox, job: &mut Job) -> anyhow::Result<Ran> {
        let mut view = sandbox.view();
        view.lend_for_writing(self.folder, self.folder);
        view.show(&self.whole_path()?);
        let command = anchored(task.command, &[], |path| view.is_private(path))?;
        let task = Task { command: sandbox.admit(&command, false, &mut view)?, ..task };
        // A sandbox that fails here would fail on every case.
        job.run(task, Some((sandbox, &view))).map_err(|error| anyhow!("{error:#}"))
    }

    /// Why a build failed, unless the machine is to blame.
    fn failure(
        &self,
        ran: Ran,
        limits: Limits,
        given: &Path,
        job: &Job,
    ) -> anyhow::Result<Failure> {
        let file = &self.source.file;
        let mut log = lossy_text(&job.warden.errors_of(Role::Checker));
        for path in [given, &self.whole_path()?] {
            log = log.replace(&*path.to_string_lossy(), file);
        }
        // Go shortens the path as it likes.
        let as_given = |line: &str| match line.split_once(GO_COPY) {
            Some((_, rest)) => format!("{file}{rest}\n"),
            None => format!("{line}\n"),
        };
        let lines = log.lines().filter(|line| !line.starts_with(cargo::MESSAGE_START));
        let log: String = lines.map(as_given).collect();

        // A compiler frees its files as it fails. It may also just be quoting the source, and in a
        // sandbox the disk that is full may be the sandbox's own.
        let says_full = |text: &str| FULL_DISK.iter().any(|it| text.to_lowercase().contains(it));
        let complaint = log.lines().find(|line| says_full(line));
        job.ensure_room(if complaint.is_some() { BUILD_DISK_BYTES } else { 0 })?;
        if let Some(line) = complaint.filter(|_| self.sandbox.is_none()) {
            ensure!(says_full(&lossy_text(file.as_ref())), "{}", line.trim());
        }
        if ran.outcome.status.is_some_and(|status| NOT_STARTED.contains(&status)) {
            bail!("{}", ran.crash().unwrap_or_default());
        }
        let first_error = match ran.outcome.ending {
            Ending::Crashed(status) => first_error(&log).unwrap_or(status),
            Ending::MemoryLimit => format!("not built within {} MB", limits.memory_mb.unwrap_or(0)),
            Ending::ThreadLimit => "more processes and threads than --isolate allows".to_owned(),
            _ => format!("not built within {} s", limits.seconds.unwrap_or(0.0)),
        };
        Ok(Failure { first_error, log })
    }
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
    } else if is_isolated || path.ends_with(cargo::MANIFEST) {
        (place_of(path).context("its folder is gone")?, folder.into())
    } else {
        (path.into(), path.with_file_name("."))
    };
    // A source's neighbours may be other people's solutions.
    Ok((source, if is_isolated { folder.into() } else { neighbours }))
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
