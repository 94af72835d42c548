//! A Cargo project, which is named by its manifest.

use std::path::{Path, PathBuf};
use std::process::Command;

use bivalent_files::listed;
use serde_json::Value;

use crate::support::lossy_text;

pub const MANIFEST: &str = "Cargo.toml";
pub const TARGET_VARIABLE: &str = "CARGO_TARGET_DIR";
/// How each line of Cargo's `--message-format json` begins.
pub(super) const MESSAGE_START: &str = "{\"reason\":";

/// Brings `Cargo.lock` up to date. It is a part of the code, so the build must find nothing to
/// change in it. If this fails, the build will too, and say why.
pub(super) fn settle_lock(manifest: &Path) {
    let mut cargo = Command::new("cargo");
    let _ = cargo.args(["tree", "--depth", "0"]).current_dir(manifest.with_file_name(".")).output();
}

/// The binary that `cargo run` would start, or else that of `main.rs`, by the messages of a build.
pub(super) fn binary(manifest: &Path, messages: &str) -> anyhow::Result<PathBuf> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut binaries = Vec::from_iter(messages.filter(|it| it["executable"].is_string()));
    binaries.sort_by_key(|it| text(&it["target"]["name"]));
    let names = listed(binaries.iter().map(|it| text(&it["target"]["name"])));

    let manifest = lossy_text(manifest);
    let line = manifest.lines().find(|line| line.trim_start().starts_with("default-run"));
    match line.and_then(|line| line.split(['"', '\'']).nth(1)) {
        Some(name) => binaries.retain(|it| it["target"]["name"] == name),
        None if binaries.len() > 1 => {
            binaries
                .retain(|it| Path::new(&text(&it["target"]["src_path"])).ends_with("src/main.rs"));
        }
        None => {}
    }
    match &binaries[..] {
        [only] => Ok(text(&only["executable"]).into()),
        _ if names.is_empty() => anyhow::bail!("the project has no binary"),
        _ => anyhow::bail!("of the binaries {names}, name one as `default-run` in {MANIFEST}"),
    }
}
