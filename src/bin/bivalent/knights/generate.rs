//! `bivalent knights generate`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bivalent::knights::{Board, GenerateError, Recipe, generate};
use bivalent_files::{Guard, holds};

use crate::arguments::{self, Seeds, Size};
use crate::{console, generated};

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
    /// Let --out replace files that hold something else
    #[arg(long, requires = "out")]
    force: bool,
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
    let Some(folder) = &arguments.out else {
        console::print(arguments.board(arguments.seed)?)?;
        return Ok(ExitCode::SUCCESS);
    };
    let text = |seed| arguments.board(seed).map(|board| board.to_string());
    let mut guard = Guard::default();
    let grant = |&seed| {
        let is_own = |old: &Path| holds(old, |same| Ok(same.write_all(text(seed)?.as_bytes())?));
        let path = folder.join(format!("{seed:04}.txt"));
        generated::grant(&mut guard, &path, "this command would have", arguments.force, is_own)
    };
    let files = seeds.iter().map(grant).collect::<anyhow::Result<Vec<_>>>()?;
    for (seed, file) in seeds.into_iter().zip(files) {
        file.write(text(seed)?)?;
    }
    Ok(ExitCode::SUCCESS)
}
