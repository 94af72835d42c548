//! Sets that are held in the bits of a word.

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(bits: impl Into<u128>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}
