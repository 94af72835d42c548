//! Answers: finding them, making them, comparing with them, and keeping them whole.

use serde_json::json;

use super::*;

#[test]
fn numbers_may_differ_by_the_tolerance() {
    for (answer, found, tolerance, is_accepted) in [
        ("0.5", "0.5000009", "1e-6", true),
        ("0.5", "0.500002", "1e-6", false),
        ("2e6", "2000001.5", "1e-6", true),
        ("2000000", "2000003", "1e-6", false),
        ("1.0", "1.1", "0.1", true),
        ("0", "-0.0", "0", true),
        ("9007199254740993", "9007199254740992", "0", false),
        ("1.0", "nan", "1", false),
        ("NaN -Inf", "-nan -infinity", "0", true),
        ("inf", "-inf", "1", false),
        ("inf", "1e999", "1", false),
        (&"7".repeat(60), &("7".repeat(59) + "8"), "0", false),
        ("1e308", "inf", "1", false),
        ("YES 1.0", "yes 1.0", "1", false),
        ("1.0 2.0", "1.0", "1", false),
    ] {
        let desk = Desk::with_case(found, answer);
        let assert = desk.judge_anew(&format!("custom --cases t --tolerance {tolerance} -- cat"));
        assert_eq!(assert.get_output().status.code(), Some(i32::from(!is_accepted)), "{found}");
    }
}

#[test]
fn only_a_near_miss_names_the_tolerance() {
    for (answer, found, is_near) in [
        ("0.333333", "0.3333333", true),
        ("2", "2.0", true),
        ("0.3", "0.9", false),
        ("1000", "1001", false),
        (&"7".repeat(60), &("7".repeat(59) + "8"), false),
    ] {
        let desk = Desk::with_case(found, answer);
        desk.judge_anew("custom --cases t -- cat").code(1);
        assert_eq!(reason(&desk.results()[0]).contains("--tolerance"), is_near, "{found}");
    }
}

#[test]
fn a_setting_that_nothing_would_heed_is_refused() {
    let desk = Desk::new("");
    desk.write("t/a.in", "1");
    for (flags, cause) in [
        ("", "--own-score"),
        ("--tolerance 1e-6", "case a has no NAME.out"),
        ("--answers 'e/{name}'", "case a has no e/a"),
        ("--minimize", "no score to --minimize"),
        ("--minimize --protocol exit --checker 'cat {output}'", "no score to --minimize"),
        ("--protocol exit", "needs a --checker"),
        ("--own-score --checker 'cat {output}'", "cannot be used with"),
        ("--answers x --score-pattern '(.)'", "nothing would read"),
        ("--tolerance -1", "not negative"),
        ("--tolerance 1 --checker 'cat {output}'", "cannot be used with"),
        ("--reference cat --checker 'cat {output}'", "nothing would read"),
        ("--reference cat --minimize", "no score to --minimize"),
        ("--interactor cat --checker 'cat {output}'", "the interactor needs {output}"),
        ("--interactor cat --input-file x", "cannot be used with"),
    ] {
        let assert = desk.judge_anew(&format!("custom --cases t {flags} -- touch begun"));
        assert_has(&stderr(&assert.code(2)), cause);
        assert!(!desk.path("begun").exists());
    }
}

#[test]
fn a_generator_and_a_reference_make_a_stress_test() {
    let desk = Desk::new("read n; echo Score = 9 >&2; echo $((n == 3 ? 0 : n + n))");
    desk.write("brute.sh", "echo >> runs; read n; [ $n != 4 ] && echo $((2 * n))");
    let problem = "custom --generator 'echo {seed}' --reference 'sh brute.sh'";
    let assert = desk.judge_anew(&format!("{problem} --seeds 1-5 --each 1 2 -- sh solver.sh {{}}"));
    let summary = stdout(&assert.code(2));
    assert_eq!(desk.column("score"), json!([1, 1, 1, 1, -1, -1, 1, 1]));
    assert_has(&summary, "the reference failed on case 4: exit status 1");
    assert_eq!(desk.read("runs").len(), 5);

    desk.shell(summary.lines().last().unwrap()).code(1);
    assert_eq!(desk.read("failure/0003.ans"), "6\n");
    desk.judge_anew("custom --cases failure -- sh solver.sh").code(1);
    let checked =
        format!("{problem} --seeds 2-3 --checker 'cmp {{output}} {{answer}}' -- sh solver.sh");
    desk.judge_anew(&checked).code(1);
    assert_eq!(desk.column("verdict"), json!(["accepted", "wrong_answer"]));
}

#[test]
fn inputs_and_answers_are_paired_as_contests_name_them() {
    let desk = Desk::new("cat");
    for (input, answer) in
        [("in/a.in", "out/a.out"), ("in_1.txt", "out_1.txt"), ("IN_2.TXT", "OUT_2.TXT")]
    {
        desk.write(&format!("t/{input}"), input);
        desk.write(&format!("t/{answer}"), input);
    }
    desk.judge("custom --cases t").success();
    assert_eq!(desk.column("case"), json!(["IN_2", "in/a", "in_1"]));
    desk.judge_anew("custom --cases t/in -- cat").success();
    desk.shell(&format!("cd t/in && '{BIVALENT}' judge custom --cases a.in -- cat")).success();
}

