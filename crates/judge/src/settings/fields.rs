//! The settings. A field's comment is its help, and its name is its flag and its key.

// The brackets in a help are no links.
#![allow(rustdoc::broken_intra_doc_links)]

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::values::{InnerName, Jobs, Megabytes, Seconds, SeedList, SuffixCommand, Tolerance};
use crate::run::{Dialect, Direction, Entry, Launch, Scoring, Shard};
use crate::secrets::Secrets;

/// What to judge, and how. A problem's descriptor says which of these apply to it.
#[derive(Clone, Default, clap::Args, serde::Deserialize)]
#[command(about = None, long_about = None)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// The seeds, such as 4,7,10-20 [default: 1-100]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, conflicts_with = "cases")]
    pub seeds: Option<SeedList>,
    /// Input files, or folders that hold NAME.in and NAME.txt
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub cases: Vec<PathBuf>,
    /// Run only the cases with these names or numbers: 0-49 takes 0000 to 0049
    #[arg(long, value_name = "NAME", num_args = 1..)]
    pub only: Vec<String>,
    /// Run only part I of N, counted from 1
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Judge a solution to B1: no rocks, and sides of up to 100
    #[arg(long)]
    pub b1: bool,
    /// Cut each program's smallest failure down to a small input that still fails
    #[arg(long)]
    pub shrink: bool,

    /// A command that prints the input for {seed}
    #[arg(long, value_name = "COMMAND", conflicts_with = "cases")]
    pub generator: Option<String>,
    /// The path of each answer, such as 'expected/{name}.txt' or '{folder}/a{number}.txt'
    #[arg(long, value_name = "TEMPLATE", conflicts_with_all = ["reference", "own_score"])]
    pub answers: Option<String>,
    /// A command that reads an input, and prints its right answer
    #[arg(long, value_name = "COMMAND")]
    pub reference: Option<String>,
    /// A command that checks {output}, given {input} and {answer}, and exits as testlib does; or a
    /// Kattis validator, given {feedback}
    #[arg(long, value_name = "COMMAND")]
    pub checker: Option<String>,
    /// A command that reads {input} and talks to the solver. It exits as a checker does
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["input_file", "output_file"])]
    pub interactor: Option<String>,
    /// The dialect of the checker or the interactor
    #[arg(long, value_name = "DIALECT", ignore_case = true)]
    pub protocol: Option<Dialect>,
    /// Check nothing, and take the solver's last line `Score = N` for its score
    #[arg(long, conflicts_with_all = ["checker", "interactor", "reference", "tolerance", "protocol"])]
    pub own_score: bool,
    /// The score is the first group of this pattern's last match, in what the tool says or else the solver
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub score_pattern: Option<String>,
    /// Without a checker, a number may differ from the answer's by this, absolutely or relatively
    #[arg(long, value_name = "E", allow_hyphen_values = true, conflicts_with_all = ["checker", "interactor", "score_pattern", "minimize"])]
    pub tolerance: Option<Tolerance>,
    /// Lower scores are better
    #[arg(long)]
    pub minimize: bool,
    /// Higher scores are better [default]
    #[arg(long, conflicts_with = "minimize")]
    pub maximize: bool,
    /// A score of 0 is a valid answer's, and no rejection
    #[arg(long)]
    pub allow_zero: bool,
    /// Time for each run of the generator, reference, interactor and checker [default: 30]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub tool_time_limit: Option<Seconds>,

    /// Wall-clock time for a case, start-up included [default: 10, or for trees 360]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub time_limit: Option<Seconds>,
    /// Processor time for a case, over all the solver's processes. The default of --time-limit is
    /// then ten times as long, and at least 10
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub cpu_time_limit: Option<Seconds>,
    /// Resident memory over all the solver's processes [default: 1024, or for trees none]
    #[arg(long, value_name = "MB", allow_negative_numbers = true)]
    pub memory_limit: Option<Megabytes>,
    /// The stack of each process [default: 1024]
    #[arg(long, value_name = "MB", allow_negative_numbers = true)]
    pub stack_limit: Option<Megabytes>,
    /// Build and run each solver in a sandbox, with no cases, answers or network. Needs bubblewrap
    #[arg(long)]
    pub isolate: bool,
    /// Let solvers open the answer files, which are otherwise hidden from them
    #[arg(long, conflicts_with = "isolate")]
    pub show_answers: bool,
    /// Run this many cases at once, up to one on `all` cores [default: 1]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<Jobs>,
    /// Start no more cases of a program that has failed one
    #[arg(long)]
    pub fail_fast: bool,

    /// Write this run file, or resume it [default: a new one in bivalent-runs]
    #[arg(short, long, value_name = "RUN.jsonl")]
    pub out: Option<PathBuf>,
    /// A note to keep with the run, which `bivalent report` shows
    #[arg(short = 'm', long, value_name = "TEXT", allow_hyphen_values = true)]
    pub note: Option<String>,
    /// Keep each case's input, output and error stream in this folder
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,

    /// Judge each of these: sources or a Cargo.toml to build, or other files or values. In a
    /// command, each in turn takes the place of {}
    #[arg(long, value_name = "FILE", num_args = 1.., allow_negative_numbers = true)]
    pub each: Vec<String>,
    /// Run this shell command once before the cases, such as 'make', and stop if it fails
    #[arg(long, value_name = "COMMAND")]
    pub prepare: Option<String>,
    /// Build sources with this suffix so, such as 'cpp=clang++ -O3 -o {program} {source}'
    #[arg(long, value_name = "SUFFIX=COMMAND")]
    pub build: Vec<SuffixCommand>,
    /// Run sources with this suffix so, such as 'py=pypy3 {program}'
    #[arg(long, value_name = "SUFFIX=COMMAND")]
    pub run: Vec<SuffixCommand>,
    /// Call a Python source's solve(input), or run it as a script [default: as a trial run shows]
    #[arg(long, value_name = "ENTRY", ignore_case = true)]
    pub entry: Option<Entry>,
    /// Judge the solver's code as an earlier run kept it in this folder, if it has changed since
    #[arg(long, value_name = "DIR")]
    pub code: Option<PathBuf>,
    /// Run each case in a fresh folder that holds the input under this name; may be repeated
    #[arg(long, value_name = "NAME")]
    pub input_file: Vec<InnerName>,
    /// Run each case in a fresh folder, and take the answer from this file; may be repeated
    #[arg(long, value_name = "NAME")]
    pub output_file: Vec<InnerName>,
    /// The solver and its arguments. No shell reads them
    #[arg(last = true)]
    pub command: Vec<String>,
}

