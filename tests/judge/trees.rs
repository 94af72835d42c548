//! Judging tree friends.

use serde_json::json;

use crate::*;

const INPUT: &str = "2\n2 3\n^.#\n...\n1 2\n^.\n";

fn solving() -> String {
    format!("'{BIVALENT}' trees solve")
}

#[test]
fn each_way_of_answering_has_its_verdict() {
    let right = r"Case #1: Possible\n^^#\n^^.\nCase #2: Impossible\n";
    let print = |answer: &str| format!("printf '{answer}'");
    for (script, verdict) in [
        (print(right), "accepted"),
        (print(&right.replace(r"\n", r"\r\n")), "accepted"),
        (print(&right.replace("^^.", "^^^")), "wrong_answer"),
        (print(&right.replace("Case #2", "Case #3")), "bad_format"),
        (print(right) + "; exit 1", "crashed"),
        (print(right) + "; yes", "output_limit"),
    ] {
        let desk = Desk::new(&script);
        desk.write("small.in", INPUT);
        desk.judge("trees --cases small.in").code(i32::from(verdict != "accepted"));
        let result = desk.results().remove(0);
        assert_eq!(result["verdict"], verdict, "{script}");
        assert_eq!(result["score"], i32::from(verdict == "accepted"));
        assert_eq!((&result["size"], &result["density"]), (&json!(8), &json!(0.125)));
    }
}

#[test]
fn the_suite_is_the_default_and_so_is_our_solver() {
    let desk = Desk::new("");
    desk.run("judge trees --only open lines --out run.jsonl").success();
    assert_eq!(desk.column("case"), json!(["lines", "open"]));
    assert_has(&stderr(&desk.run("judge trees --only typo").code(2)), "there are tiny, lines");
}

#[test]
fn a_folder_has_the_data_sets_layout() {
    let desk = Desk::new(&solving());
    desk.write("set/2022/quals/friend.in", INPUT);
    desk.write("set/2022/quals/friend.out", "not read");
    desk.write("set/2022/quals/friend_sample_input.txt", "1\r\n1 1\r\n.");
    desk.write("set/2022/quals/other_problem.in", "1\n3 2\n1 2 2\n");
    assert_has(&stderr(&desk.judge("trees --cases set").success()), "other_problem.in: case 1");
    assert_eq!(desk.column("case"), json!(["2022/quals/friend_sample_input", "2022/quals/friend"]));

    desk.write("set/2022/quals/friend.in", INPUT.replace('#', "."));
    assert_has(&stderr(&desk.judge("trees --cases set").code(2)), "2022/quals/friend changed");
}

#[test]
fn files_that_share_a_name_stay_apart_and_a_failure_can_be_reproduced() {
    let desk = Desk::new("exit 1");
    desk.write("a/x.in", INPUT);
    desk.write("b/x.in", INPUT);
    let summary = stdout(&desk.judge("trees --cases a b/x.in a/x.in").code(1));
    assert_eq!(desk.column("case"), json!(["a/x.in", "b/x.in"]));
    desk.shell(summary.lines().last().unwrap()).code(1);
    assert_eq!(desk.read("failure/a%2Fx.in.in"), INPUT);
}

#[test]
fn a_bad_input_is_the_users_error() {
    let desk = Desk::new(&solving());
    desk.write("short.in", &INPUT[..INPUT.len() - 3]);
    desk.write("good/x.in", INPUT);
    for (flags, message) in [
        ("short.in", "short.in: case 2, line"),
        ("lost.in", "lost.in is no file"),
        ("tmp", "tmp holds no NAME.in"),
        ("good --keep good", "good holds the cases"),
    ] {
        assert_has(&stderr(&desk.judge(&format!("trees --cases {flags}")).code(2)), message);
        assert!(!desk.path("run.jsonl").exists());
    }
}

#[test]
fn seventy_megabytes_block_neither_a_streaming_solver_nor_one_that_never_reads() {
    let desk = Desk::new("");
    desk.write("huge.in", "1\n8400 8400\n".to_owned() + &("#".repeat(8400) + "\n").repeat(8400));
    desk.write("streams.sh", "echo 'Case #1: Possible'; tail -n +3");
    desk.write("deaf.sh", "echo 'Case #1: Impossible?'");
    desk.run("judge trees --cases huge.in --out run.jsonl --each streams.sh deaf.sh -- sh {}")
        .code(1);
    assert_eq!(desk.column("verdict"), json!(["accepted", "bad_format"]));
    assert!(desk.results()[0]["peak_memory_mb"].as_f64() < Some(30.0));
}
