//! `bivalent knights draw`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use bivalent_pictures::knights::{compare, draw, marks};

use super::input::{board_and_rest, read_placement};
use crate::arguments::input_name;
use crate::drawing::Drawing;

/// Draw a board with a placement, or with two side by side, as PNG or SVG
#[derive(clap::Args)]
#[command(
    override_usage = "\
bivalent knights draw [OPTIONS] --out <FILE> <BOARD> [PLACEMENT [OTHER]]
       bivalent knights draw [OPTIONS] --out <FILE> --seed <N> [PLACEMENT [OTHER]]",
    after_help = "\
Of two placements, a knight that only one has is framed, and its cell in the other is ringed.

Examples:
  bivalent knights draw board.txt placement.txt -o picture.png
  bivalent knights draw --seed 4 --plain --cell 8 -o board.svg
  bivalent knights record --seed 1 | bivalent knights draw --seed 1 placement.txt - -o both.png"
)]
pub struct Arguments {
    /// The board, unless --seed gives it, then up to two placements, valid or not; - is standard input
    #[arg(value_name = "FILE", required_unless_present = "seed")]
    files: Vec<PathBuf>,
    /// Take the contest's board for this seed
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(Arguments { files, seed, drawing }: Arguments) -> anyhow::Result<ExitCode> {
    let out = drawing.file(&files)?;
    let (board, paths) = board_and_rest(seed, &files)?;
    let read = |path: &PathBuf| {
        let placement = read_placement(path)?;
        // A wrong size is found here, where the file can be named.
        marks(&board, Some(&placement)).with_context(|| input_name(path))?;
        anyhow::Ok(placement)
    };
    let picture = match paths {
        [] => draw(&board, None, drawing.style())?,
        [path] => draw(&board, Some(&read(path)?), drawing.style())?,
        [left, right] => compare(&board, [&read(left)?, &read(right)?], drawing.style())?,
        _ => bail!("a picture holds one or two placements, not {}", paths.len()),
    };
    out.write(&picture)?;
    Ok(ExitCode::SUCCESS)
}
