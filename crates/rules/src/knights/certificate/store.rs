//! A certificate's components in memory. Whatever their shape, they take less than twice their text.

use std::collections::TryReserveError;
use std::ops::Range;

use super::packed::{Packed, pairs, signed, try_push, unsigned};
use super::{Branch, Choice, Component, Message, Share};

/// A cluster, and twice the number of a message that it pays, or 1 more if it is paid.
type Posting = (u32, u32);

/// It is filled in the order of the text, and then [closed](Self::close).
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Store {
    outlines: Vec<Outline>,
    /// Each is its cells, each with its share.
    clusters: Packed,
    /// Each is the number of its first message, then its cells, each with its choice.
    branches: Packed,
    /// Each is its two clusters, the number of its cells, those, and its states, each with its amount.
    messages: Packed,
    /// Two for each message. Those of one component are sorted.
    postings: Vec<Posting>,
    /// The number of shares and amounts.
    pub terms: u64,
}

/// A component's claim, and the numbers of its first cluster, branch and message.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Outline {
    bound: usize,
    firsts: [u32; 3],
}

impl Store {
    pub fn add_component(&mut self, bound: usize) -> Result<(), TryReserveError> {
        let outline = Outline { bound, firsts: self.lengths() };
        try_push(&mut self.outlines, outline)
    }

    pub fn add_cluster(&mut self, shares: &[Share]) -> Result<(), TryReserveError> {
        self.terms += shares.len() as u64;
        self.clusters.push(shares.iter().flat_map(|own| [own.cell.into(), unsigned(own.worth)]))
    }

    pub fn add_branch(&mut self, choices: &[Choice]) -> Result<(), TryReserveError> {
        let choices = choices.iter().flat_map(|&(cell, is_on)| [cell.into(), is_on.into()]);
        self.branches.push([self.messages.len().into()].into_iter().chain(choices))
    }

    pub fn add_message(&mut self, message: &Message) -> Result<(), TryReserveError> {
        let Message { from, to, cells, amounts } = message;
        self.terms += amounts.len() as u64;
        try_push(&mut self.postings, (*from, 2 * self.messages.len()))?;
        try_push(&mut self.postings, (*to, 2 * self.messages.len() + 1))?;
        let route = [*from, *to, cells.len() as u32].into_iter().chain(cells.iter().copied());
        let amounts = amounts.iter().flat_map(|&(state, amount)| [state, unsigned(amount)]);
        self.messages.push(route.map(u64::from).chain(amounts))
    }

    pub fn add(&mut self, component: &Component) -> Result<(), TryReserveError> {
        self.add_component(component.bound)?;
        component.clusters.iter().try_for_each(|cluster| self.add_cluster(cluster))?;
        component.messages.iter().try_for_each(|message| self.add_message(message))?;
        component.branches.iter().try_for_each(|Branch { choices, messages }| {
            self.add_branch(choices)?;
            messages.iter().try_for_each(|message| self.add_message(message))
        })
    }

    pub fn close(&mut self) {
        for index in 0..self.outlines.len() {
            let postings = self.component(index).postings();
            self.postings[postings].sort_unstable();
        }
    }

    pub fn components(&self) -> impl Iterator<Item = Stored<'_>> {
        (0..self.outlines.len()).map(|index| self.component(index))
    }

    fn component(&self, index: usize) -> Stored<'_> {
        let Outline { bound, firsts } = self.outlines[index];
        let ends = self.outlines.get(index + 1).map_or(self.lengths(), |next| next.firsts);
        let [clusters, branches, messages] = [0, 1, 2].map(|kind| firsts[kind]..ends[kind]);
        Stored { store: self, bound, clusters, branches, messages }
    }

    fn lengths(&self) -> [u32; 3] {
        [&self.clusters, &self.branches, &self.messages].map(Packed::len)
    }
}

/// A [`Component`] that unpacks its parts one at a time.
pub struct Stored<'s> {
    store: &'s Store,
    /// The claim.
    pub bound: usize,
    clusters: Range<u32>,
    branches: Range<u32>,
    messages: Range<u32>,
}

impl Stored<'_> {
    /// Its clusters, in order.
    pub fn clusters(&self) -> impl ExactSizeIterator<Item = Vec<Share>> {
        let share = |(cell, worth)| Share { cell: cell as u32, worth: signed(worth) };
        self.clusters.clone().map(move |at| pairs(self.store.clusters.get(at)).map(share).collect())
    }

    /// All of it at once.
    pub fn unpack(&self) -> Component {
        let messages = |numbers: Range<u32>| numbers.map(|number| self.message(number)).collect();
        let branch = |(choices, numbers)| Branch { choices, messages: messages(numbers) };
        Component {
            bound: self.bound,
            clusters: self.clusters().collect(),
            messages: messages(self.common_messages()),
            branches: self.branches().map(branch).collect(),
        }
    }

    /// The numbers of the messages that come before any branch.
    pub(super) fn common_messages(&self) -> Range<u32> {
        self.messages.start..self.first_message(self.branches.start)
    }

    /// The choices of each branch, and the numbers of its messages.
    pub(super) fn branches(&self) -> impl ExactSizeIterator<Item = (Vec<Choice>, Range<u32>)> {
        self.branches.clone().map(|at| {
            let choices = pairs(self.store.branches.get(at).skip(1));
            let choices = choices.map(|(cell, knights)| (cell as u32, knights == 1));
            (choices.collect(), self.first_message(at)..self.first_message(at + 1))
        })
    }

    pub(super) fn message(&self, number: u32) -> Message {
        let mut numbers = self.store.messages.get(number);
        let mut next = || numbers.next().expect("a message begins with its route") as u32;
        let (from, to, length) = (next(), next(), next());
        let cells = (0..length).map(|_| next()).collect();
        let amounts = pairs(numbers).map(|(state, amount)| (state, signed(amount))).collect();
        Message { from, to, cells, amounts }
    }

    /// The highest cluster that a message names.
    pub(super) fn last_party(&self) -> Option<u32> {
        self.store.postings[self.postings()].last().map(|posting| posting.0)
    }

    /// Those of these messages that a cluster is paid, with the sign 1, or pays, with -1.
    pub(super) fn account(
        &self,
        cluster: u32,
        numbers: Range<u32>,
    ) -> impl ExactSizeIterator<Item = (Message, i64)> {
        let postings = &self.store.postings[self.postings()];
        let [start, end] = [numbers.start, numbers.end]
            .map(|number| postings.partition_point(|&own| own < (cluster, 2 * number)));
        let sign = |side| if side % 2 == 1 { 1 } else { -1 };
        postings[start..end].iter().map(move |&(_, side)| (self.message(side / 2), sign(side)))
    }

    fn postings(&self) -> Range<usize> {
        2 * self.messages.start as usize..2 * self.messages.end as usize
    }

    /// Of a branch. Past the last branch, it is the end of the messages.
    fn first_message(&self, branch: u32) -> u32 {
        let first = self.branches.contains(&branch).then(|| self.store.branches.get(branch).next());
        first.flatten().map_or(self.messages.end, |first| first as u32)
    }
}
