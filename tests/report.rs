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
    assert!(page.contains("<code>'&lt;script&gt;'"), "a command is shown as a shell takes it");
    assert!(!page.contains("<script>") && !page.contains("NaN"));
    report(&[], "--html a.jsonl a.jsonl").code(2);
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

#[test]
fn cases_are_listed_with_the_worst_loss_first() {
    let files = [("a", &*knights(&[10.0, 5.0, 8.0])), ("b", &knights(&[10.0, 10.0, -1.0]))];
    let expected = "\
Cases, worst loss first
case  run  score  best     loss  seconds  verdict   reason
3     a        8     8    0.00%    0.500  accepted
3     b        -     8  100.00%    0.500  crashed   exit status 1
2     a        5    10   75.00%    0.500  accepted
2     b       10    10    0.00%    0.500  accepted
1     a       10    10    0.00%    0.500  accepted
";
    let text = printed(&files, "a b --no-records --cases");
    assert!(text.contains(expected), "{text}");
    let rows = &fields(&files, "a b --no-records")["cases"];
    assert_eq!(column(rows, "loss"), json!([0.0, 1.0, 0.75, 0.0, 0.0, 0.0]));
    assert_eq!(column(rows, "score"), json!([8, null, 5, 10, 10, 10]));
    assert_eq!(rows[1]["repeat"], "bivalent judge knights --seeds 3 --keep failure -- ./a.out");
}

#[test]
fn the_csv_has_a_row_for_each_run_and_case_and_no_formula() {
    let run = knights(&[4.0, -1.0]).replace("exit status 1", " =1+1,\\\"x\\\"");
    let run = run.replace("\"case\":1", "\"data\":{\"k\":\"@x\"},\"case\":-1");
    let text = printed(&[("+a", &run)], "+a --no-records --csv");
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).into_records().flatten().collect();
    let picked = |row: usize| [0, 1, 2, 3, 13, 15].map(|column| &rows[row][column]);
    assert_eq!(picked(0), ["2", "'+a", "crashed", "", "' =1+1,\"x\"", ""]);
    assert_eq!(picked(1), ["-1", "'+a", "accepted", "4", "", "'@x"]);
    assert_eq!(rows.len(), 2);
}

#[test]
fn no_output_holds_a_right_to_left_override() {
    let run = SAMPLE.replace("a.out", "a\u{202e}").replace("not done", "not\u{202e}");
    let run =
        run.replace("\"case\":1", "\"data\":{\"k\u{202e}\":\"v\u{202e}\"},\"case\":\"c\u{202e}\"");
    let files = [("r\u{202e}", &*run)];
    for flags in ["--cases --by k\u{202e}", "--csv", "--json", "--html --by k\u{202e}"] {
        let text = printed(&files, &format!("r\u{202e} a.jsonl {flags}"));
        assert!(!text.contains('\u{202e}') && text.contains("202e"), "{flags}");
    }
    assert_eq!(fields(&files, "r\u{202e}")["runs"][0]["name"], "r\u{202e}");
}

#[test]
fn a_folder_gives_its_runs_and_names_what_it_leaves_out() {
    let files = [
        ("bivalent-runs/1.jsonl", &*SAMPLE.replace("knights", "trees")),
        ("bivalent-runs/2.JSONL", SAMPLE),
        ("bivalent-runs/3.jsonl", SAMPLE),
        ("bivalent-runs/log.jsonl", "{}"),
        ("empty/notes.txt", ""),
    ];
    for flags in ["", "bivalent-runs"] {
        let names = column(&fields(&files, flags)["runs"], "name");
        assert_eq!(
            names.to_string().replace("\\\\", "/"),
            r#"["bivalent-runs/2.JSONL","bivalent-runs/3"]"#
        );
        let said = report(&files, flags).get_output().stderr.clone();
        let said = String::from_utf8(said).unwrap();
        assert!(said.contains("log.jsonl.") && said.contains("1.\n"), "{said}");
    }
    assert!(refusal(&files, "empty").contains("empty holds no run file"));
    assert!(refusal(&[], "").contains("no folder bivalent-runs"));
}

#[test]
fn three_runs_are_ranked_and_the_lead_is_weighed() {
    let run = |scores| custom("maximize", scores);
    let files = [
        ("low", &*run(&[1.0, 1.0, 1.0])),
        ("top", &run(&[10.0, 10.0, 10.0])),
        ("steady", &run(&[8.0, 8.0, 7.0])),
        ("lucky", &run(&[10.0, 10.0, 4.0])),
        ("short", &run(&[9.0])),
    ];
    // Gains of 0.2, 0.2 and 0.3: a mean of 0.2333, and a margin of 4.303 / 30.
    let text = printed(&files, "low steady top");
    let sure =
        "top leads steady by 233,333 (95%: +89,912 to +376,755), which is unlikely to be chance.";
    assert!(text.contains(sure), "{text}");
    let ranking = &fields(&files, "low lucky top steady")["ranking"];
    assert_eq!(column(&ranking["places"], "run"), json!(["top", "lucky", "steady", "low"]));
    assert_eq!(ranking["may_be_chance"], true);
    // By its own mean, the run of one case would be ahead of lucky.
    let ranking = &fields(&files, "short lucky top")["ranking"];
    assert_eq!(column(&ranking["places"], "run"), json!(["lucky", "top", "short"]));
    assert_eq!(column(&ranking["places"], "rank"), json!([1, 1, 3]));
    let values = [("1", &*knights(&[1.0])), ("2", &knights(&[2.0])), ("4", &knights(&[4.0]))];
    assert!(printed(&values, "1 2 4").contains("run 4 leads run 2 by "));
    let zeros = [("crash", &*knights(&[-1.0])), ("empty", &knights(&[0.0]))];
    let places = &fields(&zeros, "crash empty crash")["ranking"]["places"];
    assert_eq!(column(places, "run"), json!(["empty", "crash", "crash"]));
    assert_eq!(fields(&files, "low top")["ranking"], Value::Null);
}

