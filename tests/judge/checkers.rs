//! The dialects of checkers and testers, and what is said of those that are not understood.

use serde_json::json;

use super::*;

/// Judges `cat` on the case `a`, whose input and answer are `1`.
fn checked(command: &str, script: &str, flags: &str) -> (Desk, Assert) {
    let desk = Desk::with_case("1\n", "1\n");
    desk.write("check.sh", script);
    let checker = format!("--checker 'sh check.sh {command}'");
    let assert = desk.judge_anew(&format!("custom --cases t {checker} {flags} -- cat"));
    (desk, assert)
}

#[test]
fn what_a_checker_says_and_is_not_understood_gives_no_verdict() {
    for (said, quoted) in [
        ("WRONG", "WRONG"),
        (r"rectangles overlap\n0", "rectangles overlap; 0"),
        ("Total Cost = 0", "Total Cost = 0"),
        (r"ok 1\nnot ok 2", "ok 1; not ok 2"),
        (r"wrong answer 5\nScore = 3", "wrong answer 5"),
        (r"\033[32mScore = 77\033[0m", r"\u{1b}[32mScore = 77"),
        ("Correct answer is 5", "Correct answer is 5"),
    ] {
        let (desk, assert) = checked("{output}", &format!(r"printf '{said}\n'"), "");
        let summary = stdout(&assert.code(2));
        assert_has(&summary, quoted);
        assert_has(&summary, "--protocol exit|testlib|kattis|score");
        assert!(!desk.path("run.jsonl").exists());
    }
    for said in ["", "OK", "Accepted!", "ok n = 5, answer = 3", "[DATA] n = 1"] {
        let summary = stdout(&checked("{output}", &format!("echo '{said}'"), "").1.success());
        assert!(summary.starts_with("Checked by the checker, `sh check.sh {output}`.\n"));
    }
}

#[test]
fn a_stated_dialect_is_the_only_one() {
    for (dialect, script, status, score) in [
        ("exit", "echo WRONG; echo Score = 0", 0, Some(1.0)),
        ("exit", "exit 42", 1, Some(-1.0)),
        ("exit", "exit 127", 2, None),
        ("exit", "python3 -c '1 / 0'", 2, None),
        ("testlib", "echo fine", 0, Some(1.0)),
        ("testlib", "echo points 0", 1, Some(-1.0)),
        ("testlib", "exit 42", 2, None),
        ("kattis", "echo fine; exit 42", 0, Some(1.0)),
        ("kattis", "exit 0", 2, None),
        ("score", "echo 12.5", 0, Some(12.5)),
        ("score", "echo fine; echo Score = 3", 0, Some(3.0)),
        ("score", "echo ok", 2, None),
    ] {
        let (desk, assert) = checked("{output}", script, &format!("--protocol {dialect}"));
        assert.code(status);
        assert_eq!(desk.results().first().and_then(|it| it["score"].as_f64()), score, "{script}");
    }
}

#[test]
fn where_a_tool_scores_any_case_one_without_a_score_has_no_verdict() {
    let desk = Desk::new("");
    desk.write("check.sh", "read said; [ $said = 2 ] && echo Score = 7; true");
    let judge = |flags: &str| {
        let problem = "--generator 'echo {seed}' --checker 'sh check.sh {output}'";
        desk.shell(&format!("'{BIVALENT}' judge custom {problem} {flags} -- cat"))
    };
    // The silent case is stored before any score is seen, in one run or in an earlier one.
    judge("--seeds 1 -o run.jsonl").success();
    for _resumed in 0..2 {
        let summary = stdout(&judge("--seeds 1-3 -o run.jsonl").code(2));
        assert_has(&summary, "no score on case 1, but one on case 2");
        assert_eq!(desk.column("case"), json!([2]));
    }
    judge("--seeds 1-2 --shard 1/2 -o p1.jsonl").success();
    judge("--seeds 1-2 --shard 2/2 -o p2.jsonl").success();
    assert_has(&stdout(&desk.run("report p1.jsonl p2.jsonl")), "1 accepted, 1 no_verdict");

    // With no points testlib rejects, and does not score.
    desk.write("check.sh", "read said; [ $said = 2 ] && echo points 0 && exit 7; echo ok");
    judge("--seeds 1-2").code(1);
    desk.write("check.sh", "read said; [ $said = 2 ] && echo points 0.5 && exit 7; echo ok");
    judge("--seeds 1-2").code(2);
    judge(r"--seeds 1-2 --score-pattern '^(?:points (\S+)|ok)()'").success();
}

