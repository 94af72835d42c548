//! Proofs: pieces solved exactly, and bounds on the rest. `docs/proofs.md` says why they hold.

mod diagram;
mod graph;
mod meter;
mod order;
mod pieces;
mod sweep;
#[cfg(test)]
mod tests;

use bivalent_rules::Grid;

use self::diagram::Workshop;
use self::graph::Graph;
use self::meter::Meter;
use self::pieces::{Members, Piece};
use crate::budget::Budget;
use crate::reduce::{CLOSED, Needs};

/// The sizes of the tables.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    /// The cells that one tile of a sweep touches.
    tile: usize,
    /// The steps that one table may take to make. Each needs up to about 100 bytes.
    table_steps: usize,
    /// The tables that a sweep keeps for its way back.
    kept_bytes: usize,
}

impl Limits {
    pub const DEFAULT: Self = Self { tile: 20, table_steps: 690_000, kept_bytes: 24 << 20 };
}

/// What is known about a board.
pub(crate) struct Proof {
    /// The cells of the unsolved pieces.
    needs: Needs,
    /// A best placement on the solved pieces.
    solved: Grid<bool>,
    solved_knights: usize,
    unsolved: Vec<Piece>,
    /// The sum of the bounds of `unsolved`.
    unsolved_bound: usize,
    members: Members,
    limits: Limits,
}

/// Hears of the proof every fraction of a millisecond.
pub(crate) type Pulse<'a> = dyn FnMut(&Budget<'_>, &Proof) + 'a;

impl Proof {
    /// Splits the board, and bounds each piece by counting.
    pub fn new(needs: Needs, limits: Limits, budget: &mut Budget<'_>) -> Self {
        let (mut unsolved, members) = pieces::split(&needs, budget);
        unsolved.sort_by_cached_key(expected_work);
        let solved = Grid::from_values(needs.width(), vec![false; needs.values().len()]);
        let unsolved_bound = unsolved.iter().map(|piece| piece.bound).sum();
        Self { needs, solved, solved_knights: 0, unsolved, unsolved_bound, members, limits }
    }

    /// What is left to search: the cells of solved pieces are closed.
    pub fn needs(&self) -> &Needs {
        &self.needs
    }

    pub fn solved_knights(&self) -> usize {
        self.solved_knights
    }

    /// No valid placement has more knights on the unsolved pieces.
    pub fn unsolved_bound(&self) -> usize {
        self.unsolved_bound
    }

    /// No valid placement has more knights.
    pub fn bound(&self) -> usize {
        self.solved_knights + self.unsolved_bound
    }

    /// The best placement on the solved pieces, and `rest` on the others.
    pub fn complete(&self, rest: Option<&Grid<bool>>) -> Grid<bool> {
        let mut knights = self.solved.values().to_vec();
        if let Some(rest) = rest {
            let rest = rest.values().iter().zip(self.needs.values());
            for (knight, (&is_on, &need)) in knights.iter_mut().zip(rest) {
                *knight |= is_on & (need != CLOSED);
            }
        }
        Grid::from_values(self.solved.width(), knights)
    }

    /// Whether some unsolved piece is expected to take no more than this work.
    pub fn has_piece_within(&self, work: u64) -> bool {
        self.unsolved.first().is_some_and(|piece| expected_work(piece) <= work)
    }

    /// Solves the pieces that are expected to take at most `most_work` each and to fit the budget.
    pub fn solve_pieces(&mut self, most_work: u64, budget: &mut Budget<'_>, pulse: &mut Pulse<'_>) {
        if !self.has_piece_within(most_work) {
            return;
        }
        let mut numbers = Grid::from_values(self.needs.width(), vec![0; self.needs.values().len()]);
        let mut shop = Workshop::new(self.limits.table_steps);
        let mut pieces = std::mem::take(&mut self.unsolved);
        pieces.retain(|piece| {
            let allowance = most_work.min(budget.work_left());
            if expected_work(piece) > allowance || budget.is_over() {
                return true;
            }
            let graph = Graph::new(self.members.of(piece).collect(), &self.needs, &mut numbers);
            let mut pulse = |budget: &Budget<'_>| pulse(budget, self);
            let meter = &mut Meter::new(budget, &mut pulse);
            let Ok(knights) = sweep::solve(&graph, &self.limits, allowance, &mut shop, meter)
            else {
                return true;
            };
            for (cell, is_on) in knights.into_iter().enumerate() {
                self.needs[graph.on_board(cell)] = CLOSED;
                self.solved[graph.on_board(cell)] = is_on;
                self.solved_knights += usize::from(is_on);
            }
            self.unsolved_bound -= piece.bound;
            false
        });
        self.unsolved = pieces;
    }
}

/// A low guess at the work of solving a piece exactly.
fn expected_work(piece: &Piece) -> u64 {
    let is_crowded = piece.len() > 150 && 10 * piece.attacks > 22 * piece.len();
    if is_crowded { u64::MAX } else { 10_000 * piece.len() as u64 }
}
