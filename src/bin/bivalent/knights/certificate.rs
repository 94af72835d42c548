//! The file that `--certificate` names.

use std::cell::OnceCell;
use std::io::{BufWriter, Write};

use bivalent::knights::{Board, Certificate, verify};
use bivalent_files::{OutputFile, open_text};

use crate::console;

/// A solve's certificate, and the file that it goes to unless that proves more.
pub struct Deposit<'a> {
    file: OutputFile,
    board: &'a Board,
    certificate: &'a Certificate,
    /// Verifying may take seconds, so it waits until its result is needed.
    tighter_bound: OnceCell<Option<usize>>,
}

impl<'a> Deposit<'a> {
    pub fn new(file: OutputFile, board: &'a Board, certificate: &'a Certificate) -> Self {
        Self { file, board, certificate, tighter_bound: OnceCell::new() }
    }

    /// What the file already proves for this board, if that is tighter. A mere claim does not count.
    pub fn tighter_bound(&self) -> Option<usize> {
        *self.tighter_bound.get_or_init(|| {
            let old = (!self.file.is_stream()).then(|| open_text(self.file.path()).ok())??;
            let old = Certificate::read(old).ok()?;
            (old.bound() < self.certificate.bound()).then(|| verify(self.board, &old).ok())?
        })
    }

    pub fn write(&self) -> anyhow::Result<()> {
        let Self { file, certificate, .. } = self;
        if let Some(old) = self.tighter_bound() {
            let (name, new) = (file.path().display(), certificate.bound());
            console::note(format_args!(
                "{name} stays as it is: it proves {old}, and this solve's certificate only {new}."
            ));
            return Ok(());
        }
        file.write_with(|file| {
            let mut out = BufWriter::new(file);
            write!(out, "{certificate}")?;
            Ok(out.flush()?)
        })
    }
}
