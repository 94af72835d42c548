//! The search on its own, without the exact solver, against the checker and brute force.

use bivalent_rules::knights::{Board, Placement, Recipe, check, generate};
use bivalent_rules::{Cell, Grid};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::bitboard::{Bitboard, MAX_SIDE};
use super::clearings::clearings;
use super::cut::{Network, Node};
use super::draft::Draft;
use super::evolution::Evolution;
use super::field::{Field, Window};
use super::frames::frames;
use super::fusion::{Fusion, Individual, Prices};
use super::mend::Mending;
use super::mutation::Stripes;
use super::random::Random;
use super::tile::{Tile, cover, knights_in};
use super::worm::Worm;
use super::{Task, improve};
use crate::Backend;
use crate::budget::{Budget, WORK_PER_EFFORT};
use crate::reduce::reduce;
use crate::tuning::Tuning;

fn board(seed: i64, height: usize, width: usize, density: f64) -> Board {
    generate(Recipe::new(seed).size(height, width).density(density)).unwrap().board
}

fn with_pawns(height: usize, width: usize, is_pawn: impl Fn(usize, usize) -> bool) -> Board {
    let row = |row| (0..width).map(|column| if is_pawn(row, column) { 'P' } else { '.' }).collect();
    Board::from_rows(&(0..height).map(row).collect::<Vec<String>>()).unwrap()
}

struct Search<'a> {
    budget: Budget<'a>,
    backend: Backend,
    threads: usize,
    rng: u64,
    start: Option<&'a Grid<bool>>,
}

impl Search<'_> {
    fn with_effort(effort: u64) -> Self {
        let budget = Budget::new(None, Some(effort), None);
        Self { budget, backend: Backend::fastest(), threads: 1, rng: 1, start: None }
    }

    /// The checker sees the result, and every placement that is reported on the way.
    fn run(&mut self, board: &Board) -> Placement {
        let Self { backend, threads, rng, start, .. } = *self;
        let task =
            &Task { needs: &reduce(board), start, enough: usize::MAX, threads, rng, backend };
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
    draft.faults(field, field.rows(field.whole()).flatten())
}

/// The knights of a tile that is the whole board.
fn to_draft(tile: &Tile, knights: &Bitboard, field: &Field) -> Draft {
    let mut draft = Draft::empty(field);
    tile.paste(knights, field, &mut draft);
    draft
}

