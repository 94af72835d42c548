//! A minimum cut of a graph in which a node has eight neighbours at most.
//!
//! Each node has an *excess*: what it gains on the source's side. Most excess cancels against a
//! neighbour's, and the rest by shortest augmenting paths (Edmonds and Karp, 1972) from one node at a
//! time. A node that finds no path is on the source's side, with all that it reached.

use crate::bits::ones;

/// Nodes count from 1, and 0 stands for none.
pub(super) type Node = u16;

/// More than a tile has cells.
const NODES: usize = 1 << 14;
/// Measured against the annealer, like every other unit of work.
const WORK_PER_VISIT: u64 = 24;

/// How a search came to a node.
#[derive(Clone, Copy, Default)]
struct Visit {
    node: Node,
    /// The place in the queue of the node before it.
    from: u16,
    /// The arc of that node.
    arc: u32,
}

/// It keeps its memory from one cut to the next.
/// Invariant: arc `7 - a` of `heads[n][a]` leads back to `n`.
pub(super) struct Network {
    len: usize,
    heads: Box<[[Node; 8]; NODES]>,
    /// What can still flow along each arc.
    room: Box<[[i32; 8]; NODES]>,
    /// A bit for each arc that has room.
    open: Box<[u8; NODES]>,
    excess: Box<[i32; NODES]>,
    is_sourced: Box<[bool; NODES]>,
    /// The last search that saw each node.
    seen: Box<[u32; NODES]>,
    queue: Box<[Visit; NODES]>,
}

fn array<T: Clone + Default>() -> Box<[T; NODES]> {
    vec![T::default(); NODES].try_into().unwrap_or_else(|_| unreachable!("it has that length"))
}

/// No index is past the end: the remainder only spares the inner loops a bounds check.
#[inline(always)]
fn at(index: impl Into<usize>) -> usize {
    index.into() % NODES
}

impl Network {
    pub fn new() -> Self {
        Self {
            len: 1,
            heads: array(),
            room: array(),
            open: array(),
            excess: array(),
            is_sourced: array(),
            seen: array(),
            queue: array(),
        }
    }

    pub fn clear(&mut self) {
        self.len = 1;
    }

    /// Adds the next node. An arc to no node must have no room.
    #[inline(always)]
    pub fn add(&mut self, excess: i32, heads: [Node; 8], room: [i32; 8]) {
        let node = self.len;
        (self.excess[node], self.heads[node], self.room[node]) = (excess, heads, room);
        self.open[node] = (0..8).fold(0, |open, arc| open | u8::from(room[arc] > 0) << arc);
        self.len += 1;
    }

    /// After [`Self::cut`]. Of all minimum cuts, this one has the fewest nodes on the source's side.
    pub fn is_sourced(&self, node: Node) -> bool {
        self.is_sourced[at(node)]
    }

    /// Returns the work.
    pub fn cut(&mut self) -> u64 {
        self.is_sourced[..self.len].fill(false);
        self.seen[..self.len].fill(0);
        let mut sources = Vec::new();
        for node in 1..self.len as Node {
            if self.excess[at(node)] > 0 && !self.cancel_with_neighbours(node) {
                sources.push(node);
            }
        }
        // In reading order, each would have to cross the ground that those before it have filled.
        sources.sort_unstable_by_key(|node| node.reverse_bits());
        let (mut visits, mut search) = (0, 0);
        for source in sources {
            while self.excess[at(source)] > 0 && !self.is_sourced[at(source)] {
                search += 1;
                visits += self.drain(source, search);
            }
        }
        WORK_PER_VISIT * visits as u64
    }

