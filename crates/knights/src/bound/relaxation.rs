//! The relaxation of one component. Its owner steps it, and asks what it has reached.

use bivalent_rules::Cell;
use bivalent_rules::knights::certificate::{Component as Claim, Message};

use super::branching::Tree;
use super::cluster::{Cluster, in_knights, total};
use super::cover;
use super::lanes::Simd;
use super::pursuit::{self, Belief};
use super::schedule::{Schedule, Stage};
use super::separator::{self, Meetings};
use super::smoother::Smoother;
use super::stage::Plan;
use crate::Backend;
use crate::budget::{Budget, GaveUp};
use crate::certify::{Evidence, Room, UNIT};
use crate::graph::Graph;
use crate::limits::Limits;
use crate::tuning::tuned;

/// The work of a nanosecond on one thread, on the slower of today's processors.
pub(crate) const SPEED: f64 = 3.0;
/// What each cell needs of the memory for links, in links: for its clusters' meetings and beliefs.
const CELL_LINKS: usize = 350;

/// What stays the same throughout a relaxation.
pub(crate) struct Setting<'g> {
    pub graph: &'g Graph,
    /// The component's longer side.
    pub length: usize,
    pub limits: Limits,
    pub backend: Backend,
    pub threads: usize,
    /// Of one step on one thread, for as long as the evidence has room.
    pub most_stage_work: f32,
}

impl Setting<'_> {
    /// The threads that a stage can use.
    pub(super) fn bands(&self) -> usize {
        (self.length / tuned!(thread_band, usize)).clamp(1, self.threads)
    }

    /// Of one window.
    pub(super) fn most_links(&self) -> usize {
        let spare_links = self.limits.links.saturating_sub(CELL_LINKS * self.graph.len());
        // Tables that grow on many threads leave holes in the heap, which take up to a quarter.
        let holes = spare_links / 4 * (self.bands() - 1) / self.bands();
        (spare_links - holes).max(self.limits.links / 6)
    }

    pub(super) fn simd(&self) -> Simd {
        Simd::new(self.backend)
    }
}

pub(crate) struct Relaxation<'g> {
    pub(super) setting: Setting<'g>,
    pub(super) clusters: Vec<Cluster>,
    /// The lowest so far.
    pub(super) bound: usize,
    pub(super) evidence: Option<Evidence>,
    /// For each cell, whether the last beliefs leave room for a knight.
    pub(super) likely: Vec<bool>,
    /// One for each thread.
    pub(super) smoothers: Vec<Smoother>,
    /// Once there is a tree, the clusters stay as they are.
    pub(super) tree: Option<Tree>,
    schedule: Schedule,
}

impl<'g> Relaxation<'g> {
    /// It goes on from `earlier`, a verified claim on the same cells, if it can.
    pub fn new(
        setting: Setting<'g>,
        evidence: Option<Evidence>,
        earlier: Option<&Claim>,
        budget: &mut Budget<'_>,
    ) -> Result<Self, GaveUp> {
        let Setting { graph, limits, threads, .. } = setting;
        let mut new = Self {
            setting,
            clusters: Vec::new(),
            bound: graph.len(),
            evidence,
            likely: vec![true; graph.len()],
            smoothers: (0..threads).map(|_| Smoother::default()).collect(),
            tree: None,
            schedule: Schedule::default(),
        };
        if earlier.map_or(Ok(false), |claim| new.resume(claim, budget))? {
            new.schedule.is_resumed = true;
        } else {
            new.clusters = cover::cover(graph, limits.cluster_entries, budget)?;
        }
        Ok(new)
    }

    /// Takes one stage, or splits one branch on each thread, and says whether another step may follow.
    /// It aims at `floor`, the knights of a known placement. A step that fails keeps what it gained.
    pub fn step(&mut self, floor: usize, budget: &mut Budget<'_>) -> Result<bool, GaveUp> {
        let Some(tree) = &mut self.tree else {
            return Ok(self.bound > floor && self.take_stage(floor, budget)?);
        };
        let Some(fits) =
            tree.split(&self.setting, &self.clusters, floor, &mut self.smoothers, budget)?
        else {
            return Ok(false);
        };
        self.bound = self.bound.min(tree.bound());
        self.evidence.iter_mut().for_each(|own| own.is_full = !fits);
        Ok(fits)
    }

    /// No valid placement has more knights on the component.
    pub fn bound(&self) -> usize {
        self.bound
    }

