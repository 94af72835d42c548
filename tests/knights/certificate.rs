//! `--certificate` and `bivalent knights verify`, through the command and the library.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use bivalent::knights::{Board, Certificate, Options, generate, solve, verify};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

/// The example of `docs/formats.md`. Cells 0, 6 and 8 lack partners, and cell 9 needs none. Cell 10
/// attacks 1, 3 and 4, each of which needs it, and 3 also needs 5. So one of those five stays empty.
const BOARD: &str = "..P.\n...P\n...P\n";
const OPTIMUM: usize = 5;
const SAMPLE: &str = include_str!("../samples/certificate-1.txt");
/// Three knights beside cell 10 do not fit, whether or not one stands there.
const BRANCHES: &str = include_str!("../samples/certificate-2.txt");

fn run(desk: &TempDir, words: &str) -> (i32, String, String) {
    let mut command = cargo_bin_cmd!("bivalent");
    let output = command.current_dir(desk).arg("knights").args(words.split(' ')).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code().unwrap(), out, err)
}

fn verdict(board: &str, certificate: impl AsRef<[u8]>) -> (i32, String, String) {
    let desk = TempDir::new().unwrap();
    fs::write(desk.path().join("board"), board).unwrap();
    fs::write(desk.path().join("proof"), certificate).unwrap();
    run(&desk, "verify board proof")
}

#[test]
fn the_optima_that_cp_sat_proves_are_certified() {
    let desk = TempDir::new().unwrap();
    for (seed, optimum) in [(1, 15), (6, 173), (8, 261), (9, 230), (40, 89)] {
        let words = format!("solve --seed {seed} --effort 40000 --json --certificate {seed}");
        let (status, json, notes) = run(&desk, &words);
        assert!(status == 0 && json.contains(&format!("\"certified\":{optimum}")), "{notes}");
        let expected = (0, format!("Bound = {optimum}\n"), String::new());
        assert_eq!(run(&desk, &format!("verify --seed {seed} {seed}")), expected);
    }
}

#[test]
fn a_certificate_holds_whenever_the_solve_is_stopped() {
    let (board, record) = (generate(42).unwrap().board, 323);
    let start = solve(&board, Options::new().effort(10)).unwrap().placement;
    for last in [0.0, 0.51, 0.7, 0.9, 2.0] {
        let fraction = std::sync::Mutex::new(0.0);
        let options = Options::new().effort(1500).certify(true).start(start.clone());
        let options = options.on_progress(|progress| *fraction.lock().unwrap() = progress.fraction);
        let solution = solve(&board, options.stop_when(|| *fraction.lock().unwrap() >= last));
        let solution = solution.unwrap();
        let bound = verify(&board, &solution.certificate.unwrap()).unwrap();
        assert!(record <= solution.bound && solution.bound <= bound);
        assert_eq!(bound > solution.bound, solution.notes.concat().contains("certificate shows"));
        assert!(last < 1.0 || bound == solution.bound);
    }
}

#[test]
fn an_unwritable_certificate_is_refused_before_the_solve() {
    let desk = TempDir::new().unwrap();
    let (status, out, err) = run(&desk, "solve --seed 3 --time 1000 --certificate no/such/file");
    assert!(status == 2 && out.is_empty() && err.contains("cannot write"), "{err}");
}

#[test]
fn the_sample_of_each_version_verifies_however_it_is_saved() {
    for sample in [SAMPLE, BRANCHES] {
        let windows = format!("\u{feff}{}", sample.replace('\n', " \r\n\r\n").to_uppercase());
        let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
        for text in [sample.as_bytes(), sample.trim().as_bytes(), windows.as_bytes(), &utf16] {
            assert_eq!(verdict(BOARD, text), (0, "Bound = 5\n".into(), String::new()));
        }
        let newest = sample.replace("certificate 1", "certificate 2");
        assert_eq!(sample.parse::<Certificate>().unwrap().to_string(), newest);
    }
}

