//! Shortlists. Each entry weighs `2^(value / temperature)`, and most weigh next to nothing, so
//! [message passing](super::passing) works only on the rows that have a heavy one.

use std::array::from_fn;
use std::ops::Range;

use super::bands::Band;
use super::cluster::Row;
use super::lanes::{LANES, LaneCells, Simd, Vector, flat, flat_mut};
use super::mapped::band_list;
use crate::bits::ones;
use crate::budget::{Budget, GaveUp};
use crate::certify::UNIT;
use crate::float::{exp2, log2};
use crate::tuning::tuned;

/// Weights begin far above the subnormal numbers, which are slow.
const LIGHTEST: f32 = -50.0;
/// And far below where their sums would overflow.
const HEAVIEST: f32 = 30.0;

const ROW_WORK: u64 = 30;
const CLUSTER_WORK: u64 = 100;

/// A row with a heavy entry.
#[derive(Clone, Copy, Default)]
pub(super) struct Listed {
    /// Its number in its cluster.
    pub row: u16,
    pub heavy_lanes: u16,
}

/// The shortlists of many clusters, one after another.
#[derive(Default)]
pub(super) struct Shortlists {
    ends: Vec<usize>,
    pub rows: Vec<Listed>,
    pub weights: Vec<Vector<f32>>,
}

impl Shortlists {
    /// For one of so many bands.
    pub fn of_band(bands: usize) -> Self {
        Self { weights: band_list(bands), ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.ends.clear();
        self.rows.clear();
        self.weights.clear();
    }

    /// Adds the lists of the next clusters.
    pub fn append(&mut self, next: &Self) {
        self.ends.extend(next.ends.iter().map(|end| self.rows.len() + end));
        self.rows.extend_from_slice(&next.rows);
        self.weights.extend_from_slice(&next.weights);
    }

    /// The weights of each of these bands, which are in order.
    pub fn split(&mut self, bands: &[Band]) -> Vec<Weights<'_>> {
        let (mut rest, mut passed) = (&mut self.weights[..], 0);
        Vec::from_iter(bands.iter().map(|Band { clusters, .. }| {
            let first = clusters.start.checked_sub(1).map_or(0, |before| self.ends[before]);
            let end = self.ends[clusters.end - 1];
            let rows = rest.split_off_mut(..end - passed).expect("every cluster is listed");
            let rows = &mut rows[first - passed..];
            passed = end;
            Weights { first, ends: &self.ends[clusters.clone()], rows }
        }))
    }

    /// One cluster's part of `rows` and `weights`.
    #[inline(always)]
    pub fn of(&self, cluster: usize) -> Range<usize> {
        cluster.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[cluster]
    }

    /// Lists the next cluster, whose entries are weighed against one of the value `anchor`.
    #[inline(always)]
    pub fn push(&mut self, values: &[Vector<i32>], anchor: i32, temperature: f32, simd: Simd) {
        let scale = temperature * UNIT as f32;
        let limit = anchor.saturating_sub(1 + (tuned!(shortlist_depth) * scale) as i32);
        let (start, mut end) = (self.rows.len(), self.rows.len());
        self.rows.resize(start + values.len(), Listed::default());
        for (row, values) in values.iter().enumerate() {
            let heavy_lanes = simd.above(values, limit);
            self.rows[end] = Listed { row: row as u16, heavy_lanes };
            end += usize::from(heavy_lanes != 0);
        }
        self.rows.truncate(end);
        self.ends.push(end);
        let per_unit = 1.0 / scale;
        for listed in &self.rows[start..] {
            let values = &values[usize::from(listed.row)].0;
            self.weights.push(Vector(from_fn(
                #[inline(always)]
                |lane| {
                    let lead = values[lane].wrapping_sub(anchor) as f32 * per_unit;
                    let weight = exp2(lead.clamp(LIGHTEST, HEAVIEST));
                    if values[lane] > limit { weight } else { 0.0 }
                },
            )));
        }
    }

    /// The row and the lane of a cluster's heaviest entry.
    #[inline(always)]
    pub fn heaviest(&self, cluster: usize) -> (usize, usize) {
        let own = self.of(cluster);
        let weights = &self.weights[own.clone()];
        // Weights are not negative, so their bits are in the same order.
        let most = flat(weights).iter().fold(0, |most, weight| weight.to_bits().max(most));
        let has_most =
            |row: &Vector<f32>| row.0.iter().fold(false, |has, own| has | (own.to_bits() == most));
        let row = weights.iter().position(has_most).expect("a shortlist has its anchor");
        let lane = (0..LANES).position(|lane| weights[row].0[lane].to_bits() == most);
        (self.rows[own.start + row].row.into(), lane.expect("the row has it"))
    }

    /// The cells of a cluster, a bit for each, on which an entry of some weight has a knight.
    pub fn likely_knights(&self, cluster: usize, rows: &[Row]) -> u32 {
        let own = self.of(cluster);
        let listed = self.rows[own.clone()].iter().zip(&self.weights[own]);
        listed.fold(0, |knights, (listed, weights)| {
            let likely =
                ones(listed.heavy_lanes).filter(|&lane| weights.0[lane] > tuned!(likely_weight));
            let own = rows[usize::from(listed.row)].knights;
            likely.fold(knights, |knights, lane| knights | own | lane as u32)
        })
    }
}

/// Those of one band.
pub(super) struct Weights<'w> {
    first: usize,
    ends: &'w [usize],
    pub rows: &'w mut [Vector<f32>],
}

impl Weights<'_> {
    /// Divides the temperature by `ratio`, from 1 to 1.5, which raises each weight to that power.
    /// Each cluster's weights then add up to 1.
    #[inline(always)]
    pub fn cool(&mut self, ratio: f32, simd: Simd, budget: &mut Budget<'_>) -> Result<(), GaveUp> {
        let mut start = 0;
        for end in self.ends.iter().map(|end| end - self.first) {
            let weights = &mut self.rows[start..end];
            start = end;
            budget.charge(ROW_WORK * weights.len() as u64 + CLUSTER_WORK)?;
            for weight in flat_mut(weights) {
                let raised = weight.max(exp2(1.5 * LIGHTEST));
                let raised = raised * exp2((ratio - 1.0) * log2(raised));
                *weight = if *weight > 0.0 { raised } else { 0.0 };
            }
            let mut sums = Vector::default();
            weights.iter().for_each(|row| sums.combine(row, |sum, weight| sum + weight));
            simd.add_up(&mut sums, LaneCells(0));
            let scale = 1.0 / sums.0[0];
            flat_mut(weights).iter_mut().for_each(|weight| *weight *= scale);
        }
        Ok(())
    }
}
