//! What the commands that write pictures share.

use std::path::{Path, PathBuf};

use anyhow::bail;
use bivalent_files::{Guard, Kind, OutputFile};
use bivalent_pictures::{Format, MAX_CELL, Picture, Style, Theme};
use clap::builder::RangedU64ValueParser;

const PNG: Kind = Kind { name: "a PNG picture", begins: |head| head.starts_with(b"\x89PNG") };
const SVG: Kind = Kind {
    name: "an SVG picture",
    // Declarations and comments may come before the first element.
    begins: |head| {
        let is_element = |tag: &&[u8]| tag.first().is_some_and(u8::is_ascii_alphabetic);
        let first = head.split(|&letter| letter == b'<').find(is_element);
        head.starts_with(b"<") && first.is_some_and(|tag| tag.starts_with(b"svg"))
    },
};

/// Where a picture goes.
pub struct PictureFile {
    file: OutputFile,
    format: Format,
}

impl PictureFile {
    /// The extension chooses the format.
    pub fn grant(guard: &mut Guard, path: &Path) -> anyhow::Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let (format, kind) = match extension.to_str() {
            Some("png") => (Format::Png, PNG),
            Some("svg") => (Format::Svg, SVG),
            _ => bail!("{}: expected a name that ends in .png or .svg", path.display()),
        };
        Ok(Self { file: guard.named(path, kind)?, format })
    }

    pub fn write(&self, picture: &Picture<'_>) -> anyhow::Result<()> {
        self.file.write(picture.encode(self.format)?)
    }
}

/// The flags of both `draw` commands.
#[derive(clap::Args)]
pub struct Drawing {
    /// The picture to write: a name that ends in .png or .svg
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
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
    /// The picture's file, for a command that reads `inputs`.
    pub fn file(
        &self,
        inputs: impl IntoIterator<Item: AsRef<Path>>,
    ) -> anyhow::Result<PictureFile> {
        PictureFile::grant(&mut Guard::reading(inputs), &self.out)
    }

    pub fn style(&self) -> Style {
        let theme = if self.dark { Theme::Dark } else { Theme::Light };
        Style { cell: self.cell, plain: self.plain, theme }
    }
}
