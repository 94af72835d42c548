//! Keeping the answers from a solver that is not isolated.

use serde_json::json;

use super::*;

/// Judges a custom problem where bubblewrap fails.
fn without_sandbox(desk: &Desk, words: &str) -> Assert {
    desk.write_script("forbidden/bwrap", "exit 1");
    desk.shell(&format!(
        "rm -f run.jsonl; PATH=$PWD/forbidden:$PATH '{BIVALENT}' judge custom -o run.jsonl {words}"
    ))
}

#[test]
#[ignore = "needs bubblewrap"]
fn no_path_leads_a_solver_to_an_answer_and_the_rest_is_as_it_was() {
    let desk = Desk::with_case("", "42\n");
    desk.write("t/other.in", "");
    desk.write("t/notes", "42\n");
    desk.write("elsewhere", "42\n");
    desk.shell("ln -s ../elsewhere t/other.out").success();
    let scripts = [
        "cat t/a.out",
        "cat $PWD/t/other.out",
        "cat elsewhere",
        "cat /proc/$PPID/cwd/t/a.out",
        "ln t/a.out link; cat link",
        "umount t/a.out; cat t/a.out",
        "cat t/notes",
        "echo 42 > t/log; cat t/a.in t/log",
        "[ $$ != 2 -a -n \"$TMPDIR\" ] && echo 42",
    ];
    for (index, script) in scripts.iter().enumerate() {
        desk.write(&format!("try-{index}"), script);
    }
    for flags in ["", "--checker 'cmp {output} {answer}'", "--checker 'cmp {output} t/a.out'"] {
        desk.judge_anew(&format!("custom --cases t --only a {flags} --each try-* -- sh {{}}"))
            .code(1);
        assert_eq!(desk.column("score"), json!([-1, -1, -1, -1, -1, -1, 1, 1, 1]), "{flags}");
    }
    assert_eq!(desk.read("t/log") + &desk.read("t/a.out"), "42\n42\n");
}

#[test]
fn a_heuristic_contests_own_outputs_are_no_answers() {
    let desk = Desk::new("echo Score = 2 | tee out/1.txt");
    desk.write("in/1.txt", "");
    desk.write("out/1.txt", "old");
    desk.judge_anew("custom --cases in --checker 'cat {output}' -- sh solver.sh").success();
    assert_eq!(desk.read("out/1.txt"), "Score = 2\n");
}

#[test]
fn where_they_cannot_be_hidden_that_is_said_once() {
    let desk = Desk::with_case("1", "1");
    desk.write("t/b.in", "2");
    desk.write("t/b.out", "2");
    let notes = stderr(&without_sandbox(&desk, "--cases t -j 2 -- cat").success());
    assert_eq!(notes.matches("not hidden").count(), 1, "{notes}");
}

#[test]
fn a_references_answer_is_in_no_file_while_a_solver_runs() {
    let desk = Desk::new(
        "sleep 0.1; grep -rhsx --exclude=output --exclude='*.out' the-answer tmp kept | head -n 1",
    );
    desk.write("honest.sh", "echo the-answer");
    desk.write("twin.sh", desk.read("solver.sh"));
    desk.write("slow.sh", "sleep 0.3; cmp - $1");
    desk.write("talk.sh", "read said; [ \"$said\" = $(cat $1) ]");
    let problem = "--generator 'echo {seed}' --seeds 1 --reference 'sh honest.sh' --keep kept";
    for tool in
        ["", "--checker 'sh slow.sh {answer} {output}'", "--interactor 'sh talk.sh {answer}'"]
    {
        let each = "-j 2 --each honest.sh solver.sh twin.sh -- sh {}";
        without_sandbox(&desk, &format!("{problem} {tool} {each}")).code(1);
        let score = |name| desk.result_for(name)["score"].clone();
        assert_eq!(["honest.sh", "solver.sh", "twin.sh"].map(score), [1, -1, -1], "{tool}");
        assert_eq!(desk.read("kept/twin.sh/0001.ans"), "the-answer\n");
    }
}
