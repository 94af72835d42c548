//! A sheet's cells in reading order, a bit each, and their way to and from the kernel's words.

/// Invariant: two spare chunks follow the cells, so that any 128 bits can be read or written.
pub(in crate::search) struct Bits {
    chunks: Vec<u64>,
}

impl Bits {
    /// `64 * words` blank cells.
    pub fn new(words: usize) -> Self {
        Self { chunks: vec![0; words + 2] }
    }

    fn words(&self) -> usize {
        self.chunks.len() - 2
    }

    /// The 64 cells from `first` on.
    pub fn get(&self, first: usize) -> u64 {
        let pair =
            u128::from(self.chunks[first / 64]) | u128::from(self.chunks[first / 64 + 1]) << 64;
        (pair >> (first % 64)) as u64
    }

    /// Adds to the 64 cells from `first` on.
    pub fn add(&mut self, first: usize, cells: u64) {
        let pair = u128::from(cells) << (first % 64);
        self.chunks[first / 64] |= pair as u64;
        self.chunks[first / 64 + 1] |= (pair >> 64) as u64;
    }

    /// Deals the cells out like cards: cell `v` goes to bit `v / words` of word `v % words`.
    pub(super) fn deal(&self) -> Vec<u64> {
        let words = self.words();
        let block = |first| transpose(std::array::from_fn(|bit| self.get(bit * words + first)));
        (0..words).step_by(64).flat_map(block).take(words).collect()
    }

    /// The inverse of [`Self::deal`].
    pub(super) fn gather(words: &[u64]) -> Self {
        let mut bits = Self::new(words.len());
        for (index, some) in words.chunks(64).enumerate() {
            let mut block = [0; 64];
            block[..some.len()].copy_from_slice(some);
            for (bit, cells) in transpose(block).into_iter().enumerate() {
                bits.add(bit * words.len() + 64 * index, cells);
            }
        }
        bits
    }
}

/// Transposes a matrix of bits by swapping its off-diagonal quarters, then theirs, and so on
/// (Warren, *Hacker's Delight*, section 7-3).
fn transpose(mut rows: [u64; 64]) -> [u64; 64] {
    let mut low_halves = u64::MAX;
    for size in [32, 16, 8, 4, 2, 1] {
        low_halves ^= low_halves << size;
        for square in rows.chunks_exact_mut(2 * size) {
            let (upper, lower) = square.split_at_mut(size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> size ^ *lower) & low_halves;
                *upper ^= differing << size;
                *lower ^= differing;
            }
        }
    }
    rows
}
