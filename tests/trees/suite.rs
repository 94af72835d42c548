//! The suite accepts the solver and catches every wrong solution.

use std::process::Command;
use std::{env, fs, thread};

use bivalent::trees::{Fault, Painting, check};
use bivalent_rules::trees::{Cases, Family, Recipe};

use super::trees;
use super::wrong_solutions::*;

/// Runs a solution on a file of the suite, as far as its first wrong answer.
fn first_fault(family: Family, solution: impl Fn(&Rows) -> Option<Rows>) -> Option<Fault> {
    let mut input = Vec::new();
    Recipe::new(family, 1).write(&mut input).unwrap();
    let mut cases = Cases::new(&input[..]).unwrap();
    std::iter::from_fn(|| cases.next_case().unwrap()).find_map(|case| {
        let answer = solution(&case.rows().into_iter().map(String::into_bytes).collect());
        let answer = answer.map(|rows| String::from_utf8(rows.join(&b'\n')).unwrap());
        check(&case, answer.map(|text| text.parse::<Painting>().unwrap()).as_ref()).err()
    })
}

#[test]
fn the_suite_is_written_with_right_answers_of_both_kinds() {
    let folder = tempfile::tempdir().unwrap();
    trees("generate --suite cases").current_dir(&folder).assert().success();
    let folder = folder.path().join("cases");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2 * Family::ALL.len());
    for name in Family::ALL {
        trees(&format!("check {name}.in {name}.out")).current_dir(&folder).assert().success();
        let answers = fs::read_to_string(folder.join(format!("{name}.out"))).unwrap();
        assert!(answers.contains(": Possible") && answers.contains(": Impossible"), "{name}");
    }
}

#[test]
fn filling_everything_passes_only_without_rocks() {
    assert_eq!(first_fault(Family::Open, fill_everything), None);
    assert!(matches!(first_fault(Family::Random, fill_everything), Some(Fault::LonelyTree(_))));
}

#[test]
fn one_pass_is_caught() {
    assert!(first_fault(Family::Tiny, |case| peel_in_passes(case, 1)).is_some());
    assert_eq!(first_fault(Family::Tiny, |case| peel_in_passes(case, 100)), None);
}

#[test]
fn a_fixed_number_of_passes_is_caught() {
    for family in [Family::Across, Family::Down, Family::Spiral] {
        assert!(first_fault(family, |case| peel_in_passes(case, 100)).is_some(), "{family}");
    }
}

#[test]
fn rejecting_a_tree_beside_a_dead_end_is_caught() {
    let fault = first_fault(Family::DeadEnds, reject_trees_beside_dead_ends);
    assert_eq!(fault, Some(Fault::NotImpossible));
}

#[test]
fn keeping_only_cycles_is_caught() {
    // No tiny grid has room for a bridge.
    assert_eq!(first_fault(Family::Tiny, keep_only_cycles), None);
    assert_eq!(first_fault(Family::Rings, keep_only_cycles), Some(Fault::NotImpossible));
}

/// An overflow ends the whole process, so the test runs itself again as the victim.
#[test]
fn recursion_on_an_8_mb_stack_is_caught() {
    const VICTIM: &str = "BIVALENT_TEST_RECURSES";
    let recurse = |family| {
        let thread = thread::Builder::new().stack_size(8 << 20);
        thread.spawn(move || first_fault(family, peel_by_recursion)).unwrap().join().unwrap()
    };
    if env::var_os(VICTIM).is_some() {
        recurse(Family::Full);
        return;
    }
    assert_eq!(recurse(Family::Tiny), None);
    let mut victim = Command::new(env::current_exe().unwrap());
    let output = victim.arg("recursion_on_an_8_mb_stack").env(VICTIM, "1").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("overflowed its stack"), "{output:?}");
}
