//! The guards that no board of a test's size reaches.

use bivalent_rules::Grid;
use bivalent_rules::knights::Board;

use super::cluster::Cluster;
use super::dual::Dual;
use super::separator::{Separator, by_state};
use super::{Evidence, Graph, Meter, Room};
use crate::budget::Budget;
use crate::reduce::{CLOSED, reduce};

/// The ring of an empty 3 x 3, and two clusters of its first cell, with a separator between them.
fn twins(meter: &mut Meter<'_, '_>) -> (Graph, [Cluster; 2], Dual) {
    let needs = reduce(&Board::from_rows(&["..."; 3]).unwrap());
    let cells = needs.cells().filter(|&cell| needs[cell] != CLOSED).collect();
    let graph = Graph::new(cells, &needs, &mut Grid::from_values(3, vec![0; 9]));
    let mut clusters = [Cluster::empty(), Cluster::empty()];
    assert!(clusters.iter_mut().all(|cluster| cluster.try_add(0, &graph, 2)));
    let separator = Separator { cells: vec![0], clusters: vec![0, 1] };
    let dual = Dual::new(&clusters, vec![separator], meter).unwrap();
    (graph, clusters, dual)
}

#[test]
fn a_value_that_would_overflow_ends_the_run() {
    let (budget, pulse) = (&mut Budget::new(None, None, None), &mut |_: &Budget<'_>| {});
    let meter = &mut Meter::new(budget, pulse);
    let (_, mut clusters, mut dual) = twins(meter);
    dual.messages[0].amounts = vec![0, i32::MAX];
    let values = dual.values(&clusters, &mut by_state(), meter);
    assert_eq!(values, Ok(vec![vec![0, i32::MAX], vec![0, -i32::MAX]]));
    clusters[0].values[1] = 1;
    assert!(dual.values(&clusters, &mut by_state(), meter).is_err());
}

#[test]
fn evidence_counts_the_checkers_steps_and_takes_nothing_after_a_gap() {
    let (budget, pulse) = (&mut Budget::new(None, None, None), &mut |_: &Budget<'_>| {});
    let (graph, clusters, mut dual) = twins(&mut Meter::new(budget, pulse));
    dual.messages[0].amounts = vec![0, 1];
    let recorded = |steps| {
        let mut evidence = Evidence::new(Room { steps, ..Room::ALL });
        evidence.record(&graph, &clusters, (0, &dual.messages), 5);
        evidence.record(&graph, &clusters, (0, &[]), 4);
        evidence.finish().0.map(|component| component.bound)
    };
    // Each cluster tries two states, and looks the message up in both.
    assert_eq!((recorded(8), recorded(7)), (Some(4), None));
}
