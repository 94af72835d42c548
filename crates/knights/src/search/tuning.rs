//! The fitted parameters of the search. `docs/knights.md` says how to fit and compare them.
//!
//! A row `name = a => b` is `a` on a board without pawns, and `b` on one where every open cell
//! attacks a pawn.

pub(super) fn blend(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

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
            /// The parameters for a board where this share of the open cells attacks a pawn.
            pub fn at(&self, pawn_contact: f64) -> Tuning {
                // The first few pawns change the most.
                let share = pawn_contact.sqrt();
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
    /// The barrier of each coin in `kernel/sweep.rs`, in bits, at a coldness of 0 and of 1.
    branch_hot = -0.3 => 0.5;
    branch_cold = 14.5 => 10.7;
    sprout_hot = -7.6 => -11.5;
    sprout_cold = 2.2 => 0;
    graft_hot = 0.2 => -0.3;
    graft_cold = 7.3 => 6.9;
    retreat_hot = 4.3 => 3.5;
    retreat_cold = 2.1 => 2.5;
    shed_hot = 2.3 => 1.9;
    shed_cold = 0.1 => 1.6;
    rare_hot = 4.4 => 7.6;
    rare_cold = 14 => 13.7;
    /// The coldness at which every quench ends.
    quench_depth = 1.69 => 1.93;

    /// The share of a cycle's breeding that drifts.
    drift_share = 0.5 => 0.72;
    /// The length of a generation, in a cycle of 100,000 sweeps.
    drift_sweeps = 1080 => 740;
    /// The coldness of the first generation, and of the last.
    drift_first = 0.07 => -0.12;
    drift_last = 0.79 => 0.61;
    /// The first coldness and the share, where a cycle goes on from the best placement.
    resume_first = 0.57 => -0.03;
    resume_share = 0.34 => 0.9;
    /// The share of a generation that is its quench.
    drift_quench = 0.6 => 0.26;
    /// Of a broken knight, in knights.
    drift_price = 6.6 => 5.7;

    /// The same for the generations that refine.
    refine_sweeps = 730 => 150;
    refine_coldness = 0.45 => 0.18;
    refine_quench = 1 => 0.31;
    refine_price = 17.6 => 12.9;
    /// Taken off the barrier to retreat until the quench ends, so that loose ends find far pawns.
    refine_thaw = 1.46 => -0.49;

    /// The share of a cycle that passes before mending.
    breeding_share = 0.75 => 0.95;

    /// The share of the budget for short rounds: the fewer the pawns, the more luck decides a round.
    short_share = 1 => -0.55;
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

/// Both ends of a row, as later solves will use it.
#[cfg(feature = "tuning")]
pub fn tuned(name: &str) -> Option<[f64; 2]> {
    let mut table = Table::current();
    Some([*table.open.row(name)?, *table.crowded.row(name)?])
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
