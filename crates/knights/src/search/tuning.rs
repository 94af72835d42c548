//! Every parameter of the search. Rarities are in bits, prices in knights, and lengths in sweeps.

macro_rules! table {
    ($($(#[$meaning:meta])* $name:ident = $value:expr;)*) => {
        #[derive(Clone, Copy)]
        pub(super) struct Tuning {
            $($(#[$meaning])* pub $name: f64,)*
        }

        const DEFAULT: Tuning = Tuning { $($name: $value as f64,)* };

        /// Makes later solves use the default parameters with these changes. An error is an unknown name.
        #[cfg(feature = "tuning")]
        pub fn retune<'a>(changes: &[(&'a str, f64)]) -> Result<(), &'a str> {
            let mut tuning = DEFAULT;
            for &(name, value) in changes {
                match name {
                    $(stringify!($name) => tuning.$name = value,)*
                    unknown => return Err(unknown),
                }
            }
            *CURRENT.lock().expect("no holder panics") = tuning;
            Ok(())
        }
    };
}

table! {
    tile_area = 12_100; start_share = 0.25; quick_sweeps = 15_000; quick_share = 0.03; seam_share = 0.25; main_sweeps = 8e6; main_share = 0.3; region_side = 50; region_sweeps = 1.5e6; last = 0.1; hurried_worm_nodes = 50;
    a = 0.45;
    b = 0.5;
    gn = 7000;
    ak0 = 2.85;
    ak1 = 4;
    aa0 = 1.8;
    aa1 = 1.95;
    q = 0.1;
    qk = 1;
    qf = 14;
    price = 4;
    price1 = 10;
    ck0 = 3.3;
    ck1 = 4.8;
    ca0 = 1.72;
    ca1 = 1.9;
    cn = 4000;
    j = 0.1;
    dk = 0.1;
    temp = 0.8;
    temp1 = 0;
    side = 26;
    side1 = 22;
    rep = 4;
    rs = 0.15;
    rn  =  3000;
 rs1 = 0.4; rside = 24; rk0 = 2.8; rf0 = 7.5; rk1 = 4; rf1 = 12; wv = 2; wn = 5000; ws = 60; wd = 3; wr = 1; ws1 = 0; eprice = 4;
}

#[cfg(feature = "tuning")]
static CURRENT: std::sync::Mutex<Tuning> = std::sync::Mutex::new(DEFAULT);

impl Tuning {
    pub fn current() -> Self {
        #[cfg(feature = "tuning")]
        return *CURRENT.lock().expect("no holder panics");
        #[cfg(not(feature = "tuning"))]
        DEFAULT
    }
}
