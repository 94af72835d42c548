//! The files that both `generate` commands write to a folder.

use std::path::Path;

use anyhow::ensure;
use bivalent_files::{Guard, OutputFile};

/// Grants a file that is new, or that `maker` wrote, as `is_own` shows. With `force`, any file.
pub fn grant(
    guard: &mut Guard,
    path: &Path,
    maker: &str,
    force: bool,
    is_own: impl FnOnce(&Path) -> bool,
) -> anyhow::Result<OutputFile> {
    let mut may_replace = true;
    let file = guard.derived(path, |old| {
        may_replace = force || is_own(old);
        may_replace
    });
    ensure!(
        may_replace,
        "{} is not as {maker} left it, so nothing is written: choose another folder, or give --force",
        path.display()
    );
    file
}
