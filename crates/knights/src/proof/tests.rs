//! Every proof against an oracle that shares nothing with it.

use std::collections::BTreeMap;

use bivalent_rules::Cell;
use bivalent_rules::knights::{Board, Recipe, generate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Limits;
use crate::Options;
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

/// Tables so small that sweeps make them again, or give up.
fn tiny_limits() -> impl Strategy<Value = Limits> {
    (1..12usize, 1..300usize, 0..3000usize).prop_map(|(tile, table_steps, kept_bytes)| Limits {
        tile,
        table_steps,
        kept_bytes,
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn narrow_boards_are_solved_exactly(board in narrow_boards()) {
        let solution = solve_within(&board, Options::new().effort(1000), Limits::DEFAULT).unwrap();
        let best = optimum(&board);
        prop_assert_eq!((solution.knights, solution.bound), (best, best));
    }

    #[test]
    fn no_fallback_gives_a_false_bound(board in narrow_boards(), limits in tiny_limits(), effort in 0..5u64) {
        let solution = solve_within(&board, Options::new().effort(effort), limits).unwrap();
        prop_assert!(solution.bound >= optimum(&board));
    }
}
