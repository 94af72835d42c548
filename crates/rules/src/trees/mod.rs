//! Tree friends: paintings, the contest's files, the checker and the generator.

mod aligned;
mod answers;
mod cases;
mod check;
mod check_file;
mod generate;
mod landscapes;
mod lines;
mod painting;
mod random;
#[cfg(test)]
mod tests;

pub use answers::{Answer, Answers};
pub use cases::Cases;
pub use check::{Fault, check, faults, fullest};
pub use check_file::{Verdict, check_file};
pub use generate::{Family, GenerateError, Recipe, Verdicts, suite};
pub use lines::CaseError;
pub use painting::{Painting, Plot, Size};

/// The most rows, and the most columns, that a painting may have.
pub const MAX_SIDE: usize = 10_000;
