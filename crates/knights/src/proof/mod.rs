//! Proofs: pieces solved exactly, and bounds on the rest. `docs/proofs.md` says why they hold.

mod diagram;
mod float;
mod graph;
mod memo;
mod meter;
mod order;
mod pieces;
mod relax;
mod sweep;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use bivalent_rules::Grid;

use self::diagram::Workshop;
use self::float::exp2;
use self::graph::Graph;
use self::meter::Meter;
use self::order::Order;
use self::pieces::{Members, Piece};
use self::relax::Plan;
use crate::budget::Budget;
use crate::reduce::{CLOSED, Needs};

/// The sizes of the tables.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    /// The cells that one tile of a sweep touches.
    tile: usize,
    /// The nodes that a sweep may make for one table. Each needs up to about 100 bytes.
    nodes: usize,
    /// The tables that a sweep keeps for its way back.
    kept_bytes: usize,
    /// The entries of one cluster's table.
    cluster_entries: usize,
    /// The entries of all clusters, once for each overlap of theirs. Each needs about 5 bytes.
    links: usize,
}

impl Limits {
    /// For 100 MB.
    pub const DEFAULT: Self =
        Self { tile: 20, nodes: 500_000, kept_bytes: 40 << 20, cluster_entries: 0, links: 0 };
    /// For 1024 MB.
    pub const PROVE: Self = Self {
        tile: 20,
        nodes: 4_000_000,
        kept_bytes: 256 << 20,
        cluster_entries: 60_000,
        links: 150_000_000,
    };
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

/// Hears of the proof, and of the lowest bound so far, every fraction of a millisecond.
pub(crate) type Pulse<'a> = dyn FnMut(&Budget<'_>, &Proof, usize) + 'a;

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

    /// The knights of [`Self::complete`].
    pub fn knights(&self, rest: Option<&Grid<bool>>) -> usize {
        let rest = rest.map_or(&[][..], Grid::values).iter().zip(self.needs.values());
        self.solved_knights + rest.filter(|&(&is_on, &need)| is_on & (need != CLOSED)).count()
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
        let mut shop = Workshop::new(self.limits.nodes);
        let mut pieces = std::mem::take(&mut self.unsolved);
        pieces.retain(|piece| {
            let allowance = |work_left| {
                Some(most_work.min(work_left)).filter(|&work| expected_work(piece) <= work)
            };
            if allowance(budget.work_left()).is_none() || budget.is_over() {
                return true;
            }
            let graph = Graph::new(self.members.of(piece).collect(), &self.needs, &mut numbers);
            // Most of a sweep's work is in a few knots, which may be far easier from the other side.
            let Some(knights) = [false, true].into_iter().find_map(|is_reversed| {
                let allowance = allowance(budget.work_left())?;
                let order = Order::new(&graph, self.limits.tile, is_reversed);
                let mut pulse = |budget: &Budget<'_>| pulse(budget, self, self.bound());
                let meter = &mut Meter::new(budget, &mut pulse);
                sweep::solve(&graph, &order, self.limits.kept_bytes, allowance, &mut shop, meter)
                    .ok()
            }) else {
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

    /// Spends the budget on the bounds of the unsolved pieces. `best` is a valid placement on them.
    pub fn tighten(&mut self, best: &Grid<bool>, budget: &mut Budget<'_>, pulse: &mut Pulse<'_>) {
        let mut numbers = Grid::from_values(self.needs.width(), vec![0; self.needs.values().len()]);
        let mut cells_left: usize = self.unsolved.iter().map(Piece::len).sum();
        for index in 0..self.unsolved.len() {
            let piece = &self.unsolved[index];
            let share = piece.len() as f64 / cells_left as f64;
            cells_left -= piece.len();
            let work = (budget.work_left() as f64 * share) as u64;
            let Some(plan) = Plan::new(piece, work, &self.limits).filter(|_| !budget.is_over())
            else {
                continue;
            };
            let graph = Graph::new(self.members.of(piece).collect(), &self.needs, &mut numbers);
            let floor = self.members.of(piece).filter(|&cell| best[cell]).count();
            let (bound, others) = (Cell::new(piece.bound), self.unsolved_bound - piece.bound);
            // However the run ends, each bound that it reached holds.
            let _ = budget.share(share, |budget| {
                let mut pulse = |budget: &Budget<'_>| {
                    pulse(budget, self, self.solved_knights + others + bound.get())
                };
                relax::tighten(&graph, plan, floor, &bound, &mut Meter::new(budget, &mut pulse))
            });
            self.unsolved[index].bound = bound.get();
            self.unsolved_bound = others + bound.get();
        }
    }
}

/// The work of solving a piece exactly: a fit to measurements, mostly right within a factor of 3.
fn expected_work(piece: &Piece) -> u64 {
    let doublings = 1.35 * (piece.density() - 1.5).max(0.0) * piece.border().sqrt();
    (15_000.0 * piece.len() as f32 * exp2(doublings.min(60.0))) as u64
}