    /// Moves to the minimum cut with the most nodes on the source's side: all that can reach no node
    /// that still lacks. Returns the work.
    pub fn widen(&mut self) -> u64 {
        let mut len = 0;
        for node in 1..self.len {
            self.is_sourced[node] = self.excess[node] >= 0;
            self.queue[at(len)].node = node as Node;
            len += usize::from(self.excess[node] < 0);
        }
        let mut next = 0;
        while next < len {
            let tails = self.heads[at(self.queue[at(next)].node)];
            let leads_here = |arc: usize| {
                self.open[at(tails[arc])] >> (7 - arc) & u8::from(self.is_sourced[at(tails[arc])])
            };
            for arc in ones((0..8).fold(0, |arcs, arc| arcs | leads_here(arc) << arc)) {
                self.is_sourced[at(tails[arc])] = false;
                self.queue[at(len)].node = tails[arc];
                len += 1;
            }
            next += 1;
        }
        WORK_PER_VISIT * len as u64
    }

    /// The arcs of `node` that have room and whose head `suits`, found without a branch.
    #[inline(always)]
    fn arcs(&self, node: Node, suits: impl Fn(usize) -> bool) -> u8 {
        let heads = self.heads[at(node)];
        let suited = (0..8).fold(0, |arcs, arc| arcs | u8::from(suits(at(heads[arc]))) << arc);
        suited & self.open[at(node)]
    }

    /// Whether no excess is left.
    #[inline(always)]
    fn cancel_with_neighbours(&mut self, node: Node) -> bool {
        for arc in ones(self.arcs(node, |head| self.excess[head] < 0)) {
            let head = at(self.heads[at(node)][arc]);
            let flow = self.excess[at(node)].min(-self.excess[head]).min(self.room[at(node)][arc]);
            self.push(node, arc, flow);
            self.excess[at(node)] -= flow;
            self.excess[head] += flow;
            if self.excess[at(node)] == 0 {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn push(&mut self, node: Node, arc: usize, flow: i32) {
        let (node, head) = (at(node), at(self.heads[at(node)][arc]));
        self.room[node][arc] -= flow;
        self.open[node] &= !(u8::from(self.room[node][arc] == 0) << arc);
        self.room[head][7 - arc] += flow;
        self.open[head] |= u8::from(flow > 0) << (7 - arc);
    }

    /// Sends the excess of `source` to the nearest nodes that lack some, until a path fills up.
    /// Returns the nodes visited.
    fn drain(&mut self, source: Node, search: u32) -> usize {
        self.queue[0].node = source;
        self.seen[at(source)] = search;
        let (mut next, mut len) = (0, 1);
        while next < len {
            let node = self.queue[at(next)].node;
            for arc in ones(self.arcs(node, |head| self.seen[head] != search)) {
                let head = self.heads[at(node)][arc];
                self.queue[at(len)] = Visit { node: head, from: next as u16, arc: arc as u32 };
                self.seen[at(head)] = search;
                if self.excess[at(head)] < 0 {
                    self.augment(len);
                    if self.excess[at(head)] < 0 || self.excess[at(source)] == 0 {
                        return next + 1;
                    }
                }
                len += 1;
            }
            next += 1;
        }
        // An arc that filled up on the way may have cut off some of what was seen.
        if self.queue[1..len].iter().all(|visit| self.room_on_the_way(visit) > 0) {
            for visit in &self.queue[..len] {
                (self.is_sourced[at(visit.node)], self.open[at(visit.node)]) = (true, 0);
            }
        }
        len
    }

    fn room_on_the_way(&self, visit: &Visit) -> i32 {
        self.room[at(self.queue[at(visit.from)].node)][visit.arc as usize % 8]
    }

    /// Pushes what it can from the queue's first node to the one at place `end`.
    fn augment(&mut self, end: usize) {
        let (source, sink) = (at(self.queue[0].node), at(self.queue[at(end)].node));
        let mut flow = self.excess[source].min(-self.excess[sink]);
        let mut place = end;
        while place != 0 {
            flow = flow.min(self.room_on_the_way(&self.queue[at(place)]));
            place = self.queue[at(place)].from.into();
        }
        place = end;
        while place != 0 {
            let Visit { from, arc, .. } = self.queue[at(place)];
            self.push(self.queue[at(from)].node, arc as usize % 8, flow);
            place = from.into();
        }
        self.excess[source] -= flow;
        self.excess[sink] += flow;
    }
}
