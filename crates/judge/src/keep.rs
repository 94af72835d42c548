//! A folder of inputs, outputs and error streams: `CASE.in`, `CASE.out` and `CASE.err`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use bivalent_rules::knights::generate;

use crate::cases::{Case, Source, open};
use crate::process::Warden;
use crate::program::Program;
use crate::run::CaseName;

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
        match letter {
            '/' | '\\' | ':' | '%' => escaped += &format!("%{:02X}", letter as u8),
            '.' if index == 0 => escaped += "%2E",
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// Whether an earlier run's files would be replaced. Any other file in the way is an error.
pub(crate) fn would_replace(folder: &Path, program: &Program, case: &Case) -> anyhow::Result<bool> {
    let kept = |extension| path(folder, program.name.as_deref(), &case.name, extension);
    if let Source::File { path, .. } = &case.source {
        let is_input = fs::canonicalize(kept("in")).ok() == Some(fs::canonicalize(path)?);
        ensure!(!is_input, "{} holds the cases: keep the files elsewhere", folder.display());
    }
    // The error stream is written first, and a data set has none.
    let is_ours = kept("err").exists();
    for file in [kept("in"), kept("out")] {
        ensure!(is_ours || !file.exists(), "--keep would overwrite {}", file.display());
    }
    Ok(is_ours)
}

pub(crate) fn save(
    folder: &Path,
    program: &Program,
    case: &Case,
    warden: &Warden,
) -> anyhow::Result<()> {
    let kept = |extension| path(folder, program.name.as_deref(), &case.name, extension);
    // Not `fs::copy`, which would pass on that an input is read-only.
    let copy = |from: &Path, extension| {
        anyhow::Ok(io::copy(&mut open(from)?, &mut File::create(kept(extension))?).map(drop)?)
    };
    let write = || {
        fs::create_dir_all(kept("err").parent().unwrap_or(folder))?;
        copy(&warden.errors(), "err")?;
        copy(&warden.output(), "out")?;
        match &case.source {
            Source::Seed(seed) => Ok(fs::write(kept("in"), generate(*seed)?.board.to_string())?),
            Source::File { path, .. } => copy(path, "in"),
        }
    };
    write().with_context(|| format!("cannot write in {}", folder.display()))
}
