//! Takes a relaxation up where a certificate left it: the same clusters, with its messages paid.
//!
//! Invariant: the claim has been verified, so its shares make up each knight, and its messages are
//! between clusters that hold their cells.

use std::collections::HashSet;

use bivalent_rules::knights::certificate::{Branch, Component as Claim, Message};

use super::cluster::{Cluster, ROW_WORK};
use super::dual::Dual;
use super::packing::pack;
use super::separator::{self, Separator};
use super::{Relaxation, SIDE_LINKS, UNIT, evidence, in_knights, total};
use crate::budget::{Budget, GaveUp};

impl Relaxation<'_> {
    /// The clusters of `claim`, unless it has some that the relaxation would never make.
    pub(super) fn resume(
        &mut self,
        claim: &Claim,
        most_links: usize,
        budget: &mut Budget<'_>,
    ) -> Result<Option<Vec<Cluster>>, GaveUp> {
        let graph = self.graph;
        let is_usual =
            |own: &Message| own.from != own.to && own.cells.len() <= separator::MOST_CELLS;
        let numbers = graph.numbers();
        let is_usual_branch = |Branch { choices, messages }: &Branch| {
            let routes =
                HashSet::<_>::from_iter(messages.iter().map(|own| (own.from, own.to, &own.cells)));
            routes.len() == messages.len()
                && messages.iter().all(is_usual)
                && choices.iter().all(|(cell, _)| numbers.contains_key(cell))
        };
        let mut worths = claim.clusters.iter().flatten().map(|share| i64::from(share.worth));
        if !(claim.messages.iter().all(is_usual)
            && claim.branches.iter().all(is_usual_branch)
            && worths.all(|worth| (0..=UNIT).contains(&worth)))
        {
            return Ok(None);
        }
        let (mut clusters, mut rows) = (Vec::new(), 0);
        for shares in &claim.clusters {
            let mut cluster = Cluster::empty();
            for share in shares {
                budget.charge(ROW_WORK * cluster.rows.len() as u64)?;
                if !cluster.try_add(numbers[&share.cell], graph, self.limits.cluster_entries) {
                    return Ok(None);
                }
            }
            cluster.set_shares(|place, _| shares[place].worth);
            pack(&mut cluster, budget)?;
            rows += cluster.rows.len();
            if shares.is_empty() || rows > 2 * self.limits.rows {
                return Ok(None);
            }
            clusters.push(cluster);
        }

        // Only all the messages together are sure to allow the checker its steps.
        let (mut messages, mut payments) = (&claim.messages[..], Vec::new());
        while !messages.is_empty() {
            let (mut separators, mut links) = (Vec::new(), 0);
            for message in messages {
                let separator = Separator::of(message, &numbers);
                let sides = separator.clusters;
                separators.push(separator);
                links +=
                    sides.map(|side| clusters[side].rows.len() + SIDE_LINKS).iter().sum::<usize>();
                if links >= most_links {
                    break;
                }
            }
            let stored;
            (stored, messages) = messages.split_at(separators.len());
            let mut dual = Dual::new(&clusters, separators, self.simd, budget)?;
            dual.load(stored.iter().map(|own| &own.amounts[..]));
            dual.pay(&mut clusters, budget)?;
            payments.append(&mut evidence::payments(graph, 0, &dual));
            budget.charge(evidence::STATE_WORK * dual.amounts.len() as u64)?;
        }
        if let Some(evidence) = &mut self.evidence {
            evidence.record(graph, &clusters, payments, in_knights(total(&clusters)));
        }
        Ok(Some(clusters))
    }
}
