//! What this step needs of a problem.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::case::{Case, Origin};
use super::job::Job;
use crate::support::watched::Stat;

/// A problem's inputs.
pub trait Inputs: Sync {
    /// The cases to judge where the user names none.
    fn suite(&self) -> Vec<Case> {
        Vec::new()
    }

    /// Whether it makes an input of a seed. If not, the solver must.
    fn takes_seeds(&self) -> bool {
        true
    }

    /// Whether a solver must be kept from a file that is named as the answer to `input` would be.
    fn hides(&self, _input: Option<&Path>, _answer: &Path) -> bool {
        false
    }

    /// Measures a case, chooses its answer, and reads all of it, so that a fault in it is never
    /// blamed on a solver. Files may be made in `scratch`.
    fn prepare(&self, case: &mut Case, scratch: &Path) -> anyhow::Result<()>;

    /// Writes the job's input, as the plain text that a contest would give.
    fn write_input(&self, case: &Case, origin: &Origin, job: &mut Job) -> anyhow::Result<()>;
}

/// The start of the error for a file that is no input of the problem.
pub fn malformed(path: &Path) -> String {
    format!(
        "an input is malformed. Mend it, or name the others with --cases or --only: {}",
        path.display()
    )
}

/// Gives a job an input, unless it has that one and no solver has changed it.
pub fn load(
    inputs: &dyn Inputs,
    case: &Case,
    origin: &Origin,
    job: &mut Job,
) -> anyhow::Result<()> {
    let stat = Stat::of(&job.input());
    if job.loaded.as_ref().is_some_and(|loaded| loaded.0 == *origin && loaded.1 == stat) {
        return Ok(());
    }
    job.unload();
    // A solver may have left a link in its place.
    let _ = fs::remove_file(job.input());
    inputs.write_input(case, origin, job)?;
    // In an old file, a write shows even within one tick of the system's clock.
    let in_2001 = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    File::options().write(true).open(job.input())?.set_modified(in_2001)?;
    job.loaded = Some((origin.clone(), Stat::of(&job.input())));
    Ok(())
}
