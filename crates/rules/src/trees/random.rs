//! SplitMix64. It is kept here so that a seed names the same file in every release.

use std::ops::RangeInclusive;

pub(super) struct Random(pub u64);

impl Random {
    fn next(&mut self) -> u64 {
        // The step is 2^64 over the golden ratio. It and the rest are the published constants.
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        let count = (range.end() - range.start()) as u64 + 1;
        range.start() + (self.next() % count) as usize
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        // The top 53 bits, which an f64 holds exactly.
        ((self.next() >> 11) as f64) < probability * (1u64 << 53) as f64
    }
}
