//! JSON-RPC errors: the protocol's codes and the wording that goes with each.

use std::fmt::Display;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Revision, Verdict};
use crate::CallError;
use crate::dispatch::excerpt;

pub(crate) const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
pub(super) const INVALID_PARAMS: i32 = -32602;
pub(super) const INTERNAL_ERROR: i32 = -32603;
/// Not used under the stateless revision.
pub(super) const RESOURCE_NOT_FOUND: i32 = -32002;

#[derive(Debug, Serialize)]
pub(super) struct RpcError {
    code: i32,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Box<Value>>,
    #[serde(skip)]
    pub(super) verdict: Verdict,
}

impl RpcError {
    pub(super) fn new(code: i32, message: impl Display) -> Self {
        Self { code, message: message.to_string(), data: None, verdict: Verdict::Served }
    }

    pub(super) fn with_data(self, data: Value) -> Self {
        Self { data: Some(Box::new(data)), ..self }
    }

    pub(super) fn with_verdict(self, verdict: Verdict) -> Self {
        Self { verdict, ..self }
    }

    pub(super) fn parse(reason: impl Display) -> Self {
        Self::new(-32700, format_args!("Parse error: {reason}")).with_verdict(Verdict::BadRequest)
    }

    pub(super) fn invalid_request(reason: impl Display) -> Self {
        Self::new(INVALID_REQUEST, format_args!("Invalid request: {reason}")).with_verdict(Verdict::BadRequest)
    }

    pub(super) fn method_not_found(method: &str, revision: Revision) -> Self {
        // In a session, HTTP's 404 would say that the session is gone.
        let verdict = if revision.is_stateless() { Verdict::UnknownMethod } else { Verdict::Served };
        Self::new(METHOD_NOT_FOUND, format_args!("Method not found: {}", excerpt(method))).with_verdict(verdict)
    }

    pub(super) fn invalid_params(reason: impl Display) -> Self {
        Self::new(INVALID_PARAMS, format_args!("Invalid params: {reason}"))
    }

    pub(super) fn header_mismatch(header: &str) -> Self {
        Self::new(-32020, format_args!("Header mismatch: `{header}` is missing, or differs from the body"))
            .with_verdict(Verdict::BadRequest)
    }

    pub(super) fn missing_capability(message: &str, required: &Value) -> Self {
        Self::new(-32021, message)
            .with_data(json!({ "requiredCapabilities": required }))
            .with_verdict(Verdict::BadRequest)
    }

    pub(super) fn unsupported_version(requested: &str) -> Self {
        let data = json!({ "supported": Revision::ALL.map(Revision::as_str), "requested": excerpt(requested) });
        Self::new(-32022, "Unsupported protocol version").with_data(data).with_verdict(Verdict::BadRequest)
    }
}

/// A failure outside any function, which has no result to travel in.
impl From<CallError> for RpcError {
    fn from(error: CallError) -> Self {
        Self::new(INTERNAL_ERROR, error.message())
    }
}
