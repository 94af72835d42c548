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

use super::cluster::{Choice, Cluster, ROW_WORK, in_knights, total, total_for};
use super::dual::Dual;
use super::pursuit::Belief;
use super::relaxation::Setting;
use super::separator::{self, Separator};
use super::smoother::{Smoother, Smoothing, scaled};
use crate::budget::{Budget, GaveUp};
use crate::certify::{Evidence, Room};
use crate::graph::Graph;
use crate::tuning::tuned;

#[derive(Clone)]
pub(super) struct Tree {
    separators: Vec<Separator>,
    /// In order of falling totals.
    leaves: Vec<Leaf>,
    /// For all leaves together.
    room: Room,
    /// What each choice of a branch costs the checker.
    choice_steps: u64,
    /// Of all clusters, before any choice.
    rows: u64,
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

impl Tree {
    fn bare(clusters: &[Cluster], separators: Vec<Separator>, room: Room) -> Self {
        let choice_steps = clusters.iter().map(|own| own.entries as u64 + CHOICE_STEPS).sum();
        let rows = clusters.iter().map(|own| own.rows.len() as u64).sum();
        Self { separators, leaves: Vec::new(), room, choice_steps, rows }
    }

    /// Only a root, for a stage that has just ended.
    pub fn new(
        graph: &Graph,
        clusters: &[Cluster],
        separators: Vec<Separator>,
        beliefs: &[Belief],
        room: Room,
    ) -> Self {
        let tree = Self::bare(clusters, separators, room);
        let root = tree.leaf(Branch::default(), total(clusters), clusters);
        let outlook = Some(Outlook::new(graph, clusters, beliefs));
        Self { leaves: vec![Leaf { outlook, ..root }], ..tree }
    }

    /// That of an earlier claim, if it fits the room. Its branches' messages become the separators.
    pub fn of(
        claim: &Claim,
        graph: &Graph,
        clusters: &[Cluster],
        room: Room,
        budget: &mut Budget<'_>,
    ) -> Result<Self, GaveUp> {
        let (mut routes, mut blank) = (HashMap::new(), Vec::new());
        let route = |own: &Message| (own.from, own.to, own.cells.clone());
        for message in claim.branches.iter().flat_map(|branch| &branch.messages) {
            routes.entry(route(message)).or_insert_with(|| {
                blank.push(Message { amounts: Vec::new(), ..message.clone() });
                blank.len() - 1
            });
        }
        let separators = blank.iter().map(|own| Separator::of(own, graph)).collect();
        let mut tree = Self::bare(clusters, separators, room);
        for Branch { choices, messages } in &claim.branches {
            let mut branch = Branch { choices: choices.clone(), messages: blank.clone() };
            for message in messages {
                branch.messages[routes[&route(message)]].amounts.clone_from(&message.amounts);
            }
            let clusters = tree.restricted(graph, clusters, choices, budget)?;
            tree.leaves.push(tree.leaf(branch, total_for(claim.bound), &clusters));
        }
        if room.holds(used(&tree.leaves)) { Ok(tree) } else { Err(GaveUp) }
    }

    pub fn bound(&self) -> usize {
        in_knights(self.leaves[0].total)
    }

    pub fn is_split(&self) -> bool {
        self.leaves.len() > 1
    }

    /// For each cell, whether the highest branch leaves room for a knight.
    pub fn likely(&self) -> Option<&Vec<bool>> {
        self.leaves[0].outlook.as_ref().map(|outlook| &outlook.likely)
    }

    /// Splits the highest leaves above `floor`, one with each smoother. Unless there is none to split,
    /// it says whether their halves fit the room.
    pub fn split(
        &mut self,
        setting: &Setting<'_>,
        clusters: &[Cluster],
        floor: usize,
        smoothers: &mut [Smoother],
        budget: &mut Budget<'_>,
    ) -> Result<Option<bool>, GaveUp> {
        let open = self.leaves.iter().take_while(|leaf| leaf.total > total_for(floor));
        let jobs = open.map_while(|leaf| Some((leaf, leaf.next_choices(setting.graph)?)));
        let jobs = Vec::from_iter(jobs.zip(smoothers));
        let replaced = jobs.len();
        let new = budget.spread(jobs, |((leaf, halves), smoother), budget| {
            Vec::from_iter(halves.into_iter().map(|choices| {
                let clusters = self.restricted(setting.graph, clusters, &choices, budget)?;
                let half = Half { parent: &leaf.branch, choices, clusters, floor };
                self.anneal(setting, half, smoother, budget)
            }))
        });
        let new: Vec<Leaf> = new.into_iter().flatten().collect::<Result<_, _>>()?;
        let fits = self.room.holds(used(&self.leaves[replaced..]).plus(used(&new)));
        if fits {
            self.leaves.splice(..replaced, new);
            self.leaves.sort_by_key(|leaf| Reverse(leaf.total));
        }
        Ok((replaced > 0).then_some(fits))
    }

    /// A tree that is only its root adds nothing.
    pub fn added_to(mut evidence: Evidence, tree: Option<Self>) -> Evidence {
        if let Some(tree) = tree.filter(Self::is_split) {
            let (used, bound) = (used(&tree.leaves), tree.bound());
            let mut branches = Vec::from_iter(tree.leaves.into_iter().map(|leaf| leaf.branch));
            branches.iter_mut().for_each(|own| own.messages.retain(|own| !own.amounts.is_empty()));
            branches.sort_by(|a, b| a.choices.cmp(&b.choices));
            evidence.split(branches, used, bound);
        }
        evidence
    }

