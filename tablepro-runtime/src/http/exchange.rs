//! A request from the moment that it has to wait: JSON or a stream, its client going away, and being ended from outside.

use std::collections::HashMap;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use serde_json::value::RawValue;

use super::body::written;
use super::header::{HeaderValue, WWW_AUTHENTICATE};
use super::mailbox::{Mailbox, Reader};
use super::request::{Accepts, Outline};
use super::sessions::Held;
use super::{Body, Bytes, Response, StatusCode};
use crate::protocol::{self, Verdict};
use crate::session::Peer;
use crate::sync::{BoxFuture, lock, spawn};

/// The exchanges that are waiting, by the address of their mailbox.
#[derive(Default)]
pub(super) struct Waiting(Mutex<HashMap<usize, (Peer, Arc<Mailbox>)>>);

/// Everything about a request but its work.
pub(super) struct Exchange {
    pub(super) peer: Peer,
    pub(super) mailbox: Reader,
    pub(super) held: Option<Held>,
    pub(super) message: Bytes,
    pub(super) accepts: Accepts,
    /// Whether closing the connection is how the client cancels.
    pub(super) is_stateless: bool,
    pub(super) heartbeat: Duration,
}

/// A place among those [`Waiting`].
struct Place {
    waiting: Arc<Waiting>,
    key: usize,
}

/// Work that has yet to give its response.
struct Running {
    work: Option<BoxFuture<Option<protocol::Response>>>,
    place: Option<Place>,
    peer: Peer,
    mailbox: Arc<Mailbox>,
    held: Option<Held>,
    message: Bytes,
    is_stateless: bool,
}

/// A response as it will be sent. It has no bytes if its request was cancelled.
struct Answer(Verdict, Bytes);

impl Waiting {
    fn enter(self: &Arc<Self>, peer: &Peer, mailbox: &Arc<Mailbox>) -> Place {
        let key = Arc::as_ptr(mailbox).addr();
        lock(&self.0).insert(key, (peer.clone(), Arc::clone(mailbox)));
        Place { waiting: Arc::clone(self), key }
    }

    /// Ends the exchanges of the chosen peers. Their clients are told `reason`.
    pub(super) fn end(&self, reason: &'static str, mut chosen: impl FnMut(&Peer) -> bool) {
        let all: Vec<_> = lock(&self.0).values().cloned().collect();
        all.iter().filter(|(peer, _)| chosen(peer)).for_each(|(_, mailbox)| mailbox.end(reason));
    }

    pub(super) fn is_empty(&self) -> bool {
        lock(&self.0).is_empty()
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let left = lock(&self.waiting.0).remove(&self.key);
        // Outside the lock, since the application's own state may go with it.
        drop(left);
    }
}

impl Exchange {
    /// Answers a request whose work is done.
    pub(super) fn answer(self, response: Option<protocol::Response>) -> Response<Body> {
        Answer::of(response).send(self.mailbox, self.accepts, self.heartbeat)
    }

    /// Answers with JSON if `work` ends before it has anything else to say, and otherwise with a stream.
    pub(super) async fn wait(
        self,
        work: BoxFuture<Option<protocol::Response>>,
        waiting: &Arc<Waiting>,
    ) -> Response<Body> {
        let Self { peer, mailbox, held, message, accepts, is_stateless, heartbeat } = self;
        let place = Some(waiting.enter(&peer, &mailbox.0));
        let mut running =
            Running { work: Some(work), place, peer, mailbox: Arc::clone(&mailbox.0), held, message, is_stateless };
        // A proxy gives up on a response that stays silent for long.
        let mut silence = pin!(tokio::time::sleep(heartbeat));
        let answer = poll_fn(|task| match running.poll(task) {
            Poll::Ready(answer) => Poll::Ready(Some(answer)),
            Poll::Pending if !mailbox.0.is_empty() => Poll::Ready(None),
            Poll::Pending if accepts.events => silence.as_mut().poll(task).map(|()| None),
            Poll::Pending => Poll::Pending,
        });
        match answer.await {
            Some(answer) => answer.send(mailbox, accepts, heartbeat),
            None => {
                let last = poll_fn(move |task| running.poll(task).map(|Answer(_, bytes)| bytes));
                Body::events(mailbox, Box::pin(last), heartbeat)
            }
        }
    }
}

