//! The files that a program's code takes in: headers, modules, scripts and manifests.
//!
//! They are found in its text, since an interpreter is asked nothing before it runs. A file too
//! many costs a copy, and one too few a wrong result. So a name stands for every file that it may.

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use walkdir::WalkDir;

use super::cargo;
use crate::process::{MEGABYTE, start};
use crate::support::command::has_code_suffix;
use crate::support::{start_of, tidied};

/// What includes anything does so before this.
const SEARCHED_BYTES: u64 = MEGABYTE;
const SEARCH_PATHS: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "PYTHONPATH", "NODE_PATH"];

/// The suffixes of a language or `*` for all, a pattern whose group names a file, and the paths that the name `@`
/// may stand for. `%` is the naming file's stem, and a path that ends in `*.EXT` is all such files.
/// With `**` they may lie deeper.
const RULES: [(&str, &str, &str); 12] = [
    ("*", r#"#\s*include\s*["<]([^">\n]+)"#, "@"),
    ("rs", r"\bmod\s+(\w+)\s*;", "@.rs @/mod.rs %/@.rs %/@/mod.rs"),
    ("rs", r#"\binclude\w*!\s*\(\s*"([^"]+)"#, "@"),
    ("js mjs cjs ts", r#"["'](\.\.?/[^"'\n]*)["']"#, "@.js @.ts @.json @/index.js"),
    ("js mjs cjs ts", r#"["'](\.\.?/[^"'\n]*\.json)["']"#, "@"),
    ("rb lua", r#"\brequire\w*\W*["']([^"'\n]+)"#, "@.rb @.lua"),
    ("go", r#""(?:[^"/\s]+\.[^"/\s]+/[^"/\s]+/)?[^"/\s]+/([^"\s]+)""#, "@/*.go"),
    ("class", r"([\w/$]+)", "@.class"),
    ("toml", r#""([^"\n]+)""#, "@/Cargo.toml"),
    ("toml", r#""([^"\n]+)/\*""#, "@/**.toml"),
    ("toml", r"\bworkspace\s*=", "../Cargo.toml ../../Cargo.toml"),
    (
        "toml",
        r"\[(?:package|workspace)\]",
        "Cargo.lock build.rs src/**.rs .cargo/config.toml rust-toolchain.toml rust-toolchain",
    ),
];
/// A command, and the files that it reads unasked.
const BUILDERS: [(&str, &str); 4] = [
    ("cargo", cargo::MANIFEST),
    ("cmake", "CMakeLists.txt"),
    ("go", "*.go"),
    ("make", "GNUmakefile Makefile makefile"),
];
/// Those of the file's folder, or of the one above.
const MANIFESTS: [(&str, &str); 5] = [
    ("rs", "Cargo.toml"),
    ("go", "go.mod"),
    ("go", "go.sum"),
    ("js mjs cjs ts", "package.json"),
    ("py", "pyproject.toml"),
];

/// The group of each match.
macro_rules! found {
    ($pattern:expr, $text:expr) => {{
        static PATTERN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("it is valid"));
        PATTERN.captures_iter($text)
    }};
}

/// Whether a file is a program, or a part of one.
pub fn is_code(path: &Path) -> bool {
    has_code_suffix(path)
        || path.ends_with(cargo::MANIFEST)
        || start::is_executable(path)
        || start::first_line(path).is_some_and(|line| line.starts_with("#!"))
}

/// What the words of a command reach, with the files `entries` among them, beside those files.
pub fn reached(entries: &[PathBuf], words: &[String]) -> Vec<PathBuf> {
    let mut files = Vec::from_iter(entries.iter().map(|path| tidied(path)));
    let mut roots = Vec::from_iter(files.iter().map(|file| file.with_file_name("")));
    roots.push(PathBuf::new());
    roots.extend(
        SEARCH_PATHS
            .iter()
            .filter_map(env::var_os)
            .flat_map(|it| Vec::from_iter(env::split_paths(&it))),
    );
    let mut seen: HashSet<_> = files.iter().filter_map(|file| file.canonicalize().ok()).collect();
    let (mut names, mut folder) = (in_script(&words.join(" "), &mut roots), PathBuf::new());
    for at in 0.. {
        let folders = Vec::from_iter([&folder].into_iter().chain(&roots));
        for path in names.iter().flat_map(|name| folders.iter().flat_map(|it| name.files_in(it))) {
            if path.canonicalize().is_ok_and(|real| seen.insert(real)) {
                files.push(path);
            }
        }
        let Some(file) = files.get(at) else { break };
        (names, folder) = (in_file(file, &mut roots), file.with_file_name(""));
    }
    files.split_off(entries.len())
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Sure(String),
    /// A word that counts only if it is the relative path of some code.
    Possible(String),
}

impl Name {
    fn files_in(&self, folder: &Path) -> Vec<PathBuf> {
        let (Self::Sure(name) | Self::Possible(name)) = self;
        let path = tidied(&folder.join(name));
        let mut files = vec![path.clone()];
        let (is_sure, stem) = (matches!(self, Self::Sure(_)), path.file_stem().unwrap_or_default());
        if is_sure && (stem == "*" || stem == "**") {
            let all = WalkDir::new(path.with_file_name(".")).follow_links(true);
            let all = if stem == "*" { all.max_depth(1) } else { all };
            files = Vec::from_iter(all.into_iter().flatten().map(|entry| tidied(entry.path())));
            files.retain(|file| file.extension() == path.extension());
            files.sort();
        }
        files.retain(|file| {
            file.is_file() && (is_sure || Path::new(name).is_relative() && is_code(file))
        });
        files
    }
}

/// The names in a file. A folder that it adds to the search is added to `roots`.
fn in_file(file: &Path, roots: &mut Vec<PathBuf>) -> Vec<Name> {
    static PATTERNS: LazyLock<[Regex; RULES.len()]> =
        LazyLock::new(|| RULES.map(|rule| Regex::new(rule.1).expect("it is valid")));
    let bytes = start_of(file, SEARCHED_BYTES);
    let (text, stem) = (String::from_utf8_lossy(&bytes), file.file_stem().unwrap_or_default());
    let runs = |name| {
        text.starts_with("#!")
            && !has_code_suffix(file)
            && text.lines().next().is_some_and(|it| it.contains(name))
    };
    let own = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let suffix = [("python", "py"), ("node", "js"), ("sh", "sh")].into_iter().find(|it| runs(it.0));
    let suffix = suffix.map_or(&*own, |it| it.1);
    let is_for = |suffixes: &str| suffixes.split(' ').any(|it| it == suffix || it == "*");
    if bytes.contains(&0) && suffix != "class" {
        return Vec::new();
    }

    let mut names = match suffix {
        _ if stem.to_string_lossy().to_lowercase().ends_with("makefile") => {
            in_makefile(&text, roots)
        }
        _ if stem == "CMakeLists" => in_script(&text, roots),
        "" | "sh" | "bash" => in_script(&text, roots),
        "py" | "py3" => in_python(&text, file, roots),
        "java" => in_java(&text),
        _ => Vec::new(),
    };
    for ((_, _, forms), pattern) in RULES.iter().zip(&*PATTERNS).filter(|(rule, _)| is_for(rule.0))
    {
        for name in pattern.captures_iter(&text).map(|it| it.get(1).map_or("", |it| it.as_str())) {
            let path = |form: &str| form.replace('%', &stem.to_string_lossy()).replace('@', name);
            names.extend(forms.split(' ').map(path).map(Name::Sure));
        }
    }
    for (_, name) in MANIFESTS.iter().filter(|(suffixes, _)| is_for(suffixes)) {
        let is_in_src = file.parent().is_some_and(|folder| folder.ends_with("src"));
        names.push(Name::Sure(format!("{}{name}", if is_in_src { "../" } else { "" })));
    }
    names.extend(quoted_in(&text).map(Name::Possible));
    names.sort();
    names.dedup();
    names
}

fn quoted_in(text: &str) -> impl Iterator<Item = String> {
    found!(r#"["']([^"'\s]*[./][^"'\s]*|\w+)["']"#, text).map(|it| it[1].to_owned())
}

/// The names in a command line or a shell's script.
fn in_script(text: &str, roots: &mut Vec<PathBuf>) -> Vec<Name> {
    for folders in found!(
        r#"(?:\s-[IC]\s*|\wPATH=|\s-(?:cp|classpath|sourcepath)\s+|\bcd\s+)["']?([^\s"';&]+)"#,
        text
    ) {
        roots.extend(env::split_paths(&folders[1]));
    }
    let modules = found!(r"\s-m\s*([\w.]+)", text).map(|it| it[1].to_owned() + ".__main__");
    let mut names = Vec::from_iter(modules.flat_map(|module| python_module(&module)));
    for word in words_of(text) {
        let unasked = BUILDERS.iter().filter(|it| it.0 == word).flat_map(|it| it.1.split(' '));
        let pattern = Some(word).filter(|it| it.contains('*') && has_code_suffix(it.as_ref()));
        names.extend(unasked.chain(pattern).map(|name| Name::Sure(name.to_owned())));
        // What follows `$(dirname "$0")` or `$HERE` is sought beside the script.
        let rest =
            word.split_once('/').filter(|(start, _)| start.is_empty() || start.starts_with('$'));
        names.push(Name::Possible(rest.map_or(word, |it| it.1).to_owned()));
    }
    names
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || ";&|()<>'\"=:".contains(letter))
}

/// Make knows by itself that `a` and `a.o` come of `a.cpp`.
fn in_makefile(text: &str, roots: &mut Vec<PathBuf>) -> Vec<Name> {
    let mut names = in_script(text, roots);
    for stem in words_of(text).map(|word| word.trim_end_matches(".o").replace('%', "*")) {
        names.extend(["c", "cc", "cpp"].map(|suffix| Name::Sure(format!("{stem}.{suffix}"))));
    }
    names
}

fn in_python(text: &str, file: &Path, roots: &mut Vec<PathBuf>) -> Vec<Name> {
    if text.contains("sys.path") {
        let starts = [file.with_file_name(""), file.with_file_name(".."), PathBuf::new()];
        let names = quoted_in(text).chain([String::new()]);
        roots.extend(
            names.flat_map(|name| starts.clone().map(|it| it.join(&name))).filter(|it| it.is_dir()),
        );
    }
    let mut modules = Vec::new();
    for import in
        found!(r"(?m)(?:^|[;:])\s*(?:from\s+([\w.]+)\s+)?import\b\s*(\([^)]*|[^\n;#]*)", text)
    {
        let package = import.get(1).map_or("", |it| it.as_str());
        let dot = if package.is_empty() || package.ends_with('.') { "" } else { "." };
        let names = import[2].split([',', '(']).filter_map(|it| it.split_whitespace().next());
        modules.extend(names.map(|name| [package, dot, name.trim_matches('*')].concat()));
    }
    modules.extend(
        found!(r#"(?:import_module|__import__)\W+([\w.]+)"#, text).map(|it| it[1].to_owned()),
    );
    modules.iter().flat_map(|module| python_module(module)).collect()
}

/// The files of a module such as `..a.b`, and of the packages that it is in.
fn python_module(module: &str) -> Vec<Name> {
    let name = module.trim_start_matches('.');
    let (mut path, mut names) =
        ("../".repeat((module.len() - name.len()).saturating_sub(1)), Vec::new());
    for part in name.split('.').filter(|part| !part.is_empty()) {
        names.extend([".py", "/__init__.py"].map(|end| Name::Sure([&path, part, end].concat())));
        path = [&path, part, "/"].concat();
    }
    names
}

/// A class of the same package needs no import, so every name that may be a class's counts.
fn in_java(text: &str) -> Vec<Name> {
    let depth =
        found!(r"\bpackage\s+([\w.]+)\s*;", text).next().map_or(0, |it| it[1].split('.').count());
    let own: HashSet<_> = found!(r"\b(?:class|interface|enum|record)\s+(\w+)", text)
        .map(|it| it[1].to_owned())
        .collect();
    let classes = found!(r"\b((?:[a-z]\w*\.)*(?:[A-Z]\w*|\*))(?:[.(<:;]|\[\]|\s+[\w{])", text);
    let paths = classes
        .filter(|it| !own.contains(&it[1]) && &it[1] != "*")
        .map(|it| it[1].replace('.', "/"));
    let from_root =
        |path: &String| if path.contains('/') { "../".repeat(depth) } else { String::new() };
    paths.map(|path| Name::Sure(format!("{}{path}.java", from_root(&path)))).collect()
}
