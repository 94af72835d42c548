//! `bivalent report`.

use std::io::{self, BufWriter};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use bivalent_files::Guard;
use bivalent_judge::judging::RUNS_FOLDER;
use bivalent_judge::records::Records;
use bivalent_judge::run::Problem;
use bivalent_report::{
    Against, FiledPart, Format, PAGE, Report, join, read_folder, read_parts, write,
};

use crate::arguments::{input_name, open};
use crate::console;
use crate::daily::Project;

/// Score, rank and compare the runs of `bivalent judge`
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bivalent report old.jsonl new.jsonl --by density
  bivalent report old.jsonl new.jsonl --cases
  bivalent report part-*.jsonl --records best.tsv --html report.html")]
pub struct Arguments {
    /// Run files, oldest first, or folders of them. The shards of one run are joined [default: bivalent-runs]
    #[arg(value_name = "RUN.jsonl")]
    runs: Vec<PathBuf>,
    /// A tab-separated table with the columns seed, record and optionally bound; may be repeated
    /// [default: Bivalent's own for seeds 1-2000]
    #[arg(long, value_name = "FILE")]
    records: Vec<PathBuf>,
    /// Score against the runs alone
    #[arg(long, conflicts_with_all = ["records", "records_only"])]
    no_records: bool,
    /// Score against the records alone, so that a beaten record counts for more than 1
    #[arg(long)]
    records_only: bool,
    /// Score each case by the run's place among the runs, as some AtCoder contests do
    #[arg(long, conflicts_with = "records_only")]
    rank: bool,
    /// Take only the newest N runs, full ones first. The programs of one run count as one
    #[arg(long, value_name = "N")]
    last: Option<NonZero<usize>>,
    /// Also group the cases by density, by size, or by NAME in a solver's `[DATA] NAME = value`
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    by: Vec<String>,
    /// Also list every case, with the newest full run's worst loss first
    #[arg(long)]
    cases: bool,
    /// Print one JSON object
    #[arg(long, group = "format")]
    json: bool,
    /// Print a row for each run and case, for a spreadsheet
    #[arg(long, group = "format", conflicts_with = "by")]
    csv: bool,
    /// Write one page with plots and a table of cases to FILE.html, or print it
    #[arg(long, group = "format", value_name = "FILE.html", value_parser = page_name)]
    html: Option<Option<PathBuf>>,
}

/// The ending keeps `--html a.jsonl b.jsonl` from overwriting a run.
fn page_name(text: &str) -> Result<PathBuf, &'static str> {
    let is_page = [".html", ".htm"].iter().any(|ending| text.to_lowercase().ends_with(ending));
    is_page.then(|| text.into()).ok_or("expected a name that ends in .html")
}

/// The built-in records. Only knights has any, and another problem does not wait for the table.
pub fn records_of(problem: Problem) -> Records {
    if problem == Problem::Knights { Records::built_in() } else { Records::default() }
}

/// The tables at `paths` as one, or else the built-in records.
fn read_records(paths: &[PathBuf], problem: Problem) -> anyhow::Result<Records> {
    let mut records = if paths.is_empty() { records_of(problem) } else { Records::default() };
    for path in paths {
        records.read(open(path)?).with_context(|| input_name(path))?;
    }
    Ok(records)
}

fn read(path: &Path) -> anyhow::Result<Vec<FiledPart>> {
    if path.is_dir() {
        read_folder(path, None, &console::note)
    } else {
        read_parts(&input_name(path), open(path)?)
    }
}

/// The runs that the judge made here: those of `bivalent run`, if this folder has a project.
fn read_project() -> anyhow::Result<Vec<FiledPart>> {
    let project = Project::here()?;
    if let Some(out) = project.as_ref().map(Project::settings).transpose()?.and_then(|it| it.out) {
        return read(&out);
    }
    let folder = Path::new(RUNS_FOLDER);
    let advice = if project.is_some() { "`bivalent run` makes it" } else { "name the run files" };
    ensure!(folder.is_dir(), "there is no folder {RUNS_FOLDER} here: {advice}");
    read_folder(folder, project.map(|project| project.problem), &console::note)
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut guard = Guard::reading(arguments.runs.iter().chain(&arguments.records));
    let page =
        arguments.html.iter().flatten().next().map(|it| guard.named(it, PAGE)).transpose()?;
    let mut parts = if arguments.runs.is_empty() { read_project()? } else { Vec::new() };
    for path in &arguments.runs {
        parts.extend(read(path)?);
    }
    let runs = join(parts);
    let records = match runs.first().filter(|_| !arguments.no_records) {
        Some(run) => read_records(&arguments.records, run.header.setup.problem)?,
        None => Records::default(),
    };
    let is_custom = runs.iter().any(|run| run.header.setup.problem == Problem::Custom);
    ensure!(!is_custom || arguments.records.is_empty(), "only knights has records");
    let against = match (arguments.records_only, arguments.rank) {
        (true, _) => Against::Records,
        (_, true) => Against::Places,
        _ => Against::Best,
    };
    let mut by = arguments.by;
    if arguments.html.is_some() {
        by.extend((!is_custom).then_some("density").into_iter().chain(["size"]).map(String::from));
    }
    let mut report = Report::new(&Vec::from_iter(&runs), &records, against, &by)?;
    if let Some(count) = arguments.last {
        report = Report::new(&report.newest(count.get()), &records, against, &by)?;
    }

    let folder = page.as_ref().map_or(".".into(), |page| page.path().with_file_name("."));
    let format = if arguments.html.is_some() {
        Format::Page { folder: &folder }
    } else if arguments.json {
        Format::Json
    } else if arguments.csv {
        report.notes.iter().for_each(console::note);
        Format::Csv
    } else {
        Format::Text { lists_cases: arguments.cases }
    };
    if let Some(page) = page {
        if page.path().exists() {
            console::note(format_args!("Replacing {}.", page.path().display()));
        }
        page.write_with(|file| Ok(write(&report, format, &mut BufWriter::new(file))?))?;
    } else {
        write(&report, format, &mut BufWriter::new(io::stdout().lock()))?;
    }
    Ok(ExitCode::SUCCESS)
}
