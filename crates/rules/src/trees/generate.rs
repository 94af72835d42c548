//! Seeded input files. A family lays the rocks; the trees are then placed to give the verdict wanted.

use std::fmt;
use std::io::{self, BufWriter, Write};

use super::landscapes::{self, MIN_SIDE};
use super::random::Random;
use super::{MAX_SIDE, Painting, Plot, Size, fullest};
use crate::{Cell, Grid};

/// The contest's largest side.
const FULL_SIDE: usize = 3000;
/// The contest's largest side in B1.
const SMALL_SIDE: usize = 100;
const TINY_SIDE: usize = 4;
const TINY_CELLS: usize = 9;
/// These make 74 cases, and the contest promised at most 80.
const OPEN_SMALL_CELLS: usize = 4;

/// A kind of case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    /// Every grid of at most 9 cells and 4 a side.
    Tiny,
    /// Single rows and single columns.
    Lines,
    /// No rocks, as in B1.
    Open,
    /// Random rocks near the density at which open ground falls apart.
    Random,
    /// A ring road with a maze of dead ends.
    DeadEnds,
    /// Rings joined by bridges.
    Rings,
    /// One corridor that winds from side to side.
    Across,
    /// One corridor that winds up and down.
    Down,
    /// One corridor that winds to the centre.
    Spiral,
    /// Corridors, spirals and random rocks at 3000 x 3000.
    Full,
    /// Every grid without rocks of at most 4 cells, as in B1.
    OpenSmall,
    /// No rocks, sides of 1, 2, 3 and 100, and from no trees to all, as in B1.
    OpenEdges,
}

impl Family {
    /// Every family. A new one goes last, as a shard of the suite takes its cases by their places.
    pub const ALL: [Self; 12] = {
        use Family::*;
        [
            Tiny, Lines, Open, Random, DeadEnds, Rings, Across, Down, Spiral, Full, OpenSmall,
            OpenEdges,
        ]
    };

    /// Its name in flags and file names.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tiny => "tiny",
            Self::Lines => "lines",
            Self::Open => "open",
            Self::Random => "random",
            Self::DeadEnds => "dead-ends",
            Self::Rings => "rings",
            Self::Across => "across",
            Self::Down => "down",
            Self::Spiral => "spiral",
            Self::Full => "full",
            Self::OpenSmall => "open-small",
            Self::OpenEdges => "open-edges",
        }
    }

    /// Whether its cases in the standard suite could be B1's: no rocks, and sides of up to 100.
    pub fn is_b1(self) -> bool {
        matches!(self, Self::Open | Self::OpenSmall | Self::OpenEdges)
    }

    /// Whether it is a list of cases, which no option changes.
    pub(super) fn is_listed(self) -> bool {
        matches!(self, Self::Tiny | Self::OpenSmall | Self::OpenEdges)
    }

    fn min_side(self) -> usize {
        if matches!(self, Self::Tiny | Self::Lines | Self::Open | Self::Random) {
            1
        } else {
            MIN_SIDE
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// Which verdicts a file's cases have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdicts {
    /// Possible and impossible by turns.
    Both,
    /// All are possible.
    Possible,
    /// None is possible.
    Impossible,
}

/// Everything that decides an input file. What is `None` is left to the family.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Recipe {
    /// The kind of case.
    pub family: Family,
    /// The same seed gives the same file on every machine.
    pub seed: u64,
    /// The number of cases.
    pub cases: Option<u64>,
    /// The size of every case.
    pub size: Option<Size>,
    /// The chance of a rock, in the random family.
    pub density: Option<f64>,
    /// The verdicts of the cases.
    pub verdicts: Verdicts,
}

/// A recipe that cannot be followed, or a file that cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum GenerateError {
    /// The recipe asks for what its family does not have.
    #[error("{0}")]
    Recipe(String),
    /// The stream failed.
    #[error("cannot write the cases")]
    Io(#[from] io::Error),
}

/// The standard suite: one input file for each family, named after it.
pub fn suite(seed: u64) -> impl Iterator<Item = Recipe> {
    Family::ALL.into_iter().map(move |family| Recipe::new(family, seed))
}

