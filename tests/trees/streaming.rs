//! Streams that are long, slow, or cut short.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};

use bivalent::trees::{SolveFileError, solve_file};

fn spawn(words: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bivalent"));
    command.arg("trees").args(words.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Cases without rocks, and their answers.
fn meadows(sizes: &[(usize, usize)]) -> (String, String) {
    let (mut input, mut output) = (format!("{}\n", sizes.len()), String::new());
    for (case, &(height, width)) in (1..).zip(sizes) {
        let rows = |letter: &str| (letter.repeat(width) + "\n").repeat(height);
        input += &format!("{height} {width}\n{}", rows("."));
        output += &format!("Case #{case}: Possible\n{}", rows("^"));
    }
    (input, output)
}

#[test]
fn large_and_small_cases_keep_their_order_even_before_a_bad_one() {
    let sizes = [(1100, 1000), (2, 2), (110, 10_000), (10_000, 128), (3, 64), (1100, 1000)];
    let (input, expected) = meadows(&sizes);
    let mut output = Vec::new();
    let outcome = solve_file(input.replacen('6', "7", 1).as_bytes(), &mut output, |_, _| ());
    assert!(matches!(outcome, Err(SolveFileError::Input(error)) if error.case == Some(7)));
    assert!(output == expected.as_bytes());
}

#[test]
fn input_may_arrive_in_any_chunks() {
    let (input, expected) = meadows(&[(2, 3), (3, 2)]);
    let input = input.replace('\n', "\r\n");
    for (first, second) in (0..input.len()).map(|at| input.as_bytes().split_at(at)) {
        let mut output = Vec::new();
        solve_file(first.chain(second), &mut output, |_, _| ()).unwrap();
        assert_eq!(output, expected.as_bytes());
    }
}

#[test]
fn a_full_output_is_an_error() {
    for size in [(2, 2), (1100, 1000)] {
        let outcome = solve_file(meadows(&[size]).0.as_bytes(), &mut [0; 9][..], |_, _| ());
        assert!(matches!(outcome, Err(SolveFileError::Output(_))));
    }
}

#[test]
fn an_answer_comes_before_the_next_case_is_sent() {
    let mut solver = spawn("solve");
    for (case, expected) in
        [("2\n1 1\n^\n", "Case #1: Impossible\n"), ("1 1\n#\n", "Case #2: Possible\n#\n")]
    {
        solver.stdin.as_mut().unwrap().write_all(case.as_bytes()).unwrap();
        let answer = solver.stdout.as_mut().unwrap().take(expected.len() as u64);
        assert_eq!(io::read_to_string(answer).unwrap(), expected);
    }
    assert!(solver.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for words in ["solve", "generate"] {
        let mut child = spawn(words);
        drop(child.stdout.take());
        // `generate` may be gone already.
        let _ = child.stdin.take().unwrap().write_all(b"1\n1 1\n.\n");
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
