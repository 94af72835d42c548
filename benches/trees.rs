//! Measures `bivalent trees` against its targets, on Linux: `cargo bench --bench trees`.
//!
//! Any further arguments are folders of `NAME.in` and `NAME.out`, to be solved and checked.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const FULL: &str = "--size 3000x3000";
/// Each input's name, its arguments to `generate`, and the target as a multiple of `dd`.
const TARGETS: [(&str, &str, f64); 4] = [
    ("10% rocks", "random --density 0.1", 1.5),
    ("40% rocks", "random --density 0.4", 2.0),
    ("corridor across", "across", 4.0),
    ("corridor down", "down", 4.0),
];
const FAMILIES: [&str; 7] = ["open", "random", "dead-ends", "rings", "across", "down", "spiral"];

fn trees(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bivalent"));
    command.arg("trees").args(words.split(' '));
    command
}

/// The milliseconds that a command takes to write a new file.
fn time(command: &mut Command, output: &Path) -> f64 {
    let _ = fs::remove_file(output);
    command.stdout(File::create(output).unwrap());
    let start = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?} failed");
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn median_time(runs: usize, command: &mut Command, output: &Path) -> f64 {
    median((0..runs).map(|_| time(command, output)).collect())
}

/// The solver's peak resident memory, read while it waits for the end of its input.
fn peak_megabytes(input: &Path, output_bytes: u64) -> f64 {
    let mut solver = trees("solve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut feed, answers) = (solver.stdin.take().unwrap(), solver.stdout.take().unwrap());
    std::thread::scope(|scope| {
        scope.spawn(|| io::copy(&mut File::open(input).unwrap(), &mut feed).unwrap());
        io::copy(&mut answers.take(output_bytes), &mut io::sink()).unwrap();
    });
    let status = fs::read_to_string(format!("/proc/{}/status", solver.id())).unwrap();
    drop(feed);
    assert!(solver.wait().unwrap().success());
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    peak.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0 / 1e6
}

fn beside_a_copy(input: &Path, output: &Path, log: &Path) {
    println!("Twenty possible 3000 x 3000 cases, file to file; medians of 11 runs by turns");
    println!(
        "{:16} {:>8} {:>8} {:>6} {:>7} {:>8}",
        "", "dd ms", "solve ms", "ratio", "target", "peak MB"
    );
    for (name, family, target) in TARGETS {
        time(&mut trees(&format!("generate {family} {FULL} --cases 20 --only possible")), input);
        File::open(input).unwrap().sync_all().unwrap();
        let (mut copies, mut solves) = (Vec::new(), Vec::new());
        for _ in 0..11 {
            let mut dd = Command::new("dd");
            dd.args(["bs=256K", "status=none"]).stdin(File::open(input).unwrap());
            copies.push(time(&mut dd, output));
            solves.push(time(trees("solve").arg(input), output));
        }
        time(trees("check").args([input, output]), log);
        let (copy, solve) = (median(copies), median(solves));
        let (ratio, peak) = (solve / copy, peak_megabytes(input, output.metadata().unwrap().len()));
        println!("{name:16} {copy:8.1} {solve:8.1} {ratio:6.2} {target:7.1} {peak:8.1}");
    }
}

fn by_family(input: &Path, output: &Path, log: &Path) {
    println!("\nMilliseconds to solve two cases at 9 and 90 million cells, and to check one at 9");
    println!(
        "{:16} {:>8} {:>8} {:>6} {:>9} {:>11}",
        "", "3000", "9487", "ratio", "Possible", "Impossible"
    );
    for family in FAMILIES {
        let [small, large] = [FULL, "--size 9487x9487"].map(|size| {
            time(&mut trees(&format!("generate {family} {size} --cases 2 --only possible")), input);
            median_time(5, trees("solve").arg(input), output)
        });
        let [possible, impossible] = ["possible", "impossible"].map(|verdict| {
            time(
                &mut trees(&format!("generate {family} {FULL} --cases 1 --only {verdict}")),
                input,
            );
            time(trees("solve").arg(input), output);
            median_time(3, trees("check").args([input, output, output]).stderr(Stdio::null()), log)
        });
        let ratio = large / small;
        println!(
            "{family:16} {small:8.1} {large:8.1} {ratio:6.1} {possible:9.1} {impossible:11.1}"
        );
    }
}

/// The check takes the folder's answer as the jury's, so it must accept both.
fn data_set(folder: &str, output: &Path, log: &Path) {
    println!("\n{folder}");
    let mut inputs: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    inputs.sort();
    for input in inputs.iter().filter(|path| path.extension().is_some_and(|it| it == "in")) {
        time(trees("solve").arg(input), output);
        time(trees("check").args([input, output, &input.with_extension("out")]), log);
        print!("{}: {}", input.file_name().unwrap().display(), fs::read_to_string(log).unwrap());
    }
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let [input, output, log] = ["input", "output", "log"].map(|name| scratch.path().join(name));
    beside_a_copy(&input, &output, &log);
    by_family(&input, &output, &log);
    for folder in std::env::args().skip(1).filter(|word| word != "--bench") {
        data_set(&folder, &output, &log);
    }
}
