//! Windows of one shape, copied from drafts onto the annealer's sheets.

use super::draft::Draft;
use super::field::{Field, Shape, Window};
use super::kernel::{Kernel, SHEETS, flag, stride_for, words_for};
use crate::Backend;

/// Blank rows under each window, so that no knight attacks into the next.
const GAP: usize = 2;
/// With fewer words a step waits for the one before it.
const LEAST_WORDS: usize = 40;

pub(super) struct Batch {
    pub shape: Shape,
    pub kernel: Kernel,
    stride: usize,
    windows_per_sheet: usize,
    cells: Vec<u8>,
}

impl Batch {
    pub fn new(backend: Backend, shape: Shape) -> Self {
        let stride = stride_for(shape.width);
        let slot = (shape.height + GAP) * stride;
        let words = words_for((64 * (LEAST_WORDS - 10) / slot + 1) * slot);
        let kernel = Kernel::new(backend, stride, words);
        Self {
            shape,
            kernel,
            stride,
            windows_per_sheet: 64 * words / slot,
            cells: vec![0; SHEETS * 64 * words],
        }
    }

    pub fn slots(&self) -> usize {
        SHEETS * self.windows_per_sheet
    }

    pub fn sweep_work(&self) -> u64 {
        (self.cells.len() / SHEETS) as u64
    }

    fn first_cell(&self, slot: usize) -> usize {
        slot % SHEETS * (self.cells.len() / SHEETS)
            + slot / SHEETS * (self.shape.height + GAP) * self.stride
    }

    /// Copies a window of `draft` to a slot. Cells that attack a knight outside the window are
    /// frozen, so that whatever happens inside leaves the outside as it is.
    pub fn put(&mut self, slot: usize, field: &Field, draft: &Draft, window: Window) {
        let first = self.first_cell(slot);
        let Shape { height, width } = self.shape;
        let flags = |need: i8| {
            u8::from(need == 1) * flag::NEEDS_ONE + u8::from(need == 0) * flag::NEEDS_NONE
        };
        for (row, range) in field.rows(window).enumerate() {
            let cells = &mut self.cells[first + row * self.stride..][..width];
            for ((cell, &need), &knight) in
                cells.iter_mut().zip(&field.needs[range.clone()]).zip(&draft.cells[range.clone()])
            {
                *cell = knight | flags(need) | (u8::from(need >= 0) * flag::FREE);
            }
            if window == field.whole() {
                continue;
            }
            let inner = if row >= 2 && row + 2 < height && width > 4 { 2..width - 2 } else { 0..0 };
            for column in (0..inner.start).chain(inner.end..width) {
                let index = range.start + column;
                let mut outside = 0;
                for ((down, right), target) in
                    crate::reduce::MOVES.into_iter().zip(field.targets(index))
                {
                    let is_outside = (row.wrapping_add_signed(down) >= height)
                        | (column.wrapping_add_signed(right) >= width);
                    outside += u8::from(is_outside) & draft.cells[target];
                }
                if outside > 0 {
                    cells[column] =
                        draft.cells[index] | flags((field.needs[index] - outside as i8).max(0));
                }
            }
        }
    }

    /// Hands the slots to the annealer.
    pub fn load(&mut self) {
        for (sheet, cells) in self.cells.chunks(self.cells.len() / SHEETS).enumerate() {
            self.kernel.load(sheet, cells);
        }
    }

    /// Takes the knights back from the annealer, for [`Self::rows`].
    pub fn unload(&mut self) {
        let sheet_cells = self.cells.len() / SHEETS;
        for (sheet, cells) in self.cells.chunks_mut(sheet_cells).enumerate() {
            self.kernel.read(sheet, cells);
        }
    }

    pub fn rows(&self, slot: usize) -> impl Iterator<Item = &[u8]> {
        let rows = self.cells[self.first_cell(slot)..].chunks(self.stride);
        rows.take(self.shape.height).map(|row| &row[..self.shape.width])
    }
}
