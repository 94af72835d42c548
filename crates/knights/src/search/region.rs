//! A window of a field as a problem of its own, whose answers fit the placement around it.

use super::draft::Draft;
use super::field::{Field, Shape, Window};
use crate::reduce::CLOSED;

pub(super) struct Region {
    pub field: Field,
    /// The part of the whole placement that lies inside.
    pub draft: Draft,
}

impl Region {
    pub fn cut(whole: &Field, placed: &Draft, window: Window) -> Self {
        let mut field = Field::closed(window.shape);
        let mut cells = vec![0; field.needs.len()];
        let rows: Vec<_> = field.rows(field.whole()).collect();
        for (inner, outer) in rows.iter().zip(whole.rows(window)) {
            field.needs[inner.clone()].copy_from_slice(&whole.needs[outer.clone()]);
            cells[inner.clone()].copy_from_slice(&placed.cells[outer]);
        }
        placed.for_each_tied(whole, window, |cell, need| {
            let index = field.index(cell);
            field.needs[index] = if cells[index] == 0 { CLOSED } else { need };
            field.pinned[index] = cells[index];
        });
        let draft = Draft::from_cells(&field, cells);
        Self { field, draft }
    }

    /// The rows of a draft on this region's field.
    pub fn rows<'a>(&self, draft: &'a Draft) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.field.rows(self.field.whole()).map(|row| &draft.cells[row])
    }
}

/// Covers the field with windows of nearly equal size and at most `area` cells.
/// If `staggered`, their middles lie on the borders that they would otherwise have.
pub(super) fn tiles(field: &Field, area: usize, staggered: bool) -> Vec<Window> {
    let down = field.height.div_ceil(area.isqrt().max(area / field.width));
    let across = field.width.div_ceil(area / field.height.div_ceil(down));
    let borders = |side: usize, parts: usize| -> Vec<usize> {
        let shift = if staggered && parts > 1 { side / parts / 2 } else { 0 };
        let inner = (0..parts).map(|part| side * part / parts + shift).filter(|&border| border > 0);
        [0].into_iter().chain(inner).chain([side]).collect()
    };
    let (rows, columns) = (borders(field.height, down), borders(field.width, across));
    let mut tiles = Vec::new();
    for rows in rows.windows(2) {
        for columns in columns.windows(2) {
            let shape = Shape { height: rows[1] - rows[0], width: columns[1] - columns[0] };
            tiles.push(Window { top: rows[0], left: columns[0], shape });
        }
    }
    tiles
}
