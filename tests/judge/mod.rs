//! `bivalent judge`, on real processes. The solvers are shell scripts over GNU's core utilities,
//! and a few sources in each language that the judge builds.

#![cfg(target_os = "linux")]

mod answers;
mod cases;
mod checkers;
mod classes;
mod code;
mod custom;
mod files;
mod hiding;
mod interactive;
mod isolation;
mod limits;
mod machine;
mod many;
mod privacy;
mod projects;
mod resume;
mod scripts;
mod sources;
mod trees;
mod verdicts;

use std::path::PathBuf;
use std::process::{self, Child, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;

const BIVALENT: &str = env!("CARGO_BIN_EXE_bivalent");
/// A valid answer to any board: no knights.
const ANSWER: &str = "tr P .";
/// Uses so many hundredths of a second of the processor, by the kernel's own count.
const BURN: &str = "burn() {
    until read -r _ _ _ _ _ _ _ _ _ _ _ _ _ user system _ < /proc/self/stat
    [ $((user + system)) -ge $1 ]; do :; done; }";
/// Far more than a busy machine needs, and far less than the solvers sleep.
const PATIENCE: Duration = Duration::from_secs(120);

/// A folder to work in, with the solver in `solver.sh`.
struct Desk(TempDir);

impl Desk {
    fn new(script: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("solver.sh", script);
        fs::create_dir(desk.path("tmp")).unwrap();
        desk
    }

    /// With the case `a` in the folder `t`.
    fn with_case(input: &str, answer: &str) -> Self {
        let desk = Self::new("");
        desk.write("t/a.in", input);
        desk.write("t/a.out", answer);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn command(&self, program: &str) -> process::Command {
        let mut command = process::Command::new(program);
        command.current_dir(&self.0).env("TMPDIR", self.path("tmp")).env("LC_ALL", "C");
        command
    }

    /// Runs `bivalent` with the words of `line`.
    fn run(&self, line: &str) -> Assert {
        Command::from_std(self.command(BIVALENT)).args(line.split(' ')).timeout(PATIENCE).assert()
    }

    fn shell(&self, line: &str) -> Assert {
        Command::from_std(self.command("bash")).args(["-c", line]).timeout(PATIENCE).assert()
    }

    /// Runs `bivalent judge` with a shell's words, into a new `run.jsonl`.
    fn judge_anew(&self, words: &str) -> Assert {
        let (problem, rest) = words.split_once(' ').unwrap();
        self.shell(&format!("rm -f run.jsonl; '{BIVALENT}' judge {problem} --out run.jsonl {rest}"))
    }

    fn write_script(&self, name: &str, script: &str) {
        self.write(name, format!("#!/bin/sh\n{script}\n"));
        self.shell(&format!("chmod +x '{name}'")).success();
    }

    /// The result of one of many programs on its first case.
    fn result_for(&self, program: &str) -> Value {
        self.results().into_iter().find(|result| result["program"] == program).unwrap()
    }

    fn judge(&self, flags: &str) -> Assert {
        self.run(&judging(flags))
    }

    fn start_judging(&self, flags: &str) -> Child {
        let mut command = self.command(BIVALENT);
        command.args(judging(flags).split(' ')).stdout(Stdio::null()).stderr(Stdio::null());
        command.spawn().unwrap()
    }

    /// The lines of `run.jsonl` under its header.
    fn results(&self) -> Vec<Value> {
        let text = self.read("run.jsonl");
        text.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn column(&self, field: &str) -> Value {
        self.results().iter().map(|result| result[field].clone()).collect()
    }

    /// How many of the processes whose numbers the solver wrote to `pids` still exist.
    fn survivors(&self) -> usize {
        let pids = self.read("pids");
        assert!(!pids.is_empty());
        pids.lines().filter(|pid| fs::exists(format!("/proc/{pid}")).unwrap()).count()
    }
}

fn judging(flags: &str) -> String {
    format!("judge {flags} --out run.jsonl -- sh solver.sh")
}

/// The result of a knights solver on seed 1.
fn result_of(script: &str, flags: &str) -> Value {
    let desk = Desk::new(script);
    let assert = desk.judge(format!("knights --seeds 1 {flags}").trim());
    let result = desk.results().remove(0);
    assert.code(i32::from(result["verdict"] != "accepted"));
    result
}

fn reason(result: &Value) -> &str {
    result["reason"].as_str().unwrap_or_default()
}

/// A text as PowerShell's `>` saves it.
fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

fn stdout(assert: &Assert) -> String {
    String::from_utf8(assert.get_output().stdout.clone()).unwrap()
}

fn stderr(assert: &Assert) -> String {
    String::from_utf8(assert.get_output().stderr.clone()).unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE);
        thread::sleep(Duration::from_millis(10));
    }
}
