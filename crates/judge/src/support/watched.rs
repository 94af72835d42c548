//! Files that must stay as they were when the run began.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use sha1::{Digest, Sha1};

/// A file, and its hash at the start.
pub struct Watched {
    pub path: PathBuf,
    pub sha1: String,
    stat: Mutex<Option<Stat>>,
}

/// What the system changes along with a file's contents. It spares hashing after every case.
#[derive(Clone, Copy, PartialEq)]
pub struct Stat(u64, Option<SystemTime>, Option<(u64, i64, i64)>);

impl Stat {
    pub fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        #[cfg(unix)]
        let inode = {
            use std::os::unix::fs::MetadataExt;
            Some((file.ino(), file.ctime(), file.ctime_nsec()))
        };
        #[cfg(not(unix))]
        let inode = None;
        Some(Self(file.len(), file.modified().ok(), inode))
    }
}

impl Watched {
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let stat = Mutex::new(Stat::of(path));
        Ok(Self { path: path.to_owned(), sha1: sha1_of(path)?, stat })
    }

    /// Whether anything has written to the file, even the same contents.
    pub fn is_touched(&self) -> bool {
        self.stat.lock().is_ok_and(|stat| *stat != Stat::of(&self.path))
    }

    /// Refuses a result that a changed file may have given.
    pub fn ensure_unchanged(&self) -> anyhow::Result<()> {
        let mut stat = self.stat.lock().expect("hashing does not panic");
        let now = Stat::of(&self.path);
        ensure!(
            now == *stat || sha1_of(&self.path).is_ok_and(|sha1| sha1 == self.sha1),
            "{} changed during the run. The run file has only the results from before that",
            self.path.display()
        );
        *stat = now;
        Ok(())
    }
}

pub fn sha1_of(path: &Path) -> anyhow::Result<String> {
    let mut hash = Sha1::new();
    File::open(path)
        .and_then(|mut file| io::copy(&mut file, &mut hash))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(format!("{:x}", hash.finalize()))
}

pub fn sha1_of_bytes(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha1::digest(bytes))
}
