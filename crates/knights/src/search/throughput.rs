//! The annealer's raw speed, for the benchmark.

use std::time::Instant;

use bivalent_rules::knights::Board;

use super::anneal::Schedule;
use super::batch::Batch;
use super::draft::Draft;
use super::field::Field;
use super::kernel::Heat;
use super::random::Random;
use crate::Backend;
use crate::reduce::reduce;

/// An update is one cell of one copy of the board offered a flip. Padding does not count, and the
/// time to load and read the copies does.
pub fn cell_updates_per_second(board: &Board, backend: Backend, sweeps: usize) -> f64 {
    let field = Field::new(&reduce(board));
    let heat = Heat { knight: 3.3, fault: 6.0 };
    let schedule = Schedule { hot: heat, cold: heat, quenched: heat, quench_share: 0.5, sweeps };
    let began = Instant::now();
    let mut batch = Batch::new(backend, field.whole().shape);
    for slot in 0..batch.slots() {
        batch.put(slot, &field, &Draft::bare(&field), field.whole());
    }
    schedule.run(&mut batch, &mut Random::new(1), || false);
    (batch.slots() * field.whole().shape.area() * sweeps) as f64 / began.elapsed().as_secs_f64()
}
