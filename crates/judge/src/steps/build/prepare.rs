//! A build of the user's own, which `--prepare` gives as a command.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use walkdir::WalkDir;

use crate::process::{Ending, Role, Task, Warden};
use crate::support::command::is_compiled;
use crate::support::shell::split;
use crate::support::{is_text, tidied};

/// Runs the command with no limit, and shows what it says. Returns how long it took.
pub fn prepare(line: &str) -> anyhow::Result<Duration> {
    let words = if cfg!(unix) { ["sh", "-c", line].map(String::from).into() } else { split(line)? };
    let command = words.into_iter().map(Into::into).collect();
    let task = Task { command, role: Role::Checker, shows_errors: true, ..Task::default() };
    let outcome = Warden::start()?.run(&task).context("--prepare failed")?;
    let status = if let Ending::Crashed(status) = &outcome.ending { status } else { "" };
    ensure!(
        outcome.ending == Ending::Answered,
        "--prepare failed, so nothing was judged: {status}"
    );
    Ok(outcome.time)
}

/// A sentence on a binary that is older than a source in the current folder or in `src`.
pub fn staleness(binary: &Path) -> Option<String> {
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let built = modified(binary).filter(|_| binary.is_relative() && !is_text(binary))?;
    let files = WalkDir::new(".").max_depth(1).into_iter().chain(WalkDir::new("src")).flatten();
    let sources = files.map(|file| tidied(file.path())).filter(|path| is_compiled(path));
    let newest =
        sources.max_by_key(|path| modified(path)).filter(|it| modified(it) > Some(built))?;
    let (binary, newest) = (binary.display(), newest.display());
    Some(format!(
        "{binary} is older than {newest}. If it is built from that, build it with --prepare COMMAND."
    ))
}
