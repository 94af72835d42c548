//! What a user of `bivalent trees` sees.

use std::fs;

use assert_cmd::Command;
use bivalent::trees::check_file;

use super::trees;

const INPUT: &str = "3\n1 3\n.^.\n2 3\n^..\n..#\n3 3\n...\n.^.\n...\n";
const FULLEST: &str =
    "Case #1: Impossible\nCase #2: Possible\n^^.\n^^#\nCase #3: Possible\n^^^\n^^^\n^^^\n";

/// The exit status, standard output and standard error.
fn run(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn solve_answers_and_explains() {
    assert_eq!(run(trees("solve").write_stdin(INPUT)), (0, FULLEST.into(), String::new()));
    let reason = "case 1: the tree at row 1, column 2 can never have two friends\n";
    assert_eq!(
        run(trees("solve --explain").write_stdin(INPUT)),
        (0, FULLEST.into(), reason.into())
    );
}

#[test]
fn solve_reads_files_as_people_save_them() {
    for input in [
        INPUT.replace('\n', "\r\n"),
        INPUT.replace('\n', " \t\n\n  "),
        INPUT.replace(' ', "\t "),
        format!("\u{feff}{}", INPUT.trim_end()),
    ] {
        assert_eq!(run(trees("solve").write_stdin(input)).1, FULLEST);
    }
}

#[test]
fn every_command_reads_utf_16() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let saved = |text: &str| -> Vec<u8> {
            let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            text.encode_utf16().flat_map(order).collect()
        };
        assert_eq!(run(trees("solve").write_stdin(saved(INPUT))).1, FULLEST);
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("in"), saved(INPUT)).unwrap();
        fs::write(folder.path().join("out"), saved(FULLEST)).unwrap();
        trees("check in out out").current_dir(&folder).assert().stdout("Accepted: 3 cases\n");
        let mut draw = trees("draw in out --case 3 -o 3.svg");
        draw.current_dir(&folder).assert().success().stderr("");
        // The library, which grades a solver's own output, decodes nothing.
        let verdict = check_file(INPUT.as_bytes(), &saved(FULLEST)[..], None);
        assert_eq!(verdict.to_string(), "case 1, line 1: the text is not UTF-8 or ASCII");
    }
}

#[test]
fn a_bad_case_is_named_after_the_good_ones_are_written() {
    for (rest, message) in [
        ("", "case 2, line 3: expected the numbers of rows and columns, but the file ends"),
        ("2 x\n", "case 2, line 4: expected the numbers of rows and columns, but found \"2 x\""),
        ("0 5\n", "case 2, line 4: expected sides from 1 to 10000, but found \"0 5\""),
        ("1 10001\n", "case 2, line 4: expected sides from 1 to 10000, but found \"1 10001\""),
        ("2 2\n..\n", "case 2, line 5: expected row 2 of 2, but the file ends"),
        ("2 3\n.\n.\n...\n", "case 2, line 5: row 1 has a width of 1, not 3"),
        ("1 2\n...\n", "case 2, line 5: row 1 has a width of 3, not 2"),
        ("1 2\n.\x1b\n", "case 2, line 5: row 1, column 2 holds '\\u{1b}', not '.', '^' or '#'"),
        (&".".repeat(200_000), "case 2, line 4: a line of over 100000 bytes, the limit"),
    ] {
        let outcome = run(trees("solve").write_stdin(format!("2\n1 1\n#\n{rest}")));
        let error = format!("error: standard input: {message}\n");
        assert_eq!(outcome, (2, "Case #1: Possible\n#\n".into(), error));
    }
}

#[test]
fn a_bad_file_is_refused() {
    for (input, message) in [
        (&b""[..], "line 1: expected the number of cases, but the file ends"),
        (b"2 2\n..\n..\n", "line 1: expected the number of cases, but found \"2 2\""),
        (b"0\n1 1\n.\n", "line 2: expected nothing more, as the number of cases is 0"),
        (b"1\r1 1\r.\r", "line 1: lines end in CR alone"),
        (b"1\n1 1\n\xe9", "line 3: the text is not UTF-8 or ASCII"),
    ] {
        let (status, _, error) = run(trees("solve").write_stdin(input));
        assert!(status == 2 && error.contains(message), "{status}: {error}");
    }
}

