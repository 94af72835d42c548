//! The order in which the dynamic programme takes the cells of a component.

use std::ops::Range;

use crate::graph::Graph;

/// Each cell has a *turn*. An attack belongs to the earlier of its two cells.
pub(super) struct Order {
    /// The cell of each turn.
    pub cells: Vec<usize>,
    /// The turn of each cell.
    pub turns: Vec<usize>,
    /// Stretches of turns that are solved by themselves, and then added to the frontier's table in one step.
    pub tiles: Vec<Range<usize>>,
    /// The most turns between a cell and a neighbour.
    pub reach: usize,
}

impl Order {
    /// Goes along the component line by line, in tiles that touch about `tile` cells.
    pub fn new(graph: &Graph, tile: usize, is_reversed: bool) -> Self {
        let mut schedule: Vec<usize> = (0..graph.len()).collect();
        schedule.sort_by_key(|&cell| graph.along(cell));
        if is_reversed {
            schedule.reverse();
        }

        const WAITING: usize = usize::MAX;
        let (mut cells, mut turns) = (Vec::new(), vec![WAITING; graph.len()]);
        let mut last_tile = vec![WAITING; graph.len()];
        let (mut tiles, mut start, mut touched) = (Vec::new(), 0, 0);
        let mut ready = Vec::new();
        for (index, &first) in schedule.iter().enumerate() {
            ready.push(first);
            while let Some(cell) = ready.pop() {
                if turns[cell] != WAITING {
                    continue;
                }
                turns[cell] = cells.len();
                cells.push(cell);
                for near in graph.neighbours(cell).chain([cell]) {
                    if turns[near] == WAITING || near == cell {
                        touched += usize::from(last_tile[near] != tiles.len());
                        last_tile[near] = tiles.len();
                    }
                }
                // A cell with at most one waiting neighbour leaves the border no longer.
                ready.extend(graph.neighbours(cell).filter(|&near| {
                    graph.neighbours(near).filter(|&far| turns[far] == WAITING).count() <= 1
                }));
            }
            if start < cells.len() && (touched >= tile || index + 1 == schedule.len()) {
                tiles.push(start..cells.len());
                (start, touched) = (cells.len(), 0);
            }
        }
        let gaps = |cell| graph.neighbours(cell).map(move |near| (cell, near));
        let gaps = (0..graph.len()).flat_map(gaps).map(|(a, b)| turns[a].abs_diff(turns[b]));
        let reach = gaps.max().unwrap_or(0);
        Self { cells, turns, tiles, reach }
    }

    /// The cell of this turn, and its later neighbours.
    pub fn star(&self, graph: &Graph, turn: usize) -> impl Iterator<Item = usize> {
        let centre = self.cells[turn];
        graph.neighbours(centre).filter(move |&cell| self.turns[cell] > turn).chain([centre])
    }
}
