//! Message passing, which looks for good transfers. No error here can make a bound false.
//!
//! Each entry weighs `2^(value / temperature)`, and the sides of each overlap are brought to agree
//! on the weight of each state. As the temperature falls this nears the best transfers, whereas
//! making the best values agree gets stuck. Most entries weigh next to nothing, so a round works on
//! a short list of the others. Every operation rounds alike on every machine.

use super::dual::{Dual, WHOLE};
use super::overlap::{ByState, by_state};
use crate::proof::float::{exp2, log2};
use crate::proof::meter::{GaveUp, Meter};

/// An entry this many halvings lighter than the best of its cluster sits out the round.
const DEPTH: f32 = 100.0;
/// In one round. Larger gains would make entries heavy that are sitting out.
const MOST_GAIN: f32 = 16.0;
/// Weights begin a round far above the subnormal numbers, which are slow.
const LIGHTEST: f32 = -50.0;
/// Sides need not agree on a state that has less of the weight than this.
const NEGLIGIBLE: f32 = 1e-5;
/// Going past agreement gets there sooner, but only a short step is safe to stretch.
const OVERSHOOT: f32 = 1.6;
const LONGEST_STEP: f32 = 4.0;

const LINK_WORK: u64 = 7;
const STATE_WORK: u64 = 16;
const SIDE_WORK: u64 = 300;
/// Clearing the tables by state, which is most of a round on a tiny piece.
const ROUND_WORK: u64 = 300_000;

/// The heavy entries of one cluster.
pub(super) struct Shortlist {
    entries: Vec<u16>,
    weights: Vec<f32>,
}

impl Shortlist {
    pub fn new(values: &[i64], best: i64, temperature: f32) -> Self {
        let scale = temperature * WHOLE as f32;
        let least = best - (DEPTH * scale) as i64;
        let (mut entries, mut len) = (vec![0; values.len()], 0);
        for (entry, &value) in values.iter().enumerate() {
            entries[len] = entry as u16;
            len += usize::from(value >= least);
        }
        let entries = entries[..len].to_vec();
        let weight =
            |&entry: &u16| exp2(LIGHTEST.max((values[usize::from(entry)] - best) as f32 / scale));
        Self { weights: entries.iter().map(weight).collect(), entries }
    }
}

/// A market, as far as heavy entries reach it.
struct Stall {
    clusters: Vec<usize>,
    /// The market's number for each state.
    states: Vec<u16>,
    /// The state of each heavy entry, side after side.
    links: Vec<u16>,
    /// What each side has got in each state, in halvings.
    gains: Vec<f32>,
}

/// Passes over all overlaps at one temperature.
pub(super) struct Round {
    shortlists: Vec<Shortlist>,
    stalls: Vec<Stall>,
    /// Neighbouring entries often share a state. Four sums keep them from waiting on each other.
    sums: ByState<[f32; 4]>,
    factors: ByState<f32>,
}

impl Round {
    pub fn new(
        dual: &Dual,
        shortlists: Vec<Shortlist>,
        meter: &mut Meter<'_, '_>,
    ) -> Result<Self, GaveUp> {
        meter.charge(ROUND_WORK)?;
        let (mut stalls, mut numbers) = (Vec::new(), by_state::<u16>());
        for market in &dual.markets {
            let clusters: Vec<usize> = market.sides.iter().map(|side| side.cluster).collect();
            let mut links =
                Vec::with_capacity(clusters.iter().map(|&at| shortlists[at].entries.len()).sum());
            for side in &market.sides {
                let entries = &shortlists[side.cluster].entries;
                links.extend(entries.iter().map(|&entry| side.states[usize::from(entry)]));
            }
            numbers[..market.states].fill(0);
            links.iter().for_each(|&state| numbers[usize::from(state)] = 1);
            let states: Vec<u16> = (0..market.states as u16)
                .filter(|&state| numbers[usize::from(state)] != 0)
                .collect();
            states
                .iter()
                .zip(0..)
                .for_each(|(&state, number)| numbers[usize::from(state)] = number);
            links.iter_mut().for_each(|state| *state = numbers[usize::from(*state)]);
            meter.charge(
                2 * (LINK_WORK * (links.len() + market.states) as u64
                    + SIDE_WORK * clusters.len() as u64),
            )?;
            stalls.push(Stall {
                gains: vec![0.0; clusters.len() * states.len()],
                clusters,
                states,
                links,
            });
        }
        Ok(Self { shortlists, stalls, sums: by_state(), factors: by_state() })
    }

