//! `bivalent tester`. The expected lines are what the official tester prints for the same solvers.

#![cfg(unix)]

use std::fs;
use std::time::Duration;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;

fn test(script: &str, flags: &[&str]) -> Assert {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("solver.sh"), script).unwrap();
    let mut command = cargo_bin_cmd!("bivalent");
    command.current_dir(&folder).args(["tester", "-novis", "-exec", "sh  solver.sh"]);
    // Only a tester that hangs waits this long.
    command.args(flags).timeout(Duration::from_secs(60)).assert()
}

const EMPTY_ROWS: &str = "for row in 1 2 3 4; do echo ..........; done";

#[test]
fn a_valid_answer_is_scored_as_soon_as_it_is_whole() {
    let script =
        format!("echo hello >&2; printf '5\\r\\n..........\\r\\n'; {EMPTY_ROWS}; sleep 600");
    test(&script, &[]).success().stdout("Score = 0.0\n").stderr("hello\n");
}

#[test]
fn our_solver_scores_what_it_scores_alone() {
    let solve = format!("'{}' knights solve --effort 50", env!("CARGO_BIN_EXE_bivalent"));
    let alone =
        cargo_bin_cmd!("bivalent").args(["knights", "solve", "--effort=50", "--seed=1"]).unwrap();
    let knights = alone.stdout.iter().filter(|&&letter| letter == b'K').count();
    test(&solve, &["-seed", "1"]).success().stdout(format!("Score = {knights}.0\n"));
}

#[cfg(target_os = "linux")]
#[test]
fn standard_input_stays_open() {
    let script =
        format!("timeout 0.3 cat >/dev/null; echo $? >&2; echo 5; {EMPTY_ROWS}; {EMPTY_ROWS}");
    test(&script, &[]).success().stderr("124\n");
}

#[test]
fn each_flaw_has_the_official_line() {
    let each = "Each element of your return must be a string of length 10, but element";
    let first_row = |row| format!("echo 5; echo '{row}'; {EMPTY_ROWS}");
    for (script, reason) in [
        ("exit 1".into(), "Failed to get result from placeKnights.".into()),
        ("echo five; sleep 600".into(), "Failed to get result from placeKnights.".into()),
        (format!("echo 4; {EMPTY_ROWS}"), "Your return must contain 5 strings, but it contained 4.".into()),
        (format!("echo 5; {EMPTY_ROWS}"), format!("{each} 4 was empty.")),
        (first_row(".......... "), format!("{each} 0 had length 11.")),
        (
            first_row("k........."),
            "Each character in your return must be '.' or 'K', but element 0 contained character 'k'.".into(),
        ),
        (
            "head -n 6 | tr P K".into(),
            "Trying to put a knight on a cell (0, 8) which already contains a pawn.".into(),
        ),
        (first_row("K........."), "Not all knights attack exactly 2 pieces.".into()),
    ] {
        test(&script, &[]).success().stdout(format!("{reason}\nScore = -1.0\n"));
    }
}

#[test]
fn debug_prints_the_board() {
    let output = test("", &["-debug"]).success().get_output().stdout.clone();
    let rows = bivalent::knights::generate(1).unwrap().board.rows().join("\n");
    let expected =
        format!("H = 5\nW = 10\nProbability of a pawn = 0.2395486402248515\n{rows}\n\nFailed");
    assert!(output.starts_with(expected.as_bytes()));
}

#[test]
fn a_mistake_of_the_user_gets_no_score() {
    for flags in [["-exec", "./no-such-solver"], ["-exec", " "], ["-seed", "x"], ["-seed", "0"]] {
        test("", &flags).code(2).stdout("");
    }
}

#[test]
fn save_draws_the_seed_even_without_a_page() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |flags: &[&str]| {
        let mut command = cargo_bin_cmd!("bivalent");
        command
            .current_dir(&folder)
            .args(["tester", "-novis", "-save", "-seed", "2", "-exec", "true"]);
        command.args(flags).assert().success();
        fs::read(folder.path().join("2.png")).unwrap()
    };
    let picture = saved(&["-size", "7"]);
    assert_eq!(picture[16..20], (55 * 7_u32).to_be_bytes());
    assert_ne!(picture, saved(&["-size", "7", "-plain"]));
    // The official tester takes any size. Seed 1 has 10 columns.
    for (size, pixels) in [("0", 48), ("-5", 48), ("2147483647", 256_u32)] {
        saved(&["-seed", "1", "-plain", "-size", size]);
        let picture = fs::read(folder.path().join("1.png")).unwrap();
        assert_eq!(picture[16..20], (10 * pixels).to_be_bytes());
    }
}

#[test]
fn the_end_of_the_output_ends_the_test_though_the_solver_reads_on() {
    let expected = "Failed to get result from placeKnights.\nScore = -1.0\n";
    test("exec 1>&-; cat >/dev/null", &[]).success().stdout(expected);
    let unended = format!("echo 5; {EMPTY_ROWS}; printf ..........; exec 1>&-; cat >/dev/null");
    test(&unended, &[]).success().stdout("Score = 0.0\n");
}

#[test]
fn a_bare_carriage_return_ends_a_line() {
    let script = format!("printf '5\\r.....K....\\r{}'; sleep 600", "..........\\r".repeat(4));
    test(&script, &[]).success().stdout("Score = 1.0\n");
}

#[test]
fn a_child_may_answer_after_its_launcher_has_exited() {
    let script = format!("(sleep 0.3; echo 5; echo .....K....; {EMPTY_ROWS}) &");
    test(&script, &[]).success().stdout("Score = 1.0\n");
}

#[test]
fn a_picture_that_cannot_be_saved_is_refused_before_the_solver_runs() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("1.png")).unwrap();
    let mut command = cargo_bin_cmd!("bivalent");
    command.current_dir(&folder).args(["tester", "-novis", "-save", "-exec", "touch ran"]);
    command.assert().code(2).stdout("");
    assert!(!folder.path().join("ran").exists());
}
