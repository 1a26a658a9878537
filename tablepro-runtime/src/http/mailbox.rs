//! What waits to go out on one response: server-sent events, up to a bound, and word that the response must end.

use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use super::Bytes;
use crate::session::Outlet;
use crate::sync::lock;

/// With this much unread, further messages are dropped. A response itself never is.
const BACKLOG_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Mailbox(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    events: Vec<u8>,
    closed: bool,
    /// Why the response must end now.
    ended: Option<&'static str>,
    reader: Option<Waker>,
}

/// Closes a mailbox when no one is left to read it.
pub(super) struct Reader(pub(super) Arc<Mailbox>);

impl Mailbox {
    /// Queues one event, unless the reader has gone or is too far behind.
    pub(super) fn post(&self, data: &[u8]) -> bool {
        self.update(|contents| {
            let has_room = !contents.closed && contents.events.len() < BACKLOG_BYTES;
            if has_room {
                write_event(&mut contents.events, data);
            }
            has_room
        })
    }

    /// Refuses further events.
    pub(super) fn close(&self) {
        lock(&self.0).closed = true;
    }

    pub(super) fn end(&self, reason: &'static str) {
        self.update(|contents| contents.ended = Some(reason));
    }

    fn update<T>(&self, change: impl FnOnce(&mut Contents) -> T) -> T {
        let mut contents = lock(&self.0);
        let (changed, reader) = (change(&mut contents), contents.reader.take());
        drop(contents);
        reader.into_iter().for_each(Waker::wake);
        changed
    }

    /// Waits for [`Mailbox::end`]. The task is woken by new events too.
    pub(super) fn poll_ended(&self, task: &Context<'_>) -> Poll<&'static str> {
        let mut contents = lock(&self.0);
        contents.reader = Some(task.waker().clone());
        contents.ended.map_or(Poll::Pending, Poll::Ready)
    }

    pub(super) fn is_empty(&self) -> bool {
        lock(&self.0).events.is_empty()
    }

    pub(super) fn take(&self) -> Bytes {
        std::mem::take(&mut lock(&self.0).events).into()
    }
}

impl Outlet for Mailbox {
    fn send(&self, message: Vec<u8>) -> bool {
        self.post(&message)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let mut contents = lock(&self.0.0);
        (contents.closed, contents.events, contents.reader) = (true, Vec::new(), None);
    }
}

/// Each line gets a `data:` of its own, so that no text can end the event or forge a field.
pub(super) fn write_event(out: &mut Vec<u8>, data: &[u8]) {
    out.extend_from_slice(b"event: message\n");
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', data).chain([data.len()]) {
        if !data[end..].starts_with(b"\n") || !data[..end].ends_with(b"\r") {
            out.extend_from_slice(b"data: ");
            out.extend_from_slice(&data[start..end]);
            out.push(b'\n');
        }
        start = end + 1;
    }
    out.push(b'\n');
}
