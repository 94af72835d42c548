//! The 2-core of the grid graph, by peeling: removing, again and again, every cell with fewer than
//! two remaining neighbours. No removed cell is in any answer, and the order does not matter.
//!
//! The cells are bits, in rows of `stride` words. Every row ends in a clear bit, and a
//! [`margin`] of clear words lies before the first row and after the last, so no edge is special.
//!
//! Passes remove the many short dead ends, a vector of cells at a time. [Walks](crate::walk) then
//! follow the few long ones. The passes are bounded in number, and each step of a walk removes a
//! cell, so the time is linear in the cells on any grid.

use crate::backend::WORD;
use crate::walk::walk_from_all;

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
    let mut dead_ends = Vec::new();
    for (start, length) in blocks() {
        if find_lonely(words, stride, start, &mut lonely[..length]) > 0 {
            let found = (start..start + length).zip(lonely.iter().copied());
            dead_ends.extend(found.filter(|&(_, cells)| cells != 0));
        }
    }
    walk_from_all(words, stride, &dead_ends);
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
        // Bit i of each of the four says whether cell i has that neighbour.
        let (left, right) = beside(before[at], here[at], after[at]);
        let (up, down) = (above[at], below[at]);
        // Of the six pairs, four have one neighbour from each axis.
        let has_two = (left | right) & (up | down) | left & right | up & down;
        lonely[at] = here[at] & !has_two;
        count += usize::from(lonely[at] != 0);
    }
    count
}

/// The cells of the word `here` that have a left neighbour, and a right one. The lowest bit is the
/// leftmost cell, so left neighbours shift up, and the last of the word before comes in.
#[inline(always)]
pub fn beside(before: u64, here: u64, after: u64) -> (u64, u64) {
    (here << 1 | before >> (WORD - 1), here >> 1 | after << (WORD - 1))
}
