//! The files that a command's words name.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

pub const CLASS_PATH_FLAGS: [&str; 3] = ["-cp", "-classpath", "--class-path"];

/// Sources, headers, and files that an interpreter runs.
const CODE_SUFFIXES: &str = "bash c C c++ cc cjs class cpp cs cxx dll go h hh hpp hs hxx jar java jl js \
                             kt lua mjs php pl pm py py3 rb rs sh ts";
/// Files that only a compiler reads.
const COMPILED_SUFFIXES: &str = "c C c++ cc cpp cxx go h hh hpp hxx java rs";
const INTERPRETERS: [&str; 12] =
    ["sh", "bash", "dash", "zsh", "python", "pypy", "node", "ruby", "perl", "php", "lua", "java"];

pub fn has_code_suffix(path: &Path) -> bool {
    path.extension().is_some_and(|own| CODE_SUFFIXES.split(' ').any(|suffix| own == suffix))
}

pub fn is_compiled(path: &Path) -> bool {
    path.extension().is_some_and(|own| COMPILED_SUFFIXES.split(' ').any(|suffix| own == suffix))
        || path.file_stem().is_some_and(|stem| stem == "Cargo")
}

pub fn is_interpreter(executable: &Path) -> bool {
    INTERPRETERS.contains(&&*bare_name(executable))
}

/// `python` for `/usr/bin/python3.12`, and `g++` for `g++-13`.
pub fn bare_name(executable: &Path) -> String {
    let name = executable.file_stem().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(|letter: char| letter.is_numeric() || letter == '-').to_owned()
}

/// The file that a command such as `python3 check.py` has its interpreter run.
pub fn script_of(words: &[String]) -> Option<&str> {
    let script = words[1..].iter().find(|word| !word.starts_with('-'))?;
    let is_plain = !script.contains([' ', '{', ':', ';']) && has_code_suffix(Path::new(script));
    (is_interpreter(words[0].as_ref()) && is_plain).then_some(script)
}

/// Whether a word of a command is Java, or a script that starts it.
pub fn mentions_java(word: &OsStr) -> bool {
    word.to_string_lossy().split_whitespace().any(|word| is_java(word.as_ref()))
}

fn is_java(word: &OsStr) -> bool {
    Path::new(word).file_stem().is_some_and(|name| name == "java")
}

/// Java's streams follow the locale unless they are told otherwise, by a name that has changed twice.
pub fn in_utf_8(mut command: Vec<OsString>) -> Vec<OsString> {
    if is_java(&command[0]) {
        let names = ["file", "sun.stdout", "stdout", "stderr"];
        command.splice(1..1, names.map(|name| format!("-D{name}.encoding=UTF-8").into()));
    }
    command
}

/// The same command for another working directory: the files that it names get their whole paths,
/// but for `own_files`, which the solver is to find there, and those that it `cannot_see`.
pub fn anchored(
    command: Vec<OsString>,
    own_files: &[&String],
    cannot_see: impl Fn(&Path) -> bool,
) -> anyhow::Result<Vec<OsString>> {
    let here = env::current_dir()?;
    let anchor = |word: &str| {
        let path = Path::new(word);
        let is_own = own_files.iter().any(|name| here.join(name) == here.join(path));
        // A bare word such as `solve` is no folder's name just because there is such a folder.
        let is_path = path.is_file()
            || path.is_dir() && (word == "." || word.contains(std::path::is_separator));
        (is_path && !is_own && !cannot_see(path)).then(|| here.join(path).into_os_string())
    };
    let mut words = Vec::new();
    for (index, word) in command.iter().enumerate() {
        let text = word.to_str().unwrap_or_default();
        let anchored = if index == 0 {
            anchor(text).filter(|_| text.contains(std::path::is_separator))
        } else if CLASS_PATH_FLAGS.iter().any(|flag| command[index - 1] == *flag) {
            Some(env::join_paths(env::split_paths(word).map(|root| here.join(root)))?)
        } else {
            let of_value = |(flag, value): (&str, &str)| {
                Some(OsString::from_iter([flag.as_ref(), "=".as_ref(), &*anchor(value)?]))
            };
            anchor(text).or_else(|| of_value(text.split_once('=')?))
        };
        words.push(anchored.unwrap_or_else(|| word.clone()));
    }
    // Java looks for classes in its working directory, unless it is told otherwise.
    let has_own = |word: &OsString| word == "-jar" || CLASS_PATH_FLAGS.iter().any(|it| word == it);
    if is_java(&words[0]) && !words.iter().any(has_own) && env::var_os("CLASSPATH").is_none() {
        words.splice(1..1, ["-cp".into(), here.into()]);
    }
    Ok(words)
}
