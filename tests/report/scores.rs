//! Scores, bands and comparisons.

use super::*;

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
    let table = [("own.tsv", include_str!("../../crates/judge/records.tsv"))];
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
    assert_eq!(score("a.jsonl --no-records"), 333_333);
    assert_eq!(score("a.jsonl --records records.tsv"), 333_333);
    let files = [("a.jsonl", &*none), ("full.tsv", "seed\trecord\n1\t0\n")];
    assert_eq!(rounded(&fields(&files, "a.jsonl --records full.tsv")["runs"][0]["score"]), 666_667);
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
        "may_be_chance": true, "only_in_run": [4], "only_in_baseline": [3],
    });
    assert_eq!(*comparison, expected);
    assert!(printed(&files, "a.jsonl b.jsonl").contains("Left out, as in a but not in b: 3."));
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
fn scores_that_are_all_zero_earn_nothing() {
    let files = [("a", &*custom("maximize", &[0.0, 0.0]))];
    for runs in ["a", "a a a"] {
        let report = fields(&files, runs);
        assert_eq!([&report["runs"][0]["score"], &report["cases"][0]["loss"]], [0.0, 1.0]);
    }
    assert_has(&printed(&files, "a a a"), "No run leads: none scores above 0.");
}

#[test]
fn a_run_is_not_shown_as_perfect_for_lack_of_a_rival() {
    let files = [
        ("high", &*custom("maximize", &[5.0, 0.0, 7.0])),
        ("low", &custom("minimize", &[5.0, 0.0, 7.0])),
        ("knights", &knights(&[5.0, 6.0, 7.0])),
        ("short", &knights(&[5.0])),
    ];
    for runs in ["high", "low", "knights --no-records"] {
        let text = printed(&files, &format!("{runs} --cases"));
        assert!(!text.contains("000,000") && !text.contains("666,667"), "{text}");
        assert!(!text.contains(" 0.00%"), "{text}");
        assert_has(&text, "A relative score needs another run of the case, or a record.");
    }
    let text = printed(&files, "knights short --no-records");
    assert_has(&text, "knights      3          -       18");
    assert_has(&text, "There is none for knights (3 cases).");
    let run = &fields(&files, "knights --no-records")["runs"][0];
    assert_eq!([&run["score"], &run["unrivalled"]], [&json!(1e6), &json!(3)]);
}

#[test]
fn the_best_scores_of_a_folder_are_those_of_its_problem_and_direction() {
    let folder = tempfile::tempdir().unwrap();
    let other_input =
        custom("minimize", &[1.0]).replace("\"case\":1", "\"input_sha1\":\"f\",\"case\":1");
    let newest = custom("minimize", &[7.0, 3.0, -1.0]);
    for (name, text) in [
        ("1", &*custom("minimize", &[5.0, -1.0, -1.0])),
        ("2", &custom("maximize", &[2.0, 2.0, 2.0])),
        ("3", &other_input),
        ("4", &newest),
        ("just-claimed", ""),
    ] {
        fs::write(folder.path().join(format!("{name}.jsonl")), text).unwrap();
    }
    let part = bivalent_judge::run_file::read(newest.as_bytes()).unwrap().remove(0);
    let (results, own) = (part.results, folder.path().join("4.jsonl"));
    let best = bivalent_report::BestScores::beside(&own, &part.header, &|note| panic!("{note}"));
    let mut relative = bivalent_report::Relative::default();
    results.iter().for_each(|result| best.count(&mut relative, result));
    // The shares are 5/7, 1 and 0. Where every run failed, none has lost to another.
    assert_eq!(relative.brief(), "score 571,429, 1 new best (2), lost 1 (28.57%)");
}
