//! Short names for runs, so that long ones do not break a table. A label may stay long, but it
//! never loses what tells its run from another.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::is_separator;

use bivalent_files::printable;

pub const ELLIPSIS: char = '…';
const LONGEST: usize = 28;
/// A longer word is taken in pieces, so that it can be cut too.
const LONGEST_WORD: usize = 20;

/// A label for each name, no two alike. Short names are their own labels.
pub fn labels<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: Vec<_> = names.collect();
    let (folder, program) = match names.iter().any(|name| is_long(name)) {
        true => (shared_folder(&names), shared_program(&names)),
        false => (0, 0),
    };
    let names = Vec::from_iter(names.iter().map(|it| printable(&it[folder..it.len() - program])));
    let different = Vec::from_iter(BTreeSet::from_iter(names.iter().map(String::as_str)));
    let cut = shortened(&different);
    let uses = counts(cut.iter().map(String::as_str));
    let label = |name: &String| {
        let label = &cut[different.binary_search(&name.as_str()).expect("it is one of them")];
        if uses[label.as_str()] == 1 { label.clone() } else { name.clone() }
    };
    lettered(&Vec::from_iter(names.iter().map(label)))
}

fn is_long(name: &str) -> bool {
    name.chars().count() > LONGEST
}

fn counts<'a>(texts: impl Iterator<Item = &'a str>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    counts
}

/// The length of the folders that all names begin with.
fn shared_folder(names: &[&str]) -> usize {
    // A run file's name ends where that of its program begins.
    let file = names[0].split(": ").next().unwrap_or_default();
    let mut ends = file.rmatch_indices(is_separator).map(|(at, _)| at + 1);
    let is_shared =
        |&end: &usize| names.iter().all(|it| it.len() > end && it.starts_with(&file[..end]));
    ends.find(is_shared).unwrap_or(0)
}

/// The length of the program's name that several runs all end with, as those of a day's work do.
fn shared_program(names: &[&str]) -> usize {
    let program = names[0].find(": ").map_or("", |at| &names[0][at..]);
    let is_shared = names.iter().all(|name| name.find(": ").map(|at| &name[at..]) == Some(program));
    if is_shared && names.len() > 1 { program.len() } else { 0 }
}

/// Runs of the same name get letters, since numbers would read as ranks.
fn lettered(labels: &[String]) -> Vec<String> {
    let (uses, mut seen) = (counts(labels.iter().map(String::as_str)), HashMap::new());
    let mut lettered = Vec::new();
    for label in labels {
        let earlier = seen.entry(label).and_modify(|count| *count += 1).or_insert(0);
        let is_alone = uses[label.as_str()] == 1;
        lettered.push(if is_alone {
            label.clone()
        } else {
            format!("{label} ({})", letters(*earlier))
        });
    }
    lettered
}

/// a to z, then aa.
fn letters(number: usize) -> String {
    let mut letters = if number < 26 { String::new() } else { letters(number / 26 - 1) };
    letters.push(char::from(b'a' + (number % 26) as u8));
    letters
}

/// Cuts a name before each word. A number stays with the word before it, which says what it is.
fn words(name: &str) -> Vec<&str> {
    let letters = Vec::from_iter(name.char_indices());
    let (mut words, mut start) = (Vec::new(), 0);
    for (at, pair) in letters.windows(2).enumerate() {
        let ((_, before), (place, letter)) = (pair[0], pair[1]);
        let goes_on = letters.get(at + 2).is_some_and(|(_, next)| next.is_alphabetic());
        let follows_break = is_joint(before)
            || before.is_lowercase() && letter.is_uppercase()
            || before.is_ascii_digit() && goes_on;
        let is_overlong = letter.is_alphabetic() && place - start >= LONGEST_WORD;
        if letter.is_alphabetic() && follows_break || is_overlong {
            words.push(&name[start..place]);
            start = place;
        }
    }
    words.push(&name[start..]);
    words
}

fn is_joint(letter: char) -> bool {
    "/\\-_ ,:;+".contains(letter)
}

fn bare(word: &str) -> &str {
    word.trim_end_matches(is_joint)
}

/// Drops from each long name the words that all long names have, and then its commonest words
/// until it fits, but none of those that single it out.
fn shortened(names: &[&str]) -> Vec<String> {
    let split = Vec::from_iter(names.iter().map(|name| words(name)));
    let mut holders = HashMap::<_, BTreeSet<_>>::new();
    for (index, words) in split.iter().enumerate() {
        words.iter().for_each(|word| _ = holders.entry(bare(word)).or_default().insert(index));
    }
    let long = BTreeSet::from_iter((0..names.len()).filter(|&index| is_long(names[index])));
    let is_everywhere = |held: &BTreeSet<_>| long.len() > 1 && held.is_superset(&long);
    let everywhere =
        BTreeSet::from_iter(holders.iter().filter(|it| is_everywhere(it.1)).map(|it| *it.0));
    let shorten = |(index, words): (usize, &Vec<&str>)| {
        if !long.contains(&index) {
            return names[index].to_owned();
        }
        let held = |at: usize| &holders[bare(words[at])];
        let mut rarest_first = Vec::from_iter(0..words.len());
        rarest_first.sort_by_key(|&at| (held(at).len(), Reverse(at)));
        // The names that have every word kept so far.
        let mut alike = held(rarest_first[0]).clone();
        let mut spare = Vec::new();
        for &at in &rarest_first[1..] {
            let before = alike.len();
            alike.retain(|other| held(at).contains(other));
            spare.extend((alike.len() == before).then_some(at));
        }
        let mut is_kept = vec![true; words.len()];
        for &at in spare.iter().rev() {
            is_kept[at] =
                !everywhere.contains(bare(words[at])) && !is_long(&joined(words, &is_kept));
        }
        joined(words, &is_kept)
    };
    split.iter().enumerate().map(shorten).collect()
}

/// The kept words, with an ellipsis for each gap.
fn joined(words: &[&str], is_kept: &[bool]) -> String {
    let mut label = String::new();
    for (word, &is_kept) in words.iter().zip(is_kept) {
        if is_kept {
            label += word;
        } else if !label.ends_with(ELLIPSIS) {
            label = format!("{}{ELLIPSIS}", bare(&label));
        }
    }
    label
}
