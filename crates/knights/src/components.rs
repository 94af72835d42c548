//! The connected components of a reduced board, each with a bound that comes from double counting.
//!
//! Invariant: no attack joins two components, so a placement is valid if it is valid on each.

use std::ops::Range;

use bivalent_rules::Cell;

use crate::budget::Budget;
use crate::counting::{WHOLE, shares, sum_around};
use crate::graph::Graph;
use crate::reduce::{CLOSED, MOVES, Needs};

/// A knight's longest step, so that no move from the board leaves the padded one.
const MARGIN: usize = 2;
const CELL_WORK: u64 = 60;
const CELLS_BETWEEN_CHECKS: usize = 1 << 16;

/// Open cells that attacks join, and that attack no other open cell.
pub(crate) struct Component {
    members: Range<usize>,
    /// The pairs of its cells that attack each other.
    pub attacks: usize,
    /// The longer side of the rectangle around it.
    pub length: usize,
    /// No valid placement has more knights on it.
    pub bound: usize,
    /// The exact solver has found a placement that reaches the bound.
    pub is_solved: bool,
}

impl Component {
    pub fn len(&self) -> usize {
        self.members.len()
    }
}

pub(crate) struct Components {
    pub list: Vec<Component>,
    needs: Needs,
    /// The cells of every component, as indices into the board with a closed margin around it.
    indices: Vec<u32>,
}

impl Components {
    pub fn cells(&self, component: &Component) -> impl Iterator<Item = Cell> {
        let stride = (self.needs.width() + 2 * MARGIN) as u32;
        self.indices[component.members.clone()].iter().map(move |&index| Cell {
            row: (index / stride) as usize - MARGIN,
            column: (index % stride) as usize - MARGIN,
        })
    }

    pub fn graph(&self, component: &Component) -> Graph {
        Graph::new(self.cells(component).collect(), &self.needs)
    }
}

/// Splits the open cells into connected components. If the budget ends, the last component is all the rest.
pub(crate) fn split(needs: Needs, budget: &mut Budget<'_>) -> Components {
    let stride = needs.width() + 2 * MARGIN;
    let mut padded = vec![CLOSED; (needs.height() + 2 * MARGIN + 1) * stride];
    for (row, values) in needs.rows().enumerate() {
        padded[(row + MARGIN) * stride + MARGIN..][..values.len()].copy_from_slice(values);
    }
    let steps = MOVES.map(|(down, right)| down * stride as isize + right);
    let inner = MARGIN * stride + MARGIN..(needs.height() + MARGIN) * stride;
    let degrees = sum_around(&padded, &inner, steps, |_, need| i16::from(need != CLOSED));
    let shares = shares(&padded, &degrees, &inner, steps);

    let mut unseen: Vec<bool> = padded.iter().map(|&need| need != CLOSED).collect();
    let open = unseen.iter().filter(|&&is_open| is_open).count();
    // One spare place lets the flood write before it knows whether the cell is new.
    let mut indices = vec![0; open + 1];
    let (mut components, mut found, mut visited) = (Vec::new(), 0, 0);
    for first in inner.clone() {
        if !std::mem::take(&mut unseen[first]) {
            continue;
        }
        let start = found;
        indices[found] = first as u32;
        found += 1;
        while visited < found {
            for step in steps {
                let target = (indices[visited] as usize).wrapping_add_signed(step);
                indices[found] = target as u32;
                found += usize::from(std::mem::take(&mut unseen[target]));
            }
            visited += 1;
            if visited.is_multiple_of(CELLS_BETWEEN_CHECKS) && budget.is_over() {
                for rest in inner.clone().filter(|&index| std::mem::take(&mut unseen[index])) {
                    indices[found] = rest as u32;
                    found += 1;
                }
                visited = found;
            }
        }
        let total = |values: &[i16]| {
            indices[start..found].iter().map(|&index| values[index as usize] as u64).sum::<u64>()
        };
        let places = indices[start..found]
            .iter()
            .map(|&index| [index / stride as u32, index % stride as u32]);
        let (least, most) = places.fold(([u32::MAX; 2], [0; 2]), |(least, most), [row, column]| {
            ([least[0].min(row), least[1].min(column)], [most[0].max(row), most[1].max(column)])
        });
        components.push(Component {
            members: start..found,
            attacks: total(&degrees) as usize / 2,
            length: (most[0] - least[0]).max(most[1] - least[1]) as usize + 1,
            bound: ((total(&shares) / WHOLE as u64) as usize).min(found - start),
            is_solved: false,
        });
    }
    budget.spend(CELL_WORK * open as u64);
    Components { list: components, needs, indices }
}
