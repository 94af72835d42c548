//! The bit-sliced annealer against a naive twin that counts faults cell by cell.

use std::collections::BTreeSet;

use super::noise::Coins;
use super::{Barriers, Bits, Kernel, SHEETS, Shape};
use crate::Backend;
use crate::reduce::MOVES;
use crate::search::random::Random;

#[derive(Clone, Copy)]
struct Square {
    knight: bool,
    pawns: i32,
    is_free: bool,
}

#[derive(Clone)]
struct Twin {
    height: usize,
    width: usize,
    squares: Vec<Square>,
}

impl Twin {
    fn scattered(height: usize, width: usize, random: &mut Random) -> Self {
        let is_pawn = |_| Square { knight: random.below(10) == 0, pawns: 0, is_free: false };
        let pawns = Self { height, width, squares: (0..height * width).map(is_pawn).collect() };
        let square = |at: usize| {
            let is_open = !pawns.squares[at].knight && pawns.attacks(at) <= 2;
            let (knight, is_free) = (random.below(3) == 0, random.below(10) > 0);
            Square {
                knight: knight && is_open,
                pawns: pawns.attacks(at),
                is_free: is_free && is_open,
            }
        };
        Self { height, width, squares: (0..height * width).map(square).collect() }
    }

    fn partners(&self, at: usize) -> impl Iterator<Item = usize> {
        let targets = MOVES.into_iter().filter_map(move |(down, right)| {
            let row = (at / self.width).checked_add_signed(down)?;
            let column = (at % self.width).checked_add_signed(right)?;
            (row < self.height && column < self.width).then_some(row * self.width + column)
        });
        targets.filter(|&target| self.squares[target].knight)
    }

    fn attacks(&self, at: usize) -> i32 {
        self.partners(at).count() as i32 + self.squares[at].pawns
    }

    /// The faults that a flip adds. The annealer sees no mending of a target that is off by two.
    fn added(&self, at: usize) -> i32 {
        let change = if self.squares[at].knight { -1 } else { 1 };
        let of_target = |target| if self.attacks(target) % 4 + change == 2 { -1 } else { 1 };
        change * (self.attacks(at) - 2).abs() + self.partners(at).map(of_target).sum::<i32>()
    }

    /// The table at the head of `flip.rs`: the name of a flip's row, and whether the flip is taken.
    fn rule(&self, at: usize, heads: Coins<bool>) -> (&'static str, bool) {
        let Square { knight, pawns, .. } = self.squares[at];
        let partners = self.partners(at).count() as i32;
        match (knight, self.added(at)) {
            // Such a knight goes again at its next turn, whatever the coins.
            (false, _) if pawns + partners == 8 => ("rare place", heads.rare),
            _ if pawns + partners >= 4 => ("crowded", knight),
            (_, ..0) | (false, 0) => ("always", true),
            (false, 1) if partners == 0 => ("sprout", heads.sprout),
            (false, 1) => ("graft", heads.graft),
            (false, 2) if (pawns, partners) == (0, 1) => ("branch", heads.branch),
            (false, 2) => ("rare place", heads.rare),
            (true, 0) if pawns + partners < 2 => ("retreat", heads.retreat),
            (true, 0) if partners == 0 => ("yielding", heads.yielding),
            (true, 0) => ("shed", heads.shed),
            (true, 1) => ("rare lift", heads.rare),
            _ => ("never", false),
        }
    }

    /// Each cell, with its place in the bits.
    fn places(&self, shape: Shape) -> Vec<(usize, usize)> {
        let mut places = Vec::new();
        for row in 0..self.height {
            for (columns, first) in shape.pieces(row) {
                let on_board = columns.take_while(|&column| column < self.width);
                places.extend(on_board.map(|column| row * self.width + column).zip(first..));
            }
        }
        places
    }

    fn bits(&self, shape: Shape, holds: impl Fn(Square) -> bool) -> Bits {
        let mut bits = Bits::new(shape.words());
        for (at, place) in self.places(shape) {
            bits.add(place, u64::from(holds(self.squares[at])));
        }
        bits
    }
}

#[test]
fn a_flip_is_taken_exactly_when_its_coin_allows() {
    let (mut random, mut seen) = (Random::new(1), BTreeSet::new());
    for trial in 0..150 {
        let (height, width) = (1 + random.below(70), 1 + random.below(70));
        let shapes = Vec::from_iter(Shape::all_holding(height, width));
        let shape = shapes[random.below(shapes.len())];
        let before = Twin::scattered(height, width, &mut random);
        let heads = Barriers::FROZEN.map(|_| random.below(2) == 1);

        let (mut after, mut places) = (before.clone(), before.places(shape));
        places.sort_by_key(|(_, place)| place % shape.words());
        for &(at, _) in [&places; 3].into_iter().flatten() {
            if after.squares[at].is_free {
                let (row, is_taken) = after.rule(at, heads);
                seen.insert((row, is_taken));
                after.squares[at].knight ^= is_taken;
            }
        }

        for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
            let pawns = |pawns| before.bits(shape, |square| square.pawns == pawns);
            let free = before.bits(shape, |square| square.is_free);
            let mut kernel = Kernel::new(backend, shape, [pawns(1), pawns(2), free]);
            kernel.load(0..SHEETS, &before.bits(shape, |square| square.knight));
            // A barrier of 0 is always passed, and one of 20 never.
            kernel.sweep(heads.map(|heads| if heads { 0.0 } else { 20.0 }), 3, 1);
            let knights = kernel.knights(trial % SHEETS);
            let differs = |&&(at, place): &&_| {
                let Square { knight, .. } = after.squares[at];
                (knights.get(place) & 1 == 1) != knight
            };
            assert_eq!(places.iter().find(differs), None, "trial {trial}, {shape:?}, {backend}");
        }
    }
    // Each of the eight rows and the crowded cells both ways, and the flips that need no coin.
    assert_eq!(seen.len(), 2 * 9 + 2, "{seen:?}");
}

#[test]
fn dealing_puts_each_cell_where_the_sweep_expects_it() {
    for words in [10, 70, 130] {
        let holds = |index: usize| Random::new(index as u64).below(2) == 1;
        let mut bits = Bits::new(words);
        (0..64 * words).for_each(|index| bits.add(index, u64::from(holds(index))));
        let dealt = bits.deal();
        let gathered = Bits::gather(&dealt);
        for index in 0..64 * words {
            assert_eq!(dealt[index % words] >> (index / words) & 1 == 1, holds(index));
            assert_eq!(gathered.get(index) & 1 == 1, holds(index));
        }
    }
}
