//! What other programs get of the judge.

use serde_json::json;

use super::*;

fn summary(assert: &Assert) -> Value {
    serde_json::from_str(&stdout(assert)).unwrap()
}

#[test]
fn the_json_says_of_each_program_whether_it_passed() {
    let desk = Desk::with_case("", "");
    desk.write(
        "check.sh",
        "case $(cat $1) in good) echo Score = 2.5;; bad) echo 'é\u{202e}'; exit 1;; odd) exit 3;; *) echo hm;; esac",
    );
    let flags = "--cases t --checker 'sh check.sh {output}' --each good bad odd vague -- echo {}";
    let assert = desk.judge_anew(&format!("custom --json {flags}")).code(2);
    assert!(stdout(&assert).is_ascii());
    let summary = summary(&assert);
    assert_eq!((&summary["version"], &summary["run_file"]), (&json!(1), &json!("run.jsonl")));
    let programs = summary["programs"].as_array().unwrap();
    let column = |field: &str| Value::from_iter(programs.iter().map(|it| it[field].clone()));
    assert_eq!(column("program"), json!(["good", "bad", "odd", "vague"]));
    assert_eq!(column("passed"), json!([true, false, null, null]));
    assert_eq!(column("total"), json!([2.5, 0, 0, 0]));
    assert_eq!(programs[1]["results"], json!([desk.result_for("bad")]));
    assert_eq!(programs[1]["results"][0]["reason"], "é\u{202e}");
    assert_eq!(programs[2]["unjudged"][0]["case"], "a");
    desk.shell(programs[1]["repeat"].as_str().unwrap()).code(1);
}

#[test]
fn the_json_of_one_knights_solver_has_its_score() {
    let summary = summary(&Desk::new(ANSWER).judge("knights --seeds 1-2 --json").success());
    let program = &summary["programs"][0];
    assert_eq!((&program["program"], &program["accepted"]), (&json!(null), &json!(2)));
    assert_eq!(program["score"].as_f64(), Some(0.0));
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_python_recipe_grades_code_held_in_strings() {
    let desk = Desk::new("");
    let recipe = concat!(env!("CARGO_MANIFEST_DIR"), "/python/examples/grade_strings.py");
    let line = format!("PATH=$(dirname '{BIVALENT}'):$PATH python3 '{recipe}'");
    // One doubles, one triples, and one does not parse.
    desk.shell(&line).success().stdout("[True, False, False]\n");
}

#[test]
fn a_dash_is_no_run_file() {
    let desk = Desk::new(ANSWER);
    assert_has(&stderr(&desk.run("judge knights -o - -- sh solver.sh").code(2)), "--json");
    assert!(!desk.path("-").exists());
}

#[test]
fn the_help_promises_a_default_solver_only_where_there_is_one() {
    let promises = |problem| {
        stdout(&Desk::new("").run(&format!("judge {problem} --help"))).contains("own solver")
    };
    assert_eq!(["knights", "trees", "custom"].map(promises), [true, true, false]);
}
