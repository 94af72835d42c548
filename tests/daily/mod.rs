//! `bivalent init`, `run` and `report` in a project's folder. What `judge` does with the same flags
//! is the oracle.

#![cfg(target_os = "linux")]

mod file;
mod flags;
mod history;

use std::fs;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;

/// A file of version 1, which every later Bivalent must read.
const SAMPLE: &str = include_str!("../samples/bivalent-1.toml");
/// What it stands for.
const SAMPLE_FLAGS: &str = "custom --cases in --checker 'sh vis.sh {input} {output}' --minimize \
    --time-limit 90.5 --jobs all --each 2 0.10 -- sh solver.sh {}";

/// A contest's folder: two inputs, a solver that prints its argument, and a checker that scores so.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        fs::create_dir(desk.0.path().join("in")).unwrap();
        desk.write("in/0006.txt", "6\n");
        desk.write("in/0007.txt", "7\n");
        desk.write("solver.sh", "echo ${1-5}");
        desk.write("vis.sh", "echo Score = $(cat $2)");
        desk
    }

    fn with(project: impl AsRef<[u8]>) -> Self {
        let desk = Self::new();
        desk.write("bivalent.toml", project);
        desk
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn shell(&self, line: &str) -> Assert {
        let line = format!("bivalent() {{ \"$0\" \"$@\"; }}; {line}");
        let mut bash = Command::new("bash");
        bash.current_dir(&self.0).args(["-c", &line, env!("CARGO_BIN_EXE_bivalent")]).assert()
    }

    fn refusal(&self, line: &str) -> String {
        String::from_utf8(self.shell(line).code(2).stdout("").get_output().stderr.clone()).unwrap()
    }

    fn printed(&self, line: &str) -> String {
        String::from_utf8(self.shell(line).get_output().stdout.clone()).unwrap()
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.printed(&format!("{line} --json"))).unwrap()
    }

    /// Runs `bivalent WORDS`, and gives the header without its date, and each result's case, program and score.
    fn judged(&self, words: &str) -> (Value, Vec<String>) {
        self.shell(&format!(
            "rm -rf bivalent-runs; bivalent {words} && cat bivalent-runs/*.jsonl >run"
        ))
        .success();
        let text = self.read("run");
        let mut lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let mut header = lines.next().unwrap();
        header["date"].take();
        let mut results = Vec::from_iter(
            lines.map(|it| format!("{} {} {}", it["case"], it["program"], it["score"])),
        );
        results.sort();
        (header, results)
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[test]
fn a_report_takes_the_projects_problem_or_its_one_run_file() {
    let desk = Desk::with(SAMPLE);
    let report = || {
        let ended = desk.shell("bivalent report --json").success();
        serde_json::from_slice::<Value>(&ended.get_output().stdout).unwrap()
    };
    assert_has(&desk.refusal("bivalent report"), "`bivalent run` makes");
    desk.shell("bivalent judge knights --seeds 1 -- tr P .").success();
    assert_has(&desk.refusal("bivalent report"), "bivalent-runs holds no run of custom");
    desk.shell(
        "bivalent run && bivalent run --only 0007 && bivalent judge knights --seeds 1 -- tr P .",
    )
    .success();
    let ranked = report();
    assert_eq!((&ranked["problem"], &ranked["ranking"]["cases"]), (&"custom".into(), &2.into()));
    assert_eq!(ranked["ranking"]["places"][0]["run"], "bivalent-runs/custom-0001: 0.10");

    desk.write("bivalent.toml", format!("{SAMPLE}out = 'all.jsonl'"));
    desk.shell("bivalent run").success();
    assert_eq!(report()["runs"].as_array().unwrap().len(), 2);
}

#[test]
fn run_says_where_the_project_is() {
    assert_has(&Desk::new().refusal("bivalent run"), "`bivalent init` writes one");
    assert_has(&Desk::with(SAMPLE).refusal("cd in; bivalent run"), ", which has one");
}

#[test]
fn a_starter_is_two_commands_from_a_score_and_replaces_nothing() {
    // Only the corner attacks both pawns.
    let board = "3\n...\n..P\n.P.\n";
    for (language, suffix) in [("C++", "cpp"), ("java", "java"), ("python", "py")] {
        let desk = Desk::new();
        desk.write("board.txt", board);
        let init = format!(
            "bivalent init knights --starter {language} --cases board.txt --time-limit 100"
        );
        desk.shell(&init).success();
        assert_eq!(desk.json("bivalent run")["programs"][0]["total"], 1, "{language}");
        let name = format!("KnightsAndPawns.{suffix}");
        desk.write(&name, "mine");
        assert_has(&desk.refusal(&format!("rm bivalent.toml; {init}")), &format!("{name} is here"));
        assert_eq!(desk.read(&name), "mine");
    }
    assert_has(&Desk::new().refusal("bivalent init trees --starter cpp"), "only knights");
}
