//! Solvers that need a build of their own, or a tester around them.

use super::*;

const JUDGE: &str = "custom --cases t --time-limit 100";

fn repeat_of(assert: Assert) -> String {
    stdout(&assert.code(1)).lines().last().unwrap().to_owned()
}

#[test]
fn a_cargo_project_is_built_kept_and_repeated_without_spoiling_its_target() {
    let desk = Desk::with_case("", "42\n");
    desk.write("p/Cargo.toml", "[package]\nname = 'sol'\nedition = '2021'");
    desk.write(
        "p/src/main.rs",
        "mod k; fn main() { assert!(!cfg!(debug_assertions)); print!(\"{}\", k::K) }",
    );
    desk.write("p/src/k.rs", "pub const K: u8 = 41;");
    let repeat = repeat_of(desk.judge_anew(&format!("{JUDGE} --each p/Cargo.toml")));
    // The first build has not changed the code by writing its lock file.
    let resumed = desk.run(&format!("judge {JUDGE} --out run.jsonl --each p/Cargo.toml"));
    assert_has(&stdout(&resumed), "Reused 1 of 1");

    desk.write("p/src/k.rs", "pub const K: u8 = 42;");
    desk.write("p/src/bin/unfinished.rs", "oops");
    assert_has(&stdout(&desk.shell(&repeat).code(1)), "found \"41\"");
    desk.judge_anew(&format!("{JUDGE} --each p/Cargo.toml")).code(1);
    assert!(reason(&desk.results()[0]).starts_with("src/bin/unfinished.rs:1:1: error"));
    desk.write("p/src/bin/unfinished.rs", "fn main() {}");
    desk.judge_anew(&format!("{JUDGE} --each p/Cargo.toml")).success();
}

#[test]
fn a_prepared_solver_is_never_stale_and_its_sources_are_kept() {
    let desk = Desk::with_case("", "42\n");
    desk.write("Makefile", "sol: main.o\n\tcc -o $@ $^\nmain.o: k.h\n");
    desk.write("main.c", "#include <stdio.h>\n#include \"k.h\"\nint main() { printf(\"%d\", K); }");
    desk.write("k.h", "#define K 41");
    let prepared = format!("{JUDGE} --prepare 'make -B && echo >> builds' -- ./sol");
    let repeat = repeat_of(desk.judge_anew(&prepared));
    let kept = stdout(&desk.shell("cd bivalent-sources/*; ls"));
    assert_eq!(kept, "Makefile\nk.h\nmain.c\nsol\n");

    desk.shell("touch -d yesterday sol main.c; echo '#define K 42' > k.h").success();
    let stale = stdout(&desk.judge_anew(&format!("{JUDGE} -- ./sol")).code(1));
    assert_has(&stale, "./sol is older than k.h");
    desk.judge_anew(&prepared).success();
    assert_has(&stdout(&desk.shell(&repeat).code(1)), "found \"41\"");
    desk.shell("./sol").stdout("42");
    assert_eq!(desk.read("builds"), "\n\n");

    desk.write("k.h", "oops");
    let refusal = stderr(&desk.judge_anew(&prepared).code(2));
    assert!(refusal.contains("k.h:1:") && refusal.contains("--prepare failed"), "{refusal}");
    assert!(!desk.path("run.jsonl").exists());
}

#[test]
fn a_tester_gets_one_word_that_starts_what_was_built() {
    let desk = Desk::with_case("", "42\n");
    desk.write_script("tester", "cd /; [ $# = 1 ] && exec \"$1\"");
    desk.write("a.c", "#include <stdio.h>\nint main() { puts(\"41\"); }");
    desk.write("b c.py", "print(42)");
    let repeat = repeat_of(desk.judge_anew(&format!("{JUDGE} --each a.c b*.py -- ./tester {{}}")));
    assert_eq!(desk.result_for("b c.py")["verdict"], "accepted");
    desk.write("a.c", "");
    assert_has(&stdout(&desk.shell(&repeat).code(1)), "found \"41\"");

    // These take the source itself.
    desk.write("b c.py", "print(42) # 42");
    for command in ["env python3 {}", "sh -c 'true; python3 \"$0\"' {}", "grep -o 42$ {source}"] {
        desk.judge_anew(&format!("{JUDGE} --each b*.py -- {command}")).success();
    }
}

#[test]
fn a_source_may_be_edited_once_it_is_built() {
    let desk = Desk::with_case("", "42\n");
    desk.write(
        "a.c",
        "#include <stdlib.h>\nint main() { return system(\"echo >> a.c; echo 42\"); }",
    );
    desk.judge_anew(&format!("{JUDGE} --each a.c")).success();
    let edits = "--build 'c=sh -c \"cc -o $0 a.c; echo >> a.c\" {program}'";
    let refusal = stderr(&desk.judge_anew(&format!("{JUDGE} --each a.c {edits}")).code(2));
    assert_has(&refusal, "a.c changed during the run");
}
