//! Solvers that talk to an interactor.

use serde_json::json;

use super::*;

/// Says the input's number, and wants it doubled.
const DOUBLING: &str = "read n < $1; echo $n
    read answer || { echo 'wrong output format no answer' >&2; exit 2; }
    [ $answer = $((2 * n)) ] || { echo -1; echo \"wrong answer not $answer\" >&2; exit 1; }";
const RIGHT: &str = "read n; echo $((2 * n))";

fn talk(interactor: &str, solver: &str, flags: &str) -> (Desk, Assert) {
    let desk = Desk::with_case("21\n", "42\n");
    desk.write("solver.sh", solver);
    desk.write("talk.sh", interactor);
    let command = "--interactor 'sh talk.sh {input} {output}'";
    let assert = desk.judge_anew(&format!("custom --cases t {command} {flags} -- sh solver.sh"));
    (desk, assert)
}

#[test]
fn whoever_fails_first_decides() {
    for (solver, flags, verdict, words) in [
        (RIGHT, "", "accepted", ""),
        ("read n; echo 42; cat; head -c 1M /dev/zero", "", "accepted", ""),
        ("read n; echo 7; sleep 600", "", "wrong_answer", "not 7"),
        ("read n; echo 7; read reply; exit 3", "", "wrong_answer", "not 7"),
        ("read n; exit 3", "", "crashed", "exit status 3"),
        ("read n; echo 42; exit 3", "", "crashed", "exit status 3"),
        ("true", "", "bad_format", "no answer"),
        ("read n; read more", "--time-limit 0.5", "time_limit", "0.5 s"),
        ("read n; echo 42; sleep 600", "--time-limit 0.5", "time_limit", "0.5 s"),
        (
            "dd if=/dev/zero bs=40M count=1 | sleep 600",
            "--memory-limit 30",
            "memory_limit",
            "30 MB",
        ),
    ] {
        let (desk, assert) = talk(DOUBLING, solver, flags);
        let result = desk.results().remove(0);
        assert_eq!(result["verdict"], verdict, "{solver}: {result}");
        assert_has(reason(&result), words);
        assert!(!reason(&result).contains("--input-file"));
        assert.code(i32::from(verdict != "accepted"));
    }
}

#[test]
fn the_solvers_limits_are_its_own() {
    let hoard = "(dd if=/dev/zero bs=60M count=1 2>&- | sleep 600 &) >&2; echo $$ > pids";
    let interactor = format!("{BURN}; {hoard}; burn 50; {DOUBLING}; echo Score = 7 >&2");
    let began = Instant::now();
    // The solver ends last, when the interactor's hoarder has become the warden's orphan.
    let solver = format!("{RIGHT}; read end; true");
    let (desk, assert) = talk(&interactor, &solver, "--memory-limit 30 --cpu-time-limit 0.25");
    assert.success();
    assert_eq!((desk.column("score"), desk.survivors()), (json!([7]), 0));
    // However busy the machine, the interactor's half second is not on the solver's clock.
    assert!(desk.results()[0]["seconds"].as_f64() < Some(began.elapsed().as_secs_f64() - 0.45));
}

#[test]
fn an_interactor_that_fails_gives_no_verdict() {
    for (interactor, flags, cause) in [
        ("echo FAIL bad test >&2; exit 3", "", "FAIL bad test"),
        ("kill -SEGV $$", "", "SIGSEGV"),
        ("exit 101", "", "exit status 101"),
        ("sleep 600", "--time-limit 0.3 --tool-time-limit 0.2", "--tool-time-limit"),
        ("echo 1; sleep 600", "--tool-time-limit 0.2", "--tool-time-limit"),
    ] {
        let error = stderr(&talk(interactor, "read n || exit 1", flags).1.code(2));
        assert_has(&error, "the interactor failed on case a");
        assert_has(&error, cause);
    }
}

#[test]
fn what_an_interactor_takes_down_is_checked() {
    let scribe = "cat $1; head -n 1 > $2; echo ok done >&2";
    for (flags, status) in
        [("", 2), ("--checker 'cmp {output} {answer}'", 1), ("--protocol testlib", 0)]
    {
        talk(scribe, RIGHT, flags).1.success();
        talk(scribe, "echo 7", flags).1.code(status);
    }
    talk("echo WRONG >&2", "true", "").1.code(2);
}

#[test]
fn an_interactor_may_make_its_own_case() {
    let desk = Desk::new("read n; echo $((n == 3 ? 0 : n))");
    desk.write("talk.sh", "echo $1; read reply; [ $reply = $1 ]");
    desk.judge_anew("custom --interactor 'sh talk.sh {seed}' --fail-fast -- sh solver.sh").code(1);
    assert_eq!(desk.column("score"), json!([1, 1, -1]));
}

#[test]
fn a_solver_that_reads_no_replies_is_told_so() {
    let (desk, _) = talk("head -c 1M /dev/zero; read end", "sleep 600", "--time-limit 0.5");
    assert_has(reason(&desk.results()[0]), "bytes of the interactor's replies unread");
}

#[test]
fn a_kattis_interactor_may_wait_for_the_solvers_end() {
    let desk = Desk::with_case("21\n", "42\n");
    desk.write(
        "talk.sh",
        "cat $1; [ \"$(cat)\" = $(cat $2) ] && exit 42; echo no > $3/judgemessage.txt; exit 43",
    );
    desk.write("right.sh", RIGHT);
    desk.write("wordy.sh", "echo 42; echo more");
    let flags = "--interactor 'sh talk.sh {input} {answer} {feedback}' --each right.sh wordy.sh";
    let summary = stdout(&desk.judge_anew(&format!("custom --cases t {flags} -- sh {{}}")).code(1));
    assert_eq!(desk.column("reason"), json!([null, "no"]));
    assert_has(&stdout(&desk.shell(summary.lines().last().unwrap()).code(1)), "wrong_answer: no");
}

#[test]
fn neither_side_outlives_a_killed_judge() {
    let desk = Desk::with_case("", "");
    desk.write_script("solver.sh", "echo $$ >> pids; exec sleep 600");
    let mut judge =
        desk.start_judging("custom --cases t --interactor ./solver.sh --time-limit 600");
    eventually(|| desk.read("pids").lines().count() == 2);
    judge.kill().unwrap();
    judge.wait().unwrap();
    eventually(|| desk.survivors() == 0 && desk.path("tmp").read_dir().unwrap().count() == 0);
}
