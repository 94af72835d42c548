//! Every proof against an oracle that shares nothing with it.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use bivalent_rules::Cell;
use bivalent_rules::knights::certificate::{Certificate, verify};
use bivalent_rules::knights::{Board, Placement, Recipe, check, generate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::phases::Solver;
use super::state::State;
use super::{Prover, solve};
use crate::budget::Budget;
use crate::certify::Room;
use crate::limits::Limits;
use crate::reduce::reduce;
use crate::{Backend, Options, Solution, SolveError, exact};

fn solve_within(
    board: &Board,
    mut options: Options<'_>,
    limits: Limits,
) -> Result<Solution, SolveError> {
    options.limits = Some(limits);
    solve(board, options)
}

/// The most knights on a narrow board, straight from the rules: it tries every row after every
/// four rows.
fn optimum(board: &Board) -> usize {
    let row_of_pawns = |row: usize| -> u32 {
        let has_pawn =
            |&column: &usize| row < board.height() && board.has_pawn(Cell { row, column });
        (0..board.width()).filter(has_pawn).map(|column| 4 << column).sum()
    };
    let mut best = BTreeMap::from([([0u32; 4], 0)]);
    for row in 0..board.height() + 2 {
        let choices = if row < board.height() { 1 << board.width() } else { 1 };
        let pawns = [4, 3, 2, 1, 0].map(|back| row.checked_sub(back).map_or(0, row_of_pawns));
        let mut next = BTreeMap::new();
        for (&[a, b, c, d], &knights) in &best {
            for e in (0..choices).map(|choice| choice << 2).filter(|e| e & pawns[4] == 0) {
                let pieces = [
                    (a | pawns[0], 10),
                    (b | pawns[1], 17),
                    (d | pawns[3], 17),
                    (e | pawns[4], 10),
                ];
                let attacked = |column: usize| -> u32 {
                    pieces
                        .iter()
                        .map(|&(row, aim): &(u32, u32)| (row & aim << column).count_ones())
                        .sum()
                };
                if (0..board.width()).all(|column| c & 4 << column == 0 || attacked(column) == 2) {
                    let entry = next.entry([b, c, d, e]).or_insert(0);
                    *entry = (knights + e.count_ones() as usize).max(*entry);
                }
            }
        }
        best = next;
    }
    best.into_values().max().expect("the empty placement is valid")
}

fn narrow_boards() -> impl Strategy<Value = Board> {
    (1..i64::MAX, 1..=12usize, 1..=4usize, 0.0..0.5).prop_map(|(seed, height, width, density)| {
        generate(Recipe::new(seed).size(height, width).density(density)).unwrap().board
    })
}

fn boards(sides: RangeInclusive<usize>, densities: Range<f64>) -> impl Strategy<Value = Board> {
    (1..i64::MAX, sides.clone(), sides, densities).prop_map(|(seed, height, width, density)| {
        generate(Recipe::new(seed).size(height, width).density(density)).unwrap().board
    })
}

/// Tables so small that exact solves make them again or give up, clusters cannot hold their motifs,
/// and messages are annealed in many windows.
fn tiny_limits() -> impl Strategy<Value = Limits> {
    (1..12usize, 1..150usize, 0..3000usize, 2..400usize, 200..20_000usize).prop_map(
        |(tile, nodes, kept_bytes, cluster_entries, links)| Limits {
            links,
            tile,
            nodes,
            kept_bytes,
            cluster_entries,
            ..Limits::PROVE
        },
    )
}

fn transposed(board: &Board) -> Board {
    let letter = |row, column| if board.has_pawn(Cell { row, column }) { 'P' } else { '.' };
    let column = |column| (0..board.height()).map(|row| letter(row, column)).collect::<String>();
    Board::from_rows(&(0..board.width()).map(column).collect::<Vec<_>>()).unwrap()
}

/// The knights and the bound that exact solving alone gives, with no search to hide its faults.
fn exact(board: &Board, limits: Limits) -> (usize, usize) {
    let budget = &mut Budget::new(None, Some(100_000), None);
    let mut state = State::new(reduce(board), budget);
    for (index, knights) in exact::optima(&state.components, u64::MAX, &limits, budget) {
        state.settle(index, &knights);
    }
    (check(board, &Placement::from_grid(state.best)).unwrap(), state.bound)
}

/// The counting bound, and then the phase of the bound alone. No search gives it a placement.
fn bound_alone(board: &Board, limits: Limits, mut options: Options<'_>) -> (usize, Solution) {
    options.limits = Some(limits);
    let (mut solver, ref mut budget) = Solver::new(board, options.prove(true));
    solver.tuning.small_cells = -1.0;
    let (counted, mut prover) = (solver.state.bound, Prover::default());
    prover.bound(&mut solver, budget);
    (counted, Solution { certificate: prover.certificate, ..solver.finish(budget) })
}

/// The counting bound, and then that of the relaxation, whose certificate the checker must accept.
fn relax(board: &Board, limits: Limits, effort: u64) -> (usize, usize) {
    let (counted, solution) =
        bound_alone(board, limits, Options::new().effort(effort).certify(true));
    let certificate = solution.certificate.unwrap();
    assert_eq!(verify(board, &certificate), Ok(certificate.bound()));
    assert!(certificate.bound() >= solution.bound);
    (counted, solution.bound)
}

/// The least that a forger gets the checker to accept, by lowering every claim while it can.
fn boldest_bound(board: &Board, text: &str) -> Option<usize> {
    let check =
        |lines: &[String]| verify(board, &lines.join("\n").parse::<Certificate>().ok()?).ok();
    let mut lines = Vec::from_iter(text.lines().map(String::from));
    let mut boldest = check(&lines)?;
    for at in 0..lines.len() {
        let line = lines[at].clone();
        let Some((word @ ("component" | "bound"), claim)) = line.split_once(' ') else { continue };
        for lower in (0..claim.parse().unwrap_or(0usize).min(100)).rev() {
            let accepted = std::mem::replace(&mut lines[at], format!("{word} {lower}"));
            match check(&lines) {
                Some(bound) => boldest = bound,
                None => {
                    lines[at] = accepted;
                    break;
                }
            }
        }
    }
    Some(boldest)
}

pub(crate) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn the_dynamic_programme_finds_the_optimum(board in narrow_boards(), tiny in tiny_limits()) {
        let best = optimum(&board);
        let forgetful = Limits { nodes: Limits::DEFAULT.nodes, ..tiny };
        prop_assert_eq!(exact(&board, Limits::DEFAULT), (best, best));
        prop_assert_eq!(exact(&transposed(&board), forgetful), (best, best));
    }

    #[test]
    fn no_fallback_gives_a_false_bound(
        board in narrow_boards(),
        limits in tiny_limits(),
        effort in 0..30u64,
        prove: bool,
    ) {
        let solution = solve_within(&board, Options::new().effort(effort).prove(prove), limits).unwrap();
        let best = optimum(&board);
        prop_assert!(solution.bound >= best);
        prop_assert!(relax(&board, limits, effort).1 >= best);
    }

    #[test]
    fn no_changed_cut_or_transplanted_certificate_shows_less_than_the_optimum(
        board in narrow_boards(),
        cluster_entries in 20..400usize,
        places in prop::collection::vec(any::<(prop::sample::Index, i8)>(), 30),
    ) {
        let options = Options::new().effort(60).prove(true).certify(true);
        let limits = Limits { cluster_entries, ..Limits::PROVE };
        let text = solve_within(&board, options, limits).unwrap().certificate.unwrap().to_string();
        let (best, lines) = (optimum(&board), Vec::from_iter(text.lines()));
        prop_assert!(boldest_bound(&board, &text).unwrap() >= best);
        for (round, (place, change)) in places.into_iter().enumerate() {
            let mut words = Vec::from_iter(text.split_inclusive([' ', ':', '\n']).map(String::from));
            let word = place.get_mut(&mut words);
            let (digits, end) = word.split_at(word.len() - 1);
            if let Ok(number) = digits.parse::<i64>() {
                *word = format!("{}{end}", number + (i64::from(change) << [0, 15][round % 2]));
            }
            let mut cut = lines.clone();
            cut.remove(place.index(lines.len()));
            for forged in [words.concat(), cut.join("\n")] {
                prop_assert!(boldest_bound(&board, &forged).unwrap_or(best) >= best, "{forged}");
            }
            if round < 3 {
                let mut cells = board.rows().concat().into_bytes();
                *place.get_mut(&mut cells) ^= b'P' ^ b'.';
                let rows = cells.chunks(board.width()).map(String::from_utf8_lossy);
                let other = Board::from_rows(&Vec::from_iter(rows)).unwrap();
                prop_assert!(boldest_bound(&other, &text).is_none_or(|low| low >= optimum(&other)));
            }
        }
    }
}

