//! The solver and the checker against trying every planting.

use bivalent::trees::{Painting, check, solve};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A set of cells is a number, with bit `row * width + column` for each.
#[derive(Debug)]
struct Small {
    height: usize,
    width: usize,
    trees: u32,
    rocks: u32,
}

impl Small {
    fn painting(&self, trees: u32, rocks: u32) -> Painting {
        let letter = |cell: usize| match (rocks >> cell & 1, trees >> cell & 1) {
            (1, _) => '#',
            (_, 1) => '^',
            _ => '.',
        };
        let row = |row| (0..self.width).map(|column| letter(row * self.width + column)).collect();
        Painting::from_rows(&(0..self.height).map(row).collect::<Vec<String>>()).unwrap()
    }

    fn is_friendly(&self, trees: u32) -> bool {
        let cells = || (0..self.height * self.width).filter(|cell| trees >> cell & 1 == 1);
        let distance = |a: usize, b: usize| {
            (a / self.width).abs_diff(b / self.width) + (a % self.width).abs_diff(b % self.width)
        };
        cells().all(|tree| cells().filter(|&other| distance(tree, other) == 1).count() >= 2)
    }

    fn plantings(&self) -> impl Iterator<Item = u32> {
        (0..1 << (self.height * self.width)).filter(|trees| trees & self.rocks == 0)
    }

    fn is_answer(&self, trees: u32) -> bool {
        trees & self.trees == self.trees && self.is_friendly(trees)
    }
}

fn small() -> impl Strategy<Value = Small> {
    let sizes = &[(1, 1), (1, 5), (5, 1), (2, 2), (2, 6), (6, 2), (3, 3), (3, 4), (4, 3), (3, 5)];
    (prop::sample::select(sizes), any::<[u32; 5]>()).prop_map(|((height, width), bits)| {
        let all = (1 << (height * width)) - 1;
        let rocks = bits[0] & bits[1] & all;
        Small { height, width, rocks, trees: bits[2] & bits[3] & bits[4] & all & !rocks }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_solver_finds_the_fullest_answer_or_a_tree_in_no_planting(case in small()) {
        let friendly: Vec<_> = case.plantings().filter(|&trees| case.is_friendly(trees)).collect();
        let answers = friendly.iter().filter(|&&trees| case.is_answer(trees));
        match (solve(&case.painting(case.trees, case.rocks)), answers.max_by_key(|it| it.count_ones())) {
            (Ok(answer), Some(&fullest)) => prop_assert_eq!(answer, case.painting(fullest, case.rocks)),
            (Err(reason), None) => {
                let tree = 1 << (reason.tree.row * case.width + reason.tree.column);
                prop_assert!(case.trees & tree != 0 && friendly.iter().all(|trees| trees & tree == 0));
            }
            (found, expected) => prop_assert!(false, "{found:?}, but expected {expected:?}"),
        }
    }

    #[test]
    fn the_checker_accepts_every_answer_and_no_other(case in small(), moved in 0..15usize) {
        let given = case.painting(case.trees, case.rocks);
        let other_rocks = case.rocks ^ 1 << (moved % (case.height * case.width));
        let mut is_possible = false;
        for trees in case.plantings() {
            let is_answer = case.is_answer(trees);
            is_possible |= is_answer;
            prop_assert_eq!(check(&given, Some(&case.painting(trees, case.rocks))).is_ok(), is_answer);
            prop_assert!(!is_answer || check(&given, Some(&case.painting(trees, other_rocks))).is_err());
        }
        prop_assert_eq!(check(&given, None).is_ok(), !is_possible);
    }
}
