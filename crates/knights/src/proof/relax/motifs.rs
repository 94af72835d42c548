//! Small sets of cells that some cluster should hold whole.
//!
//! The four lines of a knight's moves make the board a shadow of a lattice in four dimensions. Its
//! squares, cubes and hypercubes are the board's tightest knots of attacks, and there a relaxation
//! that looks at one knight at a time is most wrong.

use bivalent_rules::Cell;

use crate::proof::graph::Graph;
use crate::proof::meter::{GaveUp, Meter};
use crate::reduce::MOVES;

/// One move along each line: those that lead down.
const AXES: &[(isize, isize)] = MOVES.split_at(4).1;
const CORNER_WORK: u64 = 700;

/// Every cell with its neighbours, and every cube of 2 to `dimensions` dimensions, largest first.
pub(super) fn find(
    graph: &Graph,
    dimensions: u32,
    meter: &mut Meter<'_, '_>,
) -> Result<Vec<Vec<usize>>, GaveUp> {
    let mut motifs: Vec<Vec<usize>> = Vec::new();
    for cell in 0..graph.len() {
        let around = Lattice::around(graph, cell);
        let mut cubes = Vec::new();
        for axes in (0..16usize).filter(|axes| (2..=dimensions).contains(&axes.count_ones())) {
            for own in corners(axes) {
                meter.charge(CORNER_WORK)?;
                let cube = around.cube(axes, own);
                if cube.first() == Some(&cell) {
                    cubes.push(cube);
                }
            }
        }
        cubes.sort_unstable();
        cubes.dedup();
        motifs.push([cell].into_iter().chain(graph.neighbours(cell)).collect());
        motifs.append(&mut cubes);
    }
    motifs.sort_by_key(|motif| std::cmp::Reverse(motif.len()));
    Ok(motifs)
}

/// The corners of a cube along these axes, each as the axes that lead to it.
fn corners(axes: usize) -> impl Iterator<Item = usize> + Clone {
    (0..16).filter(move |corner| corner & !axes == 0)
}

/// The cells that at most one step along each axis leads to, by the steps forward and back.
struct Lattice([[Option<usize>; 16]; 16]);

impl Lattice {
    fn around(graph: &Graph, cell: usize) -> Self {
        let mut cells = [[None; 16]; 16];
        for (forward, back) in
            (0..16).flat_map(|forward| corners(!forward).map(move |back| (forward, back)))
        {
            let Cell { mut row, mut column } = graph.on_board(cell);
            for (axis, (down, right)) in AXES.iter().enumerate() {
                let steps = (forward >> axis & 1) as isize - (back >> axis & 1) as isize;
                row = row.wrapping_add_signed(steps * down);
                column = column.wrapping_add_signed(steps * right);
            }
            cells[forward][back] = graph.number(Cell { row, column });
        }
        Self(cells)
    }

    /// The cells on cycles of the cube that has the middle cell as corner `own`, in rising order.
    fn cube(&self, axes: usize, own: usize) -> Vec<usize> {
        let at = |corner: usize| self.0[corner & !own][own & !corner];
        let mut present: u16 =
            corners(axes).map(|corner| u16::from(at(corner).is_some()) << corner).sum();
        let has = |present: u16, corner: usize| present >> corner & 1 != 0;
        let is_loose = |present, corner: usize| {
            has(present, corner)
                && (0..4).filter(|axis| has(present, corner ^ 1 << axis)).count() < 2
        };
        while let Some(loose) = corners(axes).find(|&corner| is_loose(present, corner)) {
            present ^= 1 << loose;
        }
        let mut cube: Vec<usize> =
            corners(axes).filter(|&corner| has(present, corner)).filter_map(at).collect();
        cube.sort_unstable();
        cube
    }
}
