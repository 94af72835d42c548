//! How the budget is divided over the board: a board is solved in tiles, and then again region by region.

use super::crew::Crew;
use super::draft::Draft;
use super::field::{Field, Window};
use super::fuse::FORBIDDEN;
use super::region::{Region, tiles};
use super::repair::make_valid;
use super::run::Run;
use super::{Report, Task};
use crate::budget::Budget;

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
        let t = self.crew.tuning;
        let [plain, staggered] =
            [false, true].map(|staggered| tiles(self.field, t.tile_area as usize, staggered));
        let open_cells = self.field.whole().shape.area() as f64;
        let share_for = |sweeps: f64, crew: &Crew, budget: &Budget<'_>| {
            sweeps * open_cells / crew.work_left(budget) as f64
        };

        if let Some(start) = self.task.start {
            self.best = Draft::from_grid(self.field, start);
            budget.share(0.1, |budget| {
                make_valid(&mut self.crew, self.field, &mut self.best, budget)
            });
            budget.share(t.start_share, |budget| self.pass(&plain, Method::Polish, budget));
        }
        // So that an interrupted search has something good to show.
        let quick = share_for(t.quick_sweeps, &self.crew, budget);
        if quick < t.quick_share {
            budget.share(quick, |budget| self.pass(&plain, Method::Afresh, budget));
        }
        let seams = if plain.len() > 1 { t.seam_share } else { 0.0 };
        budget.share(1.0 - seams, |budget| {
            let main = share_for(t.main_sweeps, &self.crew, budget).max(t.main_share);
            budget.share(if main > 0.8 { 1.0 } else { main }, |budget| {
                self.pass(&plain, Method::Afresh, budget)
            });
            budget.share(1.0 - t.last, |budget| {
                while self.goes_on(budget) {
                    let side = t.region_side * self.crew.random.between(0.8, 1.25);
                    let shape = self.field.shape_near(side, &mut self.crew.random);
                    let window = self.field.random_window(shape, &mut self.crew.random);
                    let share =
                        t.region_sweeps * shape.area() as f64 / self.crew.work_left(budget) as f64;
                    budget.share(if share > 0.7 { 1.0 } else { share }, |budget| {
                        self.solve(window, Method::Afresh, budget)
                    });
                }
            });
        });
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
        let mut inside = region.draft.knights;
        let mut fuser = super::fuse::Fuser::default();
        let watch = &mut |budget: &Budget<'_>, found: Option<&Draft>| {
            if let Some(found) = found.filter(|found| found.faults == 0 && found.knights > inside) {
                best.paste(field, window, region.rows(found));
                inside = found.knights;
            }
            report(budget, best.knights, &|| field.to_grid(&best.cells));
            best.knights >= task.enough
        };
        let mut run = Run { crew: &mut self.crew, field: &region.field, watch };
        let found = match method {
            Method::Afresh => run.afresh(budget),
            Method::Polish => run.polish(region.draft.clone(), budget),
        };
        let mut merged = region.draft.clone();
        fuser.fuse(
            &region.field,
            &mut merged,
            region.field.whole(),
            region.rows(&found),
            FORBIDDEN,
            || 0.0,
        );
        best.paste(field, window, region.rows(&merged));
    }
}
