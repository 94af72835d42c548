//! How large the first clusters are: the finest that the time and the memory allow.

use crate::proof::Limits;
use crate::proof::components::Component;
use crate::proof::float::{exp2, log2};
use crate::proof::tighten::Lack;

/// The work for each link of a relaxation that has one stage.
const RUN_WORK: f32 = 400.0;
/// With less time than tables of this many entries would need, a run ends before it gains anything.
const HOPELESS_ENTRIES: f32 = 20.0;
/// What a cell's motifs and separators take in memory, in entries.
const ENTRIES_OF_OVERHEAD: usize = 200;
/// Enough for most cells with all their neighbours.
const FEWEST_ENTRIES: f32 = 150.0;
/// Where cells have this many attacks each, tables of [`FEWEST_ENTRIES`] mostly prove the optimum.
const EASY_DENSITY: f32 = 1.5;
/// How many times the entries double that are worth starting with, for one more attack a cell.
const DOUBLINGS: f32 = 4.0;

#[derive(Clone, Copy)]
pub(in crate::proof) struct Resolution {
    /// Of the largest cubes among the motifs.
    pub dimensions: u32,
    /// Of each table.
    pub entries: usize,
}

impl Resolution {
    pub fn most_cells(limits: &Limits) -> usize {
        limits.entries / ENTRIES_OF_OVERHEAD
    }

    pub fn new(component: &Component, work: u64, limits: &Limits) -> Result<Self, Lack> {
        let cells = component.len() as f32;
        if component.len() > Self::most_cells(limits) {
            return Err(Lack::Memory);
        }
        // A fit to measurements: a cell has `link_factor * entries^0.8` links.
        let link_factor = 50.0 * exp2(2.07 * (component.density() - 2.57));
        let affordable = |links: f32| exp2(1.25 * log2((links / cells / link_factor).max(1.0)));
        let in_time = affordable(work as f32 / RUN_WORK);
        if in_time < HOPELESS_ENTRIES {
            return Err(Lack::Time);
        }
        // With few attacks the gap is in a few places, which pursuit finds. With many it is
        // everywhere, and an even cover by the motifs gains more.
        let useful = FEWEST_ENTRIES * exp2(DOUBLINGS * (component.density() - EASY_DENSITY));
        let entries = in_time.min(affordable(limits.links as f32)).min(useful).max(FEWEST_ENTRIES);
        let dimensions = match entries as usize {
            ..450 if entries < useful => 2,
            450..1200 if entries < useful => 3,
            _ => 4,
        };
        Ok(Self { dimensions, entries: entries as usize })
    }
}
