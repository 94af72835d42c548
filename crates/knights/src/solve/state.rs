//! What a solve knows about its board.
//!
//! Invariant: `best` is valid, and on each solved component it is a best placement.

use bivalent_rules::{Cell, Grid};

use crate::budget::Budget;
use crate::components::{Component, Components, split};
use crate::reduce::{CLOSED, Needs};

pub(super) struct State {
    pub components: Components,
    /// What is left to search: the cells of solved components are closed.
    pub open: Needs,
    pub best: Grid<bool>,
    /// Those of `best`.
    pub knights: usize,
    /// Those of them on solved components.
    pub solved_knights: usize,
    /// The sum of the components' bounds.
    pub bound: usize,
}

impl State {
    /// Splits the board, and bounds each component by counting.
    pub fn new(open: Needs, budget: &mut Budget<'_>) -> Self {
        let components = split(open.clone(), budget);
        let best = Grid::from_values(open.width(), vec![false; open.values().len()]);
        let bound = components.list.iter().map(|component| component.bound).sum();
        Self { components, open, best, knights: 0, solved_knights: 0, bound }
    }

    pub fn has_gap(&self) -> bool {
        self.knights < self.bound
    }

    pub fn unsolved(&self) -> impl Iterator<Item = &Component> {
        self.components.list.iter().filter(|component| !component.is_solved)
    }

    pub fn unsolved_cells(&self) -> usize {
        self.unsolved().map(Component::len).sum()
    }

    pub fn knights_on(&self, component: &Component) -> usize {
        self.components.cells(component).filter(|&cell| self.best[cell]).count()
    }

    /// The best placement on the solved components, and `rest` on the others.
    pub fn completed(&self, rest: &Grid<bool>) -> Grid<bool> {
        let cells = self.open.values().iter().zip(self.best.values().iter().zip(rest.values()));
        let knights = cells.map(|(&need, (&own, &other))| if need == CLOSED { own } else { other });
        Grid::from_values(self.best.width(), knights.collect())
    }

    /// Takes a placement that is valid on the unsolved components.
    pub fn place(&mut self, rest: &Grid<bool>) {
        self.best = self.completed(rest);
        self.knights = self.best.values().iter().filter(|&&is_on| is_on).count();
    }

    /// Takes a best placement on one component.
    pub fn settle(&mut self, index: usize, knights: &[Cell]) {
        for cell in self.components.cells(&self.components.list[index]) {
            self.open[cell] = CLOSED;
            self.knights -= usize::from(std::mem::take(&mut self.best[cell]));
        }
        knights.iter().for_each(|&cell| self.best[cell] = true);
        self.knights += knights.len();
        self.solved_knights += knights.len();
        self.components.list[index].is_solved = true;
        self.lower_bound(index, knights.len());
    }

    /// Takes a bound on one component, if it is lower.
    pub fn lower_bound(&mut self, index: usize, bound: usize) {
        let own = &mut self.components.list[index].bound;
        self.bound -= own.saturating_sub(bound);
        *own = bound.min(*own);
    }
}
