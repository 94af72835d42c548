//! Follows dead ends, and removes their cells. A cell is named by the number of its bit among all
//! the words, which are laid out as for [peeling](crate::peel).
//!
//! A cell that goes has one neighbour at most, so only that one can go next: no stack is needed.
//!
//! A word holds many cells of a corridor across, but only one of a corridor down. So the rows are
//! in *bands*, and a walk jumps over a *shaft*: a column that is a corridor through a whole band.
//! Such a shaft keeps all but its last cell until the end, since no other walk can reach them.

use crate::backend::WORD;
use crate::peel::{beside, margin};

/// The rows of a band.
const BAND: usize = 32;

/// Each dead end is the number of a word, and its cells that have fewer than two neighbours.
pub fn walk_from_all(words: &mut [u64], stride: usize, dead_ends: &[(usize, u64)]) {
    let shafts = shafts(words, stride);
    let mut walker = Walker { words, stride, jumped: vec![0; shafts.len()], shafts };
    for &(word, mut cells) in dead_ends {
        while cells != 0 {
            walker.walk(word * WORD + cells.trailing_zeros() as usize);
            // Clears the lowest bit: 0110 & 0101 is 0100.
            cells &= cells - 1;
        }
    }
    let bands = walker.words[margin(stride)..].chunks_mut(BAND * stride);
    for (band, jumped) in bands.zip(walker.jumped.chunks(stride)) {
        if jumped.iter().any(|&cells| cells != 0) {
            for row in band.chunks_mut(stride) {
                row.iter_mut().zip(jumped).for_each(|(word, jumped)| *word &= !jumped);
            }
        }
    }
}

/// A row of words for each whole band.
fn shafts(words: &[u64], stride: usize) -> Vec<u64> {
    let bands = (words.len() - 2 * margin(stride)) / (BAND * stride);
    let mut all = vec![u64::MAX; bands * stride];
    for (band, shafts) in all.chunks_mut(stride).enumerate() {
        for row in band * BAND..(band + 1) * BAND {
            let threes = words[margin(stride) + row * stride - 1..][..stride + 2].windows(3);
            for (shafts, three) in shafts.iter_mut().zip(threes) {
                let (left, right) = beside(three[0], three[1], three[2]);
                *shafts &= three[1] & !left & !right;
            }
            if shafts.iter().all(|&cells| cells == 0) {
                break;
            }
        }
    }
    all
}

struct Walker<'a> {
    words: &'a mut [u64],
    stride: usize,
    shafts: Vec<u64>,
    /// The shafts that are still to be removed.
    jumped: Vec<u64>,
}

impl Walker<'_> {
    fn has(&self, cell: usize) -> bool {
        self.words[cell / WORD] >> (cell % WORD) & 1 == 1
    }

    fn walk(&mut self, mut cell: usize) {
        let row = self.stride * WORD;
        while self.has(cell) {
            let near = [cell - 1, cell + 1, cell - row, cell + row].map(|near| self.has(near));
            if near.iter().filter(|&&has| has).count() >= 2 {
                return;
            }
            self.words[cell / WORD] &= !(1 << (cell % WORD));
            cell = match near {
                [true, ..] => self.run_left(cell - 1),
                [_, true, ..] => self.run_right(cell + 1),
                [.., true, _] => self.run_vertically(cell - row, -1),
                [.., true] => self.run_vertically(cell + row, 1),
                _ => return,
            };
        }
    }

    /// The cells of a word that have no neighbour above or below.
    fn horizontal(&self, word: usize) -> u64 {
        self.words[word] & !self.words[word - self.stride] & !self.words[word + self.stride]
    }

    /// Removes the straight corridor that starts at `cell`, and gives the cell past its end.
    ///
    /// Each of its cells has lost the neighbour behind it and has none at its sides, so all go.
    fn run_right(&mut self, mut cell: usize) -> usize {
        loop {
            let (word, bit) = (cell / WORD, cell % WORD);
            let length = (self.horizontal(word) >> bit).trailing_ones() as usize;
            // `!(MAX << 3)` is 0111: `length` ones, for a length of 64 too.
            self.words[word] &= !(!u64::MAX.unbounded_shl(length as u32) << bit);
            cell += length;
            if bit + length < WORD {
                return cell;
            }
        }
    }

    /// The mirror image of [`Self::run_right`]: `beyond` counts the bits above the cell.
    fn run_left(&mut self, mut cell: usize) -> usize {
        loop {
            let (word, beyond) = (cell / WORD, WORD - 1 - cell % WORD);
            let length = (self.horizontal(word) << beyond).leading_ones() as usize;
            self.words[word] &= !(!u64::MAX.unbounded_shr(length as u32) >> beyond);
            cell -= length;
            // The margin has no row above it to look at.
            if beyond + length < WORD || !self.has(cell) {
                return cell;
            }
        }
    }

    /// As [`Self::run_right`], with a `step` of -1 for up and 1 for down.
    fn run_vertically(&mut self, cell: usize, step: isize) -> usize {
        let (stride, bit) = (self.stride, cell % WORD);
        let place = cell / WORD - margin(stride);
        let (mut row, column) = ((place / stride) as isize, place % stride);
        let word =
            |row: isize| (margin(stride) + column).wrapping_add_signed(row * stride as isize);
        let entrance = if step > 0 { 0 } else { BAND - 1 };
        let own = 1 << bit;
        // The cell and its two side neighbours: a corridor shows 010 there.
        let across = own << 1 | own | own >> 1;
        // At either end of a word, one side neighbour is in the next word.
        let (side, outer) = match bit {
            0 => (-1, 1 << (WORD - 1)),
            63 => (1, 1),
            _ => (0, 0),
        };
        while self.words[word(row)] & across == own
            && (outer == 0 || self.words[word(row).wrapping_add_signed(side)] & outer == 0)
        {
            let shaft = row as usize / BAND * stride + column;
            if row as usize % BAND == entrance
                && self.shafts.get(shaft).is_some_and(|cells| cells & own != 0)
            {
                self.jumped[shaft] |= own;
                row += step * (BAND as isize - 1);
            }
            self.words[word(row)] ^= own;
            row += step;
        }
        word(row) * WORD + bit
    }
}
