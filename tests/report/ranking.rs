//! Who leads, and what is said of it.

use super::*;

#[test]
fn three_runs_are_ranked_and_the_lead_is_weighed() {
    let run = |scores: &[f64]| custom("maximize", &scores.repeat(2));
    let files = [
        ("low", &*run(&[1.0, 1.0, 1.0])),
        ("top", &run(&[10.0, 10.0, 10.0])),
        ("steady", &run(&[8.0, 8.0, 7.0])),
        ("lucky", &run(&[10.0, 10.0, 4.0])),
        ("short", &run(&[9.0])),
    ];
    // Gains of 0.2, 0.2 and 0.3, twice: a mean of 0.2333, and a margin of 2.5706 * 0.021082.
    let sure =
        "top leads steady by 233,333 (95%: +179,141 to +287,526), which is unlikely to be chance.";
    assert_has(&printed(&files, "low steady top"), sure);
    let ranking = &fields(&files, "low lucky top steady")["ranking"];
    assert_eq!(column(&ranking["places"], "run"), json!(["top", "lucky", "steady", "low"]));
    assert_eq!(ranking["may_be_chance"], true);
    // By its own mean, the short run would be ahead of lucky.
    let ranking = &fields(&files, "short lucky top")["ranking"];
    assert_eq!(column(&ranking["places"], "run"), json!(["top", "lucky"]));
    assert_eq!(ranking["unranked"], json!(["short"]));
    let values = [("1", &*knights(&[1.0])), ("2", &knights(&[2.0])), ("4", &knights(&[4.0]))];
    assert!(printed(&values, "1 2 4").contains("run 4 leads run 2 by "));
    let zeros = [("crash", &*knights(&[-1.0])), ("empty", &knights(&[0.0]))];
    let places = &fields(&zeros, "crash empty crash")["ranking"]["places"];
    assert_eq!(column(places, "run"), json!(["empty", "crash", "crash"]));
    assert_has(&printed(&files, "steady top"), sure);
    assert_eq!(fields(&files, "top")["ranking"], Value::Null);
}

#[test]
fn short_runs_change_nothing_in_the_ranking() {
    let run = |scores: &[f64]| custom("maximize", scores);
    let files = [
        ("a", &*run(&[10.0, 8.0, 9.0])),
        ("b", &run(&[5.0, 10.0, 10.0])),
        ("c", &run(&[10.0, -1.0, -1.0])),
        // Against its 1000, seed 1 would count for nothing, and b would be ahead of a.
        ("lucky", &run(&[1000.0])),
        ("other", &run(&[1.0]).replace("\"case\":1", "\"case\":2")),
        ("outside", &run(&[1.0]).replace("\"case\":1", "\"case\":9")),
        (
            "stopped",
            &run_of(json!({ "problem": "custom", "fail_fast": true, "cases": 2 }), &[-1.0]),
        ),
        ("empty", &run(&[])),
    ];
    let places = |runs: &str| fields(&files, runs)["ranking"]["places"].take();
    let alone = places("a b c");
    assert_eq!(column(&alone, "run"), json!(["a", "b", "c"]));
    for runs in
        ["a b c lucky", "lucky a other b c", "a b c lucky lucky lucky lucky outside stopped empty"]
    {
        assert_eq!(places(runs), alone, "{runs}");
    }
    assert_eq!(rounded(&fields(&files, "a b lucky")["comparisons"][0]["difference"]), -66_667);
    let expected = "\
run    rank  cases      score  total   mean  worst s  worst MB  verdicts
a         1      3    900,000     27      9    0.500       3.5  3 accepted
b         2      3    833,333     25  8.333    0.500       3.5  3 accepted
c         3      3    333,333     10     10    0.500       3.5  1 accepted, 2 crashed
lucky     -      1  1,000,000  1,000  1,000    0.500       3.5  1 accepted

a leads b by 66,667, which may be chance: they differ on only 3 cases.
The ranks rest on the 3 cases that 3 runs share.
Not ranked, as short of the full 3 cases: lucky (1 case).

Against a
run    shared  wins  losses  ties  win share (95%)  score change";
    let text = printed(&files, "lucky a b c");
    assert_has(&text, expected);
    assert_has(&text, "\nlucky       1     1       0 ");
    assert_has(&printed(&files, "lucky other outside"), "outside is the only full run.");
}

