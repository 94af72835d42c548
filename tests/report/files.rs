//! Reading and joining run files.

use super::*;

#[test]
fn only_shards_of_the_same_program_are_joined() {
    let first = SAMPLE.replace("1/1", "1/2");
    let second = SAMPLE.replace("1/1", "2/2").replace("\"case\":", "\"case\":1");
    let rebuilt = second.replace("da39", "0000");
    let files = [("p1.jsonl", &*first), ("p2.jsonl", &second), ("q2.jsonl", &rebuilt)];
    assert_eq!(fields(&files, "p2.jsonl p1.jsonl")["runs"][0]["cases"], 6);
    let apart = fields(&files, "p1.jsonl q2.jsonl");
    assert_eq!(apart["notes"][1], "q2 is not joined to p1: the contents of ./a.out changed.");
    assert_eq!(apart["runs"][1]["missing_shards"], json!([1]));
    assert_eq!(apart["runs"][1]["missing_cases"], 3);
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
        (SAMPLE.replace("\"version\":1", "\"version\":99"), "line 1: format version 99"),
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
fn the_pages_path_is_refused_before_any_run_is_read() {
    assert!(
        refusal(&[], "missing.jsonl --html nowhere/page.html")
            .contains("cannot write nowhere/page.html")
    );
}
