//! A response, and its writing as one line of JSON.
//!
//! A tool's result is written by hand, around JSON that was serialized once, because that is the hot path.

use std::sync::Arc;

use json_escape_simd::escape_into;
use serde::Serialize;
use serde_json::{Value, json};

use super::Revision;
use super::error::RpcError;
use super::quote::quote_into;
use crate::notice::{NOTICES_KEY, sentences};
use crate::{Invocation, Reply, Service};

/// The `_meta` key of an error's code.
pub(crate) const ERROR_KEY: &str = "dev.tablepro/error";
const TEXT_BLOCK: &str = r#"{"type":"text","text":"#;
const SERVER_KEY: &str = "io.modelcontextprotocol/serverInfo";

/// What a response says of its request, for a transport that has status codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// A result, or an error of the method's own (HTTP: 200).
    Served,
    /// The message is unreadable, or breaks a rule of its revision (400).
    BadRequest,
    /// The caller lacks this scope (403).
    Forbidden(&'static str),
    /// A stateless request names a method that is not served (404).
    UnknownMethod,
}

pub(crate) struct Response {
    /// The id as JSON, or nothing where the revision leaves an unreadable id out.
    id: Option<String>,
    body: Body,
}

pub(super) enum Body {
    /// A whole result. Listings share theirs.
    Json(Arc<str>),
    Tool {
        invocation: Invocation,
        service: Service,
        revision: Revision,
        verdict: Verdict,
    },
    Error(RpcError),
    Batch(Vec<Response>),
}

/// How long a stateless client may keep a result.
#[derive(Clone, Copy)]
pub(super) enum Freshness {
    /// The method's results are never kept.
    Uncached,
    /// It depends on the moment, or on the caller.
    Live,
    /// It changes only with a new build of the server.
    Fixed,
}

impl Response {
    pub(super) fn new(id: &str, body: Body) -> Self {
        Self { id: Some(id.to_owned()), body }
    }

    /// `revision` decides only how an unreadable id is written.
    pub(super) fn error(id: Option<String>, revision: Option<Revision>, error: RpcError) -> Self {
        let id = id.or_else(|| (revision < Some(Revision::November2025)).then(|| "null".to_owned()));
        Self { id, body: Body::Error(error) }
    }

    pub(super) fn batch(responses: Vec<Self>) -> Option<Self> {
        (!responses.is_empty()).then_some(Self { id: None, body: Body::Batch(responses) })
    }

    #[cfg_attr(not(feature = "http"), expect(dead_code, reason = "only HTTP has status codes"))]
    pub(crate) fn verdict(&self) -> Verdict {
        match &self.body {
            Body::Error(error) => error.verdict,
            Body::Tool { verdict, .. } => *verdict,
            Body::Json(_) | Body::Batch(_) => Verdict::Served,
        }
    }

    /// Appends it to `out`, with no line break in or after it.
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        let open = |out: &mut Vec<u8>, member: &str| {
            put(out, r#"{"jsonrpc":"2.0","#);
            if let Some(id) = &self.id {
                put(out, r#""id":"#);
                put(out, id);
                out.push(b',');
            }
            put(out, member);
        };
        match self.body {
            Body::Json(result) => {
                open(out, r#""result":"#);
                put(out, &result);
            }
            Body::Tool { invocation, service, revision, .. } => {
                open(out, r#""result":"#);
                write_tool_result(out, invocation, &service, revision);
            }
            Body::Error(error) => {
                open(out, r#""error":"#);
                put_json(out, &error);
            }
            Body::Batch(responses) => {
                out.push(b'[');
                for response in responses {
                    separate(out);
                    response.write(out);
                }
                return out.push(b']');
            }
        }
        out.push(b'}');
    }
}

/// Adds to a result what every stateless one carries.
pub(super) fn complete(mut result: Value, service: &Service, revision: Revision, freshness: Freshness) -> Value {
    if revision.is_stateless() {
        if result.get("resultType").is_none() {
            result["resultType"] = "complete".into();
        }
        result["_meta"][SERVER_KEY] = json!(service.settings().info);
        let seconds = match freshness {
            Freshness::Uncached => return result,
            Freshness::Live => 0,
            Freshness::Fixed => 60,
        };
        // Even a fixed list may be behind authentication, which a shared cache would undo.
        (result["ttlMs"], result["cacheScope"]) = ((seconds * 1000).into(), "private".into());
    }
    result
}

impl Body {
    /// A result that is no tool's, completed for its revision.
    pub(super) fn of(result: Value, service: &Service, revision: Revision, freshness: Freshness) -> Self {
        Self::Json(complete(result, service, revision, freshness).to_string().into())
    }
}

fn write_tool_result(out: &mut Vec<u8>, mut invocation: Invocation, service: &Service, revision: Revision) {
    put(out, r#"{"content":["#);
    match &mut invocation.outcome {
        Ok(Reply::Nothing) => {}
        Ok(Reply::Json(json)) => {
            put(out, TEXT_BLOCK);
            quote_into(json, out);
            out.push(b'}');
        }
        Ok(Reply::Text(text)) => put_text_block(out, text),
        Ok(Reply::Content(blocks)) => blocks.drain(..).for_each(|block| put_element(out, &block.into_block(revision))),
        Ok(Reply::Messages(messages)) => {
            messages.drain(..).for_each(|message| put_element(out, &message.content.into_block(revision)));
        }
        Err(error) => put_text_block(out, &error.to_string()),
    }
    if !invocation.notices.is_empty() {
        put_text_block(out, &sentences(&invocation.notices));
    }
    out.push(b']');
    match &invocation.outcome {
        Ok(Reply::Json(json)) if revision >= Revision::June2025 => {
            put(out, r#","structuredContent":"#);
            put(out, json.as_str());
        }
        Ok(_) => {}
        Err(_) => put(out, r#","isError":true"#),
    }
    if revision.is_stateless() {
        put(out, r#","resultType":"complete""#);
    }

    let mut opening = r#","_meta":{"#;
    let mut key = |out: &mut Vec<u8>, key: &str| {
        put(out, std::mem::replace(&mut opening, ","));
        escape_into(key, out);
        out.push(b':');
    };
    if let Err(error) = &invocation.outcome {
        key(out, ERROR_KEY);
        put_json(out, &json!({ "code": error.code() }));
    }
    invocation.notices.append(&mut invocation.output_notices);
    if !invocation.notices.is_empty() {
        key(out, NOTICES_KEY);
        put_json(out, &invocation.notices);
    }
    if revision.is_stateless() {
        key(out, SERVER_KEY);
        put_json(out, &service.settings().info);
    }
    put(out, if opening == "," { "}}" } else { "}" });
}

fn put_text_block(out: &mut Vec<u8>, text: &str) {
    separate(out);
    put(out, TEXT_BLOCK);
    escape_into(text, out);
    out.push(b'}');
}

fn put_element(out: &mut Vec<u8>, element: &Value) {
    separate(out);
    put_json(out, element);
}

/// Writes the comma that comes before any element of an array but the first.
fn separate(out: &mut Vec<u8>) {
    if out.last() != Some(&b'[') {
        out.push(b',');
    }
}

fn put_json(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("the protocol's own types always serialize");
}

fn put(out: &mut Vec<u8>, text: &str) {
    out.extend_from_slice(text.as_bytes());
}
