//! Shares a budget among the components for their [relaxations](super::relax), and gathers the
//! certificate.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bivalent_rules::Grid;
use bivalent_rules::knights::Board;
use bivalent_rules::knights::certificate::Certificate;

use super::claims::Claims;
use super::components::Component;
use super::graph::Graph;
use super::relax::{Evidence, Relaxation, Simd, Smoother};
use super::tuning::{ATTACK_WORK, NARROWED_WORK, SHARE, SHARE_WHEN_CERTIFYING, THREAD_BAND};
use super::{Proof, Pulse};
use crate::Backend;
use crate::budget::{Budget, Share};
use crate::checkpoint::Checkpoint;
use crate::reduce::{CLOSED, Needs, close_hopeless, reduce};

/// For each attack, about the memory of the first stage on an open board, in rows.
const ATTACK_ROWS: usize = 20;

/// Why a component got no relaxation.
#[derive(Clone, Copy, PartialEq)]
enum Lack {
    Time,
    Memory,
}

/// What the caller asks of [`Proof::tighten`].
#[derive(Clone, Copy)]
pub(crate) struct Wishes<'w> {
    pub certify: bool,
    pub backend: Backend,
    /// It needs `certify`.
    pub checkpoint: Option<&'w Checkpoint>,
    pub threads: usize,
    pub search: Option<&'w Search<'w>>,
}

/// Gives the best placement so far of a search that runs meanwhile, and the threads that the search
/// still holds. It may have to wait for it.
type Search<'s> = dyn Fn(&mut Budget<'_>) -> (Arc<Grid<bool>>, usize) + 's;

/// What [`Proof::tighten`] leaves beside tighter bounds.
#[derive(Default)]
pub(crate) struct Findings {
    pub certificate: Option<Certificate>,
    /// Valid on the unsolved components, and no worse than `best`.
    pub placement: Option<Grid<bool>>,
    /// What could not be done, and why.
    pub notes: Vec<String>,
}

/// [`Proof::tighten`], as a value: a program that never names it does not link it.
pub(crate) type Tighten = fn(
    &mut Proof,
    &Board,
    Option<&Grid<bool>>,
    Wishes<'_>,
    &mut Budget<'_>,
    &mut Pulse<'_>,
) -> Findings;

impl Proof {
    /// Spends the budget on the bounds of the unsolved components, on which `best` is valid. With
    /// `certify`, the solved ones get a relaxation too: the dynamic programme leaves no evidence.
    pub fn tighten(
        &mut self,
        board: &Board,
        best: Option<&Grid<bool>>,
        Wishes { certify, backend, checkpoint, threads, search }: Wishes<'_>,
        budget: &mut Budget<'_>,
        pulse: &mut Pulse<'_>,
    ) -> Findings {
        if !certify && self.knights(best) == self.bound() {
            return Findings::default();
        }
        // Solved components are closed in `self.needs`.
        let needs = if certify { reduce(board) } else { self.needs.clone() };
        let mut best = self.complete(best);
        let solved = if certify { &self.solved[..] } else { &[] };
        let jobs = solved.iter().map(|own| (None, own));
        let jobs = jobs.chain(self.unsolved.iter().enumerate().map(|(at, own)| (Some(at), own)));
        let mut jobs: Vec<(Option<usize>, Component)> =
            jobs.map(|(at, own)| (at, own.clone())).collect();
        // Small ones end early, and leave their time to the large.
        jobs.sort_by_key(|(_, component)| component.len());
        let mut cells_left: usize = jobs.iter().map(|(_, component)| component.len()).sum();

        let mut numbers = Grid::from_values(needs.width(), vec![0; needs.values().len()]);
        let mut smoothers = Vec::from_iter((0..threads).map(|_| Smoother::default()));
        let earlier = checkpoint.filter(|_| certify).and_then(|own| own.certificate.as_ref());
        let mut claims = Claims::new(board, self, jobs.iter().map(|job| &job.1), earlier);
        let mut narrowed = self.needs.clone();
        let (mut skipped, mut is_full) = (Vec::new(), false);
        for (part, (index, component)) in jobs.into_iter().enumerate() {
            let share = component.len() as f64 / cells_left as f64;
            let share = share * if certify { SHARE_WHEN_CERTIFYING } else { SHARE };
            cells_left -= component.len();
            let knights = self.members.of(&component).filter(|&cell| best[cell]).count();
            let bound =
                AtomicUsize::new(if certify { claims.bound_of(part) } else { component.bound });
            if bound.load(Relaxed) == knights || (is_full && index.is_none()) {
                continue;
            }
            let work = if budget.is_over() { 0.0 } else { budget.work_left() as f64 * share };
            if component.attacks > self.limits.rows / ATTACK_ROWS {
                skipped.push((Lack::Memory, component.len()));
                continue;
            }
            if work <= ATTACK_WORK * component.attacks as f64 {
                skipped.push((Lack::Time, component.len()));
                continue;
            }
            let graph = Graph::new(self.members.of(&component).collect(), &needs, &mut numbers);
            let mut evidence = certify.then(|| Evidence::new(claims.room_for(part)));
            let mut likely = vec![true; graph.len()];
            let keep = checkpoint.map(|checkpoint| {
                let claims = &claims;
                move |bound: usize, is_urgent: bool, evidence: &dyn Fn() -> Evidence| {
                    let gain = claims.bound_of(part).checked_sub(bound);
                    let copy = || {
                        claims.certificate(gain.and_then(|_| Some((part, evidence().finish().0?))))
                    };
                    checkpoint.keep_tighter(claims.bound - gain.unwrap_or(0), is_urgent, copy);
                }
            });
            let ask_search = |budget: &mut Budget<'_>| match search.map(|search| search(budget)) {
                Some((best, held)) => {
                    (self.members.of(&component).filter(|&cell| best[cell]).count(), threads - held)
                }
                None => (0, threads),
            };
            let mut relaxation = Relaxation {
                graph: &graph,
                floor: knights,
                search: &ask_search,
                limits: &self.limits,
                bound: &bound,
                evidence: evidence.as_mut(),
                earlier: claims.claim(part),
                keep: keep.as_ref().map(|keep| keep as _),
                likely: index.map(|_| &mut likely[..]),
                smoothers: &mut smoothers,
                most_bands: (component.length / THREAD_BAND).clamp(1, threads),
                simd: Simd::new(backend),
            };
            let gain = || index.map_or(0, |_| component.bound.saturating_sub(bound.load(Relaxed)));
            // However the run ends, each bound that it reached holds.
            let pulse = |fraction| pulse(fraction, self, self.bound() - gain());
            let _ = budget.watch(Share::OfRest(share), pulse, |budget| relaxation.tighten(budget));
            if let Some(index) = index {
                self.unsolved[index].bound -= gain();
                self.unsolved_bound -= gain();
                let unlikely =
                    (0..graph.len()).filter(|&cell| !likely[cell]).map(|cell| graph.on_board(cell));
                unlikely.for_each(|cell| narrowed[cell] = CLOSED);
            }
            if let Some(evidence) = evidence {
                is_full |= evidence.is_full;
                claims.offer(part, evidence);
            }
        }

