//! Pictures of knights and pawns.

mod art;
mod comparison;
mod marks;

use std::rc::Rc;

use bivalent_rules::knights::{Board, Placement};
use bivalent_rules::{Cell, Grid};

pub use art::Art;
pub use comparison::compare;
use marks::{HUES, MOVES, targets};
pub use marks::{Mark, is_safe, marks};

use crate::picture::{Layer, Print, SMALLEST_SHAPE};
use crate::shape::{Shape, UNITS};
use crate::{DrawError, Picture, Style};

impl Mark {
    /// The index of its colour and shape in the [`Art`].
    pub fn piece(self) -> Option<u8> {
        match self {
            Self::Free => None,
            Self::Knight { hue } => Some(hue),
            Self::Broken => Some(HUES),
            Self::Pawn => Some(HUES + 1),
        }
    }
}

/// Draws a board, and a placement on it, valid or not.
pub fn draw(
    board: &Board,
    placement: Option<&Placement>,
    style: Style,
) -> Result<Picture<'static>, DrawError> {
    let (height, width) = (board.height(), board.width());
    let cell = style.fit(height, width)?;
    let marks = Rc::new(marks(board, placement).map_err(DrawError::Placement)?);
    let mut art = Art::new(style.theme, style.plain);
    let mut layers = Vec::new();
    if cell >= SMALLEST_SHAPE {
        layers.push(attacks(&art, Rc::clone(&marks)));
    } else {
        art = art.flattened();
    }
    let broken = marks.values().iter().filter(|&&mark| mark == Mark::Broken).count();
    let (pawns, knights) = (board.pawn_count(), placement.map_or(0, Placement::knight_count));
    let title =
        format!("Board: {height} x {width}. Pawns: {pawns}. Knights: {knights}. Broken: {broken}.");
    layers.push(Layer::of_cells(art.pieces, width, move |cell| marks[cell].piece()));
    Ok(Picture { title, height, width, cell, ground: art.ground, layers })
}

/// A line from each knight to each piece that it attacks.
fn attacks(art: &Art, marks: Rc<Grid<Mark>>) -> Layer<'static> {
    let mut stamps = Vec::new();
    for colour in &art.colours[..=usize::from(HUES)] {
        for line in [art.to_knight, art.to_pawn] {
            stamps.extend(MOVES.map(|(down, right)| {
                let path = format!("M50 50l{} {}", right as f32 * UNITS, down as f32 * UNITS);
                vec![Shape::stroke(path, colour.faded(line.opacity), line.width)]
            }));
        }
    }
    let prints = move |row| {
        let mut prints = Vec::new();
        for column in 0..marks.width() {
            let from = Cell { row, column };
            let Some(colour) = marks[from].piece().filter(|_| marks[from] != Mark::Pawn) else {
                continue;
            };
            for (step, to) in targets(&marks, from) {
                // Of two knights only one draws the line: a broken one, or else the upper one.
                let line = match marks[to].piece() {
                    _ if marks[to] == Mark::Pawn => 1,
                    Some(other) if (colour, to) > (other, from) => 0,
                    _ => continue,
                };
                let stamp = (usize::from(colour) * 2 + line) * MOVES.len() + step;
                prints.push(Print { column, stamp });
            }
        }
        prints
    };
    Layer { stamps, prints: Box::new(prints) }
}
