//! Lists of numbers in fewer bytes than their text, as LEB128: seven bits a byte, from the lowest.

use std::collections::TryReserveError;

/// Many lists. Running out of memory is an error here, and does not end the process.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Packed {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Packed {
    pub fn len(&self) -> u32 {
        self.ends.len() as u32
    }

    pub fn push(&mut self, numbers: impl Iterator<Item = u64>) -> Result<(), TryReserveError> {
        for mut number in numbers {
            self.bytes.try_reserve(u64::BITS.div_ceil(7) as usize)?;
            while number >= 0x80 {
                self.bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.bytes.push(number as u8);
        }
        try_push(&mut self.ends, self.bytes.len() as u32)
    }

    pub fn get(&self, index: u32) -> impl Iterator<Item = u64> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        let bytes = &self.bytes[start as usize..self.ends[index as usize] as usize];
        let value =
            |digits: &[u8]| digits.iter().rfold(0, |high, &low| high << 7 | u64::from(low & 0x7f));
        bytes.split_inclusive(|&byte| byte < 0x80).map(value)
    }
}

pub(super) fn try_push<T>(list: &mut Vec<T>, item: T) -> Result<(), TryReserveError> {
    list.try_reserve(1).map(|()| list.push(item))
}

/// Zigzag coding: 0, -1, 1, -2 become 0, 1, 2, 3, so that a small debt is short too.
pub(super) fn unsigned(number: i32) -> u64 {
    u64::from(((number << 1) ^ (number >> 31)) as u32)
}

pub(super) fn signed(code: u64) -> i32 {
    (code >> 1) as i32 ^ -((code & 1) as i32)
}

/// The numbers two at a time.
pub(super) fn pairs(mut numbers: impl Iterator<Item = u64>) -> impl Iterator<Item = (u64, u64)> {
    std::iter::from_fn(move || numbers.next().zip(numbers.next()))
}
