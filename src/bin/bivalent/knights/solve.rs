//! `bivalent knights solve`.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use bivalent::knights::{
    Backend, Board, Certificate, MAX_THREADS, Options, Placement, Rejection, Solution, check, solve,
};
use bivalent_files::{Guard, OutputFile};
use bivalent_knights::reserve_checkpoint;
use bivalent_pictures::Style;
use bivalent_pictures::knights::draw;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};

use super::certificate::{self, Deposit};
use super::input::BoardSource;
use super::interrupt;
use crate::drawing::PictureFile;
use crate::{arguments, console};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const BAR_STEPS: u64 = 1000;

/// Solve a board, and print the placement in the contest's protocol
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bivalent knights solve --seed 4
  bivalent knights solve board.txt --time 1 --json
  bivalent knights solve --seed 18 --prove
  bivalent knights solve --seed 8 --certificate proof.txt
  bivalent knights solve --seed 4 --prove --time 3600 --checkpoint night
  bivalent knights solve board.txt --start placement.txt --threads all")]
pub struct Arguments {
    #[command(flatten)]
    board: BoardSource,
    /// End within this wall-clock time [default: 10, or no limit with --effort]
    #[arg(long, value_name = "SECONDS", value_parser = arguments::seconds, allow_negative_numbers = true)]
    time: Option<Duration>,
    /// Bound the work, about 1000 to a core's second: the result is the same on every machine
    #[arg(long, value_name = "N")]
    effort: Option<u64>,
    /// Spend four fifths of the time on the bound, and up to 1024 MB
    #[arg(long)]
    prove: bool,
    /// Write the evidence for the bound, for `bivalent knights verify`; implies --prove
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Keep the best placement, and with --prove the best certificate, in this folder; go on from it
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Seed the search's random numbers
    #[arg(long, value_name = "N", default_value_t = 1)]
    rng: u64,
    /// Work on this many threads, or on `all` cores
    #[arg(long, value_name = "N", default_value = "1", value_parser = threads)]
    threads: usize,
    /// Improve this placement, or that of our own --json; the answer is never worse
    #[arg(long, value_name = "PLACEMENT")]
    start: Option<PathBuf>,
    /// Force a set of vector instructions [default: the fastest]
    #[arg(long, value_parser = backends(), ignore_case = true)]
    backend: Option<Backend>,
    /// Print one JSON object, with the placement and its statistics
    #[arg(long)]
    json: bool,
    /// Also draw the placement: a name that ends in .png or .svg
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
}

fn threads(text: &str) -> Result<usize, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS)));
    }
    text.parse().map_err(|_| "expected a number of threads, or `all`")
}

fn backends() -> impl TypedValueParser<Value = Backend> {
    let all = || Backend::ALL.iter().copied();
    PossibleValuesParser::new(all().map(Backend::name)).try_map(move |name| {
        all().find(|backend| backend.name().eq_ignore_ascii_case(&name)).ok_or("no such back end")
    })
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let began = Instant::now();
    let (certificate_file, picture_file) = arguments.outputs()?;
    let board = arguments.board.read()?;
    // Someone typing a board should not use up the solver's time.
    let began = if arguments.board.is_typed() { Instant::now() } else { began };
    let start = arguments.start.as_deref().map(read_start).transpose()?;
    let options = arguments.options(&board, start.clone(), began);
    // This may take long, so it is outside the time, and a signal still ends it at once.
    let deposit = certificate_file.as_ref().map(|file| Deposit::open(file, &board)).transpose()?;
    let is_interrupted = interrupt::catch()?;

    let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}")?;
    let bar = ProgressBar::new(BAR_STEPS).with_style(style);
    let options = options.stop_when(is_interrupted).on_progress(|progress| {
        bar.set_position((progress.fraction * BAR_STEPS as f64) as u64);
        bar.set_message(format!("{} knights, at most {}", progress.knights, progress.bound));
    });
    let solution = solve(&board, options)?;
    bar.finish_and_clear();

    let mut deposit = deposit.zip(solution.certificate.as_ref());
    let write = |(deposit, certificate)| Deposit::write(deposit, certificate);
    let mut certified = None;
    let printed = if arguments.json {
        let mut json = json(&solution, began.elapsed());
        json["asked"] = arguments.json(&board, start.as_ref());
        // The field tells what the file shows, so the file comes first.
        certified = deposit.take_if(|(deposit, _)| !deposit.is_stream()).map(write);
        if let Some(Ok(bound)) = certified {
            json["certified"] = bound.into();
        }
        console::print(format_args!("{}\n", json))
    } else {
        console::print(&solution.placement)
    };
    solution.notes.iter().for_each(console::note);
    // Neither a closed pipe nor a failed write may cost another result.
    let certified = certified.or(deposit.map(write));
    if let Some(file) = picture_file {
        file.write(&draw(&board, Some(&solution.placement), Style::default())?)?;
    }
    certified.transpose()?;
    printed?;
    if io::stderr().is_terminal() {
        console::note(summary(&solution, began.elapsed()));
    }
    Ok(ExitCode::SUCCESS)
}

