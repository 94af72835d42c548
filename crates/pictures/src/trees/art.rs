//! The shapes and colours of trees and rocks.

use super::marks::Mark;
use crate::Theme;
use crate::shape::{CROSS, Colour, DIAMOND, SQUARE, Shape, Stamp, WHITE, circle, sign};

const FIR: &str = "M50 7L68 32H60L76 54H66L84 78H16L34 54H24L40 32H32Z";
const FIR_SHADE: &str = "M50 7L68 32H60L76 54H66L84 78H50Z";
const FIR_TRUNK: &str = "M44 77H56V92H44Z";
const CROWN: &str = "M34 67A15 15 0 0 1 31 38A19 19 0 0 1 69 38A15 15 0 0 1 66 67Z";
const CROWN_SHADE: &str = "M50 19A19 19 0 0 1 69 38A15 15 0 0 1 66 67H50Z";
const STEM: &str = "M50 60V83";
const ROCK: &str = "M13 70L21 40L44 22L70 28L87 57L84 78L26 81Z";
const ROCK_SHADE: &str = "M70 28L87 57L84 78L26 81L13 70L56 60Z";
const HATCHING: &str = "M14 50L50 14M14 86L86 14M50 86L86 50";
const SHADE: Colour = Colour([0, 0, 0, 36]);

pub(super) struct Palette {
    pub ground: [Colour; 2],
    /// Joins trees that are friends.
    pub meadow: Colour,
    barren: Colour,
    rock: Colour,
    trunk: Colour,
    given: Colour,
    planted: Colour,
    lonely: Colour,
    changed: Colour,
    doomed: Colour,
}

const LIGHT: Palette = Palette {
    ground: [Colour::hex(0xfbf8f1), Colour::hex(0xf5f0e4)],
    meadow: Colour::hex(0xe2efc8),
    barren: Colour::hex(0xe3c9a0),
    rock: Colour::hex(0xa5a7ad),
    trunk: Colour::hex(0x8a6240),
    given: Colour::hex(0x14664a),
    planted: Colour::hex(0x86c24e),
    lonely: Colour::hex(0xe8790c),
    changed: Colour::hex(0x9b3fd1),
    doomed: Colour::hex(0xdc2638),
};

const DARK: Palette = Palette {
    ground: [Colour::hex(0x1d222c), Colour::hex(0x191e27)],
    meadow: Colour::hex(0x22342a),
    barren: Colour::hex(0x5c4a33),
    rock: Colour::hex(0x646d7e),
    trunk: Colour::hex(0x9c7552),
    given: Colour::hex(0x4fe0b0),
    planted: Colour::hex(0x69a03c),
    lonely: Colour::hex(0xf08a24),
    changed: Colour::hex(0xc07af0),
    doomed: Colour::hex(0xff4d5e),
};

impl Palette {
    pub fn new(theme: Theme) -> Self {
        if theme == Theme::Dark { DARK } else { LIGHT }
    }

    pub fn colour(&self, mark: Mark) -> Colour {
        match mark {
            Mark::Empty => self.ground[0],
            Mark::Barren => self.barren,
            Mark::Rock => self.rock,
            Mark::Given => self.given,
            Mark::Planted => self.planted,
            Mark::Lonely => self.lonely,
            Mark::Changed => self.changed,
            Mark::Doomed => self.doomed,
        }
    }

    pub fn flat(&self, mark: Mark) -> Stamp {
        vec![Shape::fill(SQUARE, self.colour(mark))]
    }

    pub fn plain(&self, mark: Mark) -> Stamp {
        let colour = self.colour(mark);
        match mark {
            Mark::Lonely => vec![Shape::fill(circle(50.0, 50.0, 44.0), colour)],
            Mark::Changed => vec![Shape::stroke(CROSS, colour, 20.0)],
            Mark::Doomed => vec![Shape::fill(DIAMOND, colour)],
            _ => self.flat(mark),
        }
    }

    pub fn shaped(&self, mark: Mark) -> Stamp {
        let colour = self.colour(mark);
        let solid = |body, shade| {
            [Shape::stroke(body, colour, 3.0), Shape::fill(body, colour), Shape::fill(shade, SHADE)]
        };
        let on_trunk = |trunk: Shape, top: [Shape; 3]| [trunk].into_iter().chain(top).collect();
        match mark {
            Mark::Empty | Mark::Changed => self.plain(mark),
            Mark::Barren => vec![Shape::stroke(HATCHING, colour, 7.0)],
            Mark::Rock => solid(ROCK, ROCK_SHADE).into(),
            Mark::Given => on_trunk(Shape::fill(FIR_TRUNK, self.trunk), solid(FIR, FIR_SHADE)),
            Mark::Planted => {
                on_trunk(Shape::stroke(STEM, self.trunk, 8.0), solid(CROWN, CROWN_SHADE))
            }
            Mark::Lonely => vec![
                Shape::fill(circle(50.0, 50.0, 46.0), colour),
                Shape::stroke(STEM, WHITE, 9.0).scaled(0.85),
                Shape::fill(CROWN, WHITE).scaled(0.85),
            ],
            Mark::Doomed => sign(colour, &[FIR, FIR_TRUNK].concat()),
        }
    }
}
