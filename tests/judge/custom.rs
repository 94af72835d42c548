//! Problems of the user's own.

use serde_json::json;

use super::*;

const GENERATED: &str = "custom --generator 'echo {seed}'";
const CHECKED: &str = "--checker 'sh check.sh {input} {output}'";

/// Judges `cat` on seed 5 with this checker.
fn checked(checker: &str, flags: &str) -> (Desk, Assert) {
    let desk = Desk::new("");
    desk.write("check.sh", checker);
    let assert = desk.judge_anew(&format!("{GENERATED} --seeds 5 {CHECKED} {flags} -- cat"));
    (desk, assert)
}

#[test]
fn a_generator_and_a_checker_give_each_seed_its_score() {
    let desk = Desk::new("read n; echo $((n * n)); echo \"[DATA] n = $n\" >&2");
    desk.write("check.sh", "echo Score = $(cat $2).$(cat $1); echo '[DATA] by = checker'");
    desk.judge_anew(&format!("{GENERATED} --seeds 0,3,12 --allow-zero {CHECKED} -- sh solver.sh"))
        .success();
    assert_eq!(desk.column("score"), json!([0, 9.3, 144.12]));
    assert_eq!(desk.column("size"), json!([2, 2, 3]));
    assert_eq!(desk.results()[1]["data"], json!({"n": 3, "by": "checker"}));
}

#[test]
fn a_checker_speaks_as_testlib_and_the_heuristic_contests_do() {
    for (checker, flags, verdict, score, words) in [
        ("echo ok >&2", "", "accepted", 1.0, ""),
        ("echo Score = 1; echo Score = 2.5 >&2", "", "accepted", 2.5, ""),
        ("echo Score = 1 >&2; echo Score = 4; echo bye", "--minimize", "accepted", 4.0, ""),
        ("echo points 0.5 half >&2; exit 7", "", "accepted", 0.5, ""),
        ("echo Score = 9; echo differs >&2; exit 1", "", "wrong_answer", -1.0, "differs"),
        ("exit 2", "", "bad_format", -1.0, "exit status 2"),
        ("exit 4", "", "bad_format", -1.0, "exit status 4"),
        ("exit 8", "", "bad_format", -1.0, "exit status 8"),
        ("echo Score = 0; echo overlap", "--minimize", "wrong_answer", -1.0, "answer: overlap"),
        ("echo Score = -1.0", "--minimize --allow-zero", "wrong_answer", -1.0, "score of -1"),
        ("echo Score = -1.0", "", "wrong_answer", -1.0, "score of -1"),
        ("echo Score = 0", "--minimize --allow-zero", "accepted", 0.0, ""),
        ("echo Score = 0", "--allow-zero", "accepted", 0.0, ""),
        ("echo Illegal move; echo Score = 0", "", "wrong_answer", -1.0, "answer: Illegal move"),
        ("echo 'partially correct (0)'", "", "wrong_answer", -1.0, "--allow-zero"),
    ] {
        let (desk, assert) = checked(checker, flags);
        assert.code(i32::from(verdict != "accepted"));
        let result = desk.results().remove(0);
        assert_eq!(
            (result["verdict"].as_str(), result["score"].as_f64()),
            (Some(verdict), Some(score)),
            "{checker}"
        );
        assert_has(reason(&result), words);
    }
}

#[test]
fn a_broken_checker_is_never_the_solvers_verdict() {
    for (checker, flags, cause) in [
        ("echo FAIL bad jury >&2; exit 3", "", "exit status 3: FAIL bad jury"),
        ("kill -SEGV $$", "", "SIGSEGV"),
        ("exit 101", "", "exit status 101"),
        ("python3 -c '1 / 0'", "", "ZeroDivisionError"),
        ("sleep 600", "--tool-time-limit 0.2", "not done within 0.2 s"),
        ("echo Score = nan", "", "\"nan\" is no number"),
        ("echo Score = 1,234", "", "\"1,234\" is no number"),
        ("true", "--minimize", "no line `Score = N`"),
    ] {
        let (desk, assert) = checked(checker, flags);
        let error = stderr(&assert.code(2));
        assert_has(&error, "the checker failed on case 5");
        assert_has(&error, cause);
        assert!(!desk.path("run.jsonl").exists());
    }
}

#[test]
fn a_problem_that_cannot_be_posed_is_the_runs_error() {
    let desk = Desk::new("echo 1; echo Oops >&2; exit 1");
    desk.write("tests/a.in", "1");
    for (flags, cause) in [
        (
            "--own-score --generator 'sh solver.sh {seed}'",
            "generator failed on seed 1: exit status 1: Oops",
        ),
        ("--own-score --generator 'true {seed}'", "it printed no input"),
        ("--generator './lost {seed}'", "cannot start ./lost"),
        ("--generator 'echo 1'", "needs {seed}"),
        ("--generator \"echo '{seed}\"", "leaves a quote open"),
        ("--cases tests --checker true", "needs {output}"),
        ("--cases tests --checker 'cmp {output} {answer}'", "case a has no NAME.out"),
        ("--own-score", "name the cases"),
    ] {
        assert_has(&stderr(&desk.judge_anew(&format!("custom {flags} -- cat")).code(2)), cause);
        assert!(!desk.path("run.jsonl").exists());
    }
}

