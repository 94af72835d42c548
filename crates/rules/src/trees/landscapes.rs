//! Where each family puts its rocks.
//!
//! Corridors and mazes run along the even rows and columns, so a wall always parts two lanes.

use super::random::Random;
use super::{Plot, Size};
use crate::{Cell, Grid};

/// The least side that has room for a corridor, a maze or two rings.
pub(super) const MIN_SIDE: usize = 9;

pub(super) fn scattered(size: Size, density: f64, random: &mut Random) -> Grid<Plot> {
    let plot = |_| if random.chance(density) { Plot::Rock } else { Plot::Empty };
    Grid::from_fn(size.height, size.width, plot)
}

fn solid(size: Size) -> Grid<Plot> {
    Grid::from_fn(size.height, size.width, |_| Plot::Rock)
}

fn last_even(side: usize) -> usize {
    (side - 1) / 2 * 2
}

/// Clears the rectangle with these two corners.
fn dig(grid: &mut Grid<Plot>, from: Cell, to: Cell) {
    for row in from.row.min(to.row)..=from.row.max(to.row) {
        for column in from.column.min(to.column)..=from.column.max(to.column) {
            grid[Cell { row, column }] = Plot::Empty;
        }
    }
}

fn dig_ring(grid: &mut Grid<Plot>, first: Cell, last: Cell) {
    for corner in [Cell { row: first.row, ..last }, Cell { row: last.row, ..first }] {
        dig(grid, first, corner);
        dig(grid, corner, last);
    }
}

pub(super) fn across(size: Size, random: &mut Random) -> Grid<Plot> {
    corridor(size, zigzag(size), random)
}

pub(super) fn down(size: Size, random: &mut Random) -> Grid<Plot> {
    let turns = zigzag(Size { height: size.width, width: size.height });
    let transposed = turns.iter().map(|turn| Cell { row: turn.column, column: turn.row });
    corridor(size, transposed.collect(), random)
}

fn zigzag(size: Size) -> Vec<Cell> {
    let mut ends = [0, last_even(size.width)];
    let lanes = (0..size.height).step_by(2).flat_map(|row| {
        ends.reverse();
        ends.map(|column| Cell { row, column })
    });
    lanes.collect()
}

pub(super) fn spiral(size: Size, random: &mut Random) -> Grid<Plot> {
    let (mut down, mut across) = (last_even(size.height), last_even(size.width));
    let mut at = Cell { row: 0, column: across };
    let mut turns = vec![Cell { row: 0, column: 0 }, at];
    for leg in 0.. {
        let length = if leg % 2 == 0 { &mut down } else { &mut across };
        match leg % 4 {
            _ if *length == 0 => break,
            0 => at.row += *length,
            1 => at.column -= *length,
            2 => at.row -= *length,
            _ => at.column += *length,
        }
        *length -= 2;
        turns.push(at);
    }
    corridor(size, turns, random)
}

/// One corridor through `turns`, widened to a room at two early bends. The rest is a dead end.
fn corridor(size: Size, mut turns: Vec<Cell>, random: &mut Random) -> Grid<Plot> {
    if random.chance(0.5) {
        turns.reverse();
    }
    if random.chance(0.5) {
        turns.iter_mut().for_each(|turn| turn.column = size.width - 1 - turn.column);
    }
    let mut grid = solid(size);
    turns.windows(2).for_each(|leg| dig(&mut grid, leg[0], leg[1]));
    for bend in [1, 3] {
        let (before, at, after) = (turns[bend - 1], turns[bend], turns[bend + 1]);
        // Of the two legs, one changes the row and the other the column.
        let inward = |ends: usize, at: usize| if ends > 2 * at { at + 1 } else { at - 1 };
        let row = inward(before.row + after.row, at.row);
        let column = inward(before.column + after.column, at.column);
        grid[Cell { row, column }] = Plot::Empty;
    }
    grid
}

/// Small rings, each with one bridge up or left, so that no bridge lies on a cycle.
pub(super) fn rings(size: Size, random: &mut Random) -> Grid<Plot> {
    const PITCH: usize = 6;
    let mut grid = solid(size);
    for row in (0..size.height - 2).step_by(PITCH) {
        for column in (0..size.width - 2).step_by(PITCH) {
            let (first, last) = (Cell { row, column }, Cell { row: row + 2, column: column + 2 });
            dig_ring(&mut grid, first, last);
            if row > 0 && (column == 0 || random.chance(0.5)) {
                dig(&mut grid, first, Cell { row: row - PITCH, column });
            } else if column > 0 {
                dig(&mut grid, first, Cell { row, column: column - PITCH });
            }
            // A broken ring may leave its bridge leading nowhere.
            if row > 0 && random.chance(0.3) {
                grid[last] = Plot::Rock;
            }
        }
    }
    grid
}

/// A road round the edge, and inside it a maze of nothing but dead ends.
pub(super) fn dead_ends(size: Size, random: &mut Random) -> Grid<Plot> {
    let last = Cell { row: last_even(size.height), column: last_even(size.width) };
    let mut grid = solid(size);
    dig_ring(&mut grid, Cell { row: 0, column: 0 }, last);
    for row in (2..last.row).step_by(2) {
        for column in (2..last.column).step_by(2) {
            let (up, left) = (Cell { row: row - 1, column }, Cell { row, column: column - 1 });
            grid[if random.chance(0.5) { up } else { left }] = Plot::Empty;
            if random.chance(0.8) {
                grid[Cell { row, column }] = Plot::Empty;
            }
        }
    }
    grid
}
