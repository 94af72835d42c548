//! Takes a relaxation up where a certificate left it: the same clusters, with its messages paid.
//!
//! Invariant: the claim has been verified, so its shares make up each knight, and its messages are
//! between clusters that hold their cells.

use std::collections::HashSet;

use bivalent_rules::knights::certificate::{Branch, Component as Claim, Message};

use super::branching::Tree;
use super::cluster::{Cluster, ROW_WORK, total};
use super::dual::Dual;
use super::packing::pack;
use super::relaxation::{Relaxation, Setting};
use super::separator::{self, Separator};
use crate::budget::{Budget, GaveUp};
use crate::certify::UNIT;
use crate::graph::Graph;

impl Relaxation<'_> {
    /// Says whether it could: a claim may have clusters that a relaxation would never make.
    pub(super) fn resume(
        &mut self,
        claim: &Claim,
        budget: &mut Budget<'_>,
    ) -> Result<bool, GaveUp> {
        let Setting { graph, limits, .. } = self.setting;
        if !is_usual(claim, graph) {
            return Ok(false);
        }
        let mut rows = 0;
        for shares in &claim.clusters {
            let mut cluster = Cluster::empty();
            for cell in shares.iter().map(|share| graph.number(share.cell)) {
                budget.charge(ROW_WORK * cluster.rows.len() as u64)?;
                if !cell.is_some_and(|cell| cluster.try_add(cell, graph, limits.cluster_entries)) {
                    return Ok(false);
                }
            }
            cluster.set_shares(|place, _| shares[place].worth);
            pack(&mut cluster, budget)?;
            rows += cluster.rows.len();
            // The first clusters of a large component have more rows than growth may reach.
            if shares.is_empty() || rows > 3 * limits.rows {
                return Ok(false);
            }
            self.clusters.push(cluster);
        }

        // Only all the messages together are sure to allow the checker its steps.
        let (mut messages, mut payments) = (&claim.messages[..], Vec::new());
        while !messages.is_empty() {
            let mut links = 0;
            let window = messages.iter().take_while(|Message { from, to, .. }| {
                let has_room = links == 0 || links < self.setting.most_links();
                links +=
                    self.clusters[*from as usize].links() + self.clusters[*to as usize].links();
                has_room
            });
            let separators = Vec::from_iter(window.map(|message| Separator::of(message, graph)));
            let mut dual = Dual::new(&self.clusters, &separators, self.setting.simd(), budget)?;
            dual.load(messages);
            dual.pay(&mut self.clusters, budget)?;
            payments.append(&mut dual.payments(&separators, graph, 0, budget));
            messages = &messages[separators.len()..];
        }
        self.record(payments, total(&self.clusters));
        if !claim.branches.is_empty() {
            let room = self.room_for_branches().ok_or(GaveUp)?;
            self.tree = Some(Tree::of(claim, graph, &self.clusters, room, budget)?);
        }
        Ok(true)
    }
}

/// Whether its shares, messages and choices are of the kinds that a relaxation makes.
fn is_usual(claim: &Claim, graph: &Graph) -> bool {
    let is_usual = |own: &Message| own.from != own.to && own.cells.len() <= separator::MOST_CELLS;
    let is_usual_branch = |Branch { choices, messages }: &Branch| {
        let routes = messages.iter().map(|own| (own.from, own.to, &own.cells));
        HashSet::<_>::from_iter(routes).len() == messages.len()
            && messages.iter().all(is_usual)
            && choices.iter().all(|&(cell, _)| graph.number(cell).is_some())
    };
    claim.messages.iter().all(is_usual)
        && claim.branches.iter().all(is_usual_branch)
        && claim.clusters.iter().flatten().all(|share| (0..=UNIT).contains(&share.worth.into()))
}
