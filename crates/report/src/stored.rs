//! All that the report takes from the judge: what a run file holds, and the records.

pub use bivalent_judge::provenance::Date;
pub use bivalent_judge::records::{Record, Records};
pub use bivalent_judge::repeat::{command as repeat_command, filled_command, quoted};
pub use bivalent_judge::run::{
    CaseName, Datum, Direction, Header, Judged, Problem, Setup, Shape, Verdict, whole_if_possible,
    withdraw_unscored,
};
pub use bivalent_judge::run_file::{Part, read};
pub use bivalent_judge::{WORST_BOARDS, share_of_record};

/// What two runs must share for their scores to be compared.
#[derive(Clone, PartialEq)]
pub struct Goal {
    pub problem: Problem,
    pub direction: Direction,
    pub scorer: Vec<String>,
}

impl Goal {
    pub fn of(Header { setup, .. }: &Header) -> Self {
        Self { problem: setup.problem, direction: setup.scoring.direction, scorer: setup.scorer() }
    }
}
