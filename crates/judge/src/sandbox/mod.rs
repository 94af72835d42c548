//! Running a program through bubblewrap, so that it sees only the system and its own files, or
//! else all but the answers.

mod bubblewrap;
mod hiding;
mod toolchain;
mod view;

pub use bubblewrap::{Sandbox, WORK_FOLDER};
pub use hiding::Hiding;
pub use view::View;
