//! Pictures of both problems, as PNG or SVG. No file, process or font is known here.
//!
//! This crate is internal and may change in any release. Depend on `bivalent`.
//!
//! ```
//! use bivalent_pictures::{Format, Style, knights};
//!
//! let (board, placement) = ("...\n.P.\n...".parse()?, "KKK\nK.K\nKKK".parse()?);
//! let picture = knights::draw(&board, Some(&placement), Style::default())?;
//! assert!(picture.encode(Format::Svg)?.starts_with(b"<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod knights;
mod picture;
mod raster;
mod shape;
mod svg;
pub mod trees;

pub use picture::{DrawError, Format, MAX_CELL, Picture, Style, Theme, largest_png_cell};
