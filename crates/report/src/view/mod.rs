//! The forms that a report is shown in.

mod boards;
mod case_data;
mod export;
mod history;
mod html;
mod labels;
mod lead;
mod link;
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
use std::path::Path;

use crate::Report;
pub use html::PAGE;

#[derive(Clone, Copy)]
pub enum Format<'a> {
    Text {
        lists_cases: bool,
    },
    Json,
    Csv,
    /// Its links start from the `folder` that it is to lie in.
    Page {
        folder: &'a Path,
    },
}

/// Writes as it goes, so that no view holds a second copy of the results. `out` should be buffered.
pub fn write(report: &Report, format: Format, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Text { lists_cases } => text::write(report, lists_cases, out)?,
        Format::Json => export::json(report, out)?,
        Format::Csv => export::csv(report, out)?,
        Format::Page { folder } => html::write(report, folder, out)?,
    }
    out.flush()
}