impl Settings {
    /// The run file, if one is named.
    pub(crate) fn run_file(&self) -> anyhow::Result<Option<&Path>> {
        ensure!(
            self.out.as_deref() != Some(Path::new("-")),
            "--out takes a file that can be resumed, and not `-`. --json prints the results"
        );
        Ok(self.out.as_deref())
    }

    pub(crate) fn scoring(&self) -> Scoring {
        Scoring {
            check: None,
            answers: self.answers.clone(),
            protocol: self.protocol,
            generator: self.generator.clone(),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            reference: self.reference.clone(),
            score_pattern: self.score_pattern.clone(),
            tolerance: self.tolerance.map(|it| it.0),
            direction: if self.minimize { Direction::Minimize } else { Direction::Maximize },
            allow_zero: self.allow_zero,
            b1: self.b1,
        }
    }

    pub(crate) fn launch(&self) -> anyhow::Result<Launch> {
        let [input_files, output_files] = [&self.input_file, &self.output_file]
            .map(|names| Vec::from_iter(names.iter().map(|name| name.0.clone())));
        ensure!(
            !input_files.iter().any(|name| output_files.contains(name)),
            "--input-file and --output-file name the same file"
        );
        let [build, run] =
            [&self.build, &self.run].map(|pairs| pairs.iter().map(|it| it.0.clone()).collect());
        let &Self { isolate, show_answers, entry, .. } = self;
        let prepare = self.prepare.clone();
        Ok(Launch { prepare, build, run, input_files, output_files, isolate, show_answers, entry })
    }

    /// The values in its commands that must not be stored.
    pub fn secrets(&self) -> Secrets {
        Secrets::of(&self.command, &self.each, &self.scoring(), &self.launch().unwrap_or_default())
    }

    /// How many cases may run at once. More than one a core would take each other's time.
    pub(crate) fn job_count(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.jobs.map_or(1, |jobs| jobs.0.unwrap_or(cores).min(cores))
    }
}
