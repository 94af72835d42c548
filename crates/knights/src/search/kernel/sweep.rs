//! The inner loop: flips of 256 cells at once, by bit-slicing (multispin coding: Jacobs and Rebbi,
//! 1981), written once for every back end.
//!
//! A sweep visits the words of a block in reading order. A target past the block's side is in the next
//! bit of its word. One above or below is in a halo, which holds those rows of the next block for as
//! long as the sweep is near them.
#![allow(unsafe_code)]

use super::flip::{flips, mended, recounted};
use super::lanes::Lanes;
use super::noise::{Coins, OFFSETS, Tosses};
use super::shape::{LEAST_COLUMNS, LEAST_ROWS};
use super::{HALO, Plane, Rules, SHEETS, Shape, State};
use crate::reduce::MOVES;
use crate::search::random::Random;

pub(super) struct Job<'a> {
    pub shape: Shape,
    pub rules: &'a [Rules<u64>],
    pub states: &'a mut [State<Plane>],
    pub coins: Coins<&'a Tosses>,
    pub sweeps: usize,
    pub seed: u64,
}

/// -1 before `0..length`, 0 within it, and 1 after it.
#[inline(always)]
pub(super) fn blocks_past(at: isize, length: isize) -> isize {
    isize::from(at >= length) - isize::from(at < 0)
}

/// # Safety
/// The processor has the back end `V`.
#[inline(always)]
pub(super) unsafe fn sweep<V: Lanes>(job: Job<'_>) {
    let Job { shape, rules, states, coins, sweeps, seed } = job;
    let Shape { rows, columns, across } = shape;
    let halo = HALO * columns;
    assert!(rules.len() == shape.words() && states.len() == shape.words() + 2 * halo);
    assert!(rows >= LEAST_ROWS && columns >= LEAST_COLUMNS && across < 64);
    let mut draws = Random::new(seed).next() | 1;
    let states = states.as_mut_ptr();
    // SAFETY: the caller vouches for the processor. By the assertions, the halos and each word's
    // targets lie within `states`.
    unsafe {
        let (first_rows, last_rows) = (states.add(halo), states.add(shape.words()));
        let (above, below) = (states, last_rows.add(halo));
        let down = across as isize;
        for _ in 0..sweeps {
            lend::<V>(last_rows, above, halo, -down);
            for row in 0..rows {
                if row == HALO {
                    take_back::<V>(last_rows, above, halo, -down);
                } else if row == 2 * HALO {
                    lend::<V>(first_rows, below, halo, down);
                }
                let rules = rules.as_ptr().add(row * columns);
                let states = first_rows.add(row * columns);
                let mut word = Word { rules, states, columns: columns as isize, coins, draws };
                word.visit::<V, 0, HALO>();
                word.visit::<V, 1, HALO>();
                for _ in 2 * HALO..columns {
                    word.visit::<V, HALO, HALO>();
                }
                word.visit::<V, HALO, 1>();
                word.visit::<V, HALO, 0>();
                draws = word.draws;
            }
            take_back::<V>(first_rows, below, halo, down);
        }
    }
}

/// Maps the eight moves. A loop that the compiler chose not to unroll would be five times slower.
macro_rules! for_each_move {
    (|$step:ident| $body:block) => { for_each_move!($step, $body, 0 1 2 3 4 5 6 7) };
    ($step:ident, $body:block, $($index:literal)*) => { [$({ let $step = MOVES[$index]; $body }),*] };
}

/// Where a sweep stands.
struct Word<'a> {
    rules: *const Rules<u64>,
    states: *mut State<Plane>,
    columns: isize,
    coins: Coins<&'a Tosses>,
    draws: u64,
}

