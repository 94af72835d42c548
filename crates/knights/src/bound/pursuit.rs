//! Cluster pursuit (after Sontag, Meltzer, Globerson, Jaakkola and Weiss, 2008): clusters grow where
//! that cuts off the relaxation's present solution. No error here can make a bound false.
//!
//! The weights of a cluster's entries are its *belief*. Take an entry that a cluster believes in,
//! and a cell outside it. One neighbour may believe that this entry goes only with a knight on the
//! cell, and another that it goes only with none. That is a *conflict*: no placement does both, but
//! the relaxation cannot see it until the cluster holds the cell.

use std::ops::Range;

use super::cluster::{Cluster, MOST_CELLS, ROW_WORK};
use super::lanes::LANES;
use super::packing::pack;
use super::relaxation::Setting;
use super::separator::Meetings;
use super::shortlist::Shortlists;
use crate::bits::ones;
use crate::budget::{Budget, GaveUp};
use crate::tuning::tuned;

/// A belief is kept as this many entries, drawn by weight.
const DRAWS: usize = 128;
/// This many of them are tried against the neighbours.
const PROBES: usize = 16;
const CELL_WORK: u64 = 12;
const DRAW_WORK: u64 = 10;

/// A sample of one cluster's belief.
pub(super) struct Belief {
    /// For each cell, the draws with a knight on it.
    knights: Vec<u128>,
    /// Distinct entries, each with the number of probes that drew it.
    probes: Vec<(u32, f32)>,
}

impl Belief {
    pub fn of_all(
        clusters: &[Cluster],
        shortlists: &Shortlists,
        threads: usize,
        budget: &mut Budget<'_>,
    ) -> Result<Vec<Self>, GaveUp> {
        budget.spread_over(clusters.len(), threads, |own, budget| {
            own.map(|index| Self::new(&clusters[index], shortlists, index, budget)).collect()
        })
    }

    /// Draws at even steps of the total weight: systematic sampling, which needs no random numbers.
    fn new(
        cluster: &Cluster,
        shortlists: &Shortlists,
        index: usize,
        budget: &mut Budget<'_>,
    ) -> Result<Self, GaveUp> {
        let own = shortlists.of(index);
        let (rows, weights) = (&shortlists.rows[own.clone()], &shortlists.weights[own]);
        budget.charge(DRAW_WORK * (LANES * rows.len() + DRAWS * cluster.cells.len()) as u64)?;
        let sums: Vec<f32> = weights.iter().map(|row| row.0.iter().sum()).collect();
        let step = sums.iter().sum::<f32>() / DRAWS as f32;
        let draws_within = |weight: f32| DRAWS.min((weight / step + 0.5) as usize);
        let mut belief = Self { knights: vec![0; cluster.cells.len()], probes: Vec::new() };
        let (mut drawn, mut passed) = (0, 0.0);
        for ((listed, weights), sum) in rows.iter().zip(weights).zip(sums) {
            let mut reached = passed;
            passed += sum;
            if draws_within(passed) <= drawn {
                continue;
            }
            for lane in ones(listed.heavy_lanes) {
                reached += weights.0[lane];
                let end = draws_within(reached);
                if end > drawn {
                    belief.draw(
                        cluster.rows[usize::from(listed.row)].knights | lane as u32,
                        drawn..end,
                    );
                    drawn = end;
                }
            }
        }
        Ok(belief)
    }

    /// For each of the cluster's cells, the chance of a knight.
    pub fn chances(&self) -> impl Iterator<Item = f32> {
        self.knights.iter().map(|&draws| chance(draws))
    }

    /// Of the knights on two of the cluster's cells.
    pub fn covariance(&self, first: usize, second: usize) -> f32 {
        let (first, second) = (self.knights[first], self.knights[second]);
        chance(first & second) - chance(first) * chance(second)
    }

    fn draw(&mut self, entry: u32, draws: Range<usize>) {
        let bits = u128::MAX >> (DRAWS - draws.len()) << draws.start;
        ones(entry).for_each(|bit| self.knights[bit] |= bits);
        let probes_before = |draw: usize| (draw + DRAWS / PROBES / 2) / (DRAWS / PROBES);
        let probes = probes_before(draws.end) - probes_before(draws.start);
        self.probes.extend((probes > 0).then_some((entry, probes as f32)));
    }
}

fn chance(draws: u128) -> f32 {
    draws.count_ones() as f32 / DRAWS as f32
}

pub(super) struct Pick {
    cluster: usize,
    cell: usize,
    /// The gain for each new row.
    priority: f32,
}

