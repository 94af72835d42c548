//! Plain Rust: eight letters in a 64-bit number, known as SWAR (SIMD within a register).

use super::{Backend, Letters, Packed, WORD};

pub const BACKEND: Backend = backend!();

/// Times a byte, it is that byte eight times over.
const EACH: u64 = 0x0101_0101_0101_0101;
const LOW_SEVEN: u64 = 0x7f * EACH;

/// 1 in each byte that is not zero.
///
/// Adding 0x7f to a byte's low seven bits sets its top bit unless they are all clear, and never
/// carries into the next byte. The `|` brings in the byte's own top bit.
#[inline]
fn nonzero(bytes: u64) -> u64 {
    (((bytes & LOW_SEVEN) + LOW_SEVEN) | bytes) >> 7 & EACH
}

#[inline]
fn pack(letters: &Letters) -> Packed {
    let find = |letter: u8| {
        letters.as_chunks().0.iter().rev().fold(0, |bits, &eight| {
            let others = nonzero(u64::from_le_bytes(eight) ^ (u64::from(letter) * EACH));
            // The product gathers the lowest bit of every byte in the top byte: the factor's bit
            // 56 - 7i takes bit 8i to 56 + i. No two terms meet, so nothing carries.
            bits << 8 | (others ^ EACH).wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    };
    Packed { empty: find(b'.'), trees: find(b'^'), rocks: find(b'#') }
}

#[inline]
fn unpack(open: u64, trees: u64) -> Letters {
    let mut letters = [0; WORD];
    for (at, eight) in letters.as_chunks_mut().0.iter_mut().enumerate() {
        // Every byte gets a copy of the eight bits, and byte i keeps bit i.
        let spread =
            |bits: u64| nonzero(((bits >> (8 * at) & 0xff) * EACH) & 0x8040_2010_0804_0201);
        // In ASCII '#' < '.' < '^', and a tree's cell is open: each bit adds the step to the next.
        let bare = u64::from(b'#') * EACH + u64::from(b'.' - b'#') * spread(open);
        *eight = (bare + u64::from(b'^' - b'.') * spread(trees)).to_le_bytes();
    }
    letters
}
