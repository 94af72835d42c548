//! Ways to tell what a file holds.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use anyhow::ensure;

use crate::decode;

const HEAD_BYTES: usize = 8192;

/// A kind of file, known by how it begins.
#[derive(Debug, Clone, Copy)]
pub struct Kind {
    /// As a message calls it, such as "a certificate".
    pub name: &'static str,
    /// Is given the first few thousand bytes, [decoded](decode) and without leading space.
    pub begins: fn(&[u8]) -> bool,
}

impl Kind {
    /// Whether `path` is a file of this kind.
    pub fn is_of(self, path: &Path) -> bool {
        head(path).is_ok_and(|head| (self.begins)(head.trim_ascii_start()))
    }

    /// Refuses a file of another kind. An empty one, as `mktemp` makes, has nothing to lose.
    pub(crate) fn admit(self, path: &Path) -> anyhow::Result<()> {
        if path.is_file() {
            let head = head(path)?;
            let is_empty = head.len() < HEAD_BYTES && head.trim_ascii().is_empty();
            ensure!(
                is_empty || self.is_of(path),
                "it is not {}, and would be lost. Choose another name, or delete it first",
                self.name
            );
        }
        Ok(())
    }
}

fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    decode(File::open(path)?).take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok(head)
}

/// Whether a file holds just what `write` writes.
pub fn holds(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> anyhow::Result<()>,
) -> bool {
    let Some(Ok(file)) = path.is_file().then(|| File::open(path)) else { return false };
    let mut same = Comparison(BufReader::new(file));
    write(&mut same).is_ok() && same.0.read(&mut [0]).is_ok_and(|left| left == 0)
}

/// Takes only the bytes that come next in a file.
struct Comparison(BufReader<File>);

impl Write for Comparison {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let next = self.0.fill_buf()?;
        let length = next.len().min(bytes.len());
        if next[..length] != bytes[..length] {
            return Err(io::ErrorKind::InvalidData.into());
        }
        self.0.consume(length);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
