//! Values that several commands take.

use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::ensure;
pub use bivalent::trees::Size;
use bivalent_files::{decode, open_text};
pub use bivalent_judge::seeds::{Seeds, seeds};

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

/// Reads a time. Its limits are those of a [`Duration`].
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let seconds = seconds.ok_or("expected a number of seconds above 0, such as 0.5")?;
    match Duration::try_from_secs_f64(seconds) {
        Ok(Duration::ZERO) => Err("less than 1e-9 seconds, the limit"),
        Ok(time) => Ok(time),
        Err(_) => Err("expected a number of seconds above 0 and up to 1.8e19, the limit"),
    }
}

/// Reads rows and columns, such as `50x80`.
pub fn size(text: &str) -> Result<Size, &'static str> {
    let sides = text.split_once(['x', 'X']);
    match sides.map(|(height, width)| (height.trim().parse(), width.trim().parse())) {
        Some((Ok(height), Ok(width))) => Ok(Size { height, width }),
        _ => Err("expected rows and columns, such as 50x80"),
    }
}
