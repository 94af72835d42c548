//! AVX2: two vectors of 32 letters.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Backend, Letters, Packed};

pub const BACKEND: Backend = backend!("avx2");

#[inline]
#[target_feature(enable = "avx2")]
fn pack(letters: &Letters) -> Packed {
    // SAFETY: both types are 64 plain bytes.
    let [low, high] = unsafe { transmute::<Letters, [__m256i; 2]>(*letters) };
    let find = |letter: u8| {
        let bits = |half| _mm256_movemask_epi8(_mm256_cmpeq_epi8(half, splat(letter))) as u32;
        u64::from(bits(low)) | u64::from(bits(high)) << 32
    };
    Packed { empty: find(b'.'), trees: find(b'^'), rocks: find(b'#') }
}

#[inline]
#[target_feature(enable = "avx2")]
fn unpack(open: u64, trees: u64) -> Letters {
    let half = |shift: u32| {
        let bare = _mm256_blendv_epi8(splat(b'#'), splat(b'.'), spread((open >> shift) as u32));
        _mm256_blendv_epi8(bare, splat(b'^'), spread((trees >> shift) as u32))
    };
    // SAFETY: both types are 64 plain bytes.
    unsafe { transmute::<[__m256i; 2], Letters>([half(0), half(32)]) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(letter: u8) -> __m256i {
    _mm256_set1_epi8(letter as i8)
}

/// A byte of ones for each set bit.
#[inline]
#[target_feature(enable = "avx2")]
fn spread(bits: u32) -> __m256i {
    const EACH: i64 = 0x0101_0101_0101_0101;
    // Byte i takes byte i / 8 of `bits`, and keeps only its bit i % 8.
    let source_byte = _mm256_setr_epi64x(0, EACH, 2 * EACH, 3 * EACH);
    let own_bit = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
    let bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(bits as i32), source_byte);
    _mm256_cmpeq_epi8(_mm256_and_si256(bytes, own_bit), own_bit)
}
