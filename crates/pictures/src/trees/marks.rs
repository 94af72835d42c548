//! What each cell of a case shows. The checker finds the faults and the trees that cannot be saved.

use bivalent_rules::trees::{Fault, Painting, Plot, faults, fullest};
use bivalent_rules::{Cell, Grid};

/// What a cell shows. The faults come last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Empty,
    /// Empty, and no answer can plant it. Shown for an impossible case, which it explains.
    Barren,
    Rock,
    Given,
    Planted,
    Lonely,
    /// A felled tree, or a rock that was added or removed.
    Changed,
    /// A given tree that no planting can save.
    Doomed,
}

impl Mark {
    pub const ALL: [Self; 8] = [
        Self::Empty,
        Self::Barren,
        Self::Rock,
        Self::Given,
        Self::Planted,
        Self::Lonely,
        Self::Changed,
        Self::Doomed,
    ];

    pub fn is_tree(self) -> bool {
        matches!(self, Self::Given | Self::Planted | Self::Lonely | Self::Doomed)
    }
}

/// The marks, and the cell to look at first: the first doomed tree, or else the first fault.
pub(super) fn marks(
    case: &Painting,
    answer: Option<&Painting>,
) -> Result<(Grid<Mark>, Option<Cell>), Fault> {
    let shown = answer.unwrap_or(case);
    if shown.size() != case.size() {
        return Err(Fault::WrongSize { expected: case.size(), found: shown.size() });
    }
    let kept = fullest(case);
    let is_doomed = |cell| (case[cell] == Plot::Tree) & !kept[cell];
    let mut focus = kept.cells().find(|&cell| is_doomed(cell));
    let mark = |cell| match (case[cell], shown[cell]) {
        _ if is_doomed(cell) => Mark::Doomed,
        (Plot::Rock, _) => Mark::Rock,
        (Plot::Tree, _) => Mark::Given,
        (_, Plot::Tree) => Mark::Planted,
        _ if focus.is_some() && !kept[cell] => Mark::Barren,
        _ => Mark::Empty,
    };
    let mut marks = Grid::from_fn(case.height(), case.width(), mark);
    for fault in answer.into_iter().flat_map(|answer| faults(case, answer)) {
        if let Some(cell) = fault.cell() {
            let is_lonely = matches!(fault, Fault::LonelyTree(_));
            marks[cell] = marks[cell].max(if is_lonely { Mark::Lonely } else { Mark::Changed });
            focus.get_or_insert(cell);
        }
    }
    Ok((marks, focus))
}
