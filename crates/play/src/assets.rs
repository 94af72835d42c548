//! The page's files, embedded in the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const STYLE: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! asset {
    ($name:literal, $kind:expr) => {
        (concat!("/", $name), $kind, include_str!(concat!("../page/", $name)))
    };
}

const ASSETS: &[(&str, &str, &str)] = &[
    ("/", "text/html; charset=utf-8", include_str!("../page/index.html")),
    asset!("panel.css", STYLE),
    asset!("style.css", STYLE),
    asset!("icon.svg", "image/svg+xml"),
    asset!("api.js", SCRIPT),
    asset!("best.js", SCRIPT),
    asset!("camera.js", SCRIPT),
    asset!("controls.js", SCRIPT),
    asset!("curve.js", SCRIPT),
    asset!("dom.js", SCRIPT),
    asset!("files.js", SCRIPT),
    asset!("game.js", SCRIPT),
    asset!("look.js", SCRIPT),
    asset!("main.js", SCRIPT),
    asset!("painter.js", SCRIPT),
    asset!("panel.js", SCRIPT),
    asset!("shelf.js", SCRIPT),
    asset!("solver.js", SCRIPT),
    asset!("stage.js", SCRIPT),
    asset!("steps.js", SCRIPT),
    asset!("storage.js", SCRIPT),
    asset!("tester.js", SCRIPT),
];

/// Whether a path is of a script, a style or the icon, which the page loads without its token.
pub fn is_public(path: &str) -> bool {
    path != "/" && ASSETS.iter().any(|asset| asset.0 == path)
}

pub fn routes() -> Router {
    ASSETS.iter().fold(Router::new(), |router, &(path, kind, text)| {
        router.route(path, get(move || async move { ([(CONTENT_TYPE, kind)], text) }))
    })
}