impl Word<'_> {
    /// Offers the word's flips, and moves on. The block has at least `LEFT` and `RIGHT` columns beside it.
    ///
    /// # Safety
    /// The processor has the back end, and the word and its targets are valid.
    #[inline(always)]
    unsafe fn visit<V: Lanes, const LEFT: usize, const RIGHT: usize>(&mut self) {
        // A multiplicative generator (Steele and Vigna, 2021), whose top bits are the good ones.
        self.draws = self.draws.wrapping_mul(0xF135_7AEA_2E62_A9C5);
        // A cell looks at one coin, so all seven can share an offset. So do all sheets, so that the width
        // of a vector changes nothing.
        let offset = (self.draws >> (64 - OFFSETS.ilog2())) as usize;
        let target = |(down, right): (isize, isize)| {
            let blocks = blocks_past(LEFT as isize + right, (LEFT + 1 + RIGHT) as isize);
            (self.states.wrapping_offset((down - blocks) * self.columns + right), blocks)
        };
        // SAFETY: the caller vouches for the words, a coin table holds a whole plane past every offset,
        // and `sheet + V::WORDS` is at most `SHEETS`.
        unsafe {
            let Rules { needs_one, needs_none, free } = *self.rules;
            for sheet in (0..SHEETS).step_by(V::WORDS) {
                let toss = self.coins.map(
                    #[inline(always)]
                    |tosses| V::load(tosses.as_ptr().wrapping_add(offset + 8 * sheet).cast()),
                );
                let rules = Rules {
                    needs_one: V::splat(needs_one),
                    needs_none: V::splat(needs_none),
                    free: V::splat(free),
                };
                let own = load::<V>(self.states, sheet);
                let here = own.knights;
                let mends = for_each_move!(|step| {
                    let (target, blocks) = target(step);
                    mended(load(target, sheet), here.shift(-blocks)).shift(blocks)
                });
                let flips = flips(own, mends, rules, toss);
                (here ^ flips).store(plane(self.states, 0, sheet));
                for_each_move!(|step| {
                    let (target, blocks) = target(step);
                    let State { attacks, .. } = load::<V>(target, sheet);
                    let [ones, twos, many] =
                        recounted(attacks, flips.shift(-blocks), here.shift(-blocks));
                    ones.store(plane(target, 1, sheet));
                    twos.store(plane(target, 2, sheet));
                    many.store(plane(target, 3, sheet));
                });
            }
            (self.rules, self.states) = (self.rules.add(1), self.states.add(1));
        }
    }
}

/// A state's planes follow each other, and so do states.
#[inline(always)]
fn plane(state: *mut State<Plane>, index: usize, sheet: usize) -> *mut u64 {
    state.cast::<u64>().wrapping_add(index * SHEETS + sheet)
}

/// # Safety
/// The processor has the back end, and the state has `V::WORDS` sheets from `sheet` on.
#[inline(always)]
unsafe fn load<V: Lanes>(state: *mut State<Plane>, sheet: usize) -> State<V> {
    let at = |index| plane(state, index, sheet);
    // SAFETY: as the caller vouches.
    unsafe {
        State { knights: V::load(at(0)), attacks: [V::load(at(1)), V::load(at(2)), V::load(at(3))] }
    }
}

/// Copies into a halo the `rows` of the block that is so many `blocks` further on.
///
/// # Safety
/// The processor has the back end, and both point to this many `words`.
#[inline(always)]
unsafe fn lend<V: Lanes>(
    rows: *mut State<Plane>,
    halo: *mut State<Plane>,
    words: usize,
    blocks: isize,
) {
    for word in 0..words {
        for at in (0..4 * SHEETS).step_by(V::WORDS) {
            // SAFETY: a state has four planes, and the caller vouches for the rest.
            unsafe {
                V::load(plane(rows, 4 * word, at)).shift(blocks).store(plane(halo, 4 * word, at))
            };
        }
    }
}

/// Ends a [`lend`]: the halo's attacks go back to their rows. Those at the sheet's edge had no borrower.
///
/// # Safety
/// As for [`lend`].
#[inline(always)]
unsafe fn take_back<V: Lanes>(
    rows: *mut State<Plane>,
    halo: *mut State<Plane>,
    words: usize,
    blocks: isize,
) {
    // SAFETY: a state has four planes, and the caller vouches for the rest.
    unsafe {
        let unlent = !V::splat(u64::MAX).shift(-blocks);
        for word in 0..words {
            for at in (SHEETS..4 * SHEETS).step_by(V::WORDS) {
                let (own, lent) = (plane(rows, 4 * word, at), plane(halo, 4 * word, at));
                (V::load(own) & unlent | V::load(lent).shift(-blocks)).store(own);
            }
        }
    }
}
