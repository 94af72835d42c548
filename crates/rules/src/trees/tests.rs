use super::*;
use crate::Cell;

const INPUT: &str = "2\n2 3\n^.#\n...\n1 2\n.^\n";
const RIGHT: &str = "Case #1: Possible\n^^#\n^^.\nCase #2: Impossible\n";

fn judged(input: &str, output: &str, jury: Option<&str>) -> String {
    let mut jury = jury.map(str::as_bytes);
    let verdict = check_file(input.as_bytes(), output.as_bytes(), jury.as_mut().map(|it| it as _));
    let kind = match verdict {
        Verdict::Accepted { .. } => "ok",
        Verdict::WrongAnswer { .. } => "wrong",
        Verdict::WrongFormat(_) => "format",
        Verdict::Failed(_) => "failed",
    };
    format!("{kind}: {verdict}")
}

#[track_caller]
fn assert_starts(text: String, start: &str) {
    assert!(text.starts_with(start), "{text:?} does not start with {start:?}");
}

#[test]
fn each_fault_of_an_output_is_named() {
    assert_eq!(judged(INPUT, RIGHT, Some(RIGHT)), "ok: 2 cases");
    for (old, new, start) in [
        ("^^.", "^^^", "wrong: case 1, row 2, column 3: a lonely tree"),
        ("^^#\n^^.", "..#\n...", "wrong: case 1, row 1, column 1: a felled tree"),
        ("^^#", "^^.", "wrong: case 1, row 1, column 3: a moved rock: the case has a rock"),
        ("^^#\n^^.", "^^^\n^^^", "wrong: case 1, row 1, column 3: a moved rock"),
        ("^^.", "^^#", "wrong: case 1, row 2, column 3: a moved rock: the case has no rock"),
        ("Possible\n^^#\n^^.", "Impossible", "wrong: case 1, a wrong verdict: Impossible"),
        ("Impossible", "Possible\n^^", "wrong: case 2, row 1, column 2: a wrong verdict"),
        ("^^.\n", "", "format: case 1, line 3: expected row 2 of 2, but found \"Case #2"),
        ("^^.", "^^", "format: case 1, line 3: row 2 has a width of 2, not 3"),
        ("^^.", "^é.", "format: case 1, line 3: row 2, column 2 holds 'é'"),
        ("^^.", "^^.\n...", "format: case 2, line 4: expected \"Case #2: Possible\" or"),
        ("#1", "#2", "format: case 1, line 1: expected \"Case #1: Possible\" or"),
        ("#2", "#3", "format: case 2, line 4: expected \"Case #2: Possible\" or"),
        ("Possible", "POSSIBLE", "format: case 1, line 1: expected \"Case #1: Possible\" or"),
        ("Case #2: Impossible\n", "", "format: case 2, line 3: expected \"Case #2: Possible\""),
        ("Impossible", "Impossible\nCase #3: Impossible", "format: line 5: expected nothing more"),
    ] {
        assert_starts(judged(INPUT, &RIGHT.replace(old, new), None), start);
    }
}

#[test]
fn a_bad_input_or_jury_fails_the_check_whatever_the_output_says() {
    let wrong = RIGHT.replace("Impossible", "Possible\n^^");
    for output in [RIGHT, &wrong, ""] {
        assert_starts(judged(INPUT, output, Some(&wrong)), "failed: the jury's answer: case 2");
        assert_starts(judged(INPUT, output, Some("")), "failed: the jury's answer: case 1");
        assert_starts(judged("2\n2 3\n^.#\n...\n", output, None), "failed: the input: case 2");
    }
}

#[test]
fn the_jury_is_held_to_the_same_rules() {
    let longer = format!("{RIGHT}Case #3: Impossible\n");
    assert_starts(judged(INPUT, RIGHT, Some(&longer)), "failed: the jury's answer: line 5");
    let denial = "Case #1: Impossible\nCase #2: Impossible\n";
    assert_starts(judged(INPUT, denial, Some(denial)), "failed: the jury's answer: case 1");
}

#[test]
fn an_impossible_case_vouches_for_no_later_one() {
    let denial = "Case #1: Impossible\nCase #2: Impossible\nCase #3: Impossible\n";
    assert_starts(judged("3\n1 1\n^\n1 1\n^\n1 1\n.\n", denial, None), "wrong: case 3");
}

#[test]
fn a_stream_that_fails_is_no_verdict_on_the_output() {
    struct Broken;
    impl std::io::Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            Err(std::io::ErrorKind::TimedOut.into())
        }
    }
    assert!(matches!(check_file(INPUT.as_bytes(), Broken, None), Verdict::Failed(_)));
}

#[test]
fn spacing_does_not_matter() {
    let untidy = |text: &str| format!("\u{feff}{}", text.replace('\n', " \r\n\r\n\t").trim_end());
    assert_eq!(judged(&untidy(INPUT), &untidy(RIGHT), None), "ok: 2 cases");
}

#[test]
fn every_fault_of_a_painting_is_listed() {
    let (case, answer) = ("^.#".parse().unwrap(), ".^^".parse().unwrap());
    let at = |column| Cell { row: 0, column };
    assert_eq!(
        faults(&case, &answer).collect::<Vec<_>>(),
        [Fault::FelledTree(at(0)), Fault::LonelyTree(at(1)), Fault::RemovedRock(at(2))]
    );
    for other in ["..", "^.#.", "^.#\n..."] {
        let verdict = check(&case, Some(&other.parse().unwrap()));
        assert!(matches!(verdict, Err(Fault::WrongSize { .. })), "{other}");
    }
}

#[test]
fn every_drawn_family_has_both_verdicts_by_turns() {
    for recipe in (0..3).flat_map(suite).filter(|recipe| !recipe.family.is_listed()) {
        let small = (recipe.family == Family::Full).then_some(Size { height: 9, width: 10 });
        let mut text = Vec::new();
        Recipe { size: small, ..recipe }.write(&mut text).unwrap();
        let mut cases = Cases::new(&text[..]).unwrap();
        for index in 0..cases.announced() {
            let case = cases.next_case().unwrap().unwrap();
            assert_eq!(check(&case, None).is_ok(), index % 2 == 1, "{recipe:?}\n{case}");
        }
    }
}
