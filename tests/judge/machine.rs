//! What the machine does to a run is not the solver's fault.

use serde_json::json;

use super::*;

#[test]
fn a_signal_that_reaches_the_solver_before_the_judge_stores_nothing() {
    for (solver, signal) in [
        ("echo $$ > pids; exec sleep 600", "TERM"),
        ("echo $$ > pids; exec sleep 600", "KILL"),
        ("sh -c 'sleep 0.5; echo $$ > pids; exec sleep 600' | cat", "TERM"),
        (&format!("trap '{ANSWER}' TERM; sleep 0.5; echo $$ > pids; sleep 600 & wait"), "TERM"),
    ] {
        let desk = Desk::new(solver);
        let mut judge = desk.start_judging("knights --seeds 1 --time-limit 600");
        eventually(|| desk.read("pids").ends_with('\n'));
        desk.shell(&format!(
            "kill -{signal} $(cat pids); sleep 0.05; kill -{signal} {}",
            judge.id()
        ));
        judge.wait().unwrap();
        assert_eq!(desk.column("verdict"), json!([]), "{solver}");
    }
}

#[test]
fn no_more_cases_run_at_once_than_there_are_cores() {
    let desk = Desk::new(&format!("mkdir alone && sleep 0.05 && rmdir alone && {ANSWER}"));
    let core = "$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')";
    let line =
        format!("taskset -c {core} '{BIVALENT}' {}", judging("knights --seeds 1-4 --jobs 4"));
    assert_has(&stderr(&desk.shell(&line).success()), "Running 1 at once");
}

#[test]
fn a_time_limit_that_passes_while_the_job_is_suspended_is_no_verdict() {
    let desk =
        Desk::new(&format!("kill -STOP $PPID; sleep 3; kill -CONT $PPID; sleep 1; {ANSWER}"));
    assert_has(&stdout(&desk.judge("knights --seeds 1 --time-limit 0.9").code(2)), "stood still");
}