    fn restricted(
        &self,
        graph: &Graph,
        clusters: &[Cluster],
        choices: &[(u32, bool)],
        budget: &mut Budget<'_>,
    ) -> Result<Vec<Cluster>, GaveUp> {
        budget.charge(ROW_WORK * self.rows)?;
        let choice = |&(cell, is_on)| (graph.number(cell).expect("a cluster has it"), is_on);
        let choices: Vec<Choice> = choices.iter().map(choice).collect();
        let mut clusters = clusters.to_vec();
        clusters.iter_mut().for_each(|cluster| cluster.restrict(&choices, graph));
        Ok(clusters)
    }

    fn anneal(
        &self,
        setting: &Setting<'_>,
        Half { parent, choices, mut clusters, floor }: Half<'_>,
        smoother: &mut Smoother,
        budget: &mut Budget<'_>,
    ) -> Result<Leaf, GaveUp> {
        if clusters.iter().any(|cluster| cluster.rows.is_empty()) {
            return Ok(self.leaf(Branch { choices, messages: Vec::new() }, 0, &clusters));
        }
        let mut dual = Dual::new(&clusters, &self.separators, setting.simd(), budget)?;
        dual.load(&parent.messages);
        dual.pay(&mut clusters, budget)?;
        let inherited = dual.amounts.clone();
        dual.amounts.fill(0);

        let links: usize = separator::links(&clusters, &self.separators).iter().sum();
        // A certificate's branch has good messages already, and lacks only beliefs.
        let is_new = choices.len() > parent.choices.len();
        let (hot, work) = if is_new {
            (tuned!(split_hot), tuned!(split_work))
        } else {
            (tuned!(split_cold), tuned!(resuming_work))
        };
        let smoothing = Smoothing {
            temperatures: scaled(hot..tuned!(split_cold), setting.graph, &clusters),
            work: (work * links as f32) as u64,
            enough: total_for(floor),
        };
        smoother.run(&clusters, &mut dual, &smoothing, budget)?;
        for (amount, inherited) in dual.amounts.iter_mut().zip(inherited) {
            *amount = amount.checked_add(inherited).ok_or(GaveUp)?;
        }
        let messages = dual.payments(&self.separators, setting.graph, 0, budget);
        // Only a branch with no valid placement can have a total below 0.
        let mut leaf = self.leaf(Branch { choices, messages }, smoother.total.max(0), &clusters);
        if leaf.total > smoothing.enough {
            let beliefs = Belief::of_all(&clusters, &smoother.shortlists, 1, budget)?;
            leaf.outlook = Some(Outlook::new(setting.graph, &clusters, &beliefs));
        }
        Ok(leaf)
    }

    fn leaf(&self, branch: Branch, total: i64, clusters: &[Cluster]) -> Leaf {
        let sides = self.separators.iter().flat_map(|separator| separator.clusters);
        let lookups: u64 = sides.map(|side| clusters[side].entries as u64).sum();
        let steps = lookups + self.choice_steps * branch.choices.len() as u64;
        let room = Room::of_branch(&branch).plus(Room::of_steps(steps));
        Leaf { branch, total, room, outlook: None }
    }
}

/// A branch that is yet to be annealed.
struct Half<'h> {
    parent: &'h Branch,
    /// They include those of `parent`.
    choices: Vec<(u32, bool)>,
    /// What the choices leave of them.
    clusters: Vec<Cluster>,
    floor: usize,
}

impl Leaf {
    /// The choices of the branches that take its place, unless it is sure of every cell.
    fn next_choices(&self, graph: &Graph) -> Option<Vec<Vec<(u32, bool)>>> {
        let choices = &self.branch.choices;
        let Some(outlook) = &self.outlook else { return Some(vec![choices.clone()]) };
        let cell = graph.index_on_board(outlook.split?);
        let half = |is_on| [&choices[..], &[(cell, is_on)]].concat();
        (choices.len() < MAX_CELLS).then(|| vec![half(false), half(true)])
    }
}

impl Outlook {
    /// The cell to split on is the one whose knight tells most about the others.
    fn new(graph: &Graph, clusters: &[Cluster], beliefs: &[Belief]) -> Self {
        let (mut likely, mut ties) = (vec![false; graph.len()], BTreeMap::new());
        for (Cluster { cells, .. }, belief) in clusters.iter().zip(beliefs) {
            for (first, chance) in belief.chances().enumerate() {
                likely[cells[first]] = chance > tuned!(likely_weight);
                for (second, &other) in cells.iter().enumerate() {
                    ties.entry((cells[first], other))
                        .or_insert_with(|| belief.covariance(first, second));
                }
            }
        }
        let mut influence = vec![0.0f32; likely.len()];
        ties.into_iter().for_each(|((cell, _), tie)| influence[cell] += tie.abs());
        let unsure = (0..likely.len()).filter(|&cell| influence[cell] > 0.0);
        Self { likely, split: unsure.max_by(|&a, &b| influence[a].total_cmp(&influence[b])) }
    }
}

fn used(leaves: &[Leaf]) -> Room {
    leaves.iter().fold(Room::NONE, |used, leaf| used.plus(leaf.room))
}
