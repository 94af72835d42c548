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

/// The stride of a sheet for windows of this shape, its words, and the windows that it holds.
fn sheet_for(shape: Shape) -> (usize, usize, usize) {
    let stride = stride_for(shape.width);
    let slot = (shape.height + GAP) * stride;
    let words = words_for((64 * (LEAST_WORDS - 10) / slot + 1) * slot);
    (stride, words, 64 * words / slot)
}

/// The greatest height that such windows can have at the same cost.
pub(super) fn filling_height(shape: Shape) -> usize {
    let (stride, words, windows) = sheet_for(shape);
    64 * words / windows / stride - GAP
}

impl Batch {
    pub fn new(backend: Backend, shape: Shape) -> Self {
        let (stride, words, windows_per_sheet) = sheet_for(shape);
        let kernel = Kernel::new(backend, stride, words);
        Self { shape, kernel, stride, windows_per_sheet, cells: vec![0; SHEETS * 64 * words] }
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
        let flags = |need: i8| {
            u8::from(need == 1) * flag::NEEDS_ONE + u8::from(need == 0) * flag::NEEDS_NONE
        };
        for (row, indices) in field.rows(window).enumerate() {
            let (needs, pinned) = (&field.needs[indices.clone()], &field.pinned[indices.clone()]);
            let knights = &draft.cells[indices];
            let cells = &mut self.cells[first + row * self.stride..][..needs.len()];
            for (((cell, &need), &pinned), &knight) in
                cells.iter_mut().zip(needs).zip(pinned).zip(knights)
            {
                *cell = knight | flags(need) | (u8::from((need >= 0) & (pinned == 0)) * flag::FREE);
            }
        }
        draft.for_each_tied(field, window, |cell, need| {
            let cell = &mut self.cells[first + cell.row * self.stride + cell.column];
            *cell = *cell & flag::KNIGHT | flags(need);
        });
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
