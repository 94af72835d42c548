//! Who hears of a run's progress.

use std::path::Path;

use crate::run::{Header, Judged, Unjudged};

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
    /// One more result is in.
    fn advance(&self, result: &Judged);
    /// A case has ended without one.
    fn pass_over(&self, case: &Unjudged);
}
