//! The page's files, built into the binary as they are.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

macro_rules! file {
    ($name:literal, $media_type:expr) => {
        (concat!("/", $name), $media_type, include_str!(concat!("../../console/page/", $name)))
    };
}

const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: [(&str, &str, &str); 11] = [
    ("/", "text/html; charset=utf-8", include_str!("../../console/page/index.html")),
    file!("icon.svg", "image/svg+xml"),
    file!("console.css", "text/css; charset=utf-8"),
    file!("activity.js", SCRIPT),
    file!("api.js", SCRIPT),
    file!("approvals.js", SCRIPT),
    file!("dom.js", SCRIPT),
    file!("main.js", SCRIPT),
    file!("tabs.js", SCRIPT),
    file!("terms.js", SCRIPT),
    file!("tokens.js", SCRIPT),
];

pub(super) fn routes() -> Router {
    FILES.into_iter().fold(Router::new(), |routes, (path, media_type, text)| {
        routes.route(path, get(([(CONTENT_TYPE, media_type)], text)))
    })
}
