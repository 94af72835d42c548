//! The `draw` commands, and `knights solve --draw`.

use std::fs;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

/// A folder with sample files, saved as Windows saves them.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("board", "3\n....\n.P..\n...."),
            ("knights", "KKK.\nK.K.\nKK.."),
            ("small", "K"),
            ("cases", "3\n2 2\n^.\n..\n1 3\n.^.\n2 3\n^..\n..."),
            (
                "answers",
                "Case #1: Possible\n^^\n^^\nCase #2: Impossible\nCase #3: Possible\n^^^\n^^.",
            ),
        ] {
            let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            fs::write(folder.path().join(name), saved).unwrap();
        }
        Self(folder)
    }

    fn run(&self, line: &str) -> Assert {
        cargo_bin_cmd!("bivalent").current_dir(&self.0).args(line.split(' ')).assert()
    }

    fn refuses(&self, line: &str, reason: &str) {
        let errors = self.run(line).code(2).get_output().stderr.clone();
        let errors = String::from_utf8(errors).unwrap();
        assert!(errors.contains(reason), "{line}: {errors}");
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The width and height in a PNG's header.
    fn pixels(&self, name: &str) -> [u32; 2] {
        let file = fs::read(self.0.path().join(name)).unwrap();
        assert!(file.starts_with(b"\x89PNG"));
        [16, 20].map(|at| u32::from_be_bytes(file[at..at + 4].try_into().unwrap()))
    }
}

#[test]
fn the_extension_chooses_the_format() {
    let desk = Desk::new();
    desk.run("knights draw board knights --cell 10 -o picture.PNG").success().stdout("");
    assert_eq!(desk.pixels("picture.PNG"), [40, 30]);
    desk.run("knights draw board knights -o picture.svg").success();
    assert!(desk.text("picture.svg").contains("Board: 3 x 4. Pawns: 1. Knights: 7. Broken: 2."));
}

#[test]
fn each_flag_changes_the_picture() {
    let desk = Desk::new();
    let pictures = ["", " --plain", " --dark", " --cell 7"].map(|flag| {
        desk.run(&format!("knights draw board -o picture.svg{flag}")).success();
        desk.text("picture.svg")
    });
    assert!(pictures[1..].iter().all(|picture| *picture != pictures[0]));
}

#[test]
fn solve_draws_the_placement_that_it_prints() {
    let desk = Desk::new();
    let solved = desk.run("knights solve board --effort 1 --draw solved.svg").success();
    fs::write(desk.0.path().join("answer"), &solved.get_output().stdout).unwrap();
    desk.run("knights draw board answer -o drawn.svg").success();
    assert_eq!(desk.text("solved.svg"), desk.text("drawn.svg"));
}

#[test]
fn a_seed_stands_for_its_board() {
    let desk = Desk::new();
    for (name, line) in [("one", "knights generate --seed 1"), ("best", "knights record --seed 1")]
    {
        fs::write(desk.0.path().join(name), &desk.run(line).success().get_output().stdout).unwrap();
    }
    for placements in ["", " best", " best best"] {
        desk.run(&format!("knights draw one{placements} -o file.svg")).success();
        desk.run(&format!("knights draw --seed 1{placements} -o seed.svg")).success();
        assert_eq!(desk.text("file.svg"), desk.text("seed.svg"));
    }
}

#[test]
fn two_placements_stand_side_by_side_in_their_order() {
    let desk = Desk::new();
    fs::write(desk.0.path().join("none"), "....\n....\n....").unwrap();
    desk.run("knights draw board knights none --cell 10 -o both.png").success();
    // A column lies between the two.
    assert_eq!(desk.pixels("both.png"), [90, 30]);
    desk.run("knights draw board knights none -o both.svg").success();
    assert!(desk.text("both.svg").contains("Knights: 7. Broken: 2. Right: Board: 3 x 4."));
    desk.refuses("knights draw board knights small -o both.png", "small: the placement is 1 x 1");
    desk.refuses("knights draw board none none none -o both.png", "two placements, not 3");
}

#[test]
fn a_knights_mistake_is_named() {
    let desk = Desk::new();
    desk.refuses("knights draw board -o picture.jpg", "ends in .png or .svg");
    desk.refuses("knights solve board --draw picture", "ends in .png or .svg");
    desk.refuses("knights draw board small -o picture.png", "is 1 x 1, but the board is 3 x 4");
    desk.refuses("knights draw knights board -o picture.png", "knights: line 1");
    desk.refuses("knights draw board --cell 0 -o picture.png", "1..=256");
    assert!(!desk.0.path().join("picture.png").exists());
}

#[test]
fn the_case_asked_for_is_drawn_with_its_fault() {
    let desk = Desk::new();
    let lonely = "The answer is wrong: row 1, column 3: a lonely tree, with fewer than two trees beside it\n";
    for (case, title, note) in [
        (1, "Trees: 2 x 2.<", ""),
        (2, "Trees: 1 x 3. Fault: row 1, column 2.<", ""),
        (3, "Trees: 2 x 3. Fault: row 1, column 3.<", lonely),
    ] {
        desk.run(&format!("trees draw cases answers --case {case} -o picture.svg"))
            .success()
            .stderr(note);
        assert!(desk.text("picture.svg").contains(title), "case {case}");
    }
    desk.run("trees draw cases -o picture.png").success();
    assert_eq!(desk.pixels("picture.png"), [96, 96]);
}

#[test]
fn a_trees_mistake_is_named() {
    let desk = Desk::new();
    desk.refuses("trees draw cases --case 4 -o picture.png", "there is no case 4: cases has 3");
    desk.refuses("trees draw cases --case 0 -o picture.png", "--case");
    desk.refuses("trees draw cases board -o picture.png", "board: case 1");
    desk.refuses("trees draw answers -o picture.png", "answers: line 1");
    desk.refuses("trees draw - - -o picture.png", "only one file");
}
