//! The ranking in words: who leads, on which cases, and whether that may be chance.

use bivalent_files::listed;

use super::history::sources;
use super::numbers::{Unit, counted};
use super::presentation::Presentation;
use super::table::{Field, words};
use crate::figures::{FEWEST_DIFFERING, Ranking};

impl Presentation<'_, '_> {
    /// A sentence each.
    pub fn lead(&self) -> Vec<String> {
        let runs = &self.report.runs;
        let Some(ranking) = &self.report.ranking else {
            let why = "No ranking: no finished run has a scored case.".to_owned();
            return Vec::from_iter((runs.len() > 1).then_some(why));
        };
        let cases = |index: usize| runs[index].tally.cases;
        let unranked = (0..runs.len()).filter(|&index| self.is_unranked(index));
        let unranked =
            listed(unranked.map(|index| {
                format!("{} ({})", self.called(index), counted(cases(index), "case"))
            }));
        let mut sentences = vec![self.leader(ranking)];
        let (set, full) = (counted(ranking.cases, "case"), ranking.places.len());
        let is_partial =
            !unranked.is_empty() || (0..runs.len()).any(|it| cases(it) > ranking.cases);
        if full > 1 && is_partial {
            sentences.push(format!("The ranks rest on the {set} that {full} runs share."));
        }
        if !unranked.is_empty() {
            sentences.push(format!("Not ranked, as short of the full {set}: {unranked}."));
        }
        sentences
    }

    /// The note and the code of the run that leads, or of the newest of those that tie.
    pub fn leaders_work(&self) -> Vec<Field> {
        let places = self.places.iter().flatten().filter(|it| it.rank == 1 && it.accepted > 0);
        let Some(place) = places.min_by_key(|place| self.report.runs[place.index].run.age) else {
            return Vec::new();
        };
        let (run, name) = (&self.report.runs[place.index], self.called(place.index));
        let note = run.note.map(|note| words(&format!("Note on {name}"), note));
        let code = Field { heading: format!("Code of {name}"), ..sources(run) };
        note.into_iter().chain(code.text.is_some().then_some(code)).collect()
    }

    fn leader(&self, ranking: &Ranking) -> String {
        let Ranking { places, lead, differing, .. } = ranking;
        let Some(lead) = lead else {
            return format!("{} is the only full run.", self.called(places[0].index));
        };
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