#[test]
fn a_kattis_validator_gets_its_next_pass() {
    let validator = "read pass < $1; read said; echo >> $3/passes; [ $said = $pass ] || exit 43
        [ $pass = 3 ] || { echo $((pass + 1)) > $3/nextpass.in; exit 42; }
        wc -l < $3/passes > $3/score.txt; exit 42";
    let (desk, assert) = checked("{input} {answer} {feedback}", validator, "");
    assert.success();
    assert_eq!(desk.column("score"), json!([3]));
    let tool = "'sh check.sh {input} {answer} {feedback}'";
    desk.judge_anew(&format!("custom --cases t --checker {tool} -- echo 1")).code(1);
    assert_eq!(desk.column("reason"), json!(["pass 2, exit status 43"]));
    desk.write("check.sh", format!("cat $1; {validator}"));
    desk.judge_anew(&format!("custom --cases t --interactor {tool} -- head -n 1")).success();
    assert_eq!(desk.column("score"), json!([3]));
    let endless = checked("{feedback}", "echo > $1/nextpass.in; exit 42", "").1;
    assert_has(&stdout(&endless.code(2)), "over 100 passes");
}

#[test]
fn a_pattern_gives_the_score_and_no_match_is_not_accepted() {
    for (script, pattern, score) in [
        ("echo Total Cost = 3; echo Total Cost = 4 >&2; echo bye", r"Cost = (\S+)", 4.0),
        ("echo ok Ratio: 0.25; echo Score = 9", r"Ratio: (\S+)", 0.25),
        (r"printf 'Score = \033[1;32m77\033[0m\n'", r"Score = (\d+)", 77.0),
        (r"printf '12 rectangles\r\n8\r\n'", r"^(\d+)$", 8.0),
        ("echo Cost = 6; head -c 1100K /dev/zero", r"Cost = (\d+)", 6.0),
        ("echo Well done", "^Well done()", 1.0),
        ("echo WRONG", "^Well done()", -1.0),
        ("echo Cost = 5; exit 1", r"Cost = (\d+)", -1.0),
    ] {
        let (desk, assert) = checked("{output}", script, &format!("--score-pattern '{pattern}'"));
        assert.code(i32::from(score < 0.0));
        assert_eq!(desk.results()[0]["score"].as_f64(), Some(score), "{script}");
    }
    for (pattern, cause) in
        [("(x)", "has no match"), ("Cost", "needs a group"), ("(", "no regular expression")]
    {
        let (_, assert) = checked("{output}", "", &format!("--score-pattern '{pattern}'"));
        assert_has(&stderr(&assert.code(2)), cause);
    }
}

#[test]
fn without_a_checker_the_pattern_reads_the_solvers_streams() {
    let desk =
        Desk::new("case $1 in 1) echo cost 5 >&2;; 2) echo cost 7;; 3) echo oops >&2;; esac");
    desk.judge_anew(r"custom --seeds 1-3 --score-pattern 'cost (\d+)' -- sh solver.sh {seed}")
        .code(1);
    assert_eq!(desk.column("score"), json!([5, 7, -1]));
    assert_eq!(reason(&desk.results()[2]), "the --score-pattern has no match in \"oops\"");
}

#[test]
fn a_score_that_is_no_number_gets_no_hint_about_files() {
    let desk = Desk::new("echo Score = NaN >&2");
    desk.judge_anew("custom --seeds 1 --own-score -- sh solver.sh {seed}").code(1);
    assert_eq!(reason(&desk.results()[0]), "the score \"NaN\" is no number");
}

#[test]
fn testlibs_partial_scores_are_their_points() {
    let partial = |points: u32, status: u32| {
        (format!("echo 'partially correct ({points}) so so' >&2; exit {status}"), f64::from(points))
    };
    let two_lines =
        (r"printf 'points 2.5 good\npoints 9 were possible\n' >&2; exit 7".to_owned(), 2.5);
    let quoted =
        (r"printf 'wrong answer got\npartially correct (1)\n' >&2; exit 1".to_owned(), -1.0);
    let plain = [0, 1, 2, 3, 7, 43, 50, 200].map(|points| partial(points, points));
    for (script, score) in plain.into_iter().chain([partial(30, 80), two_lines, quoted]) {
        let (desk, assert) = checked("{output}", &script, "--allow-zero");
        assert.code(i32::from(score < 0.0));
        assert_eq!(desk.results()[0]["score"].as_f64(), Some(score), "{script}");
    }
}

