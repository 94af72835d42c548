//! Walks a fault away, one flip at a time, until a pawn or another fault takes it up: an ejection
//! chain (Glover, 1996), which moves like the worm of Prokof'ev and Svistunov (2001).
//!
//! Lifting the loose end of a chain, or adding to it, only moves the fault. A best-first search over
//! such flips finds a way out that costs few knights, however far it is.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::draft::Draft;
use super::field::Field;

pub(super) const WORK_PER_NODE: u64 = 250;
const WORK_PER_FLIP: u64 = 5;

struct Node {
    parent: usize,
    depth: usize,
    flipped: usize,
    /// The broken knight after the flip.
    head: usize,
}

/// Scratch space. Invariant: `visits` is all zero between walks.
pub(super) struct Worm<'a> {
    field: &'a Field,
    /// A walk may gain knights, so the search goes on this far past the best way out.
    hope: i32,
    nodes: Vec<Node>,
    /// The node whose flips are applied to the draft.
    at: usize,
    /// How often the fault has been on each cell.
    visits: Vec<u8>,
    flips: u64,
}

impl<'a> Worm<'a> {
    pub fn new(field: &'a Field, hope: i32) -> Self {
        Self { field, hope, nodes: Vec::new(), at: 0, visits: vec![0; field.needs.len()], flips: 0 }
    }

    /// Removes at least one fault, starting from the broken knight at `start`, or changes nothing.
    /// The fault may return to a cell `revisits` times, by different ways. Returns the work.
    pub fn walk(
        &mut self,
        draft: &mut Draft,
        start: usize,
        revisits: u8,
        most_nodes: usize,
    ) -> u64 {
        let field = self.field;
        self.nodes.clear();
        self.nodes.push(Node { parent: 0, depth: 0, flipped: 0, head: start });
        self.at = 0;
        let knights = draft.knights as i32;
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        let (mut least_loss, mut way_out) = (i32::MAX, 0);
        while let Some(Reverse((loss, node))) = open.pop() {
            if loss - self.hope >= least_loss || self.nodes.len() > most_nodes {
                break;
            }
            let Node { head, depth, flipped: last, .. } = self.nodes[node];
            if self.visits[head] > revisits {
                continue;
            }
            self.visits[head] += 1;
            self.move_to(draft, node);
            let is_over = draft.surplus(field, head) > 0;
            for flipped in field.targets(head).into_iter().chain([head]) {
                let is_lift = draft.cells[flipped] != 0;
                if (is_lift != is_over && flipped != head)
                    || flipped == last
                    || field.needs[flipped] < 0
                {
                    continue;
                }
                let loss = knights - draft.knights as i32 + if is_lift { 1 } else { -1 };
                let child = |head| Node { parent: node, depth: depth + 1, flipped, head };
                match outcome(field, draft, flipped) {
                    (..0, _) if loss < least_loss => {
                        (least_loss, way_out) = (loss, self.nodes.len());
                        self.nodes.push(child(flipped));
                    }
                    (0, Some(head)) => {
                        open.push(Reverse((loss, self.nodes.len())));
                        self.nodes.push(child(head));
                    }
                    _ => {}
                }
            }
        }
        self.move_to(draft, way_out);
        if cfg!(debug_assertions) && way_out != 0 {
            assert_eq!(knights - draft.knights as i32, least_loss);
            assert!(self.recount_removed_faults(draft) > 0);
        }
        self.nodes.iter().for_each(|node| self.visits[node.head] = 0);
        WORK_PER_NODE * self.nodes.len() as u64 + WORK_PER_FLIP * std::mem::take(&mut self.flips)
    }

    /// The cells that the last walk has flipped.
    fn way(&self) -> impl Iterator<Item = usize> {
        let nodes = std::iter::successors(Some(self.at), |&node| Some(self.nodes[node].parent));
        nodes.take_while(|&node| node != 0).map(|node| self.nodes[node].flipped)
    }

    /// Those cells and their targets, some of them more than once.
    pub fn touched(&self) -> impl Iterator<Item = usize> {
        self.way().flat_map(|index| self.field.targets(index)).chain(self.way())
    }

    /// The faults that the last walk has removed, counted afresh.
    fn recount_removed_faults(&self, draft: &mut Draft) -> i32 {
        let touched = BTreeSet::from_iter(self.touched());
        let mut faults_after_flipping = || {
            self.way().for_each(|index| draft.flip(index));
            draft.faults(self.field, touched.iter().copied())
        };
        let before = faults_after_flipping();
        before - faults_after_flipping()
    }

    /// Flips commute, so the ways from both nodes up to their common ancestor apply in any order.
    fn move_to(&mut self, draft: &mut Draft, node: usize) {
        let (mut from, mut to) = (self.at, node);
        while from != to {
            let deeper =
                if self.nodes[from].depth > self.nodes[to].depth { &mut from } else { &mut to };
            let Node { parent, flipped, .. } = self.nodes[*deeper];
            draft.flip(flipped);
            self.flips += 1;
            *deeper = parent;
        }
        self.at = node;
    }
}

/// The faults that flipping a cell would add, and a knight near it that would then be broken.
/// A flip that would plainly add some is not looked at further.
#[inline]
fn outcome(field: &Field, draft: &Draft, index: usize) -> (i8, Option<usize>) {
    let own = draft.surplus(field, index);
    let change = 1 - 2 * draft.cells[index] as i8;
    if change > 0 && own > 1 {
        return (1, None);
    }
    let (mut added, mut broken) = (change * own.abs(), (change > 0 && own != 0).then_some(index));
    for target in field.targets(index).into_iter().filter(|&target| draft.cells[target] != 0) {
        let surplus = draft.surplus(field, target);
        added += (surplus + change).abs() - surplus.abs();
        broken = broken.or((surplus + change != 0).then_some(target));
    }
    (added, broken)
}
