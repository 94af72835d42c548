//! The file that `--certificate` names.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Context;
use bivalent::knights::{Board, Certificate, verify};
use bivalent_files::{Edition, Guard, Kind, OutputFile, open_text};
use bivalent_rules::knights::certificate::MAGIC;

use crate::console;

const CERTIFICATE: Kind = Kind {
    name: "a certificate",
    begins: |head| head.to_ascii_lowercase().starts_with(MAGIC.as_bytes()),
};

pub fn grant(guard: &mut Guard, path: &Path) -> anyhow::Result<OutputFile> {
    guard.named(path, CERTIFICATE)
}

/// A file that is new, or holds a proof for the board. Only a proof as tight replaces that.
pub struct Deposit<'a> {
    file: &'a OutputFile,
    board: &'a Board,
    /// Verifying may take many seconds, so each edition is verified once.
    seen: Edition,
    proved: Option<usize>,
}

impl<'a> Deposit<'a> {
    /// A certificate does not name its board, so only verifying it tells whose it is.
    pub fn open(file: &'a OutputFile, board: &'a Board) -> anyhow::Result<Self> {
        let (path, seen) = (file.path(), file.edition());
        let verified = || anyhow::Ok(verify(board, &Certificate::read(open_text(path)?)?)?);
        let holds_one = !file.is_stream() && CERTIFICATE.is_of(path);
        let proved = holds_one.then(verified).transpose().with_context(|| {
            format!(
                "cannot write {}: it is another board's certificate or a damaged one, and would be lost",
                path.display()
            )
        })?;
        Ok(Self { file, board, seen, proved })
    }

    pub fn is_stream(&self) -> bool {
        self.file.is_stream()
    }

    /// Returns the bound that the file then shows.
    pub fn write(mut self, certificate: &Certificate) -> anyhow::Result<usize> {
        let (name, new) = (self.file.path().display(), certificate.bound());
        loop {
            if self.file.edition() != self.seen {
                self = Self::open(self.file, self.board)?;
            }
            if let Some(old) = self.proved.filter(|&old| old < new) {
                console::note(format_args!(
                    "{name} stays as it is: it proves {old}, and this solve's certificate only {new}."
                ));
                return Ok(old);
            }
            let is_written = self.file.write_over(self.seen, |file| {
                let mut out = BufWriter::new(file);
                write!(out, "{certificate}")?;
                Ok(out.flush()?)
            })?;
            if is_written {
                return Ok(new);
            }
        }
    }
}
