//! The body of a response: bytes, or a stream of server-sent events.

use std::cell::Cell;
use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use hyper::body::{Frame, SizeHint};
use tokio::time::{Instant, Sleep, sleep};

use super::header::{CACHE_CONTROL, CONTENT_TYPE, HeaderValue};
use super::mailbox::{Mailbox, Reader, write_event};
use super::{Bytes, Response, StatusCode};
use crate::sync::BoxFuture;
use crate::{protocol, spare};

/// A response up to this size is copied out of the buffer, which is cheaper than lending it.
const COPIED_BYTES: usize = 4 << 10;
const COMMENT: Bytes = Bytes::from_static(b":\n\n");

thread_local! {
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// The body of a response. Make one from text or bytes; the default is empty.
#[derive(Default)]
pub struct Body {
    /// What goes out next.
    bytes: Bytes,
    stream: Option<Box<Stream>>,
}

/// The sending end of a stream from [`Endpoint::events`](super::Endpoint::events). Dropping it ends the stream.
pub struct Events(pub(super) Arc<Mailbox>);

struct Stream {
    mailbox: Reader,
    /// Gives the last message, which may be empty. It must watch the mailbox, so that new events wake the task.
    work: BoxFuture<Bytes>,
    heartbeat: Duration,
    quiet: Pin<Box<Sleep>>,
}

/// A buffer that goes back to its thread once it has been sent.
struct Lent(Vec<u8>);

impl Body {
    pub(super) fn empty(status: StatusCode) -> Response<Self> {
        let mut response = Response::new(Self::default());
        *response.status_mut() = status;
        response
    }

    pub(super) fn into_json(self, status: StatusCode) -> Response<Self> {
        let mut response = Response::new(self);
        *response.status_mut() = status;
        response.headers_mut().insert(CONTENT_TYPE, const { HeaderValue::from_static("application/json") });
        response
    }

    /// The events in `mailbox` for as long as `work` lasts, and then what it gives.
    pub(super) fn events(mailbox: Reader, work: BoxFuture<Bytes>, heartbeat: Duration) -> Response<Self> {
        let stream = Stream { mailbox, work, heartbeat, quiet: Box::pin(sleep(heartbeat)) };
        // Some proxies and clients show nothing of a response until its body begins.
        let mut response = Response::new(Self { bytes: COMMENT, stream: Some(Box::new(stream)) });
        let headers = response.headers_mut();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("text/event-stream"));
        headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        headers.insert("x-accel-buffering", HeaderValue::from_static("no"));
        response
    }
}

/// The JSON of `response`.
pub(super) fn written(response: protocol::Response) -> Bytes {
    let mut buffer = Lent(SPARE.take());
    response.write(&mut buffer.0);
    if buffer.0.len() <= COPIED_BYTES { Bytes::copy_from_slice(&buffer.0) } else { Bytes::from_owner(buffer) }
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let mut bytes = std::mem::take(&mut self.bytes);
        if bytes.is_empty()
            && let Some(stream) = &mut self.stream
        {
            let last = stream.work.as_mut().poll(task);
            bytes = stream.mailbox.0.take();
            if let Poll::Ready(last) = last {
                self.stream = None;
                if !last.is_empty() {
                    let mut events = Vec::from(bytes);
                    write_event(&mut events, &last);
                    bytes = events.into();
                }
            } else if bytes.is_empty() {
                ready!(stream.quiet.as_mut().poll(task));
                stream.quiet.as_mut().reset(Instant::now() + stream.heartbeat);
                bytes = COMMENT;
            }
        }
        Poll::Ready((!bytes.is_empty()).then(|| Ok(Frame::data(bytes))))
    }

    fn is_end_stream(&self) -> bool {
        self.bytes.is_empty() && self.stream.is_none()
    }

    fn size_hint(&self) -> SizeHint {
        if self.stream.is_some() { SizeHint::new() } else { SizeHint::with_exact(self.bytes.len() as u64) }
    }
}

impl<T: Into<Bytes>> From<T> for Body {
    fn from(bytes: T) -> Self {
        Self { bytes: bytes.into(), stream: None }
    }
}

impl Events {
    /// Sends one event. False if the client has gone, or has left a mebibyte unread.
    #[must_use]
    pub fn send(&self, data: &str) -> bool {
        self.0.post(data.as_bytes())
    }
}

impl Drop for Events {
    fn drop(&mut self) {
        self.0.end("the stream is over");
    }
}

impl AsRef<[u8]> for Lent {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        spare::give_back(&SPARE, std::mem::take(&mut self.0));
    }
}