#[test]
fn one_long_run_leaves_the_others_ranked_and_a_stopped_one_pays_for_what_it_lacks() {
    let stopped = json!({ "problem": "custom", "fail_fast": true, "cases": 20 });
    let files = [
        ("long", &*custom("maximize", &[1.0; 200])),
        ("a", &custom("maximize", &[2.0; 20])),
        ("early", &run_of(stopped.clone(), &[-1.0])),
        ("late", &run_of(stopped, &[2.0, -1.0])),
    ];
    let ranking = &fields(&files, "long early late a")["ranking"];
    assert_eq!(column(&ranking["places"], "run"), json!(["a", "long", "late", "early"]));
    assert_eq!((&ranking["cases"], rounded(&ranking["places"][2]["score"])), (&json!(20), 50_000));
}

#[test]
fn one_full_run_stays_first_whatever_short_runs_there_are() {
    let picked = json!({ "problem": "custom", "picked": true });
    let files = [
        ("full", &*custom("maximize", &[[1.0; 50], [-1.0; 50]].concat())),
        ("failed", &custom("maximize", &[-1.0])),
        ("lucky", &custom("maximize", &[9.0; 19])),
        ("picked", &run_of(picked.clone(), &[9.0; 99])),
        ("fewer", &run_of(picked, &[9.0; 2])),
    ];
    for runs in
        ["full failed failed", "lucky lucky full lucky", "picked picked full", "failed full"]
    {
        let report = fields(&files, runs);
        assert_eq!(column(&report["ranking"]["places"], "run"), json!(["full"]), "{runs}");
        assert_eq!(report["comparisons"][0]["baseline"], "full");
        let full = report["runs"].as_array().unwrap().iter().filter(|run| run["full"] == true);
        assert_eq!(Vec::from_iter(full.map(|run| rounded(&run["score"]))), [500_000]);
        assert_has(&printed(&files, &format!("{runs} --cases")), "with the losses of full first");
    }
    let places = &fields(&files, "picked failed fewer picked failed")["ranking"]["places"];
    assert_eq!(column(places, "run"), json!(["picked", "picked"]));
    let names = |flags| column(&fields(&files, flags)["runs"], "name");
    assert_eq!(names("lucky full failed fewer --last 2"), json!(["full", "fewer"]));
}

#[test]
fn by_place_only_the_order_on_each_case_counts() {
    let files = [
        ("steady", &*custom("minimize", &[9.0, 9.0, 9.0, 5.0])),
        ("bold", &custom("minimize", &[10.0, 10.0, 1.0, 5.0])),
        ("poor", &custom("minimize", &[11.0, -1.0, 11.0, 5.0])),
    ];
    let order = |flags| column(&fields(&files, flags)["ranking"]["places"], "run");
    assert_eq!(order("steady bold poor"), json!(["bold", "steady", "poor"]));
    assert_eq!(order("steady bold poor --rank"), json!(["steady", "bold", "poor"]));
    // In thirds: 3 + 3 + 2 + 2, 2 + 2 + 3 + 2, and 1 + 0 + 1 + 2, of 12.
    let runs = &fields(&files, "steady bold poor --rank")["runs"];
    assert_eq!([0, 1, 2].map(|run| rounded(&runs[run]["score"])), [833_333, 750_000, 333_333]);
    assert_eq!(column(runs, "mean"), json!([8.0, 6.5, 9.0]));
}

#[test]
fn runs_that_fail_every_case_have_no_leader() {
    let text = printed(&[("a", &knights(&[-1.0, -1.0]))], "a a a");
    assert_has(&text, "No run leads: none has an accepted case.");
    assert!(!text.contains("rank") && !text.contains("Tied"), "{text}");
}

