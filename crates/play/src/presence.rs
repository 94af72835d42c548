//! Knows whether a page is open, so that the tester can end when the last one closes.

use std::convert::Infallible;
use std::future;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{StreamExt, stream};
use tokio::sync::watch;
use tokio::time::timeout;

/// How soon after a page goes its reload may begin.
const RELOAD_TIME: Duration = Duration::from_secs(1);
/// How long a page may take to load on a busy machine.
const LOAD_TIME: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub struct Pages(watch::Sender<Census>);

#[derive(Clone, Copy, Default)]
struct Census {
    open: usize,
    is_loading: bool,
}

impl Pages {
    /// Waits until a page has come, and none is open or on its way.
    pub async fn all_closed(&self) {
        let mut census = self.0.subscribe();
        let _ = census.wait_for(|census| census.open > 0 || census.is_loading).await;
        loop {
            let Census { open, is_loading } = *census.borrow_and_update();
            let patience = if is_loading { LOAD_TIME } else { RELOAD_TIME };
            if timeout(patience, census.changed()).await.is_err() && open == 0 {
                return;
            }
        }
    }
}

pub async fn expect(State(pages): State<Pages>, request: Request) -> Request {
    if request.uri().path() == "/" {
        pages.0.send_modify(|census| census.is_loading = true);
    }
    request
}

struct OpenPage(Pages);

impl Drop for OpenPage {
    fn drop(&mut self) {
        self.0.0.send_modify(|census| census.open -= 1);
    }
}

/// A response that never ends: it is dropped when its page goes.
pub fn stay(pages: Pages) -> impl IntoResponse {
    pages.0.send_modify(|census| *census = Census { open: census.open + 1, is_loading: false });
    let page = OpenPage(pages);
    let silence = stream::once(async move {
        let _page = page;
        future::pending::<Result<Event, Infallible>>().await
    });
    // Firefox calls a stream open only once some of its body has come.
    let greeting = stream::iter([Ok(Event::default().comment("hello"))]);
    Sse::new(greeting.chain(silence)).keep_alive(KeepAlive::new())
}
