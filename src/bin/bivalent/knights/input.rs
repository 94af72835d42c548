//! Where the commands get boards and placements from.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use bivalent::knights::{Board, Placement, generate};

use crate::arguments::{input_name, open};
use crate::console;

/// A board named by a file, by a seed, or by nothing, which means standard input.
#[derive(clap::Args)]
pub struct BoardSource {
    /// The board, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Take the contest's board for this seed
    #[arg(long, value_name = "N", conflicts_with = "file", allow_negative_numbers = true)]
    seed: Option<i64>,
}

impl BoardSource {
    /// The file that the board is read from, unless a seed gives it.
    pub fn file(&self) -> Option<&Path> {
        self.seed.is_none().then_some(&self.file)
    }

    pub fn is_typed(&self) -> bool {
        self.file() == Some(Path::new("-")) && io::stdin().is_terminal()
    }

    pub fn read(&self) -> anyhow::Result<Board> {
        match self.seed {
            Some(seed) => Ok(generate(seed)?.board),
            None => read_board(&self.file),
        }
    }
}

/// The seed's board, or else that of the first file, and the files that are left.
pub fn board_and_rest(seed: Option<i64>, files: &[PathBuf]) -> anyhow::Result<(Board, &[PathBuf])> {
    match (seed, files) {
        (Some(seed), rest) => Ok((generate(seed)?.board, rest)),
        (None, [board, rest @ ..]) => Ok((read_board(board)?, rest)),
        (None, []) => bail!("give a board or --seed"),
    }
}

pub fn read_board(path: &Path) -> anyhow::Result<Board> {
    let board = if path == Path::new("-") {
        if io::stdin().is_terminal() {
            console::note(
                "Reading a board from the keyboard. Give its number of rows first, or end it with Ctrl-D.",
            );
        }
        Board::read_open_ended(open(path)?)
    } else {
        Board::read(open(path)?)
    };
    board.with_context(|| input_name(path))
}

/// Reads a placement that is not being graded.
pub fn read_placement(path: &Path) -> anyhow::Result<Placement> {
    Placement::read_leniently(open(path)?).with_context(|| input_name(path))
}
