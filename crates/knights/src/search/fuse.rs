//! Patch fusion: the differences between two placements fall into patches that no knight links,
//! so each patch can be taken from the better side on its own.

use super::draft::Draft;
use super::field::{Field, Window};

const DIFFERS: u8 = 1;
const SEEN: u8 = 2;

/// The price of a fault that no gain in knights can pay.
pub(super) const FORBIDDEN: f64 = 1e9;

/// Scratch space. Invariant: `marks` is all zero between calls.
#[derive(Default)]
pub(super) struct Fuser {
    marks: Vec<u8>,
    differences: Vec<usize>,
    patch: Vec<usize>,
    pub work: u64,
    pub weights: Vec<f32>,
}

impl Fuser {
    /// Takes into `best`, which is valid and stays so, each patch of `other` that is no worse.
    pub fn keep_best(&mut self, field: &Field, best: &mut Draft, other: &Draft) {
        let rows = field.rows(field.whole()).map(|row| &other.cells[row]);
        self.fuse(field, best, field.whole(), rows, FORBIDDEN, || 0.0);
    }

    /// Takes into `draft` each patch of a window's `rows` that is no worse, at `fault_price` knights a fault.
    pub fn fuse<'a>(
        &mut self,
        field: &Field,
        draft: &mut Draft,
        window: Window,
        rows: impl Iterator<Item = &'a [u8]>,
        fault_price: f64,
        mut slack: impl FnMut() -> f64,
    ) {
        self.marks.resize(field.needs.len(), 0);
        self.weights.resize(field.needs.len(), 0.0);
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
        self.work += 8 * window.shape.area() as u64 + 150 * self.differences.len() as u64;
        for next in 0..self.differences.len() {
            if self.marks[self.differences[next]] == DIFFERS {
                let gain = self.grow_patch(field, draft, self.differences[next]);
                self.settle_patch(field, draft, gain, fault_price, slack());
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

    pub fn weigh(&mut self, field: &Field, draft: &Draft, step: f64, decay: f64, radius: usize) {
        self.weights.resize(field.needs.len(), 0.0);
        self.weights.iter_mut().for_each(|w| *w *= (1.0 - decay) as f32);
        for index in draft.broken(field) {
            let shape = super::field::Shape {
                height: field.height.min(2 * radius + 1),
                width: field.width.min(2 * radius + 1),
            };
            field
                .rows(field.window_at(field.cell(index), shape))
                .flatten()
                .for_each(|i| self.weights[i] += step as f32);
        }
    }
    fn settle_patch(
        &self,
        field: &Field,
        draft: &mut Draft,
        gain: isize,
        fault_price: f64,
        slack: f64,
    ) {
        let cost = |draft: &Draft| {
            let (mut n, mut c) = (0, 0.0);
            for &i in &self.patch {
                if draft.cells[i] != 0 {
                    let f = draft.surplus(field, i).unsigned_abs();
                    if f > 0 {
                        n += f as usize;
                        c += f as f64 * (fault_price + self.weights[i] as f64);
                    }
                }
            }
            (n, c)
        };
        let (before, old) = if draft.faults == 0 { (0, 0.0) } else { cost(draft) };
        let pays = |new: f64| gain as f64 + slack >= new - old;
        if !pays(0.0) {
            return;
        }
        let swap = |draft: &mut Draft| {
            self.patch.iter().for_each(|&index| draft.cells[index] ^= self.marks[index] & DIFFERS)
        };
        swap(draft);
        let (after, new) = cost(draft);
        if pays(new) {
            draft.knights = draft.knights.wrapping_add_signed(gain);
            draft.faults = draft.faults + after - before;
        } else {
            swap(draft);
        }
    }
}
