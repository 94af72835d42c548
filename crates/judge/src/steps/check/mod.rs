//! Step 4: what is made of a solver's answer.
//!
//! A built-in problem checks its own. Any other has one of three ways for a whole run: compare
//! the [`Words`] with an answer, ask its [`Tools`], or take the score that the solver has [`Claimed`].

mod claimed;
mod dialect;
mod grade;
mod score;
mod tools;
mod words;

pub use claimed::Claimed;
pub use dialect::{Arbiter, REJECTIONS};
pub use grade::{Check, Grade, grade};
pub use score::Scale;
pub use tools::Tools;
pub use words::{Words, same_words};
