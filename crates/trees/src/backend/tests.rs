//! Every back end that this processor has, against naive twins.

use bivalent_rules::trees::{Cases, Family, Painting, Plot, Recipe, Size, Verdicts};
use bivalent_rules::{Cell, Grid};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Backend, WORD};
use crate::solve::solve_on;

const EDGE_WIDTHS: [usize; 12] = [31, 32, 33, 62, 63, 64, 65, 66, 127, 128, 129, 130];

/// Fills every cell, then fells lonely trees until there are none.
fn naive(case: &Painting) -> Result<Painting, Cell> {
    let Size { height, width } = case.size();
    let fill = |cell| if case[cell] == Plot::Rock { Plot::Rock } else { Plot::Tree };
    let mut grid = Grid::from_fn(height, width, fill);
    let mut suspects: Vec<_> = grid.cells().collect();
    while let Some(cell @ Cell { row, column }) = suspects.pop() {
        let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        let friends: Vec<_> = [(up, column), (row + 1, column), (row, left), (row, column + 1)]
            .map(|(row, column)| Cell { row, column })
            .into_iter()
            .filter(|near| near.row < height && near.column < width && grid[*near] == Plot::Tree)
            .collect();
        if grid[cell] == Plot::Tree && friends.len() < 2 {
            grid[cell] = Plot::Empty;
            suspects.extend(friends);
        }
    }
    let lost = grid.cells().find(|&cell| case[cell] == Plot::Tree && grid[cell] != Plot::Tree);
    lost.map_or(Ok(Painting::from_grid(grid)), Err)
}

fn assert_all_agree(recipe: Recipe) {
    let mut text = Vec::new();
    recipe.write(&mut text).unwrap();
    let mut cases = Cases::new(&text[..]).unwrap();
    while let Some(case) = cases.next_case().unwrap() {
        assert_agrees(&case);
    }
}

fn assert_agrees(case: &Painting) {
    let expected = naive(case);
    for (rank, backend) in Backend::available().enumerate() {
        let found = solve_on(backend, case).map_err(|reason| reason.tree);
        assert!(found == expected, "back end {rank} differs on\n{case}");
    }
}

#[test]
fn long_dead_ends_match_the_twin_across_word_edges() {
    for family in [Family::Across, Family::Down, Family::Spiral, Family::Rings, Family::DeadEnds] {
        for width in EDGE_WIDTHS.into_iter().chain([511, 512, 513]) {
            let size = Some(Size { height: 70 + width % 3, width });
            assert_all_agree(Recipe { size, cases: Some(6), ..Recipe::new(family, width as u64) });
        }
    }
}

#[test]
fn every_stray_byte_is_noticed_at_every_place() {
    for backend in Backend::available() {
        for (place, byte) in (0..100).flat_map(|place| (0..=255).map(move |byte| (place, byte))) {
            let mut text = b".^#.".repeat(25);
            text[place] = byte;
            let is_clean = backend.pack_row(&text, &mut [0; 2], &mut [0; 2]);
            assert_eq!(is_clean, b".^#".contains(&byte), "byte {byte} at {place}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn random_rocks_match_the_twin(
        width in prop_oneof![prop::sample::select(&EDGE_WIDTHS[..]), 1..200usize],
        height in 1..120usize,
        density in 0.0..0.6,
        seed: u64,
    ) {
        let size = Some(Size { height, width });
        let (cases, density, verdicts) = (Some(2), Some(density), Verdicts::Both);
        assert_all_agree(Recipe { family: Family::Random, seed, size, cases, density, verdicts });
    }

    /// Every other column is open, but for a few doors between them and a few rocks in them.
    #[test]
    fn corridors_down_match_the_twin_across_bands(
        width in prop_oneof![prop::sample::select(&EDGE_WIDTHS[..]), 1..20usize],
        height in 60..200usize,
        phase in 0..2usize,
        changes: Vec<prop::sample::Index>,
    ) {
        let mut is_open = Vec::from_iter((0..height * width).map(|at| at % width % 2 == phase));
        changes.iter().for_each(|at| *at.get_mut(&mut is_open) ^= true);
        let plots = is_open.iter().map(|&is_open| if is_open { Plot::Empty } else { Plot::Rock });
        assert_agrees(&Painting::from_grid(Grid::from_values(width, plots.collect())));
    }

    #[test]
    fn a_row_survives_packing(row in "[.^#]{1,200}") {
        let words = row.len() / WORD + 1;
        for backend in Backend::available() {
            let (mut open, mut trees) = (vec![!0; words], vec![!0; words]);
            prop_assert!(backend.pack_row(row.as_bytes(), &mut open, &mut trees));
            let mut text = vec![0; words * WORD];
            backend.unpack_row(&open, &trees, &mut text);
            prop_assert_eq!(text, format!("{row:#<0$}", words * WORD).into_bytes());
        }
    }
}
