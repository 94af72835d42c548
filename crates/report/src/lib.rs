//! Scores, ranks and compares the judge's runs, and shows the result as text, JSON, CSV or a page.
//!
//! Run files are read into parts, which [`join`] makes into runs. A [`Report`] holds every figure
//! of some runs, and a view only lays those out.
//!
//! This crate is internal and may change in any release. Use the command `bivalent`.

#![allow(missing_docs)]

mod best;
mod earlier;
mod figures;
mod join;
mod sources;
mod stored;
mod view;

pub use best::{BestScores, Relative};
pub use earlier::against_earlier;
pub use figures::{Against, Report};
pub use join::{Run, join};
pub use sources::{FiledPart, read_folder, read_parts, run_name};
pub use view::table::{Field, aligned, words};
pub use view::{Format, PAGE, write};
