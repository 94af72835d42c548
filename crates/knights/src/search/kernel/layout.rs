//! Where the cells of a sheet lie in memory, and the order in which a sweep visits them.
//!
//! Cell `v` of a sheet is bit `v / words` of word `v % words`. The stride is 4 or 6 mod 10 and
//! `words` is a multiple of 10, so a cell and its eight targets lie in nine different words:
//! the cells of one word neither attack each other nor share a target, and can flip together.

use super::State;

const CLASSES: usize = 10;

/// The visit of one word: its eight targets' states, then its own.
pub(super) struct Step {
    /// A state stays rotated as its last visitor needed it; this turns it for the present one.
    pub turns: [u64; 9],
    /// In `u64`s from the first state.
    pub offsets: [u32; 9],
    pub word: usize,
}

pub(super) struct Layout {
    steps: Vec<Step>,
    /// For each word, the step that visits it.
    step_of: Vec<usize>,
    /// For each step, how far its state is rotated between sweeps.
    resting_turn: Vec<u32>,
}

/// The least stride that keeps rows of `width` cells from attacking around the edge.
pub(in crate::search) fn stride_for(width: usize) -> usize {
    (width + 2..).find(|stride| matches!(stride % CLASSES, 4 | 6)).expect("one in five fits")
}

/// The fewest words that hold `cells`.
pub(in crate::search) fn words_for(cells: usize) -> usize {
    cells.div_ceil(64).next_multiple_of(CLASSES)
}

impl Layout {
    pub fn new(stride: usize, words: usize) -> Self {
        assert!(stride == stride_for(stride - 2) && words.is_multiple_of(CLASSES));
        // Class by class, since steps of one class are independent and overlap in the processor.
        let order: Vec<usize> =
            (0..CLASSES).flat_map(|class| (class..words).step_by(CLASSES)).collect();
        let mut step_of = vec![0; words];
        for (step, &word) in order.iter().enumerate() {
            step_of[word] = step;
        }
        let moves = crate::reduce::MOVES.map(|(down, right)| down * stride as isize + right);
        let mut resting_turn = vec![0; words];
        let mut steps = Vec::new();
        // The first pass only finds how the states rest at the end of a sweep.
        for _ in 0..2 {
            steps.clear();
            for &word in &order {
                let mut step = Step { turns: [0; 9], offsets: [0; 9], word };
                for (index, distance) in moves.into_iter().chain([0]).enumerate() {
                    let cell = word as isize + distance;
                    let target = step_of[cell.rem_euclid(words as isize) as usize];
                    let turn = (-cell.div_euclid(words as isize)).rem_euclid(64) as u32;
                    step.turns[index] = u64::from(turn.wrapping_sub(resting_turn[target]) % 64);
                    step.offsets[index] = (target * size_of::<State>() / 8) as u32;
                    resting_turn[target] = turn;
                }
                steps.push(step);
            }
        }
        Self { steps, step_of, resting_turn }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// For each word in turn: its step, and how far its state is rotated between sweeps.
    pub fn words(&self) -> impl Iterator<Item = (usize, u32)> {
        self.step_of.iter().map(|&step| (step, self.resting_turn[step]))
    }
}
