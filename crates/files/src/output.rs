//! A file that is refused before the work starts, and replaced whole or not at all.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::Context;
use tempfile::NamedTempFile;

use crate::Kind;
use crate::draft::{draft_in, inherit};
use crate::place::{Identity, behind, folder_of, follow_links, identity, identity_of_open};

/// A path that a [`Guard`](crate::Guard) has granted. Nothing is on the disk until the write.
#[derive(Debug, Clone)]
pub struct OutputFile {
    path: PathBuf,
    way: Way,
    kind: Option<Kind>,
    is_private: bool,
}

/// How a path is written.
#[derive(Debug, Clone)]
enum Way {
    /// By a rename onto this, the path with its links followed.
    Replace(PathBuf),
    /// By a rename, once its folder is made.
    Create,
    /// In place: a file in a folder that takes no new ones.
    Overwrite,
    /// After what is there: a device, a pipe, or what an open descriptor or a standard stream holds.
    Append,
}

/// The state of a file at one moment, or its absence. Each write makes another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Edition(Option<(Option<Identity>, u64, Option<SystemTime>)>);

impl OutputFile {
    /// Only for a file that a guard has [reserved](crate::Guard::reserve), and that has been read.
    pub fn new(path: impl Into<PathBuf>) -> anyhow::Result<Self> {
        Self::probed(path.into(), None)
    }

    pub(crate) fn probed(path: PathBuf, kind: Option<Kind>) -> anyhow::Result<Self> {
        let way = probe(&path).with_context(|| cannot_write(&path))?;
        let file = Self { path, way, kind, is_private: false };
        file.check_kind().with_context(|| cannot_write(&file.path))?;
        Ok(file)
    }

    pub(crate) fn vacant(path: PathBuf) -> Self {
        Self { path, way: Way::Create, kind: None, is_private: false }
    }

