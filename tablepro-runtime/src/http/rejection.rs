//! A request that is turned away before the protocol sees it: an HTTP status around a JSON-RPC error.

use std::borrow::Cow;
use std::time::Duration;

use serde_json::json;

use super::header::{HeaderValue, RETRY_AFTER, WWW_AUTHENTICATE};
use super::request::VERSION;
use super::{Body, HeaderMap, Response, StatusCode};
use crate::Revision;
use crate::protocol::INVALID_REQUEST;

/// What MCP's SDKs put in a refusal that is the transport's and not the protocol's.
const TRANSPORT_ERROR: i32 = -32000;

/// Why a request is turned away.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Rejection {
    status: StatusCode,
    code: i32,
    message: Cow<'static, str>,
    challenge: Option<Cow<'static, str>>,
    retry_after: Option<Duration>,
    omits_id: bool,
}

impl Rejection {
    /// An answer with this status, whose body is a JSON-RPC error with this code and message.
    pub fn new(status: StatusCode, rpc_code: i32, message: impl Into<Cow<'static, str>>) -> Self {
        Self { status, code: rpc_code, message: message.into(), challenge: None, retry_after: None, omits_id: false }
    }

    /// 401, for a request with no bearer token.
    pub fn missing_token() -> Self {
        Self::of(StatusCode::UNAUTHORIZED, "Unauthorized: send `Authorization: Bearer TOKEN`").challenge("Bearer")
    }

    /// 401, for a token that is unknown, expired or revoked. The client is told `reason`.
    pub fn invalid_token(reason: &str) -> Self {
        Self::of(StatusCode::UNAUTHORIZED, format!("Unauthorized: {reason}"))
            .challenge(r#"Bearer error="invalid_token""#)
    }

    /// Sets the `WWW-Authenticate` header.
    pub fn challenge(self, challenge: impl Into<Cow<'static, str>>) -> Self {
        Self { challenge: Some(challenge.into()), ..self }
    }

    /// Sets the `Retry-After` header, rounded up to whole seconds.
    pub fn retry_after(self, wait: Duration) -> Self {
        Self { retry_after: Some(wait), ..self }
    }

    pub(super) fn of(status: StatusCode, message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(status, TRANSPORT_ERROR, message)
    }

    pub(super) fn bad_request(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, INVALID_REQUEST, message)
    }

    /// 503, for a server at one of its limits.
    pub(super) fn at_limit(limit: usize, things: &str) -> Self {
        let message = format!("Service unavailable: the server is at its limit of {limit} {things}");
        Self::of(StatusCode::SERVICE_UNAVAILABLE, message).retry_after(Duration::from_secs(1))
    }

    /// From 2025-11-25 an id that is not known is left out, where JSON-RPC has `null`.
    pub(super) fn answering(self, headers: &HeaderMap) -> Self {
        let revision = headers.get(VERSION).and_then(|version| Revision::parse(version.to_str().ok()?));
        Self { omits_id: revision >= Some(Revision::November2025), ..self }
    }

    pub(super) fn into_response(self) -> Response<Body> {
        let mut error = json!({ "jsonrpc": "2.0", "error": { "code": self.code, "message": self.message } });
        if !self.omits_id {
            error["id"] = serde_json::Value::Null;
        }
        let mut response = Body::from(error.to_string()).into_json(self.status);
        // Text that is not fit for a header is left out, and cannot start another one.
        if let Some(challenge) = self.challenge.and_then(|challenge| HeaderValue::from_str(&challenge).ok()) {
            response.headers_mut().insert(WWW_AUTHENTICATE, challenge);
        }
        if let Some(wait) = self.retry_after {
            let seconds = wait.as_secs().saturating_add((wait.subsec_nanos() > 0).into());
            response.headers_mut().insert(RETRY_AFTER, seconds.into());
        }
        response
    }
}
