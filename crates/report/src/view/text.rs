//! A report for a terminal.

use std::io::{self, Write};

use super::labels::ELLIPSIS;
use super::presentation::Presentation;
use super::rows;
use super::table::{Table, words, write_aligned};
use crate::figures::{CaseRow, Report};

pub fn write(report: &Report, lists_cases: bool, out: &mut dyn Write) -> io::Result<()> {
    let presentation = Presentation::new(report);
    let runs = presentation.runs();
    writeln!(out, "{}", runs.title)?;
    write_aligned(runs.rows.iter(), out)?;
    let work = presentation.leaders_work();
    let work = work.iter().map(|field| format!("{}: {}", field.heading, field.shown()));
    paragraph(&Vec::from_iter(presentation.lead().into_iter().chain(work)), out)?;
    let tables = presentation
        .sweeps()
        .into_iter()
        .chain(presentation.comparisons())
        .chain(presentation.history());
    for one in tables.chain(presentation.bands()) {
        table(&one, out)?;
    }
    if lists_cases && report.runs.iter().any(|run| run.tally.cases > 0) {
        let mut cases = report.cases();
        cases.iter_mut().for_each(|rows| rows.sort_by_key(|row| row.turn));
        writeln!(out, "\n{}", presentation.cases_title())?;
        let line =
            |row: &CaseRow| rows::case(&presentation.labels[row.run_index], row, report.problem);
        write_aligned(cases.iter().flatten().map(line), out)?;
    }
    table(&full_names(&presentation), out)?;
    paragraph(&presentation.notes(), out)
}

fn table(Table { title, rows }: &Table, out: &mut dyn Write) -> io::Result<()> {
    if !rows.is_empty() {
        writeln!(out, "\n{title}")?;
    }
    write_aligned(rows.iter(), out)
}

fn paragraph(lines: &[String], out: &mut dyn Write) -> io::Result<()> {
    if lines.is_empty() { Ok(()) } else { writeln!(out, "\n{}", lines.join("\n")) }
}

/// The full name behind each label that was cut.
fn full_names(Presentation { labels, report, .. }: &Presentation) -> Table {
    let cut = labels.iter().zip(&report.runs).filter(|(label, _)| label.contains(ELLIPSIS));
    let rows = cut.map(|(label, run)| vec![words("run", label), words("full name", run.name)]);
    Table { title: "Names".to_owned(), rows: rows.collect() }
}
