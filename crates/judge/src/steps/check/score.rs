//! Finding a score in what a program has said, and what its value means.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, anyhow, ensure};
use regex_lite::Regex;

use super::grade::Grade;
use crate::run::{Direction, Scoring, Verdict};

const QUOTED_LINES: usize = 4;
const QUOTED_LETTERS: usize = 100;

/// How a problem's scores are read.
#[derive(Clone)]
pub struct Scale {
    pub(super) minimizes: bool,
    allows_zero: bool,
    pub(super) pattern: Option<Pattern>,
}

/// The user's `--score-pattern`.
#[derive(Clone)]
pub(super) struct Pattern(Regex);

impl Scale {
    pub fn new(scoring: &Scoring) -> anyhow::Result<Self> {
        Ok(Self {
            minimizes: scoring.direction == Direction::Minimize,
            allows_zero: scoring.allow_zero,
            pattern: scoring.score_pattern.as_deref().map(Pattern::new).transpose()?,
        })
    }

    /// AtCoder's tools and testlib give an invalid answer 0, and Topcoder's -1.
    pub(super) fn grade(&self, score: f64, words: &str) -> Grade {
        if score > 0.0 || score == 0.0 && self.allows_zero {
            return Grade::accepted(score.abs());
        }
        let cause = if words.is_empty() { String::new() } else { format!(": {words}") };
        let advice = if score == 0.0 { " (if 0 is a valid score, give --allow-zero)" } else { "" };
        let reason = format!("a score of {score}, the mark of an invalid answer{cause}{advice}");
        Grade::rejected(Verdict::WrongAnswer, reason)
    }

    /// Why no score was found in what ends in these words.
    pub(super) fn lack(&self, words: &str) -> anyhow::Error {
        match (&self.pattern, words) {
            (Some(_), _) => anyhow!("the --score-pattern has no match in {words:?}"),
            (None, "") => anyhow!("it printed no line `Score = N`"),
            _ => anyhow!(
                "it printed no line `Score = N`, but {words:?}; another form needs a --score-pattern"
            ),
        }
    }
}

impl Pattern {
    fn new(text: &str) -> anyhow::Result<Self> {
        let invalid = || format!("the --score-pattern {text:?} is no regular expression");
        Regex::new(text).with_context(invalid)?;
        // `^` and `$` are a line's ends, as in grep.
        let regex = Regex::new(&format!("(?mR){text}")).with_context(invalid)?;
        ensure!(
            regex.captures_len() > 1,
            "the --score-pattern needs a group around the score, as in 'Cost = (\\S+)'"
        );
        Ok(Self(regex))
    }

    /// Whether it ends in an empty group, and so names the words with which a tool accepts.
    pub fn names_acceptance(&self) -> bool {
        self.0.as_str().ends_with("()")
    }

    /// The first group of the last match. A terminal's colours are no part of the text.
    pub fn score_in(&self, said: &str) -> Option<String> {
        static COLOUR: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("\x1b\\[[0-9;]*[mK]").expect("it is valid"));
        let said = if said.contains('\x1b') { COLOUR.replace_all(said, "") } else { said.into() };
        let found = self.0.captures_iter(&said).last()?;
        let score = match found.get(1).map_or("", |group| group.as_str().trim()) {
            "" if self.names_acceptance() => "1",
            score => score,
        };
        Some(score.to_owned())
    }
}

pub(super) fn read(path: &Path) -> std::io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())
}

pub(super) fn number(score: &str) -> anyhow::Result<f64> {
    let number = score.parse().ok().filter(|number: &f64| number.is_finite());
    number.with_context(|| format!("the score {:?} is no number", shortened(score)))
}

/// The lines that are neither blank nor data.
pub(super) fn messages(said: &str) -> impl DoubleEndedIterator<Item = &str> {
    said.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("[DATA]"))
}

/// The end of what was said, on one line.
pub(super) fn last_lines(said: &str) -> String {
    let mut lines = Vec::from_iter(messages(said).rev().take(QUOTED_LINES).map(shortened));
    lines.reverse();
    lines.join("; ")
}

fn shortened(line: &str) -> String {
    line.chars().take(QUOTED_LETTERS).collect()
}
