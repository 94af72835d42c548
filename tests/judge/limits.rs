//! Solvers that hang, hoard, flood or leave processes behind.

use serde_json::json;

use super::*;

/// Holds 40 MB for ever: the buffer is full, and nobody reads the pipe.
const HOARD: &str = "dd if=/dev/zero bs=40M count=1 iflag=fullblock | sleep 600";
/// Leaves an orphan in a session of its own, which holds the solver's pipes open.
const ESCAPE: &str = "(setsid sh -c 'echo $$ >> pids; exec sleep 600' &)
    until [ -s pids ]; do sleep 0.01; done; echo $$ >> pids";

#[test]
fn no_solver_outlasts_the_time_limit() {
    for script in [
        "sleep 600",
        "sleep 600 &",
        "while :; do :; done",
        "trap '' TERM INT HUP; sleep 600",
        "kill -STOP $$",
        "exec >&- 2>&- <&-; sleep 600",
        "echo 5; while :; do printf .; sleep 0.01; done",
        "yes >&2",
    ] {
        let result = result_of(script, "--time-limit 0.15");
        assert_eq!(result["verdict"], "time_limit", "{script}");
        assert!(result["seconds"].as_f64() >= Some(0.15));
    }
}

#[test]
fn memory_is_summed_over_all_processes_even_orphans() {
    let script = format!("{HOARD} & (setsid sh -c '{HOARD}' &); sleep 600");
    let result = result_of(&script, "--memory-limit 70 --time-limit 100");
    assert_eq!(result["verdict"], "memory_limit");
    assert!(result["peak_memory_mb"].as_f64() > Some(70.0));
}

#[test]
fn a_short_spike_of_memory_counts() {
    let script = format!("dd if=/dev/zero of=/dev/null bs=12M count=1; {ANSWER}");
    assert_eq!(result_of(&script, "--memory-limit 12")["verdict"], "memory_limit");
}

#[test]
fn memory_that_is_reserved_or_shared_is_not_counted_twice() {
    let reserves = "sleep 0.2 | dd bs=500M count=1";
    let shares = "text=$(head -c 15M /dev/zero | tr '\\0' x)
        for copy in 1 2 3 4 5 6 7 8 9 10 11 12; do (sleep 0.4; :) & done; wait";
    for script in [reserves, shares] {
        let result =
            result_of(&format!("{script}; {ANSWER}"), "--memory-limit 120 --time-limit 100");
        assert_eq!(result["verdict"], "accepted", "{result}");
    }
}

#[test]
fn jobs_neither_count_nor_kill_each_others_processes() {
    // Seed 1 keeps an orphan that hoards, until two other cases have come and gone.
    let desk = Desk::new(&format!(
        "read rows
        if [ $rows = 5 ]; then
            (setsid sh -c 'echo $$ > pids; dd if=/dev/zero bs=40M count=1 | (head -c 1 > full; sleep 600)' &)
            until [ $(wc -l < run.jsonl) = 3 ]; do sleep 0.02; done
            kill -0 $(cat pids) || exit 1
        else
            until [ -s full ]; do sleep 0.02; done; sleep 0.1
        fi
        echo $rows; {ANSWER}"
    ));
    desk.judge("knights --seeds 1-3 --jobs 2 --time-limit 100").success();
    assert_eq!(desk.column("case"), json!([2, 3, 1]));
    let is_large = |result: &Value| result["peak_memory_mb"].as_f64() > Some(40.0);
    assert_eq!(Vec::from_iter(desk.results().iter().map(is_large)), [false, false, true]);
}

#[test]
fn the_stack_is_large_unless_limited() {
    let most = stdout(&Desk::new("").shell("ulimit -Hs")).trim().parse().unwrap_or(u64::MAX);
    for (flags, kilobytes) in [("", most.min(1024 * 1024)), ("--stack-limit 2", 2048)] {
        let result = result_of("ulimit -s >&2; exit 1", flags);
        assert_eq!(result["reason"], format!("exit status 1: {kilobytes}"));
    }
    let raised = result_of("ulimit -Ss $(ulimit -Hs); ulimit -s >&2; exit 1", "--stack-limit 2");
    let most = stdout(&Desk::new("").shell("ulimit -Hs"));
    assert_eq!(raised["reason"], format!("exit status 1: {}", most.trim()));
}

#[test]
fn a_stack_that_the_system_refuses_is_named() {
    let line = format!("ulimit -s 8192; '{BIVALENT}' {}", judging("knights --seeds 1"));
    let assert = Desk::new(ANSWER).shell(&line).success();
    assert_has(&stderr(&assert), "Not enforced on this system: a stack of 1024 MB");
}

#[test]
fn a_flood_on_standard_error_is_only_truncated() {
    let desk = Desk::new(&format!("head -c 50M /dev/zero >&2; {ANSWER}"));
    desk.judge("knights --seeds 1 --time-limit 100 --keep kept").success();
    let kept = desk.read("kept/0001.err");
    assert_eq!(&kept[1 << 20..], format!("\n[truncated: {} bytes more]\n", 49 << 20));
}

#[test]
fn no_process_outlives_its_case() {
    for (ending, verdict) in [(ANSWER, "accepted"), ("exit 1", "crashed"), ("yes", "output_limit")]
    {
        let desk = Desk::new(&format!("{ESCAPE}; {ending}"));
        desk.judge("knights --seeds 1 --time-limit 100");
        assert_eq!(desk.column("verdict"), json!([verdict]));
        assert_eq!(desk.survivors(), 0);
    }
}