impl Recipe {
    /// The family's file in the standard suite.
    pub fn new(family: Family, seed: u64) -> Self {
        Self { family, seed, cases: None, size: None, density: None, verdicts: Verdicts::Both }
    }

    /// Writes the input file. The stream needs no buffer of its own.
    pub fn write(&self, out: impl Write) -> Result<(), GenerateError> {
        self.validate().map_err(GenerateError::Recipe)?;
        let mut random = Random(self.seed ^ (self.family as u64) << 56);
        if self.family.is_listed() {
            let cases: Vec<_> = match self.family {
                Family::Tiny => {
                    every_grid(TINY_CELLS, &[Plot::Empty, Plot::Tree, Plot::Rock]).collect()
                }
                Family::OpenSmall => {
                    every_grid(OPEN_SMALL_CELLS, &[Plot::Empty, Plot::Tree]).collect()
                }
                _ => open_edges(&mut random),
            };
            return Ok(write_cases(out, cases.len() as u64, cases.into_iter())?);
        }
        let count = self.cases.unwrap_or(if self.family == Family::Full { 6 } else { 40 });
        Ok(write_cases(out, count, (0..count).map(|index| self.case(index, &mut random)))?)
    }

    fn validate(&self) -> Result<(), String> {
        let (family, sides) = (self.family, self.family.min_side()..=MAX_SIDE);
        let fits = |size: Size| sides.contains(&size.height) && sides.contains(&size.width);
        Err(if family.is_listed() && *self != Self::new(family, self.seed) {
            let list = if family == Family::Tiny { "every tiny grid" } else { "a list of grids" };
            format!("the {family} family is {list}, so it takes no options")
        } else if !self.size.is_none_or(fits) {
            format!("a side in the {family} family must be from {} to {MAX_SIDE}", sides.start())
        } else if self.density.is_some() && family != Family::Random {
            "only the random family takes a density".to_owned()
        } else if self.density.is_some_and(|density| !(0.0..=1.0).contains(&density)) {
            "the density must be from 0 to 1".to_owned()
        } else {
            return Ok(());
        })
    }

    fn is_possible(&self, index: u64) -> bool {
        match self.verdicts {
            Verdicts::Both => index.is_multiple_of(2),
            verdicts => verdicts == Verdicts::Possible,
        }
    }

    fn case(&self, index: u64, random: &mut Random) -> Painting {
        let size = self.size.unwrap_or_else(|| self.draw_size(index, random));
        plant(self.rocks(index, size, random), self.is_possible(index), random)
    }

    fn draw_size(&self, index: u64, random: &mut Random) -> Size {
        let sides = match self.family {
            Family::Full => FULL_SIDE..=FULL_SIDE,
            Family::Lines if index >= 32 => FULL_SIDE..=FULL_SIDE,
            // The first cases are small enough to read when a solution fails on them.
            _ if index < 8 => self.family.min_side()..=self.family.min_side() + 7,
            Family::Open | Family::Lines => 1..=SMALL_SIDE,
            _ => MIN_SIDE..=3 * SMALL_SIDE,
        };
        Size { height: random.within(sides.clone()), width: random.within(sides) }
    }

    fn rocks(&self, index: u64, size: Size, random: &mut Random) -> Grid<Plot> {
        let family = match self.family {
            Family::Full => {
                use Family::*;
                [Across, Down, Spiral, Random, Random, DeadEnds][(index % 6) as usize]
            }
            family => family,
        };
        let line =
            if index % 4 < 2 { Size { height: 1, ..size } } else { Size { width: 1, ..size } };
        match family {
            Family::Lines => {
                landscapes::scattered(line, if index % 8 < 4 { 0.0 } else { 0.2 }, random)
            }
            // Without rocks, only a single row or column can be impossible.
            Family::Open if !self.is_possible(index) => landscapes::scattered(line, 0.0, random),
            Family::Open => landscapes::scattered(size, 0.0, random),
            Family::Random => {
                // Open ground on a square grid stops spanning it at about 40.7% rocks.
                let near_critical = random.within(370..=440) as f64 / 1000.0;
                landscapes::scattered(size, self.density.unwrap_or(near_critical), random)
            }
            Family::DeadEnds => landscapes::dead_ends(size, random),
            Family::Rings => landscapes::rings(size, random),
            Family::Across => landscapes::across(size, random),
            Family::Down => landscapes::down(size, random),
            Family::Spiral => landscapes::spiral(size, random),
            Family::Tiny | Family::Full | Family::OpenSmall | Family::OpenEdges => {
                unreachable!("{family} lays no rocks of its own")
            }
        }
    }
}

