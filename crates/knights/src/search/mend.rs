//! Makes a draft valid: by worms that search ever further, and in the end by lifting whole chains.

use super::draft::Draft;
use super::field::Field;
use super::worm::{WORK_PER_NODE, Worm};

/// The first walks search as far as the work allows, within these limits.
const FIRST_NODES: (u64, u64) = (10, 5000);
/// About 10 ms: a walk cannot be interrupted.
const MOST_NODES: usize = 50_000;
const FIRST_REVISITS: u8 = 2;

/// A mending under way.
pub(super) struct Mender {
    worm: Worm,
    /// The broken knights that are still to be tried with this many nodes.
    waiting: Vec<usize>,
    nodes: usize,
    revisits: u8,
}

impl Mender {
    /// Aims to take no more than `work`.
    pub fn new(field: &Field, draft: &Draft, work: u64) -> Self {
        let waiting: Vec<usize> = draft.broken(field, field.whole()).collect();
        let nodes = work / WORK_PER_NODE / (waiting.len() as u64 + 1);
        let nodes = nodes.clamp(FIRST_NODES.0, FIRST_NODES.1) as usize;
        Self { worm: Worm::default(), waiting, nodes, revisits: FIRST_REVISITS }
    }

    /// The broken knights that are still to be tried.
    pub fn waiting(&self) -> usize {
        self.waiting.len()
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
                self.revisits += u8::from(self.nodes as u64 >= FIRST_NODES.1);
                self.nodes = MOST_NODES.min(3 * self.nodes);
                spent += 20 * field.needs.len() as u64;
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
}
