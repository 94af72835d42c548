//! Two placements of one board, side by side.

use bivalent_rules::knights::{Board, Placement};
use bivalent_rules::{Cell, Grid};

use super::draw;
use crate::picture::{Layer, Print, SMALLEST_SHAPE};
use crate::shape::{Colour, SQUARE, Shape, circle};
use crate::{DrawError, Picture, Style, Theme};

/// The stamps of the marks, by their index.
#[derive(Clone, Copy)]
enum Difference {
    OnlyHere,
    OnlyThere,
    /// The column between the sides.
    Divider,
}

/// Frames each knight that only its side has, and rings its cell on the other side.
pub fn compare(
    board: &Board,
    sides: [&Placement; 2],
    style: Style,
) -> Result<Picture<'static>, DrawError> {
    let (height, offset) = (board.height(), board.width() + 1);
    let width = offset + board.width();
    let cell = style.fit(height, width)?;
    let side = |placement| draw(board, Some(placement), Style { cell: Some(cell), ..style });
    let (left, right) = (side(sides[0])?, side(sides[1])?);
    let beside = |(left, right): (Layer<'static>, Layer<'static>)| {
        let prints = move |row| {
            let shift = |print: Print| Print { column: print.column + offset, ..print };
            (left.prints)(row)
                .into_iter()
                .chain((right.prints)(row).into_iter().map(shift))
                .collect()
        };
        // Both sides have one style, and so the same stamps.
        Layer { stamps: left.stamps, prints: Box::new(prints) }
    };
    let mut layers: Vec<_> = left.layers.into_iter().zip(right.layers).map(beside).collect();

    let differences = Grid::from_fn(height, width, |Cell { row, column }| {
        let (side, cell) = (column / offset, Cell { row, column: column % offset });
        if cell.column == board.width() {
            return Some(Difference::Divider);
        }
        match (sides[side].has_knight(cell), sides[1 - side].has_knight(cell)) {
            (true, false) => Some(Difference::OnlyHere),
            (false, true) => Some(Difference::OnlyThere),
            _ => None,
        }
    });
    let ink = Colour::hex(if style.theme == Theme::Dark { 0xffffff } else { 0x22252c });
    let (here, there) = if cell >= SMALLEST_SHAPE {
        (
            Shape::stroke(SQUARE, ink, 8.0).scaled(0.9),
            Shape::stroke(circle(50.0, 50.0, 18.0), ink, 7.0),
        )
    } else {
        (Shape::fill(SQUARE, ink), Shape::fill(SQUARE, ink.faded(0.2)))
    };
    let stamps = [here, there, Shape::fill(SQUARE, Colour::hex(0x808080))].map(|shape| vec![shape]);
    layers.push(Layer::of_cells(stamps.into(), width, move |cell| Some(differences[cell]? as u8)));
    let title = format!("Left: {} Right: {}", left.title, right.title);
    Ok(Picture { title, height, width, cell, ground: left.ground, layers })
}
