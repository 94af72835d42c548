//! Knights and pawns: place as many knights as possible so that each attacks exactly two pieces.
//!
//! ```
//! use bivalent::knights::{Options, check, generate, solve};
//!
//! let board = generate(1)?.board;
//! let solution = solve(&board, Options::new().effort(50))?;
//! assert_eq!(check(&board, &solution.placement), Ok(15));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use bivalent_knights::{Backend, MAX_THREADS, Options, Progress, Solution, SolveError, solve};
pub use bivalent_rules::knights::{
    Board, Fault, GenerateError, Generated, MAX_SIDE, Placement, Recipe, Rejection, check, generate,
};

use crate::FormatError;

/// The contest's method: takes rows of `P` and `.`, and returns rows of `K` and `.` within 10 s.
pub fn place_knights<Row: AsRef<str>>(rows: &[Row]) -> Result<Vec<String>, FormatError> {
    let solution = solve(&Board::from_rows(rows)?, Options::new());
    Ok(solution.expect("the default options fit every board").placement.rows())
}
