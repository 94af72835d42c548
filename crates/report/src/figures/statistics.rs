//! 95% confidence intervals.

const NORMAL: f64 = 1.959_964;

/// Of two equal solvers, one wins n cases in a row with a chance of 2 / 2^n: under 5% from here on.
pub const FEWEST_DIFFERING: usize = 6;

/// Whether a mean gain may be chance. Student's interval alone trusts a few gains that are alike.
pub(super) fn may_be_chance(gains: &[f64]) -> bool {
    gains.iter().filter(|&&gain| gain != 0.0).count() < FEWEST_DIFFERING
        || mean_interval(gains).is_none_or(|[low, high]| (low..=high).contains(&0.0))
}

pub(super) fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// The 97.5th percentile of Student's t.
fn student(freedom: usize) -> f64 {
    distrs::StudentsT::ppf(0.975, freedom as f64)
}

/// Student's interval for a mean. One value gives none.
pub(super) fn mean_interval(values: &[f64]) -> Option<[f64; 2]> {
    if values.len() < 2 {
        return None;
    }
    let (mean, count) = (mean(values)?, values.len() as f64);
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let margin = student(values.len() - 1) * (variance / count).sqrt();
    Some([mean - margin, mean + margin])
}

/// Wilson's interval for the share of wins among the cases that were no tie.
pub(super) fn share_interval(wins: usize, losses: usize) -> Option<[f64; 2]> {
    let (count, square) = ((wins + losses) as f64, NORMAL * NORMAL);
    let centre = wins as f64 + square / 2.0;
    let margin = NORMAL * (wins as f64 * losses as f64 / count + square / 4.0).sqrt();
    let ends = [centre - margin, centre + margin];
    (count > 0.0).then(|| ends.map(|end| (end / (count + square)).clamp(0.0, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: Option<[f64; 2]>, expected: [f64; 2]) {
        let found = found.unwrap();
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?}");
    }

    #[test]
    fn student_agrees_with_the_printed_tables() {
        for (freedom, expected) in [(1, 12.706), (6, 2.447), (10, 2.228), (30, 2.042), (99, 1.984)]
        {
            assert!((student(freedom) - expected).abs() < 1.5e-3, "{freedom}");
        }
    }

    #[test]
    fn intervals_have_their_textbook_values() {
        assert_near(mean_interval(&[1.0, 2.0, 3.0, 4.0, 5.0]), [1.0368, 4.9632]);
        assert_near(share_interval(8, 2), [0.4902, 0.9433]);
        assert_near(share_interval(0, 10), [0.0, 0.2775]);
        assert_eq!((mean_interval(&[1.0]), share_interval(0, 0)), (None, None));
    }
}