/// On a board of width 4, tables just large enough for a knight's rule. Only branching closes a gap.
const CRAMPED: Limits = Limits { cluster_entries: 90, ..Limits::PROVE };

/// The certificate of the relaxation alone. No known placement stops it.
fn certificate(board: &Board, limits: Limits, threads: usize, effort: u64) -> Certificate {
    let options = Options::new().effort(effort).threads(threads).certify(true);
    bound_alone(board, limits, options).1.certificate.unwrap()
}

#[test]
fn branching_reaches_the_optimum_and_no_case_can_be_left_out_or_changed() {
    let mut branched = 0;
    for seed in 1..=12 {
        let board = generate(Recipe::new(seed).size(12, 4).density(0.04)).unwrap().board;
        let (best, certificate) = (optimum(&board), certificate(&board, CRAMPED, 1, 20_000));
        assert_eq!(verify(&board, &certificate), Ok(best), "seed {seed}");
        let text = certificate.to_string();
        if let Some((common, _)) = text.split_once("case") {
            let uncut = format!("{common}bound {best}").parse().unwrap();
            branched += usize::from(verify(&board, &uncut).is_err());
        }
        for (at, _) in text.match_indices("case").take(4) {
            let (before, (line, after)) = (&text[..at], text[at..].split_once('\n').unwrap());
            let flipped = line.replace(":0", ":x").replace(":1", ":0").replace(":x", ":1");
            for forged in [format!("{before}{after}"), format!("{before}{flipped}\n{after}")] {
                assert!(verify(&board, &forged.parse().unwrap()).is_err(), "seed {seed}: {line}");
            }
        }
    }
    assert!(branched > 0, "no board needed its branches");
}

