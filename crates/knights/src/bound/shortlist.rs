//! Shortlists. Each entry weighs `2^(value / temperature)`, and most weigh next to nothing, so
//! [message passing](super::passing) works only on the rows that have a heavy one.

use std::array::from_fn;
use std::ops::Range;

use super::bands::Band;
use super::cluster::{Cluster, Row, best};
use super::lanes::{LANES, LaneCells, Simd, Vector, flat, flat_mut};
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

/// Each cluster has room for all its rows, so threads can renew their own lists in place.
#[derive(Default)]
pub(super) struct Shortlists {
    spans: Vec<Range<usize>>,
    pub rows: Vec<Listed>,
    pub weights: Vec<Vector<f32>>,
}

impl Shortlists {
    /// Gives each cluster an empty list.
    pub fn reset(&mut self, clusters: &[Cluster]) {
        let mut rows = 0;
        self.spans.clear();
        for cluster in clusters {
            self.spans.push(rows..rows);
            rows += cluster.rows.len();
        }
        if self.rows.len() < rows {
            // Growing would copy the old weights, and hold both for a while.
            self.weights = Vec::new();
            self.weights.resize(rows, Vector::default());
            self.rows.resize(rows, Listed::default());
        }
    }

    /// The lists of each of these bands, which are in order.
    pub fn split(&mut self, bands: &[Band]) -> Vec<Lists<'_>> {
        let (mut spans, mut rows, mut weights) =
            (&mut self.spans[..], &mut self.rows[..], &mut self.weights[..]);
        let mut parts = Vec::from_iter(bands.iter().rev().map(|Band { clusters, .. }| {
            let spans = spans.split_off_mut(clusters.start..).expect("the bands are in order");
            let first = spans[0].start;
            let (rows, weights) = rows
                .split_off_mut(first..)
                .zip(weights.split_off_mut(first..))
                .expect("so are rows");
            Lists { first, spans: &mut spans[..clusters.len()], rows, weights }
        }));
        parts.reverse();
        parts
    }

    /// One cluster's part of `rows` and `weights`.
    #[inline(always)]
    pub fn of(&self, cluster: usize) -> Range<usize> {
        self.spans[cluster].clone()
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

/// Those of one band. Its clusters count from 0.
pub(super) struct Lists<'l> {
    first: usize,
    spans: &'l mut [Range<usize>],
    rows: &'l mut [Listed],
    pub weights: &'l mut [Vector<f32>],
}

impl Lists<'_> {
    /// Lists a cluster anew. An entry that sat out may have been paid far too much, and beside it all
    /// the good ones would look light. So they are weighed against the heaviest that took part.
    #[inline(always)]
    pub fn renew(&mut self, cluster: usize, values: &[Vector<i32>], temperature: f32, simd: Simd) {
        let anchor =
            self.heaviest(cluster).map_or_else(|| best(values), |(row, lane)| values[row].0[lane]);
        let scale = temperature * UNIT as f32;
        let limit = anchor.saturating_sub(1 + (tuned!(shortlist_depth) * scale) as i32);
        let start = self.of(cluster).start;
        let mut end = start;
        for (row, values) in values.iter().enumerate() {
            let heavy_lanes = simd.above(values, limit);
            self.rows[end] = Listed { row: row as u16, heavy_lanes };
            end += usize::from(heavy_lanes != 0);
        }
        self.spans[cluster].end = self.first + end;
        let per_unit = 1.0 / scale;
        for (listed, weights) in self.rows[start..end].iter().zip(&mut self.weights[start..end]) {
            let values = &values[usize::from(listed.row)].0;
            weights.0 = from_fn(
                #[inline(always)]
                |lane| {
                    let lead = values[lane].wrapping_sub(anchor) as f32 * per_unit;
                    let weight = exp2(lead.clamp(LIGHTEST, HEAVIEST));
                    if values[lane] > limit { weight } else { 0.0 }
                },
            );
        }
    }

    #[inline(always)]
    fn of(&self, cluster: usize) -> Range<usize> {
        self.spans[cluster].start - self.first..self.spans[cluster].end - self.first
    }

    /// The row and the lane of a cluster's heaviest entry, unless its list is empty.
    #[inline(always)]
    fn heaviest(&self, cluster: usize) -> Option<(usize, usize)> {
        let (rows, weights) = (&self.rows[self.of(cluster)], &self.weights[self.of(cluster)]);
        // Weights are not negative, so their bits are in the same order.
        let most = flat(weights).iter().fold(0, |most, weight| weight.to_bits().max(most));
        let has_most =
            |row: &Vector<f32>| row.0.iter().fold(false, |has, own| has | (own.to_bits() == most));
        let row = weights.iter().position(has_most)?;
        let lane = (0..LANES).position(|lane| weights[row].0[lane].to_bits() == most)?;
        Some((rows[row].row.into(), lane))
    }

    /// Divides the temperature by `ratio`, from 1 to 1.5, which raises each weight to that power.
    /// Each cluster's weights then add up to 1.
    #[inline(always)]
    pub fn cool(&mut self, ratio: f32, simd: Simd, budget: &mut Budget<'_>) -> Result<(), GaveUp> {
        for cluster in 0..self.spans.len() {
            let own = self.of(cluster);
            let weights = &mut self.weights[own];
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
