//! A picture: a chequered ground under layers of stamps.

use std::ops::RangeInclusive;

use bivalent_rules::Cell;
use bivalent_rules::knights::Rejection;
use bivalent_rules::trees::Fault;

use crate::shape::{Colour, Stamp};
use crate::{raster, svg};

/// The widest cell, in pixels.
pub const MAX_CELL: usize = 256;
/// Enough for the largest grid of trees at two pixels a cell.
const MAX_PIXELS: usize = 400_000_000;
const MAX_SIDE_PIXELS: usize = 65_535;
/// Viewers stall long before this.
const MAX_SVG_CELLS: usize = 1_000_000;

/// The longer side that a picture aims for, unless its cells would leave `FITTED_CELLS`.
const FITTED_SIDE: usize = 2000;
const FITTED_CELLS: RangeInclusive<usize> = 1..=48;
/// Below this many pixels a cell, shapes and lines would only blur: cells are filled flat.
pub(crate) const SMALLEST_SHAPE: usize = 6;

/// The colours to draw in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    /// Dark pieces on a light ground.
    #[default]
    Light,
    /// Light pieces on a dark ground.
    Dark,
}

/// How to draw.
#[derive(Debug, Clone, Copy, Default, serde::Deserialize)]
pub struct Style {
    /// The side of a cell in pixels, from 1 to [`MAX_CELL`]. By default it suits the grid.
    pub cell: Option<usize>,
    /// Squares in place of the pieces' shapes.
    pub plain: bool,
    /// The colours.
    pub theme: Theme,
}

impl Style {
    /// The side of a cell for a grid of this size.
    pub(crate) fn fit(self, height: usize, width: usize) -> Result<usize, DrawError> {
        let fitted = FITTED_SIDE / height.max(width);
        let cell = self.cell.unwrap_or(fitted.clamp(*FITTED_CELLS.start(), *FITTED_CELLS.end()));
        if (1..=MAX_CELL).contains(&cell) { Ok(cell) } else { Err(DrawError::Cell) }
    }
}

/// A kind of picture file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Pixels.
    Png,
    /// Outlines, as UTF-8 text.
    Svg,
}

/// Why there is no picture.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DrawError {
    /// The side of a cell is 0 or over [`MAX_CELL`].
    #[error("a cell must be from 1 to {MAX_CELL} pixels wide")]
    Cell,
    /// The PNG would be too large.
    #[error(
        "the PNG would be {0} x {1} pixels, over the limit of {MAX_SIDE_PIXELS} a side or {MAX_PIXELS} in all: use smaller cells"
    )]
    Pixels(usize, usize),
    /// The SVG would be too large.
    #[error("the SVG would have {0} cells, over the limit of {MAX_SVG_CELLS}: draw a PNG")]
    SvgCells(usize),
    /// The placement is not of the board's size.
    #[error(transparent)]
    Placement(Rejection),
    /// The answer is not of the case's size.
    #[error(transparent)]
    Answer(Fault),
}

/// One use of a stamp in a row.
pub(crate) struct Print {
    pub column: usize,
    pub stamp: usize,
}

/// Stamps, and where they go. Rows are listed on demand, so a huge grid needs no huge list.
pub(crate) struct Layer<'a> {
    pub stamps: Vec<Stamp>,
    pub prints: Box<dyn Fn(usize) -> Vec<Print> + 'a>,
}

impl<'a> Layer<'a> {
    /// At most one stamp a cell.
    pub fn of_cells(
        stamps: Vec<Stamp>,
        width: usize,
        stamp_at: impl Fn(Cell) -> Option<u8> + 'a,
    ) -> Self {
        let prints = move |row| {
            let print =
                |column| Some(Print { column, stamp: stamp_at(Cell { row, column })?.into() });
            (0..width).filter_map(print).collect()
        };
        Self { stamps, prints: Box::new(prints) }
    }
}

/// A drawing that is ready to be encoded.
pub struct Picture<'a> {
    /// For screen readers. It holds none of the user's text.
    pub(crate) title: String,
    pub(crate) height: usize,
    pub(crate) width: usize,
    pub(crate) cell: usize,
    /// The top left cell's colour, then its neighbours'.
    pub(crate) ground: [Colour; 2],
    pub(crate) layers: Vec<Layer<'a>>,
}

impl Picture<'_> {
    /// The bytes of the file.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>, DrawError> {
        let cells = self.height * self.width;
        match format {
            Format::Png => self.png(None),
            Format::Svg if cells > MAX_SVG_CELLS => Err(DrawError::SvgCells(cells)),
            Format::Svg => Ok(svg::Svg(self).to_string().into_bytes()),
        }
    }

    /// The bytes of a PNG. Its heading names the `software`, which must be plain ASCII.
    pub fn png(&self, software: Option<&str>) -> Result<Vec<u8>, DrawError> {
        if self.cell > largest_png_cell(self.height, self.width) {
            return Err(DrawError::Pixels(self.height * self.cell, self.width * self.cell));
        }
        Ok(raster::png(self, software).expect("a picture of a checked size encodes"))
    }
}

/// The widest cell, in pixels, with which a grid of this size fits a PNG.
pub fn largest_png_cell(height: usize, width: usize) -> usize {
    let by_area = (MAX_PIXELS / (height * width)).isqrt();
    MAX_CELL.min(MAX_SIDE_PIXELS / height.max(width)).min(by_area)
}