#[test]
fn branches_must_be_well_formed_leave_out_nothing_and_each_hold() {
    let both = "case 10:0\ncase 10:1\nmessage 0 1 3 1:1\n";
    for (old, new, expected, cause) in [
        (both, "", 1, "its clusters allow 5 knights, not 4"),
        (both, "case 5:0\ncase 5:1\n", 1, "branch 1: its clusters allow 5 knights, not 4"),
        (both, "case 10:0\n", 1, "its branches leave out some placements"),
        (both, "case 10:1\n", 1, "branch 0 is not the next leaf"),
        (both, "case 10:0\ncase 5:1\n", 1, "branch 1 is not the next leaf"),
        (both, "case 10:0\ncase 10:1 5:0\n", 1, "leave out some placements"),
        (both, "case 10:0\ncase 10:1 5:1\n", 1, "branch 1 is not the next leaf"),
        (both, "case 10:0\ncase 10:1\ncase 10:1\n", 1, "branch 2 is not the next leaf"),
        (both, "case 2:0\ncase 2:1\n", 1, "cell 2 is not open"),
        (both, "case 10:0 5:0\ncase 10:0 5:1\ncase 10:1\n", 0, ""),
        // Cell 9 lies outside the component.
        ("case 10:0", "case 10:0 9:0\ncase 10:0 9:1", 0, ""),
        ("3 1:1", "3 1:2", 1, "branch 1: its clusters allow 5 knights"),
        ("certificate 2", "certificate 1", 2, "line 7: expected `cluster` or `message` or `comp"),
        ("case 10:1", "case 10:2", 2, "line 8: a choice is 0 or 1"),
        ("case 10:1", "case 10:1 10:0", 2, "line 8: cell 10 is listed twice"),
        ("case 10:1", "case", 2, "line 8: expected from 1 to 64 cells"),
        ("case 10:1", "case 10:1\ncluster 9:2", 2, "line 9: expected `message` or `case`"),
    ] {
        assert!(BRANCHES.contains(old));
        let (status, _, err) = verdict(BOARD, BRANCHES.replace(old, new));
        assert!(status == expected && err.contains(cause), "{new}: {err}");
    }
}

#[test]
fn a_message_may_go_to_its_own_cluster_or_come_before_it_and_a_claim_may_fill_64_bits() {
    let (second, message) = ("cluster 10:0 3:2 5:2\n", "message 0 1 10 3 1:2\n");
    let early = SAMPLE.replace(&format!("{second}{message}"), &format!("{message}{second}"));
    let own = SAMPLE.replace(message, &format!("{message}message 1 1 5 1:99\n"));
    for text in [early, own] {
        assert!(text != SAMPLE && verdict(BOARD, text).1 == "Bound = 5\n");
    }
    let claiming = |claim: u128| {
        let text = SAMPLE.replace("component 4", &format!("component {claim}"));
        verdict(BOARD, text.replace("bound 5", &format!("bound {claim}"))).0
    };
    assert_eq!([(1 << 64) - 2, (1 << 64) - 1, 1 << 64].map(claiming), [1, 0, 2]);
}

#[test]
fn only_a_certificate_that_proves_more_for_the_board_outlasts_a_solve() {
    let desk = TempDir::new().unwrap();
    let path = desk.path().join("proof");
    let solve = |flags| run(&desk, &format!("solve --seed 6 --certificate proof {flags}"));
    solve("--effort 0");
    let loose = fs::read_to_string(&path).unwrap();
    solve("--effort 40000");
    let tight = fs::read_to_string(&path).unwrap();
    assert!(tight.ends_with("bound 173\n") && loose != tight);

    let saved = format!("\u{feff}{tight}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (old, flags) in [(tight.into_bytes(), "--effort 0"), (saved, "--effort 0 --json")] {
        fs::write(&path, &old).unwrap();
        let (status, out, err) = solve(flags);
        assert!(status == 0 && err.contains("proof stays as it is: it proves 173"), "{err}");
        assert!(out.starts_with("34\n") || out.contains("\"certified\":173"), "{out}");
        assert!(fs::read(&path).unwrap() == old);
    }
    let untrue = "bivalent-certificate 1\nboard 34 36\nunit 1\nbound 173\n";
    for old in [untrue, SAMPLE, &loose[..30], "no certificate"] {
        fs::write(&path, old).unwrap();
        let (status, out, err) = solve("--time 1000");
        assert!(status == 2 && out.is_empty() && err.contains("would be lost"), "{err}");
        assert_eq!(fs::read_to_string(&path).unwrap(), old);
    }
}

#[cfg(unix)]
#[test]
fn a_proof_that_comes_while_a_solve_runs_is_weighed_too() {
    use std::io::Read;
    use std::process::{Command, Stdio};
    // The placement overfills a pipe, so the solve waits for us before it writes its certificate.
    let desk = TempDir::new().unwrap();
    let row = "P".repeat(400) + "\n";
    let top = format!("{}{}\n", ".".repeat(30), "P".repeat(370)).repeat(30);
    fs::write(desk.path().join("board"), top + &row.repeat(370)).unwrap();
    run(&desk, "solve board --effort 300 --certificate tight");
    let (tight, path) = (fs::read(desk.path().join("tight")).unwrap(), desk.path().join("proof"));
    for (late, status) in [(&tight[..], 0), (SAMPLE.as_bytes(), 2), (b"notes", 2)] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bivalent"));
        command.args("knights solve board --effort 0 --certificate proof".split(' '));
        command.current_dir(&desk).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut loose = command.spawn().unwrap();
        loose.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        fs::write(&path, late).unwrap();
        assert_eq!(loose.wait_with_output().unwrap().status.code(), Some(status));
        assert!(fs::read(&path).unwrap() == late);
        fs::remove_file(&path).unwrap();
    }
}

