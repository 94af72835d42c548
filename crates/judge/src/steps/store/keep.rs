//! A folder of inputs, outputs and error streams: `CASE.in`, `CASE.out` and `CASE.err`, and a
//! reference's `CASE.ans`. A hidden *receipt* beside them holds their hashes, by which a later run
//! knows the files that it may replace.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use bivalent_files::{Guard, OutputFile};

use crate::process::{MEGABYTE, Role};
use crate::run::CaseName;
use crate::secrets::Secrets;
use crate::steps::build::Program;
use crate::steps::find::{Case, Job, is_kept, receipt_of};
use crate::support::watched::{sha1_of, sha1_of_bytes};

const KEPT_ERROR_BYTES: u64 = MEGABYTE;
/// A run may be stopped between the receipt and the files, so the earlier hashes stay for a while.
const EARLIER_HASHES: usize = 8;

/// Where one of a case's files is kept. Each of many programs has a folder of its own.
pub fn path(folder: &Path, program: Option<&str>, case: &CaseName, extension: &str) -> PathBuf {
    let stem = match case {
        CaseName::Seed(seed) => format!("{seed:04}"),
        CaseName::File(name) => file_name(name),
    };
    folder.join(program.map(file_name).unwrap_or_default()).join(format!("{stem}.{extension}"))
}

/// One path component, which differs for different names and cannot lead out of its folder.
fn file_name(name: &str) -> String {
    let mut escaped = String::new();
    for (index, letter) in name.char_indices() {
        let is_special = r"/\:%".contains(letter)
            || letter == '.' && index == 0
            || cfg!(windows) && "*?\"<>|".contains(letter);
        if is_special {
            escaped += &format!("%{:02X}", letter as u8);
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

/// The files that a run may write in a folder.
pub(crate) struct Keeper<'a> {
    pub folder: &'a Path,
    secrets: &'a Secrets,
    granted: HashMap<PathBuf, OutputFile>,
}

impl<'a> Keeper<'a> {
    pub fn new(folder: &'a Path, secrets: &'a Secrets) -> Self {
        Self { folder, secrets, granted: HashMap::new() }
    }

    fn path(&self, program: &Program, case: &CaseName, extension: &str) -> PathBuf {
        path(self.folder, program.name.as_deref(), case, extension)
    }

    /// Refuses if a file of the user's is in the way of those that are kept of `case` as `name`.
    pub fn plan(
        &mut self,
        guard: &mut Guard,
        program: &Program,
        (case, name): (&Case, &CaseName),
        has_reference: bool,
    ) -> anyhow::Result<()> {
        let is_private = case.path().is_some_and(|input| !is_public(input));
        let extensions = ["in", "out", "err"].into_iter().chain(has_reference.then_some("ans"));
        let mut paths = Vec::from_iter(extensions.map(|it| self.path(program, name, it)));
        paths.push(receipt_of(&paths[0]));
        for path in paths {
            let file =
                guard.derived(&path, |it| it.extension() == Some("kept".as_ref()) || is_own(it))?;
            self.granted.insert(path, if is_private { file.private() } else { file });
        }
        Ok(())
    }

    /// Removes an earlier run's answer, which this run's solver must not find. Returns whether that
    /// run has left any files.
    pub fn make_way(&self, program: &Program, case: &CaseName) -> anyhow::Result<bool> {
        let answer = self.path(program, case, "ans");
        if is_own(&answer) {
            fs::remove_file(&answer)?;
        }
        Ok(is_kept(&answer))
    }

    /// Keeps the files of a job's last solver.
    pub fn save(&self, program: &Program, case: &CaseName, job: &Job) -> anyhow::Result<()> {
        let (file, mut errors) = (File::open(job.warden.errors_of(Role::Solver))?, Vec::new());
        (&file).take(KEPT_ERROR_BYTES).read_to_end(&mut errors)?;
        if let rest @ 1.. = file.metadata()?.len().saturating_sub(KEPT_ERROR_BYTES) {
            writeln!(errors, "\n[truncated: {rest} bytes more]")?;
        }
        let [errors, output] =
            [errors, fs::read(job.warden.output())?].map(|it| self.secrets.starred(it));
        self.write(
            program,
            case,
            &[("err", &errors), ("out", &output), ("in", &fs::read(job.input())?)],
        )
    }

    /// Keeps the reference's answer beside the input.
    pub fn save_answer(
        &self,
        program: &Program,
        case: &CaseName,
        answer: &[u8],
    ) -> anyhow::Result<()> {
        self.write(program, case, &[("ans", answer)])
    }

    fn write(
        &self,
        program: &Program,
        case: &CaseName,
        files: &[(&str, &[u8])],
    ) -> anyhow::Result<()> {
        let receipt = receipt_of(&self.path(program, case, "in"));
        let earlier = fs::read_to_string(&receipt).unwrap_or_default();
        let new = files.iter().map(|(_, bytes)| sha1_of_bytes(bytes));
        let hashes = new.chain(earlier.lines().take(EARLIER_HASHES).map(String::from));
        self.granted[&receipt].write(String::from_iter(hashes.map(|hash| hash + "\n")))?;
        files
            .iter()
            .try_for_each(|(end, bytes)| self.granted[&self.path(program, case, end)].write(bytes))
    }
}

/// Whether a file is as a run left it. Bivalent 0.1 wrote no receipts.
fn is_own(path: &Path) -> bool {
    match fs::read_to_string(receipt_of(path)) {
        Ok(hashes) => sha1_of(path).is_ok_and(|hash| hashes.contains(&hash)),
        Err(_) => path.exists() && is_kept(path),
    }
}

/// Whether every user of the machine may read a file.
fn is_public(path: &Path) -> bool {
    #[cfg(unix)]
    return path.canonicalize().unwrap_or_default().ancestors().all(|part| {
        use std::os::unix::fs::MetadataExt;
        part.metadata().is_ok_and(|it| it.mode() & if it.is_dir() { 0o001 } else { 0o004 } != 0)
    });
    #[cfg(not(unix))]
    path.exists()
}
