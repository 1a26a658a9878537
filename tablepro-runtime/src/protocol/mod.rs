//! MCP in all four revisions, with no transport in it.
//!
//! A transport makes a [`Session`] for each client, and a [`Peer`] that adds an outlet (for whatever is sent
//! before a response: progress, logs, questions) and the caller. It hands each message to [`receive`], which never
//! blocks and gives one [`Step`]:
//!
//! | Step | The transport |
//! | --- | --- |
//! | `Nothing` | sends nothing (HTTP: 202) |
//! | `Ready(response)` | sends `response.write(..)`; HTTP takes its status from `response.verdict()` |
//! | `Later(pending)` | awaits it inside tokio, then does the same. `None` means cancelled: send nothing. Dropping it cancels |
//!
//! The era is decided here, for each message. One that names its revision in `_meta` is stateless, and uses the session
//! only to be cancellable, so HTTP may give each such request a [`Session::passing`] of its own. Any other needs a
//! session that `initialize` has opened: HTTP passes the one that `Mcp-Session-Id` names, or else a new
//! [`Session::lasting`], which it keeps if [`Session::revision`] is set afterwards. HTTP also passes its [`Headers`],
//! which are held against the body here so that the checks come in the order that the protocol asks for.
//!
//! At the end a transport calls [`Session::close`], waits, and answers what [`Session::abandon`] gives as [`abandoned`].

mod completion;
mod envelope;
mod era;
mod error;
mod listing;
mod methods;
mod opening;
mod quote;
mod response;
mod results;
mod subscriptions;

use std::pin::Pin;
use std::task::Poll;

use self::envelope::{Envelope, Member, Unreadable};
#[cfg(feature = "http")]
pub(crate) use self::error::INVALID_REQUEST;
use self::error::RpcError;
pub(crate) use self::opening::implied_capabilities;
pub(crate) use self::response::{ERROR_KEY, Response, Verdict};
use crate::arguments::Cursor;
use crate::registry::Entry;
use crate::session::{Peer, Session};
use crate::sync::BoxFuture;
use crate::{CallError, Revision};

/// How a message arrived.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arrival<'a> {
    /// HTTP's headers.
    pub(crate) headers: Option<Headers<'a>>,
    /// Whether a plain `fn` may run within the first poll of its [`Pending`], on the thread that polls.
    pub(crate) may_block: bool,
}

/// The headers that mirror the body, trimmed and decoded.
#[derive(Clone, Copy)]
pub(crate) struct Headers<'a> {
    /// `MCP-Protocol-Version`.
    pub(crate) version: Option<&'a str>,
    /// `Mcp-Method`.
    pub(crate) method: Option<&'a str>,
    /// `Mcp-Name`.
    pub(crate) name: Option<&'a str>,
}

/// What a message calls for.
pub(crate) enum Step {
    Nothing,
    Ready(Response),
    Later(Pending),
}

/// A response that takes work.
pub(crate) struct Pending {
    /// The item whose function will run, for a transport that schedules by past cost.
    pub(crate) entry: Option<&'static Entry>,
    future: BoxFuture<Option<Response>>,
}

impl Future for Pending {
    type Output = Option<Response>;

    fn poll(mut self: Pin<&mut Self>, task: &mut std::task::Context<'_>) -> Poll<Self::Output> {
        self.future.as_mut().poll(task)
    }
}

/// Takes in one message, or one batch.
pub(crate) fn receive(peer: &Peer, message: &[u8], arrival: Arrival<'_>) -> Step {
    let Ok(text) = std::str::from_utf8(message) else {
        return refuse(peer, None, RpcError::parse("the message is not UTF-8"));
    };
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if Cursor::new(text, 0).peek() == b'[' {
        receive_batch(peer, text, arrival)
    } else {
        receive_one(peer, text, arrival)
    }
}

/// The refusal of a message over the size limit, of which only the first and the last bytes were kept.
pub(crate) fn oversized(session: &Session, head: &[u8], tail: &[u8]) -> Response {
    let limit = session.service().settings().limits.message_bytes;
    let error = RpcError::invalid_request(format_args!("the message is over the limit of {limit} bytes"));
    Response::error(envelope::salvage_id(head, tail), session.revision(), error)
}

/// The answer to a request that was stopped for `reason`. `id` is its JSON, if it has one.
pub(crate) fn abandoned(id: Option<&str>, reason: &str) -> Response {
    Response::error(id.map(str::to_owned), None, CallError::internal(reason).into())
}

fn refuse(peer: &Peer, id: Option<&str>, error: RpcError) -> Step {
    Step::Ready(Response::error(id.map(str::to_owned), peer.session.revision(), error))
}

fn receive_one(peer: &Peer, text: &str, arrival: Arrival<'_>) -> Step {
    let mut envelope = Envelope::default();
    if let Err(unreadable) = envelope.read(text, Some(peer)) {
        // Nothing in text that is not JSON can be trusted, its id included.
        let id = envelope.id().filter(|_| unreadable != Unreadable::Syntax);
        return refuse(peer, id, unreadable.into());
    }
    if envelope.get(Member::Method).is_none()
        && envelope.sent(Member::Result).or(envelope.sent(Member::Error)).is_some()
    {
        peer.session.answered(envelope.id(), envelope.get(Member::Result), envelope.get(Member::Error));
        return Step::Nothing;
    }
    match (envelope.method(), envelope.id()) {
        (Err(fault), id) => refuse(peer, id, RpcError::invalid_request(fault)),
        (Ok(method), Some(id)) => methods::request(peer, id, &method, envelope, arrival),
        (Ok(method), None) => {
            methods::notified(&peer.session, &method, &envelope);
            Step::Nothing
        }
    }
}

fn receive_batch(peer: &Peer, text: &str, arrival: Arrival<'_>) -> Step {
    let limit = peer.session.service().settings().limits.calls;
    let messages = match envelope::split_batch(text, limit) {
        Ok(messages) => messages,
        Err(unreadable) => return refuse(peer, None, unreadable.into()),
    };
    if peer.session.revision() != Some(Revision::March2025) {
        return refuse(peer, None, RpcError::invalid_request("only a session on 2025-03-26 may send a batch"));
    }
    if messages.is_empty() || messages.len() > limit {
        return refuse(peer, None, RpcError::invalid_request(format_args!("a batch holds from 1 to {limit} messages")));
    }
    let (mut responses, mut waiting) = (Vec::new(), Vec::new());
    for message in messages {
        match receive_one(peer, message, Arrival { may_block: false, ..arrival }) {
            Step::Nothing => {}
            Step::Ready(response) => responses.push(response),
            Step::Later(pending) => waiting.push(pending),
        }
    }
    if waiting.is_empty() {
        return Response::batch(responses).map_or(Step::Nothing, Step::Ready);
    }
    let future = Box::pin(async move {
        let finished = waiting.into_iter().collect::<tokio::task::JoinSet<_>>().join_all().await;
        responses.extend(finished.into_iter().flatten());
        Response::batch(responses)
    });
    Step::Later(Pending { entry: None, future })
}
