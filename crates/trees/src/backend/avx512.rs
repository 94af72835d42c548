//! AVX-512: a mask register is a word of cells.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Backend, Letters, Packed};

pub const BACKEND: Backend = backend!("avx512bw");

#[inline]
#[target_feature(enable = "avx512bw")]
fn pack(letters: &Letters) -> Packed {
    // SAFETY: both types are 64 plain bytes.
    let letters = unsafe { transmute::<Letters, __m512i>(*letters) };
    let find = |letter: u8| _mm512_cmpeq_epi8_mask(letters, _mm512_set1_epi8(letter as i8));
    Packed { empty: find(b'.'), trees: find(b'^'), rocks: find(b'#') }
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn unpack(open: u64, trees: u64) -> Letters {
    let bare = _mm512_mask_set1_epi8(_mm512_set1_epi8(b'#' as i8), open, b'.' as i8);
    // SAFETY: both types are 64 plain bytes.
    unsafe { transmute::<__m512i, Letters>(_mm512_mask_set1_epi8(bare, trees, b'^' as i8)) }
}
