//! Runs other people's solvers under limits, and stores the runs.
//! No solver is known here.
//!
//! A *case* is one seed or input file, and a *program* one solver. A *run* is the results of all
//! programs on all cases, which [`judging::judge`] makes and a run file holds. A *task* is one
//! start of one process, and a *job* does one task at a time. A *tool* is a program of the
//! problem's own, such as its checker.
//!
//! Each module below knows only those before it, as `tests/layers.rs` checks.
//!
//! This crate is internal and may change in any release. Use the command `bivalent`.

// What a run consists of.
pub mod provenance;

pub mod run;

// What the steps work with.
mod support;

pub mod secrets;

pub mod process;

pub mod messages;

mod sandbox;

pub mod records;

// A case's way: find, build, execute, check, store.
mod steps;

// What the user asks for.
pub mod settings;

// Each problem's choice for each step.
pub mod problems;

// Taking every case along that way.
pub mod repeat;

pub mod judging;

pub use steps::find::seeds;
pub use steps::store::worst::{WORST_BOARDS, share_of_record};
pub use steps::store::{keep, run_file};
