//! One component as a graph of attacks.

use bivalent_rules::Cell;

use crate::reduce::{CLOSED, Needs, targets};

/// The cells are numbered across the component's shorter side first, the order of every diagram.
pub(crate) struct Graph {
    cells: Vec<Cell>,
    needs: Vec<u8>,
    /// Where each cell's neighbours begin, and where the last one's end.
    starts: Vec<u32>,
    neighbours: Vec<u32>,
    is_tall: bool,
    board_width: usize,
}

impl Graph {
    pub fn new(mut cells: Vec<Cell>, needs: &Needs) -> Self {
        let span = |side: fn(&Cell) -> usize| {
            cells.iter().map(side).max().unwrap_or(0) - cells.iter().map(side).min().unwrap_or(0)
        };
        let is_tall = span(|cell| cell.row) >= span(|cell| cell.column);
        cells.sort_unstable_by_key(|&cell| rank(cell, is_tall));
        let number = |cell| find(&cells, cell, is_tall).expect("no attack leaves a component");

        let (mut starts, mut neighbours) = (vec![0], Vec::new());
        for &cell in &cells {
            let start = neighbours.len();
            let open = targets(needs, cell).filter(|&target| needs[target] != CLOSED);
            neighbours.extend(open.map(|target| number(target) as u32));
            neighbours[start..].sort_unstable();
            starts.push(neighbours.len() as u32);
        }
        let board_width = needs.width();
        let needs = cells.iter().map(|&cell| needs[cell] as u8).collect();
        Self { cells, needs, starts, neighbours, is_tall, board_width }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn on_board(&self, cell: usize) -> Cell {
        self.cells[cell]
    }

    /// The cell's place among the board's, row by row: its name in a certificate.
    pub fn index_on_board(&self, cell: usize) -> u32 {
        (self.cells[cell].row * self.board_width + self.cells[cell].column) as u32
    }

    /// The cell that has this [`Self::index_on_board`], if it is of this component.
    pub fn number(&self, index: u32) -> Option<usize> {
        let (row, column) = (index as usize / self.board_width, index as usize % self.board_width);
        find(&self.cells, Cell { row, column }, self.is_tall)
    }

    /// The cell's row or column, whichever runs along the component's longer side.
    pub fn along(&self, cell: usize) -> usize {
        if self.is_tall { self.cells[cell].row } else { self.cells[cell].column }
    }

    pub fn need(&self, cell: usize) -> usize {
        self.needs[cell].into()
    }

    /// In rising order.
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        let range = self.starts[cell] as usize..self.starts[cell + 1] as usize;
        self.neighbours[range].iter().map(|&neighbour| neighbour as usize)
    }
}

fn rank(Cell { row, column }: Cell, is_tall: bool) -> (usize, usize) {
    if is_tall { (column, row) } else { (row, column) }
}

fn find(cells: &[Cell], cell: Cell, is_tall: bool) -> Option<usize> {
    cells.binary_search_by_key(&rank(cell, is_tall), |&own| rank(own, is_tall)).ok()
}
