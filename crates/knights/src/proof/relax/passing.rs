//! Message passing, which looks for good messages. No error here can make a bound false.
//!
//! This is block coordinate descent on the smoothed dual (Johnson, Malioutov and Willsky, 2007), with
//! over-relaxation. Each entry weighs `2^(value / temperature)`, and the sides of each separator are
//! brought to agree on the weight of each state. As the temperature falls this nears the best
//! messages, whereas making the best values agree gets stuck. Most entries weigh next to nothing, so
//! a descent works on a shortlist of the others. Every operation rounds alike on every machine.

use super::UNIT;
use super::cluster::best;
use super::dual::Dual;
use super::separator::{ByState, by_state};
use crate::proof::float::{exp2, log2};
use crate::proof::meter::{GaveUp, Meter};

/// An entry this many halvings lighter than the best of its cluster sits out the descent.
const DEPTH: f32 = 60.0;
/// In one descent. Larger gains would make entries heavy that are sitting out.
const MOST_GAIN: f32 = 20.0;
/// Weights begin a descent far above the subnormal numbers, which are slow.
const LIGHTEST: f32 = -50.0;
/// And far below where their sums would overflow.
const HEAVIEST: f32 = 30.0;
/// Sides need not agree on a state that has less of the weight than this.
const NEGLIGIBLE: f32 = 1e-5;
/// Going past agreement gets there sooner, but only a short step is safe to stretch.
const OVERSHOOT: f32 = 1.6;
const LONGEST_STEP: f32 = 6.0;

const LINK_WORK: u64 = 7;
const STATE_WORK: u64 = 16;
const SIDE_WORK: u64 = 300;

/// The heavy entries of one cluster.
pub(super) struct Shortlist {
    pub entries: Vec<u16>,
    pub weights: Vec<f32>,
}

impl Shortlist {
    pub fn new(values: &[i32], temperature: f32) -> Self {
        Self::around(best(values), values, temperature)
    }

    /// The list for the next descent. An entry that sat out may have been paid far too much, and
    /// beside it all the good ones would look light. So they are weighed against the heaviest here.
    pub fn renewed(&self, values: &[i32], temperature: f32) -> Self {
        let heaviest = self.entries.iter().zip(&self.weights).max_by(|a, b| a.1.total_cmp(b.1));
        let (&entry, _) = heaviest.expect("a shortlist has the entry that it was made around");
        Self::around(values[usize::from(entry)], values, temperature)
    }

    fn around(best: i32, values: &[i32], temperature: f32) -> Self {
        let scale = temperature * UNIT as f32;
        let least = best.saturating_sub((DEPTH * scale) as i32);
        let (mut entries, mut len) = (vec![0; values.len()], 0);
        for (entry, &value) in values.iter().enumerate() {
            entries[len] = entry as u16;
            len += usize::from(value >= least);
        }
        let entries = entries[..len].to_vec();
        let lead = |entry: u16| values[usize::from(entry)].saturating_sub(best) as f32 / scale;
        let weight = |&entry: &u16| exp2(lead(entry).clamp(LIGHTEST, HEAVIEST));
        Self { weights: entries.iter().map(weight).collect(), entries }
    }
}

/// One separator's messages, as far as heavy entries reach them.
struct Block {
    clusters: Vec<usize>,
    /// The separator's number for each state.
    states: Vec<u16>,
    /// The state of each heavy entry, side after side.
    links: Vec<u16>,
    /// What each side has got in each state, in halvings.
    gains: Vec<f32>,
}

/// Passes over all separators, on one set of shortlists.
pub(super) struct Descent<'s> {
    shortlists: Vec<Shortlist>,
    blocks: Vec<Block>,
    /// [`MOST_GAIN`], in halvings of the present temperature.
    most_gain: f32,
    scratch: &'s mut Scratch,
}

/// Tables by state. They take longer to make than a small component takes to solve.
pub(in crate::proof) struct Scratch {
    /// Neighbouring entries often share a state. Four sums keep them from waiting on each other.
    sums: ByState<[f32; 4]>,
    factors: ByState<f32>,
    numbers: ByState<u16>,
    pub(super) payments: ByState<i64>,
}

impl Scratch {
    pub fn new() -> Self {
        Self { sums: by_state(), factors: by_state(), numbers: by_state(), payments: by_state() }
    }
}

