//! The table of when each run was made, and from what code.

use std::sync::Arc;

use super::presentation::Presentation;
use super::table::{Field, Item, Table, list, words};
use crate::figures::Summary;
use crate::join::KeptSource;

const COMMIT_DIGITS: usize = 10;

impl Presentation<'_, '_> {
    /// The newest first. The programs of one file that have the same code share a row.
    pub fn history(&self) -> Option<Table> {
        let mut runs = Vec::from_iter(self.report.runs.iter().zip(&self.labels));
        runs.retain(|(run, _)| run.run.header.provenance != Default::default());
        runs.sort_by_key(|(run, _)| run.run.age);
        let alike = runs.chunk_by(|(a, _), (b, _)| {
            Arc::ptr_eq(&a.run.header, &b.run.header) && a.sources == b.sources
        });
        let rows = Vec::from_iter(alike.map(|runs| match (runs[0], runs.len() - 1) {
            ((run, label), 0) => row(label, run),
            ((run, label), more) => row(&format!("{label} and {more} more"), run),
        }));
        (!rows.is_empty()).then(|| Table { title: "History".to_owned(), rows })
    }
}

/// The copies lie together, so only the first is given by its path.
pub fn sources(run: &Summary) -> Field {
    let first = run.sources.iter().position(|source| source.copy.is_some());
    let item = |(at, KeptSource { name, copy }): (usize, &KeptSource)| Item {
        text: match copy {
            Some(copy) if Some(at) == first => copy.clone(),
            Some(_) => name.clone(),
            None => format!("{name} (its copy is missing)"),
        },
        file: copy.clone(),
    };
    list("sources", run.sources.iter().enumerate().map(item).collect())
}

fn row(label: &str, run: &Summary) -> Vec<Field> {
    let known = |heading, text: Option<String>| match text {
        Some(text) => words(heading, text),
        None => Field { text: None, ..words(heading, "") },
    };
    let commit = |hash: &str| {
        String::from_iter(hash.chars().take(COMMIT_DIGITS)) + if run.dirty { "-dirty" } else { "" }
    };
    vec![
        words("run", label),
        known("note", run.note.map(str::to_owned)),
        known("date (UTC)", run.date.map(|date| date.to_string())).means("when it began"),
        known("commit", run.commit.map(commit)).means("dirty: files differed from it"),
        sources(run).means("copies of its code"),
    ]
}
