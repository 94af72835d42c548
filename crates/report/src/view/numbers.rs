//! Numbers as people read them.

use crate::figures::FULL_SCORE;
use crate::stored::Problem;

/// How many digits of a fraction are shown. `page/cases.js` has the same.
const SIGNIFICANT_DIGITS: i32 = 7;

/// A whole number with commas between its thousands.
pub fn grouped(value: f64) -> String {
    let digits = indicatif::HumanCount(value.abs().round() as u64);
    format!("{}{digits}", if value.round() < 0.0 { "-" } else { "" })
}

/// A raw score, or a sum of them: all of its whole part, and no noise after the point.
pub fn raw_score(score: f64) -> String {
    if score != 0.0 && !(1e-6..1e18).contains(&score) {
        return format!("{score:.3e}");
    }
    let whole_digits = score.max(1e-6).log10().floor() as i32 + 1;
    let decimals = (SIGNIFICANT_DIGITS - whole_digits).max(0) as usize;
    let text = format!("{score:.decimals$}");
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let whole = grouped(whole.parse().expect("it was a number"));
    format!("{whole}.{fraction}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A mean of raw scores, in which a long fraction would only be noise.
pub fn mean_score(mean: f64) -> String {
    match mean {
        1e3..1e15 => raw_score((mean * 10.0).round() / 10.0),
        1.0..1e3 => raw_score((mean * 1e3).round() / 1e3),
        _ => raw_score(mean),
    }
}

/// What relative scores are told in.
#[derive(Clone, Copy)]
pub enum Unit {
    Points,
    /// Where a case only passes or fails: accepted files, of so many.
    Files(usize),
}

impl Unit {
    pub fn of(problem: Problem, cases: usize) -> Self {
        if problem == Problem::Trees { Self::Files(cases) } else { Self::Points }
    }

    pub fn amount(self, points: f64) -> String {
        match self {
            Self::Points => grouped(points),
            Self::Files(cases) => {
                // Adding 0 turns -0 into 0.
                ((points / FULL_SCORE * cases as f64 * 10.0).round() / 10.0 + 0.0).to_string()
            }
        }
    }

    pub fn change(self, points: f64) -> String {
        let amount = self.amount(points);
        if points > 0.0 && amount != "0" { format!("+{amount}") } else { amount }
    }

    pub fn interval(self, [low, high]: [f64; 2]) -> String {
        format!("{} to {}", self.change(low), self.change(high))
    }
}

/// "1 case", "2 cases".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as f64), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_raw_score_keeps_its_whole_part_and_seven_digits() {
        for (score, shown) in [
            (0.0, "0"),
            (1000.0, "1,000"),
            (11_741_416.577_567_149, "11,741,417"),
            (123_456_789_010.0, "123,456,789,010"),
            (0.1 + 0.2, "0.3"),
            (999.999_999_99, "1,000"),
            (1_234.567_89, "1,234.568"),
            (0.000_123_456_789, "0.0001234568"),
            (2.5e-9, "2.500e-9"),
            (1e300, "1.000e300"),
        ] {
            assert_eq!(raw_score(score), shown);
        }
    }
}
