//! Judging tree friends.

use serde_json::json;

use super::*;

const INPUT: &str = "2\n2 3\n^.#\n...\n1 2\n^.\n";

fn solving() -> String {
    format!("'{BIVALENT}' trees solve")
}

#[test]
fn each_way_of_answering_has_its_verdict() {
    let right = r"Case #1: Possible\n^^#\n^^.\nCase #2: Impossible\n";
    let print = |answer: &str| format!("printf '{answer}'");
    for (script, verdict) in [
        (print(right), "accepted"),
        (print(&right.replace(r"\n", r"\r\n")), "accepted"),
        (print(&right.replace("^^.", "^^^")), "wrong_answer"),
        (print(&right.replace("Case #2", "Case #3")), "bad_format"),
        (print(right) + "; exit 1", "crashed"),
        (print(right) + "; yes", "output_limit"),
    ] {
        let desk = Desk::new(&script);
        desk.write("small.in", INPUT);
        desk.judge("trees --cases small.in").code(i32::from(verdict != "accepted"));
        let result = desk.results().remove(0);
        assert_eq!(result["verdict"], verdict, "{script}");
        assert_eq!(result["score"], i32::from(verdict == "accepted"));
        assert_eq!((&result["size"], &result["density"]), (&json!(8), &json!(0.125)));
    }
}

#[test]
fn the_suite_is_the_default_and_so_is_our_solver() {
    let desk = Desk::new("");
    desk.run("judge trees --only open lines --out run.jsonl").success();
    assert_eq!(desk.column("case"), json!(["lines", "open"]));
    assert_has(&stderr(&desk.run("judge trees --only typo").code(2)), "there are tiny, lines");
}

#[test]
fn a_folder_may_be_arranged_as_the_data_set_is() {
    let desk = Desk::new(&solving());
    desk.write("set/2022/quals/friend.in", INPUT);
    desk.write("set/2022/quals/friend.out", "not read");
    desk.write("set/2022/quals/friend_sample_input.txt", "1\r\n1 1\r\n.");
    desk.write("set/2022/quals/other_problem.in", "1\n3 2\n1 2 2\n");
    assert_has(&stderr(&desk.judge("trees --cases set").code(2)), "other_problem.in: grid 1");
    desk.judge("trees --cases set --only 2022/quals/friend").success();
    desk.shell("mv set/2022/quals/other_problem.in set/._friend.in").success();
    assert_has(&stderr(&desk.judge("trees --cases set").success()), "as hidden: set/._friend.in");
    assert_eq!(desk.column("case"), json!(["2022/quals/friend", "2022/quals/friend_sample_input"]));

    desk.write("set/2022/quals/friend.in", INPUT.replace('#', "."));
    assert_has(&stderr(&desk.judge("trees --cases set").code(2)), "2022/quals/friend changed");
}

#[test]
fn files_that_share_a_name_stay_apart_and_a_failure_can_be_reproduced() {
    let desk = Desk::new("exit 1");
    desk.write("a/x.in", INPUT);
    desk.write("b/x.in", INPUT);
    let summary = stdout(&desk.judge("trees --cases a b/x.in a/x.in").code(1));
    assert_eq!(desk.column("case"), json!(["a/x.in", "b/x.in"]));
    desk.shell(summary.lines().last().unwrap()).code(1);
    assert_eq!(desk.read("failure/a%2Fx.in.in"), INPUT);
}

#[test]
fn a_bad_input_is_the_users_error() {
    let desk = Desk::new(&solving());
    desk.write("short.in", &INPUT[..INPUT.len() - 3]);
    desk.write("good/x.in", INPUT);
    for (flags, message) in [
        ("short.in", "short.in: grid 2, line"),
        ("lost.in", "lost.in is no file"),
        ("tmp", "tmp holds no NAME.in"),
        ("good --keep good", "cannot write good/x.in"),
    ] {
        assert_has(&stderr(&desk.judge(&format!("trees --cases {flags}")).code(2)), message);
        assert!(!desk.path("run.jsonl").exists());
    }
}

#[test]
fn seventy_megabytes_block_neither_a_streaming_solver_nor_one_that_never_reads() {
    let desk = Desk::new("");
    desk.write("huge.in", "1\n8400 8400\n".to_owned() + &("#".repeat(8400) + "\n").repeat(8400));
    desk.write("streams.sh", "echo 'Case #1: Possible'; tail -n +3");
    desk.write("deaf.sh", "echo 'Case #1: Impossible?'");
    desk.run("judge trees --cases huge.in --out run.jsonl --each streams.sh deaf.sh -- sh {}")
        .code(1);
    assert_eq!(desk.column("verdict"), json!(["accepted", "bad_format"]));
    assert!(desk.results()[0]["peak_memory_mb"].as_f64() < Some(30.0));
}

#[test]
fn a_failure_names_its_file_and_its_grid_and_shows_a_small_one() {
    let desk = Desk::new(r"printf 'Case #1: Possible\n^^#\n^^.\nCase #2: Possible\n^^\n'");
    desk.write("small.in", INPUT);
    let summary = stdout(&desk.judge("trees --cases small.in").code(1));
    assert_has(&summary, "file small: wrong_answer: grid 2, row 1, column 1");
    assert_has(&summary, "The 1 x 2 grid that failed in file small:\n  ^.\n");
}