fn fused(field: &Field, ours: &Draft, theirs: &Draft, prices: Prices) -> Draft {
    let (tile, knights) = Tile::cut(field, ours, field.whole());
    let theirs = tile.overlay(&knights, &knights_in(field, theirs, tile.window));
    let mut ours = Individual::new(&tile, knights);
    Fusion::new(&tile).fuse(&mut ours, &theirs, prices);
    to_draft(&tile, &ours.knights, field)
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
        let frames = frames(&field, &Tuning::at(0.0));
        let middle = Window {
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

/// On five rows, stripes hold two knights a column, and other patterns more.
#[test]
fn a_thin_board_gets_away_from_stripes() {
    let knights = Search::with_effort(300).run(&board(1, 5, 600, 0.0)).knight_count();
    assert!(10 * knights >= 11 * 2 * 600, "{knights}");
}

#[test]
fn obstacles_leave_the_open_ground_full() {
    // A frame's four corners cost about 32 knights. So a clearing holds half of its cells, less twice
    // its shorter side, and less a line along its middle.
    let room = |short: usize, long: usize| short * long / 2 - 3 * short - long;
    let wall = with_pawns(200, 300, |_, column| column == 150);
    let block = with_pawns(260, 260, |row, column| row >= 130 && column >= 130);
    for (board, least) in [(wall, 2 * room(147, 200)), (block, room(128, 260) + room(128, 130))] {
        let knights = Search::with_effort(300).run(&board).knight_count();
        assert!(knights >= least, "{knights} of {least}");
    }
}

/// The board has nine tiles or more, and the budget is for one round.
#[test]
fn a_large_board_gains_tile_by_tile() {
    let (needs, backend) = (&reduce(&board(1, 300, 300, 0.1)), Backend::fastest());
    let task = &Task { needs, start: None, enough: usize::MAX, threads: 1, rng: 1, backend };
    let mut heard = Vec::new();
    improve(task, &mut Search::with_effort(200).budget, &mut |_, knights, _| heard.push(knights));
    heard.dedup();
    assert!(heard.len() >= 9, "{heard:?}");
}

#[test]
fn a_bad_start_gives_what_no_start_gives() {
    let board = board(1, 150, 200, 0.001);
    let alone = Search::with_effort(100).run(&board);
    for percent in [0, 2, 30, 100] {
        let start = scattered(&board, percent, 1);
        assert_eq!(Search { start: Some(&start), ..Search::with_effort(100) }.run(&board), alone);
    }
}

#[test]
fn a_good_start_with_a_fault_is_mended() {
    let board = board(1, 40, 40, 0.1);
    let good = Search::with_effort(300).run(&board);
    let lifted = good.grid().cells().filter(|&cell| good.grid()[cell]).nth(100).unwrap();
    let start = Grid::from_fn(40, 40, |cell| good.grid()[cell] && cell != lifted);
    let mended = Search { start: Some(&start), ..Search::with_effort(10) }.run(&board);
    assert!(mended.knight_count() + 3 >= good.knight_count());
}

#[test]
fn a_mutation_writes_stripes_on_free_cells_only() {
    let field = Field::new(&reduce(&board(1, 60, 110, 0.01)));
    let (tile, mut child) = Tile::cut(&field, &Draft::empty(&field), field.whole());
    let tuning = Tuning { mutations: 0.6, ..Tuning::at(0.0) };
    Stripes::new(&tile).mutate(&mut child, &tile, &tuning, &mut Random::new(1));
    let draft = to_draft(&tile, &child, &field);
    assert!(tile.rows().all(|row| child[row] & !tile.free[row] == 0));
    // Only knights at the ends of the stripes, or where a pawn has dented them, lack a partner.
    assert!(draft.knights > 2 * draft.broken(&field, field.whole()).count());
}

/// The loose ends come from lifting some knights of a valid placement.
#[test]
fn a_worm_mends_most_loose_ends_and_never_harms() {
    let (mut tried, mut mended) = (0, 0);
    for seed in 1..=10 {
        let board = board(seed, 30, 30, 0.08);
        let field = Field::new(&reduce(&board));
        let valid = Search::with_effort(5).run(&board);
        let mut draft = Draft::from_fn(&field, |cell| {
            valid.grid()[cell] && !(cell.row * 30 + cell.column).is_multiple_of(37)
        });
        let mut worm = Worm::new(&field, 2);
        for index in draft.clone().broken(&field, field.whole()) {
            let before = draft.clone();
            if draft.is_broken(&field, index) {
                worm.walk(&mut draft, index, 2, 2000);
                let is_mended = faults(&field, &draft) < faults(&field, &before);
                assert!(is_mended || draft.cells == before.cells);
                assert_eq!(draft.knights, draft.recount());
                (tried, mended) = (tried + 1, mended + usize::from(is_mended));
            }
        }
    }
    // Putting the lifted knight back is a way out, unless an earlier walk has taken its place.
    assert!(tried >= 30 && 10 * mended >= 9 * tried, "{mended} of {tried}");
}

/// Worms with little work leave most faults, some of them moved.
#[test]
fn mending_keeps_the_list_of_broken_knights() {
    let board = board(1, 60, 60, 0.03);
    let field = &Field::new(&reduce(&board));
    for (percent, effort) in [(30, 1), (30, 30), (60, 5)] {
        let draft = scattered_draft(&board, field, percent, 1);
        let budget = &mut Search::with_effort(effort).budget;
        let mut mending = Mending::new(field, draft, field.whole());
        mending.send_worms(&Tuning::at(0.0), budget);
        assert_eq!(mending.broken(), Vec::from_iter(mending.draft().broken(field, field.whole())));
        let valid = mending.clone().lifted(0, budget).unwrap();
        assert_eq!(faults(field, &valid), 0);
        assert!(mending.lifted(valid.knights + 1, budget).is_none());
    }
}

/// Each parent is a good placement of one half of the board, which a wall parts from the other half.
#[test]
fn relinking_takes_the_better_half_of_each_placement() {
    let scattered = board(1, 40, 60, 0.1);
    let is_pawn =
        |row, column| (29..31).contains(&column) || scattered.has_pawn(Cell { row, column });
    let board = with_pawns(40, 60, is_pawn);
    let (field, good) = (Field::new(&reduce(&board)), Search::with_effort(30).run(&board));
    let half =
        |is_left| Draft::from_fn(&field, |cell| good.grid()[cell] && (cell.column < 30) == is_left);
    let (tile, knights) = Tile::cut(&field, &half(true), field.whole());
    for effort in [0, 3] {
        let (mut ours, budget) =
            (Individual::new(&tile, knights.clone()), &mut Search::with_effort(effort).budget);
        let theirs = &knights_in(&field, &half(false), tile.window);
        Evolution::new(&tile, Backend::fastest(), 3000.0, Random::new(1))
            .relink(&mut ours, theirs, budget);
        let grid = field.to_grid(&to_draft(&tile, &ours.knights, &field).cells);
        assert!(check(&board, &Placement::from_grid(grid)).unwrap() >= good.knight_count());
    }
}

/// The effort is less than one whole generation on each tile takes.
#[test]
fn a_short_budget_leaves_no_part_of_a_large_board_bare() {
    let placement = Search::with_effort(60).run(&board(1, 600, 600, 0.1));
    let mut knights = [[0; 12]; 12];
    for cell in placement.grid().cells().filter(|&cell| placement.grid()[cell]) {
        knights[cell.row / 50][cell.column / 50] += 1;
    }
    // The best placements have about 0.33 knights a cell.
    assert!(knights.iter().flatten().all(|&knights| knights > 50 * 50 / 5), "{knights:?}");
}

/// Luck alone can move a run by two hundredths, so the best of three is held against the median of three.
#[test]
fn more_effort_or_threads_lose_a_hundredth_at_most() {
    for board in [board(1, 6, 600, 0.0), board(1, 10, 500, 0.0), generate(1110).unwrap().board] {
        let knights = |effort, threads| {
            let search = |rng| Search { threads, rng, ..Search::with_effort(effort) };
            let mut knights = [1, 2, 3].map(|rng| search(rng).run(&board).knight_count());
            knights.sort_unstable();
            knights
        };
        let (less, more, threads) = (knights(60, 1), knights(300, 1), knights(300, 64));
        for (before, after) in [(less, more), (more, threads)] {
            assert!(100 * after[2] >= 99 * before[1], "{before:?}, {after:?}");
        }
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
            let stop = Box::new(|| {
                asked += 1;
                asked > steps
            });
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

    #[test]
    fn a_cut_is_the_least_of_all_partitions(seed: u64, nodes in 1..12usize) {
        let mut random = Random::new(seed);
        let (mut heads, mut room) = (vec![[0; 8]; nodes], vec![[0; 8]; nodes]);
        for _ in 0..3 * nodes {
            let (tail, head, arc) = (random.below(nodes), random.below(nodes), random.below(8));
            if tail != head && heads[tail][arc] == 0 && heads[head][7 - arc] == 0 {
                (heads[tail][arc], heads[head][7 - arc]) = (head as Node + 1, tail as Node + 1);
                (room[tail][arc], room[head][7 - arc]) = (random.below(6) as i32, random.below(6) as i32);
            }
        }
        let excess: Vec<i32> = (0..nodes).map(|_| random.below(25) as i32 - 12).collect();
        let worth = |sourced: usize| -> i32 {
            let is_in = |node: usize| sourced >> node & 1 == 1;
            let is_cut = |head: Node| head > 0 && !is_in(usize::from(head) - 1);
            let cut = |node: usize| (0..8).filter(|&arc| is_cut(heads[node][arc])).map(|arc| room[node][arc]).sum::<i32>();
            (0..nodes).filter(|&node| is_in(node)).map(|node| excess[node] - cut(node)).sum()
        };
        let mut network = Network::new();
        (0..nodes).for_each(|node| network.add(excess[node], heads[node], room[node]));
        network.cut();
        let sourced = |network: &Network| (0..nodes).map(|node| usize::from(network.is_sourced(node as Node + 1)) << node).sum::<usize>();
        let best = (0..1usize << nodes).max_by_key(|&sourced| (worth(sourced), sourced.count_zeros()));
        prop_assert_eq!(Some(sourced(&network)), best);
        network.widen();
        let widest = (0..1usize << nodes).max_by_key(|&sourced| (worth(sourced), sourced.count_ones()));
        prop_assert_eq!(Some(sourced(&network)), widest);
    }

    /// Few differences leave few enough patches to try every mixture of the two sides.
    #[test]
    fn fusion_finds_the_best_mixture_of_distant_changes(seed in 1..1000i64, price in 0..6i32) {
        let board = board(seed, 20, 122, 0.1);
        let field = Field::new(&reduce(&board));
        let ours = scattered_draft(&board, &field, 30, 1);
        let theirs = scattered_draft(&board, &field, 30, 2);
        // These cells lie too far apart to share a target.
        let changes: Vec<usize> = (0..8).map(|at| field.index(Cell { row: 2 * at, column: 17 * at })).collect();
        let mixture = |taken: u32| {
            let mut draft = ours.clone();
            for (at, &index) in changes.iter().enumerate() {
                draft.set(index, [&ours, &theirs][taken as usize >> at & 1].cells[index] != 0);
            }
            draft
        };
        let worth = |draft: &Draft| draft.knights as i32 - price * draft.broken(&field, field.whole()).count() as i32;
        let fused = |other: &Draft| worth(&fused(&field, &ours, other, Prices::in_knights(price.into(), 1e5)));
        prop_assert_eq!(Some(fused(&mixture(255))), (0..256).map(|taken| worth(&mixture(taken))).max());
        prop_assert!(fused(&theirs) >= worth(&ours).max(worth(&theirs)));
    }

    /// Each fault that a seam makes is paid for, so a fusion gains at least its seams' price.
    #[test]
    fn fusing_valid_placements_pays_for_every_fault(board in boards(60, 60), seam in 1..4i32) {
        let field = Field::new(&reduce(&board));
        let [ours, theirs] = [1, 3].map(|effort| {
            let placement = Search::with_effort(effort).run(&board);
            Draft::from_fn(&field, |cell| placement.grid()[cell])
        });
        let most = ours.knights.max(theirs.knights) as i32;
        let strict = fused(&field, &ours, &theirs, Prices::STRICT);
        prop_assert!(faults(&field, &strict) == 0 && strict.knights as i32 >= most);
        let priced = fused(&field, &ours, &theirs, Prices::in_knights(9.0, seam.into()));
        prop_assert!(priced.knights as i32 - seam * faults(&field, &priced) >= strict.knights as i32);
    }

    #[test]
    fn clearings_lie_apart_and_clear_of_blocks(blocks in prop::collection::vec((0..120usize, 0..170usize, 30..60usize, 1..20usize), 1..4)) {
        let is_pawn = |row, column| blocks.iter().any(|&(top, left, height, width)| {
            (top..top + height).contains(&row) && (left..left + width).contains(&column)
        });
        let field = Field::new(&reduce(&with_pawns(150, 200, is_pawn)));
        let clearings = clearings(&field, &Tuning::at(0.0));
        let mut owners = vec![None; field.needs.len()];
        for (owner, &clearing) in clearings.iter().enumerate() {
            for index in field.rows(clearing).flatten() {
                let is_apart = |other: usize| owners[other].is_none_or(|other| other == owner);
                prop_assert!(field.needs[index] > 0 && is_apart(index) && field.targets(index).into_iter().all(is_apart));
                owners[index] = Some(owner);
            }
        }
        prop_assert!(owners.iter().flatten().count() > 150 * 200 / 2);
    }

    #[test]
    fn bitboards_find_the_same_broken_knights_as_bytes(board in boards(122, 122), percent in 0..100usize) {
        let field = Field::new(&reduce(&board));
        let draft = scattered_draft(&board, &field, percent, 1);
        let (tile, knights) = Tile::cut(&field, &draft, field.whole());
        let broken = to_draft(&tile, &tile.broken(&knights), &field).cells;
        prop_assert!((0..broken.len()).filter(|&index| broken[index] != 0).eq(draft.broken(&field, field.whole())));
    }

    #[test]
    fn every_cell_is_free_in_some_tile_and_a_group_never_overlaps(height in 1..400usize, width in 1..400usize, side in 48..=MAX_SIDE, round in 0..5usize) {
        let mut field = Field::closed(height, width);
        field.rows(field.whole()).for_each(|row| field.needs[row].fill(2));
        let mut reached = Draft::empty(&field);
        for windows in cover(&field, side, round) {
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
