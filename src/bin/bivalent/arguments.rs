//! Values that several commands take.

use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::ensure;
pub use bivalent::trees::Size;
use bivalent_files::{decode, open_text};
pub use bivalent_judge::seeds::{Seeds, seeds};
pub use bivalent_judge::settings::seconds;

/// Opens a text file, or standard input for `-`, as UTF-8 without a byte-order mark.
pub fn open(path: &Path) -> anyhow::Result<Box<dyn Read + Send>> {
    static IS_STDIN_TAKEN: AtomicBool = AtomicBool::new(false);
    if path == Path::new("-") {
        ensure!(
            !IS_STDIN_TAKEN.swap(true, Ordering::Relaxed),
            "only one file can be standard input"
        );
        return Ok(Box::new(decode(io::stdin())));
    }
    Ok(Box::new(open_text(path)?))
}

/// What a message calls the input that [`open`] opens.
pub fn input_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// Reads rows and columns, such as `50x80`.
pub fn size(text: &str) -> Result<Size, &'static str> {
    let sides = text.split_once(['x', 'X']);
    match sides.map(|(height, width)| (height.trim().parse(), width.trim().parse())) {
        Some((Ok(height), Ok(width))) => Ok(Size { height, width }),
        _ => Err("expected rows and columns, such as 50x80"),
    }
}
