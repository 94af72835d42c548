//! What a day's runs leave behind, and how a new one stands against them.

use serde_json::json;

use super::*;

const INIT: &str = "bivalent init custom --cases in --checker 'sh vis.sh {input} {output}' \
    --minimize --run 'sh=sh {source}' --each solver.sh";

fn project() -> Desk {
    let desk = Desk::new();
    desk.shell(INIT).success();
    desk
}

/// A solver with these costs on the cases 0006 and 0007. It crashes on `x`.
fn costs(first: &str, second: &str) -> String {
    format!("read n; [ $n = 6 ] && c={first} || c={second}; [ $c != x ] && echo $c\n")
}

fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn the_code_behind_each_run_can_be_had_again() {
    let desk = project();
    let git = "git -c user.name=A -c user.email=a@example.com -c commit.gpgsign=false";
    let (first, second) = (costs("4", "4"), costs("2", "2"));
    desk.write("solver.sh", &first);
    desk.shell(&format!("git init -q && git add . && {git} commit -qm first")).success();
    let commit = desk.printed("git rev-parse HEAD").trim().to_owned();
    let now = || desk.printed("date -u +%Y-%m-%dT%H:%M:%S.%3NZ").trim().to_owned();
    let began = now();
    desk.shell("bivalent run").success();
    desk.write("solver.sh", &second);
    desk.shell("bivalent run -m $'-O3 <b>\\e'").success();
    let ended = now();

    // The copies move with their runs, and a file's time does not make its run the newest.
    desk.shell("rm solver.sh; mv bivalent-runs old; touch -d tomorrow old/custom-0001.jsonl");
    let runs = &desk.json("bivalent report old")["runs"];
    for (at, code, note) in [(0, first, json!(null)), (1, second, json!("-O3 <b>\u{1b}"))] {
        let run = &runs[at];
        let [source] = &run["sources"].as_array().unwrap()[..] else { panic!("{run}") };
        assert_eq!(source["name"], "solver.sh");
        assert_eq!(desk.read(source["copy"].as_str().unwrap()), code);
        assert_eq!([&run["note"], &run["commit"]], [&note, &json!(commit)]);
        assert_eq!(run["dirty"], at == 1);
        assert!((&*began..=&*ended).contains(&run["date"].as_str().unwrap()), "{run}");
    }
    let copy = runs[1]["sources"][0]["copy"].as_str().unwrap();
    let text = words(&desk.printed("bivalent report old --cases"));
    assert_has(&text, "commit sources old/custom-0002: solver.sh -O3 <b>\\u{1b} 2");
    assert_has(&text, &format!("{}-dirty {copy}", &commit[..10]));
    assert_has(&text, "with the losses of old/custom-0002: solver.sh first");
    let page = desk.printed("bivalent report old --html");
    assert_has(&page, "-O3 &lt;b&gt;");
    assert_has(&page, copy);
    let text = desk.printed("rm -r old/bivalent-sources; bivalent report old");
    assert_has(&text, "solver.sh (its copy is missing)");
}

#[test]
fn only_the_solvers_own_code_is_copied_and_a_failed_copy_stops_no_run() {
    let desk = Desk::new();
    let judge = |out| {
        format!(
            "bivalent judge custom --cases in --checker 'sh vis.sh {{input}} {{output}}' \
             --out {out} -- ./shell solver.sh 5 helper.py log"
        )
    };
    desk.shell(&format!("cp /bin/sh shell; touch helper.py log; {}", judge("a.jsonl"))).success();
    assert_eq!(
        desk.printed("ls bivalent-sources/*/* | cut -d/ -f3 | sort"),
        "helper.py\nshell\nsolver.sh\n"
    );
    let ended = desk.shell(&format!("mkdir b; touch b/bivalent-sources; {}", judge("b/b.jsonl")));
    assert_has(&String::from_utf8_lossy(&ended.success().get_output().stderr), "are not kept");
}

