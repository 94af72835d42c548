//! Improves the built-in records. `docs/reports.md` shows how to run it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use bivalent::knights::{Placement, check, generate};
use bivalent_files::{Guard, open_text};
use bivalent_judge::keep;
use bivalent_judge::records::Records;
use bivalent_judge::run::CaseName;
use bivalent_judge::seeds::{Seeds, seeds};
use clap::Parser;

const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/judge/records.tsv");

/// Merges better placements and tighter bounds into the records. Several may run at once
#[derive(Parser)]
#[command(
    after_help = "Example:\n  records --improve -- target/release/bivalent knights solve --time 60"
)]
struct Arguments {
    /// The seeds, such as 1-100 or 4,7,10-20
    #[arg(long, value_name = "LIST", default_value = "1-2000", value_parser = seeds)]
    seeds: Seeds,
    /// Start from the stored placement, and pass over seeds that are proved optimal
    #[arg(long, requires = "command")]
    improve: bool,
    /// Take the valid placements that `bivalent judge knights --keep DIR` left
    #[arg(
        long,
        value_name = "DIR",
        required_unless_present = "command",
        conflicts_with = "command"
    )]
    kept: Option<PathBuf>,
    /// The table to change
    #[arg(long, value_name = "FILE", default_value = TABLE)]
    table: PathBuf,
    /// Our solver with its flags. It also gets --seed, --json and --start
    #[arg(last = true)]
    command: Vec<String>,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    for &seed in &arguments.seeds.0 {
        let found = match &arguments.kept {
            Some(folder) => kept(folder, seed)?.map(|placement| (placement, None)),
            None => solve(&arguments, seed)?,
        };
        let Some((placement, bound)) = found else { continue };
        let (_lock, mut records) = locked(&arguments.table)?;
        let state =
            |records: &Records| records.get(seed).map(|record| (record.knights, record.bound));
        let before = state(&records);
        records.offer(seed, &placement, bound).with_context(|| format!("seed {seed}"))?;
        if let Some((knights, bound)) = state(&records).filter(|&after| Some(after) != before) {
            // Reading the table has shown that it is one.
            Guard::default().derived(&arguments.table, |_| true)?.write(records.to_string())?;
            let bound = bound.map_or("none".to_owned(), |bound| bound.to_string());
            println!("seed {seed}: record {knights}, bound {bound}");
        }
    }
    Ok(())
}

/// The table, which nobody else changes while the lock is kept.
fn locked(path: &Path) -> anyhow::Result<(File, Records)> {
    // On the folder, as a write replaces the file.
    let lock = File::open(path.canonicalize()?.parent().context("the table is no file")?)?;
    lock.lock()?;
    let mut records = Records::default();
    records.read(open_text(path)?).with_context(|| path.display().to_string())?;
    Ok((lock, records))
}

fn kept(folder: &Path, seed: i64) -> anyhow::Result<Option<Placement>> {
    ensure!(folder.is_dir(), "{} is no folder", folder.display());
    let board = generate(seed)?.board;
    let file = File::open(keep::path(folder, None, &CaseName::Seed(seed), "out")).ok();
    let placement = file.and_then(|file| Placement::read(file).ok());
    Ok(placement.filter(|placement| check(&board, placement).is_ok()))
}

fn solve(arguments: &Arguments, seed: i64) -> anyhow::Result<Option<(Placement, Option<u32>)>> {
    let mut solver = Command::new(&arguments.command[0]);
    solver.args(&arguments.command[1..]).args(["--json", "--seed", &seed.to_string()]);
    let start = tempfile::NamedTempFile::new()?;
    if arguments.improve {
        let (_, records) = locked(&arguments.table)?;
        if records.get(seed).is_some_and(|record| record.bound == Some(record.knights)) {
            return Ok(None);
        }
        if let Some(placement) = records.placement(seed) {
            fs::write(&start, placement.to_string())?;
            solver.arg("--start").arg(start.path());
        }
    }
    let output = solver.stderr(Stdio::inherit()).output().context("cannot start the solver")?;
    ensure!(output.status.success(), "the solver failed on seed {seed}");
    let mut answer: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let rows: Vec<String> = serde_json::from_value(answer["placement"].take())?;
    Ok(Some((Placement::from_rows(&rows)?, serde_json::from_value(answer["bound"].take())?)))
}
