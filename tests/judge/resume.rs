//! Run files: resuming them, and never losing one.

use serde_json::json;

use super::*;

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
        let summary = stdout(&desk.judge(THREE).success());
        assert_has(&summary, "3 accepted");
        assert_eq!(summary.contains(&format!("Reused {} of 3 results", 3 - starts)), starts < 3);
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
fn an_added_source_alone_is_judged() {
    let desk = Desk::new("");
    for name in ["a", "b", "c"] {
        desk.write(&format!("{name}.sh"), format!("printf {name} >> starts; {ANSWER}"));
    }
    desk.write("board.in", "1\n.\n");
    let judge = |flags: &str| {
        desk.run(&format!("judge knights --cases board.in -o run.jsonl {flags} -- sh {{}} tuning"))
    };
    judge("-m first --each b.sh").success();
    let before = desk.read("run.jsonl");
    for (change, undo, each, message) in [
        (":", ":", "a.sh", "--each no longer names b.sh"),
        ("cp b.sh old; echo >> b.sh", "mv old b.sh", "a.sh b.sh", "the contents of b.sh"),
        ("touch tuning", "rm tuning", "a.sh b.sh", "the contents of tuning"),
        ("cp board.in old; printf '1\\n..\\n' > board.in", "mv old board.in", "a.sh b.sh", "input"),
    ] {
        desk.shell(change).success();
        assert_has(&stderr(&judge(&format!("--each {each}")).code(2)), message);
        assert_eq!(desk.read("run.jsonl"), before);
        desk.shell(undo).success();
    }
    desk.write("run.jsonl", utf16(&before));
    assert_has(&stdout(&judge("--each a.sh b.sh").success()), "Pass rate: 2 of 2");
    assert_has(&desk.read("run.jsonl"), "\"note\":\"first\"");
    judge("-m more --each c.sh b.sh a.sh").success();
    assert_eq!(desk.read("starts"), "bac");

    let report: Value =
        serde_json::from_str(&stdout(&desk.run("report run.jsonl --json"))).unwrap();
    for (at, name) in ["c.sh", "b.sh", "a.sh"].into_iter().enumerate() {
        let run = &report["runs"][at];
        assert_eq!(json!([run["name"], run["accepted"], run["note"]]), json!([name, 1, "more"]));
        assert_eq!(desk.read(run["sources"][0]["copy"].as_str().unwrap()), desk.read(name));
    }
    desk.write("c.sh", ANSWER);
    assert_has(&stderr(&judge("--each a.sh b.sh c.sh").code(2)), "the contents of c.sh");
}

