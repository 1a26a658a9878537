//! Shapes a finished use as its method's result, and decides which errors travel as JSON-RPC errors.

use serde_json::{Value, json};
use tablepro_contract::Kind;

use super::Verdict;
use super::error::{INTERNAL_ERROR, INVALID_PARAMS, RESOURCE_NOT_FOUND, RpcError};
use super::response::{Body, ERROR_KEY, Freshness};
use crate::dispatch::excerpt;
use crate::notice::{NOTICES_KEY, sentences};
use crate::registry::Entry;
use crate::sync::lock;
use crate::{CallError, Content, Context, Invocation, Notice, PromptMessage, Reply};

pub(super) fn shape(
    context: &Context,
    kind: Kind,
    entry: Option<&Entry>,
    invocation: Invocation,
    verdict: Verdict,
) -> Body {
    let (service, revision) = (context.service(), context.revision());
    if let Some(entry) = entry.filter(|_| revision.is_stateless()) {
        let rounds = lock(&context.request().rounds);
        if let (Some(required), Err(error)) = (rounds.missing_capability(), &invocation.outcome) {
            return Body::Error(RpcError::missing_capability(error.message(), &required));
        }
        if let Some(result) = rounds.next_round(entry.definition.declaration.name) {
            // Whatever this round left running will be started afresh by the next.
            context.cancel();
            return Body::of(result, service, revision, Freshness::Uncached);
        }
    }

    // A model may never see a JSON-RPC error, so a tool's errors are results unless it could do nothing about them.
    let is_result = |error: &CallError| {
        error.rpc_code().is_none() && !matches!(error.code(), CallError::UNKNOWN_TOOL | CallError::INTERNAL_ERROR)
    };
    if kind == Kind::Tool && invocation.outcome.as_ref().err().is_none_or(is_result) {
        return Body::Tool { invocation, service: service.clone(), revision, verdict };
    }

    let Invocation { outcome, mut notices, output_notices } = invocation;
    let spoken = sentences(&notices);
    notices.extend(output_notices);
    let (mut result, freshness) = match outcome {
        Err(error) => return Body::Error(rpc_error(context, &error, &spoken, &notices, verdict)),
        Ok(reply) if kind == Kind::Resource => (resource(context, entry, reply), Freshness::Live),
        Ok(reply) => (prompt(context, entry, reply, &spoken), Freshness::Uncached),
    };
    if !notices.is_empty() {
        result["_meta"][NOTICES_KEY] = json!(notices);
    }
    Body::of(result, service, revision, freshness)
}

fn rpc_error(context: &Context, error: &CallError, spoken: &str, notices: &[&Notice], verdict: Verdict) -> RpcError {
    let message = format!("{} {spoken}", error.message());
    let message = if spoken.is_empty() { error.message() } else { &message };
    let mut data = Value::Null;
    if !notices.is_empty() {
        data[NOTICES_KEY] = json!(notices);
    }
    // An application that chose the code follows a convention of its own, and nothing is added to that.
    let rpc = if let Some(code) = error.rpc_code() {
        RpcError::new(code, message)
    } else {
        data[ERROR_KEY] = json!({ "code": error.code() });
        if let Some(uri) = context.uri() {
            data["uri"] = excerpt(uri).into();
        }
        let code = match error.code() {
            CallError::UNKNOWN_RESOURCE | CallError::REMOVED
                if context.uri().is_some() && !context.revision().is_stateless() =>
            {
                RESOURCE_NOT_FOUND
            }
            CallError::UNKNOWN_TOOL
            | CallError::UNKNOWN_RESOURCE
            | CallError::UNKNOWN_PROMPT
            | CallError::REMOVED
            | CallError::INVALID_ARGUMENTS => INVALID_PARAMS,
            _ => INTERNAL_ERROR,
        };
        RpcError::new(code, message).with_verdict(verdict)
    };
    if data.is_null() { rpc } else { rpc.with_data(data) }
}

fn resource(context: &Context, entry: Option<&Entry>, reply: Reply) -> Value {
    let usual = if matches!(reply, Reply::Json(_)) { "application/json" } else { "text/plain" };
    let mime_type = entry.and_then(|entry| entry.definition.declaration.mime_type).unwrap_or(usual);
    let mut messages = messages(reply);
    // No contents at all would say that there is no such resource.
    if messages.is_empty() {
        messages.push(PromptMessage::user(""));
    }
    let uri = context.uri().unwrap_or_default();
    let contents = messages.into_iter().map(|message| message.content.into_contents(uri, mime_type));
    object([("contents", contents.collect())])
}

fn prompt(context: &Context, entry: Option<&Entry>, reply: Reply, spoken: &str) -> Value {
    let messages = messages(reply).into_iter().map(|message| {
        object([("role", json!(message.role)), ("content", message.content.into_block(context.revision()))])
    });
    let description = format!("{spoken} {}", entry.map_or("", |entry| entry.definition.description));
    object([("description", description.trim().into()), ("messages", messages.collect())])
}

/// `json!` would copy each value.
fn object<const N: usize>(members: [(&str, Value); N]) -> Value {
    let mut object = json!({});
    members.into_iter().for_each(|(key, value)| object[key] = value);
    object
}

/// Any reply as messages: whatever does not say otherwise is the user's.
fn messages(reply: Reply) -> Vec<PromptMessage> {
    match reply {
        Reply::Nothing => Vec::new(),
        Reply::Text(text) => vec![PromptMessage::user(text)],
        Reply::Json(json) => vec![PromptMessage::user(Content::text(json.as_str()))],
        Reply::Content(blocks) => blocks.into_iter().map(PromptMessage::user).collect(),
        Reply::Messages(messages) => messages,
    }
}
