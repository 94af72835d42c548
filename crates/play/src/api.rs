//! The requests that are answered at once.

use axum::Json;
use axum::http::StatusCode;
use bivalent_pictures::knights::draw;
use bivalent_pictures::{Format, Style, Theme};
use bivalent_rules::knights;
use serde::Deserialize;

use crate::position::{Position, Refusal, Texts, View, refuse};

pub async fn check(Json(texts): Json<Texts>) -> Result<Json<View>, Refusal> {
    Ok(Json(texts.read()?.view()))
}

#[derive(Deserialize)]
pub struct Seed {
    /// As text, since JavaScript's numbers cannot hold every seed.
    seed: String,
}

pub async fn generate(Json(Seed { seed }): Json<Seed>) -> Result<Json<View>, Refusal> {
    let seed: i64 =
        seed.trim().parse().map_err(|_| refuse("a seed is a whole number of up to 64 bits"))?;
    let board = knights::generate(seed).map_err(refuse)?.board;
    Ok(Json(Position::new(board, None).map_err(refuse)?.view()))
}

#[derive(Deserialize)]
pub struct Order {
    #[serde(flatten)]
    texts: Texts,
    format: Format,
    theme: Theme,
    plain: bool,
}

pub async fn picture(Json(order): Json<Order>) -> Result<Vec<u8>, Refusal> {
    let Position { board, placement } = order.texts.read()?;
    let style = Style { cell: None, plain: order.plain, theme: order.theme };
    let encode = move || draw(&board, Some(&placement), style)?.encode(order.format);
    let file = tokio::task::spawn_blocking(encode).await;
    file.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?.map_err(refuse)
}
