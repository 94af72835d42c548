//! What a knights solver says, and what the judge makes of it.

use serde_json::json;

use super::*;

#[test]
fn a_result_has_the_documented_fields() {
    let mut result = result_of(ANSWER, "");
    for measured in ["seconds", "cpu_seconds", "peak_memory_mb"] {
        assert!(result[measured].take().as_f64().unwrap() > 0.0, "{measured}");
    }
    let expected = json!({
        "case": 1, "verdict": "accepted", "score": 0, "reason": null,
        "seconds": null, "cpu_seconds": null, "peak_memory_mb": null,
        "height": 5, "width": 10, "size": 50, "density": 0.2395486402248515,
        "placement": vec![".........."; 5],
    });
    assert_eq!(result, expected);
}

#[test]
fn each_way_of_answering_has_its_verdict() {
    for (script, verdict, reason) in [
        (r"tr P . | sed 's/$/\r/'", "accepted", ""),
        (r"tr 'P\n' '.\r'; sleep 600", "accepted", ""),
        ("exec 3<&0; (sleep 0.1; tr P . <&3) &", "accepted", ""),
        (r"printf '\357\273\277'; tr P .", "bad_format", "line 1"),
        ("tr P . | head -c -1", "accepted", ""),
        ("tr P .; sleep 600", "accepted", ""),
        ("tr P .; echo more; exit 3", "accepted", ""),
        ("tr P K", "wrong_answer", "stands on a pawn"),
        ("tr P . | sed '2s/./K/'", "wrong_answer", "attacks 0 pieces"),
        ("true", "bad_format", "no output (a solver that opens its own files needs --input-file"),
        ("cat", "bad_format", "line 2: column 9 holds 'P'"),
        ("tr P . | tail -n +2", "bad_format", "line 1: expected the number of rows, 5"),
        ("tr P . | head -n 4", "bad_format", "after 3 of 5 rows"),
        ("tr P . | sed 1s/5/4/", "bad_format", "line 1: 4 rows"),
        ("tr P . | sed '1s/5/6/; $p'", "bad_format", "line 1: 6 rows"),
        ("tr P . | sed '1s/$/ /'", "bad_format", "but found \"5 \""),
        ("tr P . | sed '3s/.//'", "bad_format", "line 3: 9 characters"),
        ("tr P . | sed '3s/$/ /'", "bad_format", "line 3: 11 characters"),
        (r"printf '\377\n'", "bad_format", "line 1"),
        ("echo Oops >&2; exit 3", "crashed", "exit status 3: Oops"),
        // A heap that the user chose says nothing of our limit.
        ("echo OutOfMemoryError: Java heap space >&2; exit 1", "crashed", "Java heap"),
        ("echo 5; kill -SEGV $$", "crashed", "SIGSEGV"),
        ("kill -KILL 0", "crashed", "SIGKILL"),
        (
            "yes debug",
            "output_limit",
            "bytes of output; line 1: expected the number of rows, 5, but found \"debug\"",
        ),
        ("cat /dev/zero", "output_limit", "bytes of output"),
    ] {
        let result = result_of(script, "");
        assert_eq!(result["verdict"], verdict, "{script}");
        assert_eq!(result["score"], if verdict == "accepted" { 0 } else { -1 }, "{script}");
        assert_has(result["reason"].as_str().unwrap_or_default(), reason);
    }
}

#[test]
fn the_score_is_the_number_of_knights() {
    let desk = Desk::new("cat answer");
    let answer = stdout(&desk.run("knights solve --seed 1 --effort 20"));
    desk.write("answer", &answer);
    desk.judge("knights --seeds 1").success();
    assert_eq!(desk.column("score"), json!([answer.matches('K').count()]));
}

