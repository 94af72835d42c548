//! Sparse tables, stored as edge-valued decision diagrams (Lai and Sastry, 1992).
//!
//! A table belongs to a set of attacks. For every state of the cells on the border of that set, it
//! holds the most knights that the inside can hold, or nothing if the state cannot be. A cell's
//! state is [`EMPTY`], or [`knight`] with the number of partners that it has inside.
//!
//! Invariants:
//! - Cells rise along every path. A cell that a path skips is empty or has no partner inside, and
//!   the two are worth the same.
//! - Each node has an edge that loses nothing, so a node stands for a table up to a constant.
//! - No two nodes are equal. Distant parts of a border barely affect each other, so the states that
//!   lead to one node are legion: that is why borders of a hundred cells fit.

use super::memo::{MaxQuery, Maxima, Sums, mix};
use crate::budget::{Budget, GaveUp};

pub(super) const EMPTY: usize = 0;
pub(super) const STATES: usize = 4;

/// The state of a knight with this many partners inside.
pub(super) const fn knight(partners: usize) -> usize {
    1 + partners
}

const NOWHERE: u32 = 0;
const END: u32 = 1;
/// An edge has 24 bits for its node.
const MOST_NODES: usize = 1 << 24;
const STEP_WORK: u64 = 400;

/// A node, and a number to add to all its values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Edge {
    node: u32,
    gain: i32,
}

impl Edge {
    pub const IMPOSSIBLE: Self = Self { node: NOWHERE, gain: 0 };
    pub const ZERO: Self = Self { node: END, gain: 0 };

    pub fn to(node: u32) -> Self {
        Self { node, gain: 0 }
    }

    pub fn plus(self, gain: i32) -> Self {
        Self { gain: self.gain + gain, ..self }
    }

    fn is_possible(self) -> bool {
        self.node != NOWHERE
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Node {
    cell: u32,
    /// For each state, the next node in the high 24 bits and the loss in the low 8.
    edges: [u32; STATES],
}

const TERMINAL: Node = Node { cell: u32::MAX, edges: [0; STATES] };

impl Node {
    /// The edges that leave node `index` at `cell`, which is not past the node's own.
    fn branches(&self, index: u32, cell: u32) -> [Edge; STATES] {
        let edges = if self.cell == cell { self.edges } else { [index << 8, index << 8, 0, 0] };
        edges.map(|edge| Edge { node: edge >> 8, gain: -((edge & 0xff) as i32) })
    }

    fn hash(&self) -> u64 {
        let [a, b, c, d] = self.edges.map(u64::from);
        mix(mix(a << 32 | b) ^ (c << 32 | d) ^ u64::from(self.cell) << 20)
    }
}

pub(super) struct Diagram {
    nodes: Vec<Node>,
    root: Edge,
}

impl Diagram {
    /// The table of no attacks at all.
    pub fn unit() -> Self {
        Self { nodes: vec![TERMINAL; 2], root: Edge::ZERO }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.nodes[..])
    }

    /// The value of one state of the border, in which every skipped cell has no partner inside.
    /// `partnered` is the number of cells that do have one.
    pub fn value(&self, state: impl Fn(usize) -> usize, mut partnered: usize) -> Option<i32> {
        let mut at = self.root;
        while at.node > END {
            let node = &self.nodes[at.node as usize];
            let state = state(node.cell as usize);
            partnered -= usize::from(state > knight(0));
            at = node.branches(at.node, node.cell)[state].plus(at.gain);
        }
        (at.is_possible() && partnered == 0).then_some(at.gain)
    }
}

/// What a join does with one cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Fate {
    /// A bit for each state that can still matter.
    pub states: u8,
    /// All its attacks are now inside, so it leaves the border in the best of those states.
    pub is_settled: bool,
}

/// Makes tables, one at a time, and keeps its buffers between them.
pub(super) struct Builder {
    nodes: Vec<Node>,
    /// A hash set of the indices of `nodes`.
    unique: Vec<u32>,
    sums: Sums,
    maxima: Maxima,
    /// Bounds the nodes and the sums of one table, and so the memory.
    most_nodes: usize,
    /// A join fails once its budget has spent more than this.
    pub most_spent: u64,
}

