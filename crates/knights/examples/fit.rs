//! Fits rows of the table in `src/tuning.rs` by simultaneous perturbation (Spall, 1992).
//!
//! ```text
//! cargo run --release -p bivalent-knights --features tuning --example fit -- \
//!     EFFORT STEPS RATE DENSITY-DENSITY NAME,... [NAME=VALUE,...]
//! ```
//!
//! Each step solves one new board twice, with every named row moved by a part of its range, at random
//! up or down, and then the other way. The last argument changes the table to begin with. It prints
//! the mean of the later steps, as a trial for the `tune` example.

use std::error::Error;
use std::hash::{BuildHasher, RandomState};

use bivalent_knights::{Options, Row, retune, rows, solve};
use bivalent_rules::knights::{Recipe, generate};

/// A lucky run counts as no more than this gain, in percent.
const CLIP: f64 = 1.0;
/// A row is moved by this share of its range.
const SPREAD: f64 = 0.08;

struct Parameter {
    row: Row,
    sums: [f64; 2],
}

impl Parameter {
    /// A row that is always positive moves by a factor.
    fn moved(&self, end: usize, spreads: f64) -> f64 {
        let (least, most) = self.row.range.clone().into_inner();
        let (value, by) = (self.row.ends[end], SPREAD * spreads);
        let moved =
            if least > 0.0 { value * (most / least).powf(by) } else { value + (most - least) * by };
        moved.clamp(least, most)
    }

    fn name_of(&self, end: usize) -> String {
        format!("{}.{}", ["open", "crowded"][end], self.row.name)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [effort, steps, rate, densities, names, base @ ..] = &arguments[..] else {
        return Err("expected EFFORT STEPS RATE DENSITY-DENSITY NAME,...".into());
    };
    let (effort, steps, rate): (u64, u32, f64) = (effort.parse()?, steps.parse()?, rate.parse()?);
    let (sparsest, densest) = densities.split_once('-').ok_or("expected DENSITY-DENSITY")?;
    let (sparsest, densest): (f64, f64) = (sparsest.parse()?, densest.parse()?);
    let mut fixed = Vec::new();
    for change in base.iter().flat_map(|base| base.split(',')) {
        let (name, value) = change.split_once('=').ok_or("expected NAME=VALUE")?;
        fixed.push((name.to_owned(), value.parse()?));
    }
    apply(&fixed)?;
    let mut parameters = Vec::new();
    for name in names.split(',') {
        let row = rows().into_iter().find(|row| row.name == name);
        let row = row.ok_or(format!("no row is called {name}"))?;
        parameters.push(Parameter { row, sums: [0.0; 2] });
    }

    let dice = RandomState::new();
    for step in 0..steps {
        let roll = |die: usize, sides: u64| dice.hash_one((step, die)) % sides;
        // Most of what a search can lose is on boards with few pawns.
        let density = sparsest + (densest - sparsest) * (roll(0, 1000) as f64 / 1000.0).powi(2);
        let side = |die| 30 + roll(die, 71) as usize;
        let recipe =
            Recipe::new(2001 + roll(1, 3000) as i64).size(side(2), side(3)).density(density);
        let board = generate(recipe)?.board;
        let sign = |index: usize| 2.0 * roll(4 + index, 2) as f64 - 1.0;
        let knights = |way: f64| -> Result<f64, Box<dyn Error>> {
            let mut changes = fixed.clone();
            for (index, parameter) in parameters.iter().enumerate() {
                let moved = |end| (parameter.name_of(end), parameter.moved(end, way * sign(index)));
                changes.extend([0, 1].map(moved));
            }
            apply(&changes)?;
            Ok(solve(&board, Options::new().effort(effort))?.knights as f64)
        };
        let gain = (100.0 * (knights(1.0)? / knights(-1.0)?).ln()).clamp(-CLIP, CLIP);
        // Each end learns as much as it weighs on this board.
        let crowded = (1.0 - (1.0 - density).powi(8)).sqrt();
        for (index, parameter) in parameters.iter_mut().enumerate() {
            for (end, weight) in [1.0 - crowded, crowded].into_iter().enumerate() {
                parameter.row.ends[end] = parameter.moved(end, rate * gain * sign(index) * weight);
                parameter.sums[end] += parameter.row.ends[end] * f64::from(2 * step >= steps);
            }
        }
    }
    let mean = |parameter: &Parameter, end: usize| {
        format!("{}={:.3}", parameter.name_of(end), parameter.sums[end] / f64::from(steps / 2))
    };
    let means: Vec<String> = parameters.iter().flat_map(|it| [mean(it, 0), mean(it, 1)]).collect();
    println!("{}", means.join(","));
    Ok(())
}

fn apply(changes: &[(String, f64)]) -> Result<(), String> {
    retune(&changes.iter().map(|(name, value)| (name.as_str(), *value)).collect::<Vec<_>>())
}
