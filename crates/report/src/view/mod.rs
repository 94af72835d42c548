//! The forms that a report is shown in.

mod case_data;
mod export;
mod history;
mod html;
mod labels;
mod lead;
mod numbers;
mod plot;
mod plots;
mod presentation;
mod relative;
pub mod rows;
mod sweep;
pub mod table;
mod text;

use std::io::{self, Write};

use crate::Report;
pub use html::PAGE;

#[derive(Clone, Copy)]
pub enum Format {
    Text { lists_cases: bool },
    Json,
    Csv,
    Page,
}

/// Writes as it goes, so that no view holds a second copy of the results. `out` should be buffered.
pub fn write(report: &Report, format: Format, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Text { lists_cases } => text::write(report, lists_cases, out)?,
        Format::Json => export::json(report, out)?,
        Format::Csv => export::csv(report, out)?,
        Format::Page => html::write(report, out)?,
    }
    out.flush()
}
