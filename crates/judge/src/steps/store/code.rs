//! The code behind a run: its git commit, and copies of its sources.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Context;
use bivalent_files::{Guard, listed};

use crate::process::MEGABYTE;
use crate::provenance::{Provenance, Source};
use crate::steps::build::{Code, Program};
use crate::steps::find::SOURCES_FOLDER;
use crate::support::watched::{Watched, sha1_of, sha1_of_bytes};
use crate::support::{is_text, tidied};

/// The most that is copied of one program.
const MAX_BYTES: u64 = 16 * MEGABYTE;
const HASH_DIGITS: usize = 12;

/// The name of the folder for a program's code. So runs of the same code share it, and no later run
/// can put other code in its place.
pub fn hash(program: &Program) -> String {
    let line = |(path, file): Code| format!("{:?} {}\n", path.file_name(), file.sha1);
    sha1_of_bytes(String::from_iter(program.fingerprint.code().map(line)))[..HASH_DIGITS].to_owned()
}

/// The commit of the current folder, and whether the code at hand differs from it.
fn commit(sources: &[&Path]) -> Option<(String, bool)> {
    // Where git is not installed, macOS would open a window that offers it.
    env::current_dir().ok()?.ancestors().find(|folder| folder.join(".git").exists())?;
    let git = |words: &str, paths: &[&Path]| {
        let careful = ["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor="];
        let ended =
            Command::new("git").args(careful).args(words.split(' ')).args(paths).output().ok()?;
        ended.status.success().then(|| String::from_utf8_lossy(&ended.stdout).into_owned())
    };
    let status = git("status --porcelain=v2 --branch -uno", &[])?;
    let commit = status.lines().find_map(|line| line.strip_prefix("# branch.oid "))?;
    let is_dirty = status.lines().any(|line| !line.starts_with('#'))
        || !sources.is_empty() && git("ls-files --error-unmatch --", sources).is_none();
    (commit != "(initial)").then(|| (commit.to_owned(), is_dirty))
}

/// The copies that a run is to have. Each program's stand to each other as the originals do.
#[derive(Default)]
pub struct Copies<'a> {
    pub provenance: Provenance,
    originals: BTreeMap<PathBuf, &'a Watched>,
    too_large: Vec<&'a Path>,
}

impl<'a> Copies<'a> {
    /// Writes nothing yet. No answer is copied, whatever includes it.
    pub fn plan(
        programs: &'a [Program],
        run_file: &Path,
        answers: &[PathBuf],
    ) -> anyhow::Result<Self> {
        let (mut copies, here, mut texts) = (Self::default(), env::current_dir()?, Vec::new());
        let answers: HashSet<_> = answers.iter().map(|path| path.canonicalize().ok()).collect();
        // A run that goes to a pipe or a device has no place for any.
        let has_place = !run_file.exists() || run_file.is_file();
        for program in programs.iter().filter(|it| it.fingerprint.code().next().is_some()) {
            let (mut code, binaries): (Vec<_>, Vec<_>) =
                program.fingerprint.code().partition(|it| is_text(it.0));
            texts.extend(code.iter().map(|&(path, _)| path));
            // Such a binary is a part of the system.
            code.extend(
                binaries
                    .into_iter()
                    .filter(|(path, _)| path.is_relative() || path.starts_with(&here)),
            );
            code.retain(|(path, _)| !answers.contains(&path.canonicalize().ok()));
            if has_place {
                copies.add(program, code, &here, run_file);
            }
        }
        texts.sort();
        texts.dedup();
        let (commit, dirty) = commit(&texts).unzip();
        (copies.provenance.commit, copies.provenance.dirty) = (commit, dirty == Some(true));
        Ok(copies)
    }

    fn add(&mut self, program: &Program, mut code: Vec<Code<'a>>, here: &Path, run_file: &Path) {
        let (whole, mut room) = (|path: &Path| tidied(&here.join(path)), MAX_BYTES);
        code.retain(|&(path, _)| {
            let left = path.metadata().ok().and_then(|file| room.checked_sub(file.len()));
            self.too_large.extend(left.is_none().then_some(path));
            room = left.unwrap_or(room);
            left.is_some()
        });
        let holds_all =
            |folder: &&Path| code.iter().all(|(path, _)| whole(path).starts_with(folder));
        let root = here.ancestors().find(holds_all).unwrap_or(here);
        let folder = format!("{SOURCES_FOLDER}/{}", hash(program));
        let copy_of = |path: &Path| {
            let parts = path.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy());
            Some(parts.fold(folder.clone(), |start, part| start + "/" + &part))
        };
        let name = program.name.clone();
        self.provenance.code.extend(copy_of(here).map(|it| (name.clone().unwrap_or_default(), it)));
        for (path, file) in code {
            let Some(copy) = copy_of(&whole(path)) else { continue };
            self.originals.insert(run_file.with_file_name(&copy), file);
            let source = Source { program: name.clone(), name: path.display().to_string(), copy };
            self.provenance.sources.push(source);
        }
    }

    /// Makes those that are not there yet, for their owner alone: a folder may guard an original.
    pub fn make(&self, guard: &mut Guard) -> anyhow::Result<()> {
        for (copy, original) in &self.originals {
            if sha1_of(copy).is_ok_and(|sha1| sha1 == original.sha1) {
                continue;
            }
            let contents = fs::read(&original.path)
                .with_context(|| format!("cannot read {}", original.path.display()))?;
            original.ensure_unchanged()?;
            guard.derived(copy, |_| false)?.private().write_with(|file| {
                #[cfg(unix)]
                {
                    use std::os::unix::fs::PermissionsExt;
                    let mode = original.path.metadata()?.permissions().mode() & 0o100 | 0o600;
                    let _ = file.set_permissions(PermissionsExt::from_mode(mode));
                }
                Ok(file.write_all(&contents)?)
            })?;
        }
        let names = listed(self.too_large.iter().map(|path| path.display()));
        anyhow::ensure!(
            names.is_empty(),
            "{} MB a program leave no room for {names}",
            MAX_BYTES / MEGABYTE
        );
        Ok(())
    }
}
