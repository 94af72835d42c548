//! Bounds, proofs and `bivalent knights export`, through the command and the library.

use std::sync::atomic::{AtomicUsize, Ordering};

use assert_cmd::cargo::cargo_bin_cmd;
use bivalent::knights::{Board, Options, Placement, Recipe, check, generate, solve, verify};
use serde_json::Value;

fn knights(words: &str, input: &str) -> String {
    let mut command = cargo_bin_cmd!("bivalent");
    let output = command.arg("knights").args(words.split(' ')).write_stdin(input).unwrap();
    String::from_utf8(output.stdout).unwrap()
}

fn solved(flags: &str) -> Value {
    serde_json::from_str(&knights(&format!("solve --json {flags}"), "")).unwrap()
}

fn board(seed: i64, height: usize, width: usize, density: f64) -> Board {
    generate(Recipe::new(seed).size(height, width).density(density)).unwrap().board
}

#[test]
fn a_proved_board_returns_at_once_with_the_optimum_that_cp_sat_proves() {
    for (seed, optimum) in [(1, 15), (6, 173), (8, 261), (9, 230), (45, 518), (56, 544), (63, 942)]
    {
        let json = solved(&format!("--seed {seed} --effort 1000000"));
        assert_eq!((&json["knights"], &json["bound"]), (&optimum.into(), &optimum.into()));
        assert_eq!(json["optimal"], true);
        assert!(json["effort"].as_u64().unwrap() < 500, "seed {seed} took {}", json["effort"]);
    }
}

#[test]
fn prove_lowers_the_bound_but_not_below_the_record_and_repeats() {
    let (record, cp_sat_bound) = (303, 406);
    let plain = solved("--seed 100 --effort 10");
    let [first, second] = [(); 2].map(|()| solved("--seed 100 --effort 1500 --prove"));
    let bound = first["bound"].as_u64().unwrap();
    assert!((record..cp_sat_bound.min(plain["bound"].as_u64().unwrap())).contains(&bound));
    assert_eq!((&plain["optimal"], &first["optimal"]), (&false.into(), &false.into()));
    for field in ["bound", "placement", "effort"] {
        assert_eq!(first[field], second[field]);
    }
}

#[test]
fn a_proof_on_several_threads_repeats_and_verifies() {
    // An open gap, a board that is proved on the way, and too little work for any bound.
    for (board, effort) in [
        (board(1000, 36, 10, 0.12), 250),
        (board(1000, 14, 14, 0.17), 300),
        (board(1000, 30, 30, 0.0), 30),
    ] {
        let [first, second] = [(); 2].map(|()| {
            let mut told = (0, usize::MAX);
            let options =
                Options::new().effort(effort).threads(4).certify(true).on_progress(|now| {
                    assert_eq!(check(&board, &now.placement()), Ok(now.knights));
                    assert!(told.0 <= now.knights && now.bound <= told.1);
                    told = (now.knights, now.bound);
                });
            solve(&board, options).unwrap()
        });
        assert!(first.phases.iter().any(|phase| phase.name == "bound"));
        assert!(verify(&board, first.certificate.as_ref().unwrap()).unwrap() >= first.bound);
        assert_eq!(
            (first.placement, first.bound, first.effort),
            (second.placement, second.bound, second.effort)
        );
        assert!(first.certificate == second.certificate);
    }
}

#[test]
fn the_default_bound_of_an_open_board_is_near_four_sevenths() {
    let bound = |height, width| {
        solve(&board(1, height, width, 0.0), Options::new().effort(0)).unwrap().bound as i64
    };
    // Every corner and every length of edge cancels in this sum, which leaves 70 x 70 inner cells.
    let inner = bound(140, 140) - bound(140, 70) - bound(70, 140) + bound(70, 70);
    assert!((inner - 70 * 70 * 4 / 7).abs() <= 1, "{inner}");
}

#[test]
fn progress_shows_valid_placements_and_bounds_that_never_rise() {
    for (seed, prove) in [(49, false), (89, true)] {
        let board = generate(seed).unwrap().board;
        let mut reports = Vec::new();
        let options = Options::new().effort(2000).prove(prove).on_progress(|progress| {
            assert_eq!(check(&board, &progress.placement()), Ok(progress.knights));
            reports.push((progress.knights, progress.bound, progress.elapsed));
        });
        let solution = solve(&board, options).unwrap();
        let (last, running) = reports.split_last().unwrap();
        assert_eq!((last.0, last.1), (solution.knights, solution.bound));
        assert!(reports.is_sorted_by(|a, b| a.0 <= b.0 && a.1 >= b.1), "{reports:?}");
        assert!(running.is_sorted_by(|a, b| (b.2 - a.2).as_millis() >= 50), "{reports:?}");
    }
}

