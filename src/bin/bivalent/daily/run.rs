//! `bivalent run`.

use std::env;
use std::process::ExitCode;

use anyhow::{anyhow, ensure};
use bivalent_judge::judging::RUNS_FOLDER;

use super::project::{FILE, Project, conflict, ensure_utf_8, flag_of};
use crate::judge::flags::{Flags, Typed};
use crate::{console, judge};

#[derive(clap::Args)]
#[command(after_help = "\
The flags and the exit status are those of `bivalent judge`. A flag given here takes the place of the
file's, and of any there that it cannot be used with. --keep defaults to bivalent-runs/outputs.

Examples:
  bivalent init knights --seeds 1-2 -- ./a.out
  bivalent run -m 'wider beam'
  bivalent run --only 1")]
pub struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Leave out these keys of the file, such as a switch, or `keep` to keep no outputs
    #[arg(long, value_name = "KEY", num_args = 1..)]
    without: Vec<String>,
}

pub fn run(Arguments { flags, without }: Arguments) -> anyhow::Result<ExitCode> {
    ensure_utf_8()?;
    let mut project = Project::here()?.ok_or_else(no_project)?;
    flags.ensure_for(project.problem).map_err(|cause| anyhow!("{cause}, the problem in {FILE}"))?;
    for key in &without {
        ensure!(flag_of(key).is_some(), "--without: {FILE} can have no key `{key}`");
    }
    let is_given = |key: &str| flags.typed.iter().any(|new| new.key() == key);
    project.keys.retain(|kept| !is_given(kept.key()) && without.iter().all(|it| it != kept.key()));
    project.keys.retain(|kept| {
        let winner = flags.typed.iter().find(|new| displaces(new, kept));
        if let Some(new) = winner {
            let (kept, new) = (kept.key(), new.key());
            console::note(format_args!(
                "Leaving out `{kept}` of {FILE}, for the `{new}` given here."
            ));
        }
        winner.is_none()
    });
    project.keys.extend(flags.typed);
    let mut settings = project.settings()?;
    // A run of a few cases replaces only their files: the others may be the next to be studied.
    if without.iter().all(|key| key != "keep") {
        settings.keep.get_or_insert(format!("{RUNS_FOLDER}/outputs").into());
    }
    judge::run(project.problem, settings)
}

/// Whether a flag of the command line cannot stand beside one of the file.
fn displaces(new: &Typed, kept: &Typed) -> bool {
    // Sources and a command with no place for them are two ways to name the solver.
    let is_whole = |command: &Typed| {
        command.values.iter().all(|word| !word.contains("{}") && !word.contains("{source}"))
    };
    match (new.key(), kept.key()) {
        ("each" | "build" | "run" | "entry", "command") => is_whole(kept),
        ("command", "each" | "build" | "run" | "entry") => is_whole(new),
        _ => conflict(new, kept),
    }
}

/// A file further up is not used: its paths and those of the command line would start apart.
fn no_project() -> anyhow::Error {
    let here = env::current_dir().unwrap_or_default();
    match here.ancestors().skip(1).find(|folder| folder.join(FILE).is_file()) {
        Some(folder) => {
            anyhow!("there is no {FILE} here. Run this in {}, which has one", folder.display())
        }
        None => anyhow!("there is no {FILE} here. `bivalent init` writes one"),
    }
}
