//! A rectangle of values, and the name of a place in it.

use std::fmt;
use std::ops::{Index, IndexMut};

/// A place on a grid. Its fields count from 0; it is displayed counting from 1.
///
/// ```
/// # use bivalent_rules as bivalent;
/// assert_eq!(bivalent::Cell { row: 0, column: 4 }.to_string(), "row 1, column 5");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Rows below the top one.
    pub row: usize,
    /// Columns right of the leftmost one.
    pub column: usize,
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "row {}, column {}", self.row + 1, self.column + 1)
    }
}

/// A rectangle of at least one value, stored row by row.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    height: usize,
    width: usize,
    values: Vec<T>,
}

impl<T> Grid<T> {
    /// Wraps whole rows of `width` values.
    pub fn from_values(width: usize, values: Vec<T>) -> Self {
        assert!(!values.is_empty() && values.len().is_multiple_of(width));
        let height = values.len() / width;
        Self { height, width, values }
    }

    /// Asks `value` for each cell, row by row.
    pub fn from_fn(height: usize, width: usize, mut value: impl FnMut(Cell) -> T) -> Self {
        let mut values = Vec::with_capacity(height * width);
        for row in 0..height {
            values.extend((0..width).map(|column| value(Cell { row, column })));
        }
        Self::from_values(width, values)
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| Cell { row, column }))
    }

    /// Every value, row by row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.values.chunks(self.width)
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        assert!(cell.column < self.width);
        &self.values[cell.row * self.width + cell.column]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        assert!(cell.column < self.width);
        &mut self.values[cell.row * self.width + cell.column]
    }
}
