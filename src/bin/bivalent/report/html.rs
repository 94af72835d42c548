//! A report as one page, with no script and nothing to fetch.

use bivalent_judge::report::{By, Report};
use bivalent_judge::run::{Judged, Problem};

use super::plot::{self, Plot, Point};
use super::tables::{self, Align, Field, Table};
use crate::console::printable;

const STYLE: &str = include_str!("style.css");

/// Text that stays text, in an element or an attribute.
pub fn escaped(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn page(report: &Report) -> String {
    let mut tables = tables::tables(report).into_iter().map(table);
    let overview: String = tables.by_ref().take(1 + report.comparisons.len().min(1)).collect();
    let bands: String = tables.collect();
    let note = |note: &String| format!("<p class=\"note\">{}</p>\n", escaped(note));
    let notes: String = tables::notes(report).iter().map(note).collect();
    let (legend, plots, problem) = (legend(report), plots(report), report.problem);
    format!(
        "<!doctype html>
<html lang=\"en\">
<meta charset=\"utf-8\">
<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">
<title>Bivalent report: {problem}</title>
<style>\n{STYLE}</style>
<h1>Bivalent report</h1>
{overview}{notes}<h2>Case by case</h2>
<ul class=\"legend\">\n{legend}</ul>
<div class=\"plots\">\n{plots}</div>
{bands}</html>
"
    )
}

fn table(Table { title, rows }: Table) -> String {
    let cell = |tag, field: &Field, text: &str| {
        let class = if field.align == Align::Right { " class=\"number\"" } else { "" };
        format!("<{tag}{class}>{}</{tag}>", escaped(text))
    };
    let headings = rows.first().into_iter().flatten().map(|field| cell("th", field, field.heading));
    let line = |row: &Vec<Field>| row.iter().map(|field| cell("td", field, &field.text)).collect();
    let lines = [headings.collect::<String>()].into_iter().chain(rows.iter().map(line));
    let body: String = lines.map(|cells| format!("<tr>{cells}</tr>\n")).collect();
    format!("<h2>{}</h2>\n<div class=\"table\"><table>\n{body}</table></div>\n", escaped(&title))
}

fn legend(report: &Report) -> String {
    let key = |mark: String, text: String| {
        format!("<li><svg viewBox=\"-7 -7 14 14\" aria-hidden=\"true\">{mark}</svg>{text}</li>\n")
    };
    let runs = report.runs.iter().enumerate().map(|(series, run)| {
        let text =
            format!("{} <code>{}</code>", escaped(run.name), escaped(&run.command.join(" ")));
        key(plot::mark(series, false, [0.0; 2], ""), text)
    });
    runs.chain([key(plot::mark(0, true, [0.0; 2], ""), "not accepted".to_owned())]).collect()
}

fn plots(report: &Report) -> String {
    type Measure = fn(&Judged, Option<f64>) -> Option<f64>;
    let score: Measure = |_, share| share;
    let time: Measure = |result, _| Some(result.seconds);
    let memory: Measure = |result, _| result.peak_memory_mb;
    let all = [
        ("Squared relative score", score, By::Density),
        ("Squared relative score", score, By::Size),
        ("Seconds", time, By::Size),
        ("Peak memory in MB", memory, By::Size),
    ];
    // A trees file only passes or fails, and the files' sizes span many powers of ten.
    let is_trees = report.problem == Problem::Trees;
    let draw = |&(title, measure, by): &(&'static str, Measure, By)| {
        let mut points = Vec::new();
        for (series, run) in report.runs.iter().enumerate() {
            for &(result, share) in &run.points {
                let Judged { case, verdict, score, seconds, .. } = result;
                points.extend(measure(result, share).map(|y| Point {
                    x: by.measure(&result.shape),
                    y,
                    series,
                    has_failed: !result.is_accepted(),
                    label: format!(
                        "{}, case {case}: {verdict}, score {score}, {seconds} s",
                        run.name
                    ),
                }));
            }
        }
        let across = if by == By::Size { "cells" } else { by.name() };
        Plot { title, across, is_logarithmic: is_trees, points }.figure()
    };
    all[if is_trees { 2 } else { 0 }..].iter().map(draw).collect()
}
