//! The tables and the lanes against naive twins, and the guards that no board of a test's size reaches.

use std::array::from_fn;

use bivalent_rules::knights::Board;
use proptest::prelude::*;

use super::cluster::{Cluster, NO_ENTRY};
use super::dual::{Dual, RANGE, Scratch};
use super::lanes::{LANES, LaneCells, Simd, Vector};
use super::packing::pack;
use super::separator::Separator;
use crate::Backend;
use crate::bits::ones;
use crate::budget::Budget;
use crate::certify::{Evidence, Room};
use crate::graph::Graph;
use crate::reduce::{CLOSED, reduce};
use crate::solve::tests::config;

fn graph(rows: &[&str]) -> Graph {
    let needs = reduce(&Board::from_rows(rows).unwrap());
    let cells = needs.cells().filter(|&cell| needs[cell] != CLOSED).collect();
    Graph::new(cells, &needs)
}

fn separator() -> Separator {
    Separator { cells: vec![0], clusters: [0, 1] }
}

/// The ring of an empty 3 x 3, and two clusters of its first cell, with a separator between them.
fn twins(budget: &mut Budget<'_>) -> (Graph, [Cluster; 2], Dual) {
    let graph = graph(&["..."; 3]);
    let mut clusters = [Cluster::empty(), Cluster::empty()];
    assert!(clusters.iter_mut().all(|cluster| cluster.try_add(0, &graph, 2)));
    let dual = Dual::new(&clusters, &[separator()], Simd::new(Backend::fastest()), budget).unwrap();
    (graph, clusters, dual)
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_table_has_the_entries_whose_knights_can_get_their_partners(
        cells in Just(Vec::from_iter(0..22usize)).prop_shuffle(),
        size in 1..11usize,
    ) {
        let (graph, cells) = (graph(&[".....", ".P...", ".....", ".....", "....."]), &cells[..size]);
        let mut cluster = Cluster::empty();
        prop_assert!(cells.iter().all(|&cell| cluster.try_add(cell, &graph, usize::MAX)));
        let mut entries = Vec::new();
        for (row, values) in cluster.rows.iter().zip(&cluster.values) {
            for lane in 0..LANES {
                prop_assert_eq!(row.lanes >> lane & 1 == 1, values.0[lane] != NO_ENTRY);
                entries.extend((row.lanes >> lane & 1 == 1).then_some(row.knights | lane as u32));
            }
        }
        entries.sort_unstable();

        let is_allowed = |entry: &u32| {
            let is_on = |cell| cells.iter().position(|&own| own == cell).map(|at| entry >> at & 1 == 1);
            cells.iter().filter(|&&cell| is_on(cell) == Some(true)).all(|&cell| {
                let sure = graph.neighbours(cell).filter(|&near| is_on(near) == Some(true)).count();
                let may_help = |&far: &usize| is_on(far).is_none() && graph.need(far) > 0;
                let possible = graph.neighbours(cell).filter(may_help).count();
                (sure..=sure + possible).contains(&graph.need(cell))
            })
        };
        prop_assert_eq!(cluster.entries, entries.len());
        prop_assert_eq!(entries, Vec::from_iter((0..1 << size).filter(is_allowed)));
    }

    #[test]
    fn packing_keeps_the_value_of_every_entry_and_adds_no_row(
        cells in Just(Vec::from_iter(0..25usize)).prop_shuffle(),
        size in 5..13usize,
    ) {
        let (graph, mut cluster) = (graph(&["....."; 5]), Cluster::empty());
        prop_assert!(cells[..size].iter().all(|&cell| cluster.try_add(cell, &graph, usize::MAX)));
        // Each entry is worth its own knights, as bits of the graph's cells.
        let name = |cells: &[usize], entry: u32| ones(entry).map(|bit| 1 << cells[bit]).sum::<i32>();
        for (row, values) in cluster.rows.iter().zip(&mut cluster.values) {
            for lane in ones(row.lanes) {
                values.0[lane] = name(&cluster.cells, row.knights | lane as u32);
            }
        }
        let rows = cluster.rows.len();
        let budget = &mut Budget::new(None, None, None);
        pack(&mut cluster, budget).unwrap();

        prop_assert!(cluster.rows.len() <= rows);
        prop_assert!(cluster.rows.is_sorted_by(|a, b| a.knights < b.knights));
        let mut entries = 0;
        for (row, values) in cluster.rows.iter().zip(&cluster.values) {
            for lane in ones(row.lanes) {
                prop_assert_eq!(values.0[lane], name(&cluster.cells, row.knights | lane as u32));
                entries += 1;
            }
        }
        prop_assert_eq!(entries, cluster.entries);
    }

    #[test]
    fn every_back_end_works_on_the_classes_of_lanes(
        numbers in prop::array::uniform16(-1000..1000i32),
        cells in 0..16u8,
    ) {
        let leader = |lane: usize| lane & usize::from(cells);
        let positive = || (0..LANES).filter(|&lane| numbers[lane] > 0);
        for simd in [Backend::Portable, Backend::fastest()].map(Simd::new) {
            let lanes = simd.above(&Vector(numbers), 0);
            prop_assert_eq!(lanes, positive().map(|lane| 1 << lane).sum::<u16>());
            let leaders = positive().fold(0, |leaders, lane| leaders | 1 << leader(lane));
            prop_assert_eq!(LaneCells(cells).leaders(lanes), leaders);

            let mut row = Vector(numbers.map(|number| number as f32));
            simd.add_up(&mut row, LaneCells(cells));
            simd.spread(&mut row, LaneCells(cells));
            let class = |lane| (0..LANES).filter(move |&other| leader(other) == leader(lane));
            let sum = |lane| class(lane).map(|other| numbers[other]).sum::<i32>() as f32;
            prop_assert_eq!(row, Vector(from_fn(sum)));
        }
    }
}

