//! `bivalent.toml` as people edit and save it.

use super::*;

#[test]
fn version_1_is_read_however_it_was_saved() {
    let expected = Desk::new().judged(&format!("judge {SAMPLE_FLAGS}"));
    assert_eq!(expected.1[0], r#""0006" "0.10" 0.1"#);
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', " \r\n\r\n").trim_end());
    let typed = SAMPLE
        .replace("time-limit", "Time_Limit")
        .replace("\"custom\"", "'Custom'")
        .replace("[\"in\"]", "'in'");
    for saved in [
        SAMPLE.into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
        format!("{typed}fail-fast = false\nonly = []").into_bytes(),
    ] {
        assert_eq!(Desk::with(saved).judged("run"), expected);
    }
}

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    for (old, new, message) in [
        (
            "time-limit",
            "timelimit",
            "line 9: there is no key `timelimit`. The nearest is `time-limit`",
        ),
        ("minimize", "minimise", "line 8: there is no key `minimise`. The nearest is `minimize`"),
        ("checker", "chekcer", "line 7: there is no key `chekcer`. The nearest is `checker`"),
        ("problem", "probelm", "line 3: there is no key `probelm`. The nearest is `problem`"),
        ("minimize", "shrink", "line 8: `shrink` does not apply to the problem custom"),
        ("version = 1", "version = '1'", "line 2: the version is a whole number"),
        ("version = 1", "", "it needs a line such as `version = 1`"),
        (
            "version = 1",
            "new = 1\nversion = 2",
            "line 3: format version 2, but this Bivalent reads 1",
        ),
        (
            "\"custom\"",
            "'ahc'",
            "line 3: `problem`: unknown variant `ahc`, expected one of `knights`",
        ),
        ("true", "'yes'", "line 8: `minimize` is true or false"),
        ("true", "true\nmaximize = true", "line 9: `maximize` cannot be used with `minimize`"),
        ("true", "true\nMinimize = false", "line 9: `minimize` is set twice"),
        ("90.5", "-1", "line 9: `time-limit`: expected a number of seconds above 0"),
        ("90.5", "[1, 2]", "line 9: `time-limit` takes one text or number"),
        ("\"all\"", "all", "line 10: string values must be quoted"),
        ("[2, 0.10]", "[0007]", "line 11: unexpected leading zero"),
        ("[2, 0.10]", "{ a = 1 }", "line 11: `each` takes a list"),
        ("[\"sh\", \"solver.sh\", \"{}\"]", "'sh solver.sh'", "line 12: no shell reads `command`"),
        ("jobs", "[judge]\njobs", "line 10: there is no key `judge`"),
    ] {
        let desk = Desk::with(SAMPLE.replace(old, new));
        assert_has(&desk.refusal("bivalent run"), &format!("error: bivalent.toml: {message}"));
        assert!(!desk.0.path().join("bivalent-runs").exists());
    }
    assert_has(&Desk::with(b"version = 1\n# \xe9").refusal("bivalent run"), "line 2: not UTF-8");
}