#[test]
fn no_process_or_scratch_file_outlives_a_killed_judge() {
    for (signal, status) in [("KILL", None), ("TERM", Some(130)), ("INT", Some(130))] {
        let desk = Desk::new(&format!("{ESCAPE}; sleep 600"));
        let mut judge = desk.start_judging("knights --seeds 1 --time-limit 600");
        eventually(|| desk.read("pids").lines().count() == 2);
        desk.shell(&format!("kill -{signal} {}", judge.id())).success();
        assert_eq!(judge.wait().unwrap().code(), status);
        eventually(|| desk.survivors() == 0 && desk.path("tmp").read_dir().unwrap().count() == 0);
        assert_eq!(desk.results().len(), 0);
    }
}

#[test]
fn a_run_under_nohup_outlasts_its_terminal() {
    let desk = Desk::new(&format!("touch begun; until [ -e go ]; do sleep 0.01; done; {ANSWER}"));
    let flags = judging("knights --seeds 1-20 --time-limit 600");
    let mut judge = desk.command("nohup");
    judge.arg(BIVALENT).args(flags.split(' ')).stdout(Stdio::null()).stderr(Stdio::null());
    let mut judge = judge.spawn().unwrap();
    eventually(|| desk.path("begun").exists());
    desk.shell(&format!("kill -HUP {}; touch go", judge.id())).success();
    assert_eq!(judge.wait().unwrap().code(), Some(0));
}

#[test]
fn no_process_outlives_a_killed_warden() {
    let desk = Desk::new(&format!("{ESCAPE}; kill -KILL $PPID; sleep 600"));
    assert_has(&stderr(&desk.judge("knights --seeds 1 --time-limit 600").code(2)), "was killed");
    assert_eq!(desk.survivors(), 0);
}

#[test]
fn memory_is_watched_after_the_first_thread_has_gone() {
    let desk = Desk::new("");
    desk.write(
        "leaves.c",
        "#include <pthread.h>\n#include <stdlib.h>\n#include <unistd.h>
        void *hoard(void *first) {
            pthread_join(*(pthread_t *)first, 0);
            volatile char *memory = malloc(60 << 20);
            for (int at = 0; at < 60 << 20; at += 1024) memory[at] = 1;
            sleep(600);
        }
        pthread_t first, second;
        int main() { first = pthread_self(); pthread_create(&second, 0, hoard, &first); pthread_exit(0); }",
    );
    desk.judge_anew("knights --seeds 1 --memory-limit 40 --time-limit 30 --each leaves.c").code(1);
    let result = desk.results().remove(0);
    assert_eq!(result["verdict"], "memory_limit");
    assert!(result["seconds"].as_f64() < Some(30.0));
}

#[test]
#[ignore = "needs bubblewrap"]
fn processor_time_counts_inside_a_sandbox() {
    // The solver burns 0.2 s by the kernel's own count, and is killed along with its sandbox.
    let desk = Desk::new(&format!("{BURN}; burn 20; {ANSWER}; sleep 600"));
    let sandbox = "bwrap --unshare-all --new-session --die-with-parent --ro-bind / / --proc /proc";
    desk.judge_anew(&format!("knights --seeds 1 --time-limit 100 -- {sandbox} sh solver.sh"))
        .success();
    assert!(desk.results()[0]["cpu_seconds"].as_f64() >= Some(0.19), "{:?}", desk.results());
}

#[test]
fn a_limit_on_processor_time_counts_all_processes_and_no_waiting() {
    let waits = result_of(&format!("sleep 0.5; {ANSWER}"), "--cpu-time-limit 0.25");
    assert_eq!(waits["verdict"], "accepted");
    let spins_afterwards = format!("{ANSWER}; while :; do :; done");
    assert_eq!(result_of(&spins_afterwards, "--cpu-time-limit 0.2")["verdict"], "accepted");
    for script in ["while :; do :; done", &format!("{BURN}; (burn 15) & (burn 15); wait; {ANSWER}")]
    {
        let result = result_of(script, "--cpu-time-limit 0.25 --time-limit 100");
        assert_eq!(result["verdict"], "time_limit");
        assert_eq!(reason(&result), "over 0.25 s of processor time");
    }
}

#[test]
fn beside_a_limit_on_processor_time_the_clock_is_generous() {
    let desk = Desk::new("exit 1");
    let summary = stdout(&desk.judge("knights --seeds 1 --cpu-time-limit 3").code(1));
    assert_has(&desk.read("run.jsonl"), r#""limits":{"seconds":30.0,"cpu_seconds":3.0,"#);
    assert_has(&summary, "--seeds 1 --cpu-time-limit 3 --keep");
}

#[test]
fn a_child_of_vfork_does_not_count_its_parents_memory_again() {
    let desk = Desk::with_case("", "");
    // As the child of `system` does for a moment, this one lingers before it lets go.
    desk.write(
        "spawns.c",
        "#include <stdlib.h>\n#include <unistd.h>
        int main() {
            volatile char *memory = malloc(60 << 20);
            for (int at = 0; at < 60 << 20; at += 1024) memory[at] = 1;
            if (!vfork()) { usleep(500000); _exit(0); }
            return system(\"true\");
        }",
    );
    desk.judge_anew("custom --cases t --memory-limit 100 --time-limit 100 --each spawns.c")
        .success();
}
