//! A report as tables of text, which the terminal and the page both show.

use bivalent_judge::report::{By, Comparison, Report, Tally, listed};
use bivalent_judge::run::Problem;
use comfy_table::{CellAlignment, presets};

use crate::console::printable;

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

/// A value, with the heading and the alignment of its column.
pub struct Field {
    pub heading: &'static str,
    pub align: Align,
    pub text: String,
}

pub fn words(heading: &'static str, text: impl ToString) -> Field {
    Field { heading, align: Align::Left, text: printable(&text.to_string()) }
}

pub fn number(heading: &'static str, text: impl ToString) -> Field {
    Field { heading, align: Align::Right, text: text.to_string() }
}

/// Rows that all have the same columns.
pub struct Table {
    pub title: String,
    pub rows: Vec<Vec<Field>>,
}

/// The rows under their headings, for a terminal.
pub fn aligned(rows: &[Vec<Field>]) -> String {
    let Some(first) = rows.first() else { return String::new() };
    let mut table = comfy_table::Table::new();
    table.load_preset(presets::NOTHING).set_header(first.iter().map(|field| field.heading));
    table.add_rows(rows.iter().map(|row| row.iter().map(|field| &field.text)));
    for (column, field) in table.column_iter_mut().zip(first) {
        column.set_padding((0, 2));
        if field.align == Align::Right {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

fn or_dash<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or("-".to_owned(), show)
}

/// A whole number with commas between its thousands.
pub fn grouped(value: f64) -> String {
    let digits = indicatif::HumanCount(value.abs().round() as u64);
    format!("{}{digits}", if value.round() < 0.0 { "-" } else { "" })
}

fn signed(value: f64) -> String {
    format!("{}{}", if value.round() > 0.0 { "+" } else { "" }, grouped(value))
}

pub fn verdicts(tally: &Tally) -> String {
    let counts = tally.verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}"));
    counts.collect::<Vec<_>>().join(", ")
}

/// A row of `names` and a tally.
pub fn row(mut names: Vec<Field>, tally: &Tally, problem: Problem) -> Vec<Field> {
    names.push(number("cases", tally.cases));
    if problem == Problem::Knights {
        names.extend([
            number("score", or_dash(tally.score, grouped)),
            number("knights", grouped(tally.total as f64)),
            number("= record", tally.records_matched),
            number("> record", tally.records_beaten),
            number("optimal", tally.optimal),
        ]);
    }
    names.extend([
        number("worst s", or_dash(tally.worst_seconds, |seconds| format!("{seconds:.3}"))),
        number("worst MB", or_dash(tally.worst_memory_mb, |memory| format!("{memory:.1}"))),
        words("verdicts", verdicts(tally)),
    ]);
    names
}

pub fn comparison_row(comparison: &Comparison) -> Vec<Field> {
    let percent = |[low, high]: [f64; 2]| format!("{:.0}% to {:.0}%", low * 100.0, high * 100.0);
    let points = |[low, high]: [f64; 2]| format!("{} to {}", signed(low), signed(high));
    vec![
        words("run", comparison.run),
        number("shared", comparison.shared),
        number("wins", comparison.wins),
        number("losses", comparison.losses),
        number("ties", comparison.ties),
        number("win share (95%)", or_dash(comparison.win_share_interval, percent)),
        number("score change", or_dash(comparison.difference, signed)),
        number("change (95%)", or_dash(comparison.difference_interval, points)),
    ]
}

/// What a comparison does not count.
pub fn left_out(comparison: &Comparison) -> Vec<String> {
    let Comparison { run, baseline, only_in_run, only_in_baseline, .. } = comparison;
    let sides = [(run, baseline, only_in_run), (baseline, run, only_in_baseline)];
    let sides = sides.into_iter().filter(|(.., cases)| !cases.is_empty());
    let note = |(one, other, cases)| {
        format!("Left out, as in {one} but not in {other}: {}.", listed(cases))
    };
    sides.map(note).collect()
}

pub fn tables(report: &Report) -> Vec<Table> {
    let Report { problem, runs, comparisons, .. } = report;
    let rows = runs.iter().map(|run| row(vec![words("run", run.name)], &run.tally, *problem));
    let mut tables = vec![Table { title: format!("Runs on {problem}"), rows: rows.collect() }];
    if let Some(Comparison { baseline, .. }) = comparisons.first() {
        let title = printable(&format!("Against {baseline}"));
        tables.push(Table { title, rows: comparisons.iter().map(comparison_row).collect() });
    }
    tables.extend(runs[0].by.keys().map(|&by| band_table(report, by)));
    tables
}

fn band_table(report: &Report, by: By) -> Table {
    let mut rows = Vec::new();
    for name in by.bands() {
        for run in &report.runs {
            for band in run.by[&by].iter().filter(|band| band.band == name) {
                let names = vec![words(by.name(), &name), words("run", run.name)];
                rows.push(row(names, &band.tally, report.problem));
            }
        }
    }
    Table { title: format!("By {}", by.name()), rows }
}

pub fn notes(report: &Report) -> Vec<String> {
    let notes = report.notes.iter().cloned().chain(report.comparisons.iter().flat_map(left_out));
    notes.map(|note| printable(&note)).collect()
}

pub fn text(report: &Report) -> String {
    let tables = tables(report).into_iter();
    let mut blocks: Vec<_> =
        tables.map(|table| table.title + "\n" + &aligned(&table.rows)).collect();
    blocks.push(notes(report).into_iter().map(|note| note + "\n").collect());
    blocks.join("\n").trim_end().to_owned() + "\n"
}
