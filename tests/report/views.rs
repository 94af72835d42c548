//! The text, the CSV and the page.

use super::*;

#[test]
fn a_table_gives_counts_worst_cases_and_bands() {
    let expected = "\
Runs on knights
run  cases    score  knights  mean  = record  > record  optimal  worst s  worst MB  verdicts
a        3  416,667      110    55         0         1        0   10.001       8.0  2 accepted, 1 time_limit

By density
density    run  cases    score  knights  mean  = record  > record  optimal  worst s  worst MB  verdicts
0-0.1      a        2  500,000      100   100         0         1        0   10.001       8.0  1 accepted, 1 time_limit
0.28-0.35  a        1  250,000       10    10         0         0        0    0.500       3.5  1 accepted

Seeds without a record are scored against the runs alone: 3.
";
    assert_eq!(printed(&[], "a.jsonl --records records.tsv --by density"), expected);
}

#[test]
fn the_page_has_a_mark_for_each_case_and_keeps_text_as_text() {
    let page = printed(&[("a.jsonl", &SAMPLE.replace("./a.out", "<script>"))], "a.jsonl --html");
    assert_eq!(page.matches("<figure>").count(), 4);
    assert_eq!(page.matches("a, case 3: time_limit").count(), 4);
    let quote = if cfg!(windows) { "&quot;" } else { "'" };
    let command = format!("<code>{quote}&lt;script&gt;{quote}");
    assert!(page.contains(&command), "a command is shown as a shell takes it");
    assert!(!page.contains("<script>") && !page.contains("NaN"));
    report(&[], "--html a.jsonl a.jsonl").code(2);
}

#[test]
fn cases_are_listed_with_the_worst_loss_first() {
    let files = [("a", &*knights(&[10.0, 5.0, 8.0])), ("b", &knights(&[10.0, 10.0, -1.0]))];
    let expected = "\
Cases, with the losses of b first
case  run  score  best     loss  seconds  verdict   reason
3     b        -     8  100.00%    0.500  crashed   exit status 1
3     a        8     8    0.00%    0.500  accepted
2     b       10    10    0.00%    0.500  accepted
2     a        5    10   75.00%    0.500  accepted
1     b       10    10    0.00%    0.500  accepted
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

#[test]
fn the_newest_runs_losses_lead_the_cases() {
    let (old, new) = (knights(&[-1.0, 10.0, 10.0, 1.0]), knights(&[10.0, 9.0, 5.0]));
    let order = |report: &Value| {
        let mut cases = column(&report["cases"], "case").as_array().unwrap().clone();
        cases.dedup();
        Value::from(cases)
    };
    let files = [("old", &*old), ("new", &new)];
    assert_eq!(order(&fields(&files, "old new --no-records")), json!([3, 2, 1, 4]));
    assert_eq!(order(&fields(&files, "new old --no-records"))[0], 1);

    // In a folder, the newest is the last that was written.
    let folder = tempfile::tempdir().unwrap();
    for (seconds, (name, text)) in (1..).zip(files) {
        let path = folder.path().join(format!("{name}.jsonl"));
        fs::write(&path, text).unwrap();
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000 + seconds);
        fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    }
    let flags = format!("{} --no-records", folder.path().display());
    assert_eq!(order(&fields(&[], &flags)), json!([3, 2, 1, 4]));
}

/// The first column of the table of runs.
fn labels(names: &[&str]) -> Vec<String> {
    let files = Vec::from_iter(names.iter().map(|&name| (name, SAMPLE)));
    let text = printed(&files, &names.join(" "));
    let rows = text.lines().skip(2).take(names.len());
    rows.map(|row| row.split("  ").next().unwrap().to_owned()).collect()
}

#[test]
fn a_label_keeps_every_part_that_differs() {
    let name = |temp, cooling, restarts| {
        format!("anneal_v2_temp{temp}_cooling{cooling}_restarts{restarts}_final")
    };
    let (a, b, c, d) = (
        name("0.10", "0.999", 4),
        name("0.10", "0.995", 4),
        name("0.20", "0.999", 4),
        name("0.10", "0.999", 8),
    );
    assert_eq!(
        labels(&[&a, &b, &c, "base"]),
        ["…temp0.10_cooling0.999…", "…temp0.10_cooling0.995…", "…temp0.20_cooling0.999…", "base"]
    );
    assert_eq!(labels(&[&a, &b, &c, &d])[0], "…temp0.10_cooling0.999_restarts4…");
    let camel =
        ["annealingWithRestartsTemp10CoolingSlow", "annealingWithRestartsTemp20CoolingSlow"];
    assert_eq!(labels(&camel), ["…Temp10…", "…Temp20…"]);
    let swapped = ["a_very_long_name_with_first_second", "a_very_long_name_with_second_first"];
    assert_ne!(labels(&swapped)[0], labels(&swapped)[1]);
    assert_eq!(
        labels(&["the-experiments-of-this-morning/a", "the-experiments-of-this-morning/b"]),
        ["a", "b"]
    );
    assert_eq!(labels(&["same", "same", "other"]), ["same (a)", "same (b)", "other"]);
}

#[test]
fn raw_scores_are_rounded_for_people_and_whole_for_programs() {
    let files = [("a", &*custom("maximize", &[11_741_416.577_567_149]))];
    let text = printed(&files, "a a --cases");
    assert!(text.contains("  11,741,417  11,741,417  ") && !text.contains(".577"), "{text}");
    assert_has(&printed(&files, "a --csv"), "11741416.577567149");
}

#[test]
fn a_failure_among_thousands_is_plotted_as_one() {
    let mut scores = vec![10.0; 2500];
    scores[1234] = -1.0;
    let page = printed(&[("a", &knights(&scores))], "a --html");
    assert_has(&page, "each mark is the mean of up to 2 ");
    // In each of the four plots, and in the legend.
    assert_eq!(page.matches("<path class=failed ").count(), 4 + 1);
    assert_eq!(page.matches("a, case 1235: crashed").count(), 4);
}

/// 200,000 results are to take under 400 MB: here a tenth of both, on top of what the code takes.
#[cfg(target_os = "linux")]
#[test]
fn every_view_takes_under_two_kilobytes_a_result_and_ends_quietly_at_a_closed_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let scores = Vec::from_iter((0..1000).map(|seed| if seed % 2 == 0 { -1.0 } else { 1234.5 }));
    fs::write(folder.path().join("r"), custom("maximize", &scores)).unwrap();
    let shell = |line: String| {
        let mut bash = assert_cmd::Command::new("bash");
        bash.current_dir(&folder).args([
            "-o",
            "pipefail",
            "-c",
            &line,
            env!("CARGO_BIN_EXE_bivalent"),
        ]);
        bash.assert().success().stderr("");
    };
    for view in ["--cases", "--json", "--csv", "--html"] {
        shell(format!("ulimit -d 40000; \"$0\" report {} {view} >/dev/null", "r ".repeat(20)));
        shell(format!("\"$0\" report r r {view} | head -c 1"));
    }
}
