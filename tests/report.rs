//! `bivalent report`, on run files whose scores can be worked out on paper.

#![cfg(feature = "cli")]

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
        fs::write(folder.path().join(name), text).unwrap();
    }
    cargo_bin_cmd!("bivalent").current_dir(&folder).arg("report").args(flags.split(' ')).assert()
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

#[test]
fn the_score_is_the_mean_squared_share_of_the_best() {
    for (flags, score) in [
        ("a.jsonl --no-records", 666_667),
        ("a.jsonl --records records.tsv", 416_667),
        ("a.jsonl --records records.tsv --records-only", 2_125_000),
        ("a.jsonl b.jsonl --no-records", 416_667),
    ] {
        assert_eq!(
            rounded(&fields(&[("b.jsonl", &rival())], flags)["runs"][0]["score"]),
            score,
            "{flags}"
        );
    }
}

#[test]
fn the_built_in_records_are_the_default() {
    let table = [("own.tsv", include_str!("../crates/judge/records.tsv"))];
    let default = fields(&[], "a.jsonl");
    assert_eq!(default, fields(&table, "a.jsonl --records own.tsv"));
    assert_ne!(default, fields(&[], "a.jsonl --no-records"));
}

#[test]
fn sizes_fall_into_bands() {
    let report = fields(&[], "a.jsonl --by size");
    let bands = report["runs"][0]["by"]["size"].as_array().unwrap();
    let names: Vec<_> = bands.iter().map(|band| &band["band"]).collect();
    assert_eq!(names, ["0-999", "2500-4999", "5000-10000"]);
}

#[test]
fn no_knights_is_a_full_score_only_where_none_fit() {
    let none = SAMPLE.replace("\"score\":10,", "\"score\":0,");
    let score = |flags| rounded(&fields(&[("a.jsonl", &none)], flags)["runs"][0]["score"]);
    assert_eq!(score("a.jsonl --no-records"), 666_667);
    assert_eq!(score("a.jsonl --records records.tsv"), 333_333);
}

#[test]
fn a_table_gives_counts_worst_cases_and_bands() {
    let expected = "\
Runs on knights
run  cases    score  knights  = record  > record  optimal  worst s  worst MB  verdicts
a        3  416,667      110         0         1        0   10.001       8.0  2 accepted, 1 time_limit

By density
density    run  cases    score  knights  = record  > record  optimal  worst s  worst MB  verdicts
0-0.1      a        2  500,000      100         0         1        0   10.001       8.0  1 accepted, 1 time_limit
0.28-0.35  a        1  250,000       10         0         0        0    0.500       3.5  1 accepted

Seeds without a record are scored against the runs alone: 3.
";
    assert_eq!(printed(&[], "a.jsonl --records records.tsv --by density"), expected);
}

#[test]
fn runs_are_compared_on_the_cases_that_they_share() {
    let files = [("b.jsonl", &*rival())];
    let mut report = fields(&files, "a.jsonl b.jsonl --records records.tsv");
    assert_eq!(
        (&report["runs"][1]["optimal"], &report["runs"][1]["records_matched"]),
        (&json!(1), &json!(2))
    );
    let comparison = &mut report["comparisons"][0];
    assert_eq!(rounded(&comparison["difference_interval"].take()[1]), 9_529_654);
    assert!(comparison["win_share_interval"].take()[0].as_f64() < Some(0.1));
    let expected = json!({
        "run": "b", "baseline": "a", "shared": 2, "wins": 1, "losses": 1, "ties": 0,
        "difference": 0.0, "difference_interval": null, "win_share_interval": null,
        "only_in_run": [4], "only_in_baseline": [3],
    });
    assert_eq!(*comparison, expected);
    assert!(printed(&files, "a.jsonl b.jsonl").contains("Left out, as in a but not in b: 3."));
}

#[test]
fn only_shards_of_the_same_program_are_joined() {
    let first = SAMPLE.replace("1/1", "1/2");
    let second = SAMPLE.replace("1/1", "2/2").replace("\"case\":", "\"case\":1");
    let rebuilt = second.replace("da39", "0000");
    let files = [("p1.jsonl", &*first), ("p2.jsonl", &second), ("q2.jsonl", &rebuilt)];
    assert_eq!(fields(&files, "p2.jsonl p1.jsonl")["runs"][0]["cases"], 6);
    let apart = fields(&files, "p1.jsonl q2.jsonl");
    assert_eq!(apart["notes"][0], "q2 is not joined to p1: the contents of ./a.out changed.");
    assert_eq!(apart["runs"][1]["missing_shards"], json!([1]));
}

#[test]
fn a_saved_copy_reads_the_same_and_a_cut_one_is_flagged() {
    let saved = format!("\u{feff}{}", SAMPLE.replace('\n', " \r\n\r\n").trim_end());
    assert_eq!(fields(&[("a.jsonl", &saved)], "a.jsonl"), fields(&[], "a.jsonl"));
    let cut = fields(&[("a.jsonl", &SAMPLE[..SAMPLE.len() - 9])], "a.jsonl");
    assert_eq!(cut["notes"], json!(["Unfinished: a (2 of 3 cases)."]));
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    for (text, message) in [
        (String::new(), "b.jsonl: it holds no run"),
        (SAMPLE.replace("\"version\":1", "\"version\":3"), "line 1: format version 3"),
        (SAMPLE.replace("time_limit", "slow"), "line 4: unknown variant `slow`"),
        (SAMPLE.replace("0.01}", "0.01"), "line 3: not a line of a run file"),
        (SAMPLE.replace("knights", "trees"), "a and b are of different problems"),
    ] {
        let assert = report(&[("b.jsonl", &text)], "a.jsonl b.jsonl").code(2).stdout("");
        let said = String::from_utf8_lossy(&assert.get_output().stderr);
        assert!(said.contains(message), "{said}");
    }
}

#[test]
fn the_page_has_a_mark_for_each_case_and_keeps_text_as_text() {
    let page = printed(&[("a.jsonl", &SAMPLE.replace("./a.out", "<script>"))], "a.jsonl --html");
    assert_eq!(page.matches("<figure>").count(), 4);
    assert_eq!(page.matches("a, case 3: time_limit").count(), 4);
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("NaN"));
    report(&[], "--html a.jsonl a.jsonl").code(2);
}
