//! One case as bitboards, a bit for each cell, laid out as [`crate::peel`] describes.

use std::ops::Range;

use bivalent_rules::Cell;
use bivalent_rules::trees::Size;

use crate::Impossible;
use crate::backend::{Backend, WORD};
use crate::peel::margin;

/// Its memory is reused from case to case.
pub struct Bitboards {
    backend: Backend,
    size: Size,
    /// The cells that are no rock.
    open: Vec<u64>,
    /// The trees of the case.
    given: Vec<u64>,
    /// The trees of the answer.
    planted: Vec<u64>,
}

impl Bitboards {
    pub fn new(backend: Backend) -> Self {
        let size = Size { height: 0, width: 0 };
        Self { backend, size, open: Vec::new(), given: Vec::new(), planted: Vec::new() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The words that a row's cells, and the clear bit after them, take.
    fn row_words(&self) -> usize {
        self.size.width / WORD + 1
    }

    /// The words from one row to the next. Odd, or a column would crowd into a few sets of the cache.
    fn stride(&self) -> usize {
        self.row_words() | 1
    }

    fn words_of_row(&self, row: usize) -> Range<usize> {
        let start = margin(self.stride()) + row * self.stride();
        start..start + self.row_words()
    }

    /// Makes room for a case. Every row must then be set.
    pub fn reset(&mut self, size: Size) {
        if std::mem::replace(&mut self.size, size) != size {
            let words = self.words_of_row(size.height).start + margin(self.stride());
            for plane in [&mut self.open, &mut self.given] {
                plane.clear();
                plane.resize(words, 0);
            }
        }
    }

    /// False if the text holds a stray character.
    pub fn set_row(&mut self, row: usize, text: &[u8]) -> bool {
        let words = self.words_of_row(row);
        self.backend.pack_row(text, &mut self.open[words.clone()], &mut self.given[words])
    }

    /// Plants every cell that can hold a tree, or names the first given tree on one that cannot.
    pub fn plant(&mut self) -> Result<(), Impossible> {
        let stride = self.stride();
        self.planted.clone_from(&self.open);
        self.backend.peel(&mut self.planted, stride);
        let lost = || self.given.iter().zip(&self.planted).map(|(given, kept)| given & !kept);
        // With no early exit, the usual case compiles to vector code.
        if lost().fold(0, |any, trees| any | trees) == 0 {
            return Ok(());
        }
        let (word, trees) = lost().enumerate().find(|&(_, trees)| trees != 0).expect("one is lost");
        let word = word - margin(stride);
        let column = word % stride * WORD + trees.trailing_zeros() as usize;
        Err(Impossible { tree: Cell { row: word / stride, column } })
    }

    /// Writes a row of the answer and its line feed. It may scribble on the next 64 bytes.
    pub fn write_row(&self, row: usize, text: &mut [u8]) {
        let words = self.words_of_row(row);
        self.backend.unpack_row(&self.open[words.clone()], &self.planted[words], text);
        text[self.size.width] = b'\n';
    }
}
