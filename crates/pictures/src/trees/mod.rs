//! Pictures of tree friends.

mod art;
mod marks;

use std::rc::Rc;

use bivalent_rules::trees::{Painting, Size};
use bivalent_rules::{Cell, Grid};

use crate::picture::{Layer, Print, SMALLEST_SHAPE};
use crate::shape::{Colour, Shape, UNITS, WHITE, circle};
use crate::{DrawError, Picture, Style};
use art::Palette;
use marks::{Mark, marks};

/// The ring's radius is this share of the picture's longer side, up to a number of pixels.
const RING_SHARE: f32 = 0.025;
const MAX_RING_PIXELS: f32 = 100.0;

/// Draws a case, and the rows of an answer to it, right or wrong.
///
/// An impossible case shows the trees that cannot be saved, with or without an answer.
pub fn draw(
    case: &Painting,
    answer: Option<&Painting>,
    style: Style,
) -> Result<Picture<'static>, DrawError> {
    let size @ Size { height, width } = case.size();
    let cell = style.fit(height, width)?;
    let (marks, focus) = marks(case, answer).map_err(DrawError::Answer)?;
    let marks = Rc::new(marks);
    let palette = Palette::new(style.theme);
    let ring = focus.map(|at| ring(at, palette.colour(marks[at]), size, cell));

    let mut layers = Vec::new();
    let (ground, stamps) = if cell < SMALLEST_SHAPE {
        ([palette.ground[0]; 2], Mark::ALL.map(|mark| palette.flat(mark)))
    } else if style.plain {
        (palette.ground, Mark::ALL.map(|mark| palette.plain(mark)))
    } else {
        layers.push(friendships(Rc::clone(&marks), palette.meadow));
        (palette.ground, Mark::ALL.map(|mark| palette.shaped(mark)))
    };
    let stamp =
        move |cell| Some(marks[cell]).filter(|&mark| mark != Mark::Empty).map(|mark| mark as u8);
    layers.push(Layer::of_cells(stamps.into(), width, stamp));
    layers.extend(ring);
    let fault = focus.map(|at| format!(" Fault: {at}.")).unwrap_or_default();
    Ok(Picture { title: format!("Trees: {size}.{fault}"), height, width, cell, ground, layers })
}

/// Grass between each two trees that stand side by side, so that friends share one meadow.
fn friendships(marks: Rc<Grid<Mark>>, colour: Colour) -> Layer<'static> {
    let paths = ["M50 50h100", "M50 50v100", "M50 150V50h100"];
    let stamps = paths.map(|path| vec![Shape::stroke(path, colour, UNITS)]).into();
    Layer::of_cells(stamps, marks.width(), move |Cell { row, column }| {
        let tree = |row, column| {
            row < marks.height() && column < marks.width() && marks[Cell { row, column }].is_tree()
        };
        let friends = u8::from(tree(row, column + 1)) + 2 * u8::from(tree(row + 1, column));
        friends.checked_sub(1).filter(|_| tree(row, column))
    })
}

/// A ring that is large enough to find one pixel among nine million.
fn ring(at: Cell, colour: Colour, size: Size, cell: usize) -> Layer<'static> {
    let side = (size.height.max(size.width) * cell) as f32;
    let radius = ((side * RING_SHARE).min(MAX_RING_PIXELS) / cell as f32).max(0.8) * UNITS;
    let outline = circle(50.0, 50.0, radius);
    let stamp = vec![
        Shape::stroke(&outline, WHITE.faded(0.8), radius / 5.0),
        Shape::stroke(outline, colour, radius / 9.0),
    ];
    let print = move |row| (row == at.row).then_some(Print { column: at.column, stamp: 0 });
    Layer { stamps: vec![stamp], prints: Box::new(move |row| Vec::from_iter(print(row))) }
}