#[test]
fn check_follows_testlib() {
    let folder = tempfile::tempdir().unwrap();
    let sparse = FULLEST.replace("^^^\n^^^\n^^^", "...\n.^^\n.^^");
    for (name, text) in [
        ("input", INPUT),
        ("fullest", FULLEST),
        ("sparse", &sparse),
        ("lonely", &FULLEST.replace("^^.", "^^^")),
        ("short", "Case #1: Impossible\n"),
        ("denial", &FULLEST.replace("Possible\n^^.\n^^#", "Impossible")),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for (files, status, start) in [
        ("input sparse", 0, "Accepted: 3 cases"),
        ("input - sparse", 0, "Accepted: 3 cases"),
        ("input denial fullest", 1, "Wrong answer: case 2, a wrong verdict"),
        ("input lonely fullest report", 1, "Wrong answer: case 2, row 1, column 3: a lonely tree"),
        ("input short", 2, "Wrong format: case 2, line 1: expected \"Case #2: Possible\""),
        (
            "input fullest denial",
            3,
            "FAIL the check could not run\nerror: the jury's answer: case 2, a wrong verdict",
        ),
        ("fullest input", 3, "error: the input: line 1: expected the number of cases"),
        ("input absent", 2, "Wrong format: there is no file absent"),
        ("fullest absent", 3, "error: the input: line 1"),
        ("input fullest absent failure", 3, "error: cannot open absent"),
        ("- -", 3, "error: only one file can be standard input"),
        ("input", 3, "error: the following required arguments"),
    ] {
        let mut check = trees(&format!("check {files}"));
        let (found, out, error) = run(check.current_dir(&folder).write_stdin(FULLEST));
        let said = if status == 3 { error } else { out };
        assert!(found == status && said.starts_with(start), "{files}: {found}, {said}");
    }
    let report = fs::read_to_string(folder.path().join("report")).unwrap();
    assert!(report.starts_with("Wrong answer: case 2, row 1, column 3"), "{report}");
    let failure = fs::read_to_string(folder.path().join("failure")).unwrap();
    assert!(failure.starts_with("error: cannot open absent"), "{failure}");
    let mut check = trees("check input sparse fullest --testset tests");
    check.current_dir(&folder).assert().stdout("Accepted: 3 cases\n").stderr("ok 3 cases\n");
}

#[test]
fn a_suite_replaces_only_a_suite() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let suite = |flags| run(trees(&format!("generate --suite . {flags}")).current_dir(&folder));
    let assert_kept = |name| {
        fs::write(path(name), INPUT).unwrap();
        let (status, _, error) = suite("");
        assert!(status == 2 && error.contains(&format!("{name} is not as a suite")), "{error}");
        assert_eq!(fs::read_to_string(path(name)).unwrap(), INPUT);
    };
    assert_kept("rings.out");
    fs::write(path("rings.out"), FULLEST).unwrap();
    assert_kept("rings.in");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);

    assert_eq!(suite("--force"), (0, String::new(), String::new()));
    assert_eq!(suite("--seed 2"), (0, String::new(), "Replacing an earlier suite in .\n".into()));
    let rings = fs::read_to_string(path("rings.in")).unwrap();
    assert!(rings == run(&mut trees("generate rings --seed 2")).1);
    // A case of the user's stays even with the right answers beside it.
    fs::write(path("lines.out"), FULLEST).unwrap();
    assert_kept("lines.in");
    assert_kept("tiny.out");
}

#[test]
fn a_seed_always_gives_the_same_cases() {
    let generate =
        |seed| run(&mut trees(&format!("generate spiral --cases 2 --size 9x12 --seed {seed}"))).1;
    assert_eq!(generate(7), include_str!("spiral-7.in").replace('\r', ""));
    assert_ne!(generate(7), generate(8));
}

#[test]
fn generate_gives_only_the_verdict_asked_for() {
    for (only, verdict) in [("possible", ": Possible"), ("impossible", ": Impossible")] {
        for options in ["open", "lines", "--density 0", "--density 1", "--size 1x1", "--size 5x1"] {
            let input = run(&mut trees(&format!("generate {options} --cases 9 --only {only}"))).1;
            let output = run(trees("solve").write_stdin(input)).1;
            assert_eq!(output.matches(verdict).count(), 9, "{options} --only {only}");
        }
    }
}

#[test]
fn generate_refuses_what_a_family_does_not_have() {
    for (options, message) in [
        ("spiral --size 8x50", "a side in the spiral family must be from 9 to 10000"),
        ("--size 10001x1", "a side in the random family must be from 1 to 10000"),
        ("rings --density 0.5", "only the random family takes a density"),
        ("--density NaN", "the density must be from 0 to 1"),
        ("tiny --cases 3", "the tiny family is every tiny grid, so it takes no options"),
    ] {
        let outcome = run(&mut trees(&format!("generate {options}")));
        assert_eq!(outcome, (2, String::new(), format!("error: {message}\n")));
    }
}