/// Scatters trees where they can be saved. An impossible case also gets one where it cannot.
fn plant(mut grid: Grid<Plot>, is_possible: bool, random: &mut Random) -> Painting {
    let kept = fullest(&Painting::from_grid(grid.clone()));
    let share = [0.05, 0.2, 0.5][random.within(0..=2)];
    for cell in kept.cells().filter(|&cell| kept[cell] && random.chance(share)) {
        grid[cell] = Plot::Tree;
    }
    if !is_possible {
        doom(&mut grid, &kept, random);
    }
    Painting::from_grid(grid)
}

fn doom(grid: &mut Grid<Plot>, kept: &Grid<bool>, random: &mut Random) {
    // The mouth of a dead end is the last of its cells to go, so a hasty solution misses it.
    let is_mouth = |Cell { row, column }| {
        let near = [(row.wrapping_sub(1), column), (row + 1, column)];
        let mut near = near.into_iter().chain([(row, column.wrapping_sub(1)), (row, column + 1)]);
        near.any(|(row, column)| {
            row < kept.height() && column < kept.width() && kept[Cell { row, column }]
        })
    };
    let lost = || kept.cells().filter(|&cell| !kept[cell] && grid[cell] == Plot::Empty);
    let at_mouth = random.chance(0.5) && lost().any(is_mouth);
    let choices = || lost().filter(|&cell| !at_mouth || is_mouth(cell));
    let chosen = choices().nth(random.within(0..=choices().count().saturating_sub(1)));
    // With no cell lost, a rock beside the corner leaves it one neighbour at most.
    if chosen.is_none() && grid.width() > 1 {
        grid[Cell { row: 0, column: 1 }] = Plot::Rock;
    }
    grid[chosen.unwrap_or(Cell { row: 0, column: 0 })] = Plot::Tree;
}

/// Every grid of these plots with at most so many cells, and no side over [`TINY_SIDE`].
fn every_grid(cells: usize, plots: &[Plot]) -> impl Iterator<Item = Painting> {
    let sizes =
        (1..=TINY_SIDE).flat_map(|height| (1..=TINY_SIDE).map(move |width| (height, width)));
    sizes.filter(move |(height, width)| height * width <= cells).flat_map(move |(height, width)| {
        (0..plots.len().pow((height * width) as u32)).map(move |mut digits| {
            Painting::from_grid(Grid::from_fn(height, width, |_| {
                let plot = plots[digits % plots.len()];
                digits /= plots.len();
                plot
            }))
        })
    })
}

/// Each pair of sides with no tree, one in the last cell, one in the middle, some, and all.
fn open_edges(random: &mut Random) -> Vec<Painting> {
    const SIDES: [usize; 4] = [1, 2, 3, SMALL_SIDE];
    let mut cases = Vec::new();
    for (height, width) in SIDES.into_iter().flat_map(|height| SIDES.map(|width| (height, width))) {
        let last = Cell { row: height - 1, column: width - 1 };
        let middle = Cell { row: height / 2, column: width / 2 };
        for (one, share) in
            [(None, 0.0), (Some(last), 0.0), (Some(middle), 0.0), (None, 0.3), (None, 1.0)]
        {
            let plot = |cell| {
                if Some(cell) == one || random.chance(share) { Plot::Tree } else { Plot::Empty }
            };
            cases.push(Painting::from_grid(Grid::from_fn(height, width, plot)));
        }
    }
    cases
}

fn write_cases(
    out: impl Write,
    count: u64,
    cases: impl Iterator<Item = Painting>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 18, out);
    writeln!(out, "{count}")?;
    for case in cases {
        write!(out, "{} {}\n{case}", case.height(), case.width())?;
    }
    out.flush()
}
