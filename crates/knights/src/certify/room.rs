//! The checker's limits, as the writer of a certificate counts them.

use bivalent_rules::knights::certificate::{
    Branch, Component, FREE_STEPS, MAX_BYTES, MAX_STEPS, Message, STEPS_PER_TERM, Share,
};

/// What a certificate may still take.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Room {
    /// Of clusters and their messages.
    pub bytes: usize,
    /// Branches come only with small tables, which leave them more of the memory.
    pub branch_bytes: usize,
    /// The checker's.
    pub steps: u64,
    /// Those beyond what the shares and amounts allow. Below 0, other evidence may take the rest.
    pub unpaid_steps: i64,
}

impl Room {
    /// A twentieth is spare, so that the file can be read even when saved again with CRLF.
    pub const ALL: Self = Self {
        bytes: MAX_BYTES / 100 * 19,
        branch_bytes: MAX_BYTES / 100 * 76,
        steps: MAX_STEPS,
        unpaid_steps: FREE_STEPS as i64,
    };
    pub const NONE: Self = Self { bytes: 0, branch_bytes: 0, steps: 0, unpaid_steps: 0 };

    /// What a claim takes whose check has these steps.
    pub fn of(Component { clusters, messages, branches, .. }: &Component, steps: u64) -> Self {
        let messages = messages.iter().map(Self::of_message);
        let branches = branches.iter().map(Self::of_branch);
        messages.chain(branches).fold(Self::of_clusters(clusters, steps), Self::plus)
    }

    pub fn of_clusters(clusters: &[Vec<Share>], steps: u64) -> Self {
        let shares = clusters.iter().flatten().map(|share| width(share.cell) + width(share.worth));
        let lines = "component 4000000\n".len() + "cluster\n".len() * clusters.len();
        let text = Self::of_text(lines + shares.clone().sum::<usize>(), shares.count());
        text.plus(Self::of_steps(steps))
    }

    /// Without its steps.
    pub fn of_branch(Branch { choices, messages }: &Branch) -> Self {
        let choices = choices.iter().map(|&(cell, _)| width(cell) + width(0));
        let line = Self::of_text("case\n".len() + choices.sum::<usize>(), 0);
        let text = messages.iter().map(Self::of_message).fold(line, Self::plus);
        Self { bytes: 0, branch_bytes: text.bytes, ..text }
    }

    pub fn of_message(Message { from, to, cells, amounts }: &Message) -> Self {
        let terms = amounts.iter().map(|&(state, amount)| width(state as i64) + width(amount));
        let numbers = [from, to].into_iter().chain(cells).map(|&number| width(number));
        Self::of_text("message\n".len() + numbers.chain(terms).sum::<usize>(), amounts.len())
    }

    /// For text with so many shares and amounts.
    fn of_text(bytes: usize, terms: usize) -> Self {
        Self { bytes, unpaid_steps: -((STEPS_PER_TERM * terms as u64) as i64), ..Self::NONE }
    }

    pub fn of_steps(steps: u64) -> Self {
        Self { steps, unpaid_steps: steps as i64, ..Self::NONE }
    }

    pub fn holds(self, other: Self) -> bool {
        other.bytes <= self.bytes
            && other.branch_bytes <= self.branch_bytes
            && other.steps <= self.steps
            && other.unpaid_steps <= self.unpaid_steps
    }

    pub fn plus(self, Self { bytes, branch_bytes, steps, unpaid_steps }: Self) -> Self {
        Self {
            bytes: self.bytes + bytes,
            branch_bytes: self.branch_bytes + branch_bytes,
            steps: self.steps.saturating_add(steps),
            unpaid_steps: self.unpaid_steps + unpaid_steps,
        }
    }

    pub fn less(self, Self { bytes, branch_bytes, steps, unpaid_steps }: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_sub(bytes),
            branch_bytes: self.branch_bytes.saturating_sub(branch_bytes),
            steps: self.steps.saturating_sub(steps),
            unpaid_steps: self.unpaid_steps - unpaid_steps,
        }
    }
}

/// The characters of a number, with the space or colon before it.
fn width(number: impl Into<i64>) -> usize {
    let number = number.into();
    2 + usize::from(number < 0) + number.unsigned_abs().checked_ilog10().unwrap_or(0) as usize
}
