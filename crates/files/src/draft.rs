//! The hidden file that is filled first, and then takes an output's name.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

const PREFIX: &str = ".bivalent-";
const RANDOM_LETTERS: usize = 6;

/// An empty file. Unless it is private, it has the usual permissions of a new one.
pub(crate) fn draft_in(folder: &Path, is_private: bool) -> io::Result<NamedTempFile> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_private { 0o600 } else { 0o666 });
    #[cfg(not(unix))]
    let _ = is_private;
    let mut builder = tempfile::Builder::new();
    let builder = builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS);
    let draft = builder.make_in(folder, |path| options.open(path))?;
    // The lock ends with the process, and so tells a draft that is still being filled.
    let _ = draft.as_file().try_lock();
    Ok(draft)
}

/// Removes the half-written files that killed processes have left in a folder.
pub fn remove_abandoned_drafts(folder: &Path) {
    let is_random = |rest: &str| {
        rest.len() == RANDOM_LETTERS && rest.bytes().all(|letter| letter.is_ascii_alphanumeric())
    };
    let is_draft = |entry: &fs::DirEntry| {
        entry.file_name().to_string_lossy().strip_prefix(PREFIX).is_some_and(is_random)
            && entry.file_type().is_ok_and(|found| found.is_file())
    };
    for draft in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_draft) {
        let lock = File::options().write(true).open(draft.path()).map(|file| file.try_lock());
        if !matches!(lock, Err(_) | Ok(Err(TryLockError::WouldBlock))) {
            let _ = fs::remove_file(draft.path());
        }
    }
}

/// Takes the old file's owner and permissions, as far as the user and the file system may.
pub(crate) fn inherit(draft: &File, old: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(draft, None, Some(old.gid()));
        let _ = fchown(draft, Some(old.uid()), None);
    }
    let _ = draft.set_permissions(old.permissions());
}
