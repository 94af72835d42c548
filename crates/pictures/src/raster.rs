//! Writes a picture as PNG. Each stamp is rasterised once, then copied into one row of cells at a time.

use std::io::Write;
use std::ops::RangeInclusive;

use svgtypes::{SimplePathSegment, SimplifyingPathParser};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use crate::picture::{Layer, Picture, Print};
use crate::shape::{Shape, UNITS};

const CHANNELS: usize = 3;
/// Past this many pixels, speed matters more than the file's size.
const LARGE: usize = 5_000_000;

pub(crate) fn png(
    picture: &Picture<'_>,
    software: Option<&str>,
) -> Result<Vec<u8>, png::EncodingError> {
    let Picture { height, width, cell, .. } = *picture;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, (width * cell) as u32, (height * cell) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let level = if height * width * cell * cell > LARGE { 2 } else { 6 };
    encoder.set_deflate_compression(png::DeflateCompression::Level(level));
    // Stamps repeat exactly, and a filter would only hide that from the compressor.
    encoder.set_filter(png::Filter::NoFilter);
    if let Some(software) = software {
        encoder.add_text_chunk("Software".into(), software.into())?;
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;

    let layers: Vec<_> = picture.layers.iter().map(|layer| Sheet::new(layer, cell)).collect();
    let grounds = [0, 1].map(|parity| ground_line(picture, parity));
    let mut band = Band { pixels: Vec::new(), width: width * cell };
    for row in 0..height {
        band.pixels.clear();
        (0..cell).for_each(|_| band.pixels.extend_from_slice(&grounds[row % 2]));
        layers.iter().for_each(|layer| layer.paint(&mut band, row, height));
        stream.write_all(&band.pixels)?;
    }
    stream.finish()?;
    writer.finish()?;
    Ok(file)
}

fn ground_line(picture: &Picture<'_>, parity: usize) -> Vec<u8> {
    let colour = |x: usize| &picture.ground[(x / picture.cell + parity) % 2].0[..CHANNELS];
    (0..picture.width * picture.cell).flat_map(colour).copied().collect()
}

/// The pixels of one row of cells.
struct Band {
    pixels: Vec<u8>,
    width: usize,
}

/// A layer, rasterised.
struct Sheet<'a> {
    layer: &'a Layer<'a>,
    sprites: Vec<Sprite>,
    cell: usize,
    /// The rows that a stamp can touch, counted down from its own.
    reach: RangeInclusive<isize>,
}

impl<'a> Sheet<'a> {
    fn new(layer: &'a Layer<'a>, cell: usize) -> Self {
        let sprites: Vec<_> = layer.stamps.iter().map(|stamp| Sprite::new(stamp, cell)).collect();
        let row_of = |y: isize| y.div_euclid(cell as isize);
        let first = sprites.iter().map(|sprite| row_of(sprite.top)).min();
        let last = sprites.iter().map(|sprite| row_of(sprite.top + sprite.height() - 1)).max();
        Self { layer, sprites, cell, reach: first.unwrap_or(0)..=last.unwrap_or(0) }
    }

    fn paint(&self, band: &mut Band, row: usize, height: usize) {
        let cell = self.cell as isize;
        for down in self.reach.clone().rev() {
            let source = row.checked_add_signed(-down).filter(|&source| source < height);
            for Print { column, stamp } in source.map(&self.layer.prints).unwrap_or_default() {
                self.sprites[stamp].paint(band, column as isize * cell, -down * cell, cell);
            }
        }
    }
}

/// A stamp's pixels, and their offset from its cell's top left corner.
struct Sprite {
    /// Line by line, the pixels that are not clear. A line across cells is mostly clear.
    lines: Vec<Vec<Dot>>,
    top: isize,
}

struct Dot {
    x: isize,
    /// Premultiplied by the opacity.
    colour: [u8; 4],
}

impl Sprite {
    fn new(stamp: &[Shape], cell: usize) -> Self {
        let outlines: Vec<_> = stamp.iter().map(|shape| outline(shape, cell)).collect();
        let mut all = PathBuilder::new();
        outlines.iter().for_each(|outline| all.push_path(outline));
        let bounds = all.finish().and_then(|all| all.compute_tight_bounds()?.round_out());
        let bounds = bounds.expect("a stamp covers something");
        let mut pixmap = Pixmap::new(bounds.width(), bounds.height()).expect("a stamp is small");
        let origin = Transform::from_translate(-bounds.x() as f32, -bounds.y() as f32);
        for (shape, outline) in stamp.iter().zip(&outlines) {
            let [red, green, blue, alpha] = shape.colour.0;
            let mut paint = Paint::default();
            paint.set_color_rgba8(red, green, blue, alpha);
            pixmap.fill_path(outline, &paint, FillRule::Winding, origin, None);
        }
        let dots = |line: &[[u8; 4]]| {
            let dots = (bounds.x() as isize..).zip(line).map(|(x, &colour)| Dot { x, colour });
            dots.filter(|dot| dot.colour[3] > 0).collect()
        };
        let lines = pixmap.data().as_chunks().0.chunks(bounds.width() as usize).map(dots).collect();
        Self { lines, top: bounds.y() as isize }
    }

    fn height(&self) -> isize {
        self.lines.len() as isize
    }

    /// Paints it for a cell whose corner is at `left` and `top` of a band `band_height` high.
    fn paint(&self, band: &mut Band, left: isize, top: isize, band_height: isize) {
        let top = top + self.top;
        for y in top.max(0)..(top + self.height()).min(band_height) {
            let line = &mut band.pixels[y as usize * band.width * CHANNELS..];
            for Dot { x, colour } in &self.lines[(y - top) as usize] {
                // A pixel left of the picture wraps to a huge number, and is clipped too.
                let x = (left + x) as usize;
                if x < band.width {
                    let clear = u16::from(255 - colour[3]);
                    for (under, over) in line[x * CHANNELS..][..CHANNELS].iter_mut().zip(colour) {
                        *under = over + (u16::from(*under) * clear / 255) as u8;
                    }
                }
            }
        }
    }
}

/// The area that a shape covers, in pixels.
fn outline(shape: &Shape, cell: usize) -> Path {
    let mut path = PathBuilder::new();
    for segment in SimplifyingPathParser::from(shape.path.as_str()) {
        match segment.expect("our own path data parses") {
            SimplePathSegment::MoveTo { x, y } => path.move_to(x as f32, y as f32),
            SimplePathSegment::LineTo { x, y } => path.line_to(x as f32, y as f32),
            SimplePathSegment::Quadratic { x1, y1, x, y } => {
                path.quad_to(x1 as f32, y1 as f32, x as f32, y as f32);
            }
            SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                path.cubic_to(x1 as f32, y1 as f32, x2 as f32, y2 as f32, x as f32, y as f32);
            }
            SimplePathSegment::ClosePath => path.close(),
        }
    }
    let zoom = cell as f32 / UNITS;
    let area = path.finish().and_then(|path| match shape.stroke {
        Some(width) => {
            let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
            path.stroke(&Stroke { width, line_cap, line_join, ..Stroke::default() }, zoom)
        }
        None => Some(path),
    });
    let to_pixels = Transform::from_scale(zoom, zoom)
        .pre_translate(shape.shift(), shape.shift())
        .pre_scale(shape.scale, shape.scale);
    area.and_then(|area| area.transform(to_pixels)).expect("a shape covers something")
}
