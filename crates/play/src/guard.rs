//! Keeps others out: any user of the machine, and any page in the user's browser, can send requests
//! to a loopback port.

use std::fmt::{self, Display};
use std::io;

use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::assets;

const NO_TOKEN: &str = "this address lacks the token of the server that is running now: open the one that its command printed";

/// A secret in the query of each request. A cookie would also go to other users' ports.
#[derive(Clone, Copy)]
pub struct Token(u128);

impl Token {
    pub fn new() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)?;
        Ok(Self(u128::from_le_bytes(bytes)))
    }

    /// Comparing two numbers takes as long however many of their digits agree.
    fn is_in(self, query: &str) -> bool {
        let given = query.split('&').find_map(|pair| pair.strip_prefix("token="));
        given.is_some_and(|given| u128::from_str_radix(given, 16) == Ok(self.0))
    }
}

impl Display for Token {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "token={:032x}", self.0)
    }
}

pub async fn admit(State(token): State<Token>, request: Request, next: Next) -> Response {
    if !is_own(request.headers()) {
        return (StatusCode::FORBIDDEN, "only this server's own page may use it").into_response();
    }
    let address = request.uri();
    if !assets::is_public(address.path()) && !token.is_in(address.query().unwrap_or_default()) {
        return (StatusCode::FORBIDDEN, NO_TOKEN).into_response();
    }
    let headers = [
        (CONTENT_SECURITY_POLICY, "default-src 'self'; frame-ancestors 'none'; base-uri 'none'"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // Another version may have the same port tomorrow.
        (CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}

/// The host's name is what a rebound domain cannot fake. Its port is free, since `ssh -L` may change it.
fn is_own(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(HOST).and_then(|host| host.to_str().ok()) else { return false };
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let origin = format!("http://{host}");
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        && port.parse::<u16>().is_ok()
        && headers.get_all(ORIGIN).iter().all(|given| *given == origin)
}
