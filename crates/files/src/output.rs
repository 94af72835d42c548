//! A file that is refused before the work starts, and replaced whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::NamedTempFile;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A path that could be written when it was named. Nothing is on the disk until the write.
#[derive(Debug, Clone)]
pub struct OutputFile {
    path: PathBuf,
    /// The path with its links followed. None for what a rename cannot replace: a device, a pipe,
    /// an open descriptor, or a file in a folder that takes no new ones.
    replaced: Option<PathBuf>,
}

impl OutputFile {
    /// Refuses a path that cannot be written, and leaves any file there as it is.
    pub fn new(path: impl Into<PathBuf>) -> anyhow::Result<Self> {
        let path = path.into();
        let replaced = probe(&path).with_context(|| cannot_write(&path))?;
        Ok(Self { path, replaced })
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes `contents` the whole file.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
        self.write_with(|file| Ok(file.write_all(contents.as_ref())?))
    }

    /// Makes what `fill` writes the whole file. If it fails, the old file stays.
    pub fn write_with(
        &self,
        fill: impl FnOnce(&mut File) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let written = match &self.replaced {
            Some(target) => replace(target, fill),
            None => File::create(&self.path).map_err(Into::into).and_then(|mut to| fill(&mut to)),
        };
        written.with_context(|| cannot_write(&self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Tries all that a write needs, and gives the file to replace.
fn probe(path: &Path) -> io::Result<Option<PathBuf>> {
    let exists = match fs::metadata(path) {
        // Opening a named pipe and closing it again would end its reader.
        Ok(old) if !old.is_file() && !old.is_dir() => return Ok(None),
        // A rename would ignore that the file is read-only.
        Ok(_) => OpenOptions::new().write(true).open(path).map(|_| true)?,
        Err(error) if error.kind() == ErrorKind::NotFound => false,
        Err(error) => return Err(error),
    };
    let Some(target) = follow_links(path)? else { return Ok(None) };
    match draft_beside(&target) {
        Ok(_) => Ok(Some(target)),
        Err(error) if exists && is_fixed_in_place(&error) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Where a path leads, even if no file is there yet. None if it names an open descriptor, as
/// `/dev/stdout` does: whoever holds that would not see a new file.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        // `file_name` overlooks the end of `folder/` and `folder/.`.
        let whole = path.as_os_str().as_encoded_bytes();
        let name = path.file_name().filter(|name| whole.ends_with(name.as_encoded_bytes()));
        let name = name.ok_or(ErrorKind::IsADirectory)?;
        let folder = Path::new(".").join(&path).with_file_name("").canonicalize()?;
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

/// An empty file in the target's folder, as a rename cannot cross file systems.
fn draft_beside(target: &Path) -> io::Result<NamedTempFile> {
    // The usual permissions of a new file, where a temporary one would be private.
    tempfile::Builder::new()
        .prefix(".bivalent-")
        .make_in(target.with_file_name(""), |path| File::create_new(path))
}

/// Whether the folder forbids the change, or the file is mounted by itself, as in a container.
fn is_fixed_in_place(error: &io::Error) -> bool {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy)
}

fn replace(
    target: &Path,
    fill: impl FnOnce(&mut File) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut draft = draft_beside(target)?;
    let old = fs::metadata(target).ok();
    if let Some(old) = &old {
        inherit(draft.as_file(), old);
    }
    fill(draft.as_file_mut())?;
    if old.is_some() {
        // Some file systems report a full disk only now.
        draft.as_file().sync_data()?;
    }
    match draft.persist(target) {
        Ok(_) => Ok(()),
        Err(mut refused) if is_fixed_in_place(&refused.error) => {
            refused.file.rewind()?;
            Ok(io::copy(&mut refused.file, &mut File::create(target)?).map(drop)?)
        }
        Err(failed) => Err(failed.error.into()),
    }
}

/// Takes the old file's owner and permissions, as far as the user and the file system may.
fn inherit(draft: &File, old: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(draft, None, Some(old.gid()));
        let _ = fchown(draft, Some(old.uid()), None);
    }
    let _ = draft.set_permissions(old.permissions());
}
