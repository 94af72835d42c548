//! `bivalent init` and `bivalent run`: the judge, with its flags kept in `bivalent.toml`.

pub mod init;
mod project;
pub mod run;

pub use project::Project;
