//! Finding a command's files, from the user's folder or from another, and why one cannot start.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::anyhow;

use crate::process::{Outcome, Task, Warden, WardenLost};

pub(super) const CLASS_PATH_FLAGS: [&str; 3] = ["-cp", "-classpath", "--class-path"];
/// As much of a `#!` line as Linux reads.
const SHEBANG_BYTES: u64 = 256;

/// The executable that a command's first word stands for.
pub fn find(executable: &str) -> anyhow::Result<PathBuf> {
    which::which(executable).map_err(|_| cannot_start(executable))
}

fn cannot_start(executable: &str) -> anyhow::Error {
    let cause = match Path::new(executable).is_file() {
        false => "there is no such program".to_owned(),
        true if executable.contains(std::path::is_separator) => "it is not executable".to_owned(),
        true => format!("it is not on the PATH; write ./{executable}"),
    };
    anyhow!("cannot start {executable}: {cause}")
}

/// Runs a task. Where a script's first line keeps it from starting, that is given as the cause.
pub fn run(warden: &mut Warden, task: &Task) -> anyhow::Result<Outcome> {
    /// The status of `#!/usr/bin/env python3` when there is no `python3\r`.
    const NOT_FOUND: i32 = 127;
    let flaw = || shebang_flaw(&task.command[0]);
    match warden.run(task) {
        Ok(outcome) if outcome.status == Some(NOT_FOUND) => {
            Ok(Outcome { last_words: flaw().unwrap_or(outcome.last_words), ..outcome })
        }
        Err(error) if !error.is::<WardenLost>() => Err(flaw()
            .map_or(error, |flaw| anyhow!("cannot start {}: {flaw}", task.command[0].display()))),
        result => result,
    }
}

/// What in a script's first line makes the system say "No such file", or not see the line at all.
fn shebang_flaw(executable: &OsStr) -> Option<String> {
    let mut line = Vec::new();
    let file = File::open(which::which(executable).ok()?).ok()?;
    BufReader::new(file.take(SHEBANG_BYTES)).read_until(b'\n', &mut line).ok()?;
    let line = String::from_utf8_lossy(&line);
    if line.starts_with("\u{feff}#!") {
        return Some("a byte-order mark hides its #! line; save it without one".to_owned());
    }
    let interpreter = line.strip_prefix("#!")?.split_whitespace().next()?;
    if line.contains('\r') {
        return Some("its #! line ends in CRLF; save it with LF line ends".to_owned());
    }
    (!Path::new(interpreter).exists())
        .then(|| format!("its #! line names {interpreter}, which is missing"))
}

/// Whether a word of a command is Java, or a script that starts it.
pub fn mentions_java(word: &OsStr) -> bool {
    word.to_string_lossy().split_whitespace().any(|word| is_java(word.as_ref()))
}

fn is_java(word: &OsStr) -> bool {
    Path::new(word).file_stem().is_some_and(|name| name == "java")
}

/// The same command for another working directory: the files that it names get their whole paths,
/// but for `own_files`, which the solver is to find there.
pub fn anchored(command: Vec<OsString>, own_files: &[&String]) -> anyhow::Result<Vec<OsString>> {
    let here = env::current_dir()?;
    let anchor = |word: &str| {
        let path = Path::new(word);
        let is_own = own_files.iter().any(|name| here.join(name) == here.join(path));
        // A bare word such as `solve` is no folder's name just because there is such a folder.
        let is_path = path.is_file()
            || path.is_dir() && (word == "." || word.contains(std::path::is_separator));
        (is_path && !is_own).then(|| here.join(path).into_os_string())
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
    // Java looks for classes in its working directory, unless a later flag says otherwise.
    if is_java(&words[0]) && env::var_os("CLASSPATH").is_none() {
        words.splice(1..1, ["-cp".into(), here.into()]);
    }
    Ok(words)
}
