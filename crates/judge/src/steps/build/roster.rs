//! The programs that the user has named: commands as they were given, and sources to build.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, is_separator};

use anyhow::{Context, bail, ensure};
use bivalent_files::listed;

use super::fingerprint::{Fingerprint, Registry};
use super::language::Language;
use super::program::{Form, Program};
use crate::run::{Launch, OWN_NAME};
use crate::secrets::Secrets;
use crate::steps::find::Tool;
use crate::support::template::mentions;
use crate::support::tidied;

/// Stands for a file or a value of `--each` in a command.
const PLACEHOLDER: &str = "{}";

/// How the user has named the solvers.
pub struct Named<'a> {
    pub command: &'a [String],
    pub each: &'a [String],
    /// The command is Bivalent's own solver, by the name that a run file gives it.
    pub is_own: bool,
    pub launch: &'a Launch,
    pub secrets: &'a Secrets,
}

/// The programs of a run.
pub struct Roster {
    pub programs: Vec<Program>,
    /// The SHA-1 of each file that they or the problem's tools name or include.
    pub files: BTreeMap<String, String>,
    /// Those that the tools which give verdicts include.
    pub tool_includes: Vec<String>,
}

impl Roster {
    /// A program or a compiler that is missing is an error.
    pub fn new(named: Named, tools: &[Tool], note: &dyn Fn(String)) -> anyhow::Result<Self> {
        let Named { command, each, is_own, launch, secrets } = named;
        let (mut registry, mut shared) = (Registry::default(), Fingerprint::default());
        let mut tool_includes = Vec::new();
        for tool in tools {
            let mut own = Fingerprint::default();
            registry.add_command(&tool.words, &mut own)?;
            let includes = registry.add_includes(&tool.words, &mut own)?;
            tool_includes.extend(includes.into_iter().filter(|_| tool.gives_verdicts()));
            shared.extend(own);
        }
        let mut seen = HashSet::new();
        let each: Vec<_> = each.iter().filter(|&name| seen.insert(name)).collect();

        let forms = match (command, &each[..]) {
            (_, []) if is_own => vec![(None, own_solver(command)?)],
            (_, []) => vec![(None, Form::Command { words: command.to_vec(), is_solver: false })],
            ([], _) => sources(&each, launch, note)?,
            _ => each
                .iter()
                .map(|&name| Ok((Some(name.clone()), filled(command, name)?)))
                .collect::<anyhow::Result<_>>()?,
        };
        let mut programs = Vec::new();
        for (name, form) in forms {
            let mut fingerprint = shared.for_solver();
            let words = match &form {
                Form::Command { words, .. } if is_own => {
                    registry.add(OWN_NAME, words[0].clone().into(), true, &mut fingerprint)?;
                    Vec::new()
                }
                Form::Command { words, .. } => {
                    registry.add_command(words, &mut fingerprint)?;
                    words.clone()
                }
                Form::Source(_, language) => [&language.build[..], &language.run].concat(),
            };
            if let Some(file) = name.as_ref().filter(|name| Path::new(name).is_file()) {
                registry.add(file, Path::new(".").join(file), true, &mut fingerprint)?;
            }
            registry.add_includes(&words, &mut fingerprint)?;
            // A tool that starts the solver is the same tool whatever becomes of that.
            tool_includes
                .retain(|name| fingerprint.code().all(|(own, _)| tidied(own) != Path::new(name)));
            programs.push(Program::new(secrets.marked(name), fingerprint, form));
        }
        let files = programs.iter().flat_map(|program| program.fingerprint.hashes()).collect();
        Ok(Self { programs, files, tool_includes })
    }
}

fn own_solver(command: &[String]) -> anyhow::Result<Form> {
    let path = std::env::current_exe()?.into_os_string().into_string().ok();
    let words = [&[path.context("our own path is not UTF-8")?], &command[1..]].concat();
    Ok(Form::Command { words, is_solver: true })
}

/// The files whose language is known. A folder of solutions may hold others too.
fn sources(
    files: &[&String],
    launch: &Launch,
    note: &dyn Fn(String),
) -> anyhow::Result<Vec<(Option<String>, Form)>> {
    let (mut sources, mut others) = (Vec::new(), Vec::new());
    for &file in files {
        ensure!(
            Path::new(file).exists(),
            "cannot find {file}. A value needs a command with {{}} in it"
        );
        match Language::of(file, launch)? {
            Some(language) => {
                sources.push((Some(file.clone()), Form::Source(as_argument(file), language)))
            }
            None => others.push(file),
        }
    }
    let advice = "Give a suffix's command with --run, or one for all after --";
    let others = listed(others);
    if sources.is_empty() {
        bail!("no language is known for {others}. {advice}");
    } else if !others.is_empty() {
        note(format!("Skipped, as of no known language: {others}. {advice}."));
    }
    Ok(sources)
}

fn filled(command: &[String], name: &str) -> anyhow::Result<Form> {
    ensure!(
        mentions(command, PLACEHOLDER),
        "--each needs a command with {{}} in it, such as: -- python3 {{}}"
    );
    // `0.5` and `greedy` are values, but `lost.py` and `*.cpp` are mistakes.
    let suffix = Path::new(name).extension().map(|suffix| suffix.to_string_lossy());
    let is_whole_folder = name.strip_suffix('*').is_some_and(|it| it.ends_with(is_separator));
    let is_path = is_whole_folder || suffix.is_some_and(|it| it.starts_with(char::is_alphabetic));
    let exists = Path::new(name).exists();
    ensure!(exists || !is_path, "cannot find {name}");
    Ok(Form::Command {
        words: filled_command(command, name, exists),
        is_solver: command[0].contains(PLACEHOLDER),
    })
}

/// A file's name that is not taken for a flag.
fn as_argument(file: &str) -> String {
    if file.starts_with('-') { format!("./{file}") } else { file.to_owned() }
}

/// The command with a file or a value of `--each` in place of `{}`.
pub fn filled_command(command: &[String], name: &str, is_file: bool) -> Vec<String> {
    // A bare name would be sought on the PATH, and a leading dash taken for a flag.
    let is_bare = command[0] == PLACEHOLDER && !name.contains(is_separator);
    let needs_folder = is_file && (is_bare || name.starts_with('-'));
    let name = if needs_folder { format!("./{name}") } else { name.to_owned() };
    command.iter().map(|word| word.replace(PLACEHOLDER, &name)).collect()
}
