//! NEON: four vectors of 16 letters.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{Backend, Letters, Packed};

pub const BACKEND: Backend = backend!("neon");

/// In each byte, the bit that stands for it among eight.
#[inline]
#[target_feature(enable = "neon")]
fn own_bit() -> uint8x16_t {
    vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201))
}

#[inline]
#[target_feature(enable = "neon")]
fn pack(letters: &Letters) -> Packed {
    // SAFETY: both types are 64 plain bytes.
    let quarters = unsafe { transmute::<Letters, [uint8x16_t; 4]>(*letters) };
    let find = |letter: u8| {
        let bits = |at: usize| vandq_u8(vceqq_u8(quarters[at], vdupq_n_u8(letter)), own_bit());
        // NEON has no instruction that gathers a bit from each byte. Three rounds of adding
        // neighbours sum each eight bytes into one, and no two of them have the same bit.
        let fours = vpaddq_u8(vpaddq_u8(bits(0), bits(1)), vpaddq_u8(bits(2), bits(3)));
        vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
    };
    Packed { empty: find(b'.'), trees: find(b'^'), rocks: find(b'#') }
}

#[inline]
#[target_feature(enable = "neon")]
fn unpack(open: u64, trees: u64) -> Letters {
    let quarter = |at: u8| {
        // Byte i of a quarter takes byte i / 8 of its 16 bits, and tests bit i % 8.
        let source_byte = vcombine_u8(vdup_n_u8(2 * at), vdup_n_u8(2 * at + 1));
        let bytes = |bits| vqtbl1q_u8(vreinterpretq_u8_u64(vdupq_n_u64(bits)), source_byte);
        let spread = |bits| vtstq_u8(bytes(bits), own_bit());
        let bare = vbslq_u8(spread(open), vdupq_n_u8(b'.'), vdupq_n_u8(b'#'));
        vbslq_u8(spread(trees), vdupq_n_u8(b'^'), bare)
    };
    let quarters = [quarter(0), quarter(1), quarter(2), quarter(3)];
    // SAFETY: both types are 64 plain bytes.
    unsafe { transmute::<[uint8x16_t; 4], Letters>(quarters) }
}
