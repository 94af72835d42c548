//! Ordered starts: stripes, two lines thick and two apart.
//!
//! Two full lines in every four satisfy each inner knight, at a density of one half. Left to itself,
//! annealing grows such stripes in domains that clash. So the search chooses a layout on purpose.

use super::draft::Draft;
use super::field::Field;
use super::random::Random;
use crate::reduce::MOVES;

/// From one frame to the next.
const PERIOD: usize = 4;
/// How far along a frame a corner reaches. A shorter one has no solution, and a longer no better one.
const REACH: usize = 7;

/// Concentric frames, in which no stripe ends at an edge. Their corners are all alike, so one is solved
/// exactly, by backtracking, and stamped on all.
///
/// Valid on a board without pawns, except where opposite sides meet in the middle.
pub(super) fn frames(field: &Field) -> Draft {
    let corner = Corner::best();
    let from_edge = |at: usize, length: usize| at.min(length - 1 - at);
    Draft::from_fn(field, |cell| {
        corner.has_knight(from_edge(cell.row, field.height), from_edge(cell.column, field.width))
    })
}

/// Stripes that follow some of the edges, each in a phase of its own: rows, columns, frames or a
/// mixture. Layouts differ by up to 3% on one board, and only a cycle tells which suits its pawns.
pub(super) fn stripes(field: &Field, random: &mut Random) -> Draft {
    const EDGES: [&[usize]; 6] = [&[0], &[1], &[0, 1], &[2, 3], &[0, 1, 2, 3], &[0, 1, 2, 3]];
    let edges = EDGES[random.below(EDGES.len())];
    // A stripe right on an edge is the likeliest to win.
    let phases = [(); 4].map(|()| random.below(2) * random.below(PERIOD));
    Draft::from_fn(field, |cell| {
        let distances =
            [cell.row, field.height - 1 - cell.row, cell.column, field.width - 1 - cell.column];
        let nearest = edges.iter().map(|&edge| distances[edge] + phases[edge]).min();
        nearest.is_some_and(|distance| distance % PERIOD < 2)
    })
}

/// A corner that is symmetric about the diagonal. Bit `PERIOD * along + depth` is the cell that lies
/// `depth` lines into its frame, `along` cells from the diagonal.
#[derive(Clone, Copy)]
struct Corner(u64);

impl Corner {
    /// The bits from this one up are a plain stripe: `0011` in each four.
    const STRIPE: u64 = 0x3333_3333_3333_3333 << (PERIOD * REACH);

    fn bit(row: usize, column: usize) -> usize {
        PERIOD * row.abs_diff(column).min(REACH) + row.min(column) % PERIOD
    }

    fn has_knight(self, row: usize, column: usize) -> bool {
        self.0 >> Self::bit(row, column) & 1 == 1
    }

    fn best() -> Self {
        let targets: Vec<_> = (0..PERIOD * (REACH + 3)).map(targets_of).collect();
        Self(complete(Self::STRIPE, PERIOD * REACH, &targets).expect("a corner can be closed"))
    }
}

/// The bits that a cell of the second frame attacks, and whether each is in the same frame.
fn targets_of(bit: usize) -> [(usize, bool); 8] {
    let row = PERIOD + bit % PERIOD;
    MOVES.map(|(down, right)| {
        let (row, column) =
            (row.wrapping_add_signed(down), (row + bit / PERIOD).wrapping_add_signed(right));
        (Corner::bit(row, column), row.min(column) / PERIOD == 1)
    })
}

/// The most knights that the `open` lowest bits can add. No frame may attack another, so that a fault
/// costs one frame at most.
fn complete(knights: u64, open: usize, targets: &[[(usize, bool); 8]]) -> Option<u64> {
    let can_be_content = |targets: &[(usize, bool); 8]| {
        let attacked = targets.iter().filter(|(bit, _)| knights >> bit & 1 == 1);
        let undecided = targets.iter().filter(|&&(bit, is_own)| is_own && bit < open).count();
        let attacks = attacked.clone().count();
        attacked.clone().all(|&(_, is_own)| is_own) && (attacks..=attacks + undecided).contains(&2)
    };
    if !(open..targets.len()).all(|bit| knights >> bit & 1 == 0 || can_be_content(&targets[bit])) {
        return None;
    }
    let Some(next) = open.checked_sub(1) else { return Some(knights) };
    let choices = [knights, knights | 1 << next];
    choices
        .into_iter()
        .filter_map(|knights| complete(knights, next, targets))
        .max_by_key(|knights| knights.count_ones())
}
