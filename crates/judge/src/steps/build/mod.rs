//! Step 2: the programs of a run, and building one into a command.

mod compile;
mod fingerprint;
mod includes;
mod java;
mod language;
mod program;
mod roster;

pub use fingerprint::Code;
pub use program::{Program, Solver};
pub use roster::{Named, Roster, filled_command};
