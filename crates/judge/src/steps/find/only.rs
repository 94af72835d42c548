//! The cases that `--only` picks.

use std::collections::HashSet;

use anyhow::ensure;
use bivalent_files::listed;

use super::case::Case;
use super::pairs::last_digits;
use super::seeds::any_seeds;
use crate::run::CaseName;

/// Those that one of the `words` names. A word that is no case's name may list numbers, as `--seeds`
/// does, and then takes the cases that have them.
pub fn picked(mut cases: Vec<Case>, words: &[String]) -> anyhow::Result<Vec<Case>> {
    let names = || cases.iter().map(|case| case.name.to_string());
    let known_names: HashSet<_> = names().collect();
    let known_numbers: HashSet<_> = cases.iter().filter_map(number).collect();
    let mut numbers = HashSet::new();
    for word in words.iter().filter(|&word| !known_names.contains(word)) {
        let listed_numbers = any_seeds(word).map_or(Vec::new(), |seeds| seeds.0);
        ensure!(
            listed_numbers.iter().any(|number| known_numbers.contains(number)),
            "no case is called {word}: there are {}",
            listed(names())
        );
        numbers.extend(listed_numbers);
    }
    let words: HashSet<_> = words.iter().collect();
    cases.retain(|case| {
        words.contains(&case.name.to_string())
            || number(case).is_some_and(|it| numbers.contains(&it))
    });
    Ok(cases)
}

fn number(case: &Case) -> Option<i64> {
    match &case.name {
        CaseName::Seed(seed) => Some(*seed),
        CaseName::File(name) => last_digits(name)?.parse().ok(),
    }
}
