//! A `BufReader` that puts each byte as far into a page as it lies in the file. An allocator puts a
//! large buffer 16 bytes into a page, and there the kernel's copy is six times slower on AMD's Zen 3.

use std::io::{self, BufRead, Read};
use std::ops::Range;

const PAGE: usize = 4096;
const CAPACITY: usize = 1 << 18;

pub(super) struct AlignedReader<R> {
    input: R,
    bytes: Vec<u8>,
    unread: Range<usize>,
    /// Where the stream stands in its page: a look for a byte-order mark leaves it at 3.
    into_page: usize,
}

impl<R> AlignedReader<R> {
    pub fn new(input: R) -> Self {
        Self { input, bytes: vec![0; PAGE + CAPACITY], unread: 0..0, into_page: 0 }
    }

    pub fn buffer(&self) -> &[u8] {
        &self.bytes[self.unread.clone()]
    }
}

impl<R: Read> BufRead for AlignedReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() {
            // The distance from the allocation up to the next multiple of a page.
            let first_page = self.bytes.as_ptr().addr().wrapping_neg() % PAGE;
            let start = first_page + self.into_page;
            let length = self.input.read(&mut self.bytes[start..first_page + CAPACITY])?;
            self.into_page = (self.into_page + length) % PAGE;
            self.unread = start..start + length;
        }
        Ok(self.buffer())
    }

    fn consume(&mut self, length: usize) {
        self.unread.start += length;
    }
}

impl<R: Read> Read for AlignedReader<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(out)?;
        self.consume(length);
        Ok(length)
    }
}