#[test]
fn fewer_than_six_wins_may_be_chance_however_alike() {
    for wins in [2, 5, 6] {
        for ties in [0, 100] {
            let scores = |score| [vec![score; wins], vec![10.0; ties]].concat();
            let files = [
                ("old", &*custom("maximize", &scores(8.0))),
                ("new", &custom("maximize", &scores(10.0))),
            ];
            let (report, text) = (fields(&files, "old new old"), printed(&files, "old new old"));
            assert_eq!(report["ranking"]["may_be_chance"], wins < 6, "{text}");
            assert_eq!(report["comparisons"][0]["may_be_chance"], wins < 6, "{text}");
            assert_eq!(text.contains("unlikely"), wins == 6, "{text}");
            assert_eq!(text.contains("+200,000 to +200,000"), (wins, ties) == (6, 0), "{text}");
        }
    }
}

#[test]
fn a_lead_on_trees_is_told_in_files() {
    let trees = |scores| run_of(json!({ "problem": "trees" }), scores);
    let files = [("all", &*trees(&[1.0; 4])), ("one", &trees(&[1.0, -1.0, -1.0, -1.0]))];
    for view in ["", "--html"] {
        let text = printed(&files, &format!("one all one {view}"));
        assert_has(&text, "all leads one (a) by 3 files, which may be chance");
        assert!(text.contains("files gained") && !text.contains("750,000"), "{text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_judge_compares_with_the_newest_run_that_has_most_of_the_cases() {
    let folder = tempfile::tempdir().unwrap();
    let against = |seeds: &str| {
        let mut judge = cargo_bin_cmd!("bivalent");
        judge
            .current_dir(&folder)
            .args(["judge", "knights", "--seeds", seeds, "--", "tr", "P", "."]);
        let text = String::from_utf8(judge.assert().success().get_output().stdout.clone()).unwrap();
        let line =
            text.lines().find_map(|line| line.strip_prefix("Against bivalent-runs/knights-"));
        line.map(|number| number.parse::<u32>().unwrap())
    };
    let seeds = ["1-3", "2", "1-3", "1", "2-3", "1-4", "1-3", "11-13"];
    assert_eq!(
        seeds.map(against),
        [None, Some(1), Some(1), Some(3), Some(3), Some(3), Some(6), None]
    );
}

#[test]
fn no_run_wins_on_the_cases_that_are_left() {
    let unjudged = |seed| json!({ "case": seed, "height": 0, "width": 0, "size": 1, "density": 0 });
    let header = json!({ "problem": "custom", "cases": 4 });
    let mut listed = header.clone();
    (listed["version"], listed["check"]) = (4.into(), "own_score".into());
    listed["unjudged"] = json!([2, 3, 4].map(unjudged));
    let files = [
        ("steady", &*custom("maximize", &[90.0; 4])),
        ("open", &run_of(listed, &[100.0])),
        ("cut", &run_of(header, &[100.0])),
    ];
    // An unfinished run is short, so its best score is no measure for a full one.
    for (name, steady) in [("open", 975_000), ("cut", 1_000_000)] {
        let runs = &fields(&files, &format!("steady {name}"))["runs"];
        assert_eq!([0, 1].map(|run| rounded(&runs[run]["score"])), [steady, 250_000]);
        assert_eq!([&runs[1]["cases"], &runs[1]["missing_cases"]], [1, 3]);
    }
    let report = fields(&files, "steady open open cut cut");
    assert_eq!(column(&report["ranking"]["places"], "run"), json!(["steady", "open", "open"]));
    assert_eq!([&report["comparisons"][0]["wins"], &report["comparisons"][0]["losses"]], [1, 3]);
}

#[test]
fn runs_are_compared_only_if_their_checkers_have_the_same_contents() {
    let run = |version: u8, checker: &str, files: Value| {
        let header = json!({ "version": version, "problem": "custom", "check": "tool", "checker": checker, "files": files });
        run_of(header, &[1.0])
    };
    let files = [
        ("old", &*run(2, "python3 vis.py {output}", json!({ "python3": "1", "vis.py": "a" }))),
        ("moved", &run(4, "python3 t/v.py {output}", json!({ "python3": "2", "t/v.py": "a" }))),
        ("edited", &run(4, "python3 vis.py {output}", json!({ "python3": "1", "vis.py": "b" }))),
        ("own", &custom("maximize", &[1.0])),
    ];
    assert_eq!(fields(&files, "old moved")["comparisons"][0]["shared"], 1);
    for other in ["edited", "own"] {
        assert_has(&refusal(&files, &format!("old {other}")), "different checkers");
    }
}
