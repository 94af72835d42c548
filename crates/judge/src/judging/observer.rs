//! Who hears of a run's progress.

use std::path::Path;

use crate::run::{Header, Judged};

/// Whoever waits for a run.
pub trait Observer: Sync {
    /// A sentence on something that the user may not expect.
    fn note(&self, text: String);
    /// The solvers are about to start, with `done` of `total` results already in the run file.
    fn begin(
        &self,
        run_file: &Path,
        header: &Header,
        done: &[Judged],
        total: usize,
    ) -> anyhow::Result<()>;
    /// One more case has ended.
    fn advance(&self, result: &Judged);
}
