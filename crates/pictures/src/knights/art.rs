//! The shapes and colours of the pieces.

use super::marks::HUES;
use crate::Theme;
use crate::shape::{CROSS, Colour, SQUARE, Shape, Stamp, circle, sign};

const KNIGHT: &str = "M31 77C31 67 38 62 44 56C47 53 49 50 49 45C46 48 43 49 39 50C36 51 34 54 31 56\
    C28 58 24 57 21 55C17 52 16 49 18 45C22 39 26 34 29 28C31 24 34 21 38 19L37 8C43 9 47 12 50 16\
    C70 17 80 35 78 55C77 65 75 70 75 77Z\
    M29 80H77Q82 80 82 85V88Q82 90 80 90H26Q24 90 24 88V85Q24 80 29 80Z";
const MANE: &str = "M55 25C66 29 71 41 69 57";
const PAWN: &str = "M44 43A13 13 0 1 1 56 43L62 47Q64 51 59 52H56C56 62 60 69 66 74Q71 77 71 82V84\
    Q71 86 69 86H31Q29 86 29 84V82Q29 77 34 74C40 69 44 62 44 52H41Q36 51 38 47Z";

/// Every piece has a contrast of at least 3 with both grounds, as WCAG 2.1 asks of graphics.
struct Palette {
    ground: [u32; 2],
    pawn: u32,
    /// None is red, which is kept for broken knights.
    chains: [u32; HUES as usize],
    broken: u32,
}

const LIGHT: Palette = Palette {
    ground: [0xfbf8f1, 0xf1ebde],
    pawn: 0x878070,
    chains: [0x1f4e8c, 0x0e8a86, 0xb07500, 0x7550b5, 0x2b86c4, 0x5d9130],
    broken: 0xdc2638,
};

const DARK: Palette = Palette {
    ground: [0x1d222c, 0x171b23],
    pawn: 0x6f7a8e,
    chains: [0x7c9cff, 0x3fd0c0, 0xf2c14e, 0xc39bf7, 0xa5dcff, 0x9bd35f],
    broken: 0xff4d5e,
};

/// How strongly an attack is drawn.
#[derive(Clone, Copy, serde::Serialize)]
pub(super) struct Line {
    pub width: f32,
    pub opacity: f32,
}

/// Everything needed to draw a board. The page receives it as JSON.
#[derive(serde::Serialize)]
pub struct Art {
    pub(super) ground: [Colour; 2],
    /// The chains' hues, then the colour of a broken knight, then that of a pawn.
    pub(super) colours: Vec<Colour>,
    /// In the order of `colours`.
    pub(super) pieces: Vec<Stamp>,
    pub(super) to_knight: Line,
    pub(super) to_pawn: Line,
}

impl Art {
    /// The pieces in a theme, as shapes or as `plain` squares.
    pub fn new(theme: Theme, plain: bool) -> Self {
        let palette = if theme == Theme::Dark { DARK } else { LIGHT };
        let ground = palette.ground.map(Colour::hex);
        let chains = palette.chains.map(Colour::hex);
        let (broken, pawn) = (Colour::hex(palette.broken), Colour::hex(palette.pawn));
        let square = |colour, scale| vec![Shape::fill(SQUARE, colour).scaled(scale)];
        let pieces = if plain {
            let others = [vec![Shape::stroke(CROSS, broken, 24.0)], square(pawn, 0.44)];
            chains.map(|hue| square(hue, 0.7)).into_iter().chain(others).collect()
        } else {
            let others = [sign(broken, KNIGHT), vec![Shape::fill(PAWN, pawn).scaled(0.92)]];
            chains.map(|hue| knight(hue, ground[0])).into_iter().chain(others).collect()
        };
        Self {
            ground,
            colours: chains.into_iter().chain([broken, pawn]).collect(),
            pieces,
            to_knight: Line { width: 7.0, opacity: 0.55 },
            to_pawn: Line { width: 3.5, opacity: 0.4 },
        }
    }

    /// For cells of a few pixels: each piece fills its cell, and the ground is of one colour.
    pub(super) fn flattened(self) -> Self {
        let pieces = self.colours.iter().map(|&colour| vec![Shape::fill(SQUARE, colour)]).collect();
        Self { pieces, ground: [self.ground[0]; 2], ..self }
    }
}

fn knight(colour: Colour, ground: Colour) -> Stamp {
    let shapes = [
        // A rim keeps the outline clear of the lines that pass behind it.
        Shape::stroke(KNIGHT, ground, 7.0),
        Shape::fill(KNIGHT, colour),
        Shape::fill(circle(37.0, 32.0, 3.2), ground),
        Shape::stroke(MANE, ground.faded(0.55), 3.0),
    ];
    shapes.map(|shape| shape.scaled(0.92)).into()
}
