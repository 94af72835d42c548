//! The run files that a report is made of.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, ensure};
use bivalent_files::{listed, open_text};

use crate::stored::{self, Goal, Part, Problem};

/// A run file names its format at the start of its first line.
const PEEKED_BYTES: u64 = 4096;

/// A part of a run, with what is known of its file.
pub struct FiledPart {
    /// What a report calls the file.
    pub(crate) name: String,
    pub(crate) part: Part,
    /// When it was made, if it was found in a folder and not named by the user.
    pub(crate) date: Option<SystemTime>,
}

impl From<(String, Part)> for FiledPart {
    fn from((name, part): (String, Part)) -> Self {
        Self { name, part, date: None }
    }
}

impl FiledPart {
    pub(crate) fn goal(&self) -> Goal {
        Goal::of(&self.part.header)
    }
}

/// Reads a run file's text. `name` is what messages call it.
pub fn read_parts(name: &str, input: impl Read) -> anyhow::Result<Vec<FiledPart>> {
    let parts = stored::read(input).with_context(|| name.to_owned())?;
    Ok(parts.into_iter().map(|part| (run_name(Path::new(name)), part).into()).collect())
}

pub(crate) fn read_file(path: &Path) -> anyhow::Result<Vec<FiledPart>> {
    read_parts(&path.display().to_string(), open_text(path)?)
}

pub fn run_name(path: &Path) -> String {
    let name = path.display().to_string();
    name.strip_suffix(".jsonl").unwrap_or(&name).to_owned()
}

/// The runs in a folder, in the order of their names. The judge puts every problem's runs in one
/// folder, so those of another problem or checker than the newest run's are left out, with a word.
/// If `problem` is named, only a run of that counts as the newest.
pub fn read_folder(
    folder: &Path,
    problem: Option<Problem>,
    note: &dyn Fn(String),
) -> anyhow::Result<Vec<FiledPart>> {
    let (paths, foreign) = run_files(folder)?;
    let mut parts = Vec::new();
    for path in paths {
        // Copying a file changes its time, so that counts only for a run that has no date.
        let modified = fs::metadata(&path)?.modified()?;
        for filed in read_file(&path)? {
            let date = Some(filed.part.header.provenance.date.map_or(modified, |date| date.0));
            parts.push(FiledPart { date, ..filed });
        }
    }
    if !foreign.is_empty() {
        note(format!(
            "Left out, as no run file: {}.",
            listed(foreign.iter().map(|path| path.display()))
        ));
    }
    ensure!(!parts.is_empty(), "{} holds no run file, whose name ends in .jsonl", folder.display());
    let is_wanted =
        |part: &&FiledPart| problem.is_none_or(|problem| part.goal().problem == problem);
    let newest = parts.iter().filter(is_wanted).max_by_key(|part| part.date).map(FiledPart::goal);
    ensure!(
        newest.is_some(),
        "{} holds no run of {}",
        folder.display(),
        problem.map(|it| it.to_string()).unwrap_or_default()
    );
    let chosen = if problem.is_some() { "the project's newest run" } else { "the newest run" };
    let (parts, others): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| Some(part.goal()) == newest);
    if !others.is_empty() {
        let names = listed(others.iter().map(|part| &part.name));
        note(format!("Left out, as of another problem or checker than {chosen}: {names}."));
    }
    Ok(parts)
}

/// A folder's run files, and its other `.jsonl` files.
fn run_files(folder: &Path) -> anyhow::Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let (mut runs, mut foreign) = (Vec::new(), Vec::new());
    for path in jsonl_files(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        if is_run_file(&path)? { &mut runs } else { &mut foreign }.push(path);
    }
    Ok((runs, foreign))
}

pub(crate) fn is_run_file(path: &Path) -> anyhow::Result<bool> {
    let mut start = Vec::new();
    let peeked = open_text(path)?.take(PEEKED_BYTES).read_to_end(&mut start);
    peeked.with_context(|| path.display().to_string())?;
    Ok(String::from_utf8_lossy(&start).contains("\"bivalent-run\""))
}

pub(crate) fn jsonl_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("jsonl")));
    paths.sort();
    Ok(paths)
}
