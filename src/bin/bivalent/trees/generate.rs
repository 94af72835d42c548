//! `bivalent trees generate`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use bivalent_rules::trees::{Family, Recipe, Verdicts};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::suite;
use crate::arguments::{self, Size};

/// Make seeded cases that catch wrong solutions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bivalent trees generate spiral --seed 7 --cases 2 --size 20x40
  bivalent trees generate random --size 3000x3000 --density 0.1 --only possible
  bivalent trees generate --suite cases")]
pub struct Arguments {
    /// The kind of case
    #[arg(default_value = "random", value_parser = family(), ignore_case = true)]
    family: Family,
    /// The same seed gives the same cases
    #[arg(long, value_name = "N", default_value_t = suite::DEFAULT_SEED)]
    seed: u64,
    /// The number of cases [default: 40, or 6 for full]
    #[arg(long, value_name = "T")]
    cases: Option<u64>,
    /// Rows and columns, in place of the family's mix of sizes
    #[arg(long, value_name = "RxC", value_parser = arguments::size)]
    size: Option<Size>,
    /// The chance of a rock, for the random family [default: 0.37 to 0.44]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    density: Option<f64>,
    /// Give every case this verdict, in place of both by turns
    #[arg(long, value_name = "VERDICT", ignore_case = true)]
    only: Option<Only>,
    /// Write every family to DIR/NAME.in, and its answers to DIR/NAME.out
    #[arg(long, value_name = "DIR", conflicts_with_all = ["family", "cases", "size", "density", "only"])]
    suite: Option<PathBuf>,
    /// Let --suite replace files that no suite wrote
    #[arg(long, requires = "suite")]
    force: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Only {
    Possible,
    Impossible,
}

fn family() -> impl TypedValueParser<Value = Family> {
    PossibleValuesParser::new(Family::ALL.map(Family::name)).map(|name| {
        let named = |family: &Family| family.name().eq_ignore_ascii_case(&name);
        Family::ALL.into_iter().find(named).expect("only the families' names are let through")
    })
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { family, seed, cases, size, density, only, suite: folder, force } = arguments;
    if let Some(folder) = folder {
        suite::write(&folder, seed, force)?;
    } else {
        let verdicts = match only {
            None => Verdicts::Both,
            Some(Only::Possible) => Verdicts::Possible,
            Some(Only::Impossible) => Verdicts::Impossible,
        };
        Recipe { family, seed, cases, size, density, verdicts }.write(io::stdout())?;
    }
    Ok(ExitCode::SUCCESS)
}
