//! Reads a request's body, within a limit of its own and one that it shares with others.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hyper::body::Body;

use super::{Bytes, Rejection, StatusCode};

const PAYLOAD_TOO_LARGE: i32 = -32005;
/// All the bodies in memory may be as large as this many of the largest that is allowed.
const LARGEST_AT_ONCE: usize = 32;
/// This much of each body is not counted, so that large ones cannot crowd out the usual.
const UNCOUNTED_BYTES: usize = 64 << 10;
/// The most that is set aside on a client's word alone. A failure to allocate would end the process.
const RESERVED_BYTES: usize = 16 << 20;

/// The bodies that are in memory.
pub(super) struct Uploads {
    counted: Arc<AtomicUsize>,
    most: usize,
}

/// A body, which is counted for as long as it is kept.
struct Upload {
    bytes: Vec<u8>,
    counted: Arc<AtomicUsize>,
}

impl Uploads {
    pub(super) fn new(largest: usize) -> Self {
        Self { counted: Arc::default(), most: largest.saturating_mul(LARGEST_AT_ONCE) }
    }

    /// The whole body. One that announces more than `limit` bytes is refused unread.
    pub(super) async fn read(&self, body: impl Body<Data = Bytes>, limit: usize) -> Result<Bytes, Rejection> {
        let too_large = || {
            let message = format!("Payload too large: the limit is {limit} bytes");
            Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, PAYLOAD_TOO_LARGE, message)
        };
        let announced = usize::try_from(body.size_hint().lower()).ok().filter(|length| *length <= limit);
        let announced = announced.ok_or_else(too_large)?;
        let (mut body, mut whole) = (pin!(body), None::<Upload>);
        while !body.is_end_stream() {
            let next =
                poll_fn(|task| body.as_mut().poll_frame(task).map_err(|_| "Invalid request: the body was cut short"));
            let Some(frame) = next.await else { break };
            let Ok(chunk) = frame.map_err(Rejection::bad_request)?.into_data() else { continue };
            if whole.as_ref().map_or(0, |whole| whole.bytes.len()) + chunk.len() > limit {
                return Err(too_large());
            }
            if whole.is_none() && body.is_end_stream() {
                return Ok(chunk);
            }
            let start = || Upload {
                bytes: Vec::with_capacity(announced.min(RESERVED_BYTES)),
                counted: Arc::clone(&self.counted),
            };
            if whole.get_or_insert_with(start).add(&chunk) > self.most {
                return Err(Rejection::at_limit(self.most, "bytes of requests in flight"));
            }
        }
        Ok(whole.map(Bytes::from_owner).unwrap_or_default())
    }
}

impl Upload {
    /// Gives the new total of all bodies, or 0 if none of this one counts yet.
    fn add(&mut self, chunk: &[u8]) -> usize {
        let before = self.counted_bytes();
        self.bytes.extend_from_slice(chunk);
        match self.counted_bytes() - before {
            0 => 0,
            more => self.counted.fetch_add(more, Relaxed) + more,
        }
    }

    fn counted_bytes(&self) -> usize {
        self.bytes.len().saturating_sub(UNCOUNTED_BYTES)
    }
}

impl AsRef<[u8]> for Upload {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        self.counted.fetch_sub(self.counted_bytes(), Relaxed);
    }
}
