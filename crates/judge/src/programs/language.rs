//! Building and running a source by its suffix.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};

use super::{Built, java, start};
use crate::process::{Ending, Limits, Role, Task, Warden};
use crate::run::{Launch, STACK_MB};
use crate::template::{fill, mentions, split};

const BUILD_SECONDS: f64 = 120.0;
const FIRST_ERROR_LETTERS: usize = 300;
/// What a runtime takes beside its heap, apart from a sixteenth that grows with the heap.
const RUNTIME_MB: u64 = 64;
/// Stands for the text of `build_python.py` in the table.
const PYTHON_BUILD: (&str, &str) = ("{build_python}", include_str!("build_python.py"));

/// Each language's suffixes, its command to build, and its command to run.
const LANGUAGES: [(&[&str], &str, &str); 7] = [
    (&["c"], "gcc -O2 -DONLINE_JUDGE -o {program} {source} -lm -pthread", "{program}"),
    (
        &["cpp", "cc", "cxx", "c++", "C"],
        "g++ -O2 -std=gnu++20 -DONLINE_JUDGE -o {program} -x c++ {source} -pthread",
        "{program}",
    ),
    (&["rs"], "rustc -O --edition 2021 --crate-name solver -o {program} {source}", "{program}"),
    (&["go"], "go build -o {program} {source}", "{program}"),
    (
        &["java"],
        "javac -encoding UTF-8 -d {folder} {source}",
        "java -XX:+UseSerialGC -Xmx{heap_mb}m -Xss{stack_kb}k -cp {folder} {class}",
    ),
    (&["py", "py3"], "python3 -I -c {build_python} {source} {program}", "python3 -B {program}"),
    (
        &["js", "mjs", "cjs"],
        "node --check {source}",
        "node --max-old-space-size={heap_mb} --stack-size={stack_kb} {program}",
    ),
];

/// How a source becomes a command.
pub struct Language {
    /// Empty if there is nothing to build.
    build: Vec<String>,
    run: Vec<String>,
}

impl Language {
    /// The language of a file, with the user's commands in place of ours. A missing compiler or
    /// interpreter is an error.
    pub fn of(file: &str, launch: &Launch) -> anyhow::Result<Option<Self>> {
        let path = Path::new(file);
        let Some(suffix) = path.extension().and_then(OsStr::to_str).filter(|_| path.is_file())
        else {
            return Ok(None);
        };
        let find =
            |suffix: &str| LANGUAGES.iter().find(|(suffixes, ..)| suffixes.contains(&suffix));
        let known = find(suffix).or_else(|| find(&suffix.to_lowercase()));
        // A command for `cpp` also serves `cc`.
        let names = || [suffix].into_iter().chain(known.iter().flat_map(|it| it.0.iter().copied()));
        let [build, run] = [&launch.build, &launch.run]
            .map(|commands| names().find_map(|name| commands.get(name)).map(String::as_str));
        let build = build.or(known.map(|it| it.1)).filter(|command| !command.trim().is_empty());
        let Some(run) = run.or(known.map(|it| it.2)).or(build.and(Some("{program}"))) else {
            return Ok(None);
        };
        let language =
            Self { build: build.map(split).transpose()?.unwrap_or_default(), run: split(run)? };
        for tool in [language.build.first(), language.run.first()].into_iter().flatten() {
            if !tool.contains('{') {
                start::find(tool).with_context(|| format!("{file} needs {tool}"))?;
            }
        }
        Ok(Some(language))
    }

    /// Builds a source into an empty folder.
    pub fn build(
        &self,
        file: &str,
        folder: &Path,
        limits: Limits,
        warden: &mut Warden,
    ) -> anyhow::Result<Built> {
        let source = match Path::new(file).extension() {
            Some(suffix) if suffix.eq_ignore_ascii_case("java") => {
                java::copy_as_its_class(file, folder)?
            }
            _ => file.into(),
        };
        let program = folder.join(format!("solver{}", std::env::consts::EXE_SUFFIX));
        let paths = [("{source}", source.as_os_str()), ("{folder}", folder.as_os_str())];
        let log = folder.join("build.log");
        if !self.build.is_empty() {
            let more =
                [("{program}", program.as_os_str()), (PYTHON_BUILD.0, PYTHON_BUILD.1.as_ref())];
            let outcome = warden.run(&Task {
                command: fill(&self.build, &[paths, more].concat()),
                role: Role::Checker,
                limits: Limits { seconds: Some(BUILD_SECONDS), ..Limits::default() },
                ..Task::default()
            })?;
            let said = fs::read(warden.errors_of(Role::Checker))?;
            let said = String::from_utf8_lossy(&said).replace(&*source.to_string_lossy(), file);
            fs::write(&log, &said)?;
            let first_error = match outcome.ending {
                Ending::Answered => None,
                Ending::Crashed(status) => Some(first_error(&said).unwrap_or(status)),
                _ => Some(format!("not built within {BUILD_SECONDS} s")),
            };
            if let Some(first_error) = first_error {
                return Ok(Built::Failed { first_error, log });
            }
        }

        let class = java::main_class(&source, folder);
        if class.is_none() && mentions(&self.run, "{class}") {
            fs::write(&log, "")?;
            return Ok(Built::Failed { first_error: "no class has a method main".to_owned(), log });
        }
        let is_made = program.exists();
        ensure!(is_made || self.run[0] != "{program}", "the build made no {{program}}");
        let (heap_mb, stack_kb) = (limits.memory_mb.map(heap_mb), stack_kb(limits).to_string());
        let (class, heap) = (class.unwrap_or_default(), heap_mb.unwrap_or_default().to_string());
        let more = [
            ("{program}", if is_made { program.as_os_str() } else { source.as_os_str() }),
            ("{class}", class.as_ref()),
            ("{heap_mb}", heap.as_ref()),
            ("{stack_kb}", stack_kb.as_ref()),
        ];
        let words = self.run.iter().filter(|word| heap_mb.is_some() || !word.contains("{heap_mb}"));
        Ok(Built::Command(fill(&Vec::from_iter(words), &[&paths[..], &more].concat())))
    }
}

/// A heap that its collector can fill, and leave the process within the limit.
fn heap_mb(limit_mb: u64) -> u64 {
    (limit_mb - limit_mb / 16).saturating_sub(RUNTIME_MB).max(limit_mb / 4).max(8)
}

/// A sixteenth below the limit, so that the runtime sees an overflow before the system does.
/// Java takes no more than a gigabyte.
fn stack_kb(limits: Limits) -> u64 {
    limits.stack_mb.unwrap_or(STACK_MB).min(1024) * (1024 - 1024 / 16)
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
