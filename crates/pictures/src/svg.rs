//! Writes a picture as SVG: each stamp is defined once, and used at its cells.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::picture::{Layer, Picture, Print};
use crate::shape::{Shape, UNITS};

pub(crate) struct Svg<'a>(pub &'a Picture<'a>);

impl fmt::Display for Svg<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Picture { title, height, width, cell, ground: [even, odd], layers } = self.0;
        let (pixels_down, pixels_across) = (height * cell, width * cell);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{pixels_across}" height="{pixels_down}" viewBox="0 0 {width} {height}" role="img" stroke-linecap="round" stroke-linejoin="round">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="{even}"/>"#
        )?;
        // Every other cell of a row is a dash of one thick line.
        write!(out, r#"<path stroke="{odd}" stroke-linecap="butt" stroke-dasharray="1" d=""#)?;
        (0..*height).try_for_each(|row| write!(out, "M{} {row}.5H{width}", 1 - row % 2))?;
        writeln!(out, r#""/>"#)?;
        layers.iter().try_for_each(|layer| write_layer(out, layer, *height))?;
        writeln!(out, "</svg>")
    }
}

fn write_layer(out: &mut fmt::Formatter<'_>, layer: &Layer<'_>, height: usize) -> fmt::Result {
    let mut names = vec![None; layer.stamps.len()];
    for row in 0..height {
        for Print { column, stamp } in (layer.prints)(row) {
            let name = match names[stamp] {
                Some(name) => name,
                None => *names[stamp].insert(define(out, &layer.stamps[stamp])?),
            };
            writeln!(out, r##"<use xlink:href="#s{name:x}" x="{column}" y="{row}"/>"##)?;
        }
    }
    Ok(())
}

/// A stamp is named after its content, since pictures in one notebook share their names.
fn define(out: &mut fmt::Formatter<'_>, stamp: &[Shape]) -> Result<u32, fmt::Error> {
    let paths: String = stamp.iter().map(path).collect();
    let mut hasher = DefaultHasher::new();
    paths.hash(&mut hasher);
    let name = hasher.finish() as u32;
    let scale = 1.0 / UNITS;
    writeln!(out, r#"<defs><g id="s{name:x}" transform="scale({scale})">{paths}</g></defs>"#)?;
    Ok(name)
}

fn path(shape: &Shape) -> String {
    let Shape { path, colour, stroke, scale } = shape;
    let mut look = match stroke {
        Some(width) => format!(r#"fill="none" stroke="{colour}" stroke-width="{width}""#),
        None => format!(r#"fill="{colour}""#),
    };
    if colour.opacity() < 1.0 {
        let paint = if stroke.is_some() { "stroke" } else { "fill" };
        look += &format!(r#" {paint}-opacity="{:.2}""#, colour.opacity());
    }
    if *scale != 1.0 {
        look += &format!(r#" transform="matrix({scale} 0 0 {scale} {0} {0})""#, shape.shift());
    }
    format!(r#"<path {look} d="{path}"/>"#)
}