#[test]
fn our_own_solver_is_told_the_time_limit() {
    let desk = Desk::new("");
    desk.run("judge knights --seeds 14 --time-limit 9 --out run.jsonl").success();
    assert_has(&desk.read("run.jsonl"), r#"["bivalent","knights","solve","--time","8.880"]"#);
}

#[test]
fn a_command_that_cannot_start_is_said_once_and_leaves_no_run() {
    let desk = Desk::new("");
    desk.shell("echo '#!/no/such/interpreter' > broken; chmod +x broken").success();
    for command in ["./missing", "./solver.sh", "./broken", "solver.sh"] {
        let assert = desk.run(&format!("judge knights -j 3 --out run.jsonl -- {command}"));
        assert_eq!(stderr(&assert).matches(&format!("cannot start {command}")).count(), 1);
        assert.code(2).stdout("");
        assert!(!desk.path("run.jsonl").exists());
    }
}

#[test]
fn the_summarys_command_reproduces_the_smallest_failure() {
    let desk = Desk::new("printf '\\033[2J%s' \"$1\" >&2; exit 1");
    let line = "judge knights --seeds 2,1,3 --time-limit 50 -- sh solver.sh $'it\\'s\\n$a' '*  *'";
    let summary = stdout(&desk.shell(&format!("'{BIVALENT}' {line}")).code(1));
    assert_has(&summary, "3 crashed");
    desk.shell(summary.lines().last().unwrap()).code(1);
    assert_eq!(desk.read("failure/0001.err"), "\x1b[2Jit's\n$a");
    assert_has(&desk.read("bivalent-runs/knights-0002.jsonl"), r#""*  *"]"#);
    assert_has(&desk.read("bivalent-runs/knights-0002.jsonl"), r#""seconds":50.0"#);
}

#[test]
fn a_solvers_words_cannot_steer_the_terminal() {
    let summary = stdout(&Desk::new(r"printf '\033[2J' >&2; exit 1").judge("knights --seeds 1"));
    assert_has(&summary, r"exit status 1: \u{1b}[2J");
}

#[test]
fn a_closed_pipe_does_not_hide_a_failure() {
    let desk = Desk::new("sleep 0.1");
    let line = judging("knights --seeds 1");
    desk.shell(&format!("set -o pipefail; '{BIVALENT}' {line} | true")).code(1).stderr("");
}

#[test]
fn kept_files_replace_only_an_earlier_runs_and_not_in_silence() {
    let desk = Desk::new("echo thinking >&2; tr P .");
    let keep =
        |seed| desk.run(&format!("judge knights --seeds {seed} --keep kept -- sh solver.sh"));
    keep(1).success();
    desk.run("knights check kept/0001.in kept/0001.out").stdout("Score = 0\n");
    assert_eq!(desk.read("kept/0001.err"), "thinking\n");
    assert_has(&stderr(&keep(1).success()), "Replacing an earlier run's files in kept");
    desk.write("kept/0002.out", "mine");
    assert_has(&stderr(&keep(2).code(2)), "cannot write kept/0002.out");
    assert_eq!(desk.read("kept/0002.out"), "mine");
}

#[test]
fn what_follows_the_answer_on_standard_error_is_kept() {
    let desk = Desk::new("tr P .; echo '[DATA] n = 2.5' >&2; echo '[DATA] kind = few' >&2");
    desk.judge("knights --seeds 1-20").success();
    assert_eq!(desk.column("data"), json!(vec![json!({"n": 2.5, "kind": "few"}); 20]));
}

#[test]
fn a_first_line_that_ends_in_crlf_is_named_as_the_cause() {
    let desk = Desk::new("");
    desk.write("direct", "#!/bin/sh\r\ntr P .\r\n");
    desk.write("by-env", "#!/usr/bin/env sh\r\ntr P .\r\n");
    desk.shell("chmod +x direct by-env").success();
    let cause = "its #! line ends in CRLF";
    assert_has(&stderr(&desk.judge_anew("knights --seeds 1 -- ./direct").code(2)), cause);
    assert_has(&stdout(&desk.judge_anew("knights --seeds 1 -- ./by-env").code(1)), cause);
}

#[test]
fn a_right_to_left_override_never_reaches_the_terminal() {
    let desk = Desk::new("echo 'a\u{202e}b' >&2; exit 1");
    desk.write("x\u{202e}y.in", "1\n..\n");
    let summary = stdout(&desk.judge("knights --cases x\u{202e}y.in").code(1));
    assert!(!summary.contains('\u{202e}'), "{summary}");
    desk.shell(summary.lines().last().unwrap()).code(1);
    assert_eq!(desk.read("failure/x\u{202e}y.in"), "1\n..\n");
}

#[test]
fn output_paths_are_refused_before_any_solver_starts() {
    let desk = Desk::new("touch started");
    for flags in ["--out solver.sh/run", "--out tmp", "--keep solver.sh", "--keep solver.sh/kept"] {
        let assert = desk.run(&format!("judge knights {flags} -- sh solver.sh")).code(2);
        assert_has(&stderr(&assert), flags.split(' ').nth(1).unwrap());
        assert!(!desk.path("started").exists() && !desk.path("bivalent-runs").exists());
    }
}
