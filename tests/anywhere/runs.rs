//! Files that are locked, read and replaced while work goes on.

use libtest_mimic::Trial;

use crate::desk::{Desk, assert_has, eventually, json, stderr};

pub fn trials() -> Vec<Trial> {
    Vec::from(crate::trials![
        a_run_file_in_use_can_be_read_but_not_written,
        a_run_file_is_replaced_with_all_its_results,
        a_project_is_run_and_reported,
        a_checkpoint_serves_one_solve_at_a_time,
    ])
}

fn a_run_file_in_use_can_be_read_but_not_written() {
    let desk = Desk::new();
    desk.write("1", "");
    let solver = "puppet write begun{seed} x await {seed}";
    let line = format!(
        "judge custom --seeds 1-2 --own-score --time-limit 600 --out run.jsonl -- {solver}"
    );
    let judge = desk.start(&line);
    eventually(|| desk.path("begun2").exists() && desk.read("run.jsonl").lines().count() == 2);
    let second = desk.shell(&format!("bivalent {line}"));
    let report = desk.shell("bivalent report --json run.jsonl");
    drop(judge);
    assert_has(&stderr(&second.code(2)), "another judge is writing it");
    assert_eq!(json(&report.success())["runs"][0]["cases"], 1);
}

/// A new program changes the header, and UTF-16 cannot be appended to.
fn a_run_file_is_replaced_with_all_its_results() {
    let desk = Desk::new();
    desk.write("42.txt", "42");
    desk.write("7.txt", "7");
    desk.result("--out run.jsonl --each 42.txt -- puppet show {}");
    let old = desk.read("run.jsonl");
    let saved = Vec::from_iter(format!("\u{feff}{old}").encode_utf16().flat_map(u16::to_le_bytes));
    desk.write("run.jsonl", saved);
    desk.result("--out run.jsonl --each 42.txt 7.txt -- puppet show {}");
    let new = desk.read("run.jsonl");
    let [header, first, second] = Vec::from_iter(new.lines())[..] else { panic!("{new}") };
    assert_has(header, "7.txt");
    assert_eq!(Some(first), old.lines().nth(1));
    assert_has(second, "wrong_answer");
}

fn a_project_is_run_and_reported() {
    let desk = Desk::new();
    desk.add_puppet("vis");
    let checker = format!(".{}vis compare {{output}} {{answer}}", std::path::MAIN_SEPARATOR);
    desk.shell(&format!(
        r#"bivalent init custom --cases t --checker "{checker}" -- puppet double"#
    ))
    .success();
    desk.shell("bivalent run").success();
    desk.shell("bivalent run -- puppet say 7").code(1);
    assert_eq!(desk.read("bivalent-runs/outputs/a.out"), "7\n");
    let report = json(&desk.shell("bivalent report --json").success());
    assert_eq!(report["runs"].as_array().unwrap().len(), 2);
}

fn a_checkpoint_serves_one_solve_at_a_time() {
    let desk = Desk::new();
    let solve = "knights solve --seed 2 --checkpoint kept";
    let first = desk.start(&format!("{solve} --time 600"));
    eventually(|| desk.path("kept/board.txt").exists());
    let second = desk.shell(&format!("bivalent {solve} --effort 1"));
    drop(first);
    assert_has(&stderr(&second.code(2)), "another solve");
    desk.shell(&format!("bivalent {solve} --effort 1")).success();
}
