//! `bivalent init`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use bivalent_judge::run::Problem;

use super::project::{FILE, Project, ensure_utf_8, flag_of};
use crate::judge::flags::Typed;
use crate::{console, judge};

#[derive(clap::Args)]
#[command(mut_subcommands = reworded, arg_required_else_help = true, after_help = "\
Example:
  bivalent init custom --cases in --checker './vis {input} {output}' --minimize --each main.cpp")]
pub struct Arguments {
    #[command(subcommand)]
    judge: judge::Command,
    /// For knights: also write a small valid solution to start from, and judge that
    #[arg(long, global = true, value_name = "LANGUAGE", ignore_case = true)]
    starter: Option<Starter>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Starter {
    #[value(aliases = ["c++", "cc"])]
    Cpp,
    Java,
    #[value(aliases = ["py", "python3"])]
    Python,
}

impl Starter {
    /// Its file's name and text.
    fn file(self) -> (&'static str, &'static str) {
        match self {
            Self::Cpp => ("KnightsAndPawns.cpp", include_str!("starters/KnightsAndPawns.cpp")),
            Self::Java => ("KnightsAndPawns.java", include_str!("starters/KnightsAndPawns.java")),
            Self::Python => ("KnightsAndPawns.py", include_str!("starters/KnightsAndPawns.py")),
        }
    }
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
    let starter = arguments.starter.map(Starter::file);
    if let Some((name, _)) = starter {
        ensure!(problem == Problem::Knights, "only knights has a --starter");
        ensure!(
            flags.settings.each.is_empty() && flags.settings.command.is_empty(),
            "the --starter is the solver, so name no other"
        );
        ensure!(!is_taken(name), "{name} is here already. To judge it, give --each {name}");
        let flag = flag_of("each").expect("the judge has it");
        flags.typed.push(Typed { flag, values: vec![name.to_owned()] });
    }
    ensure!(!is_taken(FILE), "{FILE} is here already. Edit it, or delete it first");
    if let Some((name, text)) = starter {
        create(name, text)?;
        console::note(format_args!("Wrote {name}."));
    }
    create(FILE, &Project { problem, keys: flags.typed }.to_toml())?;
    console::note(format_args!("Wrote {FILE}. `bivalent run` judges with it."));
    Ok(ExitCode::SUCCESS)
}

fn is_taken(name: &str) -> bool {
    Path::new(name).symlink_metadata().is_ok()
}

fn create(name: &str, text: &str) -> anyhow::Result<()> {
    // Half a file would be read as a whole one.
    File::create_new(name)
        .and_then(|mut file| {
            file.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(name))
        })
        .with_context(|| format!("cannot write {name}"))
}