#[test]
fn branches_keep_to_their_room_and_a_later_solve_goes_on_from_them() {
    let solve = |board: &Board, folder: &tempfile::TempDir, branch_bytes| {
        let limits = Limits { certificate: Room { branch_bytes, ..Room::ALL }, ..CRAMPED };
        let options = Options::new().effort(2000).certify(true);
        let solution = solve_within(board, options.checkpoint(folder.path()), limits).unwrap();
        let certificate = solution.certificate.unwrap();
        let text = certificate.to_string();
        let branches = text.find("case").map_or("", |at| &text[at..text.rfind("bound").unwrap()]);
        (verify(board, &certificate).unwrap(), branches.to_owned())
    };
    let new_folder = || tempfile::tempdir().unwrap();
    let (board, room) = (1..60)
        .find_map(|seed| {
            let board = generate(Recipe::new(seed).size(24, 4).density(0.04)).unwrap().board;
            let (_, branches) = solve(&board, &new_folder(), Room::ALL.branch_bytes);
            (branches.matches("case").count() > 2).then(|| (board, branches.len() - 1))
        })
        .expect("some board needs three branches");
    let (best, folder) = (optimum(&board), new_folder());
    let (loose, branches) = solve(&board, &folder, room);
    let (tight, second) = solve(&board, &folder, Room::ALL.branch_bytes);
    assert!(
        (1..=room).contains(&branches.len()) && loose > best && tight == best,
        "{loose}, {tight}"
    );
    // Each of the first branches has been kept or split.
    let mut lines = branches.lines().filter(|line| line.starts_with("case"));
    assert!(lines.all(|line| second.contains(line)));
}

#[test]
fn branches_on_several_threads_repeat_and_verify() {
    let board = Board::from_rows(&["...."; 14]).unwrap();
    let [first, second] = [(); 2].map(|()| certificate(&board, CRAMPED, 3, 400));
    assert!(first == second && first.to_string().matches("case").count() > 3);
    assert!(verify(&board, &first).unwrap() >= optimum(&board));
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn exact_solves_and_relaxations_agree_on_wider_boards(
        board in boards(7..=14, 0.2..0.4),
        tiny in tiny_limits(),
        effort in 20..200u64,
    ) {
        let (best, bound) = exact(&board, Limits::DEFAULT);
        prop_assert_eq!(best, bound);
        let forgetful = Limits { nodes: Limits::DEFAULT.nodes, ..tiny };
        prop_assert_eq!(exact(&transposed(&board), forgetful), (best, best));
        prop_assert!(relax(&board, tiny, effort).1 >= best);
        prop_assert!(relax(&board, Limits::PROVE, effort).1 >= best);
    }
}

#[test]
fn empty_squares_have_their_known_optima() {
    for (side, best) in [(3, 8), (4, 10), (5, 16), (6, 20)] {
        let board = Board::from_rows(&vec![".".repeat(side); side]).unwrap();
        assert_eq!(exact(&board, Limits::DEFAULT), (best, best));
        assert!(relax(&board, Limits::PROVE, 200).1 >= best);
    }
}

