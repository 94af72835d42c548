//! The commands that build and run a source, by its suffix.

use std::path::Path;

use anyhow::Context;

use super::cargo;
use crate::process::{granted_stack_mb, start};
use crate::run::{Launch, Limits, STACK_MB};
use crate::support::command::bare_name;
use crate::support::shell::split;

/// What a runtime takes beside its heap, apart from a sixteenth that grows with the heap.
const RUNTIME_MB: u64 = 64;
/// Stands for the text of `build_python.py` in the table.
pub(super) const PYTHON_BUILD: (&str, &str) = ("{build_python}", include_str!("build_python.py"));

/// What is built into a language.
struct Known {
    suffixes: &'static str,
    /// The programs that take such a source as it is.
    readers: &'static str,
    build: &'static str,
    run: &'static str,
}

const C_COMPILERS: &str = "gcc g++ cc c++ clang clang++ cl tcc";
static LANGUAGES: [Known; 8] = [
    Known {
        suffixes: "c",
        readers: C_COMPILERS,
        build: "gcc -O2 -DONLINE_JUDGE -o {program} {source} -lm -pthread",
        run: "{program}",
    },
    Known {
        suffixes: "cpp cc cxx c++ C",
        readers: C_COMPILERS,
        build: "g++ -O2 -std=gnu++20 -DONLINE_JUDGE -o {program} -x c++ {source} -pthread",
        run: "{program}",
    },
    Known {
        suffixes: "rs",
        readers: "rustc rust-script cargo",
        build: "rustc -O --edition 2021 --crate-name solver -o {program} {source}",
        run: "{program}",
    },
    Known {
        suffixes: "toml",
        readers: "cargo",
        build: "cargo build --release --message-format json-render-diagnostics",
        run: "{program}",
    },
    Known {
        suffixes: "go",
        readers: "go",
        build: "go build -o {program} {source}",
        run: "{program}",
    },
    Known {
        suffixes: "java",
        readers: "java javac",
        build: "javac -encoding UTF-8 -sourcepath {neighbours} -Xprefer:source -d {folder} {source}",
        run: "java -XX:+UseSerialGC -Xmx{heap_mb}m -Xmn{young_mb}m -Xss{stack_kb}k -cp {folder} {class}",
    },
    Known {
        suffixes: "py py3",
        readers: "python pypy py uv codon",
        // On Windows `python3` is missing, or a stub that opens the Store.
        build: match cfg!(windows) {
            true => "python -I -c {build_python} {source} {program}",
            false => "python3 -I -c {build_python} {source} {program}",
        },
        run: if cfg!(windows) { "python -B {program}" } else { "python3 -B {program}" },
    },
    Known {
        suffixes: "js mjs cjs",
        readers: "node nodejs deno bun",
        build: "node --check {source}",
        run: "node --max-old-space-size={heap_mb} --stack-size={main_stack_kb} {program}",
    },
];

/// How a source becomes a command.
pub struct Language {
    /// Its usual suffix, if it is built in.
    pub(super) name: &'static str,
    /// Empty if there is nothing to build.
    pub(super) build: Vec<String>,
    pub(super) run: Vec<String>,
}

/// The commands for a source, before they are split.
struct Recipe<'a> {
    name: &'static str,
    build: Option<&'a str>,
    run: &'a str,
}

/// That of a file's name, with the user's commands in place of ours. A source has none of ours if
/// the `command` that it is for names its compiler or interpreter.
fn recipe<'a>(path: &Path, command: &[String], launch: &'a Launch) -> Option<Recipe<'a>> {
    let suffix = path.extension()?.to_str()?;
    let find = |suffix: &str| {
        LANGUAGES.iter().find(|known| known.suffixes.split(' ').any(|it| it == suffix))
    };
    let known = find(suffix).or_else(|| find(&suffix.to_lowercase()));
    let known = known.filter(|_| suffix != "toml" || path.ends_with(cargo::MANIFEST));
    let suffixes = || known.into_iter().flat_map(|known| known.suffixes.split(' '));
    // A command for `cpp` also serves `cc`.
    let [build, run] = [&launch.build, &launch.run].map(|commands| {
        [suffix].into_iter().chain(suffixes()).find_map(|it| commands.get(it)).map(String::as_str)
    });
    if build.or(run).is_none() && known?.is_named_in(command) {
        return None;
    }
    let build = build.or(known.map(|it| it.build)).filter(|command| !command.trim().is_empty());
    let run = run.or(known.map(|it| it.run)).or(build.and(Some("{program}")))?;
    let name = known.and_then(|it| it.suffixes.split(' ').next()).unwrap_or_default();
    Some(Recipe { name, build, run })
}

/// Whether a file of this name is a source to build, where `command` is to start it.
pub fn is_source(file: &str, command: &[String], launch: &Launch) -> bool {
    recipe(file.as_ref(), command, launch).is_some()
}

impl Language {
    /// The language of a file, if it is a source to build. A missing compiler or interpreter is an error.
    pub fn of(file: &str, command: &[String], launch: &Launch) -> anyhow::Result<Option<Self>> {
        let path = Path::new(file);
        let Some(Recipe { name, build, run }) =
            recipe(path, command, launch).filter(|_| path.is_file())
        else {
            return Ok(None);
        };
        let build = build.map(split).transpose()?.unwrap_or_default();
        let language = Self { name, build, run: split(run)? };
        for tool in [language.build.first(), language.run.first()].into_iter().flatten() {
            if !tool.contains('{') {
                start::find(tool).with_context(|| format!("{file} needs {tool}"))?;
            }
        }
        Ok(Some(language))
    }

    pub(super) fn is_cargo(&self) -> bool {
        self.name == "toml"
    }
}

impl Known {
    fn is_named_in(&self, command: &[String]) -> bool {
        let is_break = |letter: char| letter.is_whitespace() || ";&|(".contains(letter);
        let mut words = command.iter().flat_map(|word| word.split(is_break));
        words.any(|word| self.readers.split(' ').any(|it| it == bare_name(word.as_ref())))
    }
}

/// The placeholders that tell a runtime of the limits. One has no value where there is no such limit.
pub(super) fn sizes(limits: Limits) -> [(&'static str, Option<String>); 4] {
    let heap_mb = limits.memory_mb.map(heap_mb);
    // One array must fit into Java's old generation, which by default gets two thirds of the heap.
    let young_mb = heap_mb.map(|mb| (mb / 12).max(2));
    let stack_mb = limits.stack_mb.unwrap_or(STACK_MB);
    [
        ("{heap_mb}", heap_mb),
        ("{young_mb}", young_mb),
        // Java makes its own stacks, but Node runs on the one that it is given.
        ("{stack_kb}", Some(stack_kb(stack_mb))),
        ("{main_stack_kb}", granted_stack_mb(stack_mb).map(stack_kb)),
    ]
    .map(|(name, size)| (name, size.map(|size| size.to_string())))
}

/// A heap that its collector can fill, and leave the process within the limit.
fn heap_mb(limit_mb: u64) -> u64 {
    (limit_mb - limit_mb / 16).saturating_sub(RUNTIME_MB).max(limit_mb / 4).max(8)
}

/// A sixteenth below the limit, so that the runtime sees an overflow before the system does.
/// Java takes no more than a gigabyte.
fn stack_kb(limit_mb: u64) -> u64 {
    limit_mb.min(1024) * (1024 - 1024 / 16)
}
