//! Paired experiments on the search's parameters.
//!
//! ```text
//! cargo run --release -p bivalent-knights --features tuning --example tune -- \
//!     EFFORT SEED,SEED,... TRIAL...
//! ```
//!
//! `SEED:SIZE:DENSITY` stands for a board of that size, such as `60` or `40x80`, and density. A name
//! that ends in `.txt` is a file with a board.
//!
//! A trial is a list of changes to the table in `src/tuning.rs`, such as
//! `drift_price=5,threads=2`; the empty one is the default. Each trial solves the same boards with
//! the same effort. It prints its contest score against the first trial, with a 95% confidence
//! interval, the seconds that a board took, and the knights on each board. With `prove=true` in
//! every trial, the figures are those of the bounds, so that lower is better.

use std::error::Error;
use std::time::Instant;

use bivalent_knights::{Options, Solution, retune, solve};
use bivalent_rules::knights::{Board, Recipe, generate};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [effort, seeds, trials @ ..] = &arguments[..] else {
        return Err("expected EFFORT SEED,SEED,... TRIAL...".into());
    };
    let mut boards = Vec::new();
    for seed in seeds.split(',') {
        boards.push(board(seed)?);
    }
    let mut first = None;
    for trial in trials {
        let began = Instant::now();
        let knights = run(trial, &boards, effort.parse()?)?;
        let seconds = began.elapsed().as_secs_f64() / boards.len() as f64;
        let first = first.get_or_insert(knights.clone());
        let (score, margin) = compare(&knights, first);
        println!("{score:9.0} ± {margin:5.0}  {seconds:.2} s  {trial}  {knights:?}");
    }
    Ok(())
}

fn board(name: &str) -> Result<Board, Box<dyn Error>> {
    let recipe = match name.split(':').collect::<Vec<_>>()[..] {
        [path] if path.ends_with(".txt") => return Ok(Board::read(std::fs::File::open(path)?)?),
        [seed] => Recipe::new(seed.parse()?),
        [seed, side, density] => {
            let (height, width) = side.split_once('x').unwrap_or((side, side));
            Recipe::new(seed.parse()?)
                .size(height.parse()?, width.parse()?)
                .density(density.parse()?)
        }
        _ => return Err("expected SEED or SEED:SIZE:DENSITY".into()),
    };
    Ok(generate(recipe)?.board)
}

fn run(trial: &str, boards: &[Board], mut effort: u64) -> Result<Vec<usize>, Box<dyn Error>> {
    let (mut changes, mut rng, mut threads, mut prove) = (Vec::new(), 1, 1, false);
    for change in trial.split(',').filter(|change| !change.is_empty()) {
        match change.split_once('=').ok_or("expected NAME=VALUE")? {
            ("rng", value) => rng = value.parse()?,
            ("threads", value) => threads = value.parse()?,
            ("prove", value) => prove = value.parse()?,
            ("effort", value) => effort = value.parse()?,
            (name, value) => changes.push((name, value.parse()?)),
        }
    }
    retune(&changes)?;
    let options = || Options::new().effort(effort).rng(rng).threads(threads).prove(prove);
    let figure = |solution: Solution| if prove { solution.bound } else { solution.knights };
    boards.iter().map(|board| Ok(figure(solve(board, options())?))).collect()
}

/// The mean squared ratio in millionths, and half the width of its confidence interval.
fn compare(knights: &[usize], reference: &[usize]) -> (f64, f64) {
    let score = |(&ours, &theirs): (&usize, &usize)| 1e6 * (ours as f64 / theirs as f64).powi(2);
    let scores: Vec<f64> = knights.iter().zip(reference).map(score).collect();
    let count = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / count;
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, 2.0 * (variance / count).sqrt())
}
