//! Which flips are taken: the rule for a whole vector of cells, in bitwise operations.
//!
//! A flip that removes faults is always taken, and so is a new knight that adds none. A flip that is
//! in this table is taken if its coin comes up heads, and any other never:
//!
//! | Coin | Flip | Faults added |
//! |---|---|---|
//! | sprout | place a knight that attacks one pawn and no knight | 1 |
//! | graft | place any other that attacks one pawn | 1 |
//! | branch | place one that attacks no pawn and one knight | 2 |
//! | rare | place any other | 2 |
//! | retreat | lift the loose end of a chain | 0 |
//! | yielding | lift a knight that attacks two pawns and no knight | 0 |
//! | shed | lift any other | 0 |
//! | rare | lift | 1 |
//!
//! A knight that attacks four pieces or more is always lifted. So its targets need not see its faults.
//! A cell that attacks eight counts as one that attacks none, so only `rare` places a knight on either.

use super::lanes::Lanes;
use super::noise::Coins;
use super::{Rules, State};

/// The targets that would lose their fault, if the knights `here` were lifted and the other cells filled.
#[inline(always)]
pub(super) fn mended<V: Lanes>(target: State<V>, here: V) -> V {
    let [ones, twos, _] = target.attacks;
    target.knights & ones & !(twos ^ here)
}

/// The cells that flip. `mended` is for each of their targets.
#[inline(always)]
pub(super) fn flips<V: Lanes>(own: State<V>, mended: [V; 8], rules: Rules<V>, toss: Coins<V>) -> V {
    let State { knights: here, attacks: [ones, twos, many] } = own;
    let Rules { needs_one, needs_none, free } = rules;
    let (mends_one, mends_two) = count_to_two(mended);

    // Each knight attacked loses a fault or gains one. So a new knight that attacks two pieces adds
    // none if it mends one target: with one pawn that is its only target, and with none the other
    // cancels it. One that attacks three pieces brings its own fault, and must mend two.
    let over = twos & ones;
    let place_coin = needs_one.select(
        twos.select(toss.graft, toss.sprout),
        (ones & !twos).select(toss.branch, toss.rare),
    );
    let luck = place_coin | needs_none;
    let place = mends_two | mends_one.majority(luck, !over) | (needs_none & toss.rare);

    // The reasons to lift are a mended target, a partner that the knight lacks, and the coin. A knight
    // beside a pawn has few partners to harm, so it goes for one reason. Any other needs two.
    let shed = (needs_none & !ones).select(toss.yielding, toss.shed);
    let lift_coin = needs_one.select(toss.rare, twos.select(shed, toss.retreat));
    let reasons = (needs_one | needs_none)
        .select(mends_one | !twos | lift_coin, mends_one.majority(!twos, lift_coin));
    let some = ones | twos;
    free & here.select(many | mends_two | !some | reasons, !many & some.select(place, toss.rare))
}

/// A target's attacks after the flips: one more where a knight came, and one less where one was `here`.
#[inline(always)]
pub(super) fn recounted<V: Lanes>([ones, twos, many]: [V; 3], flips: V, here: V) -> [V; 3] {
    let carry = flips & (ones ^ here);
    [ones ^ flips, twos ^ carry, many ^ (carry & (twos ^ here))]
}

/// Whether at least one bit is set, and whether at least two are.
#[inline(always)]
fn count_to_two<V: Lanes>(bits: [V; 8]) -> (V, V) {
    let [a, b, c, d, e, f, g, h] = bits;
    let merge =
        |(one, two): (V, V), (other, others): (V, V)| (one | other, two | others | (one & other));
    let pair = |first: V, second: V| (first | second, first & second);
    merge(merge(pair(a, b), pair(c, d)), merge(pair(e, f), pair(g, h)))
}
