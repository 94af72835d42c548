//! The exact solver: frontier dynamic programming along an elimination order, which is bucket
//! elimination (Dechter, 1999) on a path decomposition.
//!
//! Going forward, a table holds the best of the cells passed for each state of the cells that they
//! attack. Going back, the cells are decided from the last to the first, each by a look at the
//! table before it. Only some tables are kept. The others are made again, which is cheap once the
//! later cells are decided.
//!
//! Invariant: the decided cells extend to a best placement. Each decision asserts it.

use std::ops::Range;

use bivalent_rules::Cell;

use super::diagram::{Builder, Diagram, EMPTY, Edge, Fate, knight};
use super::order::Order;
use crate::budget::{Budget, GaveUp};
use crate::graph::Graph;

const JOIN_WORK: u64 = 2500;

/// The knights of a best placement, unless it is on course to take more work than `allowance`.
pub(super) fn solve(
    graph: &Graph,
    order: &Order,
    kept_bytes: usize,
    allowance: u64,
    builder: &mut Builder,
    budget: &mut Budget<'_>,
) -> Result<Vec<Cell>, GaveUp> {
    let mut frontier = Frontier {
        graph,
        order,
        allowance: budget.spent()..budget.spent().saturating_add(allowance),
        builder,
        budget,
        fates: vec![Fate::default(); graph.len()],
        undecided: graph.len(),
        knights: vec![false; graph.len()],
        owed: (0..graph.len()).map(|cell| graph.need(cell)).collect(),
        owing: 0,
        promised: None,
    };
    frontier.keep_pace(graph.len());
    frontier.decide_tiles(0..order.tiles.len(), &Diagram::unit(), kept_bytes)?;
    let knights = (0..graph.len()).filter(|&cell| frontier.knights[cell]);
    Ok(knights.map(|cell| graph.on_board(cell)).collect())
}

struct Frontier<'s, 'b> {
    graph: &'s Graph,
    order: &'s Order,
    /// From what the budget had spent at the start.
    allowance: Range<u64>,
    builder: &'s mut Builder,
    budget: &'s mut Budget<'b>,
    fates: Vec<Fate>,
    /// The cells from this turn on are decided.
    undecided: usize,
    knights: Vec<bool>,
    /// The partners that a knight must find among undecided cells, or any, if it is undecided.
    owed: Vec<usize>,
    /// The decided knights that are owed a partner.
    owing: usize,
    /// How many knights the tables have promised for the undecided cells.
    promised: Option<i32>,
}

impl Frontier<'_, '_> {
    /// Decides these tiles, given the table of all before them, and keeps about `room` bytes.
    fn decide_tiles(
        &mut self,
        tiles: Range<usize>,
        before: &Diagram,
        room: usize,
    ) -> Result<(), GaveUp> {
        let order = self.order;
        let start = order.tiles[tiles.start].start;
        for &cell in order.cells[start..].iter().take(order.reach) {
            self.fates[cell] = self.fate(cell, &(0..start));
        }
        if tiles.len() == 1 {
            return self.decide_cells(order.tiles[tiles.start].clone(), before);
        }

        // Each table with the tile that follows it. All but the last are `stride` tiles apart.
        let mut kept: Vec<(usize, Diagram)> = Vec::new();
        let (mut stride, mut bytes) = (1, 0);
        let is_due = |next: usize, stride| (next - tiles.start).is_multiple_of(stride);
        for next in tiles.start + 1..tiles.end {
            let turns = order.tiles[next - 1].clone();
            self.keep_pace(turns.end);
            let table = self.add_tile(kept.last().map_or(before, |last| &last.1), turns.clone())?;
            if let Some((_, passed)) = kept.pop_if(|last| !is_due(last.0, stride)) {
                bytes -= passed.bytes();
            }
            while bytes > room / 2 && 2 * stride < tiles.len() {
                stride *= 2;
                kept.retain(|table| is_due(table.0, stride));
                bytes = kept.iter().map(|table| table.1.bytes()).sum();
            }
            bytes += table.bytes();
            kept.push((next, table));
        }

        let mut end = tiles.end;
        while let Some((next, table)) = kept.pop() {
            self.decide_tiles(next..end, &table, room.saturating_sub(bytes))?;
            bytes -= table.bytes();
            end = next;
        }
        self.decide_tiles(tiles.start..end, before, room)
    }

    /// Gives up early on an attempt that is far behind. Its work comes in bursts, so it gets a lead.
    fn keep_pace(&mut self, turns_done: usize) {
        if self.undecided == self.graph.len() {
            let Range { start, end } = self.allowance;
            let earned = (end - start) / self.graph.len() as u64 * turns_done as u64;
            self.builder.most_spent = (start + earned).saturating_add((end - start) / 4);
        }
    }

    fn add_tile(&mut self, before: &Diagram, turns: Range<usize>) -> Result<Diagram, GaveUp> {
        let mut tile = Diagram::unit();
        for turn in turns.clone() {
            tile = self.add_cell(&tile, turns.start..turn + 1)?;
        }
        for turn in turns.clone() {
            for cell in self.order.star(self.graph, turn) {
                self.fates[cell] = self.fate(cell, &(0..turns.end));
            }
        }
        self.builder.join([before, &tile], &self.fates, self.budget)
    }

