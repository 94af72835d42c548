//! A report for other programs: JSON, and CSV for spreadsheets.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use bivalent_files::printable;
use serde::{Serialize, Serializer};

use crate::figures::{CaseRow, Report};
use crate::stored::{CaseName, Datum, Shape, Verdict, whole_if_possible};

const COLUMNS: [&str; 15] = [
    "case",
    "run",
    "verdict",
    "score",
    "best",
    "loss",
    "seconds",
    "cpu_seconds",
    "peak_memory_mb",
    "height",
    "width",
    "size",
    "density",
    "reason",
    "repeat",
];

/// A row of `cases` in the JSON, and of the CSV.
#[derive(Serialize)]
struct Row<'a> {
    case: &'a CaseName,
    run: &'a str,
    verdict: Verdict,
    #[serde(serialize_with = "optional_number")]
    score: Option<f64>,
    #[serde(serialize_with = "optional_number")]
    best: Option<f64>,
    loss: Option<f64>,
    seconds: f64,
    cpu_seconds: Option<f64>,
    peak_memory_mb: Option<f64>,
    reason: Option<&'a str>,
    repeat: String,
    #[serde(flatten)]
    shape: Shape,
    data: &'a BTreeMap<String, Datum>,
}

impl<'a> Row<'a> {
    fn of(row: &'a CaseRow) -> Self {
        let result = row.result;
        Self {
            case: &result.case,
            run: &row.run.name,
            verdict: result.verdict,
            score: row.score(),
            best: row.best,
            loss: row.loss,
            seconds: result.seconds,
            cpu_seconds: result.cpu_seconds,
            peak_memory_mb: result.peak_memory_mb,
            reason: row.reason(),
            repeat: row.repeat(),
            shape: result.shape,
            data: &result.data,
        }
    }
}

fn optional_number<S: Serializer>(number: &Option<f64>, out: S) -> Result<S::Ok, S::Error> {
    match number {
        Some(number) => whole_if_possible(number, out),
        None => out.serialize_none(),
    }
}

#[derive(Serialize)]
struct Whole<'r, 'a> {
    #[serde(flatten)]
    report: &'r Report<'a>,
    #[serde(serialize_with = "all_rows")]
    cases: Vec<Vec<CaseRow<'a>>>,
}

fn all_rows<S: Serializer>(cases: &[Vec<CaseRow>], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(cases.iter().flatten().map(Row::of))
}

pub fn json(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let whole = Whole { report, cases: report.cases() };
    whole.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Inert))?;
    writeln!(out)
}

/// Compact JSON, in which no string can steer a terminal.
struct Inert;

impl serde_json::ser::Formatter for Inert {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|letter| match printable(&letter.to_string()) {
            shown if shown.starts_with('\\') => write!(out, "\\u{:04x}", u32::from(letter)),
            shown => out.write_all(shown.as_bytes()),
        })
    }
}

pub fn csv(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let cases = report.cases();
    let rows = || cases.iter().flatten();
    let mut data = BTreeSet::new();
    data.extend(rows().flat_map(|row| row.result.data.keys()));
    // Quotes keep a text whole where a spreadsheet splits at semicolons too.
    let mut out =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(out);
    let data_columns = data.iter().map(|name| text(&format!("data.{name}")));
    out.write_record(COLUMNS.map(String::from).into_iter().chain(data_columns)).map_err(cause)?;
    for row in rows().map(Row::of) {
        let datum = |&name: &&String| match row.data.get(name) {
            Some(Datum::Text(words)) => text(words),
            other => other.map(Datum::to_string).unwrap_or_default(),
        };
        out.write_record(fields(&row).into_iter().chain(data.iter().map(datum))).map_err(cause)?;
    }
    out.flush()
}

/// The failed write itself, so that a closed pipe is known for one.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

fn fields(row: &Row) -> [String; COLUMNS.len()] {
    let number = |number: Option<f64>| number.map(|number| number.to_string()).unwrap_or_default();
    [
        match row.case {
            CaseName::Seed(seed) => seed.to_string(),
            CaseName::File(name) => text(name),
        },
        text(row.run),
        row.verdict.to_string(),
        number(row.score),
        number(row.best),
        number(row.loss),
        row.seconds.to_string(),
        number(row.cpu_seconds),
        number(row.peak_memory_mb),
        row.shape.height.to_string(),
        row.shape.width.to_string(),
        row.shape.size.to_string(),
        row.shape.density.to_string(),
        text(row.reason.unwrap_or_default()),
        text(&row.repeat),
    ]
}

/// A user's text, behind an apostrophe if a spreadsheet would take it for a formula.
fn text(words: &str) -> String {
    let is_formula = words.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{}", if is_formula { "'" } else { "" }, printable(words))
}