/// Takes picks until the tables have `room` more rows. It returns how many they gained.
pub(super) fn grow(
    setting: &Setting<'_>,
    clusters: &mut [Cluster],
    mut picks: &[Pick],
    room: usize,
    budget: &mut Budget<'_>,
) -> Result<usize, GaveUp> {
    let mut gained = 0;
    while gained < room && !picks.is_empty() {
        // A pick at most doubles its table, so these can all be taken, in any order of clusters.
        let (mut cells, mut rows) = (vec![Vec::new(); clusters.len()], 0);
        while let Some(pick) = picks.split_off_first() {
            rows += clusters[pick.cluster].rows.len() << cells[pick.cluster].len();
            cells[pick.cluster].push(pick.cell);
            if gained + rows >= room {
                break;
            }
        }
        let each = clusters.len().div_ceil(setting.bands());
        let jobs = clusters.chunks_mut(each).zip(cells.chunks(each)).collect();
        let gains = budget.spread(jobs, |(clusters, cells), budget| {
            let mut gained = 0;
            for (cluster, cells) in clusters.iter_mut().zip(cells) {
                let before = cluster.rows.len();
                for &cell in cells {
                    budget.charge(ROW_WORK * cluster.rows.len() as u64)?;
                    if cluster.try_add(cell, setting.graph, setting.limits.cluster_entries) {
                        pack(cluster, budget)?;
                    }
                }
                gained += cluster.rows.len().saturating_sub(before);
            }
            Ok(gained)
        });
        gained += gains.into_iter().sum::<Result<usize, GaveUp>>()?;
    }
    Ok(gained)
}

/// For each probe, how sure some neighbour is of no knight on a cell, and of a knight: 0 to 1.
type Verdicts = [[f32; 2]; PROBES];

/// For each cluster, the few cells that it would do best to take. The best of all come first.
pub(super) fn picks(
    setting: &Setting<'_>,
    clusters: &[Cluster],
    beliefs: &[Belief],
    meetings: &Meetings,
    budget: &mut Budget<'_>,
) -> Result<Vec<Pick>, GaveUp> {
    let mut picks = budget.spread_over(clusters.len(), setting.bands(), |own, budget| {
        setting.simd().run(
            #[inline(always)]
            || picks_of(own, clusters, beliefs, meetings, setting.graph.len(), budget),
        )
    })?;
    picks.sort_by(|a, b| b.priority.total_cmp(&a.priority));
    Ok(picks)
}

#[inline(always)]
fn picks_of(
    own: Range<usize>,
    clusters: &[Cluster],
    beliefs: &[Belief],
    meetings: &Meetings,
    cells: usize,
    budget: &mut Budget<'_>,
) -> Result<Vec<Pick>, GaveUp> {
    let mut slots = vec![usize::MAX; cells];
    let (mut picks, doubt) = (Vec::new(), tuned!(doubt));
    for index in own {
        let (cluster, belief, meetings) = (&clusters[index], &beliefs[index], &meetings[index]);
        // A cluster that is sure of one entry agrees with all its neighbours.
        if belief.probes.len() <= 1 || cluster.cells.len() == MOST_CELLS {
            continue;
        }
        let mut outside: Vec<(usize, Verdicts)> = Vec::new();
        cluster.cells.iter().enumerate().for_each(|(bit, &cell)| slots[cell] = bit);
        for &(other, _) in meetings.iter().filter(|meeting| meeting.1.count_ones() >= 2) {
            let theirs =
                clusters[other as usize].cells.iter().zip(&beliefs[other as usize].knights);
            budget.charge(CELL_WORK * (theirs.len() * belief.probes.len()) as u64)?;
            // For each probe, the neighbour's draws that agree with it on the cells of both.
            let mut matches = [u128::MAX; PROBES];
            for (&cell, &knights) in theirs.clone().filter(|(cell, _)| slots[**cell] < MOST_CELLS) {
                for (matches, (entry, _)) in matches.iter_mut().zip(&belief.probes) {
                    *matches &= if entry >> slots[cell] & 1 != 0 { knights } else { !knights };
                }
            }
            let matches = &matches[..belief.probes.len()];
            let mut sureness = [0.0; PROBES];
            for (sureness, draws) in sureness.iter_mut().zip(matches) {
                let draws = draws.count_ones() as f32;
                *sureness = draws / (draws + doubt);
            }
            for (&cell, &knights) in theirs {
                if slots[cell] == usize::MAX {
                    slots[cell] = MOST_CELLS + outside.len();
                    outside.push((cell, Verdicts::default()));
                }
                let Some(slot) = slots[cell].checked_sub(MOST_CELLS) else { continue };
                for (([off, on], draws), sure) in
                    outside[slot].1.iter_mut().zip(matches).zip(sureness)
                {
                    *off = off.max(if draws & knights == 0 { sure } else { 0.0 });
                    *on = on.max(if draws & !knights == 0 { sure } else { 0.0 });
                }
            }
        }
        cluster.cells.iter().for_each(|&cell| slots[cell] = usize::MAX);
        let mut scores = Vec::new();
        for (cell, verdicts) in outside {
            slots[cell] = usize::MAX;
            let total = |term: fn(f32, f32) -> f32| -> f32 {
                let probes = verdicts.iter().zip(&belief.probes);
                probes.map(|(&[off, on], (_, count))| term(off, on) * count).sum()
            };
            // A cell that follows from the cluster's entries may lead to a conflict one cell on.
            let follows = total(|off, _| off).min(total(|_, on| on));
            scores.push((cell, total(|off, on| off * on) + tuned!(forced_score) * follows));
        }
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        scores.truncate(tuned!(most_picks, usize));
        scores.retain(|score| score.1 > 0.0);
        let mut weight = 1.0 / cluster.rows.len() as f32;
        for (cell, score) in scores {
            picks.push(Pick { cluster: index, cell, priority: score * weight });
            weight *= tuned!(rank_discount);
        }
    }
    Ok(picks)
}
