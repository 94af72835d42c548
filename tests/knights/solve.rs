use bivalent::knights::{Backend, Board, Placement, check, generate};
use serde_json::Value;

use super::processes::PATIENCE;
use super::{Desk, assert_refuses, assert_says, knights, output, score};

fn solve(flags: &str) -> String {
    output(&mut knights(&format!("solve {flags}")))
}

fn solve_json(flags: &str) -> Value {
    serde_json::from_str(&solve(&format!("--json {flags}"))).unwrap()
}

#[test]
fn example_1_is_solved_in_the_contests_protocol() {
    let placement = solve("--seed 1");
    assert_eq!(placement, placement.parse::<Placement>().unwrap().to_string());
    assert_eq!(score(1, &placement), 15);
}

#[test]
fn json_is_one_object_with_the_placement_and_its_statistics() {
    let json = solve_json("--seed 4 --effort 20 --rng 9 --threads 2 --backend PORTABLE");
    let rows: Vec<String> = serde_json::from_value(json["placement"].clone()).unwrap();
    assert_eq!(json["knights"], score(4, &rows.join("\n")));
    assert!(json["bound"].as_u64() > json["knights"].as_u64());
    assert_eq!(json["optimal"], false);
    assert!(json["seconds"].as_f64().unwrap() > 0.0);
    assert!(json["effort"].as_u64().unwrap() >= 20);
    assert_eq!(json["backend"], "portable");
    assert_eq!(json["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!((json["rng"].as_u64(), json["threads"].as_u64()), (Some(9), Some(2)));
}

#[test]
fn json_holds_what_repeats_the_solve() {
    let first = solve_json("--seed 4 --effort 20 --rng 9 --threads 2");
    let asked = &first["asked"];
    assert!(asked["time"].is_null() && asked["start"].is_null() && asked["prove"] == false);
    let board: Vec<String> = serde_json::from_value(asked["board"].clone()).unwrap();
    let (effort, rng, threads) = (&asked["effort"], &first["rng"], &first["threads"]);
    let mut again =
        knights(&format!("solve --json --effort {effort} --rng {rng} --threads {threads}"));
    let again: Value = serde_json::from_str(&output(again.write_stdin(board.join("\n")))).unwrap();
    assert_eq!(again["placement"], first["placement"]);
}

#[test]
fn the_trace_rises_to_the_score() {
    let json = solve_json("--seed 4 --effort 100");
    let point = |point: &Value| (point["seconds"].as_f64().unwrap(), point["knights"].as_u64());
    let trace: Vec<_> = json["trace"].as_array().unwrap().iter().map(point).collect();
    assert!(trace.len() > 1 && trace.is_sorted_by(|a, b| a.0 <= b.0 && a.1 < b.1), "{trace:?}");
    assert_eq!(trace.last().unwrap().1, json["knights"].as_u64());
}

#[test]
fn the_phases_account_for_the_score_and_the_effort() {
    let json = solve_json("--seed 47 --effort 1000 --prove");
    let phases = json["phases"].as_array().unwrap();
    let sum = |field: &str| phases.iter().map(|phase| phase[field].as_u64().unwrap()).sum::<u64>();
    assert_eq!(json["knights"], sum("knights_gained"));
    // Splitting this small board into components takes less than a unit.
    assert!(json["effort"].as_u64().unwrap() - sum("effort") <= 1);
    let named = |name: &str| phases.iter().find(|phase| phase["name"] == name).unwrap();
    assert!(named("search")["knights_gained"].as_u64() > Some(0));
    assert!(named("search")["bound_lowered"] == 0 && named("bound")["bound_lowered"] != 0);
}

#[test]
fn an_effort_repeats_on_every_back_end() {
    let flags = "--seed 4 --effort 40 --rng 3";
    let first = solve(flags);
    for backend in Backend::ALL {
        let mut forced = knights(&format!("solve {flags} --backend {backend}"));
        if backend.is_available() {
            assert_eq!(output(&mut forced), first, "{backend}");
        } else {
            assert_refuses(&mut forced, &format!("no {backend} back end"));
        }
    }
    assert_ne!(solve("--seed 4 --effort 40 --rng 4"), first);
    assert_eq!(solve(&format!("{flags} --threads 3")), solve(&format!("{flags} --threads 3")));
}

#[test]
fn a_time_ends_the_solve_before_an_endless_effort() {
    for flags in ["--time 0.05", "--time 0.000001", "--time 0.05 --effort 18446744073709551615"] {
        let mut command = knights(&format!("solve --seed 3 {flags}"));
        assert_eq!(output(command.timeout(PATIENCE)).lines().count(), 101);
    }
}

#[test]
fn a_start_is_never_worsened() {
    let start = solve("--seed 4 --effort 200");
    let desk = Desk::with(&[("start", &start)]);
    for budget in ["--effort 0", "--effort 5 --rng 2", "--time 0.001", "--effort 5 --threads 2"] {
        let improved = output(&mut desk.knights(&format!("solve --seed 4 --start start {budget}")));
        assert!(score(4, &improved) >= score(4, &start), "{budget}");
    }
}

#[test]
fn a_broken_start_is_mended() {
    // Seed 4 is beyond the exact solver. One knight less leaves a chain with loose ends.
    let good = solve("--seed 4 --effort 200");
    let is_broken =
        |start: &String| check(&generate(4).unwrap().board, &start.parse().unwrap()).is_err();
    let without = |(at, _)| format!("{}.{}", &good[..at], &good[at + 1..]);
    let start = good.match_indices('K').map(without).find(is_broken).unwrap();
    let desk = Desk::with(&[("start", &start.to_lowercase().replace('\n', "\r\n"))]);
    let ended = desk.knights("solve --seed 4 --start start --effort 5").assert().success();
    let mended = score(4, str::from_utf8(&ended.get_output().stdout).unwrap());
    assert!(100 * mended >= 99 * score(4, &good), "{mended}");
    assert_says(ended, "The start is not valid");
}

#[test]
fn any_shape_is_solved() {
    // No knight has a move on one line, or a cell among pawns alone. On two lines a chain cannot
    // close. On four, the rings of eight knights that fill a 3 x 3 block fit every five columns.
    for (recipe, least) in [
        ("1x1 --density 0", 0),
        ("1x300", 0),
        ("300x2 --density 0", 0),
        ("30x30 --density 1", 0),
        ("4x500 --density 0", 800),
        ("500x4 --density 0", 800),
    ] {
        let board = output(&mut knights(&format!("generate --size {recipe}")));
        let placement = output(knights("solve --effort 100").write_stdin(board.clone()));
        let placed = check(&board.parse::<Board>().unwrap(), &placement.parse().unwrap()).unwrap();
        assert!(placed >= least && (placed == 0) == (least == 0), "{placed} on {recipe}");
    }
}

#[test]
fn bad_flags_are_refused() {
    for (flags, reason) in [
        ("--seed 0", "seed 0"),
        ("--seed 1 small", "cannot be used with"),
        ("absent", "cannot open absent"),
        ("--seed 1 --time 0", "above 0"),
        ("--seed 1 --time -1", "above 0"),
        ("--seed 1 --time inf", "above 0"),
        ("--seed 1 --threads 0", "from 1 to 256"),
        ("--seed 1 --threads many", "`all`"),
        ("--seed 1 --backend sse", "avx2"),
        ("--seed 1 --start small", "the start does not fit"),
        ("--start -", "only one file can be standard input"),
    ] {
        let desk = Desk::with(&[("small", ".")]);
        assert_refuses(desk.knights(&format!("solve {flags}")).write_stdin("1\n.\n"), reason);
    }
}