/// Reads a placement, or the JSON of a solve. Its bound comes with no evidence, and is passed over.
fn read_start(path: &Path) -> anyhow::Result<Placement> {
    /// The JSON of the largest board holds three grids, and may have been indented.
    const MOST_BYTES: u64 = 64_000_000;
    let read = |input: Box<dyn Read + Send>| {
        let mut text = Vec::new();
        input.take(MOST_BYTES + 1).read_to_end(&mut text)?;
        ensure!(text.len() as u64 <= MOST_BYTES, "more than {MOST_BYTES} bytes, the limit");
        // The contest's examples put a brace before quoted rows, but have no colon.
        if !(text.trim_ascii().starts_with(b"{") && text.contains(&b':')) {
            return Ok(Placement::read_leniently(&text[..])?);
        }
        let mut json: serde_json::Value = serde_json::from_slice(&text)?;
        let rows: Vec<String> = serde_json::from_value(json["placement"].take())
            .context("the JSON needs a `placement`, as a list of rows")?;
        Placement::from_rows(&rows).context("`placement`")
    };
    read(arguments::open(path)?).with_context(|| arguments::input_name(path))
}

impl Arguments {
    /// The files of the certificate and of the picture.
    fn outputs(&self) -> anyhow::Result<(Option<OutputFile>, Option<PictureFile>)> {
        let guard = &mut Guard::reading(self.board.file().into_iter().chain(self.start.as_deref()));
        if let Some(folder) = &self.checkpoint {
            reserve_checkpoint(guard, folder)?;
        }
        let proof = self.certificate.as_ref().map(|path| certificate::grant(guard, path));
        let picture = self.draw.as_ref().map(|path| PictureFile::grant(guard, path));
        Ok((proof.transpose()?, picture.transpose()?))
    }

    fn time_limit(&self) -> Option<Duration> {
        self.time.or(self.effort.is_none().then_some(DEFAULT_TIME))
    }

    fn options<'a>(&self, board: &Board, start: Option<Placement>, began: Instant) -> Options<'a> {
        let mut options = Options::new().rng(self.rng).threads(self.threads).prove(self.prove);
        options = options.certify(self.certificate.is_some());
        if let Some(folder) = &self.checkpoint {
            options = options.checkpoint(folder);
        }
        if let Some(backend) = self.backend {
            options = options.backend(backend);
        }
        if let Some(effort) = self.effort {
            options = options.effort(effort);
        }
        if let Some(start) = start {
            if let Err(faults @ Rejection::Faults(_)) = check(board, &start) {
                console::note(format_args!("The start is not valid, and will be mended: {faults}"));
            }
            options = options.start(start);
        }
        if let Some(time) = self.time_limit() {
            options = options.time(time.saturating_sub(began.elapsed()));
        }
        options
    }

    /// With the solution's `rng` and `threads`, all that is needed to repeat the solve.
    fn json(&self, board: &Board, start: Option<&Placement>) -> serde_json::Value {
        serde_json::json!({
            "board": board.rows(),
            "start": start.map(Placement::rows),
            "time": self.time_limit().map(|time| time.as_secs_f64()),
            "effort": self.effort,
            "prove": self.prove,
            "certificate": self.certificate.is_some(),
            "checkpoint": self.checkpoint.is_some(),
        })
    }
}

fn json(solution: &Solution, elapsed: Duration) -> serde_json::Value {
    let trace = solution.trace.iter().map(
        |point| serde_json::json!({ "seconds": point.elapsed.as_secs_f64(), "knights": point.knights }),
    );
    let phases = solution.phases.iter().map(|phase| {
        serde_json::json!({
            "name": phase.name,
            "seconds": phase.elapsed.as_secs_f64(),
            "effort": phase.effort,
            "knights_gained": phase.knights_gained,
            "bound_lowered": phase.bound_lowered,
        })
    });
    serde_json::json!({
        "knights": solution.knights,
        "bound": solution.bound,
        "certified": solution.certificate.as_ref().map(Certificate::bound),
        "optimal": solution.is_optimal(),
        "seconds": elapsed.as_secs_f64(),
        "placement": solution.placement.rows(),
        "backend": solution.backend.name(),
        "version": env!("CARGO_PKG_VERSION"),
        "rng": solution.rng,
        "threads": solution.threads,
        "effort": solution.effort,
        "trace": trace.collect::<Vec<_>>(),
        "phases": phases.collect::<Vec<_>>(),
    })
}

fn summary(solution: &Solution, elapsed: Duration) -> String {
    let Solution { knights, bound, backend, .. } = solution;
    let proof =
        if solution.is_optimal() { "optimal".to_owned() } else { format!("at most {bound}") };
    format!("{knights} knights ({proof}) in {:.2} s on {backend}", elapsed.as_secs_f64())
}
