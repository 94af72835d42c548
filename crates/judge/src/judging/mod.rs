//! Making a run: taking every case of every program along the steps.

mod agenda;
mod grade;
mod observer;
mod plan;
mod shrink;
mod whole_run;

pub use observer::Observer;
pub use shrink::Shrunk;
pub use whole_run::{Finished, RUNS_FOLDER, judge};