    /// Makes the sides of each overlap agree, one overlap after another.
    pub fn pass(&mut self, meter: &mut Meter<'_, '_>) -> Result<(), GaveUp> {
        let (mut logs, mut scales, mut means, mut paces) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for Stall { clusters, states, links, gains } in &mut self.stalls {
            let states = states.len();
            logs.clear();
            scales.clear();
            let mut rest = &links[..];
            for &cluster in clusters.iter() {
                let weights = &self.shortlists[cluster].weights;
                add_up(weights, take(&mut rest, weights.len()), &mut self.sums, states);
                let shares = &mut self.factors[..states];
                shares
                    .iter_mut()
                    .zip(&self.sums[..])
                    .for_each(|(share, [a, b, c, d])| *share = (a + c) + (b + d));
                let scale = 1.0 / shares.iter().sum::<f32>();
                logs.extend(shares.iter().map(|share| log2(share * scale + NEGLIGIBLE)));
                scales.push(scale);
            }
            aim(&logs, gains, states, &mut means, &mut paces);

            let mut rest = &links[..];
            let rows = logs.chunks(states).zip(gains.chunks_mut(states));
            for ((&cluster, scale), (logs, gains)) in clusters.iter().zip(&scales).zip(rows) {
                let steps = logs
                    .iter()
                    .zip(&means)
                    .zip(&paces)
                    .map(|((log, mean), pace)| (mean - log) * pace);
                for ((step, gain), factor) in steps.zip(gains).zip(&mut self.factors[..]) {
                    *gain += step;
                    *factor = exp2(step) * scale;
                }
                let weights = &mut self.shortlists[cluster].weights;
                let links = take(&mut rest, weights.len());
                for (weight, &state) in weights.iter_mut().zip(links) {
                    *weight *= self.factors[usize::from(state)];
                }
            }
            let sides = clusters.len() as u64;
            meter.charge(
                LINK_WORK * links.len() as u64 + sides * (STATE_WORK * states as u64 + SIDE_WORK),
            )?;
        }
        Ok(())
    }

    /// Adds the round's gains to the transfers.
    pub fn settle(self, dual: &mut Dual, temperature: f32) {
        let scale = temperature * WHOLE as f32;
        for (market, stall) in dual.markets.iter_mut().zip(self.stalls) {
            let rows = market.transfers.chunks_mut(market.states);
            for (transfers, gains) in rows.zip(stall.gains.chunks(stall.states.len())) {
                for (&state, gain) in stall.states.iter().zip(gains) {
                    let transfer = &mut transfers[usize::from(state)];
                    *transfer = transfer.saturating_add((gain * scale) as i32);
                }
            }
        }
    }
}

fn take<'a>(links: &mut &'a [u16], len: usize) -> &'a [u16] {
    links.split_off(..len).expect("each heavy entry has a link")
}

fn add_up(weights: &[f32], links: &[u16], sums: &mut ByState<[f32; 4]>, states: usize) {
    sums[..states].fill([0.0; 4]);
    let ((weights, last_weights), (links, last_links)) =
        (weights.as_chunks::<4>(), links.as_chunks::<4>());
    for (weights, links) in weights.iter().zip(links) {
        (0..4).for_each(|lane| sums[usize::from(links[lane])][lane] += weights[lane]);
    }
    for (weight, &state) in last_weights.iter().zip(last_links) {
        sums[usize::from(state)][0] += weight;
    }
}

/// For each state, the mean of the sides' `logs`, and how much of the way there they should go.
fn aim(logs: &[f32], gains: &[f32], states: usize, means: &mut Vec<f32>, paces: &mut Vec<f32>) {
    for row in [&mut *means, &mut *paces] {
        row.clear();
        row.resize(states, 0.0);
    }
    let share = states as f32 / logs.len() as f32;
    for logs in logs.chunks(states) {
        means.iter_mut().zip(logs).for_each(|(mean, log)| *mean += log * share);
    }
    for logs in logs.chunks(states) {
        for ((gap, mean), log) in paces.iter_mut().zip(&*means).zip(logs) {
            *gap = gap.max((mean - log).abs());
        }
    }
    paces
        .iter_mut()
        .for_each(|gap| *gap = OVERSHOOT.min(1.0 + 1.0 / *gap).min(LONGEST_STEP / *gap));
    for (logs, gains) in logs.chunks(states).zip(gains.chunks(states)) {
        for (((pace, mean), log), gain) in paces.iter_mut().zip(&*means).zip(logs).zip(gains) {
            let gap = mean - log;
            *pace = pace.min(((MOST_GAIN.copysign(gap) - gain) / gap).max(0.0));
        }
    }
}
