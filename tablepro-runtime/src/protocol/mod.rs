//! MCP in all four revisions, with no transport in it.
//!
//! A transport makes a [`Session`] for each client, and a [`Peer`] that adds an [`Outlet`] (for whatever is sent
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
//! At the end a transport calls [`Session::close`], waits, and answers what is left with [`Session::abandon`].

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
mod session;
mod subscriptions;

use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;

use serde_json::Value;

pub use self::completion::Completion;
use self::envelope::{Envelope, Member, Unreadable};
use self::error::RpcError;
#[cfg(feature = "http")]
pub(crate) use self::error::{INTERNAL_ERROR, INVALID_REQUEST};
pub(crate) use self::listing::Listings;
pub(crate) use self::opening::implied_capabilities;
pub(crate) use self::response::{ERROR_KEY, NOTICES_KEY, Response, Verdict};
pub(crate) use self::session::Session;
pub(crate) use self::subscriptions::{Change, Listeners};
use crate::arguments::Cursor;
use crate::registry::Entry;
use crate::sync::BoxFuture;
use crate::{Caller, Revision};

/// Where messages go that are not responses.
pub(crate) trait Outlet: Send + Sync {
    /// Sends one message, and says whether it could. A client that does not read must not make memory grow: an outlet
    /// then blocks, or drops the message.
    fn send(&self, message: Vec<u8>) -> bool;
}

/// The other end of a message.
#[derive(Clone)]
pub(crate) struct Peer {
    pub(crate) session: Arc<Session>,
    pub(crate) outlet: Arc<dyn Outlet>,
    pub(crate) caller: Option<Arc<Caller>>,
}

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

impl Peer {
    /// Whether the caller has the scope that `entry` asks for.
    pub(crate) fn may_use(&self, entry: &Entry) -> bool {
        entry.definition.scope.zip(self.caller.as_deref()).is_none_or(|(scope, caller)| caller.has_scope(scope))
    }

    /// A peer that hears nothing but responses.
    pub(crate) fn silent(session: Arc<Session>) -> Self {
        struct Nowhere;
        impl Outlet for Nowhere {
            fn send(&self, _: Vec<u8>) -> bool {
                false
            }
        }
        Self { session, outlet: Arc::new(Nowhere), caller: None }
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

/// A notification, as one line of JSON.
pub(crate) fn notification(method: &str, params: &Value) -> Vec<u8> {
    format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":{params}}}"#).into_bytes()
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
