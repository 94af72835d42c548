//! Comparing an output's words with the answer's.

use std::fs;

use super::grade::{Check, Grade};
use crate::run::Verdict;
use crate::steps::execute::Attempt;
use crate::steps::find::{Case, Job};
use crate::support::{QUOTED_LETTERS, quoted};

/// Real numbers that differ by no more than this may be meant to be equal.
const NEAR_MISS: f64 = 0.01;

/// The same words are accepted, and score 1.
#[derive(Clone, Copy, Default)]
pub struct Words {
    /// How far a number may be off, absolutely or relatively. With none, it is a word like any.
    pub tolerance: Option<f64>,
}

impl Words {
    /// Where the job's output first differs from the case's answer.
    pub(super) fn difference(self, case: &Case, job: &Job) -> anyhow::Result<Option<String>> {
        let answer = case.expected()?;
        let output = fs::read(job.warden.output())?;
        let mut answer_words = words(&answer).map(|(_, word)| word);
        for (line, found) in words(&output) {
            let difference = match answer_words.next() {
                Some(expected) if self.matches(found, expected) => continue,
                Some(expected) => contrast(found, expected) + self.hint(found, expected),
                None => format!("expected nothing more, but found {}", quoted(found)),
            };
            return Ok(Some(format!("line {line}: {difference}")));
        }
        let missing = answer_words.next().map(quoted);
        Ok(missing.map(|expected| format!("expected {expected}, but the output ends")))
    }

    fn matches(self, found: &[u8], expected: &[u8]) -> bool {
        found == expected || self.tolerance.is_some_and(|it| is_within(it, found, expected))
    }

    fn hint(self, found: &[u8], expected: &[u8]) -> &'static str {
        let is_real = !is_integer(found) || !is_integer(expected);
        let is_near = self.tolerance.is_none() && is_real && is_within(NEAR_MISS, found, expected);
        if is_near { " (real numbers need a --tolerance)" } else { "" }
    }
}

impl Check for Words {
    fn check(&self, attempt: &Attempt, job: &mut Job) -> anyhow::Result<Grade> {
        Ok(match self.difference(attempt.case, job)? {
            Some(difference) => Grade::rejected(Verdict::WrongAnswer, difference),
            None => Grade::accepted(1.0),
        })
    }
}

/// Whether two answers say the same.
pub fn same_words(first: &[u8], second: &[u8]) -> bool {
    words(first).map(|(_, word)| word).eq(words(second).map(|(_, word)| word))
}

/// Two words, from a little before the place where they differ.
fn contrast(found: &[u8], expected: &[u8]) -> String {
    let alike = found.iter().zip(expected).take_while(|(a, b)| a == b).count();
    let is_start = |&at: &usize| expected[at] & 0xc0 != 0x80;
    let start = match alike {
        ..QUOTED_LETTERS => 0,
        _ => (0..=alike - QUOTED_LETTERS / 2).rfind(is_start).unwrap_or(0),
    };
    let letter = String::from_utf8_lossy(&expected[..start]).chars().count() + 1;
    let place =
        if start == 0 { String::new() } else { format!("from letter {letter} of a word, ") };
    format!("{place}expected {}, but found {}", quoted(&expected[start..]), quoted(&found[start..]))
}

/// Each word, with the number of its line.
fn words(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    (1..).zip(text.split(|&byte| byte == b'\n')).flat_map(|(number, line)| {
        line.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()).map(move |it| (number, it))
    })
}

fn is_integer(word: &[u8]) -> bool {
    let digits = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word);
    digits.iter().all(u8::is_ascii_digit)
}

fn parsed<T: std::str::FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}

fn is_within(tolerance: f64, found: &[u8], expected: &[u8]) -> bool {
    let (Some(a), Some(b)) = (parsed::<f64>(found), parsed::<f64>(expected)) else { return false };
    if !a.is_finite() || !b.is_finite() {
        // `1e999` is no spelling of infinity, but a number that is too large to compare.
        let is_spelt = !found.iter().chain(expected).any(u8::is_ascii_digit);
        return is_spelt && (a == b || a.is_nan() && b.is_nan());
    }
    let scale = b.abs().max(1.0);
    match (parsed::<i128>(found), parsed::<i128>(expected)) {
        // Two large whole numbers can round to the same float.
        (Some(a), Some(b)) => a.abs_diff(b) as f64 <= tolerance * scale,
        _ if is_integer(found) && is_integer(expected) && tolerance < f64::EPSILON => false,
        // In binary, 1.1 less 1.0 is a little over 0.1.
        _ => (a - b).abs() <= (tolerance + tolerance.min(2.0 * f64::EPSILON)) * scale,
    }
}
