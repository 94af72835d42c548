//! What several steps need, and which knows nothing of judging.

pub mod command;
pub mod shell;
pub mod template;
pub mod watched;

use std::fs::File;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The most letters of a solver's own that a reason quotes.
pub const QUOTED_LETTERS: usize = 40;

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A path with the links in its folder resolved. Its own name stays, for a program may heed it.
pub fn place_of(path: &Path) -> Option<PathBuf> {
    let whole = std::path::absolute(path).ok()?;
    match (whole.parent(), whole.file_name()) {
        (Some(folder), Some(name)) => Some(folder.canonicalize().ok()?.join(name)),
        _ => whole.canonicalize().ok(),
    }
}

/// A path without `.`, and without the `..` that follow a name.
pub fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components().filter(|&part| part != Component::CurDir) {
        match part {
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}

/// The path by which other processes can open a file that we hold, on Linux.
pub fn path_of_open(_file: &File) -> PathBuf {
    #[cfg(unix)]
    let number = std::os::fd::AsRawFd::as_raw_fd(_file);
    #[cfg(not(unix))]
    let number = 0;
    format!("/proc/{}/fd/{number}", std::process::id()).into()
}

/// The start of a text, in quotes.
pub fn quoted(text: &[u8]) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * QUOTED_LETTERS)]);
    format!("{:?}", start.chars().take(QUOTED_LETTERS).collect::<String>())
}