#[test]
fn a_false_step_is_named_with_status_1() {
    for (old, new, step) in [
        ("board 3 4", "board 4 3", "a board of 4 x 3, not of 3 x 4"),
        ("board 3 4", "board 3 5", "a board of 3 x 5"),
        ("board 3 4", "board 2 4", "a board of 2 x 4"),
        ("bound 5", "bound 4", "the other open cells allow 5, not 4"),
        ("component 4", "component 3", "component 0: its clusters allow 4 knights, not 3"),
        ("3 1:2", "3 2:2", "allow 5 knights, not 4"),
        ("message 0 1", "message 1 0", "allow 6 knights, not 4"),
        ("message 0 1", "message 0 2", "there is no cluster 2"),
        ("10 3 1:2", "10 4 1:2", "cluster 1: it lacks cell 4"),
        ("5:2", "5:1", "the shares of cell 5 add up to less than a unit"),
        ("10:0", "10:-1", "the shares of cell 10 add up to less than a unit"),
        ("5:2", "5:2 2:2", "cell 2 is not open"),
        ("5:2", "5:2 8:2", "cell 8 is not open"),
        ("5:2", "5:2 12:2", "cell 12 is not open"),
        ("bound 5", "component 1\ncluster 5:2\nbound 6", "component 1: cell 5 is in an earlier"),
        ("bound 5", "component 0\ncluster 9:2\nbound 4", "allow 1 knights, not 0"),
    ] {
        assert!(SAMPLE.contains(old));
        let (status, out, err) = verdict(BOARD, SAMPLE.replace(old, new));
        assert!(status == 1 && out.is_empty() && err.contains(step), "{new}: {err}");
    }
}

#[test]
fn a_malformed_line_is_named_with_status_2() {
    let many_cells = String::from_iter((0..65).map(|cell| format!(" {cell}:2")));
    for (old, new, cause) in [
        (SAMPLE, "", "line 1: the certificate is empty"),
        ("certificate 1", "certificate 3", "line 1: version 3"),
        ("bivalent-", "", "line 1: expected `bivalent-certificate`"),
        ("board 3 4", "board 3", "line 2: a number is missing"),
        ("board 3 4", "board 3 4 5", "line 2: \"5\" is one word too many"),
        ("unit 2", "unit 0", "line 3: a unit is above 0"),
        ("component 4\n", "", "line 4: expected `component` or `bound`"),
        ("component 4", "component -4", "line 4: \"-4\" is not a whole number"),
        ("5:2", "5", "line 6: expected two numbers with a colon"),
        ("5:2", "5:2147483648", "line 6: \"2147483648\" is not a whole number within range"),
        ("5:2", "3:2", "line 6: cell 3 is listed twice"),
        (" 10:0 3:2 5:2", "", "line 6: expected from 1 to 64 cells"),
        (" 10:0 3:2 5:2", &many_cells, "line 6: expected from 1 to 64 cells"),
        ("10 3 1:2", "3 3 1:2", "line 7: cell 3 is listed twice"),
        ("3 1:2", "3 1:2 1:2", "line 7: the states of a message must rise"),
        ("3 1:2", "3 4:2", "line 7: a state has more bits"),
        ("bound 5\n", "", "line 7: the certificate is cut short"),
        ("bound 5", "bound 5\nbound 4", "line 9: nothing may follow"),
        ("\n", "\r", "line 1: lines end in CR alone"),
    ] {
        assert!(SAMPLE.contains(old));
        let (status, out, err) = verdict(BOARD, SAMPLE.replace(old, new));
        assert!(status == 2 && out.is_empty() && err.contains(cause), "{new}: {err}");
    }
    let (status, _, err) = verdict("..x", SAMPLE);
    assert!(status == 2 && err.contains("board: line 1"), "{err}");
}