    /// Extends the table of all but the last of `turns` by the last.
    fn add_cell(&mut self, before: &Diagram, turns: Range<usize>) -> Result<Diagram, GaveUp> {
        self.budget.charge(JOIN_WORK)?;
        let centre = self.order.cells[turns.end - 1];
        let (mut cells, mut len) = ([0; 9], 0);
        for cell in self.order.star(self.graph, turns.end - 1) {
            self.fates[cell] = self.fate(cell, &turns);
            cells[len] = cell;
            len += 1;
        }
        cells[..len].sort_unstable();
        self.builder.begin(16);
        let states = (2 << knight(self.graph.need(centre))) - 1;
        let root = self.star_diagram(centre, &cells[..len], states, 0)?;
        let star = self.builder.finish(root);
        self.builder.join([before, &star], &self.fates, self.budget)
    }

    /// The rest of the table of a star, once the cells before `cells` have left these `states` open
    /// to the centre and given it this many partners. A knight is counted in its own star.
    fn star_diagram(
        &mut self,
        centre: usize,
        cells: &[usize],
        states: u8,
        partners: usize,
    ) -> Result<Edge, GaveUp> {
        const VACANT: u8 = 1 << EMPTY;
        let Some((&cell, rest)) = cells.split_first() else {
            return Ok(match states {
                VACANT => Edge::ZERO,
                _ if states == 1 << knight(partners) => Edge::ZERO.plus(1),
                _ => Edge::IMPOSSIBLE,
            });
        };
        if states == VACANT && cell > centre {
            return Ok(Edge::ZERO);
        }
        let choices = if cell == centre {
            [0, 1, 2, 3].map(|state| (states & 1 << state, partners))
        } else {
            let hungry =
                if self.graph.need(cell) > 0 { u8::MAX << knight(partners + 1) } else { 0 };
            [
                (states, partners),
                (states & VACANT, partners),
                (states & hungry, partners + 1),
                (0, 0),
            ]
        };
        let mut branches = [Edge::IMPOSSIBLE; 4];
        for (branch, (states, partners)) in branches.iter_mut().zip(choices) {
            if states != 0 {
                *branch = self.star_diagram(centre, rest, states, partners)?;
            }
        }
        self.builder.node(cell as u32, branches)
    }

    /// The states of `cell` that can lead to a valid placement, in the table of these turns.
    fn fate(&self, cell: usize, turns: &Range<usize>) -> Fate {
        let turn = self.order.turns[cell];
        let mut is_settled = turns.contains(&turn);
        let mut partners_outside = 0;
        for near in self.graph.neighbours(cell) {
            let owner = turn.min(self.order.turns[near]);
            if owner < self.undecided && !turns.contains(&owner) {
                is_settled = false;
                partners_outside += usize::from(self.graph.need(near) > 0);
            }
        }
        let owed = self.owed[cell];
        let with_knight =
            (2 << knight(owed)) - (1 << knight(owed.saturating_sub(partners_outside)));
        let states = match (turn < self.undecided, self.knights[cell]) {
            (true, _) => 1 << EMPTY | with_knight,
            (false, true) => with_knight,
            (false, false) => 1 << EMPTY,
        };
        Fate { states, is_settled }
    }

    fn decide_cells(&mut self, turns: Range<usize>, before: &Diagram) -> Result<(), GaveUp> {
        let mut tables: Vec<Diagram> = Vec::with_capacity(turns.len());
        for end in turns.start + 1..turns.end {
            tables.push(self.add_cell(tables.last().unwrap_or(before), 0..end)?);
        }
        tables.iter().rev().chain([before]).for_each(|table| self.decide(table));
        Ok(())
    }

    /// Decides the last undecided cell, given the table of the cells before it.
    fn decide(&mut self, before: &Diagram) {
        self.undecided -= 1;
        let cell = self.order.cells[self.undecided];
        let partners: Vec<usize> =
            self.graph.neighbours(cell).filter(|&near| self.knights[near]).collect();
        let without = self.value(before);
        let mut with = None;
        let fits =
            partners.len() <= self.owed[cell] && partners.iter().all(|&near| self.owed[near] > 0);
        if fits {
            self.set_knight(cell, &partners, true);
            with = self.value(before).map(|rest| rest + 1);
            if with <= without {
                self.set_knight(cell, &partners, false);
            }
        }
        let best = with.max(without).expect("a state in a table has a placement behind it");
        assert_eq!(best, self.promised.unwrap_or(best), "the tables agree with each other");
        self.promised = Some(best - i32::from(self.knights[cell]));
    }

    fn set_knight(&mut self, cell: usize, partners: &[usize], is_on: bool) {
        let owing = |frontier: &Self| {
            let cells = partners.iter().chain([&cell]);
            cells.filter(|&&near| frontier.knights[near] && frontier.owed[near] > 0).count()
        };
        self.owing -= owing(self);
        self.knights[cell] = is_on;
        for end in partners.iter().flat_map(|&near| [cell, near]) {
            self.owed[end] = if is_on { self.owed[end] - 1 } else { self.owed[end] + 1 };
        }
        self.owing += owing(self);
    }

    fn value(&self, table: &Diagram) -> Option<i32> {
        let state = |cell: usize| if self.knights[cell] { knight(self.owed[cell]) } else { EMPTY };
        table.value(state, self.owing)
    }
}
