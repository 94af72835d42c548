//! An answer: where the knights stand.

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use super::text::{self, Dialect, End};
use crate::{Cell, FormatError, Grid, ReadError};

const STRICT: Dialect = Dialect { piece: 'K', lenient: false };

/// A rectangle of knights and free cells. Only [`check`](super::check) says whether it is valid.
///
/// It parses from rows of `K` and `.`, with or without a count line. As in the contest, any other
/// character is an error, `P` and `k` included. It displays as the contest's protocol.
///
/// ```
/// # use bivalent_rules as bivalent;
/// let placement: bivalent::knights::Placement = "2\nK..\n..K\n".parse()?;
/// assert_eq!(placement.knight_count(), 2);
/// assert_eq!(placement.rows(), ["K..", "..K"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Placement {
    knights: Grid<bool>,
}

impl Placement {
    /// Makes a placement of rows of `K` and `.`. An error's line is the row, counted from 1.
    pub fn from_rows<Row: AsRef<str>>(rows: &[Row]) -> Result<Self, FormatError> {
        text::from_rows(rows, STRICT).map(Self::from_grid)
    }

    /// Reads a placement, and the input to its end.
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        text::read(input, STRICT, End::OfInput).map(Self::from_grid)
    }

    /// Reads a placement that is not being graded: lower case and quoted rows are taken too.
    #[doc(hidden)]
    pub fn read_leniently(input: impl Read) -> Result<Self, ReadError> {
        let dialect = Dialect { lenient: true, ..STRICT };
        text::read(input, dialect, End::OfInput).map(Self::from_grid)
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.knights.height()
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.knights.width()
    }

    /// Whether a knight stands on `cell`, which must be inside the placement.
    pub fn has_knight(&self, cell: Cell) -> bool {
        self.knights[cell]
    }

    /// The number of knights, valid or not.
    pub fn knight_count(&self) -> usize {
        self.knights.values().iter().filter(|&&knight| knight).count()
    }

    /// The rows, as `K` and `.`.
    pub fn rows(&self) -> Vec<String> {
        text::rows(&self.knights, STRICT.piece).collect()
    }

    /// For Bivalent's own crates.
    #[doc(hidden)]
    pub fn from_grid(knights: Grid<bool>) -> Self {
        Self { knights }
    }

    /// For Bivalent's own crates.
    #[doc(hidden)]
    pub fn grid(&self) -> &Grid<bool> {
        &self.knights
    }
}

impl FromStr for Placement {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        text::parse(text, STRICT).map(Self::from_grid)
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        text::write(out, &self.knights, STRICT.piece)
    }
}
