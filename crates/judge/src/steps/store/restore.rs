//! The current folder as it would be with an earlier run's code.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::Context;

use crate::steps::find::SOURCES_FOLDER;
use crate::support::tidied;

/// The copies of one program's code.
pub struct Kept {
    /// Where the current folder is among them.
    folder: PathBuf,
    /// The name of their top folder.
    pub hash: String,
    depth: usize,
}

impl Kept {
    pub fn at(folder: &Path) -> anyhow::Result<Self> {
        let is_top = |it: &Path| it.parent().is_some_and(|it| it.ends_with(SOURCES_FOLDER));
        let (depth, top) = (0..).zip(folder.ancestors()).find(|(_, it)| is_top(it)).with_context(|| {
            format!("--code takes a folder within {SOURCES_FOLDER}, as the command under a failure does")
        })?;
        let hash = top.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Self { folder: folder.into(), hash, depth })
    }

    /// Fills `scratch` with the copies, and with links to all else that stands beside the
    /// originals. Returns the current folder's place there. A word of `commands` that names an
    /// original by its whole path is made to name the copy.
    pub fn restore<'a>(
        &self,
        scratch: &Path,
        commands: impl Iterator<Item = &'a mut String>,
    ) -> anyhow::Result<PathBuf> {
        let (here, up) = (env::current_dir()?, "../".repeat(self.depth));
        let top = self.folder.ancestors().nth(self.depth).unwrap_or(&self.folder);
        let root =
            here.ancestors().nth(self.depth).context("the run was made in another folder")?;
        let mut copied = Vec::new();
        overlay(top, root, scratch, &mut copied)
            .with_context(|| format!("cannot restore {}", top.display()))?;
        for word in commands {
            for original in &copied {
                let relative = format!("./{up}{}", original.strip_prefix(root)?.display());
                *word = word.replace(&*original.to_string_lossy(), &relative);
            }
        }
        Ok(scratch.join(here.strip_prefix(root)?))
    }
}

/// Takes away the link that leads to a file in the `restored` folder, if it is no copy. It may be a
/// module that was written after the run, and that a build would take in.
pub fn unlink(file: &Path, restored: &Path, scratch: &Path) {
    let path = tidied(&restored.join(file));
    // All that lies below the first link is the user's own.
    let within = path.ancestors().filter(|it| it.starts_with(scratch));
    if let Some(link) = within.filter(|it| it.is_symlink()).last() {
        let _ = fs::remove_file(link).or_else(|_| fs::remove_dir(link));
    }
}

fn overlay(kept: &Path, real: &Path, to: &Path, copied: &mut Vec<PathBuf>) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(kept)? {
        let name = entry?.file_name();
        let [kept, real, to] = [kept, real, to].map(|folder| folder.join(&name));
        if kept.is_dir() {
            overlay(&kept, &real, &to, copied)?;
        } else {
            fs::copy(kept, to)?;
            copied.push(real);
        }
    }
    for entry in fs::read_dir(real).into_iter().flatten().flatten() {
        let (target, link) = (entry.path(), to.join(entry.file_name()));
        // Python would take what it has compiled of the newer code.
        if !link.exists() && entry.file_name() != "__pycache__" {
            #[cfg(unix)]
            std::os::unix::fs::symlink(target, link)?;
            #[cfg(windows)]
            match target.is_dir() {
                true => std::os::windows::fs::symlink_dir(target, link)?,
                false => std::os::windows::fs::symlink_file(target, link)?,
            }
        }
    }
    Ok(())
}
