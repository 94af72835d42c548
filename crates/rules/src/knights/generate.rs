//! The contest's board generator, bit for bit.

use std::ops::RangeInclusive;

use super::java_random::JavaRandom;
use super::{Board, MAX_SIDE};
use crate::Grid;

/// The contest draws each side from 10 to 100, and the chance of a pawn from 0 to 0.6.
const CONTEST_SIDES: RangeInclusive<u32> = 10..=100;
const CONTEST_MAX_DENSITY: f64 = 0.6;

/// Which board to generate: a contest seed, and optionally a size or density in place of the seed's own.
///
/// ```
/// # use bivalent_rules as bivalent;
/// use bivalent::knights::{Recipe, generate};
///
/// let board = generate(Recipe::new(7).size(2, 3).density(1.0))?.board;
/// assert_eq!(board.rows(), ["PPP", "PPP"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Recipe {
    seed: i64,
    height: Option<usize>,
    width: Option<usize>,
    density: Option<f64>,
}

impl Recipe {
    /// The contest's board for `seed`.
    pub fn new(seed: i64) -> Self {
        Self { seed, height: None, width: None, density: None }
    }

    /// Sets the number of rows and of columns.
    pub fn size(self, height: usize, width: usize) -> Self {
        Self { height: Some(height), width: Some(width), ..self }
    }

    /// Sets the chance that a cell holds a pawn.
    pub fn density(self, density: f64) -> Self {
        Self { density: Some(density), ..self }
    }
}

impl From<i64> for Recipe {
    fn from(seed: i64) -> Self {
        Self::new(seed)
    }
}

/// A generated board.
///
/// ```
/// # use bivalent_rules as bivalent;
/// let example = bivalent::knights::generate(1)?;
/// assert_eq!((example.board.pawn_count(), example.density), (12, 0.2395486402248515));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Generated {
    /// The board.
    pub board: Board,
    /// The chance with which each cell got a pawn: the contest's p.
    pub density: f64,
}

/// A recipe that names no board.
///
/// ```
/// # use bivalent_rules as bivalent;
/// use bivalent::knights::{GenerateError, generate};
///
/// assert_eq!(generate(0), Err(GenerateError::ZeroSeed));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// Java ignores a seed of 0, so the contest's board for it is different every time.
    #[error("seed 0 names no board: the contest's generator ignores it")]
    ZeroSeed,
    /// A side is 0 or over [`MAX_SIDE`].
    #[error("a side must be from 1 to {MAX_SIDE}")]
    Side,
    /// The density is no probability.
    #[error("the density must be from 0 to 1")]
    Density,
}

/// Generates the board of a seed or a [`Recipe`].
///
/// ```
/// # use bivalent_rules as bivalent;
/// let board = bivalent::knights::generate(4)?.board;
/// assert_eq!((board.height(), board.width()), (52, 83));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn generate(recipe: impl Into<Recipe>) -> Result<Generated, GenerateError> {
    let recipe = recipe.into();
    let mut random = JavaRandom::new(recipe.seed);
    let (least, most) = CONTEST_SIDES.into_inner();
    // Every draw is made even where its result is replaced, so that the later ones stay the same.
    let mut side = || (least + random.below(most - least + 1)) as usize;
    let (height, width) = match (recipe.seed, side(), side()) {
        (0, ..) => return Err(GenerateError::ZeroSeed),
        // The contest fixes the sizes of its first three examples.
        (1, ..) => (5, 10),
        (2, ..) => (55, 55),
        (3, ..) => (100, 100),
        (_, height, width) => (height, width),
    };
    let (height, width) = (recipe.height.unwrap_or(height), recipe.width.unwrap_or(width));
    let density = recipe.density.unwrap_or(random.fraction() * CONTEST_MAX_DENSITY);
    if ![height, width].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        return Err(GenerateError::Side);
    }
    if !(0.0..=1.0).contains(&density) {
        return Err(GenerateError::Density);
    }
    let pawns = Grid::from_fn(height, width, |_| random.fraction() < density);
    Ok(Generated { board: Board { pawns }, density })
}
