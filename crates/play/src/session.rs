//! What a page is opened for, and with.

use bivalent_rules::knights::{Board, Placement};
use serde::Serialize;

/// What the page is opened for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// Free play, until the process ends.
    Play,
    /// A look at an answer, until the page is closed.
    Look,
    /// Knights for a fixed board, until the user presses Ready.
    Answer,
}

/// What the page shows first.
pub struct Session {
    /// What the page is opened for.
    pub purpose: Purpose,
    /// The board.
    pub board: Board,
    /// Its seed, if it has one.
    pub seed: Option<i64>,
    /// The knights, valid or not.
    pub placement: Option<Placement>,
    /// The solver whose answer the knights are, if there is one.
    pub submission: Option<Submission>,
    /// The side of a cell in pixels. By default the board fits the window.
    pub cell: Option<usize>,
    /// Squares in place of the pieces' shapes.
    pub plain: bool,
}

/// A solver, and what the tester made of its answer.
#[derive(Serialize)]
pub struct Submission {
    /// The solver's command.
    pub solver: String,
    /// Why the answer scored -1, if it did.
    pub rejected: Option<Rejected>,
}

/// The tester's word on an answer. It outranks the checker's word on the knights that could be read.
#[derive(Serialize)]
pub struct Rejected {
    /// Whole sentences.
    pub reason: String,
    /// The row to mark, counted from 0.
    pub row: Option<usize>,
    /// The cell of that row to mark. Without one the whole row is marked.
    pub column: Option<usize>,
}
