//! Measures the proofs against their targets: `cargo bench --bench proof -- PART SCORES [PEER...]`.
//!
//! `SCORES` has the columns `seed`, `height`, `width`, `p`, `record` and a peer's `bound`. The parts:
//!
//! - `quick`: the seeds that the peer proves, with `--time 1`, each beside the command `PEER`. That
//!   reads a board, prints a placement, and prints `bound = N` on standard error.
//! - `default`: how many seeds are proved in the default time.
//! - `prove`: the bounds of `--prove`.
//!
//! Every part fails if a bound is below a record.

use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use bivalent::knights::generate;

struct Seed {
    seed: i64,
    density: f64,
    record: u64,
    peer_bound: u64,
}

struct Outcome {
    knights: u64,
    bound: u64,
    seconds: f64,
}

fn read_scores(path: &str) -> Vec<Seed> {
    let text = std::fs::read_to_string(path).unwrap();
    let rows = text.lines().filter(|line| line.starts_with(|first: char| first.is_ascii_digit()));
    rows.map(|row| {
        let fields: Vec<f64> = row.split('\t').map(|field| field.parse().unwrap()).collect();
        let (record, peer_bound) = (fields[4] as u64, fields[5] as u64);
        Seed { seed: fields[0] as i64, density: fields[3], record, peer_bound }
    })
    .collect()
}

/// Feeds the seed's board to a process, and times it from its start to its end.
fn run(command: &mut Command, seed: &Seed) -> (Output, f64) {
    let board = generate(seed.seed).unwrap().board.to_string();
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let began = Instant::now();
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(board.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{command:?} failed: {output:?}");
    (output, began.elapsed().as_secs_f64())
}

fn solve(seed: &Seed, flags: &[&str]) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bivalent"));
    let (output, seconds) = run(command.args(["knights", "solve", "--json"]).args(flags), seed);
    let json: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let [knights, bound] = ["knights", "bound"].map(|field| json[field].as_u64().unwrap());
    let Seed { seed, density, record, peer_bound } = *seed;
    println!(
        "{seed:4} {density:6.4} {record:6} {peer_bound:10} {knights:7} {bound:5} {seconds:7.3}"
    );
    assert!(bound >= record, "the bound of seed {seed} is false");
    Outcome { knights, bound, seconds }
}

fn quick(seeds: &[Seed], peer: &[String]) {
    let (mut ours, mut theirs, mut slowest, mut slowest_dense) = (0.0, 0.0, 0.0f64, 0.0f64);
    let (mut tried, mut proved, mut peer_proved) = (0, 0, 0);
    for seed in seeds.iter().filter(|seed| seed.peer_bound == seed.record || seed.density >= 0.35) {
        let Outcome { knights, bound, seconds } = solve(seed, &["--time", "1"]);
        (tried, proved) = (tried + 1, proved + usize::from(knights == bound));
        (ours, slowest) = (ours + seconds, slowest.max(seconds));
        if seed.density >= 0.35 {
            slowest_dense = slowest_dense.max(seconds);
        }
        if let [program, arguments @ ..] = peer {
            let (output, seconds) = run(Command::new(program).args(arguments), seed);
            let claim = format!("bound = {}", seed.record);
            peer_proved += usize::from(String::from_utf8_lossy(&output.stderr).trim() == claim);
            theirs += seconds;
        }
    }
    println!(
        "proved {proved} of {tried} in {ours:.3} s, the slowest in {slowest:.3} s (target: all, 1 s each)"
    );
    println!("the slowest with p >= 0.35: {:.1} ms (target: 50)", slowest_dense * 1e3);
    if !peer.is_empty() {
        let ratio = theirs / ours;
        println!(
            "the peer bounds {peer_proved} at the record in {theirs:.1} s: {ratio:.0} times as long (target: 20)"
        );
    }
}

fn tally(seeds: &[Seed], flags: &[&str]) {
    let outcomes: Vec<_> = seeds.iter().map(|seed| (seed, solve(seed, flags))).collect();
    let open: Vec<_> = outcomes.iter().filter(|(_, ours)| ours.knights < ours.bound).collect();
    println!("proved {} of {} (target: 53 of 100)", seeds.len() - open.len(), seeds.len());
    let those = |is_one: fn(&Seed, &Outcome) -> bool| -> Vec<i64> {
        open.iter().filter(|(seed, ours)| is_one(seed, ours)).map(|(seed, _)| seed.seed).collect()
    };
    println!("unproved with p >= 0.28: {:?} (aim: none)", those(|seed, _| seed.density >= 0.28));
    let looser = those(|seed, ours| ours.bound > seed.peer_bound);
    println!("looser than the peer: {looser:?} (target with --prove: none)");
    let excess = open.iter().map(|(seed, ours)| ours.bound as f64 / seed.record as f64 - 1.0);
    let mean = 100.0 * excess.sum::<f64>() / open.len() as f64;
    println!("unproved bounds are {mean:.1}% above the record on average (aim with --prove: 10%)");
}

fn main() {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [part, scores, peer @ ..] = &arguments[..] else {
        return println!(
            "usage: cargo bench --bench proof -- quick|default|prove SCORES [PEER...]"
        );
    };
    let seeds = read_scores(scores);
    println!("seed      p record peer_bound knights bound seconds");
    match part.as_str() {
        "quick" => quick(&seeds, peer),
        "default" => tally(&seeds, &[]),
        "prove" => tally(&seeds, &["--prove"]),
        _ => panic!("the parts are quick, default and prove"),
    }
}
