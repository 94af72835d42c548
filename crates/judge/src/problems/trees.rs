//! Tree friends. A case is a whole file; what the contest calls a case is here a grid.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use bivalent_files::open_text;
use bivalent_rules::trees::{self, CaseError, Cases, Family, Painting, Plot};

use super::descriptor::{Descriptor, Rules};
use crate::process::{MEGABYTE, Task};
use crate::run::{CaseName, Shape, Verdict};
use crate::steps::check::{Check, Grade};
use crate::steps::execute::{Attempt, Protocol, on_input};
use crate::steps::find::{Case, Inputs, Job, Origin, malformed};

pub static DESCRIPTOR: Descriptor = Descriptor {
    own_keys: "b1 shrink show-answers",
    seconds: 360.0,
    memory_mb: None,
    own_solver: Some(|_| vec!["trees".to_owned(), "solve".to_owned()]),
    rules: |settings| Ok(Rules::built_in(Trees { is_b1: settings.b1 })),
    failed_score: 0.0,
    runs_smallest_first: true,
};

const SUITE_SEED: u64 = 1;
/// The most grids that the contest promised in one file.
const CONTEST_GRIDS: usize = 80;
const B1_SIDE: usize = 100;
/// More than a `Case #i: Impossible` line takes.
const HEADING_BYTES: u64 = 64;
const SHOWN_ROWS: usize = 20;
const SHOWN_COLUMNS: usize = 60;

#[derive(Clone, Copy)]
struct Trees {
    is_b1: bool,
}

impl Trees {
    fn admit(&self, grid: &Painting) -> anyhow::Result<()> {
        if self.is_b1 {
            ensure!(!grid.grid().values().contains(&Plot::Rock), "B1 has no rocks");
            ensure!(grid.height().max(grid.width()) <= B1_SIDE, "B1 has sides of up to {B1_SIDE}");
        }
        Ok(())
    }

    fn measure(&self, path: &Path) -> anyhow::Result<Shape> {
        let (mut shape, mut rocks) = (Shape::default(), 0);
        for (number, grid) in (1..).zip(grids(path)?.1) {
            let grid = grid?;
            self.admit(&grid).with_context(|| format!("grid {number}"))?;
            let plots = grid.grid().values();
            if plots.len() > shape.height * shape.width {
                (shape.height, shape.width) = (grid.height(), grid.width());
            }
            shape.size += plots.len() as u64;
            rocks += plots.iter().filter(|&&plot| plot == Plot::Rock).count();
        }
        Ok(Shape { density: rocks as f64 / shape.size.max(1) as f64, ..shape })
    }
}

impl Inputs for Trees {
    fn suite(&self) -> Vec<Case> {
        let recipes = trees::suite(SUITE_SEED).filter(|it| !self.is_b1 || it.family.is_b1());
        recipes
            .map(|it| Case::new(CaseName::File(it.family.to_string()), Origin::Suite(it)))
            .collect()
    }

    /// No answer file is read, but it would be accepted.
    fn hides(&self, _input: Option<&Path>, _answer: &Path) -> bool {
        true
    }

    fn prepare(&self, case: &mut Case, scratch: &Path) -> anyhow::Result<()> {
        if let Origin::Suite(recipe) = case.origin {
            let path = scratch.join(format!("{}.in", case.name));
            recipe.write(File::create(&path)?)?;
            if recipe.family == Family::Tiny {
                case.batches = deal(&path)?;
            }
            case.origin = Origin::File(path);
        }
        let path = case.path().context("tree friends has no seeds")?;
        case.shape = self.measure(path).with_context(|| malformed(path))?;
        Ok(())
    }

    fn write_input(&self, _: &Case, origin: &Origin, job: &mut Job) -> anyhow::Result<()> {
        let Origin::File(path) = origin else { bail!("the case was not prepared") };
        let (count, mut grids) = grids(path)?;
        let mut out = BufWriter::new(File::create(job.input())?);
        writeln!(out, "{count}")?;
        grids.try_for_each(|grid| anyhow::Ok(out.write_all(text_of(&grid?).as_bytes())?))?;
        Ok(out.flush()?)
    }
}

impl Protocol for Trees {
    fn task(&self, command: &[OsString], _: &Case, job: &mut Job) -> anyhow::Result<Task> {
        // An answer is as long as its input, even where CRLF doubles a single column.
        let (bytes, count) = (job.input().metadata()?.len(), grids(&job.input())?.0);
        Ok(on_input(command, job, 2 * bytes + HEADING_BYTES * count + MEGABYTE))
    }
}

impl Check for Trees {
    fn check(&self, attempt: &Attempt, job: &mut Job) -> anyhow::Result<Grade> {
        let (input, output) = (File::open(job.input())?, File::open(job.warden.output())?);
        let (verdict, number, reason) = match trees::check_file(input, output, None) {
            trees::Verdict::Accepted { .. } => return Ok(Grade::accepted(1.0)),
            trees::Verdict::WrongAnswer { case, fault } => {
                let fault = fault.to_string().replace("the case", "the input");
                (Verdict::WrongAnswer, Some(case), format!("grid {case}, {fault}"))
            }
            trees::Verdict::WrongFormat(error) => (Verdict::BadFormat, error.case, in_grid(&error)),
            failure => bail!("cannot check the answer to {}: {failure}", attempt.case.name),
        };
        let grid = match number {
            Some(number) => grids(&job.input())?.1.nth(number as usize - 1).transpose()?,
            None => None,
        };
        let grid = grid.filter(is_small).map(|grid| grid.rows()).unwrap_or_default();
        Ok(Grade { grid, ..Grade::rejected(verdict, reason) })
    }
}

/// Whether a terminal can show the grid.
pub fn is_small(grid: &Painting) -> bool {
    grid.height() <= SHOWN_ROWS && grid.width() <= SHOWN_COLUMNS
}

/// How many grids a file announces, and the grids.
pub fn grids(
    path: &Path,
) -> anyhow::Result<(u64, impl Iterator<Item = anyhow::Result<Painting>> + use<>)> {
    let mut cases = Cases::new(open_text(path)?)?;
    let count = cases.announced();
    let next = move || cases.next_case().map_err(|error| anyhow!(in_grid(&error))).transpose();
    Ok((count, std::iter::from_fn(next)))
}

fn in_grid(CaseError { case, cause, .. }: &CaseError) -> String {
    match case {
        Some(number) => format!("grid {number}, {cause}"),
        None => cause.to_string().replacen("more after case", "more after grid", 1),
    }
}

fn text_of(grid: &Painting) -> String {
    format!("{} {}\n{grid}", grid.height(), grid.width())
}

/// An input file of these grids.
pub fn input_of<'a>(grids: impl ExactSizeIterator<Item = &'a Painting>) -> String {
    format!("{}\n", grids.len()) + &grids.map(text_of).collect::<String>()
}

/// Deals a file's grids round into files of the contest's length, so that each is a fair sample.
fn deal(path: &Path) -> anyhow::Result<Vec<Origin>> {
    let grids = grids(path)?.1.collect::<anyhow::Result<Vec<_>>>()?;
    let count = grids.len().div_ceil(CONTEST_GRIDS);
    let batch = |first: usize| {
        let path = path.with_extension(format!("{first}.in"));
        std::fs::write(&path, input_of(grids[first..].iter().step_by(count)))?;
        Ok(Origin::File(path))
    };
    (0..count).map(batch).collect()
}