#[test]
fn a_stop_at_any_moment_keeps_the_start_and_a_true_bound() {
    let (board, optimum) = (generate(34).unwrap().board, 411);
    let start = solve(&board, Options::new().effort(20)).unwrap();
    for (questions, prove) in
        [0, 1, 3, 10, 30, 100, 200].into_iter().flat_map(|n| [(n, false), (n, true)])
    {
        let asked = AtomicUsize::new(0);
        let options = Options::new().effort(2000).prove(prove).start(start.placement.clone());
        let options = options.stop_when(|| asked.fetch_add(1, Ordering::Relaxed) >= questions);
        let solution = solve(&board, options).unwrap();
        assert!(start.knights <= solution.knights && optimum <= solution.bound);
    }
}

#[test]
fn small_boards_are_proved_by_default() {
    for (side, optimum) in [(7, 24), (8, 32)] {
        let solution = solve(&board(1, side, side, 0.0), Options::new().effort(40_000)).unwrap();
        assert_eq!((solution.knights, solution.bound), (optimum, optimum));
    }
}

#[test]
fn prove_searches_as_well_as_a_plain_solve_of_a_fifth_of_the_effort() {
    let board = generate(4).unwrap().board;
    let plain = solve(&board, Options::new().effort(100)).unwrap().knights;
    let proving = solve(&board, Options::new().effort(500).prove(true)).unwrap().knights;
    // The two searches differ by the rounding of their budgets.
    assert!(proving >= plain - plain / 200, "{proving} against {plain}");
}

#[test]
fn prove_says_why_it_does_nothing() {
    let words = "knights solve --seed 3 --effort 20 --prove".split(' ');
    let output = cargo_bin_cmd!("bivalent").args(words).unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("they need more time"));
}

#[test]
fn a_start_may_be_the_json_of_a_solve_whose_bound_is_not_trusted() {
    let mut first = solved("--seed 4 --effort 30");
    first["bound"] = first["knights"].clone();
    first["optimal"] = true.into();
    let again = knights("solve --json --seed 4 --effort 0 --start -", &format!("{first:#}"));
    let again: Value = serde_json::from_str(&again).unwrap();
    assert_eq!(again["asked"]["start"], first["placement"]);
    assert!(again["knights"].as_u64() >= first["knights"].as_u64() && again["optimal"] == false);
}

#[test]
fn the_model_keeps_its_format() {
    let model = knights("export", "..P\nP..\n...\n");
    assert!(model.lines().eq(include_str!("../samples/model-1.lp").lines()), "{model}");
}

/// Whether the placement meets a constraint such as `name: + k_1_2 - 2 k_3_1 >= 0`.
fn meets(constraint: &str, rows: &[String]) -> bool {
    let words: Vec<&str> = constraint.split_whitespace().collect();
    let [_name, terms @ .., sense, limit] = &words[..] else { panic!("{constraint}") };
    let (mut sum, mut factor) = (0, 1);
    for word in terms {
        match word.strip_prefix("k_").and_then(|place| place.split_once('_')) {
            Some((row, column)) => {
                let [row, column] =
                    [row, column].map(|number| number.parse::<usize>().unwrap() - 1);
                sum += std::mem::replace(&mut factor, 1)
                    * i32::from(rows[row].as_bytes()[column] == b'K');
            }
            None if matches!(*word, "+" | "-") => factor = if *word == "-" { -1 } else { 1 },
            None => factor *= word.parse::<i32>().unwrap(),
        }
    }
    let order = sum.cmp(&limit.parse().unwrap());
    order.is_eq() || *sense == if order.is_lt() { "<=" } else { ">=" }
}

#[test]
fn the_model_allows_exactly_the_placements_that_the_checker_accepts() {
    for (seed, density) in [(1, 0.0), (2, 0.15), (3, 0.3), (4, 0.45), (5, 1.0)] {
        let board = board(seed, 3, 4, density);
        let model = knights("export", &board.to_string());
        let constraints =
            model.split_once("Subject To\n").unwrap().1.split_once("Binary").unwrap().0;
        for bits in 0..1 << 12 {
            let letter = |cell: usize| if bits >> cell & 1 == 1 { 'K' } else { '.' };
            let rows: Vec<String> =
                (0..3).map(|row| (4 * row..4 * row + 4).map(letter).collect()).collect();
            let is_valid = check(&board, &Placement::from_rows(&rows).unwrap()).is_ok();
            assert_eq!(
                constraints.lines().all(|line| meets(line, &rows)),
                is_valid,
                "{board}{rows:?}"
            );
        }
    }
}
