//! A placement in the making: its knights may still have faults.

use bivalent_rules::Grid;

use super::field::Field;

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
    pub fn empty(field: &Field) -> Self {
        Self { cells: vec![0; field.needs.len()], knights: 0, faults: 0 }
    }

    /// Knights on closed cells are left out.
    pub fn from_grid(field: &Field, knights: &Grid<bool>) -> Self {
        let mut draft = Self::empty(field);
        let mut placed = Vec::new();
        for (index, &knight) in field.rows(field.whole()).flatten().zip(knights.values()) {
            if knight && field.needs[index] >= 0 {
                draft.cells[index] = 1;
                placed.push(index);
            }
        }
        (draft.knights, draft.faults) = (placed.len(), draft.faults_among(field, &placed));
        draft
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