impl Builder {
    pub fn new(most_nodes: usize) -> Self {
        // The limit is tested once a step, and a star's diagram takes no steps.
        let most_nodes = most_nodes.min(MOST_NODES - 1024);
        let (sums, maxima) = Default::default();
        Self {
            nodes: Vec::new(),
            unique: Vec::new(),
            sums,
            maxima,
            most_nodes,
            most_spent: u64::MAX,
        }
    }

    /// Begins a table of about this many nodes.
    pub fn begin(&mut self, expected: usize) {
        self.nodes.clear();
        self.nodes.extend([TERMINAL; 2]);
        self.unique.clear();
        self.unique.resize((4 * expected).next_power_of_two(), NOWHERE);
    }

    /// Ends the table, and drops the nodes that `root` does not lead to.
    pub fn finish(&mut self, root: Edge) -> Diagram {
        // Edges lead to earlier nodes, so one pass marks and one pass moves.
        let moved = &mut self.unique[..self.nodes.len()];
        moved.fill(0);
        moved[root.node as usize] = 1;
        let mut count = 2;
        for (index, node) in self.nodes.iter().enumerate().skip(2).rev() {
            if moved[index] != 0 {
                count += 1;
                node.edges.iter().for_each(|&edge| moved[(edge >> 8) as usize] = 1);
            }
        }
        moved[..2].copy_from_slice(&[NOWHERE, END]);
        let mut nodes = Vec::with_capacity(count);
        nodes.extend([TERMINAL; 2]);
        for (index, node) in self.nodes.iter().enumerate().skip(2) {
            if moved[index] != 0 {
                moved[index] = nodes.len() as u32;
                let edges = node.edges.map(|edge| moved[(edge >> 8) as usize] << 8 | edge & 0xff);
                nodes.push(Node { edges, ..*node });
            }
        }
        Diagram { nodes, root: Edge { node: moved[root.node as usize], ..root } }
    }

    /// The node that branches on `cell`. It fails if two states differ by more than 255 knights.
    pub fn node(&mut self, cell: u32, branches: [Edge; STATES]) -> Result<Edge, GaveUp> {
        let gains = branches.map(|edge| if edge.is_possible() { edge.gain } else { i32::MIN });
        let gain = gains[0].max(gains[1]).max(gains[2].max(gains[3]));
        if gain == i32::MIN {
            return Ok(Edge::IMPOSSIBLE);
        }
        let mut losses = 0;
        let edges = branches.map(|edge| {
            let loss = if edge.is_possible() { (gain - edge.gain) as u32 } else { 0 };
            losses |= loss;
            edge.node << 8 | loss
        });
        if losses > 0xff {
            return Err(GaveUp);
        }
        if edges == [edges[EMPTY], edges[EMPTY], 0, 0] {
            return Ok(Edge { node: edges[EMPTY] >> 8, gain });
        }
        Ok(Edge { node: self.intern(Node { cell, edges }), gain })
    }

    fn slot(&self, node: &Node) -> usize {
        let mask = self.unique.len() - 1;
        let mut slot = node.hash() as usize & mask;
        while self.unique[slot] != NOWHERE && self.nodes[self.unique[slot] as usize] != *node {
            slot = (slot + 1) & mask;
        }
        slot
    }

    fn intern(&mut self, node: Node) -> u32 {
        let slot = self.slot(&node);
        if self.unique[slot] != NOWHERE {
            return self.unique[slot];
        }
        let index = self.nodes.len() as u32;
        self.unique[slot] = index;
        self.nodes.push(node);
        if 2 * self.nodes.len() > self.unique.len() {
            self.unique = vec![NOWHERE; 2 * self.unique.len()];
            for index in 2..self.nodes.len() {
                let slot = self.slot(&self.nodes[index]);
                self.unique[slot] = index as u32;
            }
        }
        index
    }

    /// The table of the attacks of both tables, which must share none. A knight's partners add up.
    pub fn join(
        &mut self,
        [large, small]: [&Diagram; 2],
        fates: &[Fate],
        budget: &mut Budget<'_>,
    ) -> Result<Diagram, GaveUp> {
        let expected = large.nodes.len() + small.nodes.len();
        self.begin(expected);
        self.sums.reset(expected);
        self.maxima.reset(expected / 2);
        let mut join =
            Join { builder: self, large: &large.nodes, small: &small.nodes, fates, budget };
        let root = join.sum(large.root, small.root)?;
        Ok(self.finish(root))
    }
}

struct Join<'j, 'b> {
    builder: &'j mut Builder,
    large: &'j [Node],
    small: &'j [Node],
    fates: &'j [Fate],
    budget: &'j mut Budget<'b>,
}

