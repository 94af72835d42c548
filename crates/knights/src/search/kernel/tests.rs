//! The bit-sliced annealer against a naive twin that counts faults cell by cell.

use super::{Heat, Kernel, SHEETS, flag, stride_for, words_for};
use crate::Backend;
use crate::reduce::MOVES;
use crate::search::random::Random;

const SIDE: usize = 12;

/// What flipping `cell` does to the faults of a sheet, or `None` where a fault of two is involved,
/// which the annealer only approximates.
fn faults_added(cells: &[u8], stride: usize, cell: usize) -> Option<i32> {
    let faults = |cells: &[u8]| -> Option<i32> {
        let knight =
            |index: usize| i32::from(cells.get(index).map_or(0, |cell| cell & flag::KNIGHT));
        let fault = |index: usize| {
            let targets = MOVES
                .map(|(down, right)| index.wrapping_add_signed(down * stride as isize + right));
            let pawns = i32::from(cells[index] & (flag::NEEDS_ONE | flag::NEEDS_NONE)) / 2;
            knight(index) * (targets.into_iter().map(knight).sum::<i32>() + pawns - 2).abs()
        };
        (0..cells.len()).map(fault).map(|fault| (fault < 2).then_some(fault)).sum()
    };
    let mut flipped = cells.to_vec();
    flipped[cell] ^= flag::KNIGHT;
    Some(faults(&flipped)? - faults(cells)?)
}

/// Knights on some of a cell's targets, and others behind them that are frozen.
fn neighbourhood(random: &mut Random, stride: usize, length: usize, cell: usize) -> Vec<u8> {
    let need = |random: &mut Random| [0, flag::NEEDS_ONE, flag::NEEDS_NONE][random.below(3)];
    let mut cells = vec![0; length];
    cells[cell] = need(random) | random.below(2) as u8;
    for _ in 0..random.below(4) {
        let mut index = cell;
        for _ in 0..1 + random.below(2) {
            let (down, right) = MOVES[random.below(8)];
            index = index.wrapping_add_signed(down * stride as isize + right) % length;
            if index / stride < SIDE && index % stride < SIDE {
                cells[index] = need(random) | flag::KNIGHT;
            }
        }
    }
    cells
}

#[test]
fn a_flip_is_taken_exactly_when_its_coins_allow() {
    let stride = stride_for(SIDE);
    let words = words_for((SIDE + 2) * stride);
    let mut random = Random::new(1);
    let mut seen = std::collections::BTreeSet::new();
    for trial in 0..4000 {
        let cell = (4 + random.below(4)) * stride + 4 + random.below(4);
        let mut cells = neighbourhood(&mut random, stride, 64 * words, cell);
        let Some(added) = faults_added(&cells, stride, cell) else { continue };
        let is_lift = cells[cell] & flag::KNIGHT != 0;
        // A rarity of 0 always comes up, and one of 20 never.
        let (heat, most_to_lift, most_to_place) = [
            (Heat { knight: 20.0, fault: 40.0 }, -1, 0),
            (Heat { knight: 0.0, fault: 20.0 }, 0, 0),
            (Heat { knight: 20.0, fault: 20.0 }, -1, 1),
            (Heat { knight: 0.0, fault: 0.0 }, 1, 2),
        ][trial % 4];
        let expected = added <= if is_lift { most_to_lift } else { most_to_place };
        seen.insert((is_lift, added));

        for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
            let (mut kernel, sheet) = (Kernel::new(backend, stride, words), trial / 4 % SHEETS);
            // A sweep in which nothing may flip finds the faults; then the one cell is set free.
            cells[cell] &= !flag::FREE;
            kernel.load(sheet, &cells);
            kernel.sweep(heat, 1, 1);
            let states = kernel.states.clone();
            cells[cell] |= flag::FREE;
            kernel.load(sheet, &cells);
            kernel.states = states;
            kernel.sweep(heat, 1, 1);
            let mut after = vec![0; cells.len()];
            kernel.read(sheet, &mut after);
            let flips: Vec<usize> = (0..cells.len())
                .filter(|&index| after[index] != cells[index] & flag::KNIGHT)
                .collect();
            assert_eq!(
                flips,
                Vec::from_iter(expected.then_some(cell)),
                "trial {trial} on {backend}"
            );
        }
    }
    assert!((-2..=2).all(|added| seen.contains(&(true, added)) && seen.contains(&(false, added))));
}
