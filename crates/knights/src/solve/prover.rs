//! The phase of the bound: it steps a relaxation of each component, and gathers the certificate.

use bivalent_rules::knights::certificate::Certificate;

use super::checkpoint::Kept;
use super::phases::{Solver, work};
use super::state::State;
use crate::bound::{Relaxation, SPEED, Setting};
use crate::budget::{Budget, GaveUp};
use crate::certify::{Claims, Evidence, Verified};
use crate::components::split;
use crate::exact;
use crate::reduce::{CLOSED, Needs, close_hopeless};
use crate::tuning::Tuning;

/// The longest stage between two looks at a checkpoint: 13 s on a fast core, and 30 s on a slow one.
const KEPT_STAGE_WORK: f32 = 4e10;

#[derive(Default)]
pub(super) struct Prover<'p> {
    /// A checkpoint's certificate, to go on from.
    pub earlier: Option<&'p Verified>,
    /// A checkpoint's file for the certificate.
    pub file: Option<&'p mut Kept>,
    pub certificate: Option<Certificate>,
    /// What could not be done, and why.
    pub notes: Vec<String>,
}

impl Prover<'_> {
    /// Lowers the components' bounds to those of the earlier certificate.
    pub fn adopt(&self, state: &mut State) {
        let claims = self.earlier.map(|earlier| earlier.claims_on(&state.components));
        for (index, claim, _) in claims.into_iter().flatten() {
            state.lower_bound(index, claim.bound);
        }
    }

    /// A certificate needs evidence even where the exact solver has closed the gap.
    pub fn bound(&mut self, solver: &mut Solver<'_>, budget: &mut Budget<'_>) {
        let options = &solver.options;
        let share = if options.prove { 1.0 } else { solver.tuning.exact_share };
        if options.certify || solver.state.has_gap() && (options.prove || solver.is_small()) {
            solver.phase("bound", share, budget, |solver, budget| self.tighten(solver, budget));
        }
    }

    /// Shares the budget among the components.
    fn tighten(&mut self, solver: &mut Solver<'_>, budget: &mut Budget<'_>) {
        let (certify, limits) = (solver.options.certify, *solver.options.limits());
        let State { components, open, .. } = &solver.state;
        let list = components.list.iter().enumerate().filter(|(_, own)| certify || !own.is_solved);
        // Small ones end early, and leave their time to the large.
        let mut queue = Vec::from_iter(list.map(|(index, own)| (own.len(), index)));
        queue.sort_unstable();
        let mut cells_left: usize = queue.iter().map(|own| own.0).sum();
        let mut claims = certify
            .then(|| Claims::new(solver.board, components, limits.certificate, self.earlier));
        let (mut likely, mut too_large, mut too_slow) = (open.clone(), 0, 0);
        let Tuning { certifying_share, relaxing_share, attack_work, .. } = solver.tuning;
        let whole = if certify { certifying_share } else { relaxing_share };
        for (cells, index) in queue {
            let share = cells as f64 / cells_left as f64 * whole;
            cells_left -= cells;
            let component = &solver.state.components.list[index];
            let bound = claims.as_ref().map_or(component.bound, |own| own.bound_of(index));
            let is_full = claims.as_ref().is_some_and(|own| own.is_full);
            if bound == solver.state.knights_on(component) || (is_full && component.is_solved) {
                continue;
            }
            let least_work = attack_work * component.attacks as f64;
            if component.attacks > limits.attacks {
                too_large += cells;
            } else if budget.is_over() || budget.work_left_at(SPEED) as f64 * share <= least_work {
                too_slow += cells;
            } else {
                // However it ends, each bound that it reached holds.
                let _ = budget.share(share, |budget| {
                    self.relax(solver, index, claims.as_mut(), &mut likely, budget)
                });
            }
        }
        let memory = format!("more than {} connected attacks do not fit in memory", limits.attacks);
        for (cells, why) in [(too_slow, "they need more time"), (too_large, &memory)] {
            let note = format!("No bound by clusters was tried on {cells} cells: {why}.");
            self.notes.extend((cells > 0).then_some(note));
        }
        if solver.state.has_gap() && likely != solver.state.open && !budget.is_over() {
            solve_narrowed(solver, likely, budget);
        }
        if let Some(claims) = claims {
            self.notes.extend(claims.shortfall(solver.state.bound));
            let certificate = self.certificate.insert(claims.certificate(None));
            self.file.iter_mut().for_each(|file| file.keep_last(certificate));
        }
    }

    /// Steps one component's relaxation to its end, and closes the cells of `likely` that it leaves
    /// empty.
    fn relax(
        &mut self,
        solver: &mut Solver<'_>,
        index: usize,
        claims: Option<&mut Claims<'_>>,
        likely: &mut Needs,
        budget: &mut Budget<'_>,
    ) -> Result<(), GaveUp> {
        let Solver { state, options, reporter, .. } = solver;
        let component = &state.components.list[index];
        let setting = Setting {
            graph: &state.components.graph(component),
            limits: *options.limits(),
            backend: options.backend,
            threads: budget.useful_threads(options.threads),
            length: component.length,
            most_stage_work: if self.file.is_some() { KEPT_STAGE_WORK } else { f32::INFINITY },
        };
        let evidence = claims.as_ref().map(|own| Evidence::new(own.room_for(index)));
        let earlier = claims.as_ref().and_then(|own| own.claim(index));
        let pulse = |fraction| reporter.pulse(fraction, state);
        let mut relaxation =
            budget.watching(pulse, |budget| Relaxation::new(setting, evidence, earlier, budget))?;
        let Tuning { small_effort, search_share, .. } = solver.tuning;
        let (mut searched, mut is_going) = (work(small_effort), true);
        while is_going {
            let Solver { state, reporter, .. } = solver;
            let floor = state.knights_on(&state.components.list[index]);
            let pulse = |fraction| reporter.pulse(fraction, state);
            is_going = budget.watching(pulse, |budget| relaxation.step(floor, budget)) == Ok(true);
            state.lower_bound(index, relaxation.bound());
            if let Some((file, claims)) = self.file.as_mut().zip(claims.as_ref()) {
                keep(file, claims, index, &relaxation);
            }
            // A small board has had only a short search, so the search keeps pace with the bound.
            let is_behind = searched < search_share * budget.spent() as f64;
            if is_going && is_behind && solver.state.has_gap() && solver.is_small() {
                budget.share(budget.worth(searched, search_share), |budget| solver.search(budget));
                searched *= 2.0;
            }
        }
        relaxation.unlikely().for_each(|cell| likely[cell] = CLOSED);
        if let Some((claims, evidence)) = claims.zip(relaxation.into_evidence()) {
            claims.offer(index, evidence);
        }
        Ok(())
    }
}

