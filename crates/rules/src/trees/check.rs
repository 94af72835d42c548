//! The checker for one case. It is the trusted part: a byte a cell, and nothing of the solver.

use super::{Painting, Plot, Size};
use crate::{Cell, Grid};

/// Why an answer to one case is wrong.
///
/// ```
/// # use bivalent_rules as bivalent;
/// let fault = bivalent::trees::check(&"..".parse()?, Some(&".^".parse()?)).unwrap_err();
/// assert_eq!(fault.cell(), Some(bivalent::Cell { row: 0, column: 1 }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The answer has other sides than the case.
    #[error("the answer is {found}, but the case is {expected}")]
    WrongSize {
        /// The case's size.
        expected: Size,
        /// The answer's size.
        found: Size,
    },
    /// A tree has fewer than two trees beside it.
    #[error("{0}: a lonely tree, with fewer than two trees beside it")]
    LonelyTree(Cell),
    /// A given tree is gone.
    #[error("{0}: a felled tree: the case has a tree here")]
    FelledTree(Cell),
    /// A given rock is gone.
    #[error("{0}: a moved rock: the case has a rock here")]
    RemovedRock(Cell),
    /// A rock stands on a cell that was empty.
    #[error("{0}: a moved rock: the case has no rock here")]
    AddedRock(Cell),
    /// The answer is Impossible, but the case is possible.
    #[error("a wrong verdict: Impossible, but every tree can have two friends")]
    NotImpossible,
    /// The answer is Possible, but this given tree cannot be saved.
    #[error("{0}: a wrong verdict: Possible, but this tree can never have two friends")]
    NotPossible(Cell),
}

impl Fault {
    /// The cell at fault, if there is one.
    pub fn cell(&self) -> Option<Cell> {
        match *self {
            Self::WrongSize { .. } | Self::NotImpossible => None,
            Self::LonelyTree(cell)
            | Self::FelledTree(cell)
            | Self::RemovedRock(cell)
            | Self::AddedRock(cell)
            | Self::NotPossible(cell) => Some(cell),
        }
    }
}

/// Checks the answer to a case, where `None` says Impossible, and gives its first fault.
///
/// ```
/// # use bivalent_rules as bivalent;
/// use bivalent::trees::{Fault, check};
///
/// let case = "^.\n..".parse()?;
/// assert_eq!(check(&case, Some(&"^^\n^^".parse()?)), Ok(()));
/// assert_eq!(check(&case, None), Err(Fault::NotImpossible));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(case: &Painting, answer: Option<&Painting>) -> Result<(), Fault> {
    let Some(answer) = answer else {
        return doomed_tree(case).map(drop).ok_or(Fault::NotImpossible);
    };
    match faults(case, answer).next() {
        None => Ok(()),
        Some(fault @ Fault::WrongSize { .. }) => Err(fault),
        Some(fault) => Err(doomed_tree(case).map_or(fault, Fault::NotPossible)),
    }
}

/// Every fault in the rows of an answer, in reading order.
pub fn faults<'a>(case: &'a Painting, answer: &'a Painting) -> impl Iterator<Item = Fault> + 'a {
    let (expected, found) = (case.size(), answer.size());
    let wrong_size = (expected != found).then_some(Fault::WrongSize { expected, found });
    let rows = if wrong_size.is_some() { 0..0 } else { 0..case.height() };
    wrong_size.into_iter().chain(rows.flat_map(|row| faults_of_row(case, answer, row)))
}

fn faults_of_row(case: &Painting, answer: &Painting, row: usize) -> Vec<Fault> {
    let friends = neighbours(answer, row, |plot| plot == Plot::Tree);
    let cells = || plots(case, row).iter().zip(plots(answer, row)).zip(&friends);
    // Counting first has no branches, which keeps a right answer quick to accept.
    let is_wrong = |given: Plot, found: Plot, friends: u8| {
        let planted = (given == Plot::Empty) & (found == Plot::Tree);
        (found != given) & !planted | (found == Plot::Tree) & (friends < 2)
    };
    if !cells().fold(false, |any, ((&given, &found), &near)| any | is_wrong(given, found, near)) {
        return Vec::new();
    }
    let faults = cells().enumerate().filter_map(|(column, ((&given, &found), &near))| {
        let cell = Cell { row, column };
        is_wrong(given, found, near).then_some(match (given, found) {
            (Plot::Rock, _) => Fault::RemovedRock(cell),
            (_, Plot::Tree) => Fault::LonelyTree(cell),
            (Plot::Tree, _) => Fault::FelledTree(cell),
            (Plot::Empty, _) => Fault::AddedRock(cell),
        })
    });
    faults.collect()
}

fn plots(painting: &Painting, row: usize) -> &[Plot] {
    &painting.grid().values()[row * painting.width()..][..painting.width()]
}

/// For each cell of a row, how many of its four neighbours `count`.
fn neighbours(painting: &Painting, row: usize, counts: impl Fn(Plot) -> bool) -> Vec<u8> {
    let add = |sums: &mut [u8], plots: &[Plot]| {
        sums.iter_mut().zip(plots).for_each(|(sum, &plot)| *sum += u8::from(counts(plot)));
    };
    let mut sums = vec![0; painting.width()];
    // The row itself, shifted by one each way, gives the left and the right neighbours.
    add(&mut sums[1..], plots(painting, row));
    add(&mut sums, &plots(painting, row)[1..]);
    if row > 0 {
        add(&mut sums, plots(painting, row - 1));
    }
    if row + 1 < painting.height() {
        add(&mut sums, plots(painting, row + 1));
    }
    sums
}

/// The first given tree that no planting can save.
pub(super) fn doomed_tree(case: &Painting) -> Option<Cell> {
    let kept = fullest(case);
    let mut cells = case.grid().values().iter().zip(kept.values());
    let index = cells.position(|(&plot, &kept)| (plot == Plot::Tree) & !kept)?;
    Some(Cell { row: index / case.width(), column: index % case.width() })
}

/// The cells that can hold a tree, which are the grid graph's 2-core: what remains after removing,
/// again and again, every cell with fewer than two remaining neighbours.
pub fn fullest(case: &Painting) -> Grid<bool> {
    /// Stands for a rock or the border: no four removals bring it down to 1.
    const ROCK: u8 = 100;
    let Size { height, width } = case.size();
    // One rock between two rows borders both.
    let stride = width + 1;
    let start = |row: usize| (row + 1) * stride;

    // Each cell's number of remaining neighbours, in a frame of rocks.
    let mut degrees = vec![ROCK; start(height + 1)];
    for row in 0..height {
        let open = neighbours(case, row, |plot| plot != Plot::Rock);
        let cells = degrees[start(row)..].iter_mut().zip(plots(case, row)).zip(open);
        for ((degree, &plot), open) in cells {
            *degree = if plot == Plot::Rock { ROCK } else { open };
        }
    }

    // A cell with one neighbour leaves, and then counts as a rock. One with none affects no other.
    let mut leaving = Vec::new();
    for row in 0..height {
        leaving.extend((start(row)..start(row) + width).filter(|&cell| degrees[cell] == 1));
        while let Some(cell) = leaving.pop() {
            degrees[cell] = ROCK;
            for near in [cell - stride, cell - 1, cell + 1, cell + stride] {
                degrees[near] -= 1;
                if degrees[near] == 1 {
                    leaving.push(near);
                }
            }
        }
    }

    let mut kept = Vec::with_capacity(height * width);
    for row in 0..height {
        kept.extend(degrees[start(row)..][..width].iter().map(|degree| (2..=4).contains(degree)));
    }
    Grid::from_values(width, kept)
}
