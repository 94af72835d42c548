//! The drawings that a picture repeats. The PNG, the SVG and the page all paint these same outlines.

use std::fmt;

use serde::{Serialize, Serializer};

/// The side of a cell, in the units of an outline.
pub(crate) const UNITS: f32 = 100.0;

/// Red, green, blue and opacity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Colour(pub [u8; 4]);

impl Colour {
    pub const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    pub fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (opacity * 255.0) as u8])
    }

    pub fn opacity(self) -> f32 {
        f32::from(self.0[3]) / 255.0
    }
}

/// Without the opacity, which SVG 1.1 takes apart.
impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{:06x}", u32::from_be_bytes(self.0) >> 8)
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&format_args!("{self}{:02x}", self.0[3]))
    }
}

/// One outline in one colour.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Shape {
    /// SVG path data, with the origin at the cell's top left corner.
    pub path: String,
    pub colour: Colour,
    /// The width of a line with round ends. Without one the outline is filled.
    pub stroke: Option<f32>,
    /// About the cell's centre.
    pub scale: f32,
}

impl Shape {
    pub fn fill(path: impl Into<String>, colour: Colour) -> Self {
        Self { path: path.into(), colour, stroke: None, scale: 1.0 }
    }

    pub fn stroke(path: impl Into<String>, colour: Colour, width: f32) -> Self {
        Self { stroke: Some(width), ..Self::fill(path, colour) }
    }

    pub fn scaled(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// The shift that keeps the cell's centre in place under the scale.
    pub fn shift(&self) -> f32 {
        UNITS / 2.0 * (1.0 - self.scale)
    }
}

/// Shapes painted in order, at a cell. They may reach into other cells.
pub(crate) type Stamp = Vec<Shape>;

pub(crate) const SQUARE: &str = "M0 0H100V100H0Z";
pub(crate) const DIAMOND: &str = "M50 6L94 50L50 94L6 50Z";
pub(crate) const CROSS: &str = "M22 22L78 78M78 22L22 78";
pub(crate) const WHITE: Colour = Colour::hex(0xffffff);

/// A figure on a warning sign, which stands out with no colour at all.
pub(crate) fn sign(colour: Colour, figure: &str) -> Stamp {
    vec![
        Shape::stroke(DIAMOND, colour, 10.0),
        Shape::fill(DIAMOND, colour),
        Shape::fill(figure, WHITE).scaled(0.6),
    ]
}

pub(crate) fn circle(x: f32, y: f32, radius: f32) -> String {
    let (left, right) = (x - radius, x + radius);
    format!("M{left} {y}A{radius} {radius} 0 0 1 {right} {y}A{radius} {radius} 0 0 1 {left} {y}Z")
}
