//! The vector back ends: a few bitwise operations on 64-bit words.
#![allow(unsafe_code)]

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::SHEETS;
use super::sweep::{Job, sweep};
use crate::Backend;

/// In place of `read_unaligned`, whose debug checks would make the tests several times slower.
#[repr(C, packed)]
struct Unaligned<T>(T);

/// Some words, side by side.
///
/// # Safety
/// The type is exactly `WORDS` plain words, and `WORDS` divides [`SHEETS`]. Only `load` and `splat`
/// make a value from nothing, so holding one proves that the processor has the instructions.
pub(super) unsafe trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const WORDS: usize;

    /// # Safety
    /// The processor has the back end, and `from` points to `WORDS` words, aligned or not.
    #[inline(always)]
    unsafe fn load(from: *const u64) -> Self {
        // SAFETY: every back end is `WORDS` plain words, and the caller vouches for the pointer.
        unsafe { (*from.cast::<Unaligned<Self>>()).0 }
    }

    /// # Safety
    /// The processor has the back end.
    #[inline(always)]
    unsafe fn splat(word: u64) -> Self {
        // SAFETY: no back end is wider than the sheets, and the caller vouches for the processor.
        unsafe { Self::load([word; SHEETS].as_ptr()) }
    }

    /// # Safety
    /// `to` points to `WORDS` writable words.
    #[inline(always)]
    unsafe fn store(self, to: *mut u64) {
        // SAFETY: as for `load`.
        unsafe { *to.cast() = Unaligned(self) }
    }

    /// Shifts each word, by less than 64.
    fn shift_left(self, bits: usize) -> Self;
    fn shift_right(self, bits: usize) -> Self;

    /// Gives each bit the value of the one that is so many places higher.
    #[inline(always)]
    fn shift(self, places: isize) -> Self {
        match places {
            0 => self,
            1.. => self.shift_right(places.unsigned_abs()),
            _ => self.shift_left(places.unsigned_abs()),
        }
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        if_clear ^ (self & (if_set ^ if_clear))
    }

    #[inline(always)]
    fn majority(self, second: Self, third: Self) -> Self {
        (self & second) | (third & (self ^ second))
    }
}

pub(super) fn sweep_on(backend: Backend, job: Job<'_>) {
    assert!(backend.is_available());
    // SAFETY: the processor has the back end, as just checked.
    unsafe {
        match backend {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => x86::sweep_avx512(job),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => x86::sweep_avx2(job),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon => sweep::<arm::Neon>(job),
            _ => sweep::<u64>(job),
        }
    }
}

// SAFETY: one word, which every processor can handle.
unsafe impl Lanes for u64 {
    const WORDS: usize = 1;

    #[inline(always)]
    fn shift_left(self, bits: usize) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shift_right(self, bits: usize) -> Self {
        self >> bits
    }
}

/// Gives a wrapped vector type its operators.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! operators {
    ($name:ident, $and:ident, $or:ident, $xor:ident, $ones:expr) => {
        operators!(@binary $name, BitAnd, bitand, $and);
        operators!(@binary $name, BitOr, bitor, $or);
        operators!(@binary $name, BitXor, bitxor, $xor);
        impl Not for $name {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                // SAFETY: `self` proves that the processor has the instruction.
                self ^ Self(unsafe { $ones })
            }
        }
    };
    (@binary $name:ident, $operator:ident, $method:ident, $instruction:ident) => {
        impl $operator for $name {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` proves that the processor has the instruction.
                Self(unsafe { $instruction(self.0, other.0) })
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::*;

    #[derive(Clone, Copy)]
    #[repr(transparent)]
    struct Avx2(__m256i);
    operators!(Avx2, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_set1_epi64x(-1));

    // SAFETY: a private wrapper of four words.
    unsafe impl Lanes for Avx2 {
        const WORDS: usize = 4;

        #[inline(always)]
        fn shift_left(self, bits: usize) -> Self {
            // SAFETY: `self` proves that the processor has the instructions.
            Self(unsafe { _mm256_sllv_epi64(self.0, _mm256_set1_epi64x(bits as i64)) })
        }

        #[inline(always)]
        fn shift_right(self, bits: usize) -> Self {
            // SAFETY: `self` proves that the processor has the instructions.
            Self(unsafe { _mm256_srlv_epi64(self.0, _mm256_set1_epi64x(bits as i64)) })
        }
    }

    /// The same vectors as AVX2's, with twice the registers, and one instruction for any three inputs.
    #[target_feature(enable = "avx512f,avx512vl")]
    pub fn sweep_avx512(job: Job<'_>) {
        // SAFETY: this function runs only with the feature.
        unsafe { sweep::<Avx2>(job) }
    }

    #[target_feature(enable = "avx2")]
    pub fn sweep_avx2(job: Job<'_>) {
        // SAFETY: this function runs only with the feature.
        unsafe { sweep::<Avx2>(job) }
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use super::*;

    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub struct Neon(uint64x2_t);
    operators!(Neon, vandq_u64, vorrq_u64, veorq_u64, vdupq_n_u64(!0));

    // SAFETY: a wrapper of two words, with a private field.
    unsafe impl Lanes for Neon {
        const WORDS: usize = 2;

        #[inline(always)]
        fn shift_left(self, bits: usize) -> Self {
            // SAFETY: `self` proves that the processor has the instructions.
            Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(bits as i64)) })
        }

        #[inline(always)]
        fn shift_right(self, bits: usize) -> Self {
            // SAFETY: `self` proves that the processor has the instructions.
            Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(-(bits as i64))) })
        }

        #[inline(always)]
        fn select(self, if_set: Self, if_clear: Self) -> Self {
            // SAFETY: `self` proves that the processor has the instruction.
            Self(unsafe { vbslq_u64(self.0, if_set.0, if_clear.0) })
        }
    }
}
