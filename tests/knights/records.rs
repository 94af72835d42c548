//! The built-in records and bounds, against figures that do not come from their table.

use bivalent::knights::{Options, generate, solve};
use bivalent_judge::records::Records;

use super::{assert_refuses, knights, output, score};

/// Seeds with a chance of a pawn below 0.4, and the optimum that OR-Tools CP-SAT 9.15 proved.
const OPTIMA: &[(i64, u32)] = &[
    (1, 15),
    (6, 173),
    (8, 261),
    (15, 218),
    (19, 122),
    (21, 478),
    (23, 209),
    (24, 206),
    (29, 63),
    (39, 118),
    (40, 89),
    (45, 518),
    (56, 544),
    (59, 288),
    (63, 942),
    (68, 182),
    (83, 469),
    (90, 112),
    (95, 569),
    (99, 222),
];

#[test]
fn a_proved_optimum_lies_between_the_record_and_the_bound() {
    let records = Records::built_in();
    for &(seed, optimum) in OPTIMA {
        let stored = records.get(seed).unwrap();
        assert!((stored.knights..=stored.bound.unwrap()).contains(&optimum), "seed {seed}");
    }
}

#[test]
fn the_command_prints_a_records_placement() {
    for &(seed, optimum) in &OPTIMA[..2] {
        let placement = output(&mut knights(&format!("record --seed {seed}")));
        assert_eq!(score(seed, &placement), optimum as usize);
    }
    for seed in [0, -1, 2001] {
        assert_refuses(&mut knights(&format!("record --seed {seed}")), "has no record");
    }
}

#[test]
fn a_new_solve_contradicts_no_record_and_no_bound() {
    let records = Records::built_in();
    for seed in 1..=100 {
        let stored = records.get(seed).unwrap();
        let new = solve(&generate(seed).unwrap().board, Options::new().effort(2)).unwrap();
        assert!(stored.knights as usize <= new.bound, "seed {seed}: the new bound is false");
        assert!(
            new.knights <= stored.bound.unwrap() as usize,
            "seed {seed}: the old bound is false"
        );
    }
}
