//! The cases of a run: knights seeds, and trees files from the suite or from the user.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use bivalent_rules::knights::generate;
use bivalent_rules::trees::{self, CaseError, Cases, Plot, Recipe};
use walkdir::WalkDir;

use crate::program::sha1_of;
use crate::run::{CaseName, Shape};

const SUITE_SEED: u64 = 1;
const INPUT_ENDINGS: [&str; 2] = [".in", "_sample_input.txt"];

/// A case that is ready to be judged.
#[allow(missing_docs)]
pub struct Case {
    pub name: CaseName,
    pub shape: Shape,
    pub source: Source,
}

/// Where a case's input is.
pub enum Source {
    /// A knights board, which is made again when it is needed.
    Seed(i64),
    /// A trees file.
    #[allow(missing_docs)]
    File { path: PathBuf, sha1: String, grids: u64 },
}

impl Case {
    /// The contest's board for a seed.
    pub fn of_seed(seed: i64) -> anyhow::Result<Self> {
        let generated = generate(seed)?;
        let (height, width) = (generated.board.height(), generated.board.width());
        let size = (height * width) as u64;
        let shape = Shape { height, width, size, density: generated.density };
        Ok(Self { name: CaseName::Seed(seed), shape, source: Source::Seed(seed) })
    }

    pub(crate) fn sha1(&self) -> Option<&String> {
        match &self.source {
            Source::Seed(_) => None,
            Source::File { sha1, .. } => Some(sha1),
        }
    }
}

/// A trees file that has a name, but is not yet written or read.
pub struct TreesFile {
    /// The name of its case.
    pub name: String,
    origin: Origin,
}

enum Origin {
    Suite(Recipe),
    Disk(PathBuf),
}

impl TreesFile {
    /// The built-in suite.
    pub fn suite() -> Vec<Self> {
        let file = |recipe: Recipe| Self {
            name: recipe.family.to_string(),
            origin: Origin::Suite(recipe),
        };
        trees::suite(SUITE_SEED).map(file).collect()
    }

    /// The given files, and the inputs in the given folders. A folder of the data set also holds
    /// other problems, whose files are passed to `skip`.
    pub fn find(paths: &[PathBuf], mut skip: impl FnMut(String)) -> anyhow::Result<Vec<Self>> {
        let mut found = Vec::new();
        for root in paths {
            if !root.is_dir() {
                // A pipe could be read only once.
                ensure!(root.is_file(), "{} is no file or folder", root.display());
                found
                    .push((case_name(root.file_name().unwrap_or_default().as_ref()), root.clone()));
                continue;
            }
            let before = found.len();
            for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
                let path = entry?.into_path();
                let name = path.to_string_lossy().to_lowercase();
                if !path.is_file() || !INPUT_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
                    continue;
                }
                match Cases::new(open(&path)?).and_then(|mut cases| cases.next_case()) {
                    Ok(_) => found.push((case_name(path.strip_prefix(root)?), path)),
                    Err(error) => skip(format!("{}: {error}", path.display())),
                }
            }
            ensure!(
                found.len() > before,
                "{} holds no NAME.in or NAME_sample_input.txt of tree friends",
                root.display()
            );
        }
        Ok(Self::with_distinct_names(found))
    }

    /// Takes each file once, and calls files that would share a name by their whole paths.
    fn with_distinct_names(mut found: Vec<(String, PathBuf)>) -> Vec<Self> {
        let mut seen = HashSet::new();
        found.retain(|(_, path)| seen.insert(fs::canonicalize(path).unwrap_or(path.clone())));
        let mut uses = HashMap::new();
        found.iter().for_each(|(name, _)| *uses.entry(name.clone()).or_insert(0) += 1);
        let file = |(name, path): (String, PathBuf)| {
            let name = if uses[&name] == 1 { name } else { path.display().to_string() };
            Self { name, origin: Origin::Disk(path) }
        };
        found.into_iter().map(file).collect()
    }

    /// Reads the whole file, so that a fault in it is never blamed on a solver. A file of the suite
    /// is first written to `scratch`.
    pub fn prepare(self, scratch: &Path) -> anyhow::Result<Case> {
        let path = match self.origin {
            Origin::Disk(path) => path,
            Origin::Suite(recipe) => {
                let path = scratch.join(format!("{}.in", self.name));
                recipe.write(File::create(&path)?)?;
                path
            }
        };
        let (shape, grids) = measure(open(&path)?).with_context(|| path.display().to_string())?;
        let source = Source::File { sha1: sha1_of(&path)?, path, grids };
        Ok(Case { name: CaseName::File(self.name), shape, source })
    }
}

/// The same on every system, so that runs from different machines can be compared.
fn case_name(relative: &Path) -> String {
    relative.with_extension("").to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub(crate) fn open(path: &Path) -> anyhow::Result<File> {
    File::open(path).with_context(|| format!("cannot open {}", path.display()))
}

fn measure(file: File) -> Result<(Shape, u64), CaseError> {
    let mut cases = Cases::new(file)?;
    let (mut shape, mut rocks) = (Shape::default(), 0);
    while let Some(painting) = cases.next_case()? {
        let plots = painting.grid().values();
        if plots.len() > shape.height * shape.width {
            (shape.height, shape.width) = (painting.height(), painting.width());
        }
        shape.size += plots.len() as u64;
        rocks += plots.iter().filter(|&&plot| plot == Plot::Rock).count();
    }
    shape.density = rocks as f64 / shape.size.max(1) as f64;
    Ok((shape, cases.announced()))
}
