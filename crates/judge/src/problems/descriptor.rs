//! What there is to know of a problem.

use crate::run::{Limits, OWN_NAME, STACK_MB, Way};
use crate::settings::Settings;
use crate::steps::build::Contest;
use crate::steps::check::Check;
use crate::steps::execute::Protocol;
use crate::steps::find::{Inputs, Tool};

/// Beside a limit on processor time, the clock is there only to end a solver that waits for ever.
/// It allows this many times as long.
const CLOCK_PER_CPU: f64 = 10.0;
const LEAST_CLOCK_SECONDS: f64 = 10.0;

/// The arguments of Bivalent's own solver, given the seconds that it may take.
type OwnSolver = fn(Option<f64>) -> Vec<String>;

/// A problem, as the judge sees it.
pub struct Descriptor {
    /// The keys of the settings that it heeds, and some other problem does not.
    pub(super) own_keys: &'static str,
    pub(super) seconds: f64,
    pub(super) memory_mb: Option<u64>,
    pub(super) own_solver: Option<OwnSolver>,
    /// Its choice for each step, given the user's settings.
    pub(crate) rules: fn(&Settings) -> anyhow::Result<Rules>,
    /// The score of a case that is not accepted.
    pub(crate) failed_score: f64,
    /// Its cases differ so much in size that even a single solver gets the smallest first.
    pub(crate) runs_smallest_first: bool,
}

/// A problem's part in a case's way. Building and storing are the same for all.
pub(crate) struct Rules {
    pub inputs: Box<dyn Inputs>,
    pub protocol: Box<dyn Protocol>,
    pub check: Box<dyn Check>,
    /// The user's programs that those run.
    pub tools: Vec<Tool>,
    /// Which way `check` is, where the user has a choice.
    pub way: Option<Way>,
    /// What its contest asked of the code itself.
    pub contest: Option<&'static Contest>,
}

impl Rules {
    /// Those of a problem that does every step by itself.
    pub(super) fn built_in(problem: impl Inputs + Protocol + Check + Copy + 'static) -> Self {
        let own = || Box::new(problem);
        let (tools, way, contest) = Default::default();
        Self { inputs: own(), protocol: own(), check: own(), tools, way, contest }
    }
}

impl Descriptor {
    /// The limits that hold beside this one on processor time, unless the user gives others. Those
    /// of the built-in problems are their contests'.
    pub fn limits(&self, cpu_seconds: Option<f64>) -> Limits {
        let clock = |cpu: f64| (CLOCK_PER_CPU * cpu).max(LEAST_CLOCK_SECONDS);
        let seconds = Some(cpu_seconds.map_or(self.seconds, clock));
        Limits { seconds, cpu_seconds, memory_mb: self.memory_mb, stack_mb: Some(STACK_MB) }
    }

    /// What a run file calls Bivalent's own solver, if there is one.
    pub(crate) fn own_command(&self, limits: &Limits) -> Option<Vec<String>> {
        let seconds = limits.seconds.into_iter().chain(limits.cpu_seconds).reduce(f64::min);
        Some([vec![OWN_NAME.to_owned()], self.own_solver?(seconds)].concat())
    }
}
