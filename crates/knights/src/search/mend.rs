//! Makes a draft valid: by worms that search ever further, and in the end by lifting whole chains.

use super::draft::Draft;
use super::field::Field;
use super::worm::{WORK_PER_NODE, Worm};
use crate::tuning::Tuning;

/// Fewer nodes do not hold the flips around one knight.
const LEAST_NODES: f64 = 10.0;
/// About 10 ms: a walk cannot be interrupted.
const MOST_NODES: usize = 50_000;
/// What looking for broken knights costs.
const WORK_PER_CELL: u64 = 6;

/// A mending under way.
pub(super) struct Mender {
    worm: Worm,
    /// The broken knights that are still to be tried with this many nodes.
    waiting: Vec<usize>,
    nodes: usize,
    revisits: u8,
    tuning: Tuning,
}

impl Mender {
    /// Aims to take no more than `work`.
    pub fn new(field: &Field, draft: &Draft, work: u64, tuning: &Tuning) -> Self {
        let waiting: Vec<usize> = draft.broken(field, field.whole()).collect();
        let nodes = work / WORK_PER_NODE / (waiting.len() as u64 + 1);
        let nodes = (nodes as f64).clamp(LEAST_NODES, tuning.worm_nodes) as usize;
        let worm = Worm::new(tuning.worm_hope as i32);
        Self { worm, waiting, nodes, revisits: tuning.worm_revisits as u8, tuning: *tuning }
    }

    /// Whether the draft is valid, or worms can do no more.
    pub fn is_done(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Goes on for about this much work, and returns what it took.
    pub fn advance(&mut self, field: &Field, draft: &mut Draft, work: u64) -> u64 {
        let mut spent = 0;
        while spent < work
            && let Some(index) = self.waiting.pop()
        {
            if draft.is_broken(field, index) {
                spent += self.worm.walk(field, draft, index, self.revisits, self.nodes);
            }
            if self.waiting.is_empty() && self.nodes < MOST_NODES {
                self.waiting.extend(draft.broken(field, field.whole()));
                self.revisits += u8::from(self.nodes as f64 >= self.tuning.worm_nodes);
                self.nodes = MOST_NODES.min((self.tuning.worm_growth * self.nodes as f64) as usize);
                spent += WORK_PER_CELL * field.needs.len() as u64;
                debug_assert_eq!(draft.knights, draft.recount());
            }
        }
        spent
    }
}

/// Lifts broken knights until none is left. Each takes its whole chain with it.
pub(super) fn lift_broken(field: &Field, draft: &mut Draft) {
    let mut doubtful = Vec::new();
    for index in field.rows(field.whole()).flatten() {
        doubtful.push(index);
        while let Some(index) = doubtful.pop() {
            if !draft.is_broken(field, index) {
                continue;
            }
            // Of a knight that attacks too many, only one branch need go.
            let is_over = draft.surplus(field, index) > 0;
            let is_knight = |draft: &Draft, index: usize| draft.cells[index] != 0;
            let branch = field
                .targets(index)
                .into_iter()
                .find(|&target| is_over && is_knight(draft, target));
            let lifted = branch.unwrap_or(index);
            draft.flip(lifted);
            doubtful.extend(
                field.targets(lifted).into_iter().filter(|&target| is_knight(draft, target)),
            );
        }
    }
    debug_assert_eq!(draft.knights, draft.recount());
    debug_assert_eq!(draft.broken(field, field.whole()).next(), None);
}
