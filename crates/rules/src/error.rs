//! Why a text could not be read.

use std::io;

/// A text that does not follow its format.
///
/// ```
/// # use bivalent_rules as bivalent;
/// let error = "..\n.x".parse::<bivalent::knights::Board>().unwrap_err();
/// assert_eq!(error.to_string(), "line 2: column 2 holds 'x', not '.' or 'P'");
/// ```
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

/// The cause to give for a refused line that is not text, where its letters would explain nothing.
pub(crate) const NOT_UTF8: &str = "the text is not UTF-8 or ASCII";

/// The cause to give for a line that is really several, as old Macs saved them.
pub(crate) fn bare_return(line: &[u8]) -> Option<&'static str> {
    let has_bare_return = line.trim_ascii().contains(&b'\r');
    has_bare_return.then_some("lines end in CR alone: save the file with LF or CRLF")
}

/// A stream that failed, or that does not follow its format.
///
/// ```
/// # use bivalent_rules as bivalent;
/// let error = bivalent::knights::Board::read(std::io::empty()).unwrap_err();
/// assert!(matches!(error, bivalent::ReadError::Format(_)));
/// ```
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
