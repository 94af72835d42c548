//! A placement in the making: its knights may still have faults.

use bivalent_rules::{Cell, Grid};

use super::field::{Field, Shape, Window};
use crate::reduce::MOVES;

/// Invariant: `knights` and `faults` are the sums over `cells`, and no knight stands on a closed cell.
#[derive(Clone)]
pub(super) struct Draft {
    /// 1 for a knight and 0 for none, by the field's index.
    pub cells: Vec<u8>,
    pub knights: usize,
    /// How far the knights' attacks are from their needs, in all.
    pub faults: usize,
}

impl Draft {
    pub fn from_cells(field: &Field, cells: Vec<u8>) -> Self {
        let placed: Vec<usize> = (0..cells.len()).filter(|&index| cells[index] != 0).collect();
        let mut draft = Self { cells, knights: placed.len(), faults: 0 };
        draft.faults = draft.faults_among(field, &placed);
        draft
    }

    /// Holds only the pinned knights.
    pub fn bare(field: &Field) -> Self {
        Self::from_cells(field, field.pinned.clone())
    }

    /// Knights on closed cells are left out.
    pub fn from_grid(field: &Field, knights: &Grid<bool>) -> Self {
        let mut cells = vec![0; field.needs.len()];
        for (index, &knight) in field.rows(field.whole()).flatten().zip(knights.values()) {
            cells[index] = u8::from(knight && field.needs[index] >= 0);
        }
        Self::from_cells(field, cells)
    }

    /// Visits the cells of a window that attack a knight outside it: where each lies in the window,
    /// and what a knight there needs from inside.
    pub fn for_each_tied(&self, field: &Field, window: Window, mut visit: impl FnMut(Cell, i8)) {
        if window == field.whole() {
            return;
        }
        let Shape { height, width } = window.shape;
        for (row, indices) in field.rows(window).enumerate() {
            let inner = if row >= 2 && row + 2 < height && width > 4 { 2..width - 2 } else { 0..0 };
            for column in (0..inner.start).chain(inner.end..width) {
                let index = indices.start + column;
                let mut outside = 0;
                for ((down, right), target) in MOVES.into_iter().zip(field.targets(index)) {
                    let is_outside = (row.wrapping_add_signed(down) >= height)
                        | (column.wrapping_add_signed(right) >= width);
                    outside += i8::from(is_outside) & self.cells[target] as i8;
                }
                if outside > 0 {
                    visit(Cell { row, column }, (field.needs[index] - outside).max(0));
                }
            }
        }
    }

    /// Overwrites a window of a valid draft with rows that leave it valid.
    pub fn paste<'a>(
        &mut self,
        field: &Field,
        window: Window,
        rows: impl Iterator<Item = &'a [u8]>,
    ) {
        let count = |row: &[u8]| row.iter().map(|&knight| usize::from(knight)).sum::<usize>();
        for (indices, row) in field.rows(window).zip(rows) {
            self.knights = self.knights + count(row) - count(&self.cells[indices.clone()]);
            self.cells[indices].copy_from_slice(row);
        }
    }

    #[inline]
    pub fn surplus(&self, field: &Field, index: usize) -> i8 {
        field.targets(index).iter().map(|&target| self.cells[target] as i8).sum::<i8>()
            - field.needs[index]
    }

    #[inline]
    pub fn is_broken(&self, field: &Field, index: usize) -> bool {
        self.cells[index] != 0 && self.surplus(field, index) != 0
    }

    /// The faults of the knights among `indices`.
    #[inline]
    pub fn faults_among(&self, field: &Field, indices: &[usize]) -> usize {
        let knights = indices.iter().filter(|&&index| self.cells[index] != 0);
        knights.map(|&index| usize::from(self.surplus(field, index).unsigned_abs())).sum()
    }

    /// Places or lifts one knight.
    pub fn flip(&mut self, field: &Field, index: usize) {
        let mut touched = [index; 9];
        touched[..8].copy_from_slice(&field.targets(index));
        self.faults -= self.faults_among(field, &touched);
        self.knights -= usize::from(self.cells[index]);
        self.cells[index] ^= 1;
        self.knights += usize::from(self.cells[index]);
        self.faults += self.faults_among(field, &touched);
    }

    pub fn broken(&self, field: &Field) -> Vec<usize> {
        field.rows(field.whole()).flatten().filter(|&index| self.is_broken(field, index)).collect()
    }
}
