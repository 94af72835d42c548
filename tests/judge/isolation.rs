//! `--isolate`.

use std::io::ErrorKind;
use std::net::TcpListener;

use serde_json::json;

use super::*;

/// Each script with the verdict that it gets on a case whose answer is 42.
fn assert_verdicts(desk: &Desk, flags: &str, scripts: &[(&str, &str)]) {
    for (index, (script, _)) in scripts.iter().enumerate() {
        desk.write(&format!("try-{index}"), script);
    }
    desk.judge_anew(&format!(
        "custom --cases t --time-limit 100 {flags} --each try-* -- bash {{}}"
    ));
    assert_eq!(desk.results().len(), scripts.len());
    for (result, (script, verdict)) in desk.results().iter().zip(scripts) {
        assert_eq!(result["verdict"], *verdict, "{script}: {result}");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_solver_that_prints_the_answer_file_fails() {
    let desk = Desk::with_case("1\n1 1\n^\n", "Case #1: Impossible\n");
    desk.write("solver.sh", format!("cat t/a.out || cat {}", desk.path("t/a.out").display()));
    desk.judge_anew("trees --cases t --show-answers -- sh solver.sh").success();
    for words in ["", "t", ".", "t/a.out"] {
        desk.judge_anew(&format!("trees --cases t --isolate -- sh solver.sh {words}")).code(1);
        assert_has(reason(&desk.results()[0]), "No such file");
    }
    desk.judge_anew("trees --cases t --isolate").success();
    desk.judge_anew("knights --seeds 1 --isolate -- tr P .").success();
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_solver_sees_an_empty_folder_and_a_clean_environment() {
    let desk = Desk::with_case("21\n", "42\n");
    let here = desk.0.path().display();
    let scripts = [
        ("[ -z \"$(ls -A)\" ] && echo 42 > mine && cat mine", "accepted"),
        ("[ -z \"$(ls -A)\" ] && echo 42", "accepted"),
        // The desk gives the judge a `TMPDIR`.
        ("[ -z \"$TMPDIR\" ] && echo 42", "accepted"),
        (&format!("cat {here}/try-0"), "crashed"),
        ("echo >> $0", "crashed"),
        ("kill -SEGV $$", "crashed"),
        (
            "head -c 1 /dev/random > /dev/null && echo $((2 * $(cat /dev/stdin))) > /dev/stdout",
            "accepted",
        ),
    ];
    assert_verdicts(&desk, "--isolate", &scripts);
    assert_has(reason(&desk.result_for("try-5")), "SIGSEGV");
}

#[test]
#[ignore = "needs bubblewrap"]
fn cases_within_the_systems_folders_are_hidden() {
    let desk = Desk::with_case("", "42\n");
    desk.write("solver.sh", "cat /usr/src/a.out");
    // An outer sandbox puts the cases there, and leaves the real folder alone.
    let judge = |flags| {
        desk.shell(&format!(
            "bwrap --dev-bind / / --bind t /usr/src '{BIVALENT}' judge custom --cases /usr/src \
             {flags} -- sh solver.sh"
        ))
    };
    judge("--show-answers").success();
    assert_has(&stdout(&judge("--isolate").code(1)), "No such file");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_solver_has_no_network() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let script =
        format!(": > /dev/tcp/127.0.0.1/{} && echo 42", listener.local_addr().unwrap().port());
    let desk = Desk::with_case("", "42\n");
    assert_verdicts(&desk, "--isolate", &[(&script, "crashed")]);
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_verdicts(&desk, "", &[(&script, "accepted")]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn processes_and_disk_are_capped_and_memory_is_still_measured() {
    let cap = 256.max(4 * thread::available_parallelism().unwrap().get());
    let sleepers = |count| format!("sh -ec 'for n in $(seq {count}); do sleep 60 & done'");
    let scripts = [
        (&*format!("{} && echo 42", sleepers(20)), "accepted"),
        (&format!("{} && sleep 30", sleepers(cap + 10)), "crashed"),
        ("fallocate -l 1M small && echo 42", "accepted"),
        ("fallocate -l 2M small && fallocate -l 255M large && echo 42", "crashed"),
        ("touch /new || touch /dev/new", "crashed"),
    ];
    let desk = Desk::with_case("", "42\n");
    assert_verdicts(&desk, "--isolate", &scripts);
    let hoard = "dd if=/dev/zero of=/dev/null bs=40M count=1; echo 42";
    let desk = Desk::with_case("", "42\n");
    assert_verdicts(&desk, "--isolate --memory-limit 30", &[(hoard, "memory_limit")]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_solver_may_still_open_its_files_or_talk_to_an_interactor() {
    let desk = Desk::with_case("42\n", "42\n");
    let link = format!("ln -sf {} out/a.txt", desk.path("t/a.out").display());
    let scripts = [("cat in.txt > out/a.txt", "accepted"), ("cat", "accepted"), (&link, "crashed")];
    assert_verdicts(&desk, "--isolate --input-file in.txt --output-file out/a.txt", &scripts);
    desk.judge_anew("custom --cases t --isolate -- cat {input}").success();
    desk.write("talk.sh", "cat $1; read n; [ $n = 42 ]");
    desk.judge_anew("custom --cases t --isolate --interactor 'sh talk.sh {input}' -- cat")
        .success();
}

#[test]
#[ignore = "needs bubblewrap and Go"]
fn every_language_builds_and_runs_and_no_build_reads_an_answer() {
    let desk = Desk::with_case("21\n", "42\n");
    let cheat = format!(
        "#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{}\"\n); }}",
        desk.path("t/a.out").display()
    );
    desk.write("cheat.c", cheat);
    desk.judge_anew("custom --cases t --show-answers --each cheat.c").success();
    desk.judge_anew("custom --cases t --each cheat.c").code(1);
    desk.shell("find bivalent-sources -name a.out").stdout("");
    desk.judge_anew("custom --cases t --isolate --each cheat.c").code(1);
    assert_eq!(desk.column("verdict"), json!(["compile_error"]));
    assert!(reason(&desk.results()[0]).starts_with("cheat.c:3"));

    for (name, source) in [
        ("a.c", "#include <stdio.h>\nint main() { puts(\"42\"); }"),
        ("a.rs", "fn main() { println!(\"42\") }"),
        ("a.go", "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(\"42\") }"),
        ("A.java", "class A { public static void main(String[] a) { System.out.print(42); } }"),
        ("a.py", "def solve(text):\n    return 2 * int(text)"),
        ("a.js", "console.log(42)"),
    ] {
        desk.write(&format!("all/{name}"), source);
    }
    desk.judge_anew("custom --cases t --isolate --time-limit 100 -j 2 --each all/*").success();
    desk.write("script", "#!/usr/bin/env python3\nprint(42)");
    desk.shell("chmod +x script").success();
    desk.judge_anew("custom --cases t --isolate --time-limit 100 -- ./script").success();
}

#[test]
fn where_no_sandbox_can_be_had_the_judge_refuses() {
    let desk = Desk::new("echo > started");
    desk.write_script("forbidden/bwrap", "echo 'bwrap: No permissions' >&2; exit 1");
    for (path, cause) in [("tmp", "needs bubblewrap"), ("forbidden", "No permissions")] {
        let line =
            format!("PATH=$PWD/{path} '{BIVALENT}' judge knights --isolate -- /bin/sh solver.sh");
        assert_has(&stderr(&desk.shell(&line).code(2)), cause);
        assert!(!desk.path("started").exists() && !desk.path("bivalent-runs").exists());
    }
}
