//! A board in every form that it is saved, typed or printed in.

use crate::{Desk, assert_refuses, knights};

/// The only best placement on `P..`, `...`, `...`.
const BEST: &str = "3\n.KK\nK.K\nKKK\n";

#[test]
fn every_form_of_a_board_reads_alike() {
    for board in [
        "3\nP..\n...\n...\n",
        "P..\n...\n...",
        "\u{feff}3\r\nP..\r\n...\r\n...\r\n",
        "\n 3 \n\n  p.. \t\n...\n...\n\n\n",
        "seed = 7\nH = 3\nW = 3\np = 0.1\n\"P..\"\n\"...\"\n\"...\"\n",
        "Board height H = 3\nboard = \n{\"P..\",\n \"...\",\n \"...\"}\n",
        "[\n  'P..',\n  '...',\n  '...',\n]\n",
    ] {
        Desk::with(&[("board", board)]).knights("solve board").assert().success().stdout(BEST);
        knights("solve").write_stdin(board).assert().success().stdout(BEST).stderr("");
    }
}

#[test]
fn a_malformed_board_is_refused_with_its_line_and_cause() {
    for (board, reason) in [
        ("3\n...\n..\n...\n", "line 3: a row of width 2"),
        ("...\n.K.\n", "line 2: column 2 holds 'K'"),
        ("..\n.\u{1b}.\n", "line 2: column 2 holds '\\u{1b}'"),
        ("3\n...\n...\n", "line 3: missing rows"),
        ("1\n...\n...\n", "line 3: more rows"),
        ("W = 4\n...\n", "line 2: a row of width 3, but line 1 sets the width to 4"),
        ("", "line 1: the input is empty"),
        ("0\n", "line 1: a side must be a number from 1 to 2000"),
        ("2001\n", "line 1: a side must be a number from 1 to 2000"),
        ("2\r..\r..\r", "line 1: lines end in CR alone"),
        (&".".repeat(2001), "line 1: more than 2000 columns"),
        (&".\n".repeat(2001), "line 2001: more than 2000 rows"),
    ] {
        let desk = Desk::with(&[("board", board)]);
        assert_refuses(&mut desk.knights("solve board"), &format!("board: {reason}"));
        assert_refuses(knights("solve -").write_stdin(board), &format!("standard input: {reason}"));
    }
}

#[test]
fn utf_16_and_an_endless_line_are_refused() {
    assert_refuses(knights("solve").write_stdin(b"\xff\xfe.\0"), "line 1: the file is UTF-16");
    assert_refuses(knights("solve").write_stdin(" ".repeat(17_000_000)), "the limit");
}
