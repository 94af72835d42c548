use sha1::{Digest, Sha1};

use super::{Desk, assert_refuses, knights, output};

/// The start of the SHA-1 of each example, as the official tester sends it.
const EXAMPLES: [&str; 10] = [
    "6ca0423e5536",
    "a2cda83d2919",
    "33a14cf38514",
    "68524f4bdc63",
    "74ecd0c7ef5e",
    "749b5335de29",
    "9ead55507b11",
    "c660bce1cc5d",
    "45af2968ccd6",
    "1c49161b10e2",
];

fn hash(board: &str) -> String {
    format!("{:x}", Sha1::digest(board))[..12].to_owned()
}

#[test]
fn the_ten_examples_are_the_contests() {
    let desk = Desk::with(&[]);
    desk.knights("generate --seeds 1-10 --out in/deep").assert().success().stdout("");
    for (seed, expected) in (1..).zip(EXAMPLES) {
        assert_eq!(hash(&output(&mut knights(&format!("generate --seed {seed}")))), expected);
        assert_eq!(hash(&desk.read(&format!("in/deep/{seed:04}.txt"))), expected);
    }
}

#[test]
fn negative_and_extreme_seeds_are_the_official_testers() {
    for (seed, expected) in
        [(-1, "27f9605845fe"), (i64::MIN, "a60b20526cf0"), (i64::MAX, "67eaeba17b00")]
    {
        assert_eq!(hash(&output(&mut knights(&format!("generate --seed {seed}")))), expected);
    }
}

#[test]
fn size_and_density_replace_the_seeds_own() {
    knights("generate --size 2x3 --density 1").assert().success().stdout("2\nPPP\nPPP\n");
    knights("generate --size 1X1 --density 0").assert().success().stdout("1\n.\n");
    let board = output(&mut knights("generate --seed 4 --size 200x200 --density 0.25"));
    assert!((9500..10_500).contains(&board.matches('P').count()));
}

#[test]
fn a_recipe_that_names_no_board_is_refused() {
    for (flags, reason) in [
        ("--seed 0", "seed 0"),
        ("--seed 9223372036854775808", "too large"),
        ("--seeds -1-1 --out in", "seed 0"),
        ("--seeds 5-1 --out in", "backwards"),
        ("--seeds 1-3", "--out"),
        ("--size 0x5", "from 1 to 2000"),
        ("--size 5x2001", "from 1 to 2000"),
        ("--size 5", "such as 50x80"),
        ("--density -0.1", "from 0 to 1"),
        ("--density nan", "from 0 to 1"),
        ("--out taken", "cannot write"),
    ] {
        let desk = Desk::with(&[("taken", "")]);
        assert_refuses(&mut desk.knights(&format!("generate {flags}")), reason);
    }
}
