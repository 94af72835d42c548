//! Pipes that stay open or close early, and Ctrl-C.

use std::io::{self, Write};
use std::process::{Child, Command, Output, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::{BIVALENT, Desk, assert_refuses, knights, output, score};

const CONTEST: &str = env!("CARGO_BIN_EXE_bivalent-contest");
/// Far more than a busy machine needs.
pub const PATIENCE: Duration = Duration::from_secs(120);

fn piped(program: &str, words: &str) -> Command {
    let mut command = Command::new(program);
    command.args(words.split_whitespace());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn wait_until(child: &mut Child, mut is_done: impl FnMut(&mut Child) -> bool) {
    let began = Instant::now();
    while !is_done(child) {
        if began.elapsed() > PATIENCE {
            child.kill().unwrap();
            panic!("the solver hangs");
        }
        thread::sleep(Duration::from_millis(5));
    }
}

/// Waits without closing standard input. The output must fit in a pipe.
fn end(mut child: Child) -> Output {
    wait_until(&mut child, |child| child.try_wait().unwrap().is_some());
    child.wait_with_output().unwrap()
}

#[test]
fn an_input_that_never_closes_is_answered() {
    let board = output(&mut knights("generate --seed 1"));
    for (program, words) in [(BIVALENT, "knights solve"), (CONTEST, "")] {
        let mut child = piped(program, words).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(board.as_bytes()).unwrap();
        let ended = end(child);
        assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
        assert_eq!(score(1, str::from_utf8(&ended.stdout).unwrap()), 15);
    }
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_verdict() {
    let desk = Desk::with(&[("board", "."), ("wrong", "K")]);
    for (program, words, status) in [
        (BIVALENT, "knights solve board", 0),
        (BIVALENT, "knights solve board --json", 0),
        (BIVALENT, "knights generate", 0),
        (BIVALENT, "knights check board board", 0),
        (BIVALENT, "knights check board wrong", 1),
        (BIVALENT, "completions bash", 0),
        (CONTEST, "--help", 0),
    ] {
        let (_, closed) = io::pipe().unwrap();
        let ended = piped(program, words).current_dir(&desk.0).stdout(closed).output().unwrap();
        assert_eq!(ended.status.code(), Some(status), "{words}");
        let errors = String::from_utf8(ended.stderr).unwrap();
        assert!(errors.lines().all(|line| line.starts_with("the knight")), "{words}: {errors}");
    }
}

#[test]
fn the_contest_binary_refuses_a_bad_board_and_any_flag() {
    let contest = || assert_cmd::Command::new(CONTEST);
    assert_refuses(contest().write_stdin("2\n..\n.\n"), "line 3: a row of width 1");
    assert_refuses(contest().args(["--time", "1"]), "no arguments");
}

/// Waits until the solve listens for signals, and sends it one.
#[cfg(target_os = "linux")]
fn send(signal: &str, child: &mut Child) {
    wait_until(child, |child| {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        const BOTH: u64 = 1 << 1 | 1 << 14;
        u64::from_str_radix(caught.trim(), 16).unwrap() & BOTH == BOTH
    });
    thread::sleep(Duration::from_millis(100));
    Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).status().unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_sigterm_and_sighup_print_the_best_valid_placement_and_write_the_certificate() {
    let start = output(&mut knights("solve --seed 3 --effort 50"));
    for (flags, signal) in
        [("", "INT"), ("--threads 2", "INT"), ("", "TERM"), ("--certificate proof", "HUP")]
    {
        let desk = Desk::with(&[("start", &start)]);
        // The tests themselves may run under `nohup`.
        let mut command = piped("env", "--default-signal=HUP");
        let words = format!("knights solve --seed 3 --start start --time 9999 {flags}");
        command.arg(BIVALENT).args(words.split_whitespace()).current_dir(&desk.0);
        let mut child = command.spawn().unwrap();
        send(signal, &mut child);
        let ended = end(child);
        assert!(ended.status.success(), "{ended:?}");
        assert!(score(3, str::from_utf8(&ended.stdout).unwrap()) >= score(3, &start));
        if flags.ends_with("proof") {
            desk.knights("verify --seed 3 proof").assert().success();
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn under_nohup_a_solve_outlasts_sighup() {
    let words = "knights solve --seed 3 --time 9999".split(' ');
    let mut child = piped("nohup", "").arg(BIVALENT).args(words).spawn().unwrap();
    send("HUP", &mut child);
    thread::sleep(Duration::from_millis(500));
    assert!(child.try_wait().unwrap().is_none());
    send("TERM", &mut child);
    assert!(end(child).status.success());
}
