//! What several steps need, and which knows nothing of judging.

pub mod command;
pub mod shell;
pub mod template;
pub mod watched;

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bivalent_files::open_text;

/// The most letters of a solver's own that a reason quotes.
pub const QUOTED_LETTERS: usize = 40;
/// As git does, we take a file for a binary if it has a zero byte among so many.
const SNIFFED_BYTES: u64 = 8000;
/// More than the code that we search holds.
const SEARCHED_BYTES: u64 = 16 << 20;

pub fn is_text(path: &Path) -> bool {
    !start_of(path, SNIFFED_BYTES).contains(&0)
}

/// A file of code, to search. One that cannot be read holds nothing.
pub fn lossy_text(path: &Path) -> String {
    String::from_utf8_lossy(&start_of(path, SEARCHED_BYTES)).into()
}

pub fn start_of(path: &Path, length: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = open_text(path).map(|text| text.take(length).read_to_end(&mut bytes));
    bytes
}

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
