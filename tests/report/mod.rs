//! `bivalent report`, on run files whose scores can be worked out on paper.

mod files;
mod ranking;
mod scores;
mod sweeps;
mod views;

use std::fs;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};

/// A run file of version 1, which every later Bivalent must read.
const SAMPLE: &str = r#"{"format":"bivalent-run","version":1,"problem":"knights","command":["./a.out"],"files":{"./a.out":"da39a3ee5e6b4b0d3255bfef95601890afd80709"},"limits":{"seconds":10.0,"memory_mb":1024,"stack_mb":1024},"shard":"1/1","cases":3,"bivalent":"0.1.0"}
{"case":1,"verdict":"accepted","score":10,"seconds":0.5,"cpu_seconds":0.4,"peak_memory_mb":3.5,"reason":null,"height":5,"width":10,"size":50,"density":0.28}
{"case":2,"verdict":"accepted","score":100,"seconds":2.0,"cpu_seconds":null,"peak_memory_mb":null,"reason":null,"height":55,"width":55,"size":3025,"density":0.01}
{"case":3,"verdict":"time_limit","score":-1,"seconds":10.001,"cpu_seconds":9.9,"peak_memory_mb":8.0,"reason":"not done within 10 s","height":100,"width":100,"size":10000,"density":0.07}
"#;
const RECORDS: &str = "# a comment\nseed\tp\trecord\tbound\n1\t0.3\t20\t20\n2\t0\t50\t\n";

fn report(files: &[(&str, &str)], flags: &str) -> Assert {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a.jsonl", SAMPLE), ("records.tsv", RECORDS)].iter().chain(files) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    cargo_bin_cmd!("bivalent")
        .current_dir(&folder)
        .arg("report")
        .args(flags.split_whitespace())
        .assert()
}

fn printed(files: &[(&str, &str)], flags: &str) -> String {
    String::from_utf8(report(files, flags).success().get_output().stdout.clone()).unwrap()
}

fn fields(files: &[(&str, &str)], flags: &str) -> Value {
    serde_json::from_str(&printed(files, &format!("{flags} --json"))).unwrap()
}

fn rounded(number: &Value) -> i64 {
    number.as_f64().unwrap().round() as i64
}

/// Wins seed 1 with 20, loses seed 2 with 50, and has seed 4 in place of 3.
fn rival() -> String {
    let scores =
        SAMPLE.replace("\"score\":10,", "\"score\":20,").replace("\"score\":100,", "\"score\":50,");
    scores.replace("\"case\":3", "\"case\":4")
}

/// A run of seeds from 1. A negative score is a crash. `more` goes into the header.
fn run_of(more: Value, scores: &[f64]) -> String {
    let mut lines = SAMPLE.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let (mut header, sample) = (lines.next().unwrap(), lines.next().unwrap());
    header["cases"] = scores.len().into();
    header.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let line = |(seed, &score): (usize, &f64)| {
        let mut result = sample.clone();
        (result["case"], result["score"]) = (seed.into(), score.into());
        if score < 0.0 {
            (result["verdict"], result["reason"]) = ("crashed".into(), "exit status 1".into());
        }
        format!("{result}\n")
    };
    format!("{header}\n") + &(1..).zip(scores).map(line).collect::<String>()
}

fn knights(scores: &[f64]) -> String {
    run_of(json!({}), scores)
}

fn custom(direction: &str, scores: &[f64]) -> String {
    run_of(json!({ "version": 2, "problem": "custom", "direction": direction }), scores)
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

fn refusal(files: &[(&str, &str)], flags: &str) -> String {
    String::from_utf8(report(files, flags).code(2).stdout("").get_output().stderr.clone()).unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