#[test]
fn an_exact_solve_without_room_gives_way_and_the_relaxation_reaches_the_optimum() {
    let (board, best) = (generate(15).unwrap().board, 218);
    let cramped = Limits { nodes: 20, ..Limits::PROVE };
    let (knights, bound) = exact(&board, cramped);
    assert!(knights < best && best < bound);
    assert_eq!(relax(&board, cramped, 1000).1, best);
}

#[test]
fn a_tight_relaxation_leads_to_an_optimum_with_no_search() {
    let board = generate(Recipe::new(1).size(12, 12).density(0.2)).unwrap().board;
    let (best, bound) = exact(&board, Limits::DEFAULT);
    assert_eq!(best, bound);
    assert_eq!(bound_alone(&board, Limits::PROVE, Options::new().effort(1000)).1.knights, best);
}

#[test]
fn more_work_tightens_the_relaxation() {
    let board = Board::from_rows(&vec![".".repeat(14); 14]).unwrap();
    let [(counted, short), (_, long)] = [300, 3000].map(|work| relax(&board, Limits::PROVE, work));
    assert!(counted > short && short > long, "{counted}, {short}, {long}");
}

#[test]
fn every_back_end_writes_the_same_certificate() {
    let board = generate(Recipe::new(1).size(12, 12).density(0.1)).unwrap().board;
    let certificate = |backend| {
        let options = Options::new().effort(400).certify(true).backend(backend);
        solve(&board, options).unwrap().certificate.unwrap().to_string()
    };
    let portable = certificate(Backend::Portable);
    assert!(portable.contains("message"));
    for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
        assert!(certificate(backend) == portable, "{backend}");
    }
}

#[test]
fn a_bound_on_many_threads_verifies_and_is_near_that_on_one() {
    let board = generate(Recipe::new(1000).size(36, 24).density(0.15)).unwrap().board;
    let bounds = |threads, links| {
        let options = Options::new().effort(500).threads(threads).certify(true);
        let (counted, solution) = bound_alone(&board, Limits { links, ..Limits::PROVE }, options);
        assert_eq!(verify(&board, &solution.certificate.unwrap()), Ok(solution.bound));
        (counted, solution.bound)
    };
    let (counted, alone) = bounds(1, Limits::PROVE.links);
    assert!(bounds(2, Limits::PROVE.links).1 <= alone + (counted - alone) / 50);
    // Little memory makes several windows.
    assert!(bounds(2, 100_000).1 < counted);
}

#[test]
fn a_component_too_large_for_the_memory_keeps_its_counting_bound_and_gets_a_note() {
    let (board, limits) = (generate(100).unwrap().board, Limits { attacks: 25, ..Limits::PROVE });
    let proving = solve_within(&board, Options::new().effort(600).prove(true), limits).unwrap();
    assert_eq!(proving.bound, relax(&board, limits, 0).0);
    assert!(proving.notes.concat().contains("do not fit in memory"));
}

#[test]
fn a_split_that_is_cut_short_still_bounds_every_component() {
    let board = generate(Recipe::new(1).size(500, 600).density(0.35)).unwrap().board;
    let bound = |effort| State::new(reduce(&board), &mut Budget::new(None, effort, None)).bound;
    // One rounding for all the remaining components can only give more than one for each.
    assert!(bound(Some(0)) > bound(None));
}

#[test]
fn a_certificate_keeps_to_its_room_and_says_what_it_lacks() {
    let (board, optimum) = (generate(8).unwrap().board, 261);
    let certify = |certificate| {
        let options = Options::new().effort(20_000).prove(true).certify(true);
        solve_within(&board, options, Limits { certificate, ..Limits::PROVE }).unwrap()
    };
    let length = |certificate: &Certificate| {
        let text = certificate.to_string();
        text.rfind("bound").unwrap() - text.find("component").unwrap()
    };
    let whole = certify(Room::ALL).certificate.unwrap();
    assert_eq!(verify(&board, &whole), Ok(optimum));
    let bytes = length(&whole) - 1;
    let tight = certify(Room { bytes, ..Room::ALL }).certificate.unwrap();
    assert!(length(&tight) <= bytes && verify(&board, &tight).is_ok());
    let bytes = bytes / 4;
    for room in [Room { bytes, ..Room::ALL }, Room { steps: 10_000, ..Room::ALL }] {
        let solution = certify(room);
        let certificate = solution.certificate.unwrap();
        assert!(length(&certificate) <= bytes && verify(&board, &certificate).unwrap() > optimum);
        assert!(solution.notes.concat().contains("not 261: more evidence would pass the limits"));
    }
}