#[test]
fn packing_gives_the_lanes_to_cells_that_leave_each_other_free() {
    // A star: the middle of the board, and then its eight neighbours.
    let (graph, mut cluster) = (graph(&["........."; 9]), Cluster::empty());
    let mut cells = [40].into_iter().chain(graph.neighbours(40));
    assert!(cells.all(|cell| cluster.try_add(cell, &graph, usize::MAX)));
    assert_eq!(cluster.rows.len(), 1 << 5);
    let budget = &mut Budget::new(None, None, None);
    pack(&mut cluster, budget).unwrap();
    // With the middle outside the lanes, its knight has 0, 1 or 2 partners among four cells.
    assert_eq!(cluster.rows.len(), (1 << 4) + 1 + 4 + 6);
}

#[test]
fn a_payment_or_a_value_that_could_overflow_ends_the_run() {
    let budget = &mut Budget::new(None, None, None);
    let (_, mut clusters, mut dual) = twins(budget);
    let most = RANGE as i32 - 1;
    dual.amounts = vec![0, most + 1];
    assert!(dual.evaluate(0, &clusters[0], &mut Scratch::default(), budget).is_err());
    dual.amounts = vec![0, most];
    assert!(dual.pay(&mut clusters, budget).is_ok());
    assert_eq!(clusters.each_ref().map(|cluster| cluster.values[0].0[1]), [most, -most]);
    dual.amounts = vec![0, 1];
    assert!(dual.pay(&mut clusters, budget).is_err());
}

#[test]
fn evidence_counts_the_checkers_steps_and_takes_nothing_after_a_gap() {
    let budget = &mut Budget::new(None, None, None);
    let (graph, clusters, mut dual) = twins(budget);
    dual.amounts = vec![0, 1];
    let listings = || Vec::from_iter(clusters.iter().map(|cluster| cluster.listing(&graph)));
    let mut recorded = |steps| {
        let mut evidence = Evidence::new(Room { steps, ..Room::ALL });
        evidence.record(listings(), dual.payments(&[separator()], &graph, 0, budget), 5);
        evidence.record(listings(), Vec::new(), 4);
        evidence.finish().0.map(|component| component.bound)
    };
    // Each cluster tries two states, and looks the message up in both.
    assert_eq!((recorded(8), recorded(7)), (Some(4), None));
}
