//! What the commands that write pictures share.

use std::path::PathBuf;

use anyhow::bail;
use bivalent_files::OutputFile;
use bivalent_pictures::{Format, MAX_CELL, Picture, Style, Theme};
use clap::builder::{PathBufValueParser, RangedU64ValueParser, TypedValueParser};

use crate::console::printable;

/// Where a picture goes.
#[derive(Clone)]
pub struct PictureFile {
    pub path: PathBuf,
    pub format: Format,
}

impl PictureFile {
    /// Refuses another extension, and a path that cannot be written, before any work is done.
    pub fn new(path: PathBuf) -> anyhow::Result<Self> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Format::Png,
            Some("svg") => Format::Svg,
            _ => bail!("expected a name that ends in .png or .svg"),
        };
        OutputFile::new(&path)?;
        Ok(Self { path, format })
    }

    pub fn parser() -> impl TypedValueParser<Value = Self> {
        PathBufValueParser::new()
            .try_map(|path| Self::new(path).map_err(|error| printable(&format!("{error:#}"))))
    }

    pub fn write(&self, picture: &Picture<'_>) -> anyhow::Result<()> {
        OutputFile::new(&self.path)?.write(picture.encode(self.format)?)
    }
}

/// The flags of both `draw` commands.
#[derive(clap::Args)]
pub struct Drawing {
    /// The picture to write: a name that ends in .png or .svg
    #[arg(short, long, value_name = "FILE", value_parser = PictureFile::parser())]
    pub out: PictureFile,
    /// The side of a cell [default: up to 48, to fit 2000 pixels]
    #[arg(long, value_name = "PIXELS", value_parser = RangedU64ValueParser::<usize>::from(1..=MAX_CELL as u64))]
    cell: Option<usize>,
    /// Draw squares in place of shapes
    #[arg(long)]
    plain: bool,
    /// Draw on a dark ground
    #[arg(long)]
    dark: bool,
}

impl Drawing {
    pub fn style(&self) -> Style {
        let theme = if self.dark { Theme::Dark } else { Theme::Light };
        Style { cell: self.cell, plain: self.plain, theme }
    }
}