#[test]
fn a_link_to_another_input_is_a_case_of_its_own() {
    let desk = Desk::new("cat");
    desk.write("t/g1/1.in", "1");
    desk.write("t/g1/1.ans", "1");
    desk.write("t/g2/1.ans", "2");
    desk.shell("ln -s ../g1/1.in t/g2/1.in").success();
    desk.judge("custom --cases t t/g1/1.in").code(1);
    assert_eq!(desk.column("case"), json!(["g1/1", "g2/1"]));
    assert_eq!(desk.column("verdict"), json!(["accepted", "wrong_answer"]));
}

#[test]
fn a_solver_that_changes_a_cases_file_ends_the_run() {
    for (file, kept) in [("t/a.out", 0), ("t/a.in", 0), ("t/b.out", 1)] {
        let desk = Desk::with_case("1\n", "1\n");
        desk.write("t/b.in", "2\n");
        desk.write("t/b.out", "2\n");
        desk.write("solver.sh", format!("echo 9 | tee {file}"));
        let error = stderr(&desk.judge("custom --cases t --show-answers").code(2));
        assert_has(&error, &format!("{file} changed during the run"));
        assert_eq!(desk.results().len(), kept);
    }
}

#[test]
fn a_solver_that_changes_its_copy_of_the_input_fools_no_checker() {
    let desk = Desk::with_case("1\n", "");
    desk.write("solver.sh", "echo 9 | tee $1");
    desk.judge_anew("custom --cases t --checker 'cmp {input} {output}' -- sh solver.sh {input}")
        .code(1);
    assert_eq!(desk.column("verdict"), json!(["wrong_answer"]));
}

#[test]
fn a_reason_shows_where_two_long_words_differ() {
    for letter in ["7", "é"] {
        let start = letter.repeat(100);
        let desk = Desk::with_case(&format!("{start}ab"), &format!("{start}cb"));
        desk.judge_anew("custom --cases t -- cat").code(1);
        let reason = reason(&desk.results()[0]).to_owned();
        assert!(reason.contains("cb\", but found") && reason.ends_with("ab\""), "{reason}");
    }
}

#[test]
fn with_answers_standard_error_changes_nothing() {
    let desk = Desk::with_case("", "4\n");
    desk.write("solver.sh", "echo $1; echo Score = $2 >&2");
    let assert = desk.judge_anew(
        "custom --cases t --each '4 1000' '4 -5' '4 0' '5 9' -- sh -c 'sh solver.sh $0' {}",
    );
    assert!(stdout(&assert.code(1)).starts_with("Checked against the answer files.\n"));
    assert_eq!(desk.column("score"), json!([1, 1, 1, -1]));
    assert_has(&desk.read("run.jsonl"), r#""check":"answers""#);
}

#[test]
fn no_answer_is_run_as_an_input_in_any_layout() {
    for (input, answer, flags) in [
        ("in/01.txt", "out/01.txt", "t"),
        ("in/01.txt", "out/01.txt", "t/*"),
        ("in/01.txt", "out/01.txt", "t/*/*"),
        ("in/big/01.txt", "out/big/01.txt", "t"),
        ("input/input00.txt", "output/output00.txt", "t"),
        ("Inputs/1.in.txt", "Outputs/1.out.txt", "t"),
        ("01", "01.a", "t/*"),
        ("q7.txt", "a7.txt", "t --answers '{folder}/a{number}.txt'"),
        ("x/y.txt", "x/y.expected.txt", "t --answers 't/{name}.expected.txt'"),
        ("q/y.in", "a/y.txt", "t --answers 't/a/{stem}.txt'"),
    ] {
        let desk = Desk::new("read n; echo $((2 * n))");
        desk.write(&format!("t/{input}"), "21\n");
        desk.write(&format!("t/{answer}"), "42\n");
        desk.judge_anew(&format!("custom --cases {flags} -- sh solver.sh")).success();
        assert_eq!(desk.results().len(), 1, "{input}");
    }
    let desk = Desk::new("");
    desk.write("t/in/1.txt", "1");
    desk.write("t/out/2.txt", "2");
    let notes = stderr(&desk.judge("custom --cases t --own-score").code(1));
    assert_has(&notes, "Skipped, as the answer to no input: t/out/2.txt");
    assert_eq!(desk.column("case"), json!(["in/1"]));
    assert_has(
        &stderr(&desk.judge_anew("custom --cases t/out --own-score -- cat").code(2)),
        "holds no",
    );
}

#[test]
fn two_answers_must_agree_and_a_kept_output_is_none() {
    let desk = Desk::with_case("4\n", "4\n");
    desk.write("t/a.ans", " 4\r\n");
    desk.judge_anew("custom --cases t --keep kept -- cat").success();
    desk.write("t/a.out", "5\n");
    let error = stderr(&desk.judge_anew("custom --cases t -- cat").code(2));
    assert_has(&error, "t/a.ans and t/a.out differ");
    desk.judge_anew("custom --cases t --answers '{folder}/{stem}.ans' -- cat").success();
    assert_has(&stderr(&desk.judge_anew("custom --cases kept -- cat").code(2)), "case a has no");
}

#[test]
fn a_stress_test_stops_where_the_reference_fails() {
    let desk = Desk::new("echo >> runs; read n; [ $n != 3 ] && echo $n");
    let flags = "--generator 'echo {seed}' --reference 'sh solver.sh' --fail-fast";
    assert_has(&stdout(&desk.judge_anew(&format!("custom {flags} -- cat")).code(2)), "case 3");
    assert_eq!(desk.read("runs").len(), 3);
}
