//! The checker against the rules as the contest states them, with no list of moves.

use bivalent::Cell;
use bivalent::knights::{Board, Fault, Placement, Rejection, check};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Rows of cells, each with whether it holds a pawn and whether it holds a knight.
fn position() -> impl Strategy<Value = Vec<Vec<(bool, bool)>>> {
    (1..8usize, 1..8usize, 0.0..1.0, 0.0..1.0).prop_flat_map(|(height, width, pawns, knights)| {
        let cell = (prop::bool::weighted(pawns), prop::bool::weighted(knights));
        prop::collection::vec(prop::collection::vec(cell, width), height)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_checker_names_just_the_knights_that_break_the_rules(position in position()) {
        let rows = |letter: fn(&(bool, bool)) -> char| {
            Vec::from_iter(position.iter().map(|row| String::from_iter(row.iter().map(letter))))
        };
        let board = Board::from_rows(&rows(|it| if it.0 { 'P' } else { '.' })).unwrap();
        let placement = Placement::from_rows(&rows(|it| if it.1 { 'K' } else { '.' })).unwrap();
        let width = position[0].len();
        let cells = || {
            let place = |index| Cell { row: index / width, column: index % width };
            (0..).map(place).zip(position.concat())
        };
        let knights = || cells().filter(|&(_, (_, knight))| knight);
        let faults = Vec::from_iter(knights().filter_map(|(cell, (is_on_pawn, _))| {
            let is_attacked =
                |to: Cell| cell.row.abs_diff(to.row) * cell.column.abs_diff(to.column) == 2;
            let pieces = cells().filter(|&(to, it)| (it.0 || it.1) && is_attacked(to)).count();
            let wrong_count = (pieces != 2).then_some(Fault::Attacks { cell, pieces });
            if is_on_pawn { Some(Fault::OnPawn { cell }) } else { wrong_count }
        }));
        let expected =
            if faults.is_empty() { Ok(knights().count()) } else { Err(Rejection::Faults(faults)) };
        prop_assert_eq!(check(&board, &placement), expected);
    }
}

#[test]
fn every_other_size_is_refused() {
    let empty = |height, width| vec![".".repeat(width); height];
    let board = Board::from_rows(&empty(2, 3)).unwrap();
    for (height, width) in [(1, 3), (3, 3), (2, 2), (2, 4), (3, 2)] {
        let verdict = check(&board, &Placement::from_rows(&empty(height, width)).unwrap());
        assert!(matches!(verdict, Err(Rejection::WrongSize { .. })), "{height} x {width}");
    }
}

#[test]
fn a_placement_takes_none_of_a_boards_liberties() {
    for text in ["\"..\"", "note = 1\n..", "..\n...", "..\n."] {
        assert!(text.parse::<Placement>().is_err(), "{text}");
    }
}
