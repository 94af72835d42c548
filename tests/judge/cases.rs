//! Finding the user's inputs, and giving them to a solver as plain text.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use super::*;

const GRID: &str = "1\n2 2\n^.\n..\n";

#[test]
fn the_contests_downloads_are_cases_and_no_input_is_skipped_without_a_word() {
    let desk = Desk::new("");
    for name in ["a_input.txt", "a_validation_input.txt", "B.IN", "c.txt", "d.dat", "input"] {
        desk.write(&format!("set/{name}"), GRID);
    }
    desk.write("set/a_output.txt", "Case #1: Possible\n^^\n^^\n");
    desk.write("set/statement.md", "Plant trees.");
    let notes = stderr(&desk.judge_anew("trees --cases set").success());
    assert_eq!(desk.column("case"), json!(["B", "a_input", "a_validation_input", "c"]));
    assert_eq!(
        notes,
        "Skipped, as not named NAME.in or NAME.txt: set/d.dat, set/input, set/statement.md.\n"
    );
}

#[test]
fn knights_boards_may_be_files() {
    let desk = Desk::new(r"printf '3\nKKK\nK.K\nKKK\n'");
    desk.write("boards/open.txt", "...\n...\n...\n");
    desk.write("boards/pawn.in", "3\nP..\n...\n...\n");
    let summary = stdout(&desk.judge("knights --cases boards").code(1));
    assert_eq!(desk.column("score"), json!([8, -1]));
    assert_eq!(desk.column("density"), json!([0.0, 1.0 / 9.0]));
    desk.shell(summary.lines().last().unwrap()).code(1);
    assert!(desk.path("failure/pawn.in").exists() && !desk.path("failure/open.in").exists());
}

#[test]
fn a_solver_gets_plain_text_however_the_input_was_saved() {
    for (problem, clean) in [("trees", GRID), ("knights", "2\nP.\n..\n"), ("custom", "é 2\n3\n")] {
        for saved in
            [utf16(clean), format!("\u{feff}{clean}").into(), clean.replace('\n', "\r\n").into()]
        {
            let desk = Desk::new("cat > seen");
            desk.write("set/x.in", saved);
            desk.write("set/x.out", "1");
            desk.judge(&format!("{problem} --cases set")).code(1);
            assert_eq!(desk.read("seen"), clean);
        }
    }
}

#[test]
fn files_whose_names_are_not_utf_8_are_cases() {
    let desk = Desk::new("");
    for name in [b"a\xfe.in", b"a\xff.in"] {
        fs::write(desk.path("").join(OsStr::from_bytes(name)), GRID).unwrap();
    }
    desk.judge_anew("trees --cases .").success();
    assert_eq!(desk.column("case"), json!(["a%FE", "a%FF"]));
}

#[test]
fn kept_files_join_no_later_run_unless_they_are_asked_for() {
    let desk = Desk::new("exit 1");
    desk.write("x.in", GRID);
    desk.write("own/y.in", GRID);
    desk.write("own/y.err", "");
    let summary = stdout(&desk.judge("trees --cases . --only x").code(1));
    desk.shell(summary.lines().last().unwrap()).code(1);
    let notes = stderr(&desk.judge_anew("trees --cases .").success());
    assert_has(&notes, "kept by an earlier run: ./failure/x.in");
    assert_eq!(desk.column("case"), json!(["own/y", "x"]));
    desk.judge_anew("trees --cases failure").success();
    assert_eq!(desk.column("case"), json!(["x"]));
}

#[test]
fn the_answer_to_a_large_board_may_be_over_a_megabyte() {
    let desk = Desk::new(ANSWER);
    desk.write("large.in", format!("1100\n{}", (".".repeat(1000) + "\n").repeat(1100)));
    desk.judge("knights --cases large.in --time-limit 100").success();
}

#[test]
fn only_takes_names_and_ranges_of_numbers() {
    let desk = Desk::new("");
    for name in ["0000", "0001", "0010", "0049", "0050", "1-10", "big/input07"] {
        desk.write(&format!("t/{name}.in"), "");
        desk.write(&format!("t/{name}.out"), "");
    }
    let picked = |words: &str| {
        desk.judge_anew(&format!("custom --cases t --only {words} -- true")).success();
        desk.column("case").to_string().replace('"', "")
    };
    assert_eq!(picked("0-49"), "[0000,0001,0010,0049,1-10,big/input07]");
    assert_eq!(picked("1-10"), "[1-10]");
    assert_eq!(picked("0001 7,50-99"), "[0001,0050,big/input07]");
    assert_has(
        &stderr(&desk.judge("custom --cases t --only 60-70").code(2)),
        "no case is called 60-70",
    );
}
