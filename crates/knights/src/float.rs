//! Powers and logarithms that, unlike the platform's, round alike on every machine.

/// 1.5 * 2^23: a sum with it has no bits left for a fraction, and the whole number in its lowest.
const ROUNDER: f32 = 12_582_912.0;

/// 2 to a power from -126 to 126, within 0.02%, and exact at whole numbers.
#[inline(always)]
pub(crate) fn exp2(power: f32) -> f32 {
    let rounded = power + ROUNDER;
    let rest = power - (rounded - ROUNDER);
    // A cubic for 2^rest from -0.5 to 0.5. The whole number is then added to its exponent.
    let near = 1.0 + rest * (std::f32::consts::LN_2 + rest * (0.242_2 + rest * 0.055_9));
    f32::from_bits(near.to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// The logarithm of a positive number, within 0.001, and smooth enough to compare near neighbours.
#[inline(always)]
pub(crate) fn log2(number: f32) -> f32 {
    let exponent = (number.to_bits() >> 23) as i32 - 127;
    // The mantissa under the exponent of 1, and a quartic for its logarithm.
    let rest = f32::from_bits(number.to_bits() & 0x7f_ffff | 0x3f80_0000) - 1.0;
    exponent as f32 + rest * (1.438_07 + rest * (-0.674_67 + rest * (0.317_02 - rest * 0.080_42)))
}

/// The nearest whole number, up to 2^22 either way. Unlike a cast, it is a vector instruction.
#[inline(always)]
pub(crate) fn whole(number: f32) -> i32 {
    const MOST: f32 = (1 << 22) as f32;
    (number.clamp(-MOST, MOST) + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}

/// `min` in one instruction, for numbers that are never NaN.
#[inline(always)]
pub(crate) fn lower(first: f32, second: f32) -> f32 {
    if first < second { first } else { second }
}
