//! `bivalent init`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::project::{FILE, Project, ensure_utf_8};
use crate::{console, judge};

#[derive(clap::Args)]
#[command(mut_subcommands = reworded, arg_required_else_help = true, after_help = "\
Example:
  bivalent init custom --cases in --checker './vis {input} {output}' --minimize --each main.cpp")]
pub struct Arguments {
    #[command(subcommand)]
    judge: judge::Command,
}

fn reworded(problem: clap::Command) -> clap::Command {
    let name = problem.get_name();
    let about = format!("Take the flags of `bivalent judge {name}`");
    let example = format!("Example:\n  bivalent init {name} --cases tests -- ./a.out");
    problem.about(about).long_about(None).after_help(example)
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    ensure_utf_8()?;
    let (problem, mut flags) = arguments.judge.parts()?;
    if let Some(name) = flags.settings.secrets().any_name() {
        bail!(
            "the value of {name} may be a secret, which {FILE} must not hold. Export it instead, or add it to the file yourself"
        );
    }
    if flags.settings.note.is_some() {
        flags.typed.retain(|typed| typed.key() != "note");
        console::note("Leaving out the note, which belongs to one run: give it to `bivalent run`.");
    }
    let text = Project { problem, keys: flags.typed }.to_toml();
    match File::create_new(FILE) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{FILE} is here already. Edit it, or delete it first")
        }
        // Half a file would be read as a whole one.
        created => created
            .and_then(|mut file| {
                file.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(FILE))
            })
            .with_context(|| format!("cannot write {FILE}"))?,
    }
    console::note(format_args!("Wrote {FILE}. `bivalent run` judges with it."));
    Ok(ExitCode::SUCCESS)
}
