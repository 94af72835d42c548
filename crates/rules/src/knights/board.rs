//! The problem: where the pawns stand.

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use super::text::{self, Dialect, End};
use crate::{Cell, FormatError, Grid, ReadError};

const DIALECT: Dialect = Dialect { piece: 'P', lenient: true };

/// A rectangle of pawns and free cells, with sides from 1 to [`MAX_SIDE`](super::MAX_SIDE).
///
/// It parses from rows of `P` and `.`, with or without a count line, bare or in double quotes
/// under `name = value` lines. It displays as the contest's protocol.
///
/// ```
/// # use bivalent_rules as bivalent;
/// use bivalent::{Cell, knights::Board};
///
/// let board = Board::from_rows(&["P..", "..."])?;
/// assert!(board.has_pawn(Cell { row: 0, column: 0 }));
/// assert_eq!(board.to_string(), "2\nP..\n...\n");
/// assert_eq!(board, "P..\r\n...".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) pawns: Grid<bool>,
}

impl Board {
    /// Rows down and columns right. For Bivalent's own crates, but not the solver: it lists its own.
    #[doc(hidden)]
    pub const KNIGHT_MOVES: [(isize, isize); 8] =
        [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

    /// Makes a board of rows of `P` and `.`. An error's line is the row, counted from 1.
    pub fn from_rows<Row: AsRef<str>>(rows: &[Row]) -> Result<Self, FormatError> {
        text::from_rows(rows, DIALECT).map(|pawns| Self { pawns })
    }

    /// Reads a board, and the input to its end.
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        text::read(input, DIALECT, End::OfInput).map(|pawns| Self { pawns })
    }

    /// Reads a board from an input that may never end, such as the official tester's pipe:
    /// it waits for no more rows than the count line announces.
    pub fn read_open_ended(input: impl Read) -> Result<Self, ReadError> {
        text::read(input, DIALECT, End::OfCountedRows).map(|pawns| Self { pawns })
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.pawns.height()
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.pawns.width()
    }

    /// Whether a pawn stands on `cell`, which must be on the board.
    pub fn has_pawn(&self, cell: Cell) -> bool {
        self.pawns[cell]
    }

    /// The number of pawns.
    pub fn pawn_count(&self) -> usize {
        self.pawns.values().iter().filter(|&&pawn| pawn).count()
    }

    /// The rows, as `P` and `.`.
    pub fn rows(&self) -> Vec<String> {
        text::rows(&self.pawns, DIALECT.piece).collect()
    }

    /// For Bivalent's own crates.
    #[doc(hidden)]
    pub fn grid(&self) -> &Grid<bool> {
        &self.pawns
    }
}

impl FromStr for Board {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        text::parse(text, DIALECT).map(|pawns| Self { pawns })
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        text::write(out, &self.pawns, DIALECT.piece)
    }
}
