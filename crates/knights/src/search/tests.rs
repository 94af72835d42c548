//! The search on its own, without the exact solver, against the checker and brute force.

use bivalent_rules::Grid;
use bivalent_rules::knights::{Board, Placement, Recipe, check, generate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::crossover::Individual;
use super::draft::Draft;
use super::field::Field;
use super::random::Random;
use super::tile::{Tile, cover};
use super::worm::Worm;
use super::{Task, improve, layout};
use crate::Backend;
use crate::budget::{Budget, WORK_PER_EFFORT};
use crate::reduce::reduce;

fn board(seed: i64, height: usize, width: usize, density: f64) -> Board {
    generate(Recipe::new(seed).size(height, width).density(density)).unwrap().board
}

struct Search<'a> {
    budget: Budget<'a>,
    backend: Backend,
    threads: usize,
    start: Option<&'a Grid<bool>>,
}

impl Search<'_> {
    fn with_effort(effort: u64) -> Self {
        let budget = Budget::new(None, Some(effort), None);
        Self { budget, backend: Backend::fastest(), threads: 1, start: None }
    }

    /// The checker sees the result, and every placement that is reported on the way.
    fn run(&mut self, board: &Board) -> Placement {
        let Self { backend, threads, start, .. } = *self;
        let task =
            &Task { needs: &reduce(board), start, enough: usize::MAX, threads, rng: 1, backend };
        let mut most = 0;
        let best = improve(task, &mut self.budget, &mut |_, knights, grid| {
            assert!(knights >= most);
            if knights > most {
                assert_eq!(check(board, &Placement::from_grid(grid())), Ok(knights));
            }
            most = knights;
        });
        let placement = Placement::from_grid(best);
        assert_eq!(check(board, &placement), Ok(most));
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

fn scattered(board: &Board, percent: usize, seed: u64) -> Grid<bool> {
    let mut random = Random::new(seed);
    Grid::from_fn(board.height(), board.width(), |_| random.below(100) < percent)
}

fn scattered_draft(board: &Board, field: &Field, percent: usize, seed: u64) -> Draft {
    let knights = scattered(board, percent, seed);
    Draft::from_fn(field, |cell| knights[cell])
}

fn faults(field: &Field, draft: &Draft) -> i32 {
    draft
        .broken(field, field.whole())
        .map(|index| i32::from(draft.surplus(field, index).abs()))
        .sum()
}

#[test]
fn empty_squares_reach_the_known_optima() {
    // As the exact solver proves them.
    for (side, best) in (3..).zip([8, 10, 16, 20, 24, 32, 40, 48]) {
        let knights = Search::with_effort(200).run(&board(1, side, side, 0.0)).knight_count();
        assert_eq!(knights, best, "{side} x {side}");
    }
}

#[test]
fn frames_have_faults_only_in_the_middle() {
    for (height, width) in [(100, 100), (61, 90), (46, 47)] {
        let field = Field::new(&reduce(&board(1, height, width, 0.0)));
        let frames = layout::frames(&field);
        let middle = super::field::Window {
            top: height / 2 - 10,
            left: height / 2 - 10,
            height: 20,
            width: width - height + 20,
        };
        assert_eq!(
            frames.broken(&field, field.whole()).count(),
            frames.broken(&field, middle).count()
        );
    }
}

#[test]
fn open_boards_keep_their_stripes() {
    // Stripes fill two rows in four, or in seven. Their ends may cost a tenth of that.
    for (height, width, stripes) in
        [(100, 100, 5000), (300, 200, 30_000), (7, 1000, 4000), (500, 12, 3000)]
    {
        for effort in [50, 200] {
            let knights =
                Search::with_effort(effort).run(&board(1, height, width, 0.0)).knight_count();
            assert!(10 * knights >= 9 * stripes, "{knights} on {height} x {width} at {effort}");
        }
    }
}

#[test]
fn more_effort_or_threads_lose_a_hundredth_at_most() {
    for board in [board(1, 6, 600, 0.0), board(1, 10, 500, 0.0), generate(1110).unwrap().board] {
        let knights = |effort, threads| {
            Search { threads, ..Search::with_effort(effort) }.run(&board).knight_count()
        };
        let (less, more, threads) = (knights(60, 1), knights(300, 1), knights(300, 64));
        assert!(100 * more >= 99 * less && 100 * threads >= 99 * more, "{less}, {more}, {threads}");
    }
}

#[test]
fn every_back_end_gives_the_same_placement() {
    for (board, threads) in [(board(1, 37, 45, 0.05), 1), (board(2, 5, 300, 0.2), 3)] {
        let on = |backend| Search { backend, threads, ..Search::with_effort(30) }.run(&board);
        let portable = on(Backend::Portable);
        assert!(portable.knight_count() > 50);
        for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
            assert_eq!(on(backend), portable, "{backend}");
        }
    }
}

#[test]
fn an_effort_is_spent_to_within_a_tenth() {
    for (effort, threads) in [(30, 1), (200, 1), (200, 64)] {
        let mut search = Search { threads, ..Search::with_effort(effort) };
        search.run(&board(3, 70, 70, 0.08));
        let asked = effort * WORK_PER_EFFORT;
        assert!((asked..asked + asked / 10).contains(&search.budget.spent()), "{effort}");
    }
}

