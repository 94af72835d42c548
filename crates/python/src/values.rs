//! What crosses to and from Python for both problems.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use bivalent::FormatError;
use bivalent_pictures::{DrawError, Format, Picture, Style};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

/// The longer side of a picture that suits a notebook, and its largest cell.
const NOTEBOOK_PIXELS: usize = 900;
const NOTEBOOK_CELL: usize = 40;

/// A grid as the text of a file, or as its rows.
#[derive(FromPyObject)]
pub enum Text {
    Whole(PyBackedBytes),
    Rows(Vec<PyBackedBytes>),
}

impl Text {
    pub fn parse<'a, Grid: FromStr<Err = FormatError>>(
        &'a self,
        from_rows: impl Fn(&[Cow<'a, str>]) -> Result<Grid, FormatError>,
    ) -> Result<Grid, FormatError> {
        match self {
            Self::Whole(text) => String::from_utf8_lossy(text).parse(),
            Self::Rows(rows) => {
                from_rows(&Vec::from_iter(rows.iter().map(|row| String::from_utf8_lossy(row))))
            }
        }
    }
}

/// The fields of `bivalent.Verdict`. The statuses are named as in the judge's run files.
#[derive(IntoPyObject)]
pub struct Verdict {
    status: &'static str,
    score: isize,
    reason: Option<String>,
}

impl Verdict {
    pub fn accepted(score: usize) -> Self {
        Self { status: "accepted", score: score as isize, reason: None }
    }

    pub fn wrong_answer(score: isize, reason: impl Display) -> Self {
        Self { status: "wrong_answer", score, reason: Some(reason.to_string()) }
    }

    pub fn bad_format(score: isize, reason: impl Display) -> Self {
        Self { status: "bad_format", ..Self::wrong_answer(score, reason) }
    }
}

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// A PNG of a grid whose longer side has `side` cells.
pub fn notebook_png(
    side: usize,
    draw: impl FnOnce(Style) -> Result<Picture<'static>, DrawError>,
) -> PyResult<Vec<u8>> {
    let cell = Some((NOTEBOOK_PIXELS / side).clamp(1, NOTEBOOK_CELL));
    let picture = draw(Style { cell, ..Style::default() }).map_err(value_error)?;
    picture.encode(Format::Png).map_err(value_error)
}
