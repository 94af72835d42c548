//! Walks a fault away, one flip at a time, until a pawn or another fault takes it up.
//!
//! Lifting the loose end of a chain, or adding to it, only moves the fault. A best-first search over
//! such moves finds a cheap way out even where the nearest pawn is further than any window reaches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::draft::Draft;
use super::field::Field;

/// A walk may gain knights, so the search goes on a little past the first way out.
const HOPE: i32 = 2;
pub(super) const WORK_PER_NODE: u64 = 2500;

struct Node {
    parent: usize,
    depth: usize,
    flipped: usize,
    /// The broken knight after the flip.
    head: usize,
}

/// Scratch space. Invariant: `visits` is all zero between walks.
#[derive(Default)]
pub(super) struct Worm {
    nodes: Vec<Node>,
    /// The node whose flips are applied to the draft.
    at: usize,
    /// How often the fault has been on each cell.
    visits: Vec<u8>,
    pub work: u64,
}

impl Worm {
    /// Removes at least one fault, starting from the broken knight at `start`, or changes nothing.
    /// The fault may return to a cell `revisits` times, by different ways.
    pub fn walk(
        &mut self,
        field: &Field,
        draft: &mut Draft,
        start: usize,
        revisits: u8,
        most_nodes: usize,
    ) {
        self.visits.resize(field.needs.len(), 0);
        self.nodes = vec![Node { parent: 0, depth: 0, flipped: 0, head: start }];
        self.at = 0;
        let (knights, faults) = (draft.knights as i32, draft.faults);
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        let (mut least_loss, mut way_out) = (i32::MAX, 0);
        while let Some(Reverse((loss, node))) = open.pop() {
            if loss - HOPE >= least_loss || self.nodes.len() > most_nodes {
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
                let is_useful = match draft.cells[flipped] {
                    0 => {
                        !is_over && field.needs[flipped] >= 0 && draft.surplus(field, flipped) <= 1
                    }
                    _ => is_over || flipped == head,
                };
                if !is_useful || flipped == last || field.pinned[flipped] != 0 {
                    continue;
                }
                draft.flip(field, flipped);
                let loss = knights - draft.knights as i32;
                let child = |head| Node { parent: node, depth: depth + 1, flipped, head };
                if draft.faults < faults && loss < least_loss {
                    (least_loss, way_out) = (loss, self.nodes.len());
                    self.nodes.push(child(flipped));
                } else if draft.faults == faults {
                    let mut touched = [flipped].into_iter().chain(field.targets(flipped));
                    if let Some(head) = touched.find(|&index| draft.is_broken(field, index)) {
                        open.push(Reverse((loss, self.nodes.len())));
                        self.nodes.push(child(head));
                    }
                }
                draft.flip(field, flipped);
            }
        }
        self.move_to(draft, self.nodes[way_out].parent);
        if way_out != 0 {
            draft.flip(field, self.nodes[way_out].flipped);
        }
        self.nodes.iter().for_each(|node| self.visits[node.head] = 0);
        self.work += WORK_PER_NODE * self.nodes.len() as u64;
    }

    /// Flips commute, so the ways from both nodes up to their common ancestor apply in any order.
    /// Both have the same number of faults.
    fn move_to(&mut self, draft: &mut Draft, node: usize) {
        let (mut from, mut to) = (self.at, node);
        while from != to {
            let deeper =
                if self.nodes[from].depth > self.nodes[to].depth { &mut from } else { &mut to };
            let Node { parent, flipped, .. } = self.nodes[*deeper];
            draft.knights = draft.knights + 1 - 2 * usize::from(draft.cells[flipped]);
            draft.cells[flipped] ^= 1;
            *deeper = parent;
        }
        self.at = node;
    }
}