#[test]
fn a_stop_at_any_step_leaves_a_valid_placement() {
    for board in [board(1, 40, 40, 0.02), board(2, 30, 250, 0.05)] {
        for steps in (0..60).step_by(3) {
            let mut asked = 0;
            let stop = Box::new(|| (asked += 1, asked > steps).1);
            Search { budget: Budget::new(None, Some(1000), Some(stop)), ..Search::with_effort(0) }
                .run(&board);
            assert_eq!(asked, steps + 1);
        }
    }
}

fn boards(height: usize, width: usize) -> impl Strategy<Value = Board> {
    let density = prop_oneof![Just(0.0), 0.0..0.1, 0.0..0.6, Just(1.0)];
    (1..i64::MAX, 1..=height, 1..=width, density)
        .prop_map(|(seed, height, width, density)| board(seed, height, width, density))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn small_boards_match_brute_force(board in boards(4, 4)) {
        prop_assert_eq!(Search::with_effort(10).run(&board).knight_count(), brute_force(&board));
    }

    /// Most of these boards take several tiles.
    #[test]
    fn any_start_on_any_shape_ends_valid(board in boards(160, 160), percent in 0..100usize, effort in 0..20u64, threads in 1..4usize) {
        let start = scattered(&board, percent, effort);
        let first = Search { start: Some(&start), threads, ..Search::with_effort(effort) }.run(&board);
        let second = Search { start: Some(first.grid()), ..Search::with_effort(20 - effort) }.run(&board);
        prop_assert!(second.knight_count() >= first.knight_count());
    }

    /// Few differences leave few enough patches to try every mixture of the two sides.
    #[test]
    fn crossover_finds_the_best_mixture_of_distant_changes(seed in 1..1000i64, price in 0..6i32) {
        let board = board(seed, 20, 122, 0.1);
        let field = Field::new(&reduce(&board));
        let ours = scattered_draft(&board, &field, 30, 1);
        let theirs = scattered_draft(&board, &field, 30, 2);
        // These cells lie too far apart to share a target.
        let changes: Vec<usize> = (0..8).map(|at| field.index(bivalent_rules::Cell { row: 2 * at, column: 17 * at })).collect();
        let mixture = |taken: u32| {
            let mut draft = ours.clone();
            for (at, &index) in changes.iter().enumerate() {
                draft.set(index, [&ours, &theirs][taken as usize >> at & 1].cells[index] != 0);
            }
            draft
        };
        let worth = |draft: &Draft| draft.knights as i32 - price * draft.broken(&field, field.whole()).count() as i32;
        let (tile, _) = Tile::cut(&field, &ours, field.whole());
        let individual = |draft: &Draft| Individual::new(&tile, tile.to_bitboard(draft));
        let crossed = |other: &Draft| {
            let mut offspring = individual(&ours);
            offspring.cross(&individual(other), &tile, f64::from(price));
            worth(&tile.to_draft(&offspring.knights))
        };
        prop_assert_eq!(Some(crossed(&mixture(255))), (0..256).map(|taken| worth(&mixture(taken))).max());
        prop_assert!(crossed(&theirs) >= worth(&ours).max(worth(&theirs)));
    }

    #[test]
    fn bitboards_find_the_same_broken_knights_as_bytes(board in boards(122, 122), percent in 0..100usize) {
        let field = Field::new(&reduce(&board));
        let draft = scattered_draft(&board, &field, percent, 1);
        let (tile, knights) = Tile::cut(&field, &draft, field.whole());
        let broken = tile.to_draft(&tile.broken(&knights)).cells;
        prop_assert!((0..broken.len()).filter(|&index| broken[index] != 0).eq(draft.broken(&field, field.whole())));
    }

    #[test]
    fn a_worm_removes_a_fault_or_changes_nothing(board in boards(30, 30), nodes in 1..500usize) {
        let field = Field::new(&reduce(&board));
        let mut draft = scattered_draft(&board, &field, 30, 1);
        let mut worm = Worm::default();
        for index in draft.clone().broken(&field, field.whole()) {
            let before = draft.clone();
            if draft.is_broken(&field, index) {
                worm.walk(&field, &mut draft, index, 2, nodes);
            }
            prop_assert_eq!(draft.knights, draft.cells.iter().filter(|&&cell| cell != 0).count());
            prop_assert!(faults(&field, &draft) < faults(&field, &before) || draft.cells == before.cells);
        }
    }

    #[test]
    fn every_cell_is_free_in_some_tile_and_a_group_never_overlaps(height in 1..400usize, width in 1..400usize, round in 0..2usize) {
        let mut field = Field::closed(height, width);
        field.rows(field.whole()).for_each(|row| field.needs[row].fill(2));
        let mut reached = Draft::empty(&field);
        for windows in cover(&field, round) {
            let mut is_used = vec![false; field.needs.len()];
            for window in windows {
                prop_assert!(field.rows(window).flatten().all(|index| !std::mem::replace(&mut is_used[index], true)));
                let (tile, mut knights) = Tile::cut(&field, &reached, window);
                tile.rows().for_each(|row| knights[row] |= tile.free[row]);
                tile.paste(&knights, &field, &mut reached);
            }
        }
        prop_assert_eq!(reached.knights, height * width);
    }
}
