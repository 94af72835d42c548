//! Fits the table in `src/search/tuning.rs` by simultaneous perturbation (Spall, 1992).
//!
//! ```text
//! cargo run --release -p bivalent-knights --features tuning --example fit -- \
//!     EFFORT STEPS RATE DENSITY-DENSITY NAME=SPREAD,... [NAME=VALUE,...]
//! ```
//!
//! Each step solves one new board twice, with every named parameter moved by its spread, at random up
//! or down, and then the other way. A spread that ends in `%` is relative. The last argument changes
//! the table to begin with. It prints the mean of the later steps, as a trial for the `tune` example.

use std::error::Error;
use std::hash::{BuildHasher, RandomState};

use bivalent_knights::{Options, retune, solve, tuned};
use bivalent_rules::knights::{Recipe, generate};

/// A lucky run counts as no more than this gain, in percent.
const CLIP: f64 = 1.0;

struct Parameter {
    name: String,
    spread: f64,
    is_relative: bool,
    /// On an open board, and on a crowded one.
    ends: [f64; 2],
    sums: [f64; 2],
}

impl Parameter {
    fn moved(&self, end: usize, spreads: f64) -> f64 {
        let (value, by) = (self.ends[end], self.spread * spreads);
        if self.is_relative { value * (by / 100.0).exp() } else { value + by }
    }

    fn name_of(&self, end: usize) -> String {
        format!("{}.{}", ["open", "crowded"][end], self.name)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [effort, steps, rate, densities, spreads, base @ ..] = &arguments[..] else {
        return Err("expected EFFORT STEPS RATE DENSITY-DENSITY NAME=SPREAD,...".into());
    };
    let (effort, steps, rate): (u64, u32, f64) = (effort.parse()?, steps.parse()?, rate.parse()?);
    let (sparsest, densest) = densities.split_once('-').ok_or("expected DENSITY-DENSITY")?;
    let (sparsest, densest): (f64, f64) = (sparsest.parse()?, densest.parse()?);
    let mut fixed = Vec::new();
    for (name, value) in base.iter().flat_map(|base| pairs(base)) {
        fixed.push((name.to_owned(), value.parse()?));
    }
    apply(&fixed)?;
    let mut parameters = Vec::new();
    for (name, spread) in pairs(spreads) {
        let ends = tuned(name).ok_or(format!("no parameter is called {name}"))?;
        let (is_relative, spread) = (spread.ends_with('%'), spread.trim_end_matches('%').parse()?);
        parameters.push(Parameter { name: name.into(), spread, is_relative, ends, sums: [0.0; 2] });
    }

    let dice = RandomState::new();
    for step in 0..steps {
        let roll = |die: usize, sides: u64| dice.hash_one((step, die)) % sides;
        let density = sparsest + (densest - sparsest) * roll(0, 1000) as f64 / 1000.0;
        let side = |die| 30 + roll(die, 71) as usize;
        let recipe =
            Recipe::new(1000 + roll(1, 4000) as i64).size(side(2), side(3)).density(density);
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
                parameter.ends[end] = parameter.moved(end, rate * gain * sign(index) * weight);
                parameter.sums[end] += parameter.ends[end] * f64::from(2 * step >= steps);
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

fn pairs(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split(',').filter_map(|pair| pair.split_once('='))
}

fn apply(changes: &[(String, f64)]) -> Result<(), String> {
    let changes: Vec<_> = changes.iter().map(|(name, value)| (name.as_str(), *value)).collect();
    retune(&changes).map_err(|name| format!("no parameter is called {name}"))
}
