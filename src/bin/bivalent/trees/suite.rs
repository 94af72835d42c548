//! `bivalent trees generate --suite`: every family in a folder, at the cost of nobody's files.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use bivalent::trees::solve_file;
use bivalent_files::OutputFile;
use bivalent_rules::trees::{Family, Recipe, suite};

use crate::console;

/// The two files of one family.
struct Pair {
    recipe: Recipe,
    input: PathBuf,
    answers: PathBuf,
}

pub fn write(folder: &Path, seed: u64, force: bool) -> anyhow::Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot write {}", folder.display()))?;
    let pairs: Vec<_> = suite(seed).map(|recipe| Pair::new(folder, recipe)).collect();
    let open = |pair: &Pair| Ok([OutputFile::new(&pair.input)?, OutputFile::new(&pair.answers)?]);
    let files = pairs.iter().map(open).collect::<anyhow::Result<Vec<_>>>()?;
    if !force {
        protect_other_files(folder, &pairs)?;
    }
    for (pair, [input, answers]) in pairs.iter().zip(files) {
        input.write_with(|file| Ok(pair.recipe.write(file)?))?;
        answers.write_with(|file| pair.solve_into(file))?;
    }
    Ok(())
}

/// Fails unless all that would be replaced is this suite, or a suite of another seed.
fn protect_other_files(folder: &Path, pairs: &[Pair]) -> anyhow::Result<()> {
    // No seed changes the tiny family, so its file marks a folder that holds a suite.
    let holds_suite = pairs.iter().any(|it| it.recipe.family == Family::Tiny && it.has_own_input());
    let mut has_other_seed = false;
    for pair in pairs {
        let has_other_input = pair.input.is_file() && !pair.has_own_input();
        let is_answered = || holds(&pair.answers, |same| pair.solve_into(same));
        let foreign = if has_other_input {
            has_other_seed = true;
            (!(holds_suite && is_answered())).then_some(&pair.input)
        } else if pair.input.is_file() {
            (pair.answers.is_file() && !is_answered()).then_some(&pair.answers)
        } else {
            pair.answers.is_file().then_some(&pair.answers)
        };
        if let Some(path) = foreign {
            bail!(
                "{} is not as a suite left it, so nothing is written: choose another folder, or give --force",
                path.display()
            );
        }
    }
    if has_other_seed {
        console::note(format_args!("Replacing an earlier suite in {}", folder.display()));
    }
    Ok(())
}

impl Pair {
    fn new(folder: &Path, recipe: Recipe) -> Self {
        let named = |extension| folder.join(format!("{}.{extension}", recipe.family.name()));
        Self { input: named("in"), answers: named("out"), recipe }
    }

    fn has_own_input(&self) -> bool {
        holds(&self.input, |same| Ok(self.recipe.write(same)?))
    }

    /// Answers the input that is on the disk.
    fn solve_into(&self, answers: impl Write + Send) -> anyhow::Result<()> {
        Ok(solve_file(File::open(&self.input)?, answers, |_, _| ())?)
    }
}

/// Whether a file holds just what `write` writes.
fn holds(path: &Path, write: impl FnOnce(&mut Comparison) -> anyhow::Result<()>) -> bool {
    let Some(Ok(file)) = path.is_file().then(|| File::open(path)) else { return false };
    let mut same = Comparison(BufReader::new(file));
    write(&mut same).is_ok() && same.0.read(&mut [0]).is_ok_and(|left| left == 0)
}

/// Takes only the bytes that come next in a file.
struct Comparison(BufReader<File>);

impl Write for Comparison {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let next = self.0.fill_buf()?;
        let length = next.len().min(bytes.len());
        if next[..length] != bytes[..length] {
            return Err(io::ErrorKind::InvalidData.into());
        }
        self.0.consume(length);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