/// A stream with no request behind it. It lasts until it is ended, or the server stops.
pub(super) fn listen(
    peer: &Peer,
    mailbox: Reader,
    held: Held,
    waiting: &Arc<Waiting>,
    heartbeat: Duration,
) -> Response<Body> {
    let (service, place) = (peer.session.service().clone(), waiting.enter(peer, &mailbox.0));
    until_ended(service, mailbox, heartbeat, (place, held))
}

/// Streams `mailbox`, and keeps `kept` for as long.
pub(super) fn until_ended(
    service: crate::Service,
    mailbox: Reader,
    heartbeat: Duration,
    kept: impl Send + 'static,
) -> Response<Body> {
    let watched = Arc::clone(&mailbox.0);
    let work = async move {
        let (_kept, mut stopping) = (kept, pin!(service.stopping()));
        poll_fn(
            |task| if watched.poll_ended(task).is_ready() { Poll::Ready(()) } else { stopping.as_mut().poll(task) },
        )
        .await;
        Bytes::new()
    };
    Body::events(mailbox, Box::pin(work), heartbeat)
}

impl Running {
    fn poll(&mut self, task: &mut Context<'_>) -> Poll<Answer> {
        let answer = match self.mailbox.poll_ended(task) {
            Poll::Ready(reason) => {
                // Dropping the work is not enough for a plain `fn`, which only looks whether it is cancelled.
                self.peer.session.abandon();
                let id = Outline::of(&self.message).unwrap_or_default().id;
                Answer::of(Some(protocol::abandoned(id.map(RawValue::get), reason)))
            }
            Poll::Pending => {
                let work = self.work.as_mut().expect("an exchange is not polled after its answer");
                Answer::of(std::task::ready!(Pin::new(work).poll(task)))
            }
        };
        (self.work, self.place, self.held) = (None, None, None);
        Poll::Ready(answer)
    }
}

impl Drop for Running {
    /// The client has gone. Only under the stateless revision does that cancel its request.
    fn drop(&mut self) {
        let Some(mut work) = self.work.take() else { return };
        if self.is_stateless {
            self.peer.session.abandon();
        } else if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            let (place, peer, mailbox) = (self.place.take(), self.peer.clone(), Arc::clone(&self.mailbox));
            spawn(
                &runtime,
                Box::pin(poll_fn(move |task| {
                    let _still_waiting = &place;
                    match mailbox.poll_ended(task) {
                        Poll::Ready(_) => {
                            peer.session.abandon();
                            Poll::Ready(())
                        }
                        Poll::Pending => work.as_mut().poll(task).map(drop),
                    }
                })),
            );
        }
    }
}

impl Answer {
    fn of(response: Option<protocol::Response>) -> Self {
        response.map_or(Self(Verdict::Served, Bytes::new()), |response| Self(response.verdict(), written(response)))
    }

    fn send(self, mailbox: Reader, accepts: Accepts, heartbeat: Duration) -> Response<Body> {
        let Self(verdict, bytes) = self;
        let status = match verdict {
            Verdict::Served if bytes.is_empty() && !accepts.events => return Body::empty(StatusCode::ACCEPTED),
            Verdict::Served if bytes.is_empty() || !accepts.json || !mailbox.0.is_empty() => {
                return Body::events(mailbox, Box::pin(std::future::ready(bytes)), heartbeat);
            }
            Verdict::Served => StatusCode::OK,
            Verdict::BadRequest => StatusCode::BAD_REQUEST,
            Verdict::Forbidden(_) => StatusCode::FORBIDDEN,
            Verdict::UnknownMethod => StatusCode::NOT_FOUND,
        };
        let mut response = Body::from(bytes).into_json(status);
        if let Verdict::Forbidden(scope) = verdict
            && let Ok(challenge) =
                HeaderValue::try_from(format!(r#"Bearer error="insufficient_scope", scope="{scope}""#))
        {
            response.headers_mut().insert(WWW_AUTHENTICATE, challenge);
        }
        response
    }
}
