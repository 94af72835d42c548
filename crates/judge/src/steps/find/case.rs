//! A case: a seed, a file of the user's, or a family of the trees suite.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Context;
use bivalent_files::open_text;
use bivalent_rules::trees::Recipe;

use crate::run::{CaseName, Shape};
use crate::support::locked;
use crate::support::watched::Watched;

/// A tool or the machine has failed on one case. That case gets no verdict, and the run goes on.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct NoVerdict(pub String);

/// Where an input comes from.
#[derive(Clone, PartialEq)]
pub enum Origin {
    /// The problem's generator.
    Seed(i64),
    File(PathBuf),
    /// A family of the trees suite, until it is written to a file.
    Suite(Recipe),
    /// What a validator has asked the solver's next pass to read.
    Pass(Vec<u8>),
}

/// Where the jury's answer comes from.
#[derive(Clone, PartialEq)]
pub enum Answer {
    File(PathBuf),
    /// It is made along with the input.
    Reference,
}

/// What the user's tools have made for a case, once for all programs and before any of them starts.
/// The answer is in no file, where a solver could find it.
pub struct Made {
    pub input: Vec<u8>,
    pub answer: Option<Result<Vec<u8>, NoVerdict>>,
}

/// A case. Only its name and its files are known until its problem has prepared it.
pub struct Case {
    pub name: CaseName,
    pub origin: Origin,
    /// What the solver is given in turn, where the whole input would be unlike a contest's.
    pub batches: Vec<Origin>,
    /// The files that are named as its answer would be.
    pub answer_files: Vec<PathBuf>,
    /// The answer that is used.
    pub answer: Option<Answer>,
    pub made: Mutex<Option<Made>>,
    pub shape: Shape,
    /// Its input's file, and its answer's.
    watched: [Option<Watched>; 2],
}

impl Case {
    pub fn new(name: CaseName, origin: Origin) -> Self {
        let (batches, answer_files, answer, made, shape, watched) = Default::default();
        Self { name, origin, batches, answer_files, answer, made, shape, watched }
    }

    pub fn of_seed(seed: i64) -> Self {
        Self::new(CaseName::Seed(seed), Origin::Seed(seed))
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }

    pub fn answer_path(&self) -> Option<&Path> {
        match &self.answer {
            Some(Answer::File(path)) => Some(path),
            Some(Answer::Reference) | None => None,
        }
    }

    /// The text of the answer that is used.
    pub fn expected(&self) -> anyhow::Result<Vec<u8>> {
        if let Some(path) = self.answer_path() {
            return plain_text(path);
        }
        let made = locked(&self.made).as_ref().and_then(|made| made.answer.clone());
        Ok(made.context("the case has no answer")??)
    }

    /// Hashes its files, which from now on must not change.
    pub fn watch(&mut self) -> anyhow::Result<()> {
        let watch = |path: Option<&Path>| path.map(Watched::new).transpose();
        self.watched = [watch(self.path())?, watch(self.answer_path())?];
        Ok(())
    }

    pub fn ensure_unchanged(&self) -> anyhow::Result<()> {
        self.watched.iter().flatten().try_for_each(|file| file.ensure_unchanged())
    }

    pub fn input_sha1(&self) -> Option<String> {
        self.watched[0].as_ref().map(|file| file.sha1.clone())
    }

    pub fn answer_sha1(&self) -> Option<String> {
        self.watched[1].as_ref().map(|file| file.sha1.clone())
    }
}

/// A file in UTF-8 with LF line ends. What is not text stays as it is.
pub fn plain_text(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_text(path)?
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(match str::from_utf8(&bytes) {
        Ok(text) if text.contains('\r') => text.replace("\r\n", "\n").into_bytes(),
        _ => bytes,
    })
}
