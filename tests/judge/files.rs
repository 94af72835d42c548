//! Solvers that open their own files.

use serde_json::json;

use super::*;

const NAMES: &str = "--input-file in.txt --output-file out/answer.txt";

#[test]
fn each_case_has_a_fresh_folder_and_the_users_files_stay() {
    let desk = Desk::new(
        "[ ! -e litter ] && touch litter && . \"${1#*=}\" && echo debugging && tr $pawn . < $2 > out/answer.txt",
    );
    desk.write("settings", "pawn=P");
    desk.write("in.txt", "mine");
    desk.write("out/answer.txt", "mine");
    desk.judge_anew(&format!(
        "knights --seeds 1-6 -j 2 {NAMES} -- sh solver.sh --with=settings in.txt"
    ))
    .success();
    assert_eq!(desk.read("in.txt") + &desk.read("out/answer.txt"), "minemine");
    assert!(!desk.path("litter").exists());
}

#[test]
fn one_run_serves_solvers_of_several_habits() {
    let desk = Desk::new("");
    let habits = [
        ("tr P .", "accepted"),
        ("tr P . < in.txt > out/answer.txt; yes | head -c 3M", "accepted"),
        ("tr P . < a.in > a.out", "accepted"),
        ("tr P . > a.out; exit 1", "crashed"),
        ("tr P . > elsewhere", "bad_format"),
        ("mkfifo a.out", "bad_format"),
        ("while :; do head -c 600K /dev/zero >> a.out; sleep 0.02; done", "output_limit"),
        (": > a.out; tr P .", "accepted"),
    ];
    for (index, (script, _)) in habits.iter().enumerate() {
        desk.write_script(&format!("habit-{index}"), script);
    }
    let flags = "--input-file a.in --output-file a.out --time-limit 100 --each habit-* -- {}";
    desk.judge_anew(&format!("knights --seeds 1 {NAMES} {flags}")).code(1);
    assert_eq!(desk.column("verdict"), json!(habits.map(|(_, verdict)| verdict)));
    assert_has(reason(&desk.result_for("habit-4")), "written to out/answer.txt or a.out");
}

#[test]
fn a_name_cannot_lead_out_of_the_folder() {
    let desk = Desk::new(ANSWER);
    for flags in ["--input-file ../x", "--output-file /x", "--input-file x --output-file ./x"] {
        desk.judge(&format!("knights --seeds 1 {flags}")).code(2);
    }
}
