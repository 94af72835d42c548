//! Solves, each on its own thread, told to the page as lines of JSON.
//!
//! A solve ends when its time is up, when it is told to stop, or when nobody reads its lines.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use futures_util::stream;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::position::{Refusal, Texts, refuse};
use crate::search::search;
use crate::{MAX_SECONDS, MAX_SOLVES};

/// Progress that a slow page has not read is dropped past this many lines.
const BACKLOG: usize = 2;

#[derive(Clone, Default)]
pub struct Solves(Arc<Mutex<Seats>>);

#[derive(Default)]
struct Seats {
    started: u64,
    /// Whether each running solve has been told to stop.
    running: HashMap<u64, bool>,
}

/// The right to run one solve, given up on drop.
struct Seat {
    solves: Solves,
    id: u64,
}

impl Solves {
    fn with<T>(&self, action: impl FnOnce(&mut Seats) -> T) -> T {
        action(&mut self.0.lock().expect("nothing panics under this lock"))
    }

    fn seat(&self) -> Option<Seat> {
        self.with(|seats| {
            (seats.running.len() < MAX_SOLVES).then(|| {
                seats.started += 1;
                seats.running.insert(seats.started, false);
                Seat { solves: self.clone(), id: seats.started }
            })
        })
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.solves.with(|seats| seats.running.remove(&self.id));
    }
}

#[derive(Deserialize)]
pub struct Order {
    /// The solve starts from the placement, if it has knights.
    #[serde(flatten)]
    texts: Texts,
    seconds: f64,
}

pub async fn solve(
    State(solves): State<Solves>,
    Json(order): Json<Order>,
) -> Result<Body, Refusal> {
    if !(order.seconds > 0.0 && order.seconds <= MAX_SECONDS) {
        return Err(refuse(format!("a solve takes more than 0 and at most {MAX_SECONDS} seconds")));
    }
    let position = order.texts.read()?;
    let seat = solves.seat().ok_or_else(|| {
        let reason = format!("{MAX_SOLVES} solves are running, the limit: stop one first");
        (StatusCode::TOO_MANY_REQUESTS, reason)
    })?;
    let (page, mut events) = mpsc::channel(BACKLOG);
    thread::spawn(move || {
        let _ = page.try_send(json!({ "id": seat.id }));
        let stop = || page.is_closed() || seat.solves.with(|seats| seats.running[&seat.id]);
        // The seat's number seeds the search, so that a second press does not repeat the first.
        let last = search(position, Duration::from_secs_f64(order.seconds), seat.id, &stop, &page);
        // A page that never reads must not keep the seat.
        drop(seat);
        let _ = page.blocking_send(last);
    });
    let line = |event: Value| Ok::<_, Infallible>(format!("{event}\n"));
    let lines = stream::poll_fn(move |task| events.poll_recv(task).map(|event| event.map(line)));
    Ok(Body::from_stream(lines))
}

#[derive(Deserialize)]
pub struct Name {
    id: u64,
}

/// Stopping a solve that has just ended is no error.
pub async fn stop(State(solves): State<Solves>, Json(Name { id }): Json<Name>) {
    solves.with(|seats| seats.running.get_mut(&id).map(|stopped| *stopped = true));
}
