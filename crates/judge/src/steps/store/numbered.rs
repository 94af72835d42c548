//! Where runs go that are given no file: `PROBLEM-0001.jsonl` and so on.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use anyhow::Context;

use crate::run::Problem;

/// The numbered run files of one problem in a folder.
pub struct Numbered {
    folder: PathBuf,
    prefix: String,
    /// With their numbers, the highest first.
    files: Vec<(u32, PathBuf)>,
}

impl Numbered {
    /// A folder that is not there has none.
    pub fn list(folder: PathBuf, problem: Problem) -> Self {
        let prefix = format!("{problem}-");
        let numbered = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            Some((name.strip_prefix(&prefix)?.strip_suffix(".jsonl")?.parse().ok()?, entry.path()))
        };
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let mut files = Vec::from_iter(entries.filter_map(numbered));
        files.sort_by(|a, b| b.cmp(a));
        Self { folder, prefix, files }
    }

    /// The newest first.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().map(|(_, path)| path)
    }

    /// Makes the next one.
    pub fn claim(&self) -> anyhow::Result<PathBuf> {
        let claim = || {
            fs::create_dir_all(&self.folder)?;
            let mut number = self.files.first().map_or(0, |&(last, _)| u64::from(last));
            loop {
                number += 1;
                let path = self.folder.join(format!("{}{number:04}.jsonl", self.prefix));
                match File::create_new(&path) {
                    // Another judge was quicker.
                    Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
                    created => return created.map(|_| path),
                }
            }
        };
        claim().with_context(|| format!("cannot write in {}", self.folder.display()))
    }
}
