//! Solvers, checkers and generators for two placement problems on a grid.
//!
//! ```
//! let answer = bivalent::place_knights(&["...", "...", "..."])?;
//! assert_eq!(answer, ["KKK", "K.K", "KKK"]);
//! # Ok::<(), bivalent::FormatError>(())
//! ```

pub mod knights;
pub mod trees;

pub use bivalent_rules::{Cell, FormatError, ReadError};
pub use knights::place_knights;

#[cfg(doctest)]
#[doc = include_str!("../docs/libraries.md")]
struct Manual;
