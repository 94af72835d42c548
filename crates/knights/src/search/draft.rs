//! A placement in the making, a byte a cell: its knights may still have faults.
//!
//! A knight's *faults* are how far its attacks are from its need, and one that has any is *broken*.

use bivalent_rules::Cell;

use super::field::{Field, Window};

/// Invariant: `knights` is the sum of `cells`, and no knight stands on a closed cell.
#[derive(Clone)]
pub(super) struct Draft {
    /// 1 for a knight and 0 for none, by the field's index.
    pub cells: Vec<u8>,
    pub knights: usize,
}

impl Draft {
    pub fn empty(field: &Field) -> Self {
        Self { cells: vec![0; field.needs.len()], knights: 0 }
    }

    /// Knights on closed cells are left out.
    pub fn from_fn(field: &Field, has_knight: impl Fn(Cell) -> bool) -> Self {
        let mut draft = Self::empty(field);
        for (row, indices) in field.rows(field.whole()).enumerate() {
            for (column, index) in indices.enumerate() {
                draft.set(index, has_knight(Cell { row, column }) & (field.needs[index] >= 0));
            }
        }
        draft
    }

    #[inline]
    pub fn set(&mut self, index: usize, has_knight: bool) {
        self.knights = self.knights + usize::from(has_knight) - usize::from(self.cells[index]);
        self.cells[index] = u8::from(has_knight);
    }

    #[inline]
    pub fn flip(&mut self, index: usize) {
        self.set(index, self.cells[index] == 0);
    }

    pub fn keep_better(&mut self, other: Self) {
        if other.knights > self.knights {
            *self = other;
        }
    }

    /// The knights, counted afresh.
    pub fn recount(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell != 0).count()
    }

    /// The faults of the knights on these cells.
    pub fn faults(&self, field: &Field, indices: impl IntoIterator<Item = usize>) -> i32 {
        let knights = indices.into_iter().filter(|&index| self.cells[index] != 0);
        knights.map(|index| i32::from(self.surplus(field, index).abs())).sum()
    }

    /// How many more knights a cell attacks than it needs.
    #[inline]
    pub fn surplus(&self, field: &Field, index: usize) -> i8 {
        field.targets(index).iter().map(|&target| self.cells[target] as i8).sum::<i8>()
            - field.needs[index]
    }

    #[inline]
    pub fn is_broken(&self, field: &Field, index: usize) -> bool {
        self.cells[index] != 0 && self.surplus(field, index) != 0
    }

    pub fn broken(&self, field: &Field, window: Window) -> impl Iterator<Item = usize> {
        field.rows(window).flatten().filter(|&index| self.is_broken(field, index))
    }
}
