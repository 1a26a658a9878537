//! What an author can choose about HTTP, as plain data.

use std::net::{Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::time::Duration;

use super::auth::Authenticate;
use super::{Authenticator, Body, Bytes, Endpoint, Request, Response};
use crate::sync::BoxFuture;

/// The options of the HTTP transport, for [`Server::http`](crate::Server::http).
#[must_use = "options do nothing until they are given to `Server::http`"]
pub struct Http {
    pub(super) authenticator: Option<Box<dyn Authenticate>>,
    pub(super) origins: Vec<String>,
    pub(super) hosts: Vec<String>,
    pub(super) sessions: bool,
    pub(super) limits: HttpLimits,
    pub(super) address: SocketAddr,
    pub(super) fallback_ports: Option<RangeInclusive<u16>>,
    pub(super) routes: Vec<Route>,
    pub(super) companions: Vec<Companion>,
}

/// The bounds that HTTP adds to a server's [`Limits`](crate::Limits).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HttpLimits {
    /// Open connections: 4,096. One more is answered 503.
    pub connections: usize,
    /// The request line and headers: 16 KiB. More is answered 431.
    pub header_bytes: usize,
    /// The body of a request to an application's own route: 1 MiB. More is answered 413.
    pub route_body_bytes: usize,
    /// How long a client may take to send a whole request, or go without reading, before its connection is closed: 30
    /// seconds at least, and twice that at most.
    pub client_timeout: Duration,
    /// How long a session lasts with no request and no open stream: 30 minutes.
    pub session_idle: Duration,
}

type Companion = Box<dyn Fn(Endpoint) -> BoxFuture<()> + Send + Sync>;
type Handler = Box<dyn Fn(Request<Bytes>, Endpoint) -> BoxFuture<Response<Body>> + Send + Sync>;

pub(super) struct Route {
    path: String,
    pub(super) cors: bool,
    pub(super) handler: Handler,
}

impl Default for HttpLimits {
    fn default() -> Self {
        Self {
            connections: 4096,
            header_bytes: 16 << 10,
            route_body_bytes: 1 << 20,
            client_timeout: Duration::from_secs(30),
            session_idle: Duration::from_mins(30),
        }
    }
}

impl Default for Http {
    fn default() -> Self {
        Self {
            authenticator: None,
            origins: Vec::new(),
            hosts: Vec::new(),
            sessions: true,
            limits: HttpLimits::default(),
            address: (Ipv4Addr::LOCALHOST, 8000).into(),
            fallback_ports: None,
            routes: Vec::new(),
            companions: Vec::new(),
        }
    }
}

impl Http {
    /// The defaults: loopback only, no authentication, and sessions for the revisions that have them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has `authenticator` name the caller of every MCP request. Only then can the server listen beyond loopback.
    pub fn authenticator(self, authenticator: impl Authenticator) -> Self {
        Self { authenticator: Some(Box::new(authenticator)), ..self }
    }

    /// Lets web pages from `origin` call the server, and answers them with CORS headers. Write it as a browser sends
    /// it, `https://app.example.com`, or with `:*` for any port.
    pub fn allow_origin(mut self, origin: &str) -> Self {
        self.origins.push(origin.trim_end_matches('/').to_owned());
        self
    }

    /// Accepts `host`, on any port, in the `Host` header: the name by which clients know a proxy in front.
    ///
    /// Loopback names are always accepted. So is any name on a listener beyond loopback, until one is given here.
    pub fn allow_host(mut self, host: &str) -> Self {
        self.hosts.push(super::origin::without_port(host).to_owned());
        self
    }

    /// Issues no sessions, so that any replica can answer any request.
    ///
    /// Clients older than 2026-07-28 then cannot be asked questions, cancel a call or hear of changes.
    pub fn sessionless(self) -> Self {
        Self { sessions: false, ..self }
    }

    /// Replaces the limits.
    pub fn limits(self, limits: HttpLimits) -> Self {
        Self { limits, ..self }
    }

    /// Where `serve --http` listens when it is given no address, in place of `127.0.0.1:8000`.
    pub fn default_address(self, address: impl Into<SocketAddr>) -> Self {
        Self { address: address.into(), ..self }
    }

    /// Takes the first free one of `ports` when the default address is in use.
    pub fn fallback_ports(self, ports: RangeInclusive<u16>) -> Self {
        Self { fallback_ports: Some(ports), ..self }
    }

    /// Serves `path`, and everything under it, with `handler`. The first route that matches wins.
    ///
    /// The authenticator is not asked, and a web page must be the server's own. The client's address is among the
    /// request's extensions, as a [`SocketAddr`].
    pub fn route<F>(self, path: &str, handler: impl Fn(Request<Bytes>, Endpoint) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Response<Body>> + Send + 'static,
    {
        self.add_route(path, false, Box::new(move |request, endpoint| Box::pin(handler(request, endpoint))))
    }

    /// As [`Http::route`], and open to the same web pages as MCP is.
    pub fn cors_route<F>(
        self,
        path: &str,
        handler: impl Fn(Request<Bytes>, Endpoint) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Response<Body>> + Send + 'static,
    {
        self.add_route(path, true, Box::new(move |request, endpoint| Box::pin(handler(request, endpoint))))
    }

    fn add_route(mut self, path: &str, cors: bool, handler: Handler) -> Self {
        self.routes.push(Route { path: path.trim_end_matches('/').to_owned(), cors, handler });
        self
    }

    /// Runs a task once the address is bound. It should end soon after [`Service::stopping`](crate::Service::stopping),
    /// and is waited for as a call in flight is.
    pub fn while_listening<F>(mut self, task: impl Fn(Endpoint) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = ()> + Send + 'static,
    {
        self.companions.push(Box::new(move |endpoint| Box::pin(task(endpoint))));
        self
    }

    /// How long a stream may be quiet. What it then writes also shows that its client still reads.
    pub(super) fn heartbeat(&self) -> Duration {
        self.limits.client_timeout / 3
    }
}

impl Route {
    pub(super) fn matches(&self, path: &str) -> bool {
        path.strip_prefix(&self.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}
