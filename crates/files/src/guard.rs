//! The rule on what a command may replace.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::draft::draft_in;
use crate::output::cannot_write;
use crate::place::{Place, behind, folder_of, identity_of_open};
use crate::{Kind, OutputFile};

/// Grants the outputs of one command, before its work starts. It changes nothing on the disk.
///
/// No output is one of the command's inputs, or another of its outputs, by any path or link.
/// What else an output may replace depends on who chose its name:
///
/// | The name is | Ask for it with | It replaces |
/// |---|---|---|
/// | the user's | [`Self::named`] | an empty file, or one of the same kind |
/// | the command's, as in a folder of results | [`Self::derived`] | only a file that the command knows for its own |
#[derive(Default)]
pub struct Guard {
    /// What the command does with each file, as a message says it.
    uses: HashMap<Place, String>,
    writable_folders: HashSet<PathBuf>,
}

impl Guard {
    /// For a command that reads these files. `-` is standard input, which may be a file too.
    pub fn reading(inputs: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let used = |path: &Path| {
            if path == Path::new("-") {
                let file = behind(io::stdin()).as_ref().and_then(identity_of_open)?;
                return Some((Place::Taken(file), "reads it as standard input".to_owned()));
            }
            Some((Place::of(path)?, format!("reads it as {}", path.display())))
        };
        let uses = inputs.into_iter().filter_map(|path| used(path.as_ref())).collect();
        Self { uses, ..Self::default() }
    }

    /// A file whose name the user gave. Its kind is checked again at each write.
    pub fn named(&mut self, path: impl Into<PathBuf>, kind: Kind) -> anyhow::Result<OutputFile> {
        let path = path.into();
        self.reserve(&path)?;
        OutputFile::probed(path, Some(kind))
    }

    /// A file whose name the command made up. If one is there, `is_own` must show that an earlier
    /// run wrote it: see [`holds`](crate::holds) and [`Kind::is_of`]. The write makes its folder.
    pub fn derived(
        &mut self,
        path: impl Into<PathBuf>,
        is_own: impl FnOnce(&Path) -> bool,
    ) -> anyhow::Result<OutputFile> {
        let path = path.into();
        self.reserve(&path)?;
        if path.symlink_metadata().is_err() {
            self.probe_folder(folder_of(&path)).with_context(|| cannot_write(&path))?;
            return Ok(OutputFile::vacant(path));
        }
        ensure!(
            path.is_file() && is_own(&path),
            "{}: it is not as this command left it, and would be lost",
            cannot_write(&path)
        );
        OutputFile::probed(path, None)
    }

    /// A file that the command reads and goes on with, such as a run that it resumes. Reading it
    /// settles its kind, so this only keeps it apart from the inputs and the other outputs.
    pub fn reserve(&mut self, path: &Path) -> anyhow::Result<()> {
        let Some(place) = Place::of(path) else { return Ok(()) };
        if let Some(other_use) = self.uses.get(&place) {
            bail!("{}: this command also {other_use}", cannot_write(path));
        }
        self.uses.insert(place, format!("writes it as {}", path.display()));
        Ok(())
    }

    /// Refuses a folder that could not be made or written.
    fn probe_folder(&mut self, folder: PathBuf) -> io::Result<()> {
        if !self.writable_folders.contains(&folder) {
            let is_there = |path: &&Path| path.components().as_path().symlink_metadata().is_ok();
            let nearest = folder.ancestors().find(is_there);
            draft_in(nearest.unwrap_or(&folder), true)?;
            self.writable_folders.insert(folder);
        }
        Ok(())
    }
}
