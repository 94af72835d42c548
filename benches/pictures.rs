//! Times `bivalent trees draw` on 3000 x 3000 cases, files to file: `cargo bench --bench pictures`.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Instant;

const TARGET_SECONDS: f64 = 2.0;
const RUNS: usize = 3;
const CASES: [&str; 4] = [
    "random --density 0.1 --only possible",
    "random --density 0.4 --only possible",
    "random --density 0.4 --only impossible",
    "spiral --only possible",
];

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| File::create(folder.path().join(name)).unwrap();
    let trees = |words: &str, output: Stdio| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bivalent"));
        command.current_dir(&folder).arg("trees").args(words.split(' ')).stdout(output);
        let start = Instant::now();
        assert!(command.status().unwrap().success(), "{command:?} failed");
        start.elapsed().as_secs_f64()
    };
    println!("The slowest of {RUNS} runs; the target is {TARGET_SECONDS} s.");
    for case in CASES {
        trees(&format!("generate {case} --cases 1 --size 3000x3000"), file("input").into());
        trees("solve input", file("output").into());
        let draw = |_| trees("draw input output -o picture.png", Stdio::null());
        let seconds = (0..RUNS).map(draw).fold(0.0, f64::max);
        let megabytes = fs::metadata(folder.path().join("picture.png")).unwrap().len() as f64 / 1e6;
        println!("{case:<40} {seconds:5.2} s {megabytes:5.1} MB");
    }
}
