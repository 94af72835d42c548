//! Running one program under limits.
//!
//! Each job has a *warden*: a small process of ours that starts the solver, watches it, and ends
//! all that it left. On Linux the warden adopts orphans, so a job's processes are exactly its
//! warden's descendants, whatever session they move to. On Windows it keeps them in a job object.
//! Tasks and outcomes cross the warden's standard streams as JSON lines; when its input ends, even
//! because the judge was killed, it cleans up and goes.

mod dialogue;
#[cfg(windows)]
mod job_object;
#[cfg(target_os = "linux")]
mod namespace;
#[cfg(target_os = "linux")]
mod procfs;
#[cfg(unix)]
mod reap;
mod serve;
mod signs;
pub(crate) mod start;
mod streams;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(all(unix, not(target_os = "linux")), path = "posix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod task;
mod warden;
mod watch;

pub use serve::serve;
pub(crate) use system::granted_stack_mb;
pub use system::unenforced;
pub use task::{
    Ending, Input, MAX_BYTES, MEGABYTE, Outcome, Partner, PartnerOutcome, Role, Task, Whole,
};
pub use warden::{WARDEN_SUBCOMMAND, Warden, WardenLost, sparing_hangup, with_backstop};
