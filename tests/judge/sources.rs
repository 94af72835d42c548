//! Sources that the judge builds by their suffixes.

use serde_json::json;

use super::*;

/// A desk with one case, whose answer is twice its input.
fn desk_with(sources: &[(&str, &str)]) -> Desk {
    let desk = Desk::new("");
    desk.write("tests/a.in", "21\n");
    desk.write("tests/a.out", "42\n");
    sources.iter().for_each(|(name, source)| desk.write(&format!("solutions/{name}"), source));
    desk
}

fn judge_all(desk: &Desk, flags: &str) -> Assert {
    desk.judge_anew(&format!(
        "custom --cases tests -j 2 --time-limit 100 {flags} --each solutions/*"
    ))
}

/// The source doubles 21, and names `boom` as it crashes on 0.
fn assert_builds_and_runs(name: &str, source: &str, first_error: &str) {
    let broken = format!("broken.{}", name.rsplit('.').next().unwrap());
    let desk = desk_with(&[(name, source), (&broken, "\n)(\n")]);
    desk.write("tests/b.in", "000\n");
    desk.write("tests/b.out", "0\n");
    judge_all(&desk, "--keep kept").code(1);
    let result = |program: &str, case: &str| {
        let program = format!("solutions/{program}");
        desk.results()
            .into_iter()
            .find(|it| it["program"] == *program && it["case"] == case)
            .unwrap()
    };
    assert_eq!(result(name, "a")["verdict"], "accepted", "{}", result(name, "a"));
    assert_eq!(result(name, "b")["verdict"], "crashed");
    assert_has(reason(&result(name, "b")), "boom");
    for case in ["a", "b"] {
        assert_eq!(result(&broken, case)["verdict"], "compile_error");
        assert_has(reason(&result(&broken, case)), first_error);
    }
    assert_has(&desk.read(&format!("kept/solutions%2F{broken}/a.err")), "broken");
    assert_eq!(desk.path("solutions").read_dir().unwrap().count(), 2);
}

