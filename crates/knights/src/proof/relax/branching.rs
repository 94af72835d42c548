//! Branch and bound (Land and Doig, 1960), for a dispute that larger tables no longer settle.
//!
//! The clusters stay as they are. The branch with the highest bound is split on a cell, and each half
//! anneals messages of its own, from those of the whole.
//!
//! Invariant: the leaves are those of a binary tree, so every valid placement is in one of them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use bivalent_rules::knights::certificate::{
    Branch, CHOICE_STEPS, Component as Claim, MAX_CELLS, Message,
};

use super::cluster::{Choice, Cluster, ROW_WORK};
use super::dual::Dual;
use super::evidence;
use super::pursuit::Belief;
use super::separator::Separator;
use super::smoother::{Smoother, Smoothing};
use super::{Relaxation, Room, Simd, UNIT, in_knights, total, windows};
use crate::budget::{Budget, GaveUp};
use crate::proof::graph::Graph;
use crate::proof::tuning::{BRANCH_COLD, BRANCH_HOT, BRANCH_WORK, LIKELY, RESUMING_WORK};

/// What the clusters come from.
pub(super) enum Start<'s> {
    /// A stage that has just ended.
    Stage(Vec<Separator>, Vec<Belief>),
    /// A certificate's claim that has branches.
    Branches(&'s Claim),
}

#[derive(Clone)]
struct Leaf {
    /// It has one message for each separator, or none at all.
    branch: Branch,
    /// The sum of each cluster's best value, or more.
    total: i64,
    room: Room,
    /// An open branch has one once it has been annealed.
    outlook: Option<Outlook>,
}

/// What the beliefs of a branch say.
#[derive(Clone)]
struct Outlook {
    /// For each cell, whether they leave room for a knight.
    likely: Vec<bool>,
    /// There is none if they are sure of every cell.
    split: Option<usize>,
}

/// What all branches share.
struct Root<'r> {
    graph: &'r Graph,
    /// Of the cells, by their names in a certificate.
    numbers: HashMap<u32, usize>,
    clusters: &'r [Cluster],
    separators: Vec<Separator>,
    simd: Simd,
}

impl Relaxation<'_> {
    /// Splits branches until the placement is proved the best, or the budget or the room ends.
    pub(super) fn branch(
        &mut self,
        clusters: &[Cluster],
        start: Start<'_>,
        budget: &mut Budget<'_>,
    ) -> Result<(), GaveUp> {
        // Branches add to all the messages before them, and full evidence lacks some.
        self.evidence.take_if(|own| own.is_full);
        let room = self.evidence.as_ref().map_or(self.limits.certificate, |own| own.room_left());
        let (graph, simd) = (self.graph, self.simd);
        let (numbers, separators) = (graph.numbers(), Vec::new());
        let mut root = Root { graph, numbers, clusters, separators, simd };
        let mut leaves = match start {
            Start::Branches(claim) => root.take_up(claim, budget)?,
            Start::Stage(separators, beliefs) => {
                root.separators = separators;
                let whole = root.leaf(Branch::default(), total(clusters), clusters);
                vec![Leaf { outlook: Some(root.outlook(&beliefs)), ..whole }]
            }
        };
        let ending = self.grow_tree(&root, &mut leaves, room, budget);
        if let Some((likely, highest)) = self.likely.as_mut().zip(leaves[0].outlook.as_ref()) {
            likely.copy_from_slice(&highest.likely);
        }
        if let Some(evidence) = self.evidence.as_mut().filter(|_| room.holds(used(leaves.iter()))) {
            record(leaves, evidence);
        }
        ending
    }

    /// It keeps the leaves in order of falling totals.
    fn grow_tree(
        &mut self,
        root: &Root<'_>,
        leaves: &mut Vec<Leaf>,
        room: Room,
        budget: &mut Budget<'_>,
    ) -> Result<(), GaveUp> {
        loop {
            let threads = self.hear_of_search(budget);
            let (floor, open) = (self.floor, leaves.iter().take(threads));
            let open = open.take_while(|leaf| in_knights(leaf.total) > floor);
            let jobs = open.map_while(|leaf| Some((leaf, root.next_choices(leaf)?)));
            let jobs = Vec::from_iter(jobs.zip(self.smoothers.iter_mut()));
            let replaced = jobs.len();
            if replaced == 0 {
                return Ok(());
            }
            let new = budget.spread(jobs, |((leaf, halves), smoother), budget| {
                let anneal = |choices| root.anneal(leaf, choices, floor, smoother, budget);
                halves.into_iter().map(anneal).collect::<Result<Vec<_>, _>>()
            });
            let new: Vec<Vec<Leaf>> = new.into_iter().collect::<Result<_, _>>()?;
            let new = Vec::from_iter(new.into_iter().flatten());
            if !room.holds(used(leaves[replaced..].iter().chain(&new))) {
                self.evidence.iter_mut().for_each(|own| own.is_full = true);
                return Ok(());
            }
            leaves.splice(..replaced, new);
            leaves.sort_by_key(|leaf| Reverse(leaf.total));
            let bound = self.tighten_to(leaves[0].total);
            if let Some((keep, evidence)) = self.keep.zip(self.evidence.as_deref()) {
                keep(bound, false, &|| {
                    let mut copy = evidence.clone();
                    record(leaves.clone(), &mut copy);
                    copy
                });
            }
        }
    }
}

