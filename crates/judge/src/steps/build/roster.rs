//! The programs that the user has named: commands as they were given, and sources to build.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, is_separator};

use anyhow::{Context, bail, ensure};
use bivalent_files::listed;

use super::cargo;
use super::compile::Source;
use super::contest::Contest;
use super::fingerprint::{Fingerprint, Registry};
use super::language::Language;
use super::program::{Form, PLACEHOLDER, Program};
use crate::process::start;
use crate::run::{Launch, OWN_NAME};
use crate::secrets::Secrets;
use crate::steps::find::Tool;
use crate::support::template::mentions;
use crate::support::tidied;

/// Stands for a file of `--each` that is not to be built.
const UNBUILT: &str = "{source}";

/// How the user has named the solvers.
pub struct Named<'a> {
    pub command: &'a [String],
    pub each: &'a [String],
    /// The command is Bivalent's own solver, by the name that a run file gives it.
    pub is_own: bool,
    pub launch: &'a Launch,
    pub secrets: &'a Secrets,
    pub contest: Option<&'static Contest>,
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
        let Named { command, each, is_own, launch, secrets, contest } = named;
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
                .map(|&name| Ok((Some(name.clone()), filled(command, name, launch)?)))
                .collect::<anyhow::Result<_>>()?,
        };
        let has_sources = forms.iter().any(|(_, form)| matches!(form, Form::Source(..)));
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
                Form::Source(Source { language, .. }, around) => {
                    if around.first().is_some_and(|word| !word.contains(PLACEHOLDER)) {
                        registry.add_command(around, &mut fingerprint)?;
                    }
                    [&language.build[..], &language.run, around].concat()
                }
            };
            if let Some(file) = name.as_ref().filter(|name| Path::new(name).is_file()) {
                registry.add(file, Path::new(".").join(file), true, &mut fingerprint)?;
            }
            registry.add_includes(&words, &mut fingerprint)?;
            // A tool that starts the solver is the same tool whatever becomes of that.
            tool_includes
                .retain(|name| fingerprint.code().all(|(own, _)| tidied(own) != Path::new(name)));
            if let Some(line) = &launch.prepare {
                registry.add_prepared(line, &mut fingerprint)?;
            }
            programs.push(Program::new(secrets.marked(name), fingerprint, form, contest));
        }
        ensure!(
            has_sources
                || launch.build.is_empty() && launch.run.is_empty() && launch.entry.is_none(),
            "--build, --run and --entry are for sources: name those with --each"
        );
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
        match source(file, &[], launch)? {
            Some(form) => sources.push((Some(file.clone()), form)),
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

/// A file to build, with a command around it, if it has a language there.
fn source(file: &str, around: &[String], launch: &Launch) -> anyhow::Result<Option<Form>> {
    let Some(language) = Language::of(file, around, launch)? else { return Ok(None) };
    if language.is_cargo() {
        ensure!(
            !launch.isolate,
            "--isolate cannot build the Cargo project {file}: its sandbox has no crates. If you trust \
             the build, give --prepare 'cargo build --release' -- target/release/NAME"
        );
        cargo::settle_lock(file.as_ref());
    }
    Ok(Some(Form::Source(Source { file: as_argument(file), language }, around.to_vec())))
}

fn filled(command: &[String], name: &str, launch: &Launch) -> anyhow::Result<Form> {
    let is_unbuilt = mentions(command, UNBUILT);
    ensure!(
        is_unbuilt || mentions(command, PLACEHOLDER),
        "--each needs a command with {{}} in it, such as: -- python3 {{}}"
    );
    // `0.5` and `greedy` are values, but `lost.py` and `*.cpp` are mistakes.
    let suffix = Path::new(name).extension().map(|suffix| suffix.to_string_lossy());
    let is_whole_folder = name.strip_suffix('*').is_some_and(|it| it.ends_with(is_separator));
    let is_path = is_whole_folder || suffix.is_some_and(|it| it.starts_with(char::is_alphabetic));
    let exists = Path::new(name).exists();
    ensure!(exists || !is_path, "cannot find {name}");
    let is_script = start::is_executable(name.as_ref())
        && start::first_line(name.as_ref()).is_some_and(|line| line.starts_with("#!/"));
    if !is_unbuilt
        && !is_script
        && let Some(form) = source(name, command, launch)?
    {
        return Ok(form);
    }
    Ok(Form::Command {
        words: filled_command(command, name, exists),
        is_solver: command[0].contains('{'),
    })
}

/// A file's name that is not taken for a flag.
fn as_argument(file: &str) -> String {
    if file.starts_with('-') { format!("./{file}") } else { file.to_owned() }
}

/// The command with a file or a value of `--each` in place of `{}`.
pub fn filled_command(command: &[String], name: &str, is_file: bool) -> Vec<String> {
    // A bare name would be sought on the PATH, and a leading dash taken for a flag.
    let is_bare = [PLACEHOLDER, UNBUILT].contains(&&*command[0]) && !name.contains(is_separator);
    let needs_folder = is_file && (is_bare || name.starts_with('-'));
    let name = if needs_folder { format!("./{name}") } else { name.to_owned() };
    command
        .iter()
        .map(|word| word.replace(UNBUILT, PLACEHOLDER).replace(PLACEHOLDER, &name))
        .collect()
}
