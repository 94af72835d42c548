//! Message passing, which looks for good messages. No error here can make a bound false.
//!
//! This is block coordinate descent on the smoothed dual (Johnson, Malioutov and Willsky, 2007), with
//! over-relaxation: the sides of each separator are brought to agree on the
//! [weight](super::shortlist) of each state. As the temperature falls this nears the best messages,
//! whereas making the best values agree gets stuck. Every operation rounds alike on every machine.
//!
//! A separator is too little work for a loop, so those with no cluster in common go in one *batch*.

use super::bands::Band;
use super::dual::Dual;
use super::lanes::{LANES, LaneCells, Simd, Vector, flat, flat_mut};
use super::mapped::band_list;
use super::shortlist::Shortlists;
use super::states::Side;
use crate::budget::{Budget, GaveUp};
use crate::certify::UNIT;
use crate::float::{exp2, log2, lower, whole};
use crate::tuning::tuned;

const LINK_WORK: u64 = 12;
const SLOT_WORK: u64 = 20;
const STATE_WORK: u64 = 12;
const SIDE_WORK: u64 = 200;

/// How many of each thing a batch has.
#[derive(Clone, Copy, Default)]
struct Batch {
    links: usize,
    slots: usize,
    states: usize,
}

/// Passes over a band's separators, on one set of shortlists. It holds only the slots and states that
/// heavy entries reach, batch after batch.
#[derive(Default)]
pub(super) struct Descent {
    batches: Vec<Batch>,
    /// The band's first row in the shortlists.
    first_row: usize,
    /// A row of the band, and its slot in its batch.
    links: Vec<[u32; 2]>,
    /// For each slot. The first of each batch is the place of the states that a side lacks.
    lane_cells: Vec<LaneCells>,
    states: Vec<State>,
    /// What the first side has got in each state, in knights.
    gains: Vec<f32>,
    most_gain: f32,
    slots: Vec<Vector<f32>>,
    /// For each side, its weight in each state of a batch, and then its factor.
    shares: [Vec<f32>; 2],
}

#[derive(Clone, Copy, Default)]
struct State {
    places: [u32; 2],
    /// Its number in the dual.
    number: u32,
}

/// What a descent makes of one slot of a side.
#[derive(Clone, Copy, Default)]
struct Slot {
    number: u32,
    heavy_leaders: u16,
}

impl Descent {
    /// For one of so many bands.
    pub fn of_band(bands: usize) -> Self {
        Self {
            links: band_list(bands),
            states: band_list(bands),
            gains: band_list(bands),
            ..Self::default()
        }
    }

    /// Begins again, with no gains.
    #[inline(always)]
    pub fn begin(
        &mut self,
        dual: &Dual,
        band: &Band,
        shortlists: &Shortlists,
        temperature: f32,
        budget: &mut Budget<'_>,
    ) -> Result<(), GaveUp> {
        self.first_row = shortlists.of(band.clusters.start).start;
        self.batches.clear();
        self.links.clear();
        self.lane_cells.clear();
        self.states.clear();
        let (mut slots, batch_links) = ([Vec::new(), Vec::new()], tuned!(batch_links, usize));
        // For each cluster, how many batches there were when it was last in one.
        let mut last_batches = vec![0; dual.clusters()];
        for message in &dual.messages[band.messages.clone()] {
            let is_taken = |side: &Side| last_batches[side.cluster] == self.batches.len();
            if self.batches.last().is_none_or(|batch| batch.links >= batch_links)
                || message.sides.iter().any(is_taken)
            {
                self.batches.push(Batch { slots: 1, ..Batch::default() });
                self.lane_cells.push(LaneCells(0));
            }
            let mut batch = self.batches.pop().expect("a batch is open");
            let links = batch.links;
            for (side, slots) in message.sides.iter().zip(&mut slots) {
                last_batches[side.cluster] = self.batches.len() + 1;
                self.link(
                    side,
                    &dual.states.links[side.first_link..],
                    shortlists,
                    slots,
                    &mut batch,
                );
            }

            let (start, mut end) = (self.states.len(), self.states.len());
            self.states.resize(start + message.states.len(), State::default());
            for (places, number) in
                dual.states.places[message.states.clone()].iter().zip(message.states.start as u32..)
            {
                let find = |side: usize| {
                    let (slot, lane) =
                        (slots[side][places[side] as usize / LANES], places[side] % LANES as u32);
                    (slot.number * LANES as u32 + lane, slot.heavy_leaders >> lane & 1)
                };
                let (paid, paying) = (find(0), find(1));
                self.states[end] = State { places: [paid.0, paying.0], number };
                end += usize::from(paid.1 | paying.1);
            }
            self.states.truncate(end);
            batch.states += end - start;
            self.batches.push(batch);
            budget.charge(
                LINK_WORK * (batch.links - links) as u64
                    + STATE_WORK * message.states.len() as u64
                    + 2 * SIDE_WORK,
            )?;
        }
        self.gains.clear();
        self.gains.resize(self.states.len(), 0.0);
        self.most_gain = tuned!(most_gain) * temperature;
        let most = |count: fn(&Batch) -> usize| self.batches.iter().map(count).max().unwrap_or(0);
        self.slots.resize(most(|batch| batch.slots), Vector::default());
        self.shares.iter_mut().for_each(|shares| shares.resize(most(|batch| batch.states), 0.0));
        Ok(())
    }

