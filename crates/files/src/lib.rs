//! Opens text as people save it, and replaces files whole.
//!
//! This crate is internal and may change in any release. Use the command `bivalent`.

mod output;
mod text;

pub use output::OutputFile;
pub use text::{decode, open_text};