    /// The cells on which the last beliefs leave no room for a knight.
    pub fn unlikely(&self) -> impl Iterator<Item = Cell> {
        let likely = self.tree.as_ref().and_then(Tree::likely).unwrap_or(&self.likely);
        (0..likely.len())
            .filter(|&cell| !likely[cell])
            .map(|cell| self.setting.graph.on_board(cell))
    }

    /// The bound that the evidence shows, and whether that is full.
    pub fn certified(&self) -> Option<(usize, bool)> {
        let (evidence, tree) = (self.evidence.as_ref()?, self.tree.as_ref());
        let bound = tree.filter(|tree| tree.is_split()).map(Tree::bound).or(evidence.bound())?;
        Some((bound, evidence.is_full))
    }

    /// A copy of the evidence so far.
    pub fn evidence(&self) -> Option<Evidence> {
        Some(Tree::added_to(self.evidence.clone()?, self.tree.clone()))
    }

    pub fn into_evidence(self) -> Option<Evidence> {
        Some(Tree::added_to(self.evidence?, self.tree))
    }

    fn take_stage(&mut self, floor: usize, budget: &mut Budget<'_>) -> Result<bool, GaveUp> {
        let (cells, bands) = (self.setting.graph.len(), self.setting.bands());
        let meetings = separator::meetings(&self.clusters, cells, bands, budget)?;
        let separators = separator::find(&self.clusters, &meetings, bands, budget)?;
        let links = separator::links(&self.clusters, &separators);
        let all_links = links.iter().sum::<usize>().max(1) as f32;
        let gap = (total(&self.clusters) - UNIT * floor as i64) as f32 / UNIT as f32;
        let affordable = budget.affordable() as f32 / all_links;
        let mut stage = self.schedule.stage(gap, cells, all_links, affordable);
        let most = self.setting.most_stage_work * bands as f32 / all_links;
        if self.open_evidence().is_some() && stage.link_work > most {
            (stage.link_work, stage.is_last) = (most, false);
        }
        let Stage { is_last, ends_evidence, is_root, .. } = stage;
        let plan = Plan { stage, separators: &separators, links: &links, floor };
        let beliefs = self.anneal(&plan, budget)?;
        if is_last || self.bound <= floor {
            return Ok(false);
        }
        if let Some(room) = self.room_for_branches().filter(|_| is_root) {
            self.tree =
                Some(Tree::new(self.setting.graph, &self.clusters, separators, &beliefs, room));
            return Ok(true);
        }
        drop(separators);
        // The next stage ends warm, and would spoil the certificate if it happened to fit.
        self.evidence.iter_mut().for_each(|own| own.is_full |= ends_evidence);
        self.grow(&beliefs, &meetings, all_links, budget).map(|()| true)
    }

    /// Lets the clusters take as many more cells as the next stage can afford.
    fn grow(
        &mut self,
        beliefs: &[Belief],
        meetings: &Meetings,
        links: f32,
        budget: &mut Budget<'_>,
    ) -> Result<(), GaveUp> {
        let picks = pursuit::picks(&self.setting, &self.clusters, beliefs, meetings, budget)?;
        let headroom = self.open_evidence().map_or(f32::INFINITY, Evidence::headroom);
        let growth = self.schedule.growth(budget.affordable() as f32 / links, headroom);
        let rows: usize = self.clusters.iter().map(|cluster| cluster.rows.len()).sum();
        let wanted = (tuned!(row_growth) * (growth - 1.0) * rows as f32) as usize;
        let room = wanted.min(self.setting.limits.rows.saturating_sub(rows));
        if 4 * pursuit::grow(&self.setting, &mut self.clusters, &picks, room, budget)? < wanted {
            self.schedule.slow_down();
        }
        Ok(())
    }

    pub(super) fn open_evidence(&self) -> Option<&Evidence> {
        self.evidence.as_ref().filter(|own| !own.is_full)
    }

    /// Branches add to all the messages before them, and full evidence lacks some.
    pub(super) fn room_for_branches(&self) -> Option<Room> {
        match self.evidence {
            Some(_) => self.open_evidence().map(Evidence::room_left),
            None => Some(self.setting.limits.certificate),
        }
    }

    /// Adds messages to the evidence, which bring the clusters to this total.
    pub(super) fn record(&mut self, messages: Vec<Message>, total: i64) {
        let listings = self.clusters.iter().map(|cluster| cluster.listing(self.setting.graph));
        if let Some(evidence) = &mut self.evidence {
            evidence.record(listings.collect(), messages, in_knights(total));
        }
    }
}
