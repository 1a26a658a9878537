//! Keeps the console to its user.
//!
//! Its secret is made for each run, is in no file, and travels in a header: there is no cookie for another site to
//! ride on. No MCP token is accepted in its place.

use std::sync::{Arc, Mutex};

use axum::Json;
use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::api::{Answer, Failure};
use crate::secret;
use crate::threads::lock;

/// Trusted Types make the browser itself refuse any string that is set as markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

pub(super) struct Keys {
    pub secret: String,
    ticket: Mutex<Option<String>>,
}

impl Keys {
    pub fn new() -> Self {
        Self { secret: secret::generate(), ticket: Mutex::default() }
    }

    /// A stand-in for the secret that works once. A browser's command line is visible to other users of the machine.
    pub fn issue_ticket(&self) -> String {
        lock(&self.ticket).insert(secret::generate()).clone()
    }
}

pub(super) async fn redeem_ticket(State(keys): State<Arc<Keys>>, headers: HeaderMap) -> Answer {
    lock(&keys.ticket).take_if(|ticket| secret::is_borne(&headers, ticket)).ok_or_else(locked_out)?;
    Ok(Json(json!({ "secret": keys.secret })))
}

pub(super) async fn require_secret(State(keys): State<Arc<Keys>>, request: Request, next: Next) -> Response {
    if secret::is_borne(request.headers(), &keys.secret) {
        next.run(request).await
    } else {
        locked_out().into_response()
    }
}

fn locked_out() -> Failure {
    Failure(StatusCode::UNAUTHORIZED, "Open the address that `tablepro-mcp console` printed.".into())
}

/// Refuses other hosts and other origins, and tells the browser to trust nothing but the page's own files.
pub(super) async fn keep_to_this_machine(request: Request, next: Next) -> Response {
    let sent = request.headers();
    let header = |name| sent.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = header(HOST).unwrap_or_default();
    // Any port, since SSH may forward another.
    let is_local =
        host.parse::<Authority>().is_ok_and(|host| matches!(host.host(), "127.0.0.1" | "localhost" | "[::1]"));
    if !is_local || header(ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Failure(StatusCode::FORBIDDEN, "The console answers only its own page.".into()).into_response();
    }
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (CACHE_CONTROL, "no-store"),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, next.run(request).await).into_response()
}
