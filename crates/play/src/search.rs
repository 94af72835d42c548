//! A solve that is worth watching.
//!
//! A long solve has little to show until its main anneal has cooled. So previews come first:
//! short solves of doubling length. The long one does not start from them, and so is not led astray.

use std::iter;
use std::time::{Duration, Instant};

use bivalent_knights::{Options, Progress, solve};
use bivalent_rules::knights::{Board, Placement};
use serde_json::{Value, json};
use tokio::sync::mpsc::Sender;

use crate::position::Position;

const FIRST_PREVIEW: Duration = Duration::from_millis(10);
const LONGEST_PREVIEW: Duration = Duration::from_secs(2);
/// The previews together take at most one part in this many of the time.
const PREVIEW_PARTS: u32 = 7;

/// The best of all the rounds so far.
struct Best<'a> {
    board: &'a Board,
    began: Instant,
    knights: usize,
    bound: usize,
    placement: Option<Placement>,
    /// Whether the page lacks `placement`.
    is_new: bool,
}

impl Best<'_> {
    fn offer(&mut self, knights: usize, bound: usize, placement: impl FnOnce() -> Placement) {
        self.bound = self.bound.min(bound);
        if knights > self.knights || self.placement.is_none() {
            (self.knights, self.placement, self.is_new) = (knights, Some(placement()), true);
        }
    }

    fn event(&mut self, last: bool) -> Value {
        let Self { knights, bound, .. } = *self;
        let placement = self.placement.as_ref().filter(|_| self.is_new || last).cloned();
        let view =
            placement.map(|placement| Position { board: self.board.clone(), placement }.view());
        self.is_new = false;
        let seconds = self.began.elapsed().as_secs_f64();
        json!({ "seconds": seconds, "knights": knights, "bound": bound, "view": view, "last": last })
    }
}

/// Sends `page` what progress it has room for, and returns the last event.
pub fn search(
    Position { board, placement }: Position,
    time: Duration,
    rng: u64,
    stop: &(dyn Fn() -> bool + Sync),
    page: &Sender<Value>,
) -> Value {
    let began = Instant::now();
    let start = (placement.knight_count() > 0).then_some(placement);
    let mut best = Best {
        board: &board,
        began,
        knights: 0,
        bound: usize::MAX,
        placement: None,
        is_new: false,
    };
    let longest = (time / PREVIEW_PARTS / 2).min(LONGEST_PREVIEW);
    let previews = iter::successors(Some(FIRST_PREVIEW), |&length| Some(2 * length))
        .take_while(|&length| start.is_none() && length <= longest);
    for length in previews.chain([time]) {
        let report = |progress: &Progress<'_>| {
            best.offer(progress.knights, progress.bound, || progress.placement());
            if let Ok(room) = page.try_reserve() {
                room.send(best.event(false));
            }
        };
        let length = length.min(time.saturating_sub(began.elapsed()));
        let mut options = Options::new().time(length).rng(rng).stop_when(stop).on_progress(report);
        if let Some(start) = &start {
            options = options.start(start.clone());
        }
        let solution = solve(&board, options).expect("a position's sizes agree");
        best.offer(solution.knights, solution.bound, || solution.placement);
        if stop() || best.knights == best.bound || began.elapsed() >= time {
            break;
        }
    }
    best.event(true)
}
