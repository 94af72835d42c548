//! Step 5: writing a result to the run file, and keeping a case's files and a solver's code.

pub mod code;
pub mod keep;
mod locked_file;
mod migration;
pub mod numbered;
pub mod restore;
pub mod resume;
pub mod run_file;
pub mod worst;
