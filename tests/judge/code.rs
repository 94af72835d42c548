//! The code that a run keeps: resuming notices it, and the command under a failure judges it.

use serde_json::json;

use super::*;

/// The solver prints the 41 that stands in the last of its files, where 42 is right.
fn assert_is_kept(solver: &str, files: &[(&str, &str)]) {
    let desk = Desk::new("");
    desk.write("work/t/a.in", "");
    desk.write("work/t/a.out", "42\n");
    files.iter().for_each(|(name, text)| desk.write(&format!("work/{name}"), text));
    let in_work = |line: &str| desk.shell(&format!("cd work; {line}"));
    let judge = || {
        in_work(&format!(
            "'{BIVALENT}' judge custom --cases t --time-limit 100 -o run.jsonl {solver}"
        ))
    };
    let summary = stdout(&judge().code(1));
    assert_has(&summary, "found \"41\"");
    let report: Value =
        serde_json::from_str(&stdout(&in_work(&format!("'{BIVALENT}' report --json run.jsonl"))))
            .unwrap();
    let copies = report["runs"][0]["sources"].as_array().unwrap().iter();
    let kept =
        copies.map(|source| desk.read(&format!("work/{}", source["copy"].as_str().unwrap())));
    let (mut kept, mut all) = (Vec::from_iter(kept), Vec::from_iter(files.iter().map(|it| it.1)));
    kept.sort();
    all.sort();
    assert_eq!(kept, all, "{solver}");

    desk.write("work/unrelated.py", "");
    assert_has(&stdout(&judge().code(1)), "Reused 1 of 1");
    let (name, text) = files[files.len() - 1];
    desk.write(&format!("work/{name}"), text.replace("41", "42"));
    assert_has(&stderr(&judge().code(2)), "cannot resume: the contents of");
    let again = stdout(&in_work(summary.lines().last().unwrap()).code(1));
    assert_has(&again, "found \"41\"");
    assert!(desk.path("work/failure").exists());
    assert_eq!(desk.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn headers() {
    let main = "#include <stdio.h>\n#include \"lib/a.h\"\nint main() { printf(\"%d\", K); }";
    let files =
        [("main.c", main), ("lib/a.h", "# include <k.inc>"), ("../far/k.inc", "#define K 41")];
    assert_is_kept("--each main.c --build 'c=gcc -I../far -o {program} {source}'", &files);
    let files = [("src/main.c", &*main.replace("lib/a.h", "../k.h")), ("k.h", "#define K 41")];
    assert_is_kept("--each $PWD/src/main.c", &files);
}

#[test]
fn python_modules() {
    let files = [
        ("main.py", "import os, pack.near as near\nprint(near.k.K)"),
        ("pack/__init__.py", ""),
        ("pack/near.py", "from . import (\n    k,\n)"),
        ("pack/k.py", "K = 41"),
    ];
    assert_is_kept("-- python3 main.py", &files);
    let files = [
        ("s/a.py", "import sys; sys.path.append('lib'); from k import *; print(K)"),
        ("lib/k.py", "K = 41"),
    ];
    assert_is_kept("--each s/a.py", &files);
}

#[test]
fn rust_modules_and_the_manifest() {
    let files = [
        ("Cargo.toml", "[package]"),
        (
            "src/main.rs",
            "#![allow(non_shorthand_field_patterns)]\nmod a; fn main() { print!(\"{}\", a::b::K) }",
        ),
        ("src/a.rs", "pub mod b;"),
        ("src/a/b.rs", "pub const K: u8 = 41;"),
    ];
    assert_is_kept("--each src/main.rs", &files);
}

#[test]
fn java_classes() {
    let main = "package app; public class Main { public static void main(String[] a) { System.out.print(K.K); } }";
    let files =
        [("app/Main.java", main), ("app/K.java", "package app; class K { static int K = 41; }")];
    assert_is_kept("--each app/Main.java", &files);
}

#[test]
#[ignore = "needs Go"]
fn go_packages() {
    let main = "package main\nimport (\"fmt\"; \"mine/deep/k\")\nfunc main() { fmt.Print(k.K) }";
    let files =
        [("go.mod", "module mine"), ("a.go", main), ("deep/k/k.go", "package k\nconst K = 41")];
    assert_is_kept("--each a.go", &files);
}

#[test]
fn scripts() {
    assert_is_kept(
        "--each a.js",
        &[("a.js", "console.log(require('./k'))"), ("k.js", "module.exports = 41")],
    );
    let files = [("run.sh", ". \"$(dirname \"$0\")/k.sh\""), ("k.sh", "echo 41")];
    assert_is_kept("-- sh -c 'true; sh ./run.sh'", &files);
}

#[test]
fn a_binary_is_kept_unless_it_is_too_large_and_is_never_taken_for_another() {
    let desk = Desk::with_case("", "42\n");
    desk.write("data", "41\n");
    for (size, status, words) in [("+0", 1, "found \"41\""), ("17M", 2, "cannot restore")] {
        desk.shell(&format!("cp /bin/cat solver; truncate -s {size} solver")).success();
        let assert = desk.judge_anew("custom --cases t -- ./solver data").code(1);
        assert_eq!(stderr(&assert).contains("no room for ./solver"), status == 2);
        let repeat = stdout(&assert).lines().last().unwrap().to_owned();
        desk.shell(&repeat).code(1);
        desk.write_script("solver", "echo 42");
        assert_has(&stdout(&desk.shell(&format!("{repeat} 2>&1")).code(status)), words);
    }
}

#[test]
fn an_accepted_case_has_a_command_too_and_an_untracked_source_no_clean_commit() {
    let desk = Desk::with_case("", "42\n");
    desk.write("solver.sh", ". ./k.sh");
    desk.write("k.sh", "echo 42");
    let git = "git -c user.name=A -c user.email=a@example.com -c commit.gpgsign=false";
    let mut report = json!(null);
    for (added, is_dirty) in [("solver.sh", true), ("k.sh", false)] {
        desk.shell(&format!("git init -q && git add {added} && {git} commit -qm more")).success();
        desk.judge_anew("custom --cases t -- sh solver.sh").success();
        report = serde_json::from_str(&stdout(&desk.run("report --json run.jsonl"))).unwrap();
        assert_eq!(report["runs"][0]["dirty"], is_dirty);
    }
    let repeat = report["cases"][0]["repeat"].as_str().unwrap();
    desk.shell(&format!("rm k.sh solver.sh; PATH=$(dirname '{BIVALENT}'):$PATH; {repeat}"))
        .success();
}

#[test]
fn a_checkers_module_is_a_part_of_the_checker() {
    let desk = Desk::with_case("", "");
    desk.write("check.sh", ". ./scale.sh");
    for score in [50, 9] {
        desk.write("scale.sh", format!("echo Score = {score}"));
        let line = format!(
            "'{BIVALENT}' judge custom --cases t --checker 'sh check.sh {{output}}' -- true"
        );
        assert!(!stdout(&desk.shell(&line).success()).contains("Against"));
    }
    assert_has(&stderr(&desk.run("report").success()), "another problem or checker");
    let both = desk.run("report bivalent-runs/custom-0001.jsonl bivalent-runs/custom-0002.jsonl");
    assert_has(&stderr(&both.code(2)), "different checkers");
}