#[test]
fn a_run_is_scored_against_the_best_of_each_case_in_its_folder() {
    let desk = project();
    let run = |first, second, line: &str| {
        desk.write("solver.sh", costs(first, second));
        desk.printed(line)
    };
    let relative = |first, second| {
        let summary: Value =
            serde_json::from_str(&run(first, second, "bivalent run --json")).unwrap();
        summary["programs"][0]["relative"].clone()
    };
    assert_eq!(relative("8", "x"), json!(null));
    let lost = |case, loss| json!([{ "case": case, "loss": loss }]);
    assert_eq!(
        relative("16", "10"),
        json!({ "cases": 2, "score": 750_000.0, "new_bests": ["0007"], "lost_most": lost("0006", 0.5) })
    );
    // The best of 0006 is two runs back, and a tie is no new best.
    assert_eq!(
        relative("8", "x"),
        json!({ "cases": 2, "score": 500_000.0, "new_bests": [], "lost_most": lost("0007", 1.0) })
    );
    desk.write("bivalent-runs/broken.jsonl", "{\"format\":\"bivalent-run\"}\n");
    let text = words(&run("10", "40", "bivalent run 2>&1"));
    assert_has(&text, "Left out of the best scores: bivalent-runs/broken.jsonl: line 1");
    assert_has(&text, "solver.sh 2 525,000 0007 (75.00%), 0006 (20.00%) none");

    // Of two that beat the old best, only the better sets the new one.
    desk.write("rival.sh", costs("2", "10"));
    let text = words(&run("4", "10", "bivalent run --each solver.sh rival.sh"));
    assert_has(&text, "solver.sh 2 750,000 0006 (50.00%) none rival.sh 2 1,000,000 none 0006");
}

#[test]
fn a_terminal_shows_the_standing_while_the_run_goes_on() {
    let desk = project();
    desk.write("solver.sh", costs("8", "10"));
    desk.shell("bivalent run").success();
    desk.write("solver.sh", costs("4", "20"));
    let line =
        format!("stty cols 100 rows 24; '{}' run >/dev/null", env!("CARGO_BIN_EXE_bivalent"));
    let shown = desk.printed(&format!("TERM=xterm script -qec \"{line}\" /dev/null"));
    assert_has(&shown, "score 750,000, 1 new best (0006), lost 0007 (50.00%)");
}

#[test]
fn each_case_keeps_its_newest_output() {
    let desk = project();
    let outputs = || desk.printed("cat bivalent-runs/outputs/solver.sh/000[67].out");
    desk.write("solver.sh", costs("1", "2"));
    assert_has(
        &desk.printed("bivalent run"),
        "Outputs in bivalent-runs/outputs/solver.sh/CASE.out",
    );
    desk.write("solver.sh", costs("3", "4"));
    desk.shell("bivalent run --only 0007").success().stderr("");
    assert_eq!(outputs(), "1\n4\n");
    desk.shell("bivalent run --without keep && bivalent run --keep mine").success();
    assert_eq!((&*outputs(), &*desk.read("mine/solver.sh/0006.out")), ("1\n4\n", "3\n"));
}

#[test]
fn a_source_that_does_not_build_is_told_once_and_is_no_baseline() {
    let desk = project();
    let run = |source: &str| {
        desk.write("solver.sh", source);
        desk.printed("bivalent run --build 'sh=sh -n {source}'")
    };
    run("echo 2");
    assert_eq!(run("echo (").matches(": compile_error: ").count(), 1);
    assert_has(&run("echo 1"), "Against bivalent-runs/custom-0001");
}

#[test]
fn a_full_run_is_compared_only_with_a_full_one_and_the_leader_shows_its_note_and_code() {
    let desk = project();
    desk.write("in/0008.txt", "8\n");
    desk.write("solver.sh", costs("1", "1"));
    desk.shell("bivalent run --only 6-7 && bivalent run --only 6-7").success();
    desk.write("solver.sh", costs("2", "2"));
    assert!(!desk.printed("bivalent run -m plain").contains("Against bivalent-runs/"));
    assert_has(&desk.printed("bivalent report"), "custom-0003 is the only full run.");

    desk.write("solver.sh", costs("4", "4"));
    assert_has(
        &desk.printed("bivalent run --only 7; bivalent run"),
        "Against bivalent-runs/custom-0003",
    );
    let text = desk.printed("bivalent run --only 7 > /dev/null; bivalent report --last 2");
    assert_has(&text, "custom-0003 leads custom-0005 by 500,000, which may be chance");
    assert_has(
        &text,
        "Note on custom-0003: plain\nCode of custom-0003: bivalent-runs/bivalent-sources/",
    );
    assert!(!text.contains("custom-0006"), "{text}");

    desk.shell(
        "mkdir -p 'my pages'; mv bivalent-runs 'a#b'; bivalent report a#b --html 'my pages/r.html'",
    );
    let page = desk.read("my pages/r.html");
    let address = page.split("<a class=item href=\"").nth(1).unwrap().split('"').next().unwrap();
    assert_eq!(desk.read(&format!("my pages/{}", address.replace("%23", "#"))), costs("2", "2"));
    assert!(address.starts_with("../a%23b/"), "{address}");
}
