//! No output of any command costs the user a file. The judge's are in its own tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use assert_cmd::assert::Assert;

use super::{BIVALENT, Desk, assert_says};

const BOARD: &str = "P..\n...\n...\n";
const PLACEMENT: &str = "3\n.KK\nK.K\nKKK\n";
const CASES: &str = "1\n2 2\n^.\n..\n";
const ANSWERS: &str = "Case #1: Possible\n^^\n^^\n";

/// Each output that the user names: its command, a name for it, and the command's inputs.
const NAMED: [(&str, &str, &[&str]); 8] = [
    ("knights solve board --start start --certificate", "out", &["board", "start"]),
    ("knights solve board --start start --draw", "out.png", &["board", "start"]),
    ("knights draw board start other -o", "out.png", &["board", "start", "other"]),
    ("knights draw --seed 1 -o", "out.svg", &[]),
    ("knights check board start other", "out", &["board", "start", "other"]),
    ("knights check board absent other -appes", "out", &["board", "other"]),
    ("trees draw cases answers -o", "out.svg", &["cases", "answers"]),
    ("trees check cases answers jury", "out", &["cases", "answers", "jury"]),
];

fn desk() -> Desk {
    let knights = [("board", BOARD), ("start", PLACEMENT), ("other", PLACEMENT)];
    Desk::with(&[knights, [("cases", CASES), ("answers", ANSWERS), ("jury", ANSWERS)]].concat())
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let own = |path: PathBuf| match fs::read(&path) {
        Ok(bytes) => BTreeMap::from([(path, bytes)]),
        Err(_) => files(&path),
    };
    paths.flat_map(own).collect()
}

impl Desk {
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, words: &str) -> Assert {
        Command::new(BIVALENT).args(words.split(' ')).current_dir(&self.0).assert()
    }

    /// The command fails with no result, names the file, and changes nothing.
    #[track_caller]
    fn assert_spares(&self, words: &str, name: &str, reason: &str) {
        let before = files(self.0.path());
        let ended = self.run(words).code(if words.contains(" check ") { 3 } else { 2 }).stdout("");
        let said = String::from_utf8_lossy(&ended.get_output().stderr);
        assert!(said.contains(name) && said.contains(reason), "{words}: {said}");
        assert!(files(self.0.path()) == before, "{words}");
    }
}

#[test]
fn no_output_replaces_an_input_by_any_name() {
    for (words, name, inputs) in NAMED {
        for input in inputs {
            let desk = desk();
            // Only being an input protects an empty file.
            fs::write(desk.path(input), "").unwrap();
            fs::hard_link(desk.path(input), desk.path(name)).unwrap();
            desk.assert_spares(&format!("{words} {name}"), name, &format!("reads it as {input}"));
        }
    }
    let (desk, words) = (desk(), ["knights", "solve", "--certificate", "board"]);
    let mut command = std::process::Command::new(BIVALENT);
    command.args(words).current_dir(&desk.0).stdin(fs::File::open(desk.path("board")).unwrap());
    assert_says(Assert::new(command.output().unwrap()).code(2), "reads it as standard input");
}

#[test]
fn a_named_output_replaces_its_own_kind_and_no_other() {
    let desk = desk();
    let made = NAMED.map(|(words, name, _)| {
        let (words, path) = (format!("{words} {name}"), desk.path(name));
        let status = if words.contains("absent") { 2 } else { 0 };
        fs::write(&path, "").unwrap();
        desk.run(&words).code(status);
        desk.run(&words).code(status);
        (if words.contains(" check ") { "report" } else { name }, fs::read(&path).unwrap())
    });
    let texts = [
        BOARD,
        PLACEMENT,
        ANSWERS,
        "Score = 15.0\n",
        "Score = -1\nScore = 7\n",
        "error: my log\ngoes on\n",
        "<html><svg></svg></html>",
    ];
    for ((words, name, _), (own_kind, _)) in NAMED.iter().zip(&made) {
        let others = made.iter().filter(|(kind, _)| kind != own_kind).map(|own| &own.1[..]);
        for old in others.chain(texts.map(str::as_bytes)) {
            fs::write(desk.path(name), old).unwrap();
            desk.assert_spares(&format!("{words} {name}"), name, "would be lost");
        }
    }
    fs::write(desk.path("out.svg"), "<?xml version=\"1.0\"?>\n<!-- drawn -->\n<svg/>").unwrap();
    desk.run("knights draw board -o out.svg").success();
}

#[test]
fn two_outputs_of_a_solve_never_share_a_file() {
    let (desk, solve) = (desk(), "knights solve board");
    desk.assert_spares(&format!("{solve} --certificate a.svg --draw ./a.svg"), "a.svg", "also");
    desk.assert_spares(&format!("{solve} --checkpoint a --certificate a"), "a", "also");
    fs::create_dir(desk.path("night")).unwrap();
    for _ in ["new", "in use"] {
        for name in ["checkpoint.txt", "board.txt", "placement.txt", "certificate.txt", "lock"] {
            let words = format!("{solve} --checkpoint night --certificate night/{name}");
            desk.assert_spares(&words, name, "cannot write");
        }
        desk.run(&format!("{solve} --checkpoint night --certificate night/proof")).success();
    }
    let words = format!("{solve} --checkpoint night --start night/placement.txt");
    desk.assert_spares(&words, "placement.txt", "also reads it");
    desk.assert_spares(&format!("{solve} --certificate night/placement.txt"), "night", "lost");
    desk.run("knights solve night/board.txt --checkpoint night").success();
}

#[test]
fn a_certificate_of_another_board_stays_even_if_the_sizes_agree() {
    let desk = desk();
    fs::write(desk.path("empty"), BOARD.replace('P', ".")).unwrap();
    desk.run("knights solve board --certificate proof").success();
    for other in ["empty", "--seed 1"] {
        let words = format!("knights solve {other} --certificate proof");
        desk.assert_spares(&words, "proof", "another board's certificate");
    }
}

#[test]
fn generate_replaces_only_the_very_board_that_it_writes() {
    let (desk, words) = (desk(), "knights generate --seeds 1-3,2 --out .");
    fs::write(desk.path("0003.txt"), BOARD).unwrap();
    desk.assert_spares(words, "0003.txt", "--force");
    desk.run(&format!("{words} --force")).success();
    desk.run(words).success();
    desk.assert_spares(&format!("{words} --size 5x10"), "0002.txt", "--force");
}

#[cfg(unix)]
#[test]
fn the_tester_replaces_only_a_picture_that_it_saved() {
    let (desk, words) = (desk(), "tester -novis -save -exec true");
    desk.run("knights draw --seed 1 -o 1.png").success();
    desk.assert_spares(words, "1.png", "would be lost");
    fs::remove_file(desk.path("1.png")).unwrap();
    desk.run(words).success();
    desk.run(&format!("{words} -plain")).success();
}
