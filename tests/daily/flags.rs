//! The way of a flag from `init` or `run` to the judge.

use super::*;

#[test]
fn run_judges_as_the_flags_of_init_would() {
    for flags in [
        SAMPLE_FLAGS,
        "knights --seeds=2,1 --fail-fast --stack-limit 8 -j 1 -- tr P .",
        // Words that TOML, a shell or clap might take for something else.
        r#"custom --seeds=-1 --own-score --allow-zero --time-limit 1e2 --each 007 +1 1_0 -3 1_0.5 inf --each=--x -- \
            sh -c 'echo Score = 1 >&2' {} {seed} '' -- "it's \"\\" $'a\nb\e' true 1979-05-27 ' 1' '1 # é'"#,
    ] {
        let desk = Desk::new();
        desk.shell(&format!("bivalent init {flags}")).success().stdout("");
        assert_eq!(desk.judged("run"), desk.judged(&format!("judge {flags}")), "{flags}");
    }
}

#[test]
fn init_writes_long_names_and_overwrites_nothing() {
    let desk = Desk::new();
    assert_has(&desk.refusal("bivalent init custom --jobs 0"), "--jobs");
    desk.shell(
        "bivalent init custom --cases in --minimize --time-limit 2 -j all -m once --each main.cpp",
    )
    .success();
    let text = desk.read("bivalent.toml");
    let keys =
        Vec::from_iter(text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')));
    let expected = "version = 1\nproblem = \"custom\"\ncases = [\"in\"]\nminimize = true\n\
        time-limit = 2\njobs = \"all\"\neach = [\"main.cpp\"]";
    assert_eq!(keys.join("\n"), expected);
    assert_has(&desk.refusal("bivalent init knights"), "bivalent.toml is here already");
    assert_eq!(desk.read("bivalent.toml"), text);
    desk.refusal("ln -sf elsewhere bivalent.toml; bivalent init knights");
    assert!(!desk.0.path().join("elsewhere").exists());
}

#[test]
fn a_flag_given_to_run_wins() {
    let desk = Desk::with(SAMPLE);
    for (given, old, new) in [
        ("--time-limit 80", "90.5", "80"),
        ("--each 3", "2 0.10", "3"),
        ("--only 0007", "--jobs", "--only 0007 --jobs"),
        ("--maximize", "--minimize", ""),
        ("--without minimize", "--minimize", ""),
        (
            "--generator 'echo {seed}' --seeds 4",
            "--cases in",
            "--generator 'echo {seed}' --seeds 4",
        ),
        ("-- sh solver.sh 1{}", "sh {}", "sh 1{}"),
        ("-- sh solver.sh", "--each 2 0.10 -- sh solver.sh {}", "-- sh solver.sh"),
    ] {
        let flags = SAMPLE_FLAGS.replace(old, new);
        assert_eq!(
            desk.judged(&format!("run {given}")),
            desk.judged(&format!("judge {flags}")),
            "{given}"
        );
    }
    let ended = desk.shell("bivalent run --maximize").success();
    assert_has(&String::from_utf8_lossy(&ended.get_output().stderr), "Leaving out `minimize`");
    assert_has(&desk.refusal("bivalent run --without minimise"), "no key `minimise`");
    assert_has(&desk.refusal("bivalent run --shrink"), "--shrink does not apply to custom");
    assert_has(&desk.refusal("bivalent run --jobs 0"), "invalid value '0' for '--jobs");
    assert_has(&desk.refusal("bivalent run --minimize --maximize"), "cannot be used with");

    let desk = Desk::with(
        "version = 1\nproblem = 'knights'\nseeds = 1\nrun = 'sh=sh {source}'\neach = 'solver.sh'",
    );
    desk.shell("bivalent run").code(1);
    desk.shell("bivalent run -- tr P .").success();
    desk.write("bivalent.toml", "version = 1\nproblem = 'knights'\nseeds = 1\ncommand = 'false'");
    desk.shell("echo 'tr P .' >good.sh; bivalent run --each good.sh --run 'sh=sh {source}'")
        .success();
}

#[test]
fn init_and_run_offer_every_flag_of_the_judge() {
    let desk = Desk::new();
    let flags = |words: &str| {
        let ended = desk.shell(&format!("bivalent {words} --help")).success();
        let help = String::from_utf8(ended.get_output().stdout.clone()).unwrap();
        let flag =
            |line: &str| Some(line.get(6..)?.strip_prefix("--")?.split(' ').next()?.to_owned());
        std::collections::BTreeSet::from_iter(help.lines().filter_map(flag))
    };
    for problem in ["knights", "trees", "custom"] {
        let judge = flags(&format!("judge {problem}"));
        assert!(judge.contains("fail-fast") && judge.is_subset(&flags("run")));
        let init = flags(&format!("init {problem}"));
        assert_eq!(Vec::from_iter(init.symmetric_difference(&judge)), ["starter"]);
    }
}
