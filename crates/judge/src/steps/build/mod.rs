//! Step 2: the programs of a run, and building one into a command.

pub mod cargo;
mod compile;
mod contest;
mod fingerprint;
mod includes;
mod java;
mod language;
mod prepare;
mod program;
mod roster;

pub use contest::Contest;
pub use fingerprint::Code;
pub use language::is_source;
pub use prepare::{prepare, staleness};
pub use program::{Program, Solver};
pub use roster::{Named, Roster, filled_command};
