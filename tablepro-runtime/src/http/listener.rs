//! The listening socket: binding it, taking connections up to a limit, closing stalled ones, and stopping in good order.

use std::collections::HashMap;
use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};
use std::time::Duration;

use tokio::net::TcpSocket;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout_at};

use super::connection::{self, Link, Order};
use super::crew::Crew;
use super::{Endpoint, Http, origin};
use crate::lifetime::CLEAN_UP;
use crate::sync::{BoxFuture, lock};

/// The standard library's 128 would make a burst of new clients wait a second or more.
const BACKLOG: u32 = 4096;
/// How many connections over the limit are told so at once. Any more are just closed.
const SURPLUS: usize = 64;
/// How long an idle connection stays open after the stop, since a proxy may have just chosen it for a request.
const LAST_CALL: Duration = Duration::from_millis(200);
/// How long the calls that were cut short get to send their errors.
const LAST_WORDS: Duration = Duration::from_secs(1);
/// The pause after a failure to accept, which mostly means that the process is out of file descriptors.
const BACK_OFF: Duration = Duration::from_millis(50);

/// The open connections, each with the waker of its task.
#[derive(Default)]
struct Connections(Mutex<HashMap<usize, (Arc<Link>, Waker)>>);

/// Closes what is left open when serving ends, or its future is dropped.
struct Closing<'a>(&'a Crew, &'a Connections);

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        self.1.tell(Order::Close, |_| true);
        self.0.dismiss();
    }
}

fn check_exposure(address: SocketAddr, options: &Http) -> io::Result<()> {
    if options.authenticator.is_some() || origin::is_local(address.ip()) {
        return Ok(());
    }
    let message = format!(
        "{address} is open to other machines, and this server authenticates no one: listen on 127.0.0.1, or give it an \
         `Http::authenticator`"
    );
    Err(io::Error::new(ErrorKind::PermissionDenied, message))
}

impl Endpoint {
    /// Binds `address`, or else the [default address](Http::default_address) or one of its fallbacks. Call it inside tokio.
    ///
    /// # Errors
    /// If the address cannot be bound, or is not loopback and there is no authenticator.
    pub fn bind(&self, address: Option<SocketAddr>) -> io::Result<TcpListener> {
        let options = self.options();
        let wanted = address.unwrap_or(options.address);
        check_exposure(wanted, options)?;
        let listen = |port| {
            let socket = if wanted.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            // On Windows this would let another program take the port over, and a restart does not need it.
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(SocketAddr::new(wanted.ip(), port))?;
            socket.listen(BACKLOG)?.into_std()
        };
        listen(wanted.port()).or_else(|error| {
            let ports =
                options.fallback_ports.clone().filter(|_| address.is_none() && error.kind() == ErrorKind::AddrInUse);
            let fallback = ports.into_iter().flatten().find_map(|port| listen(port).ok());
            fallback.ok_or_else(|| io::Error::new(error.kind(), format!("cannot listen on {wanted}: {error}")))
        })
    }

    /// Serves HTTP/1.1 on `listener` until [`Service::stop`](crate::Service::stop), and then answers the calls in flight.
    ///
    /// # Errors
    /// If the address is not loopback and there is no authenticator, or this endpoint has served before.
    pub async fn serve(&self, listener: TcpListener) -> io::Result<()> {
        let address = listener.local_addr()?;
        check_exposure(address, self.options())?;
        if !self.listen_on(address) {
            return Err(io::Error::other("an endpoint serves one listener, once"));
        }
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let (crew, connections) = (Crew::begin(self.service())?, Arc::new(Connections::default()));
        let _closing = Closing(&crew, &connections);
        let mut companions: JoinSet<_> = self.options().companions.iter().map(|task| task(self.clone())).collect();
        let stalled = Arc::clone(&connections).close_stalled(self.options().limits.client_timeout);
        let chores: [BoxFuture<()>; 2] = [Box::pin(Arc::clone(&crew).watch()), Box::pin(stalled)];
        let _chores = JoinSet::from_iter(chores);

        let mut stopping = pin!(self.service().stopping());
        while let Some(accepted) = poll_fn(|task| match stopping.as_mut().poll(task) {
            Poll::Ready(()) => Poll::Ready(None),
            Poll::Pending => listener.poll_accept(task).map(Some),
        })
        .await
        {
            let adopted = accepted.and_then(|(stream, peer)| connections.adopt(self, &crew, stream.into_std()?, peer));
            if let Err(error) = adopted {
                tracing::warn!("a connection could not be accepted: {error}");
                sleep(BACK_OFF).await;
            }
        }

        // Clients that the system has already let in would be reset, and could not tell whether their call ran.
        let listener = listener.into_std()?;
        for (stream, peer) in std::iter::from_fn(|| listener.accept().ok()).take(BACKLOG as usize) {
            let _gone = stream.set_nonblocking(true).and_then(|()| connections.adopt(self, &crew, stream, peer));
        }
        drop(listener);

        let deadline = Instant::now() + self.service().settings().limits.shutdown;
        self.drain(&connections, deadline).await;
        while let Ok(Some(_)) = timeout_at(deadline, companions.join_next()).await {}
        Ok(())
    }

    async fn drain(&self, connections: &Connections, deadline: Instant) {
        let until_idle = async |deadline| {
            while !(connections.count() == 0 && self.waiting().is_empty()) && Instant::now() < deadline {
                sleep(Duration::from_millis(1)).await;
            }
        };
        connections.tell(Order::Drain, |_| true);
        // No answer to a question can arrive any more.
        self.sessions().all().iter().for_each(|(_, kept)| kept.session.close());
        until_idle(deadline.min(Instant::now() + LAST_CALL)).await;
        connections.tell(Order::Finish, |_| true);
        until_idle(deadline).await;
        if !self.waiting().is_empty() {
            self.waiting().end("the server stopped before this call finished", |_| true);
            sleep(CLEAN_UP).await;
            until_idle(Instant::now() + LAST_WORDS).await;
        }
        self.sessions().all().iter().for_each(|(id, _)| self.sessions().remove(id));
    }
}

impl Connections {
    fn adopt(
        self: &Arc<Self>,
        endpoint: &Endpoint,
        crew: &Arc<Crew>,
        stream: TcpStream,
        peer: SocketAddr,
    ) -> io::Result<()> {
        let (mut open, limit) = (lock(&self.0), endpoint.options().limits.connections);
        // A socket that refuses the option has been reset already.
        if open.len() >= limit.saturating_add(SURPLUS) || stream.set_nodelay(true).is_err() {
            return Ok(());
        }
        let link = Link::new(peer, Arc::clone(crew));
        let served =
            connection::serve(endpoint.clone(), crew.register(stream)?, Arc::clone(&link), open.len() >= limit);
        let (key, connections) = (Arc::as_ptr(&link).addr(), Arc::clone(self));
        let waker = crew.spawn_connection(async move {
            served.await;
            lock(&connections.0).remove(&key);
        });
        open.insert(key, (link, waker));
        Ok(())
    }

    fn count(&self) -> usize {
        lock(&self.0).len()
    }

    fn tell(&self, order: Order, chosen: impl Fn(&Link) -> bool) {
        lock(&self.0).values().filter(|(link, _)| chosen(link)).for_each(|(link, task)| link.tell(order, task));
    }

    /// One timer for all, so that a request sets none.
    async fn close_stalled(self: Arc<Self>, patience: Duration) {
        loop {
            sleep(patience).await;
            self.tell(Order::Close, Link::has_stalled);
        }
    }
}
