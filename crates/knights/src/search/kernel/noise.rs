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

type Table = [u8; OFFSETS + size_of::<Plane>()];

/// How rare the uphill flips are, in bits: a rarity of `r` is a chance of 2 to the power `-r`.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Heat {
    /// The price of a knight, over the temperature.
    pub knight: f64,
    /// The price of a fault, over the temperature.
    pub fault: f64,
}

pub(super) struct Coins<'a> {
    pub retreat: &'a Table,
    pub advance: &'a Table,
    pub fault: &'a Table,
}

impl Heat {
    pub(super) fn coins(self) -> Coins<'static> {
        Coins {
            retreat: table(self.knight),
            advance: table(self.fault - self.knight),
            fault: table(self.fault),
        }
    }
}

fn table(rarity: f64) -> &'static Table {
    static TABLES: [OnceLock<Table>; RUNGS] = [const { OnceLock::new() }; RUNGS];
    let rung = ((rarity * RUNGS_PER_BIT + 0.5) as usize).min(RUNGS - 1);
    TABLES[rung].get_or_init(|| {
        let chance = (0..rung).fold(1.0, |chance, _| chance * RUNG_RATIO);
        let mut random = Random::new(rung as u64);
        let mut table: Table = [0; _];
        // A cell always reads the same bit of a byte, so each bit gets the same number of heads.
        for bit in 0..8 {
            let heads = (chance * OFFSETS as f64 + (f64::from(bit) + 0.5) / 8.0) as usize;
            for last in OFFSETS - heads.min(OFFSETS)..OFFSETS {
                let pick = random.below(last + 1);
                table[if table[pick] >> bit & 1 == 0 { pick } else { last }] |= 1 << bit;
            }
        }
        table.copy_within(..size_of::<Plane>(), OFFSETS);
        table
    })
}
