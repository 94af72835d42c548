//! How the budget is divided over the board: a large one is solved in tiles.

use super::crew::Crew;
use super::draft::Draft;
use super::field::{Field, Window};
use super::finish::make_valid;
use super::region::{Region, tiles};
use super::run::Run;
use super::{Report, Task};
use crate::budget::Budget;

const START_MENDING_SHARE: f64 = 0.1;

pub(super) struct Plan<'a, 'r> {
    pub task: &'a Task<'a>,
    pub field: &'a Field,
    pub crew: Crew,
    /// Always valid.
    pub best: Draft,
    pub report: &'a mut Report<'r>,
}

#[derive(Clone, Copy)]
enum Method {
    Afresh,
    Polish,
}

impl Plan<'_, '_> {
    pub fn follow(&mut self, budget: &mut Budget<'_>) {
        let tuning = self.crew.tuning;
        let [plain, staggered] =
            [false, true].map(|staggered| tiles(self.field, tuning.tile_area as usize, staggered));

        if let Some(start) = self.task.start {
            self.best = Draft::from_grid(self.field, start);
            budget.share(START_MENDING_SHARE, |budget| {
                make_valid(&mut self.crew, self.field, &mut self.best, budget)
            });
            budget.share(tuning.start_share, |budget| self.pass(&plain, Method::Polish, budget));
        }
        let quick_work = tuning.quick_sweeps * self.field.whole().shape.area() as f64;
        let quick = quick_work / self.crew.work_left(budget) as f64;
        if quick < tuning.quick_share {
            budget.share(quick, |budget| self.pass(&plain, Method::Afresh, budget));
        }
        let seams = if plain.len() > 1 { tuning.seam_share } else { 0.0 };
        budget.share(1.0 - seams, |budget| self.pass(&plain, Method::Afresh, budget));
        self.pass(&staggered, Method::Polish, budget);
    }

    fn goes_on(&self, budget: &mut Budget<'_>) -> bool {
        self.best.knights < self.task.enough && !budget.is_over()
    }

    fn pass(&mut self, tiles: &[Window], method: Method, budget: &mut Budget<'_>) {
        let mut cells_left: usize = tiles.iter().map(|tile| tile.shape.area()).sum();
        for &tile in tiles {
            if self.goes_on(budget) {
                let share = tile.shape.area() as f64 / cells_left as f64;
                budget.share(share, |budget| self.solve(tile, method, budget));
                cells_left -= tile.shape.area();
            }
        }
    }

    /// Spends the budget on one window, and keeps every patch that comes out no worse.
    fn solve(&mut self, window: Window, method: Method, budget: &mut Budget<'_>) {
        let Self { field, best, report, task, .. } = self;
        let region = Region::cut(field, best, window);
        if region.field.needs.iter().all(|&need| need < 0) {
            return budget.spend(window.shape.area() as u64);
        }
        let mut inside = region.draft.clone();
        let watch = &mut |budget: &Budget<'_>, found: Option<&Draft>| {
            let is_better = |found: &&Draft| found.faults == 0 && found.knights > inside.knights;
            if let Some(found) = found.filter(is_better) {
                best.paste(field, window, region.rows(found));
                inside.clone_from(found);
            }
            report(budget, best.knights, &|| field.to_grid(&best.cells));
            best.knights >= task.enough
        };
        self.crew.tune_for(&region.field);
        let mut run = Run { crew: &mut self.crew, field: &region.field, watch };
        let found = match method {
            Method::Afresh => run.afresh(budget),
            Method::Polish => run.polish(region.draft.clone(), budget),
        };
        self.crew.fuser.keep_best(&region.field, &mut inside, &found);
        best.paste(field, window, region.rows(&inside));
    }
}
