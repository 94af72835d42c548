//! Run files: resuming them, and never losing one.

use serde_json::json;

use crate::*;

const COUNTING: &str = "echo >> starts; tr P .";
const THREE: &str = "knights --seeds 1-3";

#[test]
fn a_run_resumes_wherever_its_file_was_cut() {
    let desk = Desk::new(COUNTING);
    desk.judge(THREE).success();
    let whole = desk.read("run.jsonl");
    let ends: Vec<_> = whole.match_indices('\n').map(|(at, _)| at).collect();
    let cuts = [
        (0, 3),
        (5, 3),
        (ends[0] - 9, 3),
        (ends[0], 3),
        (ends[1] + 2, 2),
        (ends[2] - 1, 2),
        (ends[2], 1),
        (whole.len(), 0),
    ];
    for (length, starts) in cuts {
        desk.write("run.jsonl", &whole[..length]);
        desk.write("starts", "");
        assert_has(&stdout(&desk.judge(THREE).success()), "3 accepted");
        assert_eq!(desk.read("starts").len(), starts, "cut at {length}");
        assert_eq!(desk.column("case"), json!([1, 2, 3]));
    }
}

#[test]
fn a_killed_run_resumes_and_a_live_one_is_not_disturbed() {
    let desk = Desk::new("read rows; [ $rows = 5 -o -e go ] || sleep 600; echo $rows; tr P .");
    let flags = "knights --seeds 1-3 --time-limit 600";
    let mut judge = desk.start_judging(flags);
    eventually(|| desk.read("run.jsonl").matches('\n').count() == 2);
    assert_has(&stderr(&desk.judge(flags).code(2)), "another judge is writing it");
    judge.kill().unwrap();
    judge.wait().unwrap();
    desk.write("go", "");
    assert_has(&stderr(&desk.judge(flags).success()), "1 of 3 results are there");
    assert_eq!(desk.column("case"), json!([1, 2, 3]));
}

#[test]
fn a_resumed_run_remembers_its_failures_and_takes_more_seeds() {
    let desk = Desk::new("[ -e mended ] && tr P .");
    desk.judge("knights --seeds 1").code(1);
    desk.write("mended", "");
    desk.judge(THREE).code(1);
    assert_eq!(desk.column("verdict"), json!(["crashed", "accepted", "accepted"]));
}

#[test]
fn a_changed_run_is_refused_and_its_file_untouched() {
    let desk = Desk::new(ANSWER);
    desk.shell("cp /bin/sh shell; mkdir classes; touch tuning classes/Main.class").success();
    let command = "./shell solver.sh --tuning=tuning -cp classes Main";
    let judge = |flags: &str, command: &str| {
        desk.run(&format!("judge knights --seeds 1-2 {flags} --out run.jsonl -- {command}"))
    };
    judge("-j 1", command).success();
    let before = desk.read("run.jsonl");
    let refuses = |assert: Assert, change: &str| {
        assert_has(&stderr(&assert.code(2)), &format!("cannot resume: {change} changed"));
        assert_eq!(desk.read("run.jsonl"), before);
    };
    for limit in ["--time-limit 9", "--memory-limit 9", "--stack-limit 9"] {
        refuses(judge(limit, command), "the limits");
    }
    refuses(judge("--shard 1/2", command), "the shard");
    refuses(judge("-j 1", "./shell solver.sh"), "the command");
    for file in ["./shell", "solver.sh", "tuning", "classes/Main.class"] {
        desk.shell(&format!("cp -p {file} old; echo >> {file}; touch -r old {file}")).success();
        refuses(judge("-j 1", command), &format!("the contents of {file}"));
        desk.shell(&format!("cp old {file}; rm old")).success();
    }
    judge("-j 2 --fail-fast", command).success();
}

#[test]
fn another_file_is_never_overwritten() {
    let desk = Desk::new(ANSWER);
    for text in ["my notes", "my notes\n", "{\"a\": 1}", "{\"a\":", "7"] {
        desk.write("run.jsonl", text);
        assert_has(&stderr(&desk.judge(THREE).code(2)), "run.jsonl: line 1");
        assert_eq!(desk.read("run.jsonl"), text);
    }
}

#[test]
fn without_a_name_runs_are_numbered_and_compared() {
    let desk = Desk::new("exit 1");
    let first = stdout(&desk.run("judge knights --seeds 1-3 -- sh solver.sh").code(1));
    assert_has(&first, "Saved in bivalent-runs/knights-0001.jsonl");
    assert!(!first.contains("Against"));
    desk.write("solver.sh", ANSWER);
    let second = stdout(&desk.run("judge knights --seeds 2-4 -- sh solver.sh").success());
    let words = second.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&words, "Against bivalent-runs/knights-0001");
    assert_has(&words, "bivalent-runs/knights-0002 2 2 0 0");
    assert_has(&words, "but not in bivalent-runs/knights-0001: 4.");
}

/// The solver of the stored samples, byte for byte.
fn sample_desk(sample: &str) -> Desk {
    let desk = Desk::new("");
    desk.shell(&format!("printf '#!/bin/sh\\n{COUNTING}\\n' > run; chmod +x run")).success();
    desk.write("run.jsonl", sample);
    desk
}

#[test]
fn run_files_of_version_1_resume() {
    const KNIGHTS: &str = include_str!("../samples/run-1-knights.jsonl");
    let desk = sample_desk(KNIGHTS);
    desk.run("judge knights --seeds 1-3 --out run.jsonl -- ./run").success();
    assert!(desk.read("run.jsonl").starts_with(KNIGHTS));
    assert_eq!((desk.column("case"), desk.read("starts").len()), (json!([1, 2, 3]), 1));

    let desk = sample_desk(include_str!("../samples/run-1-trees.jsonl"));
    desk.write("a.in", "1\n1 1\n.\n");
    desk.write("b.in", "1\n1 2\n..\n");
    desk.run("judge trees --cases a.in b.in --out run.jsonl -- ./run").code(1);
    assert_eq!((desk.column("case"), desk.read("starts").len()), (json!(["a", "b"]), 1));
}

#[test]
fn a_run_file_of_version_2_opens() {
    let desk = sample_desk(include_str!("../samples/run-2.jsonl"));
    assert_has(&stdout(&desk.run("report run.jsonl").success()), "1 accepted, 1 wrong_answer");
}
