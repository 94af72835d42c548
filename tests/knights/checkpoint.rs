//! `bivalent knights solve --checkpoint`, through the command and the library.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use bivalent::knights::{
    Board, Certificate, Options, Placement, Recipe, Solution, check, generate, solve, verify,
};

fn command(flags: &str, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bivalent"));
    command.args(["knights", "solve", "--checkpoint"]).arg(folder).args(flags.split(' '));
    command
}

fn run(flags: &str, folder: &Path) -> Output {
    command(flags, folder).output().unwrap()
}

fn text(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

/// The knights and the bound that the folder's files show.
fn stored(board: &Board, folder: &Path) -> (usize, usize) {
    let placement = Placement::read(text(folder, "placement.txt").as_bytes()).unwrap();
    let certificate: Certificate = text(folder, "certificate.txt").parse().unwrap();
    (check(board, &placement).unwrap(), verify(board, &certificate).unwrap())
}

fn open_board() -> Board {
    generate(Recipe::new(1000).size(16, 16).density(0.1)).unwrap().board
}

fn prove(board: &Board, effort: u64, folder: &Path) -> Solution {
    solve(board, Options::new().effort(effort).prove(true).checkpoint(folder)).unwrap()
}

/// A copy of the sample of version 1, which is of seed 1.
fn sample() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir("tests/samples/checkpoint-1").unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn each_solve_goes_on_from_the_one_before_and_loses_nothing() {
    let (board, parent) = (open_board(), tempfile::tempdir().unwrap());
    let folder = &parent.path().join("new/folder");
    let clusters = || {
        let text = text(folder, "certificate.txt");
        Vec::from_iter(text.lines().filter(|line| line.starts_with("cluster")).map(String::from))
    };
    let (first, small) = (prove(&board, 400, folder), clusters());
    assert_eq!(stored(&board, folder), (first.knights, first.bound));
    assert!(first.certificate.is_none());
    let (second, large) = (prove(&board, 400, folder), clusters());
    assert!(second.knights >= first.knights && second.bound <= first.bound);
    assert!(small != large && small.iter().zip(&large).all(|(old, new)| new.starts_with(old)));
    // Too little to begin, and too little to end.
    for effort in [0, 150] {
        let short = prove(&board, effort, folder);
        assert!(short.knights >= second.knights && short.bound <= second.bound);
        assert_eq!(stored(&board, folder), (short.knights, short.bound));
    }
    let before = stored(&board, folder);
    let empty = Placement::from_rows(&vec![".".repeat(board.width()); board.height()]).unwrap();
    let plain = solve(&board, Options::new().effort(0).start(empty).checkpoint(folder)).unwrap();
    assert!(plain.knights >= before.0 && plain.notes.concat().contains("passed over"));
    assert_eq!(stored(&board, folder), (plain.knights, before.1));
    assert!(plain.bound == before.1 && plain.certificate.is_none());
}

#[test]
fn version_1_opens_and_its_proof_needs_no_work() {
    let (board, folder) = (generate(1).unwrap().board, sample());
    let header = "\u{feff}Bivalent-Checkpoint 1 \r\n\r\nsolves 1";
    for _ in ["as written", "as typed"] {
        let solution = prove(&board, 0, folder.path());
        assert_eq!((solution.knights, solution.bound, solution.rng), (15, 15, 1));
        assert!(text(folder.path(), "checkpoint.txt").ends_with("solves 2\n"));
        fs::write(folder.path().join("checkpoint.txt"), header).unwrap();
    }
}

#[test]
fn a_folder_that_cannot_be_trusted_is_refused_and_left_as_it_is() {
    type Change = fn(String) -> Option<String>;
    let cases: [(&str, &str, Change, &str); 6] = [
        ("2", "board.txt", Some, "another board"),
        ("1", "placement.txt", |text| Some(text.replace('.', "K")), "placement.txt"),
        ("1", "certificate.txt", |text| Some(text.replace("bound 15", "bound 14")), "not 14"),
        ("1", "certificate.txt", |text| Some(text[..40].into()), "certificate.txt"),
        ("1", "checkpoint.txt", |text| Some(text.replacen('1', "2", 1)), "version 2"),
        ("1", "checkpoint.txt", |_| None, "would be lost"),
    ];
    for (seed, name, change, cause) in cases {
        let folder = sample();
        match change(text(folder.path(), name)) {
            Some(changed) => fs::write(folder.path().join(name), changed).unwrap(),
            None => fs::remove_file(folder.path().join(name)).unwrap(),
        }
        let names = ["checkpoint.txt", "board.txt", "placement.txt", "certificate.txt"];
        let files = || names.map(|name| fs::read(folder.path().join(name)).ok());
        let (before, output) = (files(), run(&format!("--seed {seed} --prove"), folder.path()));
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && message.contains(cause), "{message}");
        assert!(output.stdout.is_empty() && files() == before);
    }
}

