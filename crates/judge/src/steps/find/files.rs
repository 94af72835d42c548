//! Finding inputs among the user's files. None is passed over without a word.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use bivalent_files::listed;
use walkdir::WalkDir;

use super::case::{Case, Origin};
use super::pairs::{
    SOURCES_FOLDER, answer_by_template, answers_to, has_suffix, is_answer, is_kept,
};
use crate::run::CaseName;
use crate::support::place_of;

const INPUT_SUFFIXES: [&str; 2] = ["in", "txt"];

/// The given files, and the inputs in the given folders, with their answers by the `template` or
/// else by their names.
pub fn find(
    paths: &[PathBuf],
    template: Option<&str>,
    note: &dyn Fn(String),
) -> anyhow::Result<Vec<Case>> {
    let (mut cases, mut skipped) = (Vec::new(), Vec::new());
    for root in paths {
        // A pipe could be read only once.
        ensure!(root.is_dir() || root.is_file(), "{} is no file or folder", root.display());
        let before = cases.len() + skipped.len();
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|it| it.depth() == 0 || it.file_name() != SOURCES_FOLDER) {
            // The error names its cause itself, and would show it twice.
            let path = entry.map_err(|error| anyhow!("{error}"))?.into_path();
            let below = Some(path.strip_prefix(root)?).filter(|it| it.file_name().is_some());
            if !path.is_file() {
                continue;
            } else if let Some(why) = why_no_input(&path, below) {
                skipped.push((why, path));
                continue;
            }
            let name = case_name(below.unwrap_or(path.file_name().unwrap_or_default().as_ref()));
            let mut case = Case::new(CaseName::File(name), Origin::File(path.clone()));
            case.answer_files = match template {
                Some(template) => vec![answer_by_template(template, &case)],
                None => answers_to(&path),
            };
            cases.push(case);
        }
        ensure!(
            cases.len() + skipped.len() > before,
            "{} holds no NAME.in or NAME.txt",
            root.display()
        );
    }
    let answers: HashSet<_> =
        cases.iter().flat_map(|case| &case.answer_files).filter_map(|it| place_of(it)).collect();
    let is_paired = |path: &Path| place_of(path).is_some_and(|it| answers.contains(&it));
    cases.retain(|case| !case.path().is_some_and(is_paired));
    skipped.retain(|(why, path)| !why.is_empty() && !is_paired(path));
    skipped.sort_by_key(|&(why, _)| why);
    for alike in skipped.chunk_by(|a, b| a.0 == b.0) {
        note(format!(
            "Skipped, as {}: {}.",
            alike[0].0,
            listed(alike.iter().map(|it| escaped(&it.1)))
        ));
    }
    let names = || listed(paths.iter().map(|path| path.display()));
    ensure!(!cases.is_empty(), "{} holds no NAME.in or NAME.txt that is an input", names());
    Ok(with_distinct_names(cases))
}

/// Why a file is none, if it was named or was found `below` a folder. It is empty where that is no news.
fn why_no_input(path: &Path, below: Option<&Path>) -> Option<&'static str> {
    let is_input = has_suffix(path, &INPUT_SUFFIXES);
    let news = |why| Some(if is_input { why } else { "" });
    match below {
        Some(below) if below.iter().any(|it| it.as_encoded_bytes()[0] == b'.') => news("hidden"),
        Some(below) if is_kept(path) && (!is_input || below.iter().count() > 1) => {
            news("kept by an earlier run")
        }
        _ if is_answer(path) => Some("the answer to no input"),
        Some(_) if has_suffix(path, &["err", "jsonl"]) => Some(""),
        Some(_) if !is_input => Some("not named NAME.in or NAME.txt"),
        _ => None,
    }
}

/// Takes each case once, and calls files that would share a name by their whole paths. A link to
/// another case's input is a case of its own, for its answer may differ.
fn with_distinct_names(mut cases: Vec<Case>) -> Vec<Case> {
    let (mut seen, mut uses) = (HashSet::new(), HashMap::new());
    cases.retain(|case| seen.insert(case.path().map(|it| place_of(it).unwrap_or(it.into()))));
    cases.iter().for_each(|case| *uses.entry(case.name.clone()).or_insert(0) += 1);
    for case in cases.iter_mut().filter(|case| uses[&case.name] > 1) {
        case.name = CaseName::File(case.path().map(escaped).unwrap_or_default());
    }
    cases
}

/// The same on every system, so that runs from different machines can be compared.
fn case_name(relative: &Path) -> String {
    escaped(&relative.with_extension("")).replace(std::path::MAIN_SEPARATOR, "/")
}

/// A path as text. A byte that is not UTF-8 becomes `%FF`, so that two such names stay apart.
fn escaped(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}
