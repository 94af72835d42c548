//! Every parameter of the search. Prices are in knights, lengths in sweeps, and rarities in bits.
//!
//! A row `name = a => b` is `a` on a region without pawns, and `b` on one where every open cell
//! attacks a pawn. A ratio is the price of a fault to the annealer.

use super::anneal::blend;

macro_rules! table {
    ($($(#[$meaning:meta])* $name:ident = $open:literal $(=> $crowded:literal)?;)*) => {
        #[derive(Clone, Copy)]
        pub(super) struct Tuning {
            $($(#[$meaning])* pub $name: f64,)*
        }

        const DEFAULT: Table = Table {
            open: Tuning { $($name: $open as f64,)* },
            crowded: Tuning { $($name: [$($crowded as f64,)? $open as f64][0],)* },
        };

        impl Table {
            /// The parameters for a region where this share of the open cells attacks a pawn.
            pub fn at(&self, crowding: f64) -> Tuning {
                // The first few pawns change the most.
                let share = crowding.sqrt();
                Tuning { $($name: blend(self.open.$name, self.crowded.$name, share),)* }
            }
        }

        #[cfg(feature = "tuning")]
        impl Tuning {
            fn row(&mut self, name: &str) -> Option<&mut f64> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

table! {
    /// A larger board is cut into tiles of at most this many cells, which fit the first-level cache.
    tile_area = 12_100;
    /// The share of the budget that polishes across the tiles' borders.
    seam_share = 0.25;
    /// The share of the budget that polishes a given start.
    start_share = 0.25;
    /// The length of a first run, which gives an interrupted search something good to show.
    quick_sweeps = 15_000;
    /// The first run is left out if it would take more of the budget than this.
    quick_share = 0.03;

    /// The share of a run for the generations.
    evolve_share = 0.6 => 0.42;
    /// The length of a generation.
    generation_sweeps = 11_000 => 6000;
    /// A short run has shorter generations, so as to have this many.
    least_generations = 6;
    /// The rarity of lifting a knight, in the first generation.
    evolve_hot = 2.75 => 2.9;
    /// The same in the last.
    evolve_cold = 3.5 => 4.4;
    /// The ratio in the first generation.
    evolve_hot_ratio = 1.8;
    /// The same in the last.
    evolve_cold_ratio = 2 => 1.9;
    /// What a fault costs when a generation is fused.
    evolve_price = 4.5 => 3;
    /// What a fault that stayed through all generations would add to the price of faults beside it.
    surcharge = 120 => 40;
    /// How many times over a surcharge fades in all generations.
    surcharge_fading = 3;

    /// The share of every anneal in which it is quenched.
    quench_share = 0.08;
    /// How much rarer lifting a knight gets in a quench.
    quench_cooling = 1;
    /// The rarity of a fault after a quench.
    quench_fault = 14;

    /// The share of the rest of a run for cycles of mending. What they leave is for polishing.
    cycles_share = 0.7;
    /// The length of a cycle.
    cycle_sweeps = 100_000;
    /// A long run has longer cycles, so as to have no more than this.
    most_cycles = 6;
    /// The share of a cycle for mending. What it leaves is for worms and polishing.
    mend_share = 0.7 => 0.6;
    /// What a fault costs as mending begins.
    mend_first_price = 4;
    /// The same as it ends.
    mend_last_price = 10;
    /// The share of the rounds that repair, not reheat, as mending begins.
    repair_first_share = 0.15;
    /// The same as it ends.
    repair_last_share = 0.4;

    /// The side of a reheated window as a phase begins.
    reheat_first_side = 27;
    /// The same as it ends.
    reheat_last_side = 20;
    /// The copies of each window.
    reheat_copies = 4;
    /// The length of a reheat.
    reheat_sweeps = 3300 => 4000;
    /// The rarity of lifting a knight as a reheat begins.
    reheat_hot = 3.25 => 3.1;
    /// The share by which that varies from round to round, and rises through a phase.
    reheat_spread = 0.1;
    /// The same rarity before the quench.
    reheat_cold = 4.8;
    /// The ratio as a reheat begins.
    reheat_hot_ratio = 1.66 => 1.5;
    /// The same before the quench.
    reheat_cold_ratio = 1.9 => 1.75;
    /// The knights that a patch may typically lose as a phase begins. It falls to 0.
    reheat_slack = 0.7 => 1.2;

    /// The side of a window around a broken knight.
    repair_side = 22;
    /// The length of a repair.
    repair_sweeps = 3000;
    /// The rarity of lifting a knight as a repair begins.
    repair_hot = 2.8;
    /// The same before the quench.
    repair_cold = 4;
    /// The ratio as a repair begins.
    repair_hot_ratio = 2.7;
    /// The same before the quench.
    repair_cold_ratio = 3;

    /// The flips that a worm may try.
    worm_nodes = 5000;
    /// The same once the solve must end.
    hurried_worm_nodes = 50;
    /// The most for a worm that has failed.
    last_worm_nodes = 200_000;
    /// How often a worm may return to a cell.
    worm_revisits = 2;
}

/// Both ends of every row.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub open: Tuning,
    pub crowded: Tuning,
}

#[cfg(feature = "tuning")]
static CURRENT: std::sync::Mutex<Table> = std::sync::Mutex::new(DEFAULT);

impl Table {
    pub fn current() -> Self {
        #[cfg(feature = "tuning")]
        return *CURRENT.lock().expect("no holder panics");
        #[cfg(not(feature = "tuning"))]
        DEFAULT
    }
}

/// Makes later solves use the default parameters with these changes. `NAME` sets both ends of a row,
/// and `open.NAME` or `crowded.NAME` one. An error is an unknown name.
#[cfg(feature = "tuning")]
pub fn retune<'a>(changes: &[(&'a str, f64)]) -> Result<(), &'a str> {
    let mut table = DEFAULT;
    for &(name, value) in changes {
        let (end, row) = name.split_once('.').unwrap_or(("both", name));
        let ends = match end {
            "open" => vec![&mut table.open],
            "crowded" => vec![&mut table.crowded],
            "both" => vec![&mut table.open, &mut table.crowded],
            _ => return Err(name),
        };
        for tuning in ends {
            *tuning.row(row).ok_or(name)? = value;
        }
    }
    *CURRENT.lock().expect("no holder panics") = table;
    Ok(())
}
