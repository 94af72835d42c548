//! The server's routes, and its life: it may end when the page is closed, or on Ready.

use std::future;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, State};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router, middleware};
use bivalent_pictures::Theme;
use bivalent_pictures::knights::Art;
use bivalent_rules::knights::{Board, Placement};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::sleep;

use crate::guard::Token;
use crate::position::{Position, Refusal, Texts, refuse};
use crate::presence::{self, Pages};
use crate::session::{Purpose, Session};
use crate::{MAX_REQUEST_BYTES, api, assets, guard, solving};

/// How long the last responses may take to leave.
const FAREWELL_TIME: Duration = Duration::from_secs(1);
const PICTURES_AT_ONCE: usize = 2;

/// Why the page cannot be shown.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// The board is too large, or the placement is of another size.
    #[error("{0}")]
    Position(String),
    /// The port is taken or forbidden.
    #[error("cannot listen on port {0}")]
    Port(u16, #[source] io::Error),
    /// The system has no random numbers.
    #[error("cannot make a token")]
    Token(#[source] io::Error),
}

/// A server that holds its port, and has not yet begun to answer.
pub struct Server {
    listener: TcpListener,
    port: u16,
    shared: Arc<Shared>,
}

struct Shared {
    token: Token,
    purpose: Purpose,
    board: Board,
    opening: Value,
    pages: Pages,
    answer: watch::Sender<Option<Placement>>,
}

impl Server {
    /// Takes a port on 127.0.0.1, or else the first of the spare ones that is free. Port 0 is any.
    pub fn bind(port: u16, spare_ports: &[u16], session: Session) -> Result<Self, StartError> {
        let Session { purpose, board, seed, placement, submission, cell, plain } = session;
        let token = Token::new().map_err(StartError::Token)?;
        let position = Position::new(board, placement).map_err(StartError::Position)?;
        let art =
            |theme| json!({ "shapes": Art::new(theme, false), "plain": Art::new(theme, true) });
        let opening = json!({
            "purpose": purpose,
            "submission": submission,
            "view": position.view(),
            "seed": seed.map(|seed| seed.to_string()),
            "cell": cell,
            "plain": plain,
            "art": { "light": art(Theme::Light), "dark": art(Theme::Dark) },
        });
        let (pages, answer) = Default::default();
        let shared =
            Arc::new(Shared { token, purpose, board: position.board, opening, pages, answer });
        let refused = |error| StartError::Port(port, error);
        let ports = [port].into_iter().chain(spare_ports.iter().copied());
        let addresses = Vec::from_iter(ports.map(|port| (Ipv4Addr::LOCALHOST, port).into()));
        let listener = TcpListener::bind(&addresses[..]).map_err(refused)?;
        let port = listener.local_addr().map_err(refused)?.port();
        Ok(Self { listener, port, shared })
    }

    /// The port that it took.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The page's address. It holds a secret, without which the server answers nobody.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?{}", self.port, self.shared.token)
    }

    /// Serves until the purpose is met. For [`Purpose::Answer`] it returns the user's placement.
    pub fn run(self) -> io::Result<Option<Placement>> {
        let Self { listener, shared, .. } = self;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(PICTURES_AT_ONCE)
            .build()?;
        listener.set_nonblocking(true)?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|socket| {
                // Progress lines are small, and should not wait for each other.
                let _ = socket.set_nodelay(true);
            });
            let serving = axum::serve(listener, routes(shared.clone()))
                .with_graceful_shutdown(end(shared.clone()));
            let overdue = async {
                end(shared.clone()).await;
                sleep(FAREWELL_TIME).await;
            };
            tokio::select! {
                served = serving => served,
                () = overdue => Ok(()),
            }
        })?;
        Ok(shared.answer.send_replace(None))
    }
}

fn routes(shared: Arc<Shared>) -> Router {
    let solves = Router::new()
        .route("/api/solve", post(solving::solve))
        .route("/api/stop", post(solving::stop))
        .with_state(solving::Solves::default());
    let (pages, token) = (shared.pages.clone(), shared.token);
    Router::new()
        .route("/api/opening", get(opening))
        .route("/api/ready", post(ready))
        .route("/api/presence", get(stay))
        .route("/api/check", post(api::check))
        .route("/api/generate", post(api::generate))
        .route("/api/picture", post(api::picture))
        .with_state(shared)
        .merge(solves)
        .merge(assets::routes())
        .layer(middleware::map_request_with_state(pages, presence::expect))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(token, guard::admit))
}

async fn end(shared: Arc<Shared>) {
    match shared.purpose {
        Purpose::Play => future::pending().await,
        Purpose::Answer => _ = shared.answer.subscribe().wait_for(Option::is_some).await,
        Purpose::Look => shared.pages.all_closed().await,
    }
}

async fn opening(State(shared): State<Arc<Shared>>) -> Json<Value> {
    Json(shared.opening.clone())
}

async fn stay(State(shared): State<Arc<Shared>>) -> impl IntoResponse {
    presence::stay(shared.pages.clone())
}

async fn ready(State(shared): State<Arc<Shared>>, Json(texts): Json<Texts>) -> Result<(), Refusal> {
    let Position { board, placement } = texts.read()?;
    if shared.purpose != Purpose::Answer || board != shared.board {
        return Err(refuse("no tester is waiting for this board"));
    }
    shared.answer.send_replace(Some(placement));
    Ok(())
}
