//! `bivalent knights generate`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use bivalent::knights::{Board, GenerateError, Recipe, generate};
use bivalent_files::OutputFile;

use crate::arguments::{self, Seeds, Size};
use crate::console;

/// Make the contest's boards, bit for bit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bivalent knights generate --seed 4
  bivalent knights generate --size 200x300 --density 0.05
  bivalent knights generate --seeds 1-100 --out boards")]
pub struct Arguments {
    /// The contest's seed: any signed 64-bit number but 0
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    seed: i64,
    /// Many seeds, such as 1-100 or 4,7,10-20
    #[arg(long, value_name = "LIST", value_parser = arguments::seeds, allow_hyphen_values = true, conflicts_with = "seed", requires = "out")]
    seeds: Option<Seeds>,
    /// Rows and columns, in place of the seed's own
    #[arg(long, value_name = "RxC", value_parser = arguments::size)]
    size: Option<Size>,
    /// The chance of a pawn, in place of the seed's own
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    density: Option<f64>,
    /// Write each board to DIR/SEED.txt, with four digits or more: 0001.txt
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Arguments {
    fn board(&self, seed: i64) -> Result<Board, GenerateError> {
        let mut recipe = Recipe::new(seed);
        if let Some(Size { height, width }) = self.size {
            recipe = recipe.size(height, width);
        }
        if let Some(density) = self.density {
            recipe = recipe.density(density);
        }
        Ok(generate(recipe)?.board)
    }
}

pub fn run(mut arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Seeds(seeds) = arguments.seeds.take().unwrap_or(Seeds(vec![arguments.seed]));
    for seed in seeds {
        let board = arguments.board(seed)?;
        match &arguments.out {
            None => console::print(board)?,
            Some(folder) => {
                fs::create_dir_all(folder)
                    .with_context(|| format!("cannot write {}", folder.display()))?;
                OutputFile::new(folder.join(format!("{seed:04}.txt")))?.write(board.to_string())?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}