#[test]
fn a_running_solve_holds_the_folder_and_a_killed_one_leaves_its_work() {
    let (board, folder) = (generate(100).unwrap().board, tempfile::tempdir().unwrap());
    let (folder, began) = (folder.path(), Instant::now());
    let mut child = command("--seed 100 --time 100", folder).stdout(Stdio::null()).spawn().unwrap();
    let has_knights =
        || fs::read(folder.join("placement.txt")).is_ok_and(|text| text.contains(&b'K'));
    while !has_knights() && began.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(10));
    }
    let second = run("--seed 100 --effort 0", folder);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(String::from_utf8(second.stderr).unwrap().contains("another solve"));
    let left = check(&board, &Placement::read(text(folder, "placement.txt").as_bytes()).unwrap());
    assert!(left.clone().unwrap() > 0 && prove(&board, 0, folder).knights >= left.unwrap());
}

#[test]
fn a_certificate_is_kept_while_the_bound_still_falls() {
    let (board, folder) = (open_board(), tempfile::tempdir().unwrap());
    let (folder, mut seen) = (folder.path(), None);
    prove(&board, 0, folder);
    let counted = stored(&board, folder).1;
    let options = Options::new().effort(500).prove(true).checkpoint(folder).stop_when(|| {
        let bytes = fs::metadata(folder.join("certificate.txt")).unwrap().len();
        seen = seen.or_else(|| (bytes > 10_000).then(|| (stored(&board, folder).1, bytes)));
        false
    });
    let last = solve(&board, options).unwrap().bound;
    let (bound, bytes) = seen.unwrap();
    assert!(
        (last..counted).contains(&bound) && bytes < text(folder, "certificate.txt").len() as u64
    );
}

#[test]
fn a_write_that_fails_is_told_and_costs_no_answer() {
    let (board, parent) = (open_board(), tempfile::tempdir().unwrap());
    let folder = &parent.path().join("folder");
    let options = Options::new().effort(20).checkpoint(folder).stop_when(|| {
        let _ = fs::remove_dir_all(folder);
        false
    });
    let solution = solve(&board, options).unwrap();
    assert!(solution.knights > 0 && solution.notes.concat().contains("cannot write"));
}

#[test]
fn branches_without_messages_grow_only_as_far_as_the_checker_allows() {
    let board = generate(Recipe::new(1).size(12, 12).density(0.06)).unwrap().board;
    let folder = tempfile::tempdir().unwrap();
    prove(&board, 1000, folder.path());
    let old = text(folder.path(), "certificate.txt");
    let cell = old.split_once("cluster ").unwrap().1.split_once(':').unwrap().0;
    let (evidence, bound) = old.split_at(old.rfind("bound").unwrap());
    let split = format!("{evidence}case {cell}:0\ncase {cell}:1\n{bound}");
    fs::write(folder.path().join("certificate.txt"), split).unwrap();
    let before = stored(&board, folder.path()).1;
    let options = Options::new().effort(2000).certify(true).checkpoint(folder.path());
    let certificate = solve(&board, options).unwrap().certificate.unwrap();
    assert!(certificate.to_string().matches("case").count() > 2);
    assert!(verify(&board, &certificate).unwrap() <= before);
    assert_eq!(stored(&board, folder.path()).1, certificate.bound());
}

#[test]
fn a_stop_ends_the_opening_check_and_costs_no_file() {
    let (board, folder) = (generate(1).unwrap().board, sample());
    let folder = folder.path();
    // Its fault comes last, so only a check that ends early passes it over.
    let old = text(folder, "certificate.txt");
    let cluster = old.lines().find(|line| line.starts_with("cluster")).unwrap();
    let cell = cluster[8..].split_once(':').unwrap().0;
    let filler = format!("message 0 0 {cell}\n").repeat(200_000);
    let long =
        old.replacen(cluster, &format!("{cluster}\n{filler}"), 1).replace("bound 15", "bound 1");
    fs::write(folder.join("certificate.txt"), &long).unwrap();
    let mut answers = [true].into_iter();
    let options = Options::new().prove(true).checkpoint(folder);
    let solution = solve(&board, options.stop_when(|| answers.next().unwrap())).unwrap();
    assert!(solution.knights == 15 && solution.notes.concat().contains("was checked"));
    assert!(text(folder, "certificate.txt") == long);
}

/// A limit on the size of files stands for a full disk.
#[cfg(unix)]
#[test]
fn a_resumed_solve_clears_what_a_killed_one_left_and_goes_on_though_the_disk_is_full() {
    let folder = sample();
    let draft = folder.path().join(".bivalent-Zx81aB");
    fs::write(&draft, "half").unwrap();
    let script =
        "trap '' XFSZ; ulimit -f 0; exec \"$0\" knights solve --seed 1 --prove --checkpoint .";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_bivalent")]).current_dir(&folder);
    let Output { status, stdout, stderr } = shell.output().unwrap();
    assert!(status.success() && stdout.iter().filter(|&&letter| letter == b'K').count() == 15);
    assert!(String::from_utf8(stderr).unwrap().contains("The checkpoint is behind"));
    assert!(!draft.exists() && stored(&generate(1).unwrap().board, folder.path()) == (15, 15));
}