impl<'s> Descent<'s> {
    pub fn new(
        dual: &Dual,
        shortlists: Vec<Shortlist>,
        scratch: &'s mut Scratch,
        meter: &mut Meter<'_, '_>,
    ) -> Result<Self, GaveUp> {
        let (mut blocks, numbers) = (Vec::new(), &mut scratch.numbers);
        for messages in &dual.messages {
            let clusters: Vec<usize> = messages.sides.iter().map(|side| side.cluster).collect();
            let mut links =
                Vec::with_capacity(clusters.iter().map(|&at| shortlists[at].entries.len()).sum());
            for side in &messages.sides {
                let entries = &shortlists[side.cluster].entries;
                links.extend(entries.iter().map(|&entry| side.states[usize::from(entry)]));
            }
            numbers[..messages.states.len()].fill(0);
            links.iter().for_each(|&state| numbers[usize::from(state)] = 1);
            let states: Vec<u16> = (0..messages.states.len() as u16)
                .filter(|&state| numbers[usize::from(state)] != 0)
                .collect();
            states
                .iter()
                .zip(0..)
                .for_each(|(&state, number)| numbers[usize::from(state)] = number);
            links.iter_mut().for_each(|state| *state = numbers[usize::from(*state)]);
            meter.charge(
                2 * (LINK_WORK * (links.len() + messages.states.len()) as u64
                    + SIDE_WORK * clusters.len() as u64),
            )?;
            blocks.push(Block {
                gains: vec![0.0; clusters.len() * states.len()],
                clusters,
                states,
                links,
            });
        }
        Ok(Self { shortlists, blocks, most_gain: MOST_GAIN, scratch })
    }

    /// Makes the sides of each separator agree, one separator after another.
    pub fn pass(&mut self, meter: &mut Meter<'_, '_>) -> Result<(), GaveUp> {
        let (mut logs, mut scales, mut means, mut paces) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for Block { clusters, states, links, gains } in &mut self.blocks {
            let states = states.len();
            logs.clear();
            scales.clear();
            let mut rest = &links[..];
            for &cluster in clusters.iter() {
                let weights = &self.shortlists[cluster].weights;
                add_up(weights, take(&mut rest, weights.len()), &mut self.scratch.sums, states);
                let shares = &mut self.scratch.factors[..states];
                shares
                    .iter_mut()
                    .zip(&self.scratch.sums[..])
                    .for_each(|(share, [a, b, c, d])| *share = (a + c) + (b + d));
                let scale = 1.0 / shares.iter().sum::<f32>();
                logs.extend(shares.iter().map(|share| log2(share * scale + NEGLIGIBLE)));
                scales.push(scale);
            }
            aim(&logs, gains, self.most_gain, states, &mut means, &mut paces);

            let mut rest = &links[..];
            let rows = logs.chunks(states).zip(gains.chunks_mut(states));
            for ((&cluster, scale), (logs, gains)) in clusters.iter().zip(&scales).zip(rows) {
                let steps = logs
                    .iter()
                    .zip(&means)
                    .zip(&paces)
                    .map(|((log, mean), pace)| (mean - log) * pace);
                for ((step, gain), factor) in steps.zip(gains).zip(&mut self.scratch.factors[..]) {
                    *gain += step;
                    *factor = exp2(step) * scale;
                }
                let weights = &mut self.shortlists[cluster].weights;
                let links = take(&mut rest, weights.len());
                for (weight, &state) in weights.iter_mut().zip(links) {
                    *weight *= self.scratch.factors[usize::from(state)];
                }
            }
            let sides = clusters.len() as u64;
            meter.charge(
                LINK_WORK * links.len() as u64 + sides * (STATE_WORK * states as u64 + SIDE_WORK),
            )?;
        }
        Ok(())
    }

    /// Divides the temperature by `ratio`, from 1 to 1.5, which raises each weight to that power.
    pub fn cool(&mut self, ratio: f32, meter: &mut Meter<'_, '_>) -> Result<(), GaveUp> {
        for Shortlist { weights, .. } in &mut self.shortlists {
            meter.charge(LINK_WORK * weights.len() as u64)?;
            for weight in weights {
                *weight = weight.max(exp2(1.5 * LIGHTEST));
                *weight *= exp2((ratio - 1.0) * log2(*weight));
            }
        }
        self.most_gain *= ratio;
        for block in &mut self.blocks {
            block.gains.iter_mut().for_each(|gain| *gain *= ratio);
        }
        Ok(())
    }

    /// Adds the descent's gains to the amounts, and hands back the weights.
    pub fn settle(self, dual: &mut Dual, temperature: f32) -> Vec<Shortlist> {
        let scale = temperature * UNIT as f32;
        for (messages, block) in dual.messages.iter_mut().zip(self.blocks) {
            let rows = messages.amounts.chunks_mut(messages.states.len());
            for (amounts, gains) in rows.zip(block.gains.chunks(block.states.len())) {
                for (&state, gain) in block.states.iter().zip(gains) {
                    let amount = &mut amounts[usize::from(state)];
                    *amount = amount.saturating_add((gain * scale) as i32);
                }
            }
        }
        self.shortlists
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

/// For each state, the mean of the sides' `logs`, and how much of the way there they should go
/// so that no gain passes `most`.
fn aim(
    logs: &[f32],
    gains: &[f32],
    most: f32,
    states: usize,
    means: &mut Vec<f32>,
    paces: &mut Vec<f32>,
) {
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
            *pace = pace.min(((most.copysign(gap) - gain) / gap).max(0.0));
        }
    }
}
