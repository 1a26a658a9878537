//! One connection: hyper on its socket, the time that its client is allowed, and its part in stopping.

use std::convert::Infallible;
use std::future::poll_fn;
use std::io::{self, IoSlice};
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

use super::crew::Crew;
use super::header::{CONNECTION, HeaderValue};
use super::{Endpoint, Rejection};
use crate::panics::unless_panicked;

/// How long, and for how many bytes, a closing connection is still read from.
const LINGER: Duration = Duration::from_secs(2);
const LINGER_BYTES: usize = 256 << 20;
/// A response up to this size is joined to its head.
const JOINED_BYTES: usize = 1024;

/// What a connection has been told to do, in the order that it can be told.
#[derive(Clone, Copy)]
pub(super) enum Order {
    Serve,
    /// Answer the next request with `Connection: close`.
    Drain,
    /// Close as soon as no request is under way.
    Finish,
    Close,
}

/// What a connection shares with its listener and its requests.
pub(super) struct Link {
    pub(super) peer: SocketAddr,
    pub(super) crew: Arc<Crew>,
    order: AtomicU8,
    /// Whether the client is waiting for the server, and not the other way round.
    our_turn: AtomicBool,
    /// Whether anything was written, or our turn ended, since the listener last looked.
    moved: AtomicBool,
}

/// The time that the server spends on a request, which does not count against the client.
pub(super) struct Turn<'a>(&'a Link);

/// A socket that reports what it writes.
struct Socket<'a> {
    stream: &'a mut TcpStream,
    link: &'a Link,
}

impl Link {
    pub(super) fn new(peer: SocketAddr, crew: Arc<Crew>) -> Arc<Self> {
        let order = AtomicU8::new(Order::Serve as u8);
        Arc::new(Self { peer, crew, order, our_turn: AtomicBool::new(false), moved: AtomicBool::new(true) })
    }

    pub(super) fn take_turn(&self) -> Turn<'_> {
        self.our_turn.store(true, Relaxed);
        Turn(self)
    }

    /// Whether the client has kept the server waiting ever since this was last asked.
    pub(super) fn has_stalled(&self) -> bool {
        !self.our_turn.load(Relaxed) & !self.moved.swap(false, Relaxed)
    }

    pub(super) fn tell(&self, order: Order, task: &Waker) {
        self.order.fetch_max(order as u8, Relaxed);
        task.wake_by_ref();
    }

    fn was_told(&self, order: Order) -> bool {
        self.order.load(Relaxed) >= order as u8
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.moved.store(true, Relaxed);
        self.0.our_turn.store(false, Relaxed);
    }
}

/// Serves a connection to its end. One that is `surplus` gets a refusal and nothing else.
pub(super) async fn serve(endpoint: Endpoint, mut stream: TcpStream, link: Arc<Link>, surplus: bool) {
    let (endpoint, link, limits) = (&endpoint, &*link, endpoint.options().limits);
    let service = hyper::service::service_fn(|request| async move {
        let mut response = if surplus {
            Rejection::at_limit(limits.connections, "connections").into_response()
        } else {
            endpoint.answer(request, Some(link)).await
        };
        if surplus || link.was_told(Order::Drain) {
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
        Ok::<_, Infallible>(response)
    });
    let socket = TokioIo::new(Socket { stream: &mut stream, link });
    let mut connection =
        Box::pin(http1::Builder::new().max_header_size(limits.header_bytes).serve_connection(socket, service));
    let served = poll_fn(|task| {
        if link.was_told(Order::Close) {
            return Poll::Ready(());
        }
        if link.was_told(Order::Finish) {
            connection.as_mut().graceful_shutdown();
        }
        // An error here is the client's, and hyper has told it so where it could.
        connection.as_mut().poll(task).map(drop)
    });
    // An authenticator or a route may panic, which costs only this connection.
    let _panicked = unless_panicked(pin!(served)).await;
    drop(connection);
    let _still_sending = tokio::time::timeout(LINGER, linger(&mut stream, link)).await;
}

/// Closing a socket that has unread bytes resets it, and a client that is still sending would never see our refusal.
async fn linger(stream: &mut TcpStream, link: &Link) {
    let (mut scrap, mut left) = (Vec::new(), LINGER_BYTES);
    let _already_closed = poll_fn(|task| Pin::new(&mut *stream).poll_shutdown(task)).await;
    poll_fn(|task| {
        scrap.resize(16 << 10, 0);
        while left > 0 && !link.was_told(Order::Finish) {
            let mut buffer = ReadBuf::new(&mut scrap);
            let read = std::task::ready!(Pin::new(&mut *stream).poll_read(task, &mut buffer));
            if read.is_err() || buffer.filled().is_empty() {
                break;
            }
            left = left.saturating_sub(buffer.filled().len());
        }
        Poll::Ready(())
    })
    .await;
}

impl Socket<'_> {
    fn noting(&self, written: Poll<io::Result<usize>>) -> Poll<io::Result<usize>> {
        if written.is_ready() {
            self.link.moved.store(true, Relaxed);
        }
        written
    }
}

impl AsyncRead for Socket<'_> {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_read(task, buffer)
    }
}

impl AsyncWrite for Socket<'_> {
    fn poll_write(mut self: Pin<&mut Self>, task: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut *self.stream).poll_write(task, bytes);
        self.noting(written)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        // The system sends one small buffer for less than it gathers two.
        if let [head, body] = slices
            && let Some(joined) = [0; JOINED_BYTES].get_mut(..head.len() + body.len())
        {
            joined[..head.len()].copy_from_slice(head);
            joined[head.len()..].copy_from_slice(body);
            return self.poll_write(task, joined);
        }
        let written = Pin::new(&mut *self.stream).poll_write_vectored(task, slices);
        self.noting(written)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_shutdown(task)
    }
}
