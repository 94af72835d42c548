//! Which file a path names, whatever links and spellings lead there.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A file's device, and its number there.
pub(crate) type Identity = (u64, u64);

/// Equal for all names of one file.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Taken(Identity),
    /// Where a new file would be.
    Vacant(PathBuf),
}

impl Place {
    /// None for a device, a pipe or a folder: no write replaces what they hold.
    pub fn of(path: &Path) -> Option<Self> {
        match fs::metadata(path) {
            Ok(found) if found.is_file() => identity(path).map(Self::Taken),
            Ok(_) => None,
            Err(_) => Some(Self::Vacant(resolved(path))),
        }
    }
}

#[cfg(unix)]
pub(crate) fn identity(path: &Path) -> Option<Identity> {
    fs::metadata(path).ok().map(numbers)
}

#[cfg(unix)]
pub(crate) fn identity_of_open(file: &File) -> Option<Identity> {
    file.metadata().ok().map(numbers)
}

#[cfg(unix)]
fn numbers(file: fs::Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    (file.dev(), file.ino())
}

#[cfg(windows)]
pub(crate) fn identity(path: &Path) -> Option<Identity> {
    identity_of_open(&File::open(path).ok()?)
}

#[cfg(windows)]
pub(crate) fn identity_of_open(file: &File) -> Option<Identity> {
    let file = winapi_util::file::information(file).ok()?;
    Some((file.volume_serial_number(), file.file_index()))
}

/// The file behind standard input, output or error.
#[cfg(unix)]
pub(crate) fn behind(stream: impl std::os::fd::AsFd) -> Option<File> {
    stream.as_fd().try_clone_to_owned().ok().map(File::from)
}

#[cfg(windows)]
pub(crate) fn behind(stream: impl std::os::windows::io::AsHandle) -> Option<File> {
    stream.as_handle().try_clone_to_owned().ok().map(File::from)
}

/// Where a path leads, even if no file is there yet. None if it names an open descriptor, as
/// `/dev/stdout` does: whoever holds that would not see a new file.
pub(crate) fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        // `file_name` overlooks the end of `folder/` and `folder/.`.
        let whole = path.as_os_str().as_encoded_bytes();
        let name = path.file_name().filter(|name| whole.ends_with(name.as_encoded_bytes()));
        let name = name.ok_or(ErrorKind::IsADirectory)?;
        let folder = folder_of(&path).canonicalize()?;
        if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
            return fs::metadata(&path).map(|_| None);
        }
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(Some(folder.join(name))),
        }
    }
    Err(io::Error::other("too many symbolic links"))
}

pub(crate) fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(path).with_file_name("")
}

/// The same as [`follow_links`], for a path whose folders may be missing too.
fn resolved(path: &Path) -> PathBuf {
    match (follow_links(path), path.parent(), path.file_name()) {
        (Ok(Some(target)), ..) => target,
        (_, Some(folder), Some(name)) => resolved(folder).join(name),
        _ => Path::new(".").join(path).canonicalize().unwrap_or_else(|_| path.to_owned()),
    }
}
