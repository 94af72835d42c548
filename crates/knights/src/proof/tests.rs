//! Every proof against an oracle that shares nothing with it.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use bivalent_rules::Cell;
use bivalent_rules::knights::{Board, Placement, Recipe, check, generate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Limits, Proof};
use crate::Options;
use crate::budget::Budget;
use crate::reduce::reduce;
use crate::solve::solve_within;

/// The most knights on a narrow board, straight from the rules: it tries every row after every
/// four rows.
fn optimum(board: &Board) -> usize {
    let row_of_pawns = |row: usize| -> u32 {
        let has_pawn =
            |&column: &usize| row < board.height() && board.has_pawn(Cell { row, column });
        (0..board.width()).filter(has_pawn).map(|column| 4 << column).sum()
    };
    let mut best = BTreeMap::from([([0u32; 4], 0)]);
    for row in 0..board.height() + 2 {
        let choices = if row < board.height() { 1 << board.width() } else { 1 };
        let pawns = [4, 3, 2, 1, 0].map(|back| row.checked_sub(back).map_or(0, row_of_pawns));
        let mut next = BTreeMap::new();
        for (&[a, b, c, d], &knights) in &best {
            for e in (0..choices).map(|choice| choice << 2).filter(|e| e & pawns[4] == 0) {
                let pieces = [
                    (a | pawns[0], 10),
                    (b | pawns[1], 17),
                    (d | pawns[3], 17),
                    (e | pawns[4], 10),
                ];
                let attacked = |column: usize| -> u32 {
                    pieces
                        .iter()
                        .map(|&(row, aim): &(u32, u32)| (row & aim << column).count_ones())
                        .sum()
                };
                if (0..board.width()).all(|column| c & 4 << column == 0 || attacked(column) == 2) {
                    let entry = next.entry([b, c, d, e]).or_insert(0);
                    *entry = (knights + e.count_ones() as usize).max(*entry);
                }
            }
        }
        best = next;
    }
    best.into_values().max().expect("the empty placement is valid")
}

fn narrow_boards() -> impl Strategy<Value = Board> {
    (1..i64::MAX, 1..=12usize, 1..=4usize, 0.0..0.5).prop_map(|(seed, height, width, density)| {
        generate(Recipe::new(seed).size(height, width).density(density)).unwrap().board
    })
}

fn boards(sides: RangeInclusive<usize>, densities: Range<f64>) -> impl Strategy<Value = Board> {
    (1..i64::MAX, sides.clone(), sides, densities).prop_map(|(seed, height, width, density)| {
        generate(Recipe::new(seed).size(height, width).density(density)).unwrap().board
    })
}

/// Tables so small that sweeps make them again or give up, and clusters cannot hold their motifs.
fn tiny_limits() -> impl Strategy<Value = Limits> {
    (1..12usize, 1..150usize, 0..3000usize, 2..400usize).prop_map(
        |(tile, nodes, kept_bytes, cluster_entries)| Limits {
            tile,
            nodes,
            kept_bytes,
            cluster_entries,
            ..Limits::PROVE
        },
    )
}

fn transposed(board: &Board) -> Board {
    let letter = |row, column| if board.has_pawn(Cell { row, column }) { 'P' } else { '.' };
    let column = |column| (0..board.height()).map(|row| letter(row, column)).collect::<String>();
    Board::from_rows(&(0..board.width()).map(column).collect::<Vec<_>>()).unwrap()
}

/// The knights and the bound that sweeps alone give, with no search to hide their faults.
fn sweep(board: &Board, limits: Limits) -> (usize, usize) {
    let budget = &mut Budget::new(None, Some(100_000), None);
    let mut proof = Proof::new(reduce(board), limits, budget);
    proof.solve_pieces(u64::MAX, budget, &mut |_, _, _| {});
    (check(board, &Placement::from_grid(proof.complete(None))).unwrap(), proof.bound())
}

/// The counting bound, and then the bound of the relaxation alone. No known placement stops it.
fn relax(board: &Board, limits: Limits, effort: u64) -> (usize, usize) {
    let budget = &mut Budget::new(None, Some(effort), None);
    let mut proof = Proof::new(reduce(board), limits, budget);
    let counted = proof.bound();
    proof.tighten(&proof.complete(None), budget, &mut |_, _, _| {});
    (counted, proof.bound())
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn sweeps_find_the_optimum(board in narrow_boards(), tiny in tiny_limits()) {
        let best = optimum(&board);
        let forgetful = Limits { nodes: Limits::DEFAULT.nodes, ..tiny };
        prop_assert_eq!(sweep(&board, Limits::DEFAULT), (best, best));
        prop_assert_eq!(sweep(&transposed(&board), forgetful), (best, best));
    }

    #[test]
    fn no_fallback_gives_a_false_bound(
        board in narrow_boards(),
        limits in tiny_limits(),
        effort in 0..30u64,
        prove: bool,
    ) {
        let solution = solve_within(&board, Options::new().effort(effort).prove(prove), limits).unwrap();
        let best = optimum(&board);
        prop_assert!(solution.bound >= best);
        prop_assert!(relax(&board, limits, effort).1 >= best);
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn sweeps_and_relaxations_agree_on_wider_boards(
        board in boards(7..=14, 0.2..0.4),
        tiny in tiny_limits(),
        effort in 20..200u64,
    ) {
        let (best, bound) = sweep(&board, Limits::DEFAULT);
        prop_assert_eq!(best, bound);
        let forgetful = Limits { nodes: Limits::DEFAULT.nodes, ..tiny };
        prop_assert_eq!(sweep(&transposed(&board), forgetful), (best, best));
        prop_assert!(relax(&board, tiny, effort).1 >= best);
        prop_assert!(relax(&board, Limits::PROVE, effort).1 >= best);
    }
}

#[test]
fn empty_squares_have_their_known_optima() {
    // OEIS A165143.
    for (side, best) in [(3, 8), (4, 10), (5, 16), (6, 20)] {
        let board = Board::from_rows(&vec![".".repeat(side); side]).unwrap();
        assert_eq!(sweep(&board, Limits::DEFAULT), (best, best));
        assert!(relax(&board, Limits::PROVE, 200).1 >= best);
    }
}

#[test]
fn a_sweep_without_room_gives_way_and_the_relaxation_reaches_the_optimum() {
    let (board, best) = (generate(15).unwrap().board, 218);
    let cramped = Limits { nodes: 20, ..Limits::PROVE };
    let (knights, bound) = sweep(&board, cramped);
    assert!(knights < best && best < bound);
    assert_eq!(relax(&board, cramped, 1000).1, best);
}

#[test]
fn a_split_that_is_cut_short_still_bounds_every_piece() {
    let board = generate(Recipe::new(1).size(500, 600).density(0.35)).unwrap().board;
    let bound = |effort| {
        Proof::new(reduce(&board), Limits::DEFAULT, &mut Budget::new(None, effort, None)).bound()
    };
    // One rounding for all the remaining pieces can only give more than one for each.
    assert!(bound(Some(0)) > bound(None));
}