#[test]
fn a_short_file_cannot_ask_for_much_memory() {
    // No two of the first 30 cells of a row attack each other, so they have 2^30 states.
    let board: Board = format!("{}\n", ".".repeat(30)).repeat(9).parse().unwrap();
    let cluster = String::from_iter((120..150).map(|cell| format!(" {cell}:1")));
    let text = format!(
        "bivalent-certificate 1\nboard 9 30\nunit 1\ncomponent 30\ncluster{cluster}\nbound 270"
    );
    let refutation = verify(&board, &text.parse().unwrap()).unwrap_err();
    assert!(refutation.to_string().contains("more than 1048576 states"), "{refutation}");
    let endless = Certificate::read(std::io::repeat(b' ')).unwrap_err();
    assert!(endless.to_string().contains("more than 500000000 bytes"), "{endless}");
}

/// The cap is four times the text of a million lines.
#[cfg(target_os = "linux")]
#[test]
fn a_long_file_takes_little_memory_and_one_that_does_not_fit_is_refused() {
    let desk = TempDir::new().unwrap();
    fs::write(desk.path().join("board"), BOARD).unwrap();
    let verify = |lines: &str, reason| {
        let top = "bivalent-certificate 2\\nboard 3 4\\nunit 1\\ncomponent 1\\ncluster 1:1\\n";
        let script = format!(
            "{{ printf '{top}'; {lines}; }} | (ulimit -d 50000; \"$0\" knights verify board -)"
        );
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_bivalent")]).current_dir(&desk);
        let said = shell.assert().code(2).get_output().stderr.clone();
        assert!(String::from_utf8_lossy(&said).contains(reason), "{lines}: {said:?}");
    };
    for line in ["message 0 0 1", "cluster 1:1", "case 1:0", "component 1\ncluster 1:1"] {
        verify(&format!("yes '{line}' | head -n 1000000"), "cut short");
    }
    verify("yes 'message 0 0 1'", "not enough memory");
    let endless = Certificate::read(std::io::repeat(b'1')).unwrap_err();
    assert!(endless.to_string().contains("the limit for a line"), "{endless}");
}

#[test]
fn the_steps_of_a_check_are_in_proportion_to_the_file() {
    // These 20 cells have 2^20 states, which take just under 2^21 steps to list. Each message is
    // looked up twice in each state.
    let board: Board = format!("{}\n", ".".repeat(30)).repeat(9).parse().unwrap();
    let cluster =
        format!("cluster{}\n", String::from_iter((120..140).map(|at| format!(" {at}:1"))));
    let verdict = |body: String| {
        let text =
            format!("bivalent-certificate 1\nboard 9 30\nunit 1\ncomponent 999\n{body}bound 9999");
        verify(&board, &text.parse().unwrap()).map_err(|refutation| refutation.to_string())
    };
    let messages = |count| cluster.clone() + &"message 0 0 120\n".repeat(count);
    assert_eq!(verdict(messages(3)), Ok(9999));
    for (body, shares) in [(messages(4), 20), (messages(4400), 20), (cluster.repeat(500), 10_000)] {
        let limit = format!("more than {} steps", 10_000_000 + 2000 * shares);
        assert!(verdict(body).unwrap_err().contains(&limit));
    }
    // Amounts buy steps as shares do.
    let cells = String::from_iter((120..140).map(|cell| format!(" {cell}")));
    let amounts = |count| String::from_iter((0..count).map(|state| format!(" {state}:1")));
    assert_eq!(verdict(format!("{}message 0 0{cells}{}\n", messages(3), amounts(300))), Ok(9999));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_damage_makes_the_reader_or_the_checker_panic(
        sample in prop::sample::select(vec![SAMPLE, BRANCHES]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, prop_oneof![
            prop::collection::vec(any::<u8>(), 0..3),
            prop::sample::select(vec![
                "", "-", ":", " ", "\n", "\r", "0", "7", " 63", "2147483647", "-2147483648", "4294967295",
                "18446744073709551615", "\ncluster 1:1", "\ncomponent 0\n", "\nmessage 1 1 2 ", "\ncase 3:1",
            ]).prop_map(Vec::from),
        ]), 1..3),
    ) {
        let mut text = Vec::from(sample);
        for (place, removed, inserted) in edits {
            let at = place.index(text.len() - removed);
            text.splice(at..at + removed, inserted);
        }
        if let Ok(certificate) = Certificate::read(&text[..]) {
            prop_assert_eq!(&certificate.to_string().parse::<Certificate>().unwrap(), &certificate);
            // What is kept is no larger than what was read.
            prop_assert!(certificate.to_string().len() <= text.len() + 1);
            prop_assert!(verify(&BOARD.parse().unwrap(), &certificate).unwrap_or(OPTIMUM) >= OPTIMUM);
        }
    }
}