#[test]
fn a_kattis_validator_needs_no_change() {
    let kattis = |script: &str| checked("{input} {answer} {feedback}", script, "");
    let (desk, assert) = kattis("cmp - $2 && echo 2.5e0 > ${3}score.txt && exit 42");
    assert.success();
    assert_eq!(desk.column("score"), json!([2.5]));
    let (desk, assert) = kattis("echo too small > $3/judgemessage.txt; exit 43");
    assert.code(1);
    assert_eq!(desk.column("reason"), json!(["too small"]));
    for status in [0, 1] {
        assert_has(&stderr(&kattis(&format!("exit {status}")).1.code(2)), "42 or 43");
    }
    // No case finds another's feedback.
    desk.write("check.sh", "[ -z \"$(ls $1)\" ] && touch $1/seen && exit 42");
    let flags = "--generator 'echo {seed}' --seeds 1-2 --checker 'sh check.sh {feedback}'";
    desk.judge_anew(&format!("custom {flags} -- cat")).success();
}

#[test]
fn a_rejection_that_sounds_like_a_crash_is_a_rejection() {
    for words in ["Caused by: a cycle", "panic: two trains meet", "fatal error: no path"] {
        let (desk, assert) = checked("{output}", &format!("echo '{words}'; exit 1"), "");
        assert.code(1);
        assert_eq!(desk.column("reason"), json!([words]));
    }
}

#[test]
fn a_checker_that_cannot_run_gives_no_verdict() {
    for script in ["sh missing.sh", "if then (", "echo 'usage: check A B' >&2; exit 2"] {
        let (desk, assert) = checked("{output}", script, "");
        assert_has(&stdout(&assert.code(2)), "No verdict: the checker failed on case a");
        assert!(!desk.path("run.jsonl").exists(), "{script}");
    }
    let assert = Desk::with_case("", "")
        .judge_anew("custom --cases t --checker 'sh missing.sh {output}' -- cat");
    assert_has(&stderr(&assert.code(2)), "cannot find missing.sh");
}

#[test]
fn a_checkers_failure_costs_one_case_and_resuming_tries_it_again() {
    let desk = Desk::new("");
    desk.write("check.sh", "echo >> checks; grep -q odd2 $1 && [ ! -e mended ] && exit 3; exit 0");
    desk.write("odd.sh", "echo odd$(cat)");
    desk.write("plain.sh", "cat");
    let judge = |limit| {
        desk.shell(&format!(
            "'{BIVALENT}' judge custom --generator 'echo {{seed}}' --seeds 1-3 -o run.jsonl \
             --checker 'sh check.sh {{output}}' --tool-time-limit {limit} --each odd.sh plain.sh -- sh {{}}"
        ))
    };
    let summary = stdout(&judge(77).code(2));
    assert_has(&summary, "No verdict for odd.sh: the checker failed on case 2: exit status 3");
    assert_has(&summary, "Pass rate: 1 of 2 programs (50.0%), and 1 undecided");
    assert_eq!(desk.results().len(), 5);
    let repeat = summary.lines().last().unwrap();
    assert_has(repeat, "--tool-time-limit 77");
    desk.shell(repeat).code(2);
    assert_eq!(desk.read("failure/0002.out"), "odd2\n");

    desk.write("mended", "");
    desk.write("checks", "");
    assert_has(&stdout(&judge(88).success()), "Pass rate: 2 of 2");
    assert_eq!(desk.read("checks").len(), 1);
}

#[test]
fn only_a_checker_built_with_testlib_may_say_more_than_its_ok() {
    let desk = Desk::with_case("", "");
    let usage = "# <input-file> <output-file> <answer-file> [<report-file> [<-appes>]]";
    let says = |line| format!("printf 'debug\\n{line}\\nsum = 5\\n' >&2");
    for (mark, line, status) in
        [(usage, "ok 3 numbers", 0), ("", "ok 3 numbers", 2), (usage, "NO", 2)]
    {
        desk.write_script("check", &format!("{mark}\n{}", says(line)));
        desk.judge_anew("custom --cases t --checker './check {input} {output}' -- true")
            .code(status);
    }
}
