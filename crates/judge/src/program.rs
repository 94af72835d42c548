//! The programs of a run, and the files that make them what they are.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use sha1::{Digest, Sha1};

use crate::run::{OWN_NAME, Problem};

/// Stands for a file of `--each` in a command.
const PLACEHOLDER: &str = "{}";

/// A solver to judge.
pub struct Program {
    /// Its file, if it is one of many.
    pub name: Option<String>,
    /// The executable and its arguments.
    pub command: Vec<String>,
}

/// The command itself, or with each of the files in place of `{}`.
pub fn programs(command: &[String], each: &[String]) -> anyhow::Result<Vec<Program>> {
    if each.is_empty() {
        return Ok(vec![Program { name: None, command: command.to_vec() }]);
    }
    ensure!(
        command.iter().any(|word| word.contains(PLACEHOLDER)),
        "--each needs a command with {{}} in it, such as: -- python3 {{}}"
    );
    let program = |name: &String| {
        ensure!(Path::new(name).exists(), "cannot find {name}");
        let command = filled_command(command, name, true);
        Ok(Program { name: Some(name.clone()), command })
    };
    each.iter().map(program).collect()
}

/// The command with a file or a value of `--each` in place of `{}`.
pub(crate) fn filled_command(command: &[String], name: &str, is_file: bool) -> Vec<String> {
    // A bare name would be sought on the PATH, and a leading dash taken for a flag.
    let is_bare = command[0] == PLACEHOLDER && !name.contains(std::path::is_separator);
    let needs_folder = is_file && (is_bare || name.starts_with('-'));
    let name = if needs_folder { format!("./{name}") } else { name.to_owned() };
    command.iter().map(|word| word.replace(PLACEHOLDER, &name)).collect()
}

/// What a run file calls Bivalent's own solver, given a time limit.
pub fn own_command(problem: Problem, seconds: Option<f64>) -> Vec<String> {
    let mut command = vec![OWN_NAME.to_owned(), problem.to_string(), "solve".into()];
    if let (Problem::Knights, Some(limit)) = (problem, seconds) {
        // The judge's clock starts before the solver's, and a busy machine is late to wake it.
        let time = (0.99 * limit - 0.03).max(0.5 * limit);
        command.extend(["--time".to_owned(), format!("{:.3}", time.max(0.001))]);
    }
    command
}

/// The SHA-1 of every executable and file argument. A missing executable is an error.
pub fn fingerprint(programs: &[Program]) -> anyhow::Result<BTreeMap<String, String>> {
    let mut files = BTreeMap::new();
    for Program { name, command } in programs {
        let (executable, arguments) = command.split_first().context("the command is empty")?;
        let found = which::which(executable).map_err(|_| cannot_start(executable))?;
        files.insert(executable.clone(), found);
        let named = named_files(arguments).into_iter().chain(name.iter().map(PathBuf::from));
        files.extend(
            named.filter(|path| path.is_file()).map(|path| (path.display().to_string(), path)),
        );
    }
    files.into_iter().map(|(name, path)| Ok((name, sha1_of(&path)?))).collect()
}

fn cannot_start(executable: &str) -> anyhow::Error {
    let cause = match Path::new(executable).is_file() {
        false => "there is no such program".to_owned(),
        true if executable.contains(std::path::is_separator) => "it is not executable".to_owned(),
        true => format!("it is not on the PATH; write ./{executable}"),
    };
    anyhow!("cannot start {executable}: {cause}")
}

/// Paths that the arguments may stand for: `FILE`, `--flag=FILE`, and Java's `-cp FOLDER Main`.
fn named_files(arguments: &[String]) -> Vec<PathBuf> {
    let values = arguments.iter().filter_map(|word| Some(word.split_once('=')?.1));
    let class_path = arguments
        .windows(2)
        .find(|pair| matches!(&*pair[0], "-cp" | "-classpath" | "--class-path"));
    let roots: Vec<_> = std::env::split_paths(class_path.map_or(".", |pair| &pair[1])).collect();
    let classes = arguments.iter().flat_map(|word| {
        let class = word.replace('.', "/") + ".class";
        roots.iter().map(move |root| root.join(&class))
    });
    let words = arguments.iter().map(String::as_str).chain(values).map(PathBuf::from);
    words.chain(classes).chain(roots.clone()).collect()
}

pub(crate) fn sha1_of(path: &Path) -> anyhow::Result<String> {
    let mut hash = Sha1::new();
    File::open(path)
        .and_then(|mut file| io::copy(&mut file, &mut hash))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(format!("{:x}", hash.finalize()))
}
