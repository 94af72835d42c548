//! The inner loop: Metropolis flips of 512 cells at once, one bit a cell, written once for every back end.
//!
//! A knight's *faults* are how far its attacks are from its need. A flip that removes faults is
//! always taken, and so is a new knight that adds none. Three coins decide the rest:
//!
//! | Flip | Faults added | Chance |
//! |---|---|---|
//! | lift | 0 | retreat |
//! | lift | 1 | retreat x fault |
//! | place | 1 | advance |
//! | place | 2 | advance x fault |
#![allow(unsafe_code)]

use super::lanes::Lanes;
use super::layout::Layout;
use super::noise::{Coins, OFFSETS};
use super::{Plane, Rules, SHEETS, State};
use crate::search::random::Random;

pub(super) struct Job<'a> {
    pub layout: &'a Layout,
    pub rules: &'a [Rules],
    pub states: &'a mut [State],
    pub coins: Coins<'a>,
    pub sweeps: usize,
    pub seed: u64,
}

/// # Safety
/// The processor has the back end `V`.
#[inline(always)]
pub(super) unsafe fn sweep<V: Lanes>(job: Job<'_>) {
    let steps = job.layout.steps();
    assert!(job.states.len() == steps.len() && job.rules.len() == steps.len());
    const PLANE: usize = size_of::<Plane>() / 8;
    let mut draws = Random::new(job.seed).next() | 1;
    for _ in 0..job.sweeps {
        for (step, rules) in steps.iter().zip(job.rules) {
            draws = draws.wrapping_mul(0xF135_7AEA_2E62_A9C5);
            // All sheets share a draw, so the width of a vector changes nothing.
            for sheet in (0..SHEETS).step_by(V::WORDS) {
                let states = job.states.as_mut_ptr().cast::<u64>().wrapping_add(sheet);
                // SAFETY: a layout's offsets are those of its own steps' states, a coin table holds
                // a whole plane past every offset, and `sheet + V::WORDS` is at most `SHEETS`.
                unsafe {
                    let coin = |table: &[u8], shift: u32| {
                        let offset = (draws >> shift) as usize % OFFSETS;
                        table.as_ptr().add(offset).cast::<u64>().add(sheet)
                    };
                    let toss = Toss {
                        retreat: V::load(coin(job.coins.retreat, 52)),
                        advance: V::load(coin(job.coins.advance, 40)),
                        fault: V::load(coin(job.coins.fault, 28)),
                    };
                    let kind = Kind {
                        needs_one: V::load(rules.needs_one.0.as_ptr().add(sheet)),
                        needs_none: V::load(rules.needs_none.0.as_ptr().add(sheet)),
                        free: V::load(rules.free.0.as_ptr().add(sheet)),
                    };
                    let mut cells = [Status { wants: kind.free, spares: kind.free }; 9];
                    for (index, cell) in cells.iter_mut().enumerate() {
                        let state = states.add(step.offsets[index] as usize);
                        cell.wants = V::load(state).rotate(step.turns[index]);
                        cell.spares = V::load(state.add(PLANE)).rotate(step.turns[index]);
                    }
                    update(&mut cells, kind, toss);
                    for (index, cell) in cells.iter().enumerate() {
                        let state = states.add(step.offsets[index] as usize);
                        cell.wants.store(state);
                        cell.spares.store(state.add(PLANE));
                    }
                }
            }
        }
    }
}

/// A content knight has both bits, and an empty cell neither.
#[derive(Clone, Copy)]
struct Status<V> {
    /// A knight that attacks no more than it needs.
    wants: V,
    /// A knight that attacks no fewer than it needs.
    spares: V,
}

struct Kind<V> {
    needs_one: V,
    needs_none: V,
    free: V,
}

struct Toss<V> {
    retreat: V,
    advance: V,
    fault: V,
}

/// Offers a flip to the last of `cells`; the others are its targets.
#[inline(always)]
fn update<V: Lanes>(cells: &mut [Status<V>; 9], kind: Kind<V>, toss: Toss<V>) {
    let [targets @ .., own] = cells;
    let Kind { needs_one, needs_none, free } = kind;
    let here = own.wants | own.spares;

    // The knights attacked, and the targets whose fault a flip would mend.
    let (mut knights, mut mended) = ([here; 8], [here; 8]);
    for (index, target) in targets.iter().enumerate() {
        knights[index] = target.wants | target.spares;
        mended[index] = here.sides_with(target.spares, target.wants);
    }
    let (ones, twos, many) = count_pieces(knights, needs_one, needs_none);
    let (mends_one, mends_two) = count_to_two(mended);
    let over = many | (twos & ones);
    let under = !(many | twos);

    let place_coin = toss.advance & (needs_one | toss.fault);
    let luck = place_coin | needs_none;
    let place = over.select(
        !many & (mends_two | (mends_one & luck) | (needs_none & place_coin)),
        mends_one | luck,
    );

    let lift_coin = toss.retreat & (!needs_one | toss.fault);
    let one_reason = (needs_one | needs_none) & (mends_one | under | lift_coin);
    let two_reasons = mends_two | (under & !ones) | mends_one.majority(under, lift_coin);
    let flip = free & here.select(one_reason | two_reasons, place);

    let now = here ^ flip;
    *own = Status { wants: now & !over, spares: now & !under };
    // A fault of two counts as one here. It is set right when the target's own turn comes.
    for target in targets {
        *target = Status {
            wants: (flip & target.spares).select(here, target.wants),
            spares: (flip & target.wants).select(now, target.spares),
        };
    }
}

/// Adds the pawns to the knights attacked: the sum's two low bits, and whether it is four or more.
#[inline(always)]
fn count_pieces<V: Lanes>(knights: [V; 8], one_pawn: V, two_pawns: V) -> (V, V, V) {
    let [a, b, c, d, e, f, g, h] = knights;
    let (first, first_carry) = add(a, b, c);
    let (second, second_carry) = add(d, e, f);
    let (third, third_carry) = add(g, h, one_pawn);
    let (ones, fourth_carry) = add(first, second, third);
    let (pairs, four) = add(first_carry, second_carry, third_carry);
    let (twos, another_four) = add(pairs, fourth_carry, two_pawns);
    (ones, twos, four | another_four)
}

#[inline(always)]
fn add<V: Lanes>(a: V, b: V, c: V) -> (V, V) {
    (a.parity(b, c), a.majority(b, c))
}

/// Whether at least one bit is set, and whether at least two are.
#[inline(always)]
fn count_to_two<V: Lanes>(bits: [V; 8]) -> (V, V) {
    let [a, b, c, d, e, f, g, h] = bits;
    let (first, second, third) = (a | b | c, d | e | f, g | h);
    let within = a.majority(b, c) | d.majority(e, f) | (g & h);
    (first | second | third, within | first.majority(second, third))
}
