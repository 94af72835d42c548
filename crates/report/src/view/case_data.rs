//! The table of cases, packed as JSON for the page's script, `page/cases.js`.
//!
//! A hundred runs of 2,000 cases must fit in about 10 MB, even if all fail. So a result is a short
//! array, each text is stored once, and a run's commands share their two ends.

use std::collections::HashMap;
use std::io::{self, Write};

use bivalent_files::printable;
use serde_json::{Value, json};

use super::presentation::Presentation;
use crate::figures::{CaseRow, Summary};

/// Past this many bytes of different reasons, or of data, the oldest runs go without theirs.
const TEXT_BYTES: usize = 1_500_000;
const NO_REASON: &str =
    "The page has no room for this reason: `bivalent report --cases` prints it.";
const NO_DATA: &str = "The page has no room for these data: `bivalent report --csv` prints them.";

/// Texts by number.
#[derive(Default)]
struct Texts {
    numbers: HashMap<String, usize>,
    list: Vec<String>,
    bytes: usize,
}

impl Texts {
    fn number(&mut self, text: &str) -> usize {
        if let Some(&number) = self.numbers.get(text) {
            return number;
        }
        self.bytes += embedded(&json!(text)).len();
        self.numbers.insert(text.to_owned(), self.list.len());
        self.list.push(text.to_owned());
        self.list.len() - 1
    }

    /// The number of `text`, or of `excuse` if there is no room for it.
    fn within_room(&mut self, text: &str, excuse: &str) -> usize {
        let fits = self.bytes < TEXT_BYTES || self.numbers.contains_key(text);
        self.number(if fits { text } else { excuse })
    }
}

/// The reason, and below it the rows of a grid.
fn reason(row: &CaseRow) -> String {
    let grid = row.result.grid.iter().map(String::as_str);
    let lines = [row.reason().unwrap_or_default()].into_iter().chain(grid);
    Vec::from_iter(lines.map(printable)).join("\n")
}

fn data(row: &CaseRow) -> String {
    let pairs = row.result.data.iter().map(|(name, value)| format!("{name} = {value}"));
    printable(&Vec::from_iter(pairs).join(", "))
}

pub fn write(
    presentation: &Presentation,
    cases: &[Vec<CaseRow>],
    out: &mut dyn Write,
) -> io::Result<()> {
    let [mut verdicts, mut reasons, mut all_data, mut middles] = <[Texts; 4]>::default();
    // A result ends before its last zeros, so no text is number 0.
    for texts in [&mut reasons, &mut all_data, &mut middles] {
        texts.number("");
    }
    let mut newest_first = Vec::from_iter(cases.iter().flatten());
    newest_first.sort_by_key(|row| row.turn);
    let mut ends = vec![None::<Ends>; presentation.labels.len()];
    for row in newest_first {
        reasons.within_room(&reason(row), NO_REASON);
        all_data.within_room(&data(row), NO_DATA);
        let command = row.repeat();
        ends[row.run_index].get_or_insert_with(|| Ends::of(&command)).narrow(&command);
    }

    let mut result = |row: &CaseRow| {
        let verdict = verdicts.number(&row.result.verdict.to_string());
        let mut fields =
            vec![json!(row.run_index), json!(verdict), short(Some(row.result.seconds))];
        fields.extend(
            ends[row.run_index].as_ref().map(|it| json!(middles.number(it.middle(&row.repeat())))),
        );
        if row.result.is_accepted() {
            // The loss is in thousandths of a percent.
            fields.extend([row.score(), row.loss.map(|it| (it * 1e5).round())].map(short));
        }
        let texts = [
            reasons.within_room(&reason(row), NO_REASON),
            all_data.within_room(&data(row), NO_DATA),
        ];
        let used = texts.iter().rposition(|&number| number != 0).map_or(0, |last| last + 1);
        fields.extend(texts[..used].iter().map(|number| json!(number)));
        fields
    };
    write!(out, "[[")?;
    for (at, rows) in cases.iter().enumerate() {
        let (first, results) = (&rows[0], Vec::from_iter(rows.iter().map(&mut result)));
        let (name, size) = (printable(&first.result.case.to_string()), first.result.shape.size);
        let case =
            json!([name, size, short(first.known_best()), first.known_loss().is_some(), results]);
        writeln!(out, "{}{}", if at == 0 { "" } else { "," }, embedded(&case))?;
    }
    let texts = json!({
        "runs": presentation.labels,
        "turns": Vec::from_iter(presentation.report.runs.iter().map(Summary::turn)),
        "ends": Vec::from_iter(ends.iter().map(|ends| ends.as_ref().map_or(["", ""], Ends::both))),
        "verdicts": verdicts.list,
        "reasons": reasons.list,
        "data": all_data.list,
        "middles": middles.list,
    });
    write!(out, "],{}]", embedded(&texts))
}

/// JSON that cannot end the element that holds it.
fn embedded(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// 15, and not 15.0.
fn short(number: Option<f64>) -> Value {
    match number {
        Some(whole) if whole == whole as i64 as f64 => json!(whole as i64),
        other => json!(other),
    }
}

/// What some texts all begin and end with. The two ends overlap in none of them.
#[derive(Clone)]
struct Ends {
    first: String,
    /// In bytes, as are the others.
    start: usize,
    end: usize,
    shortest: usize,
}

impl Ends {
    fn of(text: &str) -> Self {
        Self { first: text.to_owned(), start: text.len(), end: text.len(), shortest: text.len() }
    }

    fn narrow(&mut self, text: &str) {
        let shared_bytes = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
            pairs.take_while(|(a, b)| a == b).map(|(letter, _)| letter.len_utf8()).sum()
        };
        self.start = self.start.min(shared_bytes(&mut text.chars().zip(self.first.chars())));
        self.end =
            self.end.min(shared_bytes(&mut text.chars().rev().zip(self.first.chars().rev())));
        self.shortest = self.shortest.min(text.len());
    }

    fn both(&self) -> [&str; 2] {
        let earliest = self.first.len() - self.end.min(self.shortest - self.start);
        let end = (earliest..).find_map(|from| self.first.get(from..)).unwrap_or_default();
        [&self.first[..self.start], end]
    }

    fn middle<'t>(&self, text: &'t str) -> &'t str {
        let [start, end] = self.both();
        &text[start.len()..text.len() - end.len()]
    }
}