#[test]
fn a_custom_run_is_scored_in_its_direction_and_a_failure_never_wins() {
    // The judge stores a tool's 0 or -1 as a failure, whose number has no meaning.
    let invalid =
        |direction| custom(direction, &[5.0, -1.0, -2.0]).replace("\"score\":-2.0", "\"score\":0");
    for (direction, scores, wins) in
        [("minimize", [1_000_000, 166_667], 0), ("maximize", [833_333, 333_333], 1)]
    {
        let files = [("a", &*custom(direction, &[2.5, 4.0, 4.0])), ("b", &invalid(direction))];
        let report = fields(&files, "a b");
        assert_eq!([0, 1].map(|run| rounded(&report["runs"][run]["score"])), scores);
        assert_eq!(report["comparisons"][0]["wins"], wins);
        assert_eq!((&report["runs"][0]["total"], &report["notes"]), (&json!(10.5), &json!([])));
    }
    let files = [
        ("a", &*custom("minimize", &[0.0, 0.0])),
        ("b", &custom("minimize", &[0.0, 3.0])),
        ("c", &custom("maximize", &[1.0])),
    ];
    assert_eq!(column(&fields(&files, "a b")["runs"], "score"), json!([1e6, 5e5]));
    assert!(refusal(&files, "a c").contains("one minimizes and one maximizes"));
    assert!(refusal(&files, "a --records records.tsv").contains("only knights has records"));
}

#[test]
fn cases_are_grouped_by_what_the_solver_printed() {
    let with_data = |values: &[Value]| {
        (1..).zip(values).fold(
            custom("maximize", &vec![1.0; values.len() + 1]),
            |run, (seed, value)| {
                run.replace(
                    &format!("\"case\":{seed},"),
                    &format!("\"case\":{seed},\"data\":{{\"n\":{value}}},"),
                )
            },
        )
    };
    let files = [
        ("few", &*with_data(&[json!(10), json!(9), json!("big"), json!(10)])),
        ("crashed", &custom("maximize", &[-1.0, -1.0])),
        ("many", &with_data(&Vec::from_iter((1..=15).map(Value::from)))),
    ];
    let report = fields(&files, "few crashed --by n");
    let bands = |run: usize| &report["runs"][run]["by"]["n"];
    assert_eq!(column(bands(0), "band"), json!(["9", "10", "big", "(none)"]));
    assert_eq!(column(bands(0), "cases"), json!([1, 2, 1, 1]));
    assert_eq!(column(bands(1), "band"), json!(["9", "10"]));
    let bands = &fields(&files, "many --by n")["runs"][0]["by"]["n"];
    assert_eq!(
        column(bands, "band"),
        json!(["1 to 3", "4 to 6", "7 to 9", "10 to 12", "13 to 15", "(none)"])
    );
    assert!(refusal(&files, "few --by m").contains("can be grouped by n, size"));
}

#[test]
fn sharded_runs_keep_the_digits_of_their_names() {
    let shard = |index| run_of(json!({ "shard": format!("{index}/2") }), &[]);
    let (first, second) = (&*shard(1), &*shard(2));
    for (one, other, name) in [("v1-1", "v1-2", "v1"), ("v2_01", "v2_02", "v2"), ("p1", "p10", "p")]
    {
        let report = fields(&[(one, first), (other, second)], &format!("{one} {other}"));
        assert_eq!(column(&report["runs"], "name"), json!([name]));
    }
}

#[test]
fn long_names_are_cut_to_what_tells_them_apart() {
    let name =
        |number| format!("experiments/annealing-with-restarts-t{number}-on-the-large-machine");
    let names: Vec<_> = (1..=8).map(name).collect();
    let files: Vec<_> = names.iter().map(|name| (&**name, SAMPLE)).collect();
    let text = printed(&files, &names.join(" "));
    assert!(text.contains("\n…t8…  ") && text.contains(&name(8)), "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 120), "{text}");
}

#[test]
fn what_says_nothing_is_left_out() {
    let stopped = run_of(json!({ "fail_fast": true, "cases": 3 }), &[-1.0]);
    let text = printed(&[("stopped", &stopped)], "a.jsonl stopped");
    assert!(text.contains("score change"), "{text}");
    for noise in ["95%", "Unfinished", "Left out"] {
        assert!(!text.contains(noise), "{text}");
    }
    let interrupted = run_of(json!({ "fail_fast": true, "cases": 3 }), &[1.0]);
    assert!(printed(&[("cut", &interrupted)], "cut").contains("Unfinished"));
}

#[test]
fn the_pages_path_is_refused_before_any_run_is_read() {
    assert!(
        refusal(&[], "missing.jsonl --html nowhere/page.html")
            .contains("cannot write nowhere/page.html")
    );
}

#[test]
fn the_page_grows_by_under_forty_bytes_a_result() {
    let size = |runs: usize| {
        let scores: Vec<_> =
            (0..1000).map(|seed| if seed % 2 == 0 { -1.0 } else { 1234.0 }).collect();
        let files = [("r", &*knights(&scores))];
        printed(&files, &format!("{} --html", "r ".repeat(runs))).len()
    };
    // At that rate, 100 runs of 2,000 cases leave 2 MB of the 10 for plots and reasons.
    assert!(size(8) - size(4) < 40 * 4000);
}
