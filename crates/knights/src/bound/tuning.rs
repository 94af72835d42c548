//! Every tuned number of the bound by clusters. None of them can make a bound false.
//!
//! A row is `NAME: type = value, in least..=most`. What a step costs is measured and not tuned, so
//! each charge of work stands beside its loop.

macro_rules! table {
    ($($(#[$meaning:meta])+ $name:ident: $kind:ty = $value:literal, in $range:expr;)*) => {
        $($(#[$meaning])+ pub(crate) const $name: $kind = $value;)*

        #[test]
        fn every_row_is_within_its_range() {
            $(assert!(($range).contains(&$name), stringify!($name));)*
        }
    };
}

table! {
    /// The narrowest band of a component that gets a thread. Clusters reach about as far.
    THREAD_BAND: usize = 10, in 8..=64;
    /// The relaxations' share of the bound's budget. The rest is for the narrowed board.
    SHARE: f64 = 0.97, in 0.5..=1.0;
    /// Recording a last stage cannot be interrupted, and takes about the difference.
    SHARE_WHEN_CERTIFYING: f64 = 0.93, in 0.5..=1.0;
    /// The work for each component of a narrowed board: about 0.1 s.
    NARROWED_WORK: u64 = 100_000_000, in 0..=1_000_000_000;
    /// For each attack, about the least work with which a relaxation beats counting.
    ATTACK_WORK: f64 = 120_000.0, in 0.0..=1e6;

    /// Larger tables also have more separators, so rows grow only this much as fast as links.
    ROW_GROWTH: f32 = 0.7, in 0.3..=1.0;

    /// A cluster takes cells beyond its first motif while its table stays this small. Starting small and
    /// growing by pursuit beats larger first tables at every budget.
    FIRST_ENTRIES: usize = 200, in 2..=5000;
    /// Clusters are in order within strips of the board this many cells wide.
    STRIP: usize = 8, in 2..=32;

    /// The work of a stage, for each link.
    STAGE_WORK: f32 = 290.0, in 100.0..=2000.0;
    /// The least of the last stage.
    LAST_WORK: f32 = 760.0, in 200.0..=5000.0;
    /// Temperatures are in knights, if each cell has one cluster. The first stage starts from nothing.
    FIRST_HOT: f32 = 0.04, in 0.005..=0.2;
    /// A stage ends at this times the gap for each cell. Cooling further would only be undone when the
    /// clusters grow, so the stages together are one slow annealing.
    WARMTH: f32 = 0.1, in 0.01..=1.0;
    /// But no stage ends warmer than this.
    WARMEST: f32 = 0.004, in 0.001..=0.02;
    /// A later stage starts this many times hotter than that, but hot enough for new cells to settle.
    REHEATING: f32 = 1.8, in 1.0..=5.0;
    /// Which is this hot.
    LEAST_HOT: f32 = 0.002, in 0.000_2..=0.01;
    /// Where the last stage ends.
    LAST_COLD: f32 = 0.000_07, in 0.000_02..=0.001;
    /// Of all links together, from one stage to the next.
    GROWTH: f32 = 1.8, in 1.2..=4.0;
    /// The links may grow this much more than was meant, and the evidence too.
    GROWTH_MARGIN: f32 = 1.2, in 1.0..=2.0;
    /// The work for each link of a certificate's clusters or branch, which lack only beliefs.
    RESUMING_WORK: f32 = 100.0, in 50.0..=1000.0;
    /// The most times longer than usual that a stage gets, where the tables cannot grow.
    MOST_PATIENCE: f32 = 100.0, in 1.0..=1000.0;

    /// A stage of several windows is split into sweeps of this much work for each link, to move the seams.
    SWEEP_WORK: f32 = 350.0, in 100.0..=2000.0;
    /// Of one stage.
    MOST_SWEEPS: usize = 16, in 1..=100;

    /// Branching begins where twice the links gain fewer knights than this, as twice the branches do.
    BRANCH_GAIN: f32 = 0.33, in 0.0..=1.0;
    /// Each branch has messages of its own, so the tables must be small.
    MOST_BRANCH_LINKS: f32 = 4e6, in 1e5..=2e7;
    /// And the budget must do for this many branches.
    FEWEST_BRANCHES: f32 = 10.0, in 2.0..=100.0;
    /// The work of a branch, for each link. 900 is as quick, but needs more branches and so more room.
    BRANCH_WORK: f32 = 1400.0, in 200.0..=5000.0;
    /// Where its annealing begins.
    BRANCH_HOT: f32 = 0.003, in 0.001..=0.02;
    /// Where it ends.
    BRANCH_COLD: f32 = 0.000_12, in 0.000_02..=0.002;

    /// A descent's passes get this many times the work of preparing them.
    PASS_RATIO: f32 = 2.0, in 0.5..=8.0;
    /// Cooling is a third of a pass's work, so smaller steps than this are saved up.
    SLOWEST_COOLING: f32 = 1.12, in 1.0..=1.5;
    /// Of one descent.
    MOST_PASSES: usize = 20, in 1..=100;
    /// The most that one pass lowers the temperature by.
    FASTEST_COOLING: f32 = 1.5, in 1.1..=1.5;
    /// Above 1, the run stays longer where it is hot, and messages travel far.
    LINGERING: f32 = 1.4, in 0.5..=3.0;
    /// From one descent to the next. The best messages move steadily as the temperature falls.
    MOMENTUM: f32 = 0.72, in 0.0..=0.95;
    /// Momentum overshoots, so it ends when the work left is this many times a descent's preparing.
    CALM_RATIO: f32 = 5.0, in 0.0..=20.0;

    /// In one descent, in halvings. Larger gains would make entries heavy that are sitting out.
    MOST_GAIN: f32 = 18.0, in 4.0..=24.0;
    /// Sides need not agree on a state that has less of the weight than this.
    NEGLIGIBLE: f32 = 1e-5, in 1e-8..=1e-3;
    /// Going past agreement gets there sooner, but only a short step is safe to stretch.
    OVERSHOOT: f32 = 1.6, in 1.0..=2.0;
    /// Of one message in one pass, in halvings.
    LONGEST_STEP: f32 = 6.0, in 1.0..=12.0;
    /// A batch ends once it has this many links, so that its weights stay in the nearest cache.
    BATCH_LINKS: usize = 160, in 16..=1000;

    /// An entry this many halvings lighter than the best of its cluster sits out, with no weight.
    DEPTH: f32 = 36.0, in 12.0..=48.0;
    /// An entry with this much of its cluster's weight keeps its knights' cells in a narrowed board.
    LIKELY: f32 = 0.04, in 0.001..=0.5;

    /// A batch is chosen among the next so many separators.
    LOOKAHEAD: usize = 100, in 1..=1000;

    /// This many of a belief's draws are tried against the neighbours.
    PROBES: usize = 16, in 4..=64;
    /// A neighbour is half sure of what this many of its draws agree on.
    DOUBT: f32 = 2.0, in 0.5..=16.0;
    /// What a cell that only follows from a cluster's entries scores, beside a conflict.
    FORCED: f32 = 0.1, in 0.0..=1.0;
    /// The most cells that a cluster takes at once.
    MOST_PICKS: usize = 4, in 1..=8;
    /// Each further cell makes the table larger, and may mend the same conflict.
    RANK_DISCOUNT: f32 = 0.35, in 0.05..=1.0;
}
