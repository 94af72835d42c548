//! A board in every form that it is saved, typed or printed in.

use std::fs;

use bivalent::knights::Board;

use super::{Desk, assert_refuses, knights, output};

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
fn every_command_reads_utf_16() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let saved = |text: &str| -> Vec<u8> {
            let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            text.encode_utf16().flat_map(order).collect()
        };
        let (desk, board) =
            (Desk::with(&[("plain", "P..\n...\n...")]), saved("3\nP..\n...\n...\n"));
        fs::write(desk.0.path().join("board"), &board).unwrap();
        fs::write(desk.0.path().join("best"), saved(BEST)).unwrap();
        desk.knights("solve --start best").write_stdin(board).assert().success().stdout(BEST);
        desk.knights("check board best").assert().success().stdout("Score = 7\n");
        assert_eq!(
            output(&mut desk.knights("export board")),
            output(&mut desk.knights("export plain"))
        );
        desk.knights("draw board best -o wide.svg").assert().success();
        desk.knights("draw plain - -o plain.svg").write_stdin(BEST).assert().success();
        assert_eq!(desk.read("wide.svg"), desk.read("plain.svg"));
    }
}

/// The contest binary reads through the library, and carries no decoder either.
#[test]
fn the_library_skips_a_utf_8_mark_and_names_other_encodings() {
    let plain = Board::from_rows(&["P."]).unwrap();
    assert_eq!(Board::read(&b"\xef\xbb\xbfP."[..]).unwrap(), plain);
    assert_eq!(Board::read(&b"note = caf\xe9\nP."[..]).unwrap(), plain);
    for bytes in [&b"\xff\xfe.\0\r\0\n\0"[..], b"\xfe\xff\0.", b".\xe9"] {
        let error = Board::read(bytes).unwrap_err();
        assert_eq!(error.to_string(), "line 1: the text is not UTF-8 or ASCII");
    }
}

#[test]
fn an_endless_line_is_refused() {
    assert_refuses(knights("solve").write_stdin(" ".repeat(17_000_000)), "the limit");
}
