//! The ranking in words: who leads, on which cases, and whether that may be chance.

use bivalent_files::listed;

use super::numbers::{Unit, counted};
use super::presentation::Presentation;
use crate::figures::{FEWEST_DIFFERING, FEWEST_RUNS, Ranking};

impl Presentation<'_, '_> {
    /// A sentence each.
    pub fn lead(&self) -> Vec<String> {
        let runs = &self.report.runs;
        let Some(ranking) = &self.report.ranking else {
            let is_any_unfinished = runs.iter().any(|it| it.run.is_unfinished());
            let which = if is_any_unfinished { "finished runs" } else { "runs" };
            let why = format!("No ranking: no two {which} have a scored case in common.");
            return Vec::from_iter((runs.len() >= FEWEST_RUNS).then_some(why));
        };
        let cases = |index: usize| runs[index].tally.cases;
        let unranked = (0..runs.len()).filter(|&index| self.is_unranked(index));
        let unranked =
            listed(unranked.map(|index| {
                format!("{} ({})", self.called(index), counted(cases(index), "case"))
            }));
        let mut sentences = vec![self.leader(ranking)];
        let scope = format!(
            "The ranks rest on the {} that {} runs share.",
            counted(ranking.cases, "case"),
            ranking.places.len()
        );
        if !unranked.is_empty() {
            sentences.push(format!("{scope} Not ranked, for lack of some: {unranked}."));
        } else if (0..runs.len()).any(|index| cases(index) > ranking.cases) {
            sentences.push(scope);
        }
        sentences
    }

    fn leader(&self, ranking: &Ranking) -> String {
        let Ranking { places, lead, differing, .. } = ranking;
        let [first, second] = [0, 1].map(|at| self.called(places[at].index));
        if places[0].accepted == 0 {
            return "No run leads: none has an accepted case.".to_owned();
        } else if places[0].score == 0.0 {
            return "No run leads: none scores above 0.".to_owned();
        } else if places[1].rank == 1 {
            let leaders = places.iter().filter(|place| place.rank == 1);
            let leaders = listed(leaders.map(|place| self.called(place.index)));
            return format!("Tied for the lead: {leaders}.");
        } else if *lead == 0.0 {
            return format!("{first} has the same score as {second}, and fails fewer cases.");
        }
        let unit = Unit::of(self.report.problem, ranking.cases);
        let edge = match unit {
            Unit::Points if *lead < 1.0 => "less than 1".to_owned(),
            Unit::Points => unit.amount(*lead),
            Unit::Files(_) => counted(places[0].accepted - places[1].accepted, "file"),
        };
        let doubt = match ranking.lead_interval.filter(|_| *differing >= FEWEST_DIFFERING) {
            Some(ends) => format!(
                " (95%: {}), which {} chance",
                unit.interval(ends),
                if ranking.may_be_chance { "may be" } else { "is unlikely to be" }
            ),
            None => {
                format!(
                    ", which may be chance: they differ on only {}",
                    counted(*differing, "case")
                )
            }
        };
        format!("{first} leads {second} by {edge}{doubt}.")
    }
}
