//! Step 1: the cases of a run, and writing one's input into a job's folder.

mod case;
mod files;
mod inputs;
mod job;
mod only;
mod pairs;
pub mod seeds;
mod tool;

pub use case::{Answer, Case, Made, NoVerdict, Origin, plain_text};
pub use files::find;
pub use inputs::{Inputs, load, malformed};
pub use job::{Job, Ran};
pub use only::picked;
pub use pairs::{SOURCES_FOLDER, answer_by_template, is_kept, receipt_of};
pub use tool::Tool;