#[test]
fn a_run_file_is_never_shared_with_the_summary() {
    let desk = Desk::new(ANSWER);
    let judge =
        |rest| desk.shell(&format!("'{BIVALENT}' judge knights --seeds 1 {rest} -- tr P ."));
    for rest in ["--out /dev/stdout > file", "--out file >> file"] {
        assert_has(&stderr(&judge(rest).code(2)), "a file of its own");
        assert_eq!(desk.read("file"), "");
    }
    assert!(stdout(&judge("--out /dev/stdout").success()).starts_with("{\"format\""));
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

fn stored_results(sample: &str) -> Vec<Value> {
    sample.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_shard_that_is_started_again_resumes_its_numbered_file() {
    let desk =
        Desk::new(&format!("echo >> starts; [ $(wc -l < starts) = 2 ] && sleep 200; {ANSWER}"));
    let line = |shard| format!("judge knights --seeds 1-4 --shard {shard} -- sh solver.sh");
    let mut first = desk.command(BIVALENT).args(line("1/2").split(' ')).spawn().unwrap();
    eventually(|| desk.read("bivalent-runs/knights-0001.jsonl").lines().count() == 2);
    eventually(|| desk.read("starts").len() == 2);
    first.kill().unwrap();
    first.wait().unwrap();
    let unfinished = desk.read("bivalent-runs/knights-0001.jsonl");
    assert!(!stdout(&desk.run(&line("2/2")).success()).contains("Against bivalent-runs/"));
    assert_has(&stdout(&desk.run(&line("1/2")).success()), "Reused 1 of 2");
    // Once it is finished, the same command is a new run.
    assert_has(&stdout(&desk.run(&line("1/2")).success()), "Saved in bivalent-runs/knights-0003");

    desk.write("bivalent-runs/knights-0001.jsonl", unfinished);
    let report: Value = serde_json::from_str(&stdout(&desk.run("report --json"))).unwrap();
    let runs = report["runs"].as_array().unwrap();
    assert_eq!(Vec::from_iter(runs.iter().map(|run| &run["cases"])), [1, 4]);
}

#[test]
fn run_files_of_version_1_resume() {
    const KNIGHTS: &str = include_str!("../samples/run-1-knights.jsonl");
    let desk = sample_desk(KNIGHTS);
    desk.run("judge knights --seeds 1-3 --out run.jsonl -- ./run").success();
    assert_eq!(desk.results()[..2], stored_results(KNIGHTS));
    assert_eq!((desk.column("case"), desk.read("starts").len()), (json!([1, 2, 3]), 1));

    let desk = sample_desk(include_str!("../samples/run-1-trees.jsonl"));
    desk.write("a.in", "1\n1 1\n.\n");
    desk.write("b.in", "1\n1 2\n..\n");
    desk.run("judge trees --cases a.in b.in --out run.jsonl -- ./run").code(1);
    assert_eq!((desk.column("case"), desk.read("starts").len()), (json!(["a", "b"]), 1));
}

#[test]
fn a_run_file_of_version_2_resumes() {
    const SAMPLE: &str = include_str!("../samples/run-2.jsonl");
    let desk = sample_desk(SAMPLE);
    desk.write("cases/a.in", "Score = 2.5\n[DATA] kind = few\n");
    desk.write("cases/b.in", "Score = 0\n[DATA] n = 7\n");
    desk.write("cases/c.in", "Score = 3\n");
    desk.write_script("show", "cat \"$1\"");
    let flags = "--cases cases --checker './show {output}' --minimize --out run.jsonl -- ./run";
    let summary = stdout(&desk.shell(&format!("'{BIVALENT}' judge custom {flags}")).code(1));
    assert_has(&summary, "2 accepted, 1 wrong_answer");
    assert_eq!(desk.results()[..2], stored_results(SAMPLE));
    assert_eq!((desk.column("score"), desk.read("starts").len()), (json!([2.5, -1, 3]), 1));
}

#[test]
fn a_run_file_of_version_3_resumes() {
    const SAMPLE: &str = include_str!("../samples/run-3.jsonl");
    let desk = sample_desk(SAMPLE);
    desk.write_script("show", "cat \"$1\"");
    desk.write("cases/a.in", "1.5\n");
    desk.write("cases/b.in", "2.5\n");
    let judge = |tolerance| {
        desk.shell(&format!(
            "'{BIVALENT}' judge custom --cases cases --reference './show {{input}}' \
             --tolerance {tolerance} --cpu-time-limit 2 --out run.jsonl -- ./run"
        ))
    };
    assert_has(&stderr(&judge("1e-3").code(2)), "the problem changed");
    judge("1e-6").success();
    assert!(desk.read("run.jsonl").starts_with(SAMPLE));
    assert_eq!((desk.column("case"), desk.read("starts").len()), (json!(["a", "b"]), 1));
    desk.write("bivalent-sources/2300e63ca7f2/run", "");
    let report = stdout(&desk.run("report run.jsonl").success());
    assert_has(
        &report,
        "wider beam  2026-12-29 06:00  0123456789-dirty  bivalent-sources/2300e63ca7f2/run",
    );
}

#[test]
fn what_an_older_version_doubted_has_no_verdict_and_is_judged_again() {
    let doubt = r#""remark":"the checker said \"WRONG\", which is not understood","data":{"kind"#;
    let desk =
        sample_desk(&include_str!("../samples/run-2.jsonl").replace(r#""data":{"kind"#, doubt));
    assert_has(&stdout(&desk.run("report run.jsonl")), "1 wrong_answer, 1 no_verdict");
    desk.write("cases/a.in", "Score = 4\n");
    desk.write_script("show", "cat \"$1\"");
    let flags = "--cases cases --checker './show {output}' --minimize --out run.jsonl -- ./run";
    desk.shell(&format!("'{BIVALENT}' judge custom {flags}")).success();
    assert_eq!((desk.column("case"), desk.column("score")), (json!(["b", "a"]), json!([-1, 4])));
}

#[test]
fn a_run_file_of_version_4_resumes() {
    let desk = sample_desk(include_str!("../samples/run-4.jsonl"));
    assert_has(&stdout(&desk.run("report run.jsonl")), "1 accepted, 1 no_verdict");
    desk.write_script("show", "cat \"$1\"");
    desk.write("cases/a.in", "2.5\n");
    desk.write("cases/b.in", "3\n");
    let flags = "--cases cases --checker './show {output}' --protocol score --out run.jsonl";
    desk.shell(&format!("'{BIVALENT}' judge custom {flags} -- ./run")).success();
    assert_eq!((desk.column("score"), desk.read("starts").len()), (json!([2.5, 3]), 1));
    assert!(!desk.read("run.jsonl").contains("unjudged"));
}

#[test]
fn a_run_file_resumes_however_an_editor_saved_it() {
    let desk = Desk::new(COUNTING);
    desk.judge("knights --seeds 1-2").success();
    let clean = desk.read("run.jsonl");
    for saved in [
        clean.replace('\n', "\r").into_bytes(),
        (clean.replace('\n', "\r") + "{\"case\":3,\"ver").into_bytes(),
        clean.trim_end().replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        utf16(&clean),
    ] {
        desk.write("run.jsonl", saved);
        desk.write("starts", "");
        desk.judge(THREE).success();
        assert_eq!(desk.read("starts").len(), 1);
        assert_has(&stdout(&desk.run("report run.jsonl").success()), "3 accepted");
    }
}

#[test]
fn a_file_that_is_not_wholly_understood_is_never_cut() {
    let desk = Desk::new(ANSWER);
    desk.judge("knights --seeds 1-2").success();
    let clean = desk.read("run.jsonl");
    for (text, line) in [
        (clean.replace('\n', " "), "line 1"),
        (clean.replace('\n', "\r") + "my notes", "line 4"),
        (clean.replace('\n', "\r\n") + "{my notes", "line 4"),
        (clean.clone() + "{\"case\":3} and my notes", "line 4"),
        (clean.clone() + "{\"mine\":", "line 4"),
    ] {
        desk.write("run.jsonl", &text);
        assert_has(&stderr(&desk.judge(THREE).code(2)), line);
        assert_eq!(desk.read("run.jsonl"), text);
    }
}

#[test]
fn a_run_stops_when_its_program_is_rebuilt() {
    let rebuilds =
        "read rows; [ $rows = 5 ] || { (cat a.out; echo) > new; chmod +x new; mv new a.out; }";
    for command in ["./a.out", "sh a.out", "sh -c 'true; exec ./a.out'"] {
        let desk = Desk::new("");
        desk.write_script("a.out", &format!("{rebuilds}; echo $rows; {ANSWER}"));
        let assert = desk.judge_anew(&format!("{THREE} -- {command}")).code(2);
        assert_has(&stderr(&assert), "a.out changed during the run");
        assert_eq!(desk.column("case"), json!([1]));
    }
}

#[test]
fn a_run_stops_for_changed_parameters_but_not_for_a_log_or_a_touch() {
    let desk = Desk::new("echo >> $1; touch $0; tr P .");
    desk.write("log", "");
    desk.judge_anew(&format!("{THREE} -- sh solver.sh log")).success();
    desk.write("solver.sh", "read rows; [ $rows = 5 ] || echo >> $1; echo $rows; tr P .");
    desk.write("parameters", "");
    let assert = desk.judge_anew(&format!("{THREE} -- sh solver.sh parameters")).code(2);
    assert_has(&stderr(&assert), "parameters changed");
}
