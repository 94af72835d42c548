//! Knights solutions in the contest's own form: a class with no `main`.

use super::*;

/// The eight knights round the middle of a 3 x 3 board are a valid answer.
const RING: &str = r#""KKK", "K.K", "KKK""#;

fn judged(files: &[(&str, &str)], flags: &str) -> (Desk, String) {
    let desk = Desk::new("");
    desk.write("board.txt", "3\n...\n.P.\n...\n");
    files
        .iter()
        .for_each(|(name, text)| desk.write(&format!("s/{name}"), text.replace("RING", RING)));
    let line = format!("knights --cases board.txt --time-limit 100 --keep kept --each s/* {flags}");
    let summary = stdout(&desk.judge_anew(&line));
    (desk, summary)
}

const CPP: &str = r#"#include <cstdio>
#include <string>
#include <vector>
#define int long long
static const bool early = puts("3\n...\n...\n...") && fflush(stdout);
struct KnightsAndPawns {
    std::vector<std::string> placeKnights(std::vector<std::string>& board) {
        printf("%s\n", board.at(1).c_str());
        return {RING};
    }
};
"#;

#[test]
fn a_class_is_called_in_each_language_and_what_it_prints_is_no_answer() {
    let java = r#"package mine; class KnightsAndPawns {
        static { System.out.println("3\n...\n...\n..."); }
        String[] placeKnights(String[] board) { System.out.println(board[1]); return new String[] {RING}; } }"#;
    let python = "import os\nos.write(1, b'3\\n...\\n...\\n...\\n')\ndef solve(board): return RING
class KnightsAndPawns:\n    def placeKnights(self, board):\n        print(board[1])\n        return solve(board)";
    let local = format!("{CPP}#ifdef LOCAL\nsigned main() {{}}\n#endif\n");
    let files = [("a.cpp", CPP), ("local.cc", &local), ("v2.java", java), ("a.py", python)];
    let (desk, summary) = judged(&files, "");
    for (name, _) in files {
        assert_eq!(desk.result_for(&format!("s/{name}"))["score"], 8, "{summary}");
        assert_eq!(desk.read(&format!("kept/s%2F{name}/board.err")), "3\n...\n...\n...\n.P.\n");
    }
    assert!(!summary.contains("contest's limit"), "{summary}");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_class_is_called_in_a_sandbox() {
    let python = "class KnightsAndPawns:\n    def placeKnights(self, board): return RING";
    let (desk, _) = judged(&[("a.cpp", CPP), ("a.py", python)], "--isolate");
    assert_eq!(desk.column("score"), serde_json::json!([8, 8]));
}

#[test]
fn a_main_of_its_own_runs_and_a_fault_is_told_in_the_contestants_terms() {
    let cpp = format!("{CPP}signed main() {{}}");
    let java = r#"public class KnightsAndPawns { String[] placeKnights(String[] b) { throw new Error("mine"); } }"#;
    let python = "class KnightsAndPawns: pass\nprint(open(0).read().replace('P', '.'))";
    let files = [
        ("own.cpp", &*cpp),
        ("own.py", python),
        ("throws.java", java),
        ("typo.cpp", "class KnightsAndPawns {\n oops };"),
    ];
    let (desk, _) = judged(&files, "");
    assert_eq!(["s/own.cpp", "s/own.py"].map(|name| desk.result_for(name)["score"].take()), [0, 0]);
    assert_has(reason(&desk.result_for("s/throws.java")), "java.lang.Error: mine");
    assert!(reason(&desk.result_for("s/typo.cpp")).starts_with("s/typo.cpp:2:"));
}

#[test]
fn the_summary_names_code_that_is_too_large_for_the_contest() {
    let main = "#include <stdio.h>\n#include \"../pad.h\"\nchar table[3 << 19] = {1};
        int main() { puts(\"3\\n...\\n...\\n...\"); }";
    let (_, summary) = judged(&[("a.c", main), ("../pad.h", &" ".repeat(1 << 20))], "");
    assert_has(&summary, "1 accepted");
    assert_has(&summary, "The source of s/a.c has 1.01 MB, past the contest's limit of 1 MB.");
    assert_has(&summary, "The binary of s/a.c has 1.5");
}

#[test]
fn the_page_shows_the_boards_that_are_furthest_from_their_records() {
    // Seeds 6 to 8 get their records, and the others no knights.
    let desk = Desk::new(&format!(
        "echo >> starts; seed=$(wc -l < starts)
        case $seed in [678]) '{BIVALENT}' knights record --seed $seed ;; 9) tr .P K. ;; *) {ANSWER} ;; esac"
    ));
    desk.judge("knights --seeds 1-9").code(1);
    let stored = desk.results().into_iter().filter(|result| result["placement"].is_array());
    assert_eq!(Vec::from_iter(stored.map(|mut result| result["case"].take())), [1, 2, 3, 4, 9]);
    let page = stdout(&desk.run("report run.jsonl --html").success());
    let captions = page.split("<figcaption>Seed ").skip(1).map(|rest| &rest[..5]);
    assert_eq!(Vec::from_iter(captions), ["9: wr", "1: 0 ", "2: 0 ", "3: 0 "]);
    assert_has(&page, "Seed 1: 0 knights; the record has 15");
}
