//! The 2-core of the grid graph, by peeling: removing, again and again, every cell with fewer than
//! two remaining neighbours. No removed cell is in any answer, and the order does not matter.
//!
//! The cells are bits, in rows of `stride` words. Every row ends in a clear bit, and a
//! [`margin`] of clear words lies before the first row and after the last, so no edge is special.
//!
//! Passes remove the many short dead ends, a vector of cells at a time. Walks then follow the few
//! long ones. The passes are bounded in number, and each step of a walk removes a cell, so the time
//! is linear in the cells on any grid.

use crate::backend::WORD;

/// Any fixed number keeps the time linear: each pass reads every word.
const MAX_PASSES: usize = 32;
/// Walking is cheaper once a pass changes fewer than one word in this many.
const SPARSE: usize = 32;
/// The words examined together: few enough to stay in the nearest cache.
const BLOCK: usize = 256;

/// The clear words before the first row, and after the last: a row, in whole 64-byte vectors.
pub fn margin(stride: usize) -> usize {
    stride.next_multiple_of(8)
}

/// Leaves only the cells that can hold a tree. It is inlined so that each back end vectorises it.
#[inline(always)]
pub fn peel(words: &mut [u64], stride: usize) {
    let rows = margin(stride)..words.len() - margin(stride);
    let blocks = || rows.clone().step_by(BLOCK).map(|start| (start, BLOCK.min(rows.end - start)));
    let mut lonely = [0; BLOCK];
    for _ in 0..MAX_PASSES {
        let mut changed = 0;
        for (start, length) in blocks() {
            changed += find_lonely(words, stride, start, &mut lonely[..length]);
            for (word, lonely) in words[start..][..length].iter_mut().zip(&lonely) {
                *word &= !lonely;
            }
        }
        if changed == 0 {
            return;
        } else if changed * SPARSE < rows.len() {
            break;
        }
    }
    for (start, length) in blocks() {
        if find_lonely(words, stride, start, &mut lonely[..length]) > 0 {
            Walker { words, stride }.walk_from_all(start, &lonely[..length]);
        }
    }
}

/// Finds the cells with fewer than two neighbours from word `start` on, and counts their words.
#[inline(always)]
fn find_lonely(words: &[u64], stride: usize, start: usize, lonely: &mut [u64]) -> usize {
    let length = lonely.len();
    let from = |start: usize| &words[start..][..length];
    let (before, here, after) = (from(start - 1), from(start), from(start + 1));
    let (above, below) = (from(start - stride), from(start + stride));
    let mut count = 0;
    for at in 0..length {
        // Bit i of each of the four says whether cell i has that neighbour. The lowest bit is the
        // leftmost cell, so left neighbours shift up, and the last of the word before comes in.
        let left = here[at] << 1 | before[at] >> (WORD - 1);
        let right = here[at] >> 1 | after[at] << (WORD - 1);
        let (up, down) = (above[at], below[at]);
        // Of the six pairs, four have one neighbour from each axis.
        let has_two = (left | right) & (up | down) | left & right | up & down;
        lonely[at] = here[at] & !has_two;
        count += usize::from(lonely[at] != 0);
    }
    count
}

/// Follows dead ends. A cell is named by the number of its bit among all the words.
///
/// A cell that goes has one neighbour at most, so only that one can go next: no stack is needed.
struct Walker<'a> {
    words: &'a mut [u64],
    stride: usize,
}

impl Walker<'_> {
    fn walk_from_all(&mut self, start: usize, lonely: &[u64]) {
        for (word, &(mut cells)) in (start..).zip(lonely) {
            while cells != 0 {
                self.walk(word * WORD + cells.trailing_zeros() as usize);
                // Clears the lowest bit: 0110 & 0101 is 0100.
                cells &= cells - 1;
            }
        }
    }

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
                [.., true, _] => self.run_vertically(cell - row, -(self.stride as isize)),
                [.., true] => self.run_vertically(cell + row, self.stride as isize),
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

    /// As [`Self::run_right`], up or down, `step` words at a time.
    fn run_vertically(&mut self, cell: usize, step: isize) -> usize {
        let (mut word, bit) = (cell / WORD, cell % WORD);
        let own = 1 << bit;
        // The cell and its two side neighbours: a corridor shows 010 there.
        let across = own << 1 | own | own >> 1;
        // At either end of a word, one side neighbour is in the next word.
        let (side, outer) = match bit {
            0 => (-1, 1 << (WORD - 1)),
            63 => (1, 1),
            _ => (0, 0),
        };
        while self.words[word] & across == own
            && (outer == 0 || self.words[word.wrapping_add_signed(side)] & outer == 0)
        {
            self.words[word] ^= own;
            word = word.wrapping_add_signed(step);
        }
        word * WORD + bit
    }
}
