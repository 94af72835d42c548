//! Every parameter of the search. Prices are in knights, lengths in sweeps, and rarities in bits.
//!
//! A row `name = a => b` is `a` on a region without pawns, and `b` on one where every open cell
//! attacks a pawn. A ratio is the price of a fault to the annealer.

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
    branch_hot = 0.036 => -0.882;
    branch_cold = 12.356 => 11.801;
    sprout_hot = -6.220 => -7.004;
    sprout_cold = 3.1 => 2.933;
    graft_hot = 1.052 => -0.239;
    graft_cold = 6.197 => 6.620;
    retreat_hot = 3.686 => 4.134;
    retreat_cold = 1.828 => 2.089;
    shed_hot = 1.813 => 2.457;
    shed_cold = 0.550 => 1.736;
    rare_hot = 6.637 => 5.796;
    rare_cold = 15.786 => 15.922;
    quench_depth = 1.635 => 1.587;
    drift_share = 0.633 => 0.829;
    drift_sweeps = 412.191 => 348.017;
    drift_price = 6.888 => 5.848;
    refine_end = 0.878 => 0.861;
    refine_sweeps = 122.975 => 177.408;
    scaling = 0.654 => 0.758;
    drift_first = 0.14 => 0.07;
    drift_last = 0.7 => 0.45;
    drift_quench = 0.4 => 0.23;
    refine_coldness = 0.45 => 0.36;
    refine_quench = 0.55 => 0.35;
    refine_price = 9 => 8;
    first_sweeps = 600 => 600;
    growth = 1.3;
    short_share = 0.85 => -0.8;
    least_short_share = 0.12;
    verbose = 0 => 0;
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