impl Join<'_, '_> {
    fn step(&mut self) -> Result<(), GaveUp> {
        let Builder { sums, nodes, most_nodes, most_spent, .. } = &*self.builder;
        if sums.len().max(nodes.len()) >= *most_nodes || self.budget.spent() > *most_spent {
            return Err(GaveUp);
        }
        self.budget.charge(STEP_WORK)
    }

    /// Adds an edge of the large table to one of the small table.
    #[inline(always)]
    fn sum(&mut self, a: Edge, b: Edge) -> Result<Edge, GaveUp> {
        if !a.is_possible() || !b.is_possible() {
            return Ok(Edge::IMPOSSIBLE);
        }
        let key = u64::from(a.node) << 32 | u64::from(b.node);
        let sum = match self.builder.sums.get(key) {
            Some(known) => known,
            None => self.new_sum(a.node, b.node, key)?,
        };
        Ok(sum.plus(a.gain + b.gain))
    }

    fn new_sum(&mut self, a: u32, b: u32, key: u64) -> Result<Edge, GaveUp> {
        if a == END && b == END {
            return Ok(Edge::ZERO);
        }
        let (first, second) = (&self.large[a as usize], &self.small[b as usize]);
        let cell = first.cell.min(second.cell);
        let (first, second) = (first.branches(a, cell), second.branches(b, cell));
        let fate = self.fates[cell as usize];
        let mut branches = [Edge::IMPOSSIBLE; STATES];
        if fate.states & 1 << EMPTY != 0 {
            branches[EMPTY] = self.sum(first[EMPTY], second[EMPTY])?;
        }
        for partners in (0..=2).filter(|&partners| fate.states & 1 << knight(partners) != 0) {
            for own in 0..=partners {
                let split = self.sum(first[knight(own)], second[knight(partners - own)])?;
                branches[knight(partners)] = self.max(branches[knight(partners)], split)?;
            }
        }
        self.step()?;
        let sum = if fate.is_settled {
            branches.into_iter().try_fold(Edge::IMPOSSIBLE, |best, edge| self.max(best, edge))?
        } else {
            self.builder.node(cell, branches)?
        };
        self.builder.sums.insert(key, sum);
        Ok(sum)
    }

    /// The greater, state by state, of two edges of the new table.
    #[inline(always)]
    fn max(&mut self, a: Edge, b: Edge) -> Result<Edge, GaveUp> {
        let (low, high) = if a.node < b.node { (a, b) } else { (b, a) };
        if !low.is_possible() {
            Ok(high)
        } else if a.node == b.node {
            Ok(Edge { node: a.node, gain: a.gain.max(b.gain) })
        } else {
            Ok(self.max_of_nodes(low.node, high.node, high.gain - low.gain)?.plus(low.gain))
        }
    }

    fn max_of_nodes(&mut self, low: u32, high: u32, lead: i32) -> Result<Edge, GaveUp> {
        let query = MaxQuery { low, high, lead: lead.try_into().map_err(|_| GaveUp)? };
        if let Some(known) = self.builder.maxima.get(query) {
            return Ok(known);
        }
        let (first, second) =
            (&self.builder.nodes[low as usize], &self.builder.nodes[high as usize]);
        let cell = first.cell.min(second.cell);
        let (first, second) = (first.branches(low, cell), second.branches(high, cell));
        let mut branches = first;
        let (mut low_wins, mut high_wins) = (true, true);
        for (branch, other) in branches.iter_mut().zip(second) {
            let (own, other) = (*branch, other.plus(lead));
            *branch = self.max(own, other)?;
            low_wins &= *branch == own || !branch.is_possible();
            high_wins &= *branch == other || !branch.is_possible();
        }
        self.step()?;
        let max = match (low_wins, high_wins) {
            (true, _) => Edge::to(low),
            (_, true) => Edge::to(high).plus(lead),
            _ => self.builder.node(cell, branches)?,
        };
        self.builder.maxima.insert(query, max);
        Ok(max)
    }
}

#[test]
fn a_diagram_refuses_a_loss_that_its_edges_cannot_hold() {
    let mut builder = Builder::new(100);
    builder.begin(4);
    let mut node = |lead| builder.node(0, [0, lead, 0, 0].map(|gain| Edge::ZERO.plus(gain)));
    assert!(node(255).is_ok() && node(256).is_err());
}
