//! The vector back ends of the relaxation: sixteen numbers side by side, one for each way to place
//! knights on a cluster's first four cells. All back ends round alike.
#![allow(unsafe_code)]

use std::array::from_fn;

use crate::Backend;

pub(super) const LANE_CELLS: usize = 4;
pub(super) const LANES: usize = 1 << LANE_CELLS;
/// For each of the four cells, the lanes with a knight on it.
pub(super) const WITH_KNIGHT: [u16; LANE_CELLS] = [0xaaaa, 0xcccc, 0xf0f0, 0xff00];

/// Four bytes, of which any pattern is a value.
pub(super) trait Number: Copy + Default {}
impl Number for f32 {}
impl Number for i32 {}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(C, align(64))]
pub(super) struct Vector<T: Number>(pub [T; LANES]);

impl<T: Number> Vector<T> {
    #[inline(always)]
    pub fn combine(&mut self, other: &Self, operation: impl Fn(T, T) -> T) {
        let other = other.0;
        self.0.iter_mut().zip(other).for_each(|(own, other)| *own = operation(*own, other));
    }
}

#[inline(always)]
pub(super) fn flat<T: Number>(rows: &[Vector<T>]) -> &[T] {
    // SAFETY: sixteen numbers fill their 64 bytes, so the rows are numbers with no gap.
    unsafe { std::slice::from_raw_parts(rows.as_ptr().cast(), LANES * rows.len()) }
}

#[inline(always)]
pub(super) fn flat_mut<T: Number>(rows: &mut [Vector<T>]) -> &mut [T] {
    // SAFETY: as for `flat`.
    unsafe { std::slice::from_raw_parts_mut(rows.as_mut_ptr().cast(), LANES * rows.len()) }
}

/// Some of the four cells, a bit for each. Lanes that agree on them form a class, whose lowest lane
/// is its *leader*.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct LaneCells(pub u8);

impl LaneCells {
    /// The leaders of the classes that have one of these lanes.
    #[inline(always)]
    pub fn leaders(self, lanes: u16) -> u16 {
        (0..LANE_CELLS).fold(lanes, |lanes, cell| {
            let moved = if self.0 >> cell & 1 == 0 { lanes & WITH_KNIGHT[cell] } else { 0 };
            lanes ^ moved | moved >> (1 << cell)
        })
    }
}

/// The vector unit in use.
#[derive(Debug, Clone, Copy)]
pub(super) struct Simd {
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
}

impl Simd {
    /// AVX-512 runs the code for AVX2. Every 64-bit ARM build has NEON, so plain Rust gets it.
    pub fn new(backend: Backend) -> Self {
        assert!(backend.is_available(), "a solve refuses a back end that the processor lacks");
        Self {
            #[cfg(target_arch = "x86_64")]
            has_avx2: matches!(backend, Backend::Avx2 | Backend::Avx512),
        }
    }

    /// Compiles `job`, and all that is inlined in it, for the unit.
    #[inline(always)]
    pub(super) fn run<T>(self, job: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: `new` found the instructions.
            return unsafe { x86::run(job) };
        }
        job()
    }

    /// Gives each leader the sum of its class. The other lanes are left with no meaning.
    #[inline(always)]
    pub(super) fn add_up(self, row: &mut Vector<f32>, cells: LaneCells) {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: `new` found the instructions.
            return unsafe { x86::add_up(row, cells) };
        }
        for cell in (0..LANE_CELLS).rev().filter(|cell| cells.0 >> cell & 1 == 0) {
            row.0 = from_fn(|lane| row.0[lane] + row.0[lane ^ 1 << cell]);
        }
    }

    /// Gives each lane its leader's number.
    #[inline(always)]
    pub(super) fn spread<T: Number>(self, row: &mut Vector<T>, cells: LaneCells) {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: `new` found the instructions.
            return unsafe { x86::spread(row, cells) };
        }
        row.0 = from_fn(|lane| row.0[lane & usize::from(cells.0)]);
    }

    /// A bit for each lane that is above `limit`.
    #[inline(always)]
    pub(super) fn above(self, row: &Vector<i32>, limit: i32) -> u16 {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: `new` found the instructions.
            return unsafe { x86::above(row, limit) };
        }
        (0..LANES).fold(0, |bits, lane| bits | u16::from(row.0[lane] > limit) << lane)
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{LaneCells, Number, Vector};

    #[target_feature(enable = "avx2,bmi2,popcnt")]
    pub fn run<T>(job: impl FnOnce() -> T) -> T {
        job()
    }

    #[inline(always)]
    fn halves<T: Number>(row: &mut Vector<T>) -> &mut [__m256; 2] {
        // SAFETY: both are 64 bytes of which any pattern is a value, and a row is aligned to 64.
        unsafe { &mut *std::ptr::from_mut(row).cast() }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn add_up(row: &mut Vector<f32>, cells: LaneCells) {
        let absent = _mm256_set1_epi32(!i32::from(cells.0));
        // Adds `other` if the sign of `absent` is set, and else zero, which changes no sum.
        let add = |own, other, absent| {
            let mask = _mm256_castsi256_ps(_mm256_srai_epi32::<31>(absent));
            _mm256_add_ps(own, _mm256_and_ps(other, mask))
        };
        let halves = halves(row);
        halves[0] = add(halves[0], halves[1], _mm256_slli_epi32::<28>(absent));
        for half in halves {
            let mut sums = *half;
            sums =
                add(sums, _mm256_permute2f128_ps::<1>(sums, sums), _mm256_slli_epi32::<29>(absent));
            sums =
                add(sums, _mm256_permute_ps::<0b0100_1110>(sums), _mm256_slli_epi32::<30>(absent));
            *half =
                add(sums, _mm256_permute_ps::<0b1011_0001>(sums), _mm256_slli_epi32::<31>(absent));
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn spread<T: Number>(row: &mut Vector<T>, cells: LaneCells) {
        let lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
        let leaders = _mm256_and_si256(lanes, _mm256_set1_epi32(cells.0.into()));
        let halves = halves(row);
        let (low, high) = (halves[0], halves[usize::from(cells.0 >> 3 & 1)]);
        *halves = [_mm256_permutevar8x32_ps(low, leaders), _mm256_permutevar8x32_ps(high, leaders)];
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn above(row: &Vector<i32>, limit: i32) -> u16 {
        let bits = |half| {
            let is_above = _mm256_cmpgt_epi32(_mm256_castps_si256(half), _mm256_set1_epi32(limit));
            _mm256_movemask_ps(_mm256_castsi256_ps(is_above))
        };
        let [low, high] = *halves(&mut { *row });
        (bits(low) | bits(high) << 8) as u16
    }
}
