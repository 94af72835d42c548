//! `bivalent trees generate --suite`: every family in a folder, at the cost of nobody's files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use bivalent::trees::solve_file;
use bivalent_files::{Guard, holds, open_text};
use bivalent_rules::trees::suite;

use crate::{console, generated};

pub const DEFAULT_SEED: u64 = 1;
/// The seed of a folder's suite, unless that is the default. It lets a suite of another seed tell
/// the earlier one's files from the user's.
const SEED_FILE: &str = ".bivalent-seed";

pub fn write(folder: &Path, seed: u64, force: bool) -> anyhow::Result<()> {
    let mut guard = Guard::default();
    let mut grant = |path: &Path, is_own: &dyn Fn(&Path) -> bool| {
        generated::grant(&mut guard, path, "a suite", force, is_own)
    };
    let seed_file = grant(&folder.join(SEED_FILE), &|old| read_seed(old).is_some())?;
    let earlier_seed = read_seed(seed_file.path()).unwrap_or(DEFAULT_SEED);
    let mut pairs = Vec::new();
    for (recipe, earlier) in suite(seed).zip(suite(earlier_seed)) {
        let named = |extension| folder.join(format!("{}.{extension}", recipe.family.name()));
        let is_input = |old: &Path| {
            [&earlier, &recipe].iter().any(|own| holds(old, |same| Ok(own.write(same)?)))
        };
        let input = grant(&named("in"), &is_input)?;
        let answers = grant(&named("out"), &|old| holds(old, |same| solve(input.path(), same)))?;
        pairs.push((recipe, input, answers));
    }
    if seed != earlier_seed && pairs.iter().any(|(_, input, _)| input.path().exists()) {
        console::note(format_args!("Replacing an earlier suite in {}", folder.display()));
    }
    for (recipe, input, answers) in pairs {
        input.write_with(|file| Ok(recipe.write(file)?))?;
        answers.write_with(|file| solve(input.path(), file))?;
    }
    if seed != earlier_seed {
        seed_file.write(format!("{seed}\n"))?;
    }
    Ok(())
}

fn read_seed(path: &Path) -> Option<u64> {
    io::read_to_string(open_text(path).ok()?.take(100)).ok()?.trim().parse().ok()
}

fn solve(input: &Path, answers: impl Write + Send) -> anyhow::Result<()> {
    Ok(solve_file(File::open(input)?, answers, |_, _| ())?)
}
