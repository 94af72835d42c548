//! The judge's command line, which `init` and `run` share.

use anyhow::ensure;
use bivalent_judge::run::Problem;
use bivalent_judge::settings::Settings;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, FromArgMatches};

#[derive(clap::Subcommand)]
#[command(after_help = "\
Exit status: 0 all were accepted, 1 some were not, 2 the run could not be made, or a case got no verdict.
Without --isolate, a solver can do whatever you can.

Example:
  bivalent judge knights --seeds 1-100 --out run.jsonl -- ./a.out")]
pub enum Command {
    /// Judge a knights solver on the contest's boards, or on your files
    #[command(mut_args = shown_for(Problem::Knights), after_help = "\
With no COMMAND and no --each, Bivalent's own solver is judged.

Examples:
  bivalent judge knights --seeds 1-100 --jobs 4 --out run.jsonl -- ./a.out
  bivalent judge knights --seeds 1-10 --each solutions/*
  bivalent judge knights --seeds 1-10 --each 0.1 0.2 0.4 -- ./a.out --alpha {}")]
    Knights(Flags),
    /// Judge a tree friends solver on the built-in suite, or on your files
    #[command(mut_args = shown_for(Problem::Trees), after_help = "\
With no COMMAND and no --each, Bivalent's own solver is judged.

Examples:
  bivalent judge trees --shrink -- ./a.out
  bivalent judge trees --cases 2022/quals/open.in --fail-fast --each solutions/*.py -- python3 {}")]
    Trees(Flags),
    /// Judge a solver of any other problem, with your generator or files and your checker
    #[command(mut_args = shown_for(Problem::Custom), after_help = "\
A run is checked in one way: against answers (NAME.out, --answers or --reference), by a tool
(--checker or --interactor), or not at all, with the solver's word for its score (--own-score).

Examples:
  bivalent judge custom --generator './gen {seed}' --checker './vis {input} {output}' --minimize -- ./a.out
  bivalent judge custom --cases tests --checker './check {input} {output} {answer}' -- ./a.out")]
    Custom(Flags),
}

fn shown_for(problem: Problem) -> impl Fn(Arg) -> Arg {
    move |flag| {
        let is_foreign = !problem.heeds(key(&flag));
        flag.hide(is_foreign)
    }
}

impl Command {
    /// Refuses a flag of another problem.
    pub fn parts(self) -> anyhow::Result<(Problem, Flags)> {
        let (problem, flags) = match self {
            Self::Knights(flags) => (Problem::Knights, flags),
            Self::Trees(flags) => (Problem::Trees, flags),
            Self::Custom(flags) => (Problem::Custom, flags),
        };
        flags.ensure_for(problem)?;
        Ok((problem, flags))
    }
}

/// A flag's long name. The words after `--` go by the name of their field.
pub fn key(flag: &Arg) -> &str {
    flag.get_long().unwrap_or(flag.get_id().as_str())
}

/// The definition of every flag.
pub fn definitions() -> clap::Command {
    Settings::augment_args(clap::Command::new("judge"))
}

/// A flag with its values, as they were typed. A switch has none.
#[derive(Clone)]
pub struct Typed {
    pub flag: Arg,
    pub values: Vec<String>,
}

impl Typed {
    pub fn key(&self) -> &str {
        key(&self.flag)
    }
}

/// The settings of a command line, and the flags that gave them, in their order.
pub struct Flags {
    pub settings: Box<Settings>,
    pub typed: Vec<Typed>,
}

impl Flags {
    pub fn ensure_for(&self, problem: Problem) -> anyhow::Result<()> {
        for key in self.typed.iter().map(Typed::key) {
            ensure!(problem.heeds(key), "--{key} does not apply to {problem}");
        }
        Ok(())
    }
}

impl Args for Flags {
    fn augment_args(command: clap::Command) -> clap::Command {
        Settings::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut typed = Vec::new();
        for flag in definitions().get_arguments().cloned() {
            let id = flag.get_id().as_str();
            if matches.value_source(id) == Some(ValueSource::CommandLine) {
                let words = matches.get_raw(id).filter(|_| flag.get_action().takes_values());
                let values = words.into_iter().flatten().map(|it| it.to_string_lossy().into());
                typed.push(Typed { values: values.collect(), flag });
            }
        }
        typed.sort_by_key(|it| matches.index_of(it.flag.get_id().as_str()));
        Ok(Self { settings: Box::new(Settings::from_arg_matches(matches)?), typed })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
