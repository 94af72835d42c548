//! Java's `SecureRandom` with the SHA1PRNG algorithm, which the contest's generator draws from.

use sha1::{Digest, Sha1};

/// The bytes of a SHA-1 digest.
const BLOCK: usize = 20;

pub(super) struct JavaRandom {
    state: [u8; BLOCK],
    block: [u8; BLOCK],
    used: usize,
}

impl JavaRandom {
    pub fn new(seed: i64) -> Self {
        Self { state: Sha1::digest(seed.to_le_bytes()).into(), block: [0; BLOCK], used: BLOCK }
    }

    /// Outputs the digest of the state, and then adds it and 1 to the state, lowest byte first.
    fn refill(&mut self) {
        self.block = Sha1::digest(self.state).into();
        self.used = 0;
        let before = self.state;
        let mut carry = 1;
        for (state, output) in self.state.iter_mut().zip(self.block) {
            // Java's bytes are signed, so the carry can be negative.
            let sum = i32::from(*state as i8) + i32::from(output as i8) + carry;
            *state = sum as u8;
            carry = sum >> 8;
        }
        if self.state == before {
            self.state[0] = self.state[0].wrapping_add(1);
        }
    }

    /// `next(count)`: the top bits of as few whole bytes as hold them.
    fn bits(&mut self, count: u32) -> u32 {
        let bytes = count.div_ceil(8);
        let mut value = 0;
        for _ in 0..bytes {
            if self.used == BLOCK {
                self.refill();
            }
            value = value << 8 | u32::from(self.block[self.used]);
            self.used += 1;
        }
        value >> (8 * bytes - count)
    }

    /// `nextInt(bound)`, for a bound that is no power of two.
    pub fn below(&mut self, bound: u32) -> u32 {
        debug_assert!(!bound.is_power_of_two());
        loop {
            let draw = self.bits(31);
            let value = draw % bound;
            // A draw from the last, incomplete run of `bound` numbers would favour small values.
            if draw - value + (bound - 1) <= i32::MAX as u32 {
                return value;
            }
        }
    }

    /// `nextDouble()`: the 53 bits of an f64, from two draws.
    pub fn fraction(&mut self) -> f64 {
        let high = u64::from(self.bits(26));
        let low = u64::from(self.bits(27));
        (high << 27 | low) as f64 / (1u64 << 53) as f64
    }
}
