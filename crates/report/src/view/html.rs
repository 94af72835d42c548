//! A report as one page, with nothing to fetch.

use std::io::{self, Write};
use std::path::Path;

use bivalent_files::{Kind, listed, printable};

use super::boards::worst_boards;
use super::link::address;
use super::plots::plots;
use super::presentation::Presentation;
use super::table::{Align, Field, Item, Table, telling};
use super::{case_data, plot};
use crate::figures::{Against, CaseRow, Report};
use crate::stored::{Direction, Problem, quoted};

const SCRIPT: &str = include_str!("../../page/cases.js");
const STACKING: &str = include_str!("../../page/stacking.js");
const STYLE: &str = include_str!("../../page/style.css");
/// A longer table, or legend, starts folded.
const MOST_OPEN_ROWS: usize = 20;

/// What this module makes, and so may replace.
pub const PAGE: Kind = Kind {
    name: "a page of `bivalent report`",
    begins: |head| String::from_utf8_lossy(head).contains("\n<title>Bivalent report: "),
};

/// Text that stays text, in an element or an attribute.
pub fn escaped(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn write(report: &Report, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    let (presentation, cases, problem) =
        (Presentation::new(report), report.cases(), report.problem);
    let paragraph = |class, text: &str| format!("<p class=\"{class}\">{}</p>\n", escaped(text));
    let lead: String = presentation.lead().iter().map(|lead| paragraph("lead", lead)).collect();
    let line = |field: &Field| {
        format!("<p class=lead>{}: {}</p>\n", escaped(&field.heading), content(field, folder))
    };
    let work: String = presentation.leaders_work().iter().map(line).collect();
    let table = |one, is_open| table(one, is_open, folder);
    let runs = table(presentation.runs(), true);
    let folding = |one: Table| {
        let is_open = one.rows.len() <= MOST_OPEN_ROWS;
        table(one, is_open)
    };
    let sweeps: String = presentation.sweeps().into_iter().map(|grid| table(grid, true)).collect();
    let comparisons = presentation.comparisons().map(folding).unwrap_or_default();
    let history = presentation.history().map(folding).unwrap_or_default();
    let bands: String = presentation.bands().map(folding).collect();
    let notes: String = presentation.notes().iter().map(|note| paragraph("note", note)).collect();
    let (legend, plots) = (legend(&presentation), plots(&presentation, &cases));
    let boards =
        worst_boards(&presentation).map(|(title, content)| section(&title, true, &content));
    let boards = boards.unwrap_or_default();
    let case_table = case_table(&presentation, &cases);
    write!(
        out,
        "<!doctype html>
<html lang=\"en\">
<meta charset=\"utf-8\">
<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">
<title>Bivalent report: {problem}</title>
<link rel=\"icon\" href=\"data:,\">
<style>\n{STYLE}</style>
<h1>Bivalent report</h1>
{lead}{work}{sweeps}{runs}{comparisons}{notes}{history}{case_table}{boards}{legend}<h2>Plots</h2>
<div class=\"plots\">\n{plots}</div>
{bands}<script type=\"application/json\" id=\"data\">"
    )?;
    case_data::write(&presentation, &cases, out)?;
    for script in [SCRIPT, STACKING] {
        write!(out, "</script>\n<script type=\"module\">\n{script}")?;
    }
    writeln!(out, "</script>\n</html>")
}

fn section(title: &str, is_open: bool, content: &str) -> String {
    let (title, open) = (escaped(title), if is_open { " open" } else { "" });
    format!("<details{open}><summary><h2>{title}</h2></summary>\n{content}</details>\n")
}

/// A field for a page in `folder`. No line breaks within an item, where it would part a count from
/// its verdict.
fn content(field: &Field, folder: &Path) -> String {
    let item = |Item { text, file }: &Item| match file
        .as_ref()
        .and_then(|it| address(it.as_ref(), folder))
    {
        Some(address) => format!("<a class=item href=\"{address}\">{}</a>", escaped(text)),
        None => format!("<span class=item>{}</span>", escaped(text)),
    };
    if field.items.is_empty() {
        escaped(field.shown())
    } else {
        listed(field.items.iter().map(item))
    }
}

fn table(Table { title, rows }: Table, is_open: bool, folder: &Path) -> String {
    let rows = telling(&rows);
    let class = |field: &Field| match (field.align, field.heading.as_str()) {
        (Align::Right, _) => " class=number",
        (Align::Left, "run") => " class=run",
        (Align::Left, "date (UTC)" | "commit") => " class=stamp",
        (Align::Left, "note" | "sources") => " class=prose",
        (Align::Left, _) => "",
    };
    let heading = |field: &&Field| {
        format!("<th{}>{}<small>{}</small>", class(field), escaped(&field.heading), field.meaning)
    };
    let cell = |field: &&Field| {
        let heat = field.heat.map(|heat| format!(" style=--heat:{heat:.2}")).unwrap_or_default();
        format!("<td{}{heat}>{}", class(field), content(field, folder))
    };
    let headings: String = rows.first().into_iter().flatten().map(heading).collect();
    let line = |row: &Vec<&Field>| format!("<tr>{}\n", row.iter().map(cell).collect::<String>());
    let body: String = rows.iter().map(line).collect();
    let content =
        format!("<div class=table><table><thead><tr>{headings}<tbody>\n{body}</table></div>\n");
    section(&title, is_open, &content)
}

/// The frame that the script fills. A heading's `data-key` names a field of the script's rows.
fn case_table(presentation: &Presentation, cases: &[Vec<CaseRow>]) -> String {
    let report = presentation.report;
    let (score, best, loss) = match (report.problem, report.direction) {
        (Problem::Knights, _) => {
            ("knights placed", "the record or best run", "1 − (score / best)²")
        }
        (_, Direction::Maximize) => ("raw; higher is better", "of the runs", "1 − score / best"),
        (_, Direction::Minimize) => ("raw; lower is better", "of the runs", "1 − best / score"),
    };
    let (best, loss) = match report.against {
        Against::Places => ("of the runs", "the part of the runs ahead"),
        _ => (best, loss),
    };
    let size = if report.problem == Problem::Custom { "bytes of input" } else { "cells" };
    let mut columns =
        vec![("case", "seed or file"), ("run", ""), ("verdict", "details and command are below")];
    if report.problem != Problem::Trees {
        let is_related = cases.iter().flatten().any(|row| row.known_loss().is_some());
        columns.extend(is_related.then_some(("loss", loss)));
        columns.push(("score", score));
        columns.extend(is_related.then_some(("best", best)));
    }
    columns.extend([("seconds", "wall clock"), ("size", size)]);
    let heading = |(key, meaning): &(&str, &str)| {
        format!("<th data-key={key}><button type=button>{key}</button><small>{meaning}</small>")
    };
    let headings: String = columns.iter().map(heading).collect();
    let content = format!(
        "<noscript><p class=note>This table needs JavaScript. <code>bivalent report --cases</code> prints it.</p></noscript>
<div class=filters>
<label>Find <input id=find type=search autocomplete=off placeholder=\"case, verdict, reason or data\"></label>
<label>Run <select id=run autocomplete=off><option value=\"\">all</select></label>
<label>Verdict <select id=verdict autocomplete=off><option value=\"\">all<option value=failed>any failure</select></label>
</div>
<div class=table><table id=cases><thead><tr>{headings}<tbody id=rows></table></div>
<p class=note><span id=count role=status></span> <button type=button id=more hidden>Show more</button></p>
"
    );
    section(&presentation.cases_title(), true, &content)
}

fn legend(Presentation { report, labels, .. }: &Presentation) -> String {
    let key = |mark: String, text: String| {
        format!("<li><svg viewBox=\"-7 -7 14 14\" aria-hidden=\"true\">{mark}</svg>{text}</li>\n")
    };
    let mark = |series, has_failed| plot::mark(series, labels.len(), has_failed, [0.0; 2], "");
    let runs = report.runs.iter().enumerate().map(|(series, run)| {
        let (label, name) = (escaped(&labels[series]), escaped(run.name));
        let name = if name == label { String::new() } else { format!(" is {name}") };
        let command =
            escaped(&Vec::from_iter(run.run.command().iter().map(|word| quoted(word))).join(" "));
        key(mark(series, false), format!("<b>{label}</b>{name} <code>{command}</code>"))
    });
    let keys: String = runs.chain([key(mark(0, true), "not accepted".to_owned())]).collect();
    let list = format!("<ul class=\"legend\">\n{keys}</ul>\n");
    section("Names and marks", labels.len() <= MOST_OPEN_ROWS, &list)
}
