//! Why a text could not be read.

use std::io;

/// A text that does not follow its format.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct FormatError {
    /// The line at fault, counted from 1.
    pub line: usize,
    /// What is wrong with it. Characters quoted from the text are escaped.
    pub cause: String,
}

impl FormatError {
    pub(crate) fn new(line: usize, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { line, cause }
    }
}

/// A stream that failed, or that does not follow its format.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The stream itself failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text is malformed.
    #[error(transparent)]
    Format(#[from] FormatError),
}
