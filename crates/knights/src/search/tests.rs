//! The search on its own, without the exact solver, against the checker and brute force.

use bivalent_rules::Grid;
use bivalent_rules::knights::{Board, Placement, Recipe, check, generate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Task;
use super::crew::Crew;
use super::draft::Draft;
use super::field::{Field, Shape};
use super::fuse::Fuser;
use super::plan::Plan;
use super::price::Prices;
use super::random::Random;
use super::region::tiles;
use super::tuning::{Table, Tuning};
use super::worm::Worm;
use crate::Backend;
use crate::budget::Budget;
use crate::reduce::reduce;

fn board(seed: i64, height: usize, width: usize, density: f64) -> Board {
    generate(Recipe::new(seed).size(height, width).density(density)).unwrap().board
}

struct Search<'a> {
    effort: u64,
    backend: Backend,
    threads: usize,
    start: Option<&'a Grid<bool>>,
    table: Table,
}

impl Search<'_> {
    fn with_effort(effort: u64) -> Self {
        Self {
            effort,
            backend: Backend::fastest(),
            threads: 1,
            start: None,
            table: Table::current(),
        }
    }

    /// The checker sees the result, and every placement that is reported on the way.
    fn run(self, board: &Board) -> Placement {
        let Self { effort, backend, threads, start, table } = self;
        let needs = &reduce(board);
        let task = &Task { needs, start, enough: usize::MAX, threads, rng: 1, backend };
        let mut most = 0;
        let report = &mut |_: &Budget<'_>, knights: usize, grid: &dyn Fn() -> Grid<bool>| {
            assert!(knights >= most);
            if knights > most {
                assert_eq!(check(board, &Placement::from_grid(grid())), Ok(knights));
            }
            most = knights;
        };
        let (field, crew) = (&Field::new(needs), Crew::new(backend, threads, 1, table));
        let mut plan = Plan { task, field, crew, best: Draft::bare(field), report };
        plan.follow(&mut Budget::new(None, Some(effort), None));
        let placement = Placement::from_grid(field.to_grid(&plan.best.cells));
        assert_eq!(check(board, &placement), Ok(plan.best.knights));
        assert!(plan.best.knights >= most);
        placement
    }
}

fn brute_force(board: &Board) -> usize {
    let (height, width) = (board.height(), board.width());
    let placement = |bits: u32| {
        Grid::from_fn(height, width, |cell| bits >> (cell.row * width + cell.column) & 1 == 1)
    };
    let scores =
        (0..1 << (height * width)).map(|bits| check(board, &Placement::from_grid(placement(bits))));
    scores.flatten().max().unwrap()
}

fn scattered(board: &Board, chance: f64, seed: u64) -> Grid<bool> {
    let mut random = Random::new(seed);
    Grid::from_fn(board.height(), board.width(), |_| random.between(0.0, 1.0) < chance)
}

fn recounted(field: &Field, draft: &Draft) -> (usize, usize) {
    let fresh = Draft::from_cells(field, draft.cells.clone());
    (fresh.knights, fresh.faults)
}

#[test]
fn empty_squares_reach_the_known_optima() {
    // OEIS A165143.
    for (side, best) in (3..).zip([8, 10, 16, 20, 22, 32, 40, 48]) {
        let knights = Search::with_effort(200).run(&board(1, side, side, 0.0)).knight_count();
        assert!(knights >= best, "{knights} on {side} x {side}");
    }
}

#[test]
fn the_empty_board_is_filled_with_stripes() {
    assert!(Search::with_effort(1500).run(&board(1, 100, 100, 0.0)).knight_count() >= 4000);
}

#[test]
fn a_short_run_on_the_empty_board_lifts_no_long_chain() {
    assert!(Search::with_effort(30).run(&board(1, 100, 100, 0.0)).knight_count() >= 3300);
}

#[test]
fn every_back_end_gives_the_same_placement() {
    for (board, threads) in [(board(1, 37, 45, 0.05), 1), (board(2, 5, 70, 0.2), 3)] {
        let on = |backend| Search { backend, threads, ..Search::with_effort(30) }.run(&board);
        let portable = on(Backend::Portable);
        assert!(portable.knight_count() > 50);
        for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
            assert_eq!(on(backend), portable, "{backend}");
        }
    }
}

fn boards(longest: usize) -> impl Strategy<Value = Board> {
    let density = prop_oneof![Just(0.0), 0.0..0.1, 0.0..0.6, Just(1.0)];
    (1..i64::MAX, 1..=longest, 1..=longest, density)
        .prop_map(|(seed, height, width, density)| board(seed, height, width, density))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn small_boards_match_brute_force(board in boards(4)) {
        prop_assert_eq!(Search::with_effort(10).run(&board).knight_count(), brute_force(&board));
    }

    /// Tiny tiles put borders and pinned knights everywhere.
    #[test]
    fn any_start_on_any_shape_ends_valid(board in boards(50), chance in 0.0..1.0, effort in 0..20u64, threads in 1..3usize) {
        let tuning = Tuning { tile_area: 300.0, ..Table::current().open };
        let table = Table { open: tuning, crowded: tuning };
        let start = scattered(&board, chance, effort);
        let first = Search { start: Some(&start), table, threads, ..Search::with_effort(effort) }.run(&board);
        let second = Search { start: Some(first.grid()), table, ..Search::with_effort(20 - effort) }.run(&board);
        prop_assert!(second.knight_count() >= first.knight_count());
    }

    #[test]
    fn fusion_is_no_worse_than_either_side(board in boards(30), chance in 0.0..0.5, price in 0..6i32) {
        let field = Field::new(&reduce(&board));
        let [ours, theirs] = [1, 2].map(|seed| Draft::from_grid(&field, &scattered(&board, chance, seed)));
        let mut fused = ours.clone();
        let rows = field.rows(field.whole()).map(|row| &theirs.cells[row]);
        Fuser::default().fuse(&field, &mut fused, field.whole(), rows, &Prices::flat(f64::from(price)), || 0.0);
        prop_assert_eq!((fused.knights, fused.faults), recounted(&field, &fused));
        let worth = |draft: &Draft| draft.knights as i32 - price * draft.faults as i32;
        prop_assert!(worth(&fused) >= worth(&ours).max(worth(&theirs)));
    }

    #[test]
    fn a_worm_removes_a_fault_or_changes_nothing(board in boards(30), nodes in 1..500usize) {
        let field = Field::new(&reduce(&board));
        let mut draft = Draft::from_grid(&field, &scattered(&board, 0.3, 1));
        let mut worm = Worm::default();
        for index in draft.broken(&field) {
            let before = draft.clone();
            if draft.is_broken(&field, index) {
                worm.walk(&field, &mut draft, index, 2, nodes);
            }
            prop_assert_eq!((draft.knights, draft.faults), recounted(&field, &draft));
            prop_assert!(draft.faults < before.faults || draft.cells == before.cells);
        }
    }

    #[test]
    fn tiles_cover_each_cell_once(height in 1..300usize, width in 1..300usize, area in 100..5000usize, staggered: bool) {
        let field = Field::closed(Shape { height, width });
        let tiles = tiles(&field, area, staggered);
        let mut covered: Vec<usize> = tiles.iter().flat_map(|&tile| field.rows(tile).flatten()).collect();
        covered.sort_unstable();
        prop_assert!(covered.into_iter().eq(field.rows(field.whole()).flatten()));
        prop_assert!(tiles.iter().all(|tile| (1..=area).contains(&tile.shape.area())));
    }
}