impl Root<'_> {
    /// The leaves of an earlier claim. Their messages become the separators.
    fn take_up(&mut self, claim: &Claim, budget: &mut Budget<'_>) -> Result<Vec<Leaf>, GaveUp> {
        let (mut routes, mut blank) = (HashMap::new(), Vec::new());
        let route = |own: &Message| (own.from, own.to, own.cells.clone());
        for message in claim.branches.iter().flat_map(|branch| &branch.messages) {
            routes.entry(route(message)).or_insert_with(|| {
                blank.push(Message { amounts: Vec::new(), ..message.clone() });
                blank.len() - 1
            });
        }
        self.separators = blank.iter().map(|own| Separator::of(own, &self.numbers)).collect();
        Result::from_iter(claim.branches.iter().map(|Branch { choices, messages }| {
            let mut branch = Branch { choices: choices.clone(), messages: blank.clone() };
            for message in messages {
                branch.messages[routes[&route(message)]].amounts.clone_from(&message.amounts);
            }
            let clusters = self.restricted(choices, budget)?;
            let bound = claim.bound.min(self.graph.len()) as i64;
            Ok(self.leaf(branch, UNIT * (bound + 1) - 1, &clusters))
        }))
    }

    /// The choices of the branches that take the place of a leaf, unless it is sure of every cell.
    fn next_choices(&self, Leaf { branch, outlook, .. }: &Leaf) -> Option<Vec<Vec<(u32, bool)>>> {
        let Some(outlook) = outlook else { return Some(vec![branch.choices.clone()]) };
        let cell = self.graph.index_on_board(outlook.split?);
        let half = |is_on| [&branch.choices[..], &[(cell, is_on)]].concat();
        (branch.choices.len() < MAX_CELLS).then(|| vec![half(false), half(true)])
    }

    fn restricted(
        &self,
        choices: &[(u32, bool)],
        budget: &mut Budget<'_>,
    ) -> Result<Vec<Cluster>, GaveUp> {
        let rows: usize = self.clusters.iter().map(|cluster| cluster.rows.len()).sum();
        budget.charge(ROW_WORK * rows as u64)?;
        let choices: Vec<Choice> =
            choices.iter().map(|(cell, is_on)| (self.numbers[cell], *is_on)).collect();
        let mut clusters = self.clusters.to_vec();
        clusters.iter_mut().for_each(|cluster| cluster.restrict(&choices, self.graph));
        Ok(clusters)
    }

    /// The leaf of these choices, which include those of `parent`.
    fn anneal(
        &self,
        parent: &Leaf,
        choices: Vec<(u32, bool)>,
        floor: usize,
        smoother: &mut Smoother,
        budget: &mut Budget<'_>,
    ) -> Result<Leaf, GaveUp> {
        let mut clusters = self.restricted(&choices, budget)?;
        if clusters.iter().any(|cluster| cluster.rows.is_empty()) {
            return Ok(self.leaf(Branch { choices, messages: Vec::new() }, 0, &clusters));
        }
        let mut dual = Dual::new(&clusters, self.separators.clone(), self.simd, budget)?;
        dual.load(parent.branch.messages.iter().map(|own| &own.amounts[..]));
        dual.pay(&mut clusters, budget)?;
        let inherited = dual.amounts.clone();
        dual.amounts.fill(0);

        let links: usize = windows::links(&clusters, &self.separators).iter().sum();
        let scale = self.graph.len() as f32 / clusters.len() as f32;
        // A certificate's branch has good messages already, and lacks only beliefs.
        let is_new = choices.len() > parent.branch.choices.len();
        let (hot, work) =
            if is_new { (BRANCH_HOT, BRANCH_WORK) } else { (BRANCH_COLD, RESUMING_WORK) };
        let smoothing = Smoothing {
            temperatures: scale * hot..scale * BRANCH_COLD,
            work: (work * links as f32) as u64,
        };
        let is_enough = |total| in_knights(total) <= floor;
        smoother.run(&clusters, &mut dual, &smoothing, is_enough, budget)?;
        for (amount, inherited) in dual.amounts.iter_mut().zip(inherited) {
            *amount = amount.checked_add(inherited).ok_or(GaveUp)?;
        }
        budget.charge(evidence::STATE_WORK * dual.amounts.len() as u64)?;
        let messages = evidence::payments(self.graph, 0, &dual).into_iter();
        let messages =
            messages.map(|((from, to, cells), amounts)| Message { from, to, cells, amounts });
        let branch = Branch { choices, messages: messages.collect() };

        let mut leaf = self.leaf(branch, smoother.total, &clusters);
        if !is_enough(leaf.total) {
            let belief = |(at, own)| Belief::new(own, &smoother.shortlists, at, budget);
            let beliefs: Vec<_> =
                clusters.iter().enumerate().map(belief).collect::<Result<_, _>>()?;
            leaf.outlook = Some(self.outlook(&beliefs));
        }
        Ok(leaf)
    }

    /// The cell to split on is the one whose knight tells most about the others.
    fn outlook(&self, beliefs: &[Belief]) -> Outlook {
        let (mut likely, mut ties) = (vec![false; self.graph.len()], BTreeMap::new());
        for (Cluster { cells, .. }, belief) in self.clusters.iter().zip(beliefs) {
            for (first, chance) in belief.chances().enumerate() {
                likely[cells[first]] = chance > LIKELY;
                for (second, &other) in cells.iter().enumerate() {
                    ties.entry((cells[first], other))
                        .or_insert_with(|| belief.covariance(first, second));
                }
            }
        }
        let mut influence = vec![0.0f32; likely.len()];
        ties.into_iter().for_each(|((cell, _), tie)| influence[cell] += tie.abs());
        let unsure = (0..likely.len()).filter(|&cell| influence[cell] > 0.0);
        Outlook { likely, split: unsure.max_by(|&a, &b| influence[a].total_cmp(&influence[b])) }
    }

    fn leaf(&self, branch: Branch, total: i64, clusters: &[Cluster]) -> Leaf {
        let sides = self.separators.iter().flat_map(|separator| separator.clusters);
        let lookups: u64 = sides.map(|side| clusters[side].entries as u64).sum();
        let states: u64 = self.clusters.iter().map(|own| own.entries as u64 + CHOICE_STEPS).sum();
        let steps = lookups + states * branch.choices.len() as u64;
        let room = Room::of_branch(&branch).plus(Room::of_steps(steps));
        Leaf { branch, total, room, outlook: None }
    }
}

fn used<'l>(leaves: impl Iterator<Item = &'l Leaf>) -> Room {
    leaves.fold(Room::NONE, |used, leaf| used.plus(leaf.room))
}

/// A tree that is only its root adds nothing.
fn record(leaves: Vec<Leaf>, evidence: &mut evidence::Evidence) {
    if leaves.len() == 1 {
        return;
    }
    let (used, bound) = (used(leaves.iter()), in_knights(leaves[0].total));
    let mut branches = Vec::from_iter(leaves.into_iter().map(|leaf| leaf.branch));
    branches.iter_mut().for_each(|branch| branch.messages.retain(|own| !own.amounts.is_empty()));
    branches.sort_by(|a, b| a.choices.cmp(&b.choices));
    evidence.split(branches, used, bound);
}
