//! Evidence for a bound on a board's knights: a solution of a Lagrangian dual, in whole numbers.
//!
//! `docs/formats.md` gives the format, and `docs/proofs.md` says why a certificate that verifies is right.

mod packed;
mod store;
mod text;
mod verify;

use store::Store;
pub use store::Stored;
pub use verify::{Refutation, steps_of_components, verify};

/// The first word of a certificate's text.
pub const MAGIC: &str = "bivalent-certificate";
/// The most bytes of a certificate's text.
pub const MAX_BYTES: usize = 500_000_000;
/// The most bytes of one line: enough for a message with an amount for each of [`MAX_STATES`].
const MAX_LINE_BYTES: usize = 40_000_000;
/// The most cells of a cluster, a message or a branch: a state is a `u64`.
pub const MAX_CELLS: usize = 64;
/// The most states of a cluster, and of its first few cells. It bounds a checker's memory.
pub const MAX_STATES: usize = 1 << 20;
/// The most states that a checker lists or looks up in all. It bounds its time.
pub const MAX_STEPS: u64 = 10_000_000_000;
/// What each choice of a branch costs each cluster, beside a step for each state.
pub const CHOICE_STEPS: u64 = 100;
/// The steps that even the shortest certificate may take: enough for a cluster of [`MAX_STATES`].
pub const FREE_STEPS: u64 = 10_000_000;
/// The steps that each share and each amount adds, so that a short file cannot keep a checker busy.
pub const STEPS_PER_TERM: u64 = 2000;

/// Evidence that no valid placement on some board has more than a number of knights.
///
/// It displays as, and parses from, the text of a certificate's file. It says nothing until
/// [`verify`] has accepted it.
#[derive(Clone, PartialEq, Eq)]
pub struct Certificate {
    height: usize,
    width: usize,
    /// The worth of one knight, in the units of shares and amounts. Above 0.
    unit: i32,
    store: Store,
    bound: usize,
}

/// A claim that some cells hold at most `bound` knights, and its evidence.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Component {
    /// The claim.
    pub bound: usize,
    /// Sets of cells that may overlap. Together they are the cells of the claim.
    pub clusters: Vec<Vec<Share>>,
    /// What the clusters pay each other.
    pub messages: Vec<Message>,
    /// The leaves of a tree of choices, from left to right. The claim must hold in each, if there are any.
    pub branches: Vec<Branch>,
}

/// The placements that agree with some choices, and more evidence for those alone.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Branch {
    /// From the tree's root down, on distinct cells.
    pub choices: Vec<Choice>,
    /// What the clusters pay each other beside the component's messages.
    pub messages: Vec<Message>,
}

/// A cell, and whether a knight stands there.
pub type Choice = (u32, bool);

/// A cell of a cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Share {
    /// Its row times the board's width, plus its column, both from 0.
    pub cell: u32,
    /// What the cluster earns for a knight there.
    pub worth: i32,
}

/// What one cluster pays another, by the knights on cells that both hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    /// The cluster that pays, counted from 0 within the component.
    pub from: u32,
    /// The cluster that is paid.
    pub to: u32,
    /// Bit `k` of a state says whether a knight stands on `cells[k]`.
    pub cells: Vec<u32>,
    /// States in rising order, each with its amount. Any other state has the amount 0.
    pub amounts: Vec<(u64, i32)>,
}

impl Certificate {
    /// For Bivalent's own crates.
    #[doc(hidden)]
    pub fn new<'c>(
        board: &super::Board,
        unit: i32,
        components: impl Iterator<Item = &'c Component>,
        bound: usize,
    ) -> Self {
        let mut store = Store::default();
        components.for_each(|own| store.add(own).expect("there is memory for a smaller copy"));
        store.close();
        Self { height: board.height(), width: board.width(), unit, store, bound }
    }

    /// The unit and the components, for Bivalent's own crates.
    #[doc(hidden)]
    pub fn parts(&self) -> (i32, impl Iterator<Item = Stored<'_>>) {
        (self.unit, self.store.components())
    }

    /// The bound that it claims.
    pub fn bound(&self) -> usize {
        self.bound
    }

    /// The most steps that its check may take.
    fn allowed_steps(&self) -> u64 {
        MAX_STEPS.min(FREE_STEPS + STEPS_PER_TERM * self.store.terms)
    }
}

/// Leaves out the evidence, which may be millions of numbers.
impl std::fmt::Debug for Certificate {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Certificate").field("bound", &self.bound).finish_non_exhaustive()
    }
}
