//! The ways in which a solver is given a case, and gives its answer.

use std::ffi::OsString;

use crate::process::{Input, MAX_BYTES, Partner, Task};
use crate::steps::find::{Case, Job, Tool};
use crate::support::template::fill;

/// What this step needs of a problem.
pub trait Protocol: Sync {
    /// The solver's task, but for its limits and its surroundings.
    fn task(&self, command: &[OsString], case: &Case, job: &mut Job) -> anyhow::Result<Task>;
}

/// A task that reads the job's input. No right answer takes `max_output_bytes`.
pub fn on_input(command: &[OsString], job: &Job, max_output_bytes: u64) -> Task {
    let input = Input::File(job.input().into());
    Task { command: command.to_vec(), input, max_output_bytes, ..Task::default() }
}

/// The solver reads its input, and its answer is whole when it exits. Its command may hold
/// `{input}` and `{seed}`.
pub struct Plain;

impl Protocol for Plain {
    fn task(&self, command: &[OsString], case: &Case, job: &mut Job) -> anyhow::Result<Task> {
        let (input, seed) = (job.input(), case.name.to_string());
        let command = fill(command, &[("{input}", input.as_os_str()), ("{seed}", seed.as_ref())]);
        Ok(on_input(&command, job, MAX_BYTES))
    }
}

/// The solver talks to an interactor, which alone reads the input.
pub struct Interactive {
    pub interactor: Tool,
    /// The interactor's exit statuses after which the solver is stopped at once.
    pub rejections: &'static [i32],
}

impl Protocol for Interactive {
    fn task(&self, command: &[OsString], case: &Case, job: &mut Job) -> anyhow::Result<Task> {
        let input = Input::Partner(Partner {
            command: self.interactor.command(case, job)?,
            seconds: self.interactor.seconds,
            rejections: self.rejections.to_vec(),
        });
        Ok(Task { input, ..Plain.task(command, case, job)? })
    }
}
