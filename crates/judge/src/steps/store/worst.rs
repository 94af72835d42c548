//! Which knights answers a run file holds. All would make it ten times as large.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use crate::records::Records;
use crate::run::{CaseName, Judged};
use crate::support::locked;

/// How many of each program's worst boards can be shown.
pub const WORST_BOARDS: usize = 4;

static RECORDS: LazyLock<Records> = LazyLock::new(Records::built_in);

/// How near a result came to its seed's record, if there is one. A failure is below any other.
pub fn share_of_record(result: &Judged, records: &Records) -> Option<f64> {
    let CaseName::Seed(seed) = result.case else { return None };
    let record = f64::from(records.get(seed)?.knights);
    Some(if result.is_accepted() { result.score / record } else { -1.0 })
}

/// Each program's lowest shares of a record so far, the lowest first.
#[derive(Default)]
pub struct Worst(Mutex<HashMap<Option<String>, Vec<f64>>>);

impl Worst {
    /// Leaves a result its placement only if that is among the worst so far. So the worst of all
    /// are stored whenever the run ends, with few others.
    pub fn sift(&self, result: &mut Judged) {
        let placement = std::mem::take(&mut result.placement);
        let share = (!placement.is_empty()).then(|| share_of_record(result, &RECORDS));
        let Some(share) = share.flatten() else { return };
        let mut programs = locked(&self.0);
        let lowest = programs.entry(result.program.clone()).or_default();
        let place = lowest.partition_point(|&other| other <= share);
        if share < 1.0 && place < WORST_BOARDS {
            lowest.insert(place, share);
            result.placement = placement;
        }
    }
}
