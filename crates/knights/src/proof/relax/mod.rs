//! The bound of `--prove`: overlapping clusters, each solved exactly, tied by Lagrange multipliers.
//!
//! A *link* is one entry of a cluster's table, seen from one of the cluster's overlaps. Both time
//! and memory go by the number of links.

mod balance;
mod cluster;
mod dual;
mod motifs;
mod overlap;

use std::cell::Cell;

use self::balance::{Round, Shortlist};
use self::dual::Dual;
use super::Limits;
use super::float::{exp2, log2};
use super::graph::Graph;
use super::meter::{GaveUp, Meter};
use super::pieces::Piece;

/// The work for each link of a whole run. Larger clusters gain more than further passes would.
const RUN_WORK: u64 = 400;
/// With less time than tables of this many entries would need, a run ends before it gains anything.
const HOPELESS_ENTRIES: f32 = 25.0;
/// What a cell's motifs and overlaps take in memory, in links.
const LINKS_OF_OVERHEAD: usize = 6000;
/// Enough for any cell with all its neighbours, and for any cube of three dimensions.
const FEWEST_ENTRIES: f32 = 300.0;

/// A round's passes get this many times the work of preparing them.
const PASS_RATIO: u64 = 3;
const MOST_PASSES: usize = 20;
/// In knights, if each cell has one cluster.
const FIRST_TEMPERATURE: f32 = 0.022;
/// Of the temperature, over a whole run.
const HALVINGS: f32 = 8.0;

/// How fine a relaxation to build.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    dimensions: u32,
    entries: usize,
}

impl Plan {
    /// The finest that `work` and the memory allow, if any does.
    pub fn new(piece: &Piece, work: u64, limits: &Limits) -> Option<Self> {
        let in_time = (work / RUN_WORK) as f32 / piece.len() as f32;
        let in_memory = (limits.links / piece.len()).checked_sub(LINKS_OF_OVERHEAD)? as f32;
        // A fit to measurements: with hypercubes, a cell has `crowding * entries^0.8` links.
        let crowding = 50.0 * exp2(2.07 * (piece.density() - 2.57));
        let affordable = |links: f32| exp2(1.25 * log2((links / crowding).max(1.0)));
        let entries = affordable(in_time.min(in_memory)).max(FEWEST_ENTRIES) as usize;
        let dimensions = match entries {
            ..450 => 2,
            450..1200 => 3,
            _ => 4,
        };
        let plan = Self { dimensions, entries: entries.min(limits.cluster_entries) };
        (affordable(in_time) >= HOPELESS_ENTRIES).then_some(plan)
    }
}

/// Lowers `bound` until the budget ends or it is down to `floor`.
pub(super) fn tighten(
    graph: &Graph,
    plan: Plan,
    floor: usize,
    bound: &Cell<usize>,
    meter: &mut Meter<'_, '_>,
) -> Result<(), GaveUp> {
    let mut dual = build(graph, plan, meter)?;
    let first = FIRST_TEMPERATURE * graph.len() as f32 / dual.clusters() as f32;
    let began = meter.fraction();
    loop {
        let (fraction, spent) = (meter.fraction(), meter.spent());
        let done = ((fraction - began) / (1.0 - began)).min(1.0) as f32;
        let temperature = first * exp2(-HALVINGS * done);
        let mut shortlists = Vec::new();
        let shortlist =
            |values: &[i64], best| shortlists.push(Shortlist::new(values, best, temperature));
        bound.set(bound.get().min(dual.bound(shortlist, meter)?));
        // Passes count only if there is time to work out the bound after them.
        let reserve = 1.5 * (meter.fraction() - fraction);
        if bound.get() <= floor || meter.fraction() + 2.0 * reserve > 1.0 {
            return Ok(());
        }
        let mut round = Round::new(&dual, shortlists, meter)?;
        let enough = meter.spent() + PASS_RATIO * (meter.spent() - spent);
        for _ in 0..MOST_PASSES {
            let before = meter.fraction();
            round.pass(meter)?;
            if meter.spent() >= enough || 2.0 * meter.fraction() - before + reserve > 1.0 {
                break;
            }
        }
        round.settle(&mut dual, temperature);
    }
}

fn build(graph: &Graph, plan: Plan, meter: &mut Meter<'_, '_>) -> Result<Dual, GaveUp> {
    let motifs = motifs::find(graph, plan.dimensions, meter)?;
    let clusters = cluster::cover(graph, &motifs, plan.entries, meter)?;
    drop(motifs);
    let mut clusters_of = vec![Vec::new(); graph.len()];
    for (index, cluster) in clusters.iter().enumerate() {
        cluster.cells.iter().for_each(|&cell| clusters_of[cell].push(index));
    }
    let overlaps = overlap::find(&clusters, &clusters_of, meter)?;
    Dual::new(&clusters, &clusters_of, &overlaps, meter)
}
