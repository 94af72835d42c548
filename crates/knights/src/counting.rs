//! The bound by double counting, which every component gets at once.

use std::ops::Range;

use crate::reduce::CLOSED;

/// One knight, in the units of the counting bound. It is divided by the halves of attacks that a
/// cell pays for, from 1 to 16. 1680 = 16 * 3 * 5 * 7 divides evenly by all but 9, 11 and 13, where
/// rounding down only loosens the bound, and eight of it fit an `i16`.
pub(crate) const WHOLE: i16 = 1680;

/// For each open cell, a share; those of a component add up to a bound on its knights.
///
/// Give each attack a price of at least 0. Each attack has at most one knight, or else two knights
/// that are partners. So the knights' prices, less half the price of each partnership, come to at
/// most the sum of all prices. The prices are so low that no knight pays more than [`WHOLE`], and
/// each cell adds what a knight on it would leave unpaid. In the open this gives 4/7 a cell.
pub(crate) fn shares(
    needs: &[i8],
    degrees: &[i16],
    inner: &Range<usize>,
    steps: [isize; 8],
) -> Vec<i16> {
    // Half of the highest price that a cell could pay on all its attacks, by twice its paying ones.
    let offers: [i16; 17] = std::array::from_fn(|halves| WHOLE / halves.max(1) as i16);
    let offer = |(&need, &degree): (&i8, &i16)| {
        if need == CLOSED { 0 } else { offers[(2 * degree - i16::from(need)) as usize] }
    };
    let offers: Vec<i16> = needs.iter().zip(degrees).map(offer).collect();
    let mut shares = sum_around(&offers, inner, steps, i16::min);
    for ((share, &offer), &need) in shares.iter_mut().zip(&offers).zip(needs) {
        let half_prices = *share;
        let unpaid = WHOLE - 2 * half_prices + i16::from(need) * offer;
        *share = half_prices + unpaid.max(0);
    }
    shares
}

/// For each cell of `inner`, the sum of `term(its value, a target's value)` over its targets.
pub(crate) fn sum_around<T: Copy>(
    values: &[T],
    inner: &Range<usize>,
    steps: [isize; 8],
    term: impl Fn(T, T) -> i16,
) -> Vec<i16> {
    let mut sums = vec![0; values.len()];
    for step in steps {
        let pairs =
            values[inner.clone()].iter().zip(&values[inner.start.wrapping_add_signed(step)..]);
        for (sum, (&own, &target)) in sums[inner.clone()].iter_mut().zip(pairs) {
            *sum += term(own, target);
        }
    }
    sums
}
