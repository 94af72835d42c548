//! Tree friends: plant trees so that every tree has at least two trees beside it.
//!
//! One grid is solved by [`solve`] and checked by [`check`]:
//!
//! ```
//! use bivalent::Cell;
//! use bivalent::trees::{Fault, Painting, check, solve};
//!
//! let case = Painting::from_rows(&["^..", "..#"])?;
//! let answer = solve(&case)?;
//! assert_eq!(answer.rows(), ["^^.", "^^#"]);
//! assert_eq!(check(&case, Some(&answer)), Ok(()));
//! assert_eq!(check(&case, None), Err(Fault::NotImpossible));
//!
//! let line: Painting = ".^.".parse()?;
//! assert_eq!(solve(&line).unwrap_err().tree, Cell { row: 0, column: 1 });
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A file in the contest's format is solved by [`solve_file`] and checked by [`check_file`]:
//!
//! ```
//! use bivalent::trees::{Verdict, check_file, solve_file};
//!
//! let input = "2\n1 3\n.^.\n2 2\n^.\n..\n".as_bytes();
//! let mut output = Vec::new();
//! solve_file(input, &mut output, |case, reason| eprintln!("case {case}: {reason}"))?;
//! assert_eq!(output, b"Case #1: Impossible\nCase #2: Possible\n^^\n^^\n");
//! assert!(matches!(check_file(input, &output[..], None), Verdict::Accepted { cases: 2 }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use bivalent_rules::trees::{
    CaseError, Fault, MAX_SIDE, Painting, Plot, Size, Verdict, check, check_file,
};
pub use bivalent_trees::{Impossible, SolveFileError, solve, solve_file};
