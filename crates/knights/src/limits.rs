//! The sizes of the tables, which keep a solve within its memory.

#[cfg(not(bivalent_contest))]
use crate::certify::Room;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    /// The cells that one tile of the dynamic programme touches.
    pub tile: usize,
    /// The nodes that the dynamic programme may make for one table. Each needs up to about 100 bytes.
    pub nodes: usize,
    /// The tables that it keeps for its way back.
    pub kept_bytes: usize,
    /// The entries of one cluster's table. A `u16` numbers their rows.
    pub cluster_entries: usize,
    /// The rows that all clusters' tables may grow to. Each needs 72 bytes, and its shortlists more.
    pub rows: usize,
    /// The attacks of a component that gets clusters. Its first stage has about 20 rows for each.
    pub attacks: usize,
    /// The links that are annealed together. Each needs about 24 bytes.
    pub links: usize,
    #[cfg(not(bivalent_contest))]
    pub certificate: Room,
}

impl Limits {
    /// For 100 MB.
    pub const DEFAULT: Self = Self {
        nodes: 500_000,
        kept_bytes: 40 << 20,
        rows: 266_666,
        attacks: 20_000,
        links: 2_000_000,
        ..Self::PROVE
    };
    /// For 1024 MB.
    pub const PROVE: Self = Self {
        tile: 20,
        nodes: 4_000_000,
        kept_bytes: 256 << 20,
        cluster_entries: 60_000,
        rows: 2_666_666,
        attacks: 200_000,
        links: 22_000_000,
        #[cfg(not(bivalent_contest))]
        certificate: Room::ALL,
    };
}