#[test]
fn too_much_output_shows_the_first_stray_line() {
    let desk = Desk::new("echo 'Case #1: Possible'; yes 'visiting 3'");
    desk.write("small.in", INPUT);
    desk.judge("trees --cases small.in").code(1);
    assert_has(
        reason(&desk.results()[0]),
        "output; grid 1, line 2: expected row 1 of 2, but found \"visiting 3\"",
    );
}

/// Plants a tree wherever it can, unless the grid is a line. That is right for B1.
const FILLER: &str = r##"awk 'NR == 1 { next }
    /[0-9]/ { left = $1; line = $1 == 1 || $2 == 1; rows = ""; number++; next }
    { rows = rows $0 "\n" }
    --left == 0 && line && rows ~ /\^/ { print "Case #" number ": Impossible"; next }
    left == 0 { if (!line) gsub(/\./, "^", rows); printf "Case #%d: Possible\n%s", number, rows }'"##;

#[test]
fn b1_passes_a_right_solution_and_fails_those_that_miss_an_edge() {
    let desk = Desk::new("");
    desk.write("right.sh", FILLER);
    let wrong = [
        ("$1 == 1 || $2 == 1", "($1 == 1) != ($2 == 1)"),
        ("$1 == 1 || $2 == 1", "$1 <= 2 || $2 == 1"),
        ("$1 == 1 || $2 == 1", "$1 == 1 || $2 == 1 || $1 * $2 == 10000"),
        (r"line && rows ~ /\^/", "line"),
        (r"rows ~ /\^/", r"rows ~ /^[^^]*\^[^^]*$/"),
    ];
    for (index, (right, wrong)) in wrong.into_iter().enumerate() {
        desk.write(&format!("wrong-{index}.sh"), FILLER.replace(right, wrong));
    }
    let summary = stdout(&desk.judge_anew("trees --b1 --each right.sh wrong-* -- sh {}").code(1));
    assert_has(&summary, "Pass rate: 1 of 6");
    assert_has(summary.lines().nth(1).unwrap(), "3 accepted");
    assert!(
        desk.column("verdict")
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it == "accepted" || it == "wrong_answer")
    );

    desk.write("rocks.in", INPUT);
    assert_has(&stderr(&desk.judge_anew("trees --b1 --cases rocks.in").code(2)), "B1 has no rocks");
    for (height, width) in [(101, 1), (1, 101)] {
        let rows = (".".repeat(width) + "\n").repeat(height);
        desk.write("long.in", format!("1\n{height} {width}\n{rows}"));
        assert_has(&stderr(&desk.judge_anew("trees --b1 --cases long.in").code(2)), "up to 100");
    }
}

#[test]
fn a_failure_shrinks_to_the_least_that_still_fails() {
    let desk = Desk::new(FILLER);
    let summary = stdout(&desk.judge("trees --only rings --shrink").code(1));
    // Filling is right on every line, and wrong on a 2 x 2 grid with a rock.
    assert_has(&summary, "Shrunk to 4 cells, in failure/rings-shrunk.in: wrong_answer");
    assert_eq!(desk.read("failure/rings-shrunk.in").matches('#').count(), 1);
    desk.run("trees check failure/rings-shrunk.in failure/rings-shrunk.out").code(1);
}

#[test]
fn a_failure_that_needs_two_grids_keeps_two() {
    let desk =
        Desk::new(&format!("[ $(head -n 1 < /dev/stdin) = 1 ] && {}", solving() + " /dev/stdin"));
    desk.judge("trees --only open --shrink --keep kept").code(1);
    assert_eq!(desk.read("kept/open-shrunk.in"), "2\n1 1\n.\n1 1\n.\n");
}

#[test]
fn all_of_tiny_comes_in_files_of_the_contests_length_though_they_outlast_one_limit() {
    let desk = Desk::new(&format!("tee -a seen | {}; sleep 0.01", solving()));
    desk.judge("trees --only tiny --time-limit 4").success();
    let seen = desk.read("seen");
    let counts: Vec<usize> = seen.lines().filter_map(|line| line.parse().ok()).collect();
    assert!(counts.len() > 1 && counts.iter().all(|&count| count <= 80));
    // Three letters in each cell of 1 x 1 to 3 x 3.
    let all: usize =
        [1, 2, 2, 3, 3, 4, 4, 4, 6, 6, 8, 8, 9].map(|cells| 3usize.pow(cells)).iter().sum();
    assert_eq!(counts.iter().sum::<usize>(), all);
}

#[test]
fn a_failure_in_tiny_names_its_batch() {
    let desk = Desk::new(&format!("[ -e once ] || {{ touch once; {}; }}", solving()));
    desk.judge_anew("trees --only tiny -- sh solver.sh").code(1);
    assert_has(reason(&desk.results()[0]), "batch 2 of 433, grid 1");
}

/// Else the parts of a version 1 run, once resumed, would overlap and leave families out.
#[test]
fn a_shard_of_the_suite_keeps_the_cases_that_it_had_in_version_1() {
    let desk = Desk::new("");
    // `random` was the fourth of ten, and is the only one in this shard of twelve.
    desk.judge("trees --shard 4/10").code(1);
    assert_eq!(desk.column("case"), json!(["random"]));
}

#[test]
fn crlf_on_long_columns_is_not_too_much_output() {
    let desk = Desk::new(&format!(r"{} | sed 's/$/\r/'", solving()));
    // CRLF adds 1.2 million bytes, which is more than the megabyte to spare.
    let column = format!("10000 1\n{}", ".\n".repeat(10_000));
    desk.write("columns.in", format!("120\n{}", column.repeat(120)));
    desk.judge("trees --cases columns.in").success();
}
