//! POST, GET and DELETE at the MCP path: which session a message belongs to, and starting its work.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;

use memchr::memmem;

use super::crew::Crew;
use super::exchange::{self, Exchange};
use super::mailbox::{Mailbox, Reader};
use super::request::{McpHeaders, Outline, SESSION_ID};
use super::sessions::Held;
use super::{Body, Bytes, Endpoint, Rejection, Response, StatusCode, origin};
use crate::protocol::{self, Arrival, Headers, INVALID_REQUEST, Step};
use crate::session::{Peer, Session};
use crate::sync::BoxFuture;
use crate::{Caller, Revision};

/// An authenticated request.
pub(super) struct Mcp<'a> {
    pub(super) endpoint: &'a Endpoint,
    pub(super) headers: McpHeaders<'a>,
    pub(super) caller: Option<Arc<Caller>>,
}

impl Mcp<'_> {
    /// What can be refused before the body is read.
    pub(super) fn check_media_types(&self) -> Result<(), Rejection> {
        if !self.headers.sends_json {
            let message = "Unsupported media type: send `Content-Type: application/json`";
            return Err(Rejection::of(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
        }
        if !self.headers.accepts.json && !self.headers.accepts.events {
            return Err(not_acceptable());
        }
        Ok(())
    }

    /// `crew` is what runs this connection, unless the application's own server does.
    pub(super) async fn post(self, message: Bytes, crew: Option<&Arc<Crew>>) -> Result<Response<Body>, Rejection> {
        let (endpoint, headers) = (self.endpoint, &self.headers);
        let (session, held, opens) = self.session_for(&message)?;
        let mailbox = Arc::new(Mailbox::default());
        if !headers.accepts.events {
            mailbox.close();
        }
        let peer = Peer { session, outlet: mailbox.clone(), caller: self.caller.clone() };
        let mirrored = Headers { version: headers.version, method: headers.method, name: headers.name.as_deref() };
        let step = protocol::receive(&peer, &message, Arrival { headers: Some(mirrored), may_block: crew.is_some() });
        let id = (opens && peer.session.revision().is_some())
            .then(|| endpoint.sessions().keep(Arc::clone(&peer.session), self.caller.clone()))
            .transpose()?;

        let (accepts, heartbeat) = (headers.accepts, endpoint.options().heartbeat());
        let is_stateless = held.is_none() && self.is_stateless();
        let exchange = Exchange { peer, mailbox: Reader(mailbox), held, message, accepts, is_stateless, heartbeat };
        let mut response = match step {
            Step::Nothing => Body::empty(StatusCode::ACCEPTED),
            Step::Ready(response) => exchange.answer(Some(response)),
            Step::Later(mut pending) => 'answered: {
                let work: BoxFuture<_> = match crew {
                    Some(crew) if crew.must_run_apart(&pending) => crew.run_apart(pending),
                    _ => {
                        let first = poll_fn(|task| match crew {
                            Some(crew) => Poll::Ready(crew.start(&mut pending, task)),
                            None => Poll::Ready(Pin::new(&mut pending).poll(task)),
                        });
                        if let Poll::Ready(response) = first.await {
                            break 'answered exchange.answer(response);
                        }
                        Box::pin(pending)
                    }
                };
                // Boxed, to keep small the future that every request has.
                Box::pin(exchange.wait(work, endpoint.waiting())).await
            }
        };
        if let Some(id) = id {
            response.headers_mut().insert(SESSION_ID, id);
        }
        Ok(response)
    }

    /// Opens a session's stream for news that belongs to no request.
    pub(super) fn get(self) -> Result<Response<Body>, Rejection> {
        if !self.has_sessions() {
            return Ok(method_not_allowed());
        }
        if !self.headers.accepts.events {
            return Err(not_acceptable());
        }
        let (held, mailbox) = (self.named_session()?, Arc::new(Mailbox::default()));
        // A fresh stream would let the client believe that it had missed nothing.
        if self.headers.last_event.is_some_and(|id| !id.is_empty()) {
            return Err(Rejection::of(StatusCode::NOT_IMPLEMENTED, "SSE event replay is not supported"));
        }
        let peer = Peer { session: Arc::clone(&held.0.session), outlet: mailbox.clone(), caller: self.caller };
        peer.session.attach(mailbox.clone());
        Ok(exchange::listen(&peer, Reader(mailbox), held, self.endpoint.waiting(), self.endpoint.options().heartbeat()))
    }

    pub(super) fn delete(self) -> Result<Response<Body>, Rejection> {
        if !self.has_sessions() {
            return Ok(method_not_allowed());
        }
        let held = self.named_session()?;
        self.endpoint.sessions().remove(self.headers.session.unwrap_or_default());
        self.endpoint.waiting().end("the session ended", |peer| Arc::ptr_eq(&peer.session, &held.0.session));
        held.0.session.close();
        Ok(Body::empty(StatusCode::NO_CONTENT))
    }

    /// The session to serve `message` in, its place in the table if it has one, and whether `message` may earn it one.
    fn session_for(&self, message: &[u8]) -> Result<(Arc<Session>, Option<Held>, bool), Rejection> {
        let service = self.endpoint.service();
        if self.has_sessions() && self.headers.session.is_some() {
            let held = self.named_session()?;
            return Ok((Arc::clone(&held.0.session), Some(held), false));
        }
        let mentions = |text: &str| memmem::find(message, text.as_bytes()).is_some();
        let is = |method: &str| Outline::of(message).is_some_and(|outline| outline.method.as_deref() == Some(method));
        let keeps_sessions = self.endpoint.options().sessions;
        if self.headers.method.is_none_or(|method| method == "initialize") && mentions("initialize") && is("initialize")
        {
            let session = if keeps_sessions { Session::lasting(service) } else { Session::passing(service, None) };
            return Ok((session, None, keeps_sessions));
        }
        if self.is_stateless() {
            return Ok((Session::passing(service, Some(Revision::July2026)), None, false));
        }
        if !keeps_sessions {
            let revision = self.headers.version.and_then(Revision::parse).unwrap_or(Revision::March2025);
            return Ok((Session::passing(service, Some(revision)), None, false));
        }
        // What is not JSON, or is stateless but for its headers, has a more telling error coming.
        if Outline::of(message).is_none()
            || mentions("io.modelcontextprotocol/protocolVersion")
            || is("server/discover")
        {
            return Ok((Session::passing(service, None), None, false));
        }
        Err(missing_session())
    }

    fn named_session(&self) -> Result<Held, Rejection> {
        let id = self.headers.session.ok_or_else(missing_session)?;
        let held = self.endpoint.sessions().find(id, self.caller.as_deref())?;
        if self.endpoint.service().settings().strict_handshake
            && self.headers.version.is_some_and(|version| Revision::parse(version) != held.0.session.revision())
        {
            return Err(Rejection::bad_request(
                "Invalid request: `MCP-Protocol-Version` is not the session's revision",
            ));
        }
        Ok(held)
    }

    /// A revision that is not known is taken for a newer one, whose clients understand the refusal of it.
    fn is_stateless(&self) -> bool {
        self.headers.version.is_some_and(|version| Revision::parse(version).is_none_or(Revision::is_stateless))
    }

    fn has_sessions(&self) -> bool {
        self.endpoint.options().sessions && !self.is_stateless()
    }
}

pub(super) fn method_not_allowed() -> Response<Body> {
    origin::with_methods(Rejection::of(StatusCode::METHOD_NOT_ALLOWED, "Method not allowed").into_response())
}

fn missing_session() -> Rejection {
    Rejection::bad_request("Missing Mcp-Session-Id header")
}

fn not_acceptable() -> Rejection {
    Rejection::new(
        StatusCode::NOT_ACCEPTABLE,
        INVALID_REQUEST,
        "Not acceptable: send `Accept: application/json, text/event-stream`",
    )
}
