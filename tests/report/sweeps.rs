//! The grid of a sweep over several parameters.

use super::*;

/// One file, in which each point of the sweep has these scores on seeds from 1.
fn sweep(points: &[(&str, &[f64])]) -> String {
    let each = Vec::from_iter(points.iter().map(|(point, _)| point));
    let header = json!({ "problem": "custom", "each": each, "each_is_value": true, "cases": 2 });
    let results = points.iter().map(|(point, scores)| {
        let run = knights(scores)
            .replace("\"case\":", &format!("\"program\":{},\"case\":", json!(point)));
        run.split_once('\n').unwrap().1.to_owned()
    });
    run_of(header, &[]) + &results.collect::<String>()
}

#[test]
fn a_grid_has_its_numbers_in_order_and_shows_failures_and_gaps() {
    let run = sweep(&[
        ("T=10 C=0.9", &[10.0, 10.0]),
        ("T=10,C=0.5", &[5.0, -1.0]),
        ("T=9 C=0.9", &[8.0, 8.0]),
        ("T=9 C=0.5", &[4.0, 6.0]),
        ("T=100 C=0.9", &[1.0, 1.0]),
        ("T=100 C=0.5", &[9.0]),
    ]);
    let expected = "
Score by T and C, * best
T                 C=0.5       C=0.9
9               500,000     800,000
10   (1 failed) 250,000  *1,000,000
100                   -     100,000
";
    let files = [("s", &*run)];
    assert_has(&printed(&files, "s"), expected);
    assert_eq!(fields(&files, "s")["runs"][1]["parameters"], json!({ "T": "10", "C": "0.5" }));
    assert_has(&printed(&files, "s s"), "Score by T and C in s, * best");
}

#[test]
fn further_parameters_go_down_the_side() {
    let points = ["m=fast a=1 b=1", "m=fast a=1 b=2", "m=deep a=2 b=1", "m=deep a=2 b=2"];
    let run = sweep(&points.map(|point| (point, &[1.0, 1.0][..])));
    let expected = "
Score by m, a and b
m     a        b=1        b=2
fast  1  1,000,000  1,000,000
deep  2  1,000,000  1,000,000
";
    assert_has(&printed(&[("s", &run)], "s"), expected);
}

#[test]
fn one_parameter_or_scattered_points_make_no_grid() {
    for points in [
        ["a=1", "a=2", "a=3", "a=4", "a=5"],
        ["a=1 b=1", "a=2 b=2", "a=3 b=3", "a=4 b=4", "a=5 b=5"],
    ] {
        let run = sweep(&points.map(|point| (point, &[1.0, 1.0][..])));
        assert!(!printed(&[("s", &run)], "s").contains("Score by"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_manuals_form_gives_a_solver_its_parameters() {
    let folder = tempfile::tempdir().unwrap();
    let line = r#"
        "$0" judge custom --own-score --seeds 1-2 --generator 'echo {seed}' --each T={1,2}' 'C={3,5} \
            -- env -S {} sh -c 'echo "Score = $((T * C))" >&2' && "$0" report"#;
    let mut bash = assert_cmd::Command::new("bash");
    let ended = bash
        .current_dir(&folder)
        .args(["-c", line, env!("CARGO_BIN_EXE_bivalent")])
        .assert()
        .success();
    let grid = "T      C=3         C=5\n1  300,000     500,000\n2  600,000  *1,000,000\n";
    assert_has(&String::from_utf8_lossy(&ended.get_output().stdout), grid);
}