    /// Lets only its owner read the file, on Unix. Otherwise it keeps the permissions that it had.
    pub fn private(self) -> Self {
        Self { is_private: true, ..self }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a write adds to a stream, and so replaces nothing.
    pub fn is_stream(&self) -> bool {
        matches!(self.way, Way::Append)
    }

    /// What a write would replace now.
    pub fn edition(&self) -> Edition {
        let old = fs::metadata(&self.path).ok().filter(|_| !self.is_stream());
        Edition(old.map(|old| (identity(&self.path), old.len(), old.modified().ok())))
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
        self.write_if(None, fill).map(drop).with_context(|| cannot_write(&self.path))
    }

    /// The same, unless another process has written the file since `seen`. Says whether it wrote.
    pub fn write_over(
        &self,
        seen: Edition,
        fill: impl FnOnce(&mut File) -> anyhow::Result<()>,
    ) -> anyhow::Result<bool> {
        self.write_if(Some(seen), fill).with_context(|| cannot_write(&self.path))
    }

    fn write_if(
        &self,
        seen: Option<Edition>,
        fill: impl FnOnce(&mut File) -> anyhow::Result<()>,
    ) -> anyhow::Result<bool> {
        self.check_kind()?;
        let take_turn = || seen.and_then(|_| lock_briefly(&self.path));
        let is_as_seen = || seen.is_none_or(|seen| seen == self.edition());
        let target = match &self.way {
            Way::Replace(target) => target,
            Way::Create => fs::create_dir_all(folder_of(&self.path)).map(|()| &self.path)?,
            Way::Overwrite => {
                let _turn = take_turn();
                let written = is_as_seen().then(|| fill(&mut File::create(&self.path)?));
                return Ok(written.transpose()?.is_some());
            }
            Way::Append => return fill(&mut open_to_append(&self.path)?).map(|()| true),
        };
        let mut draft = self.filled_draft(target, fill)?;
        // No lock can be held on a file that is not there.
        if seen == Some(Edition(None)) {
            match draft.persist_noclobber(target) {
                Ok(_) => return Ok(true),
                Err(refused) => draft = refused.file,
            }
        }
        let _turn = take_turn();
        Ok(is_as_seen().then(|| rename(draft, target)).transpose()?.is_some())
    }

    fn check_kind(&self) -> anyhow::Result<()> {
        self.kind.filter(|_| !self.is_stream()).map_or(Ok(()), |kind| kind.admit(&self.path))
    }

    /// In the target's folder, as a rename cannot cross file systems.
    fn filled_draft(
        &self,
        target: &Path,
        fill: impl FnOnce(&mut File) -> anyhow::Result<()>,
    ) -> anyhow::Result<NamedTempFile> {
        let old = fs::metadata(target).ok();
        // Whoever opened the draft before it had the old file's permissions could go on reading.
        let mut draft = draft_in(&folder_of(target), self.is_private || old.is_some())?;
        if let Some(old) = old.as_ref().filter(|_| !self.is_private) {
            inherit(draft.as_file(), old);
        }
        fill(draft.as_file_mut())?;
        if old.is_some() {
            // Some file systems report a full disk only now.
            draft.as_file().sync_data()?;
        }
        Ok(draft)
    }
}

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn open_to_append(path: &Path) -> io::Result<File> {
    match standard_stream(path) {
        Some(stream) => io::stdout().flush().map(|()| stream),
        None => OpenOptions::new().append(true).open(path),
    }
}

/// Standard output or error, if `path` is the same file by whatever name. Opened anew, the file
/// would have a position of its own, and the two would write over each other.
fn standard_stream(path: &Path) -> Option<File> {
    let named = identity(path)?;
    let mut streams = [behind(io::stdout()), behind(io::stderr())].into_iter().flatten();
    streams.find(|stream| identity_of_open(stream) == Some(named))
}

/// Tries all that a write needs.
fn probe(path: &Path) -> io::Result<Way> {
    if standard_stream(path).is_some() {
        return Ok(Way::Append);
    }
    let exists = match fs::metadata(path) {
        // Opening a named pipe and closing it again would end its reader.
        Ok(old) if !old.is_file() && !old.is_dir() => return Ok(Way::Append),
        // A rename would ignore that the file is read-only.
        Ok(_) => OpenOptions::new().write(true).open(path).map(|_| true)?,
        Err(error) if error.kind() == ErrorKind::NotFound => false,
        Err(error) => return Err(error),
    };
    let Some(target) = follow_links(path)? else { return Ok(Way::Append) };
    match draft_in(&folder_of(&target), true) {
        Ok(_) => Ok(Way::Replace(target)),
        Err(error) if exists && is_fixed_in_place(&error) => Ok(Way::Overwrite),
        Err(error) => Err(error),
    }
}

/// Whether the folder forbids the change, or the file is mounted by itself, as in a container.
fn is_fixed_in_place(error: &io::Error) -> bool {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy)
}

fn rename(draft: NamedTempFile, target: &Path) -> io::Result<()> {
    match draft.persist(target) {
        Ok(_) => Ok(()),
        Err(mut refused) if is_fixed_in_place(&refused.error) => {
            refused.file.rewind()?;
            io::copy(&mut refused.file, &mut File::create(target)?).map(drop)
        }
        Err(failed) => Err(failed.error),
    }
}

/// Makes writers take turns from their last look at a file to its replacement. The wait has an end,
/// as the lock may be that of the user's own `flock`. Windows replaces no file that is open.
fn lock_briefly(path: &Path) -> Option<File> {
    const PAUSE: Duration = Duration::from_millis(10);
    const TRIES: usize = 500;
    let file = OpenOptions::new().write(true).open(path).ok().filter(|_| cfg!(unix))?;
    for _ in (0..TRIES).take_while(|_| matches!(file.try_lock(), Err(TryLockError::WouldBlock))) {
        thread::sleep(PAUSE);
    }
    Some(file)
}