    /// Adds the listed rows of one side to the batch. `links` has the slot of each of its rows.
    #[inline(always)]
    fn link(
        &mut self,
        side: &Side,
        links: &[u16],
        shortlists: &Shortlists,
        slots: &mut Vec<Slot>,
        batch: &mut Batch,
    ) {
        let own = shortlists.of(side.cluster);
        let rows = &shortlists.rows[own.clone()];
        slots.clear();
        slots.resize(side.slots, Slot::default());
        let slots = &mut slots[..];
        for listed in rows {
            slots[usize::from(links[usize::from(listed.row)])].heavy_leaders |= listed.heavy_lanes;
        }
        let first = batch.slots;
        for slot in slots.iter_mut() {
            let is_reached = slot.heavy_leaders != 0;
            slot.number = if is_reached { batch.slots as u32 } else { 0 };
            slot.heavy_leaders = side.lane_cells.leaders(slot.heavy_leaders);
            batch.slots += usize::from(is_reached);
        }
        self.lane_cells.resize(self.lane_cells.len() + batch.slots - first, side.lane_cells);
        self.links.extend(rows.iter().zip(own).map(|(listed, row)| {
            [
                (row - self.first_row) as u32,
                slots[usize::from(links[usize::from(listed.row)])].number,
            ]
        }));
        batch.links += rows.len();
    }

    /// Makes the sides of each separator agree, one batch after another.
    #[inline(always)]
    pub fn pass(
        &mut self,
        weights: &mut [Vector<f32>],
        temperature: f32,
        simd: Simd,
        budget: &mut Budget<'_>,
    ) -> Result<(), GaveUp> {
        let (mut all_links, mut all_cells) = (&self.links[..], &self.lane_cells[..]);
        let (mut all_states, mut all_gains) = (&self.states[..], &mut self.gains[..]);
        for batch in &self.batches {
            let (links, lane_cells, states, gains);
            (links, all_links) = all_links.split_at(batch.links);
            (lane_cells, all_cells) = all_cells.split_at(batch.slots);
            (states, all_states) = all_states.split_at(batch.states);
            (gains, all_gains) = all_gains.split_at_mut(batch.states);
            let slots = &mut self.slots[..batch.slots];
            let [paid, paying] = self.shares.each_mut().map(|shares| &mut shares[..batch.states]);

            slots.fill(Vector::default());
            for &[row, slot] in links {
                slots[slot as usize].combine(&weights[row as usize], |sum, weight| sum + weight);
            }
            for (slot, &cells) in slots.iter_mut().zip(lane_cells) {
                simd.add_up(slot, cells);
            }
            let sums = flat(slots);
            for (state, (paid, paying)) in states.iter().zip(paid.iter_mut().zip(&mut *paying)) {
                [*paid, *paying] = [sums[state.places[0] as usize], sums[state.places[1] as usize]];
            }

            step(paid, paying, gains, self.most_gain, temperature);

            // The lanes of the other states have no weight, so any factor does for them.
            let factors = flat_mut(slots);
            for (state, (&paid, &paying)) in states.iter().zip(paid.iter().zip(&*paying)) {
                factors[state.places[0] as usize] = paid;
                factors[state.places[1] as usize] = paying;
            }
            for (slot, &cells) in slots.iter_mut().zip(lane_cells) {
                simd.spread(slot, cells);
            }
            for &[row, slot] in links {
                weights[row as usize]
                    .combine(&slots[slot as usize], |weight, factor| weight * factor);
            }
            budget.charge(
                LINK_WORK * batch.links as u64
                    + SLOT_WORK * batch.slots as u64
                    + STATE_WORK * batch.states as u64
                    + SIDE_WORK,
            )?;
        }
        Ok(())
    }

    /// Adds the descent's gains to the amounts.
    #[inline(always)]
    pub fn settle(&self, amounts: &mut [i32]) {
        for (state, gain) in self.states.iter().zip(&self.gains) {
            let amount = &mut amounts[state.number as usize];
            *amount = amount.wrapping_add(whole(gain * UNIT as f32));
        }
    }
}

/// Turns each side's weights into the factors that bring them together, so that no gain passes `most`.
#[inline(always)]
fn step(paid: &mut [f32], paying: &mut [f32], gains: &mut [f32], most: f32, temperature: f32) {
    let halvings = 1.0 / temperature;
    let [negligible, overshoot, longest] =
        [tuned!(negligible), tuned!(overshoot), tuned!(longest_step)];
    for ((paid, paying), gain) in paid.iter_mut().zip(paying).zip(gains) {
        let gap = 0.5 * log2((*paying + negligible) / (*paid + negligible));
        let length = lower(lower(overshoot * gap.abs(), gap.abs() + 1.0), longest);
        let room = (most - *gain * 1f32.copysign(gap)) * halvings;
        let step = lower(length, room) * 1f32.copysign(gap);
        *gain += step * temperature;
        *paid = exp2(step);
        *paying = 1.0 / *paid;
    }
}
