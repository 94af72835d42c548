//! `bivalent report`.

mod html;
mod plot;
pub mod tables;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use bivalent_judge::records::Records;
use bivalent_judge::report::{Against, By, Report, join};
use bivalent_judge::run_file::{self, Part};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::arguments::{input_name, open};
use crate::console;

/// Score the runs of `bivalent judge`, and compare each with the first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bivalent report old.jsonl new.jsonl --by density
  bivalent report part-*.jsonl --records best.tsv --html report.html")]
pub struct Arguments {
    /// Run files. The shards of one run are joined
    #[arg(value_name = "RUN.jsonl", required = true)]
    runs: Vec<PathBuf>,
    /// A tab-separated table with the columns seed, record and optionally bound; may be repeated
    /// [default: Bivalent's own for seeds 1-100]
    #[arg(long, value_name = "FILE")]
    records: Vec<PathBuf>,
    /// Score against the runs alone
    #[arg(long, conflicts_with_all = ["records", "records_only"])]
    no_records: bool,
    /// Score against the records alone, so that a beaten record counts for more than 1
    #[arg(long)]
    records_only: bool,
    /// Also give each band of cases; may be repeated
    #[arg(long, value_parser = bands(), value_delimiter = ',', ignore_case = true)]
    by: Vec<By>,
    /// Print one JSON object
    #[arg(long, conflicts_with = "html")]
    json: bool,
    /// Write one page with plots to FILE.html, or print it
    #[arg(long, value_name = "FILE.html", value_parser = page_name)]
    html: Option<Option<PathBuf>>,
}

fn bands() -> impl TypedValueParser<Value = By> {
    let names = PossibleValuesParser::new([By::Density.name(), By::Size.name()]);
    names
        .map(|name| if name.eq_ignore_ascii_case(By::Size.name()) { By::Size } else { By::Density })
}

/// The ending keeps `--html a.jsonl b.jsonl` from overwriting a run.
fn page_name(text: &str) -> Result<PathBuf, &'static str> {
    let is_page = [".html", ".htm"].iter().any(|ending| text.to_lowercase().ends_with(ending));
    is_page.then(|| text.into()).ok_or("expected a name that ends in .html")
}

/// The parts in a run file, each with the name that a report gives the file.
pub fn read_parts(path: &Path) -> anyhow::Result<Vec<(String, Part)>> {
    let parts = run_file::read(open(path)?).with_context(|| input_name(path))?;
    Ok(parts.into_iter().map(|part| (run_name(path), part)).collect())
}

pub fn run_name(path: &Path) -> String {
    let name = input_name(path);
    name.strip_suffix(".jsonl").unwrap_or(&name).to_owned()
}

impl Arguments {
    fn records(&self) -> anyhow::Result<Records> {
        let is_default = self.records.is_empty() && !self.no_records;
        let mut records = if is_default { Records::built_in() } else { Records::default() };
        for path in &self.records {
            records.read(open(path)?).with_context(|| input_name(path))?;
        }
        Ok(records)
    }
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let records = arguments.records()?;
    let mut parts = Vec::new();
    for path in &arguments.runs {
        parts.extend(read_parts(path)?);
    }
    let mut notes = Vec::new();
    let runs = join(parts, &mut notes);
    let against = if arguments.records_only { Against::Records } else { Against::Best };
    let by = if arguments.html.is_some() { &[By::Density, By::Size][..] } else { &arguments.by };
    let mut report = Report::new(&Vec::from_iter(&runs), &records, against, by)?;
    report.notes.splice(..0, notes);

    match &arguments.html {
        Some(Some(path)) => {
            if path.exists() {
                console::note(format_args!("Replacing {}.", path.display()));
            }
            fs::write(path, html::page(&report))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Some(None) => console::print(html::page(&report))?,
        None if arguments.json => console::print(serde_json::to_string(&report)? + "\n")?,
        None => console::print(tables::text(&report))?,
    }
    Ok(ExitCode::SUCCESS)
}