#[test]
fn c() {
    let source = "#include <assert.h>\n#include <math.h>\n#include <stdio.h>
        int main() { int boom; scanf(\"%d\", &boom); assert(boom); printf(\"%g\", sqrt(4 * boom * boom)); }";
    assert_builds_and_runs("a b.c", source, "broken.c:2:1: error: ");
}

#[test]
fn cpp() {
    let source = "#include <cstdio>\nstruct boom {};
        int main() { int n; scanf(\"%d\", &n); if (!n) throw boom(); printf(\"%d\", 2 * n); }";
    assert_builds_and_runs("a.cpp", source, "broken.cpp:2:1: error: ");
}

#[test]
fn rust() {
    let source = r#"fn main() {
        let n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
        assert!(n > 0, "boom");
        println!("{}", 2 * n);
    }"#;
    assert_builds_and_runs("try 1.2.rs", source, "broken.rs:2:1: error: ");
}

#[test]
#[ignore = "needs Go"]
fn go() {
    let source = "package main\nimport \"fmt\"
        func main() { n := 0; fmt.Scan(&n); if n == 0 { panic(\"boom\") }; fmt.Println(2 * n) }";
    assert_builds_and_runs("a_test.go", source, "broken.go:2:1: ");
}

#[test]
fn java() {
    let source =
        "\u{feff}package contest; public class Doubler { public static void main(String[] words) {
        int n = new java.util.Scanner(System.in).nextInt();
        if (n == 0) throw new IllegalStateException(\"boom\");
        System.out.println(new String(\"é\".getBytes(), java.nio.charset.StandardCharsets.UTF_8)
            .equals(\"é\") ? 2 * n : 0); } }";
    assert_builds_and_runs("alice-1.java", source, "broken.java:2: error: ");
}

#[test]
fn python() {
    let source = "n = int(input())\nassert n, 'boom'\nprint(2 * n)";
    assert_builds_and_runs("a.py", source, "broken.py: SyntaxError: ");
}

#[test]
fn javascript() {
    let source = "const n = +require('fs').readFileSync(0, 'utf8');
        if (!n) throw new RangeError('boom');\nconsole.log(2 * n);";
    assert_builds_and_runs("a.js", source, "SyntaxError: ");
}

#[test]
fn a_python_file_may_only_define_solve() {
    let doubles = "def solve(input):\n    return str(2 * int(input))\n";
    let desk = desk_with(&[
        ("bare.py", doubles),
        (
            "demo.py",
            &format!("{doubles}print(solve('1'))\nif __name__ == '__main__':\n    exit(1)\n"),
        ),
        ("prints.py", "def solve(text):\n    print(2 * int(text))\n"),
        (
            "debugs.py",
            "import sys\nread = sys.stdin.read\nTWO = 2\ndef solve(text):\n    print('so')\n    return TWO * int(text)\n",
        ),
        ("script.py", "def solve(case):\n    print(2 * int(input()))\nsolve(1)\n"),
        (
            "both.py",
            &format!(
                "import sys\n{doubles}if __name__ == '__main__':\n    print(solve(sys.stdin.read()))\n"
            ),
        ),
        ("opens.py", "def solve(n):\n    return 2 * n\nprint(solve(int(open('in.txt').read())))\n"),
        ("unused.py", "def solve(n):\n    return 0\nprint(2 * int(input()))\n"),
        (
            "idle.py",
            &format!("import sys\n{doubles}def main():\n    print(solve(sys.stdin.read()))\n"),
        ),
        (
            "sample.py",
            &format!(
                "{doubles}if __name__ == '__main__':\n    print(solve(open('my.txt').read()))\n"
            ),
        ),
        (
            "device.py",
            "def solve(n):\n    return 2 * n\nprint(solve(int(open('/dev/stdin').read())))\n",
        ),
        (
            "thread.py",
            "import threading, time\ndef solve(n):\n    time.sleep(0.1)\n    print(n * int(input()))\n\
             threading.Thread(target=solve, args=[2]).start()\n",
        ),
    ]);
    assert_has(&stdout(&judge_all(&desk, "--input-file in.txt").success()), "12 of 12 programs");
}

#[test]
fn a_python_files_entry_can_be_stated() {
    let desk = desk_with(&[
        ("called.py", "import sys\nsys.stdin.read()\ndef solve(text):\n    return 42\n"),
        ("script.py", "def solve(n):\n    return n\nprint(solve(42))\n"),
    ]);
    for (entry, scores) in [("solve", [1, -1]), ("script", [-1, 1])] {
        let summary = stdout(&judge_all(&desk, &format!("--entry {entry}")).code(1));
        let score = |name| desk.result_for(name)["score"].clone();
        assert_eq!(["solutions/called.py", "solutions/script.py"].map(score), scores);
        assert_has(&summary, &format!("--entry {entry}"));
    }
}

#[test]
fn java_gets_its_heap_and_stack_from_the_limits() {
    let class = |body: &str| {
        format!(
            "class Other {{}} class Solver {{ static java.util.List<Object> kept = new java.util.ArrayList<>();
            static int down(int n) {{ return n == 0 ? 42 : Math.min(42, down(n - 1)); }}
            public static void main(String[] words) {{ {body} System.out.println(down(100000)); }} }}"
        )
    };
    let allocates = "for (int i = 0; i < 600; i++) { kept.add(new byte[1 << 19]);";
    let desk = desk_with(&[
        ("garbage.java", &class(&format!("{allocates} kept.clear(); }}"))),
        ("hoard.java", &class(&format!("{allocates} }}"))),
    ]);
    judge_all(&desk, "--memory-limit 160").code(1);
    assert_eq!(desk.result_for("solutions/garbage.java")["verdict"], "accepted");
    assert_eq!(desk.result_for("solutions/hoard.java")["verdict"], "memory_limit");
    desk.judge_anew(
        "custom --cases tests --memory-limit 20 --time-limit 100 -- java solutions/hoard.java",
    )
    .code(1);
    assert_has(reason(&desk.results()[0]), "-Xmx");
}

#[test]
fn a_languages_commands_can_be_replaced_and_each_source_is_built_once() {
    let desk =
        desk_with(&[("a.cc", "read n; echo $((2 * n))"), ("b.sh", "echo 41"), ("notes.md", "")]);
    desk.write("tests/b.in", "1\n");
    desk.write("tests/b.out", "2\n");
    desk.write("build.sh", "echo >> builds; sleep 0.2; cp $1 $2");
    let flags = "--build 'cpp=sh build.sh {source} {program}' --run 'cpp=sh {program}' --run '.sh=sh {source}'";
    let assert = judge_all(&desk, flags).code(1);
    assert_has(&stderr(&assert), "of no known language: solutions/notes.md");
    assert_has(&stdout(&assert), "Pass rate: 1 of 2");
    assert_eq!(desk.read("builds").len(), 1);
    desk.shell(stdout(&assert).lines().last().unwrap()).code(1);
    assert_eq!(desk.read("failure/solutions%2Fb.sh/b.out"), "41\n");
}

#[test]
fn a_missing_compiler_is_named_before_anything_runs() {
    let desk = desk_with(&[("a.sh", "touch started"), ("b.cpp", "")]);
    let assert = judge_all(&desk, "--run 'sh=sh {source}' --build 'cpp=no-such-compiler {source}'");
    assert_has(&stderr(&assert.code(2)), "solutions/b.cpp needs no-such-compiler");
    assert!(!desk.path("started").exists() && !desk.path("run.jsonl").exists());
}

#[test]
fn a_sanitizers_report_gives_its_summary() {
    let desk = desk_with(&[(
        "a.c",
        "#include <stdlib.h>\nint main() { char *a = malloc(1); return a[1]; }",
    )]);
    judge_all(&desk, "--build 'c=gcc -fsanitize=address -o {program} {source}'").code(1);
    assert_eq!(desk.column("verdict"), json!(["crashed"]));
    assert_has(reason(&desk.results()[0]), "AddressSanitizer: heap-buffer-overflow");
}

#[test]
fn a_python_script_that_reads_through_a_helper_is_left_alone() {
    let guarded = |import: &str, call: &str| {
        format!(
            "{import}\ndef solve(xs):\n    return 2 * xs[0]\nif __name__ == '__main__':\n    print({call})\n"
        )
    };
    let desk = desk_with(&[
        ("near.py", &guarded("import helper", "solve(helper.numbers())")),
        ("early.py", &guarded("from helper import numbers\nxs = numbers()", "solve(xs)")),
        ("far.py", &guarded("from installed import numbers", "solve(numbers())")),
    ]);
    for module in ["solutions/helper.py", "library/installed.py"] {
        desk.write(module, "def numbers():\n    return [int(input())]\n");
    }
    desk.shell(&format!(
        "PYTHONPATH=library '{BIVALENT}' judge custom --cases tests --time-limit 100 --each \
         solutions/{{near,early,far}}.py"
    ))
    .success();
}

#[test]
fn a_solve_that_the_judge_calls_has_all_of_python() {
    let pool = |method: &str| {
        format!(
            "import multiprocessing\ndef double(n):\n    return 2 * n\ndef solve(text):\n    \
             with multiprocessing.get_context('{method}').Pool(1) as pool:\n        \
             return pool.map(double, [int(text)])[0]\n"
        )
    };
    let desk = desk_with(&[
        ("fork.py", &pool("fork")),
        ("spawn.py", &pool("spawn")),
        ("bytes.py", "import sys\ndef solve(text):\n    sys.stdout.buffer.write(b'42')\n"),
        ("bound.py", "import sys\nwrite = sys.stdout.write\ndef solve(text):\n    write('42')\n"),
    ]);
    assert_has(&stdout(&judge_all(&desk, "").success()), "4 of 4 programs");
}

#[test]
fn java_finds_its_neighbours_and_its_main_and_has_room_for_one_large_array() {
    let desk = desk_with(&[
        (
            "app/Main.java",
            "package app; public class Main { public static void main(String[] words) {
            System.out.println(Helper.twice(21)); } }",
        ),
        (
            "app/Helper.java",
            "package app; class Helper { static int twice(int n) { return 2 * n; }
            public static void main(String[] words) {} }",
        ),
        (
            "field.java",
            "class A { static long main = 1L << 40; } class B { static void main(int n) {} }
            class C { public static void main(String[] words) {
            System.out.println(new byte[175 << 20].length > 0 ? 42 : 0); } }",
        ),
    ]);
    // Classes that the user has built by hand are not the ones that will run.
    desk.shell("javac -d . solutions/app/Helper.java").success();
    // The heap is 206 MB, and two thirds of it would not hold the array.
    let flags =
        "--memory-limit 288 --time-limit 100 --each solutions/app/Main.java solutions/field.java";
    desk.judge_anew(&format!("custom --cases tests -j 2 {flags}")).success();
}

#[test]
fn go_is_told_the_memory_limit() {
    let result = result_of("echo $GOMEMLIMIT >&2; exit 1", "--memory-limit 256");
    assert_eq!(reason(&result), "exit status 1: 224MiB");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_full_disk_is_no_compile_error() {
    let desk = desk_with(&[("a.c", "#error No space left on device")]);
    judge_all(&desk, "").code(1);
    desk.write("solutions/a.c", "char large[2 << 20] = {1}; int main() { return large[1]; }");
    let line = format!(
        "bwrap --dev-bind / / --size 1048576 --tmpfs $PWD/tmp '{BIVALENT}' judge custom \
             --cases tests -o full.jsonl --each solutions/a.c"
    );
    assert_has(&stderr(&desk.shell(&line).code(2)), "No space left on device");
    assert!(!desk.path("full.jsonl").exists());
}

#[test]
fn an_interrupted_build_leaves_nothing() {
    let desk = desk_with(&[("a.c", "")]);
    desk.write_script("cc", "mktemp > made; sleep 600");
    let mut judge = desk.command(BIVALENT);
    judge.args("judge custom --cases tests --build c=./cc --each solutions/a.c".split(' '));
    let mut judge = judge.stderr(Stdio::null()).spawn().unwrap();
    eventually(|| !desk.read("made").is_empty());
    desk.shell(&format!("kill -INT {}", judge.id())).success();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    eventually(|| desk.path("tmp").read_dir().unwrap().count() == 0);
}
