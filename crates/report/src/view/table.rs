//! Tables of text, which the terminal and the page both show.

use std::io::{self, Write};

use bivalent_files::{listed, printable};
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

/// A value, with the heading and the alignment of its column.
pub struct Field {
    pub heading: String,
    /// What the column holds, for the page.
    pub meaning: &'static str,
    pub align: Align,
    /// `None` is shown as a dash, unless the whole column is so and is left out.
    pub text: Option<String>,
    /// How good the value is, from 0 to 1, for the page to colour it by.
    pub heat: Option<f64>,
    /// What the text lists, for the page to keep each item whole.
    pub items: Vec<Item>,
}

pub struct Item {
    pub text: String,
    /// The path of a file to link it to, from the current folder.
    pub file: Option<String>,
}

impl Field {
    pub(super) fn means(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }

    pub fn shown(&self) -> &str {
        self.text.as_deref().unwrap_or("-")
    }
}

pub fn words(heading: &str, text: impl ToString) -> Field {
    Field { align: Align::Left, ..number(heading, printable(&text.to_string())) }
}

pub fn number(heading: &str, text: impl ToString) -> Field {
    optional(heading, Some(text))
}

pub fn optional(heading: &str, text: Option<impl ToString>) -> Field {
    let text = text.map(|text| text.to_string());
    let (meaning, heat, items) = Default::default();
    Field { heading: printable(heading), meaning, align: Align::Right, text, heat, items }
}

pub fn list(heading: &str, items: Vec<Item>) -> Field {
    let text = words(heading, listed(items.iter().map(|item| &item.text)));
    Field { text: text.text.filter(|_| !items.is_empty()), items, ..text }
}

/// Rows that all have the same columns.
pub struct Table {
    pub title: String,
    pub rows: Vec<Vec<Field>>,
}

/// The rows without the columns that say nothing.
pub fn telling(rows: &[Vec<Field>]) -> Vec<Vec<&Field>> {
    let columns = 0..rows.first().map_or(0, Vec::len);
    let kept: Vec<_> =
        columns.filter(|&at| rows.iter().any(|row| row[at].text.is_some())).collect();
    rows.iter().map(|row| kept.iter().map(|&at| &row[at]).collect()).collect()
}

/// The rows under their headings, for a terminal.
pub fn aligned(rows: &[Vec<Field>]) -> String {
    let mut text = Vec::new();
    write_aligned(rows.iter(), &mut text).expect("memory takes every write");
    String::from_utf8(text).expect("the fields are text")
}

/// Goes through the rows twice, to measure and to write, so that none needs to be held.
pub fn write_aligned(
    rows: impl Iterator<Item: AsRef<[Field]>> + Clone,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Some(first) = rows.clone().next() else { return Ok(()) };
    // A column that says nothing gets no width, and is left out.
    let mut widths = vec![None; first.as_ref().len()];
    for row in rows.clone() {
        for (width, field) in widths.iter_mut().zip(row.as_ref()) {
            let own = field.text.as_ref().map(|text| text.width().max(field.heading.width()));
            *width = own.max(*width);
        }
    }
    let mut write_line = |row: &[Field], text: fn(&Field) -> &str| {
        let mut line = String::new();
        for (width, field) in widths.iter().zip(row) {
            let Some(width) = width else { continue };
            let gap = " ".repeat(width.saturating_sub(text(field).width()));
            match field.align {
                Align::Left => line.extend([text(field), &gap, "  "]),
                Align::Right => line.extend([&gap, text(field), "  "]),
            }
        }
        writeln!(out, "{}", line.trim_end())
    };
    write_line(first.as_ref(), |field| &field.heading)?;
    rows.into_iter().try_for_each(|row| write_line(row.as_ref(), Field::shown))
}
