//! Reading versions 1 to 3 of the run file, which did not say how a run was checked.

use crate::run::{Direction, Header, Judged, Scoring, Way};
use crate::secrets::Secrets;

/// The doubts of those versions that are none today.
const SETTLED_DOUBTS: [&str; 3] = ["the score may not be", "nothing checked the", "said \"ok "];

pub fn migrate(header: &mut Header, results: &mut [Judged]) {
    let setup = &mut header.setup;
    if setup.problem.to_string() == "custom" {
        setup.scoring.check = Some(way(&setup.scoring, results));
    }
    let secrets = Secrets::of(&setup.command, &setup.each, &setup.scoring, &setup.launch);
    *header = secrets.marked(header.clone());
    for result in results {
        let is_open = |doubt: &mut String| !SETTLED_DOUBTS.iter().any(|it| doubt.contains(it));
        if let Some(doubt) = result.remark.take_if(is_open) {
            result.withdraw(doubt);
        }
        secrets.clear(result);
    }
}

/// What the scores rest on.
fn way(scoring: &Scoring, results: &[Judged]) -> Way {
    let has_answers =
        scoring.reference.is_some() || results.iter().any(|it| it.answer_sha1.is_some());
    let has_scores = scoring.direction == Direction::Minimize
        || scoring.score_pattern.is_some()
        || results.iter().any(|result| result.is_accepted() && result.score != 1.0);
    if scoring.checker.is_some() || scoring.interactor.is_some() {
        Way::Tool
    } else if has_scores || !has_answers && !results.is_empty() {
        Way::OwnScore
    } else {
        Way::Answers
    }
}
