//! The hot loops, compiled once for each vector unit and chosen at run time.
//!
//! A back end only turns 64 letters into bits and back. The loops around that are written once.
#![allow(unsafe_code)]

/// The [`Backend`] made of a module's `pack` and `unpack`, compiled with the given features.
macro_rules! backend {
    ($($features:literal)?) => {{
        $(#[target_feature(enable = $features)])?
        fn pack_row(text: &[u8], open: &mut [u64], trees: &mut [u64]) -> bool {
            super::pack_row(text, open, trees, |letters| pack(letters))
        }
        $(#[target_feature(enable = $features)])?
        fn unpack_row(open: &[u64], trees: &[u64], text: &mut [u8]) {
            super::unpack_row(open, trees, text, |open, trees| unpack(open, trees))
        }
        $(#[target_feature(enable = $features)])?
        fn peel(words: &mut [u64], stride: usize) {
            crate::peel::peel(words, stride)
        }
        super::Backend { pack_row, unpack_row, peel }
    }};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

/// The cells in a word. The leftmost is the lowest bit.
pub const WORD: usize = 64;

type Letters = [u8; WORD];

/// Where each kind of letter stands among 64. A stray letter is in none of them.
struct Packed {
    empty: u64,
    trees: u64,
    rocks: u64,
}

/// Loops that this processor can run.
///
/// The safe methods rest on that. It holds because the fields and the back ends' modules are
/// private, and [`Backend::available`] alone hands one out.
#[derive(Clone, Copy)]
pub struct Backend {
    pack_row: unsafe fn(&[u8], &mut [u64], &mut [u64]) -> bool,
    unpack_row: unsafe fn(&[u64], &[u64], &mut [u8]),
    peel: unsafe fn(&mut [u64], usize),
}

impl Backend {
    /// The back ends that this processor has, fastest first.
    fn available() -> impl Iterator<Item = Self> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx512bw").then_some(avx512::BACKEND),
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx2").then_some(avx2::BACKEND),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            std::arch::is_aarch64_feature_detected!("neon").then_some(neon::BACKEND),
            Some(portable::BACKEND),
        ];
        all.into_iter().flatten()
    }

    pub fn fastest() -> Self {
        Self::available().next().expect("the portable back end runs anywhere")
    }

    /// Fills `text.len() / 64 + 1` words with the cells that are no rock, and with the trees.
    /// False if a letter is stray.
    pub fn pack_row(&self, text: &[u8], open: &mut [u64], trees: &mut [u64]) -> bool {
        // SAFETY: `available` has found the processor features, which is all the call needs.
        unsafe { (self.pack_row)(text, open, trees) }
    }

    /// Writes 64 letters for each word, so a row is followed by rocks to be overwritten.
    pub fn unpack_row(&self, open: &[u64], trees: &[u64], text: &mut [u8]) {
        // SAFETY: as in `pack_row`.
        unsafe { (self.unpack_row)(open, trees, text) }
    }

    /// See [`crate::peel::peel`].
    pub fn peel(&self, words: &mut [u64], stride: usize) {
        // SAFETY: as in `pack_row`.
        unsafe { (self.peel)(words, stride) }
    }
}

#[inline(always)]
fn pack_row(
    text: &[u8],
    open: &mut [u64],
    trees: &mut [u64],
    pack: impl Fn(&Letters) -> Packed,
) -> bool {
    let (whole, rest) = text.as_chunks();
    // Rocks pad the last word, which gives the row its clear bit.
    let mut last = [b'#'; WORD];
    last[..rest.len()].copy_from_slice(rest);
    // A stray letter in any word clears its bit here for good.
    let mut known = !0;
    let mut store = |packed: Packed, open: &mut u64, trees: &mut u64| {
        (*open, *trees) = (!packed.rocks, packed.trees);
        known &= packed.empty | packed.trees | packed.rocks;
    };
    for ((letters, open), trees) in whole.iter().zip(&mut *open).zip(&mut *trees) {
        store(pack(letters), open, trees);
    }
    store(pack(&last), &mut open[whole.len()], &mut trees[whole.len()]);
    known == !0
}

#[inline(always)]
fn unpack_row(open: &[u64], trees: &[u64], text: &mut [u8], unpack: impl Fn(u64, u64) -> Letters) {
    let (text, _) = text[..open.len() * WORD].as_chunks_mut();
    for ((letters, &open), &trees) in text.iter_mut().zip(open).zip(trees) {
        *letters = unpack(open, trees);
    }
}