/// Writes the certificate with the evidence so far, if that is tighter and due.
fn keep(file: &mut Kept, claims: &Claims<'_>, index: usize, relaxation: &Relaxation<'_>) {
    let Some((bound, is_full)) = relaxation.certified() else { return };
    let Some(gain) = claims.bound_of(index).checked_sub(bound) else { return };
    // Once the evidence is full, the next stage may take hours.
    if file.knights.is_none_or(|old| claims.bound - gain < old) && (is_full || file.is_due()) {
        let claim = relaxation.evidence().and_then(|evidence| evidence.finish().0);
        file.write(claims.bound - gain, &claims.certificate(claim.map(|claim| (index, claim))));
    }
}

/// Looks for a better placement on the cells that a relaxation or the best placement uses:
/// relaxation induced neighbourhood search (Danna, Rothberg and Le Pape, 2005). Where the bound is
/// nearly tight, those cells fall into small components.
fn solve_narrowed(solver: &mut Solver<'_>, mut likely: Needs, budget: &mut Budget<'_>) {
    let most_work = solver.tuning.narrowed_work as u64;
    let Solver { state, options, reporter, .. } = solver;
    let mut best = state.best.clone();
    best.cells().filter(|&cell| best[cell]).for_each(|cell| likely[cell] = state.open[cell]);
    let narrow = &split(close_hopeless(likely), budget);
    let pulse = |fraction| reporter.pulse(fraction, state);
    let optima =
        budget.watching(pulse, |budget| exact::optima(narrow, most_work, options.limits(), budget));
    for (index, knights) in optima {
        narrow.cells(&narrow.list[index]).for_each(|cell| best[cell] = false);
        knights.into_iter().for_each(|cell| best[cell] = true);
    }
    state.place(&best);
}
