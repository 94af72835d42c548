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

/// Names the ways of saving a file that no reader takes, given one of its lines.
pub(crate) fn flaw_of_encoding(line: &[u8]) -> Option<&'static str> {
    if matches!(line, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return Some("the file is UTF-16: save it as UTF-8 or ASCII");
    }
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
