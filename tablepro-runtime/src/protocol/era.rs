//! Decides whether a request is stateless or belongs to a session, and makes the checks that its era asks for.

use std::sync::Arc;

use super::envelope::{Envelope, Member, is_identifier};
use super::error::RpcError;
use super::{Headers, Revision, Session, Verdict};
use crate::context::Request;
use crate::{Client, LogLevel};

/// Gives the revision that the request is served under.
pub(super) fn admit(
    session: &Session,
    method: &str,
    envelope: &Envelope<'_>,
    headers: Option<Headers<'_>>,
) -> Result<Revision, RpcError> {
    let header = headers.and_then(|headers| headers.version);
    let header_revision = header.and_then(Revision::parse).filter(|revision| !revision.is_stateless());
    let header_is_stateless = header.is_some() && header_revision.is_none() && method != "initialize";
    if envelope.get(Member::Version).is_some() || method == "server/discover" || header_is_stateless {
        return admit_stateless(method, envelope, headers);
    }
    let revision = session.revision();
    if matches!(method, "initialize" | "ping") {
        return Ok(revision.unwrap_or_default());
    }
    let not_initialized = || RpcError::invalid_request("Session not initialized");
    let revision = revision.ok_or_else(not_initialized)?;
    if session.service().settings().strict_handshake && !session.is_confirmed() {
        return Err(not_initialized().with_verdict(Verdict::Served));
    }
    Ok(revision)
}

fn admit_stateless(method: &str, envelope: &Envelope<'_>, headers: Option<Headers<'_>>) -> Result<Revision, RpcError> {
    let missing = |key: &str| {
        RpcError::invalid_params(format_args!("`_meta` needs `io.modelcontextprotocol/{key}`"))
            .with_verdict(Verdict::BadRequest)
    };
    let version = envelope.text(Member::Version).ok_or_else(|| missing("protocolVersion"))?;
    if !envelope.get(Member::ClientCapabilities).is_some_and(|json| json.starts_with('{')) {
        return Err(missing("clientCapabilities"));
    }
    if let Some(headers) = headers {
        if headers.version != Some(&version) {
            return Err(RpcError::header_mismatch("MCP-Protocol-Version"));
        }
        if headers.method != Some(method) {
            return Err(RpcError::header_mismatch("Mcp-Method"));
        }
        let name = match method {
            "tools/call" | "prompts/get" => envelope.text(Member::Name),
            "resources/read" => envelope.text(Member::Uri),
            _ => None,
        };
        if name.is_some_and(|name| headers.name != Some(&name)) {
            return Err(RpcError::header_mismatch("Mcp-Name"));
        }
    }
    Revision::parse(&version).ok_or_else(|| RpcError::unsupported_version(&version))
}

/// What a function may want to know of an admitted request.
pub(super) fn request(id: &str, revision: Revision, envelope: &Envelope<'_>) -> Result<Request, RpcError> {
    let token = envelope.get(Member::ProgressToken).filter(|json| is_identifier(json));
    let capabilities = envelope.get(Member::ClientCapabilities).filter(|_| envelope.get(Member::Version).is_some());
    Ok(Request {
        id: id.to_owned(),
        revision,
        client: capabilities.map(|json| Arc::new(Client::read(envelope.get(Member::ClientInfo), Some(json)))),
        progress_token: token.and_then(|json| serde_json::from_str(json).ok()),
        log_level: envelope.get(Member::LogLevel).map(log_level).transpose()?,
        ..Request::default()
    })
}

/// Reads the JSON of a level, in any letter case.
pub(super) fn log_level(json: &str) -> Result<LogLevel, RpcError> {
    serde_json::from_str(&json.to_ascii_lowercase()).map_err(|_| {
        RpcError::invalid_params(
            "a log level is one of debug, info, notice, warning, error, critical, alert, emergency",
        )
    })
}
