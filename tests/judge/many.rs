//! Many programs, and many parts of one run.

use serde_json::json;

use super::*;

#[test]
fn each_program_gets_a_row_and_stops_at_its_smallest_failure() {
    let desk = Desk::new("");
    desk.write("good.sh", ANSWER);
    desk.write("-crash.sh", "exit 4");
    desk.write("sub/small.sh", "tr P . | head -n 20");
    let line = "judge knights --seeds 3,2,1 --fail-fast --keep kept --out run.jsonl \
                --each=-crash.sh --each good.sh sub/small.sh good.sh -- sh {}";
    for _resumed in 0..2 {
        let summary = stdout(&desk.run(line).code(1));
        assert_has(&summary, "Pass rate: 1 of 3 programs (33.3%)");
        let row = |name| summary.lines().find(|row| row.starts_with(name)).unwrap();
        assert_has(row("good.sh"), "3 accepted");
        assert_has(row("-crash.sh"), "case 1: crashed: exit status 4");
        assert_has(row("sub/small.sh"), "case 2: bad_format");
        assert_eq!(desk.column("case"), json!([1, 1, 1, 2, 2, 3]));
    }
    assert!(desk.path("kept/sub%2Fsmall.sh/0002.out").exists());
    assert!(!stdout(&desk.run("report run.jsonl").success()).contains("Unfinished"));
}

#[test]
fn each_needs_its_files_and_a_place_for_them() {
    let desk = Desk::new(ANSWER);
    assert_has(&stderr(&desk.run("judge knights --each solver.sh -- sh").code(2)), "with {} in it");
    assert_has(&stderr(&desk.run("judge knights --each lost.sh -- sh {}").code(2)), "cannot find");
}

#[test]
fn fail_fast_starts_nothing_after_a_failure() {
    let desk = Desk::new("tr P . | head -n 20");
    desk.judge("knights --seeds 1-9 --fail-fast").code(1);
    assert_eq!(desk.column("verdict"), json!(["accepted", "bad_format"]));
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_from_the_manuals_gnu_parallel_recipe_join_into_one_run() {
    let desk = Desk::new("");
    desk.write_script("a.out", ANSWER);
    let manual = include_str!("../../docs/runs.md").replace("\\\n", "");
    let recipe = manual.lines().find(|line| line.contains("| parallel -S : ")).unwrap();
    let recipe = recipe.replace("seq 8", "seq 3").replace("{}/8", "{}/3").replace("1-2000", "1-10");
    desk.shell(&format!("export HOME=$PWD/tmp PATH=$(dirname '{BIVALENT}'):$PATH; {recipe}"))
        .success();

    let report = |files: &str| -> Value {
        let assert = desk.shell(&format!("cat {files} | '{BIVALENT}' report --json -")).success();
        serde_json::from_str(&stdout(&assert)).unwrap()
    };
    let whole = report("part-*");
    assert_eq!((whole["runs"][0]["cases"].clone(), whole["notes"].clone()), (json!(10), json!([])));
    let partial = &report("part-1.jsonl part-3.jsonl")["runs"][0];
    assert_eq!(report("part-2.jsonl")["runs"][0]["missing_cases"], 7);
    assert_eq!((&partial["cases"], &partial["missing_shards"]), (&json!(7), &json!([2])));
    assert_has(
        &stdout(&desk.run("report part-1.jsonl part-3.jsonl")),
        "part is missing shards: 2/3.",
    );
}

#[test]
fn a_shard_may_be_empty_but_not_out_of_range() {
    let desk = Desk::new(ANSWER);
    for shard in ["0/2", "3/2", "1/0", "2"] {
        desk.judge(&format!("knights --shard {shard}")).code(2);
    }
    desk.judge("knights --seeds 1-2 --shard 3/3").success();
    assert_eq!(desk.results().len(), 0);
}

#[test]
fn each_takes_the_values_of_a_parameter() {
    let desk = Desk::new("echo \"$1\" >> seen; [ $1 != --alpha=-0.5 ] && tr P .");
    let assert =
        desk.judge_anew("knights --seeds 1 --each 0.1 -0.5 fast -- sh solver.sh --alpha={}");
    let summary = stdout(&assert.code(1));
    assert_eq!(desk.read("seen"), "--alpha=0.1\n--alpha=-0.5\n--alpha=fast\n");
    assert_eq!(desk.column("verdict"), json!(["accepted", "crashed", "accepted"]));
    assert!(summary.ends_with("-0.5'\n") && !summary.contains("Pass rate"), "{summary}");
}

#[test]
fn one_program_gets_its_failures_listed_and_no_pass_rate() {
    let desk = Desk::new("exit 3");
    let summary = stdout(&desk.run("judge knights --seeds 1-2 --each solver.sh -- sh {}").code(1));
    assert_has(&summary, "\ncase 1: crashed: exit status 3\ncase 2: crashed");
    assert!(!summary.contains("Pass rate"), "{summary}");
}
