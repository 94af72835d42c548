//! Solving one painting.

use bivalent_rules::Cell;
use bivalent_rules::trees::Painting;

use crate::backend::{Backend, WORD};
use crate::bitboards::Bitboards;

/// Why a case has no answer.
///
/// ```
/// # mod bivalent { pub use bivalent_rules::Cell; pub mod trees {
/// #     pub use {bivalent_rules::trees::*, bivalent_trees::*}; } }
/// let reason = bivalent::trees::solve(&".^.".parse()?).unwrap_err();
/// assert_eq!(reason.tree, bivalent::Cell { row: 0, column: 1 });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the tree at {tree} can never have two friends")]
#[non_exhaustive]
pub struct Impossible {
    /// The first given tree, in reading order, that no planting can save.
    pub tree: Cell,
}

/// Plants a tree on every cell that can hold one, or names a given tree that cannot be saved.
///
/// ```
/// # mod bivalent { pub use bivalent_rules::Cell; pub mod trees {
/// #     pub use {bivalent_rules::trees::*, bivalent_trees::*}; } }
/// let answer = bivalent::trees::solve(&"^..\n..#".parse()?)?;
/// assert_eq!(answer.rows(), ["^^.", "^^#"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(case: &Painting) -> Result<Painting, Impossible> {
    solve_on(Backend::fastest(), case)
}

pub(crate) fn solve_on(backend: Backend, case: &Painting) -> Result<Painting, Impossible> {
    let mut bits = Bitboards::new(backend);
    bits.reset(case.size());
    for (row, text) in case.rows().iter().enumerate() {
        assert!(bits.set_row(row, text.as_bytes()), "a painting holds no stray character");
    }
    bits.plant()?;
    let line = case.width() + 1;
    let mut text = vec![0; case.height() * line + WORD];
    (0..case.height()).for_each(|row| bits.write_row(row, &mut text[row * line..]));
    let text = str::from_utf8(&text[..case.height() * line]).expect("the rows are ASCII");
    Ok(text.parse().expect("the rows are well formed"))
}