#[test]
fn the_solvers_word_is_taken_only_on_request_and_only_if_it_is_one() {
    let desk = Desk::new(
        "case $1 in 0) echo Score = 0 >&2;; 1) echo Score = 1;; 2) echo Score = 2 | tee /dev/stderr;;
        3) echo oops;; 4) echo Score = -1; echo Score = 9 >&2;; esac",
    );
    for flags in ["--own-score", r"--score-pattern 'Score = (\S+)'"] {
        let assert =
            desk.judge_anew(&format!("custom --seeds 0-4 {flags} -- sh solver.sh {{seed}}"));
        let summary = stdout(&assert.code(2));
        assert!(summary.starts_with("Nothing checked the answers"), "{summary}");
        assert_has(&summary, "No verdict: on case 4 the score is 9 on standard error, but -1");
        assert_eq!(desk.column("score"), json!([-1, 1, 2, -1]));
        desk.shell(summary.lines().last().unwrap()).code(1);
    }
}

#[test]
fn with_neither_the_words_are_compared() {
    let desk = Desk::new("cat");
    for (input, answer, text) in [
        ("a.in", "a.out", &b" 1\r\n2 3\n\n"[..]),
        ("b.txt", "b.ans", &utf16("1 2 3")),
        ("c_input.txt", "c_output.txt", b"1 2 4"),
        ("d.in", "d.out", b"1 2"),
        ("e.in", "e.out", b"1 2 3 4"),
    ] {
        desk.write(&format!("tests/{input}"), "1 2\n3\n");
        desk.write(&format!("tests/{answer}"), text);
    }
    desk.judge("custom --cases tests").code(1);
    let reasons = json!([
        null,
        null,
        "line 2: expected \"4\", but found \"3\"",
        "line 2: expected nothing more, but found \"3\"",
        "expected \"4\", but the output ends"
    ]);
    assert_eq!(desk.column("reason"), reasons);
    desk.write("tests/d.out", "1 2 3");
    assert_has(&stderr(&desk.judge("custom --cases tests").code(2)), "the answer of d changed");
}

#[test]
fn a_word_must_match_whole_and_in_its_case() {
    let desk = Desk::new("");
    desk.write("a.in", "");
    desk.write("a.out", "Yes");
    desk.judge_anew("custom --cases a.in --each Yes Yess Ye YES -- echo {}").code(1);
    let wrong = "wrong_answer";
    assert_eq!(desk.column("verdict"), json!(["accepted", wrong, wrong, wrong]));
}

#[test]
fn a_files_name_stays_text_and_its_failure_can_be_repeated() {
    let desk = Desk::new("");
    let name = "tests/a $(touch x) '{output}";
    desk.write(&format!("{name}.in"), "1\n");
    desk.write(&format!("{name}.ans"), utf16("1\n"));
    desk.write("tests/b.in", "1\n");
    desk.write("tests/b.ans", "2\n");
    let flags = "custom --cases tests --checker 'cmp {output} {answer}' -- cat {input}";
    let summary = stdout(&desk.judge_anew(flags).code(1));
    assert_eq!(desk.column("verdict"), json!(["accepted", "wrong_answer"]));
    assert!(!desk.path("x").exists());
    desk.shell(summary.lines().last().unwrap()).code(1);
    assert_eq!(desk.read("failure/b.out"), "1\n");
}

#[test]
fn a_run_resumes_only_with_the_same_problem() {
    let (desk, assert) = checked("echo Score = 1", "");
    assert.success();
    let again = |flags| {
        desk.shell(&format!(
            "'{BIVALENT}' judge {GENERATED} --seeds 5-6 {CHECKED} {flags} -o run.jsonl -- cat"
        ))
    };
    assert_has(&stderr(&again("").success()), "1 of 2 results are there");
    assert_has(&stderr(&again("--minimize").code(2)), "the problem changed");
    desk.write("check.sh", "echo Score = 2");
    assert_has(&stderr(&again("").code(2)), "the contents of check.sh changed");
}

#[test]
fn our_own_problems_get_the_same_verdicts_as_custom_ones() {
    let desk = Desk::new("read rows; echo $rows; [ $rows = 5 ] && cat answer || tr P K");
    desk.write(
        "answer",
        stdout(&desk.run("knights solve --seed 1 --effort 20")).split_once('\n').unwrap().1,
    );
    desk.judge("knights --seeds 1-2").code(1);
    let expected = (desk.column("verdict"), desk.column("score"));
    let tools = format!(
        "--generator \"'{BIVALENT}' knights generate --seed {{seed}}\" \
         --checker \"'{BIVALENT}' knights check {{input}} {{output}}\""
    );
    desk.judge_anew(&format!("custom --seeds 1-2 {tools} -- sh solver.sh")).code(1);
    assert_eq!((desk.column("verdict"), desk.column("score")), expected);
}

#[test]
fn only_a_program_with_a_rival_gets_a_relative_score() {
    let desk = Desk::new("echo Score = $2 >&2");
    let summary =
        |rest| stdout(&desk.judge_anew(&format!("custom --seeds 1 --own-score {rest}")).success());
    let alone = summary("-- sh solver.sh {seed} 4321");
    assert!(alone.contains("4,321") && !alone.contains("1,000,000"), "{alone}");
    assert_has(&summary("--each 1 4 -- sh solver.sh {seed} {}"), "250,000");
}
