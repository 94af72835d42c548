//! `bivalent knights draw`.

use std::path::PathBuf;
use std::process::ExitCode;

use bivalent_pictures::knights::draw;

use super::input::{read_board, read_placement};
use crate::drawing::Drawing;

/// Draw a board, and a placement on it, as PNG or SVG
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bivalent knights draw board.txt placement.txt -o picture.png
  bivalent knights draw board.txt --plain --cell 8 -o board.svg")]
pub struct Arguments {
    /// The board, or - for standard input
    board: PathBuf,
    /// The knights, valid or not, or - for standard input
    placement: Option<PathBuf>,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { board, placement, drawing } = arguments;
    let board = read_board(&board)?;
    let placement = placement.as_deref().map(read_placement).transpose()?;
    drawing.out.write(&draw(&board, placement.as_ref(), drawing.style())?)?;
    Ok(ExitCode::SUCCESS)
}
