//! The cases of a run: seeds, the user's files, and the trees suite.

mod find;

use std::path::{Path, PathBuf};

use bivalent_rules::trees::Recipe;

use crate::run::{CaseName, Shape};
pub use find::find;

/// Where an input comes from.
#[derive(Clone, PartialEq)]
pub enum Origin {
    /// The problem's generator, which runs again whenever the input is needed.
    Seed(i64),
    File(PathBuf),
    /// A family of the trees suite, until it is written to a file.
    Suite(Recipe),
}

/// A case. Only its name and origin are known until its problem has prepared it.
#[derive(Clone)]
pub struct Case {
    pub name: CaseName,
    pub origin: Origin,
    /// What the solver is given in turn, where the whole input would be unlike a contest's.
    pub batches: Vec<Origin>,
    /// The jury's answer.
    pub answer: Option<PathBuf>,
    pub shape: Shape,
    pub input_sha1: Option<String>,
    pub answer_sha1: Option<String>,
}

impl Case {
    pub fn new(name: CaseName, origin: Origin) -> Self {
        let (batches, answer, shape, input_sha1, answer_sha1) = Default::default();
        Self { name, origin, batches, answer, shape, input_sha1, answer_sha1 }
    }

    pub fn of_seed(seed: i64) -> Self {
        Self::new(CaseName::Seed(seed), Origin::Seed(seed))
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            Origin::Seed(_) | Origin::Suite(_) => None,
        }
    }
}
