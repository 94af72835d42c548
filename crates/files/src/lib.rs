//! Opens text as people save it, makes it safe to show, and replaces files whole.
//!
//! Every output of a command passes through one [`Guard`] before the work starts.
//!
//! This crate is internal and may change in any release. Use the command `bivalent`.

mod draft;
mod guard;
mod kind;
mod output;
mod place;
mod shown;
mod text;

pub use draft::remove_abandoned_drafts;
pub use guard::Guard;
pub use kind::{Kind, holds};
pub use output::{Edition, OutputFile};
pub use shown::{listed, printable};
pub use text::{decode, open_text, stoppable};
