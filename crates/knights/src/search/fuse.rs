//! Patch fusion: the differences between two placements fall into patches that no knight links,
//! so each patch can be taken from the better side on its own.

use super::draft::Draft;
use super::field::{Field, Window};
use super::price::Prices;

const DIFFERS: u8 = 1;
const SEEN: u8 = 2;

const WORK_PER_CELL: u64 = 8;
const WORK_PER_DIFFERENCE: u64 = 150;

/// Scratch space. Invariant: `marks` is all zero between calls.
#[derive(Default)]
pub(super) struct Fuser {
    marks: Vec<u8>,
    differences: Vec<usize>,
    patch: Vec<usize>,
    pub work: u64,
}

impl Fuser {
    /// Takes into `best`, which is valid and stays so, each patch of `other` that is no worse.
    pub fn keep_best(&mut self, field: &Field, best: &mut Draft, other: &Draft) {
        let rows = field.rows(field.whole()).map(|row| &other.cells[row]);
        self.fuse(field, best, field.whole(), rows, &Prices::FORBIDDEN, || 0.0);
    }

    /// Takes into `draft` each patch of a window's `rows` that loses at most `slack` knights.
    pub fn fuse<'a>(
        &mut self,
        field: &Field,
        draft: &mut Draft,
        window: Window,
        rows: impl Iterator<Item = &'a [u8]>,
        prices: &Prices,
        mut slack: impl FnMut() -> f64,
    ) {
        self.marks.resize(field.needs.len(), 0);
        self.differences.clear();
        for (range, row) in field.rows(window).zip(rows) {
            let mut found = self.differences.len();
            self.differences.resize(found + range.len(), 0);
            for (index, &theirs) in range.zip(row) {
                let differs = draft.cells[index] ^ theirs;
                self.marks[index] = differs;
                self.differences[found] = index;
                found += usize::from(differs);
            }
            self.differences.truncate(found);
        }
        self.work += WORK_PER_CELL * window.shape.area() as u64
            + WORK_PER_DIFFERENCE * self.differences.len() as u64;
        for next in 0..self.differences.len() {
            if self.marks[self.differences[next]] == DIFFERS {
                let gain = self.grow_patch(field, draft, self.differences[next]);
                self.settle_patch(field, draft, gain, prices, slack());
                self.patch.iter().for_each(|&index| self.marks[index] = 0);
            }
        }
    }

    /// Gathers the differing cells linked to `first`, and the common knights that they attack.
    /// Returns the knights that the other side has more.
    fn grow_patch(&mut self, field: &Field, draft: &Draft, first: usize) -> isize {
        self.patch.clear();
        self.patch.push(first);
        self.marks[first] |= SEEN;
        let (mut gain, mut next) = (0, 0);
        while let Some(&index) = self.patch.get(next) {
            next += 1;
            let differs = self.marks[index] & DIFFERS;
            gain += isize::from(differs) * (1 - 2 * isize::from(draft.cells[index]));
            let (mut found, mut count) = ([0; 8], 0);
            for target in field.targets(index) {
                let mark = self.marks[target];
                let joins = (mark | differs & draft.cells[target]) & !(mark >> 1) & 1;
                self.marks[target] = mark | joins << 1;
                found[count & 7] = target;
                count += usize::from(joins);
            }
            let length = self.patch.len();
            self.patch.extend_from_slice(&found);
            self.patch.truncate(length + count);
        }
        gain
    }

    /// Takes the patch if it loses at most `slack` knights, with faults at their prices.
    fn settle_patch(
        &self,
        field: &Field,
        draft: &mut Draft,
        gain: isize,
        prices: &Prices,
        slack: f64,
    ) {
        let (faults, cost) =
            if draft.faults == 0 { (0, 0.0) } else { self.patch_faults(field, draft, prices) };
        let allowance = gain as f64 + slack + cost;
        if allowance < 0.0 {
            return;
        }
        self.swap_patch(draft);
        let (new_faults, new_cost) = self.patch_faults(field, draft, prices);
        if new_cost <= allowance {
            draft.knights = draft.knights.wrapping_add_signed(gain);
            draft.faults = draft.faults + new_faults - faults;
        } else {
            self.swap_patch(draft);
        }
    }

    fn swap_patch(&self, draft: &mut Draft) {
        self.patch.iter().for_each(|&index| draft.cells[index] ^= self.marks[index] & DIFFERS);
    }

    /// The faults of the patch's knights, and what they cost.
    fn patch_faults(&self, field: &Field, draft: &Draft, prices: &Prices) -> (usize, f64) {
        let broken = self.patch.iter().filter(|&&index| draft.is_broken(field, index));
        broken.fold((0, 0.0), |(faults, cost), &index| {
            let own = draft.surplus(field, index).unsigned_abs();
            (faults + usize::from(own), cost + f64::from(own) * prices.at(index))
        })
    }
}
