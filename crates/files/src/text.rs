//! Text in the encodings that editors and shells save.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Drops a byte-order mark, and turns the UTF-16 that one announces into UTF-8.
///
/// All other bytes pass unchanged and unbuffered, even those that are not UTF-8.
pub fn decode<R: Read>(bytes: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Opens a file through [`decode`].
pub fn open_text(path: &Path) -> anyhow::Result<impl Read + Send + use<>> {
    File::open(path).map(decode).with_context(|| format!("cannot open {}", path.display()))
}

/// A stream that fails once `is_stopped` is true, so that a long read can be interrupted.
pub fn stoppable(text: impl Read, is_stopped: impl FnMut() -> bool) -> impl Read {
    Stoppable { text, is_stopped }
}

struct Stoppable<R, F> {
    text: R,
    is_stopped: F,
}

impl<R: Read, F: FnMut() -> bool> Read for Stoppable<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if (self.is_stopped)() { Err(io::Error::other("stopped")) } else { self.text.read(buffer) }
    }
}
