use crate::{Desk, assert_says};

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
        ("board absent", "cannot open absent"),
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
fn many_faults_are_counted_not_listed() {
    let desk = Desk::with(&[("board", &".".repeat(50)), ("placement", &"K".repeat(50))]);
    assert_says(desk.knights("check board placement").assert().code(1), "not 2\nand 30 more\n");
}