        let mut notes = Vec::from_iter(notes_on(&skipped, &self.limits));
        if certify && claims.bound > self.bound() {
            let why = match is_full {
                true => "more evidence would pass the limits on a certificate's size",
                false => "there was no time or memory for more evidence",
            };
            let (shown, bound) = (claims.bound, self.bound());
            notes.push(format!("The certificate shows {shown}, not {bound}: {why}."));
        }
        if let Some(search) = search {
            let pulse = |fraction| pulse(fraction, self, self.bound());
            best = self.complete(Some(&budget.watch(Share::OfRest(1.0), pulse, search).0));
        }
        best.cells().filter(|&cell| best[cell]).for_each(|cell| narrowed[cell] = self.needs[cell]);
        let is_open = self.knights(Some(&best)) < self.bound() && narrowed != self.needs;
        let placement = (is_open && !budget.is_over())
            .then(|| self.solve_narrowed(narrowed, &best, budget, pulse));
        let certificate = certify.then(|| claims.certificate(None));
        if let Some((checkpoint, certificate)) = checkpoint.zip(certificate.as_ref()) {
            checkpoint.keep_last(certificate);
        }
        Findings { certificate, placement, notes }
    }

    /// The best placement on the cells that a relaxation or `best` uses: relaxation induced
    /// neighbourhood search (Danna, Rothberg and Le Pape, 2005). Where the bound is nearly tight,
    /// those cells fall into small components. The large ones keep the knights of `best`.
    fn solve_narrowed(
        &self,
        narrowed: Needs,
        best: &Grid<bool>,
        budget: &mut Budget<'_>,
        pulse: &mut Pulse<'_>,
    ) -> Grid<bool> {
        let mut narrow = Self::new(close_hopeless(narrowed), self.limits, budget);
        // Its bound is not the board's, so nobody hears of it.
        let mut pulse = |fraction, _: &Self, _| pulse(fraction, self, self.bound());
        narrow.solve_components(NARROWED_WORK, budget, &mut pulse);
        narrow.complete(Some(best))
    }
}

/// One note for each reason. `skipped` has the cells of each component that got no relaxation.
fn notes_on(skipped: &[(Lack, usize)], limits: &super::Limits) -> impl Iterator<Item = String> {
    let most = limits.rows / ATTACK_ROWS;
    [Lack::Time, Lack::Memory].into_iter().filter_map(move |lack| {
        let cells: usize = skipped.iter().filter(|own| own.0 == lack).map(|own| own.1).sum();
        let why = match lack {
            Lack::Time => "they need more time".to_owned(),
            Lack::Memory => format!("more than {most} connected attacks do not fit in memory"),
        };
        (cells > 0).then(|| format!("No bound by clusters was tried on {cells} cells: {why}."))
    })
}
