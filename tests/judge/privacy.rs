//! The user's files and secrets: none is lost, and none is shown to others.

use super::*;

const SECRET: &str = "made-up-0123456789-abcdefghijklmnopqrstuvwxyz";

#[test]
fn no_output_replaces_an_input_or_a_file_of_the_users() {
    let desk = Desk::with_case("", "4\n");
    desk.write("empty.sh", "");
    let setup = "ln -s t link; ln t/a.in hard; mkdir mine; echo notes | tee mine/a.out mine/a.err index.html";
    desk.shell(setup).success();
    desk.judge_anew("custom --cases t --keep edited -- echo 4").success();
    desk.write("edited/a.out", "better");
    desk.shell("cp run.jsonl run.html").success();
    let all_files = || stdout(&desk.shell("find . -type f -exec sha1sum {} + | sort"));
    let before = all_files();
    for (words, file) in [
        ("--out t/a.in", "t/a.in"),
        ("--out hard", "hard"),
        ("--out empty.sh", "empty.sh"),
        ("--keep link", "link/a.in"),
        ("--keep mine", "mine/a.out"),
        ("--keep edited", "edited/a.out"),
        ("--keep new --out new/a.err", "new/a.err"),
    ] {
        let assert = desk.run(&format!("judge custom --cases t {words} -- sh empty.sh")).code(2);
        assert_has(&stderr(&assert), &format!("cannot write {file}"));
    }
    for words in ["run.jsonl --html index.html", "run.html --html run.html"] {
        assert_has(&stderr(&desk.run(&format!("report {words}")).code(2)), "cannot write");
    }
    assert_eq!(all_files(), before);
    for _again in 0..2 {
        desk.run("report run.jsonl --html page.html").success();
    }
}

#[test]
fn a_shrunk_input_replaces_none_of_the_users_and_an_older_versions_folder_still_serves() {
    let desk = Desk::new("touch begun");
    desk.write("failure/open-shrunk.in", "mine");
    assert_has(&stderr(&desk.judge("trees --only open --shrink").code(2)), "open-shrunk.in");
    assert!(!desk.path("begun").exists());
    desk.shell("mkdir old; cd old; touch .bivalent-kept 0001.{in,out,err}").success();
    desk.judge_anew("knights --seeds 1 --keep old -- tr P .").success();
    assert!(desk.read("old/0001.out").starts_with("5\n"));
}

#[test]
fn working_folders_and_copies_are_for_their_owner_alone() {
    let desk = Desk::with_case("1", "1");
    desk.write("solver.sh", "find tmp -mindepth 1 -maxdepth 1 -perm /go=rwx >&2; cat");
    let line = format!(
        "umask 022; chmod 755 .; chmod 700 t; '{BIVALENT}' {}",
        judging("custom --cases t --keep kept")
    );
    desk.shell(&line).success();
    assert_eq!(desk.read("kept/a.err"), "");
    desk.shell("find kept bivalent-sources -type f -perm /go=rwx").success().stdout("");
}

#[test]
fn a_secret_reaches_nothing_that_is_stored_or_printed() {
    for words in [
        "-- env API_TOKEN=$S sh solver.sh",
        "-- env -u X MODE=fast ANYTHING=$S sh solver.sh",
        "-- env -S \"MODE=fast ANYTHING=$S\" sh solver.sh",
        "-- sh -c \"API_TOKEN='$S' sh solver.sh\"",
        "--each \"T=1 API_TOKEN=$S\" -- env -S {} sh solver.sh",
        "--each solver.sh --run \"sh=env API_TOKEN=$S sh {source}\"",
        "--checker \"env API_TOKEN=$S sh solver.sh {output}\" -- true",
    ] {
        let desk = Desk::with_case("", "4");
        desk.write("solver.sh", "s=$API_TOKEN$ANYTHING; echo $s; echo \"[DATA] s = $s\nwrong answer $s\" >&2; [ -z \"$1\" ]");
        let judge = format!(
            "S={SECRET}; b='{BIVALENT}'; \"$b\" judge custom --cases t -o run.jsonl --keep kept"
        );
        let line = format!(
            "{judge} {words} > said 2>&1; {judge} --json {words} > json 2>&1; \"$b\" init custom {words} 2> refusal
            \"$b\" report run.jsonl --html page.html && ! grep -r made-up . && ! find . | grep made-up"
        );
        desk.shell(&line).success();
        assert_has(&desk.read("json"), "\"reused\":1");
        let said = desk.read("said");
        let repeat = said.lines().last().unwrap();
        assert_has(&stderr(&desk.shell(repeat).failure()), "not set");
        let again = desk.shell(&format!("API_TOKEN={SECRET} ANYTHING={SECRET}; {repeat}"));
        assert_has(&stdout(&again.code(1)), "********");
        let changed = desk.shell(&format!("{} {words}", judge.replace(SECRET, "another-value")));
        assert_has(&stderr(&changed.code(2)), "cannot resume");
    }
}

#[test]
fn a_setting_stays_and_an_older_files_secret_reaches_no_page() {
    let desk = Desk::new("exit 1");
    let settings = "env TEMP=0.000012345 MODE=fast PYTHONPATH=some/long/path sh solver.sh";
    let summary = stdout(&desk.judge_anew(&format!("knights --seeds 1 -- {settings}")));
    assert_has(&summary.replace('\'', ""), settings);
    desk.judge_anew("knights --seeds 1 -- env DB=hunter2 sh solver.sh");
    assert!(desk.read("run.jsonl").contains("DB=") && !desk.read("run.jsonl").contains("hunter2"));
    let old = include_str!("../samples/run-1-knights.jsonl");
    desk.write("old.jsonl", old.replace("[\"./run\"]", "[\"env\",\"PIN=1234\",\"./run\"]"));
    let page = stdout(&desk.run("report old.jsonl --html").success());
    assert!(page.contains("PIN=") && !page.contains("PIN=1234"));
}
