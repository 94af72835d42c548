//! Biased coins for the annealer: tables of random bits, one for each chance on a fixed ladder.
//! A step reads a table at a random offset, so the noise belongs to cells, whatever the back end.

use std::sync::OnceLock;

use super::Plane;
use crate::search::random::Random;

/// The byte offsets at which a plane of coins can start.
pub(super) const OFFSETS: usize = 1 << 11;
const RUNGS_PER_BIT: f64 = 8.0;
/// 2 to the power -1/8. The ladder is built by multiplying, which is the same on every platform.
const RUNG_RATIO: f64 = 0.917_004_043_204_671_2;
const RUNGS: usize = 129;

pub(super) type Tosses = [u8; OFFSETS + size_of::<Plane>()];

/// A value for each kind of flip that is left to chance. `flip.rs` says which flips they are.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Coins<T> {
    pub branch: T,
    pub sprout: T,
    pub graft: T,
    pub retreat: T,
    pub shed: T,
    pub yielding: T,
    pub rare: T,
}

/// The activation energy of each kind of flip over the temperature, in bits: a barrier of `b` is
/// passed with a chance of 2 to the power `-b`.
pub(in crate::search) type Barriers = Coins<f64>;

impl<T> Coins<T> {
    #[inline(always)]
    pub(super) fn map<U>(self, mut change: impl FnMut(T) -> U) -> Coins<U> {
        Coins {
            branch: change(self.branch),
            sprout: change(self.sprout),
            graft: change(self.graft),
            retreat: change(self.retreat),
            shed: change(self.shed),
            yielding: change(self.yielding),
            rare: change(self.rare),
        }
    }
}

impl Barriers {
    /// No coin comes up heads: every knight that fits is placed, and every needless fault goes.
    pub const FROZEN: Self = Self {
        branch: 20.0,
        sprout: 20.0,
        graft: 20.0,
        retreat: 20.0,
        shed: 20.0,
        yielding: 20.0,
        rare: 20.0,
    };
}

pub(super) fn tosses(barrier: f64) -> &'static Tosses {
    // Unboxed, the empty tables would take a quarter of the contest's megabyte.
    static TABLES: [OnceLock<Box<Tosses>>; RUNGS] = [const { OnceLock::new() }; RUNGS];
    let rung = ((barrier * RUNGS_PER_BIT + 0.5) as usize).min(RUNGS - 1);
    TABLES[rung].get_or_init(|| {
        let chance = (0..rung).fold(1.0, |chance, _| chance * RUNG_RATIO);
        let mut random = Random::new(rung as u64);
        let mut table: Tosses = [0; _];
        // A cell always reads the same bit of a byte, so each bit gets the same number of heads.
        for bit in 0..8 {
            let heads = (chance * OFFSETS as f64 + (f64::from(bit) + 0.5) / 8.0) as usize;
            for last in OFFSETS - heads.min(OFFSETS)..OFFSETS {
                let pick = random.below(last + 1);
                table[if table[pick] >> bit & 1 == 0 { pick } else { last }] |= 1 << bit;
            }
        }
        table.copy_within(..size_of::<Plane>(), OFFSETS);
        Box::new(table)
    })
}
