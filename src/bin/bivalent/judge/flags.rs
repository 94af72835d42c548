//! The judge's command line.

use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use bivalent_judge::process::Limits;
use bivalent_judge::run::{Problem, STACK_MB, Shard};

use crate::arguments::{self, Seeds};

const MAX_JOBS: usize = 1024;

#[derive(clap::Subcommand)]
#[command(after_help = "\
Exit status: 0 all were accepted, 1 some were not, 2 the run could not be made.
The judge is no sandbox: a solver can do whatever you can.

Example:
  bivalent judge knights --seeds 1-100 --out run.jsonl -- ./a.out")]
pub enum Command {
    /// Judge a knights solver on the contest's boards
    #[command(after_help = "\
Examples:
  bivalent judge knights --seeds 1-100 --jobs 4 --out run.jsonl -- ./a.out
  bivalent judge knights --seeds 1-10 --each solutions/*.py -- python3 {}")]
    Knights {
        /// The boards, such as 1-100 or 4,7,10-20
        #[arg(long, alias = "seed", value_name = "LIST", default_value = "1-100", value_parser = arguments::seeds, allow_hyphen_values = true)]
        seeds: Seeds,
        #[command(flatten)]
        flags: Flags,
    },
    /// Judge a tree friends solver on the built-in suite, or on your files
    #[command(after_help = "\
Examples:
  bivalent judge trees -- ./a.out
  bivalent judge trees --cases 2022/quals --fail-fast --each solutions/*.py -- python3 {}")]
    Trees {
        /// Input files, or folders that hold NAME.in and NAME_sample_input.txt [default: the suite]
        #[arg(long, value_name = "PATH", num_args = 1..)]
        cases: Vec<PathBuf>,
        /// Run only the cases with these names
        #[arg(long, value_name = "NAME", num_args = 1..)]
        only: Vec<String>,
        #[command(flatten)]
        flags: Flags,
    },
}

#[derive(clap::Args)]
pub struct Flags {
    /// Write this run file, or resume it [default: a new one in bivalent-runs]
    #[arg(short, long, value_name = "RUN.jsonl")]
    pub out: Option<PathBuf>,
    /// Run this many cases at once, or one on `all` cores
    #[arg(long, short, value_name = "N", default_value = "1", value_parser = jobs)]
    pub jobs: usize,
    /// Wall-clock time for a case, start-up included [default: knights 10, trees 360]
    #[arg(long, value_name = "SECONDS", value_parser = arguments::seconds, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,
    /// Resident memory over all the solver's processes [default: knights 1024, trees none]
    #[arg(long, value_name = "MB", value_parser = megabytes, allow_negative_numbers = true)]
    pub memory_limit: Option<u64>,
    /// The stack of each process
    #[arg(long, value_name = "MB", default_value_t = STACK_MB, value_parser = megabytes, allow_negative_numbers = true)]
    pub stack_limit: u64,
    /// Start no more cases of a program that has failed one
    #[arg(long)]
    pub fail_fast: bool,
    /// Keep each case's input, output and error stream in this folder
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
    /// Run only part I of N, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    /// Judge many programs: each file in turn takes the place of {} in the command
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "command")]
    pub each: Vec<String>,
    /// The solver and its arguments. No shell reads them [default: Bivalent's own solver]
    #[arg(last = true)]
    pub command: Vec<String>,
}

fn jobs(text: &str) -> Result<usize, String> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(thread::available_parallelism().map_or(1, usize::from));
    }
    let jobs = text.parse().ok().filter(|jobs| (1..=MAX_JOBS).contains(jobs));
    jobs.ok_or_else(|| format!("expected a number from 1 to {MAX_JOBS}, or `all`"))
}

fn megabytes(text: &str) -> Result<u64, &'static str> {
    text.parse()
        .ok()
        .filter(|&mb| mb > 0)
        .ok_or("expected a whole number of megabytes, such as 256")
}

impl Command {
    pub fn flags(&self) -> &Flags {
        let (Self::Knights { flags, .. } | Self::Trees { flags, .. }) = self;
        flags
    }

    pub fn problem(&self) -> Problem {
        match self {
            Self::Knights { .. } => Problem::Knights,
            Self::Trees { .. } => Problem::Trees,
        }
    }

    pub fn limits(&self) -> Limits {
        let flags = self.flags();
        let Limits { seconds, memory_mb, .. } = self.problem().limits();
        Limits {
            // Dividing once keeps a decimal as it was typed.
            seconds: flags.time_limit.map(|time| time.as_nanos() as f64 / 1e9).or(seconds),
            memory_mb: flags.memory_limit.or(memory_mb),
            stack_mb: Some(flags.stack_limit),
        }
    }
}
