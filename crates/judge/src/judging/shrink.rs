//! Cutting a trees input down to a small one on which a solver still fails, by delta debugging
//! (Zeller and Hildebrandt): drop half, then a quarter, and so on, of the grids, the rows and the
//! columns, and keep each cut after which the verdict is the same. The input in hand always fails.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bivalent_rules::trees::{Painting, Plot};
use bivalent_rules::{Cell, Grid};

use super::grade::Grader;
use crate::problems::trees::{grids, input_of, is_small};
use crate::run::{CaseName, Judged, Verdict};
use crate::steps::build::Program;
use crate::steps::find::{Case, Job, Origin};
use crate::steps::store::keep::{self, Keeper};

/// No trial starts after this.
const BUDGET: Duration = Duration::from_secs(30);
const SHOWN_GRIDS: usize = 3;

/// A trees input that was cut down, and on which a program still fails.
#[allow(missing_docs)]
pub struct Shrunk {
    pub result: Judged,
    /// Where the input was kept.
    pub path: PathBuf,
    /// Its text, if it is small.
    pub input: Option<String>,
    pub cells: usize,
}

struct Shrinker<'a> {
    grader: &'a Grader<'a>,
    job: &'a mut Job,
    program: &'a Program,
    name: CaseName,
    verdict: Verdict,
    began: Instant,
}

/// Shrinks a failed case, and keeps the files. None if it does not fail again.
pub fn shrink(
    grader: &Grader,
    job: &mut Job,
    program: &Program,
    case: &Case,
    keeper: &Keeper,
) -> anyhow::Result<Option<Shrunk>> {
    let Judged { verdict, .. } = grader.judge(job, program, case)?;
    if !is_worth_shrinking(verdict) {
        return Ok(None);
    }
    let mut grids = grids(&job.input())?.1.collect::<anyhow::Result<Vec<_>>>()?;
    let name = name_of(case);
    let mut shrinker = Shrinker { grader, job, program, name, verdict, began: Instant::now() };
    loop {
        let before = grids.clone();
        shrinker.cut(&mut grids)?;
        if grids == before {
            break;
        }
    }
    let result = shrinker.judge(&grids)?;
    keeper.save(program, &result.case, job)?;
    let path = keep::path(keeper.folder, program.name.as_deref(), &result.case, "in");
    let is_shown = grids.len() <= SHOWN_GRIDS && grids.iter().all(is_small);
    let input = is_shown.then(|| input_of(grids.iter()));
    let cells = grids.iter().map(|grid| grid.height() * grid.width()).sum();
    Ok((!result.is_accepted()).then_some(Shrunk { result, path, input, cells }))
}

/// What the files of a case are kept as, once it is shrunk.
pub fn name_of(case: &Case) -> CaseName {
    CaseName::File(format!("{}-shrunk", case.name))
}

/// A slow solver is slow only on what is large, and every trial would take the time limit.
pub fn is_worth_shrinking(verdict: Verdict) -> bool {
    !matches!(
        verdict,
        Verdict::Accepted | Verdict::TimeLimit | Verdict::CompileError | Verdict::NoVerdict
    )
}

impl Shrinker<'_> {
    /// One pass of every kind of cut.
    fn cut(&mut self, grids: &mut Vec<Painting>) -> anyhow::Result<()> {
        // A solver that does not clear its arrays fails only on two grids or more.
        let all = grids.clone();
        let some = |kept: &[usize]| kept.iter().map(|&at| all[at].clone()).collect();
        *grids = self.fewest(all.len(), 1, some)?;
        for at in 0..grids.len() {
            self.cut_grid(grids, at, Painting::height, 1, |grid, rows| {
                Grid::from_fn(rows.len(), grid.width(), |cell| {
                    grid[Cell { row: rows[cell.row], ..cell }]
                })
            })?;
            self.cut_grid(grids, at, Painting::width, 1, |grid, columns| {
                Grid::from_fn(grid.height(), columns.len(), |cell| {
                    grid[Cell { column: columns[cell.column], ..cell }]
                })
            })?;
            if is_small(&grids[at]) {
                self.cut_grid(
                    grids,
                    at,
                    |grid| grid.height() * grid.width(),
                    0,
                    |grid, cells| {
                        let is_kept = |cell: Cell| {
                            cells.binary_search(&(cell.row * grid.width() + cell.column)).is_ok()
                        };
                        Grid::from_fn(grid.height(), grid.width(), |cell| {
                            if is_kept(cell) { grid[cell] } else { Plot::Empty }
                        })
                    },
                )?;
            }
        }
        Ok(())
    }

    /// Cuts one grid down to the fewest of its `count` parts, which `of_parts` puts together.
    fn cut_grid(
        &mut self,
        grids: &mut Vec<Painting>,
        at: usize,
        count: impl Fn(&Painting) -> usize,
        least: usize,
        of_parts: impl Fn(&Painting, &[usize]) -> Grid<Plot>,
    ) -> anyhow::Result<()> {
        let with = |parts: &[usize]| {
            let cut = Painting::from_grid(of_parts(&grids[at], parts));
            [&grids[..at], &[cut], &grids[at + 1..]].concat()
        };
        *grids = self.fewest(count(&grids[at]), least, with)?;
        Ok(())
    }

    /// An input that fails, made of few of the parts 0 to `count`, but of `least` or more.
    fn fewest(
        &mut self,
        count: usize,
        least: usize,
        input: impl Fn(&[usize]) -> Vec<Painting>,
    ) -> anyhow::Result<Vec<Painting>> {
        let mut kept = Vec::from_iter(0..count);
        let mut length = count.next_power_of_two();
        while length > 0 {
            let mut start = 0;
            while start < kept.len() && self.began.elapsed() < BUDGET {
                let fewer = [&kept[..start], &kept[kept.len().min(start + length)..]].concat();
                if fewer.len() >= least && self.judge(&input(&fewer))?.verdict == self.verdict {
                    kept = fewer;
                } else {
                    start += length;
                }
            }
            length /= 2;
        }
        Ok(input(&kept))
    }

    fn judge(&mut self, grids: &[Painting]) -> anyhow::Result<Judged> {
        let path = self.job.warden.folder().join("trial");
        fs::write(&path, input_of(grids.iter()))?;
        self.job.unload();
        let case = Case::new(self.name.clone(), Origin::File(path));
        self.grader.judge(self.job, self.program, &case)
    }
}
