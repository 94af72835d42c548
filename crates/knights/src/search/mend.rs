//! Makes a draft valid: by worms that search ever further, and in the end by lifting whole chains.

use super::draft::Draft;
use super::field::{Field, Window};
use super::worm::{WORK_PER_NODE, Worm};
use crate::budget::Budget;
use crate::tuning::Tuning;

/// Fewer nodes do not hold the flips around one knight.
const LEAST_NODES: f64 = 10.0;
/// About 10 ms: a walk cannot be interrupted.
const MOST_NODES: usize = 50_000;
const WORK_PER_LIFT: u64 = 60;

/// Invariant: `broken` lists every broken knight of the draft, so that no step reads the whole board.
#[derive(Clone)]
pub(super) struct Mending<'a> {
    field: &'a Field,
    draft: Draft,
    broken: Vec<usize>,
}

impl<'a> Mending<'a> {
    /// The draft must be valid outside `window`.
    pub fn new(field: &'a Field, draft: Draft, window: Window) -> Self {
        Self { field, broken: draft.broken(field, window).collect(), draft }
    }

    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    pub fn broken(&self) -> &[usize] {
        &self.broken
    }

    /// Goes on until the draft is valid, worms can do no more, or the budget is over.
    pub fn send_worms(&mut self, tuning: &Tuning, budget: &mut Budget<'_>) {
        let Self { field, draft, broken } = self;
        let nodes = budget.work_left() / WORK_PER_NODE / (broken.len() as u64 + 1);
        let mut nodes = (nodes as f64).clamp(LEAST_NODES, tuning.worm_nodes) as usize;
        let mut worm = Worm::new(field, tuning.worm_hope as i32);
        let mut revisits = tuning.worm_revisits as u8;
        while !broken.is_empty() && !budget.is_over() {
            for start in broken.clone().into_iter().rev() {
                if draft.is_broken(field, start) {
                    let work = worm.walk(draft, start, revisits, nodes);
                    broken.extend(worm.touched().filter(|&index| draft.is_broken(field, index)));
                    if budget.charge(work).is_err() {
                        break;
                    }
                }
            }
            broken.retain(|&index| draft.is_broken(field, index));
            broken.sort_unstable();
            broken.dedup();
            if nodes == MOST_NODES {
                break;
            }
            revisits += u8::from(nodes as f64 >= tuning.worm_nodes);
            nodes = MOST_NODES.min((tuning.worm_growth * nodes as f64) as usize);
        }
        debug_assert_eq!(draft.knights, draft.recount());
    }

    /// Lifts broken knights until none is left. Each takes its whole chain with it. Gives up once the
    /// draft has fewer than `least` knights.
    pub fn lifted(self, least: usize, budget: &mut Budget<'_>) -> Option<Draft> {
        let Self { field, mut draft, mut broken } = self;
        while draft.knights >= least {
            let Some(index) = broken.pop() else {
                debug_assert_eq!(draft.broken(field, field.whole()).next(), None);
                return Some(draft);
            };
            if !draft.is_broken(field, index) {
                continue;
            }
            // Of a knight that attacks too many, only one branch need go.
            let is_over = draft.surplus(field, index) > 0;
            let branch =
                field.targets(index).into_iter().find(|&at| is_over && draft.cells[at] != 0);
            let lifted = branch.unwrap_or(index);
            draft.flip(lifted);
            broken.extend(field.targets(lifted).into_iter().filter(|&at| draft.cells[at] != 0));
            budget.spend(WORK_PER_LIFT);
        }
        None
    }
}
