use super::{Desk, assert_says};

const BOARD: &str = "3\nP..\n...\n...\n";
const VALID: &str = "3\n.KK\nK.K\nKKK\n";

fn desk(placement: &str) -> Desk {
    Desk::with(&[("board", BOARD), ("placement", placement), ("ragged", "..\n.\n")])
}

#[test]
fn a_valid_placement_scores_its_knights() {
    for (placement, score) in [
        (VALID, 7),
        (".KK\nK.K\nKKK", 7),
        ("\u{feff}3 \r\n.KK \r\nK.K\r\nKKK\r\n\r\n", 7),
        ("3\n...\n...\n...\n", 0),
    ] {
        let (desk, line) = (desk(placement), format!("Score = {score}\n"));
        desk.knights("check board placement").assert().success().stdout(line.clone()).stderr("");
        desk.knights("check board -").write_stdin(placement).assert().success().stdout(line);
    }
}

#[test]
fn a_seed_stands_for_its_board() {
    // On seed 1, row 1 has a pawn in column 9, and a knight in column 6 attacks two pawns.
    let with_row = |row| desk(&format!("{row}\n{}", "..........\n".repeat(4)));
    let desk = with_row(".....K....");
    desk.knights("check --seed 1 placement").assert().success().stdout("Score = 1\n");
    desk.knights("check --seed 2 placement").assert().code(2).stdout("Score = -1\n");
    assert_says(
        with_row("........K.").knights("check --seed 1 placement").assert().code(1),
        "pawn",
    );
    for files in ["", "board placement", "placement board board"] {
        assert_says(desk.knights(&format!("check --seed 1 {files}")).assert().code(3), "--seed");
    }
    assert_eq!(desk.read("board"), BOARD);
}

#[test]
fn a_rejection_has_testlibs_status_and_its_reason() {
    for (placement, status, reason) in [
        ("KKK\nK.K\nKKK", 1, "the knight at row 1, column 1 stands on a pawn"),
        ("...\n..K\n...", 1, "the knight at row 2, column 3 attacks 1 piece, not 2"),
        ("...\n.K.\n...", 1, "the knight at row 2, column 2 attacks 0 pieces, not 2"),
        ("3\nPKK\nK.K\nKKK", 2, "line 2: column 1 holds 'P'"),
        (".kk\nk.k\nkkk", 2, "line 1: column 2 holds 'k'"),
        ("...\n...", 2, "the placement is 2 x 3, but the board is 3 x 3"),
        ("4\n...\n...\n...", 2, "missing rows"),
        ("3\n...\n...\n...\n...", 2, "more rows"),
        ("", 2, "empty"),
    ] {
        let ended = desk(placement).knights("check board placement").assert();
        assert_says(ended.code(status).stdout("Score = -1\n"), reason);
    }
}

#[test]
fn a_check_that_cannot_run_exits_with_3() {
    for (words, reason) in [
        ("ragged placement", "ragged: line 2"),
        ("absent placement", "cannot open absent"),
        ("ragged absent", "ragged: line 2"),
        ("board placement placement -appes", "<REPORT>"),
        ("board placement placement --group", "--group"),
        ("board", "<PLACEMENT>"),
        ("board placement --fast", "--fast"),
        ("board placement placement absent/report", "cannot write"),
        ("- -", "only one file can be standard input"),
    ] {
        let desk = desk(VALID);
        let ended = desk.knights(&format!("check {words}")).write_stdin(BOARD).assert();
        assert_says(ended.code(3).stdout(""), reason);
    }
}

#[test]
fn the_report_holds_the_score_and_the_reasons() {
    let desk = desk("...\n.K.\n...");
    desk.knights("check board placement unread report").assert().code(1);
    let reason = "the knight at row 2, column 2 attacks 0 pieces, not 2";
    assert_eq!(desk.read("report"), format!("Score = -1\n{reason}\n"));
}

#[test]
fn a_missing_placement_is_a_wrong_format() {
    let ended = desk("").knights("check board absent").assert();
    ended.code(2).stdout("Score = -1\n").stderr("there is no file absent\n");
}

/// The statuses, words and XML are those of `InStream::quit` in testlib 0.9.45.
#[test]
fn a_judging_system_hears_what_testlib_would_say() {
    for (board, placement, status, words, outcome, result) in [
        ("board", VALID, 0, "ok", "accepted", "Score = 7"),
        ("board", "...\n.K.\n...", 1, "wrong answer", "wrong-answer", "Score = -1"),
        ("board", "", 2, "wrong output format", "presentation-error", "Score = -1"),
        ("ragged", VALID, 3, "FAIL", "fail", "error: ragged: line 2"),
    ] {
        let desk = desk(placement);
        let check = |rest: &str| {
            let words = format!("check --testset tests {board} placement --group 1 answer {rest}");
            desk.knights(&words).assert().code(status)
        };
        let output = check("").get_output().clone();
        assert!(output.stderr.starts_with(format!("{words} ").as_bytes()), "{output:?}");
        assert_eq!(output.stdout, if status == 3 { vec![] } else { format!("{result}\n").into() });
        for flag in ["-appes", "-APPES"] {
            check(&format!("report {flag}"));
            let (xml, heading) =
                (desk.read("report"), r#"<?xml version="1.0" encoding="windows-1251"?>"#);
            assert!(xml.starts_with(&format!("{heading}<result outcome = \"{outcome}\">{result}")));
            assert!(xml.ends_with("</result>\n") && xml.lines().count() == 1, "{xml}");
            check("report");
            assert!(desk.read("report").starts_with(result));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_name_stays_text_in_a_report_and_on_a_terminal() {
    let desk = desk("");
    desk.knights("check board <é&\"\u{202e}> answer report -appes").assert().code(2);
    assert!(desk.read("report").contains("no file &lt;&#233;&amp;&quot;\\u{202e}&gt;</result>"));
    assert_says(desk.knights("check board a\u{202e}b").assert(), "a\\u{202e}b");
    assert_says(desk.knights("solve --time a\u{2066}b").assert(), "'a\\u{2066}b'");
}

#[test]
fn many_faults_are_counted_not_listed() {
    let desk = Desk::with(&[("board", &".".repeat(50)), ("placement", &"K".repeat(50))]);
    assert_says(desk.knights("check board placement").assert().code(1), "not 2\nand 30 more\n");
}
