//! One server as HTTP sees it: the checks that every request passes, and which part answers it.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use hyper::http::request::Parts;

use super::connection::Link;
use super::exchange::{self, Waiting};
use super::mailbox::{Mailbox, Reader};
use super::mcp::{self, Mcp};
use super::metadata::Published;
use super::options::Route;
use super::origin::{self, Source};
use super::request::McpHeaders;
use super::sessions::Sessions;
use super::upload::Uploads;
use super::{Body, Bytes, Credentials, Events, Http, Method, PATH, Rejection, Request, Response, StatusCode};
use crate::sync::BoxFuture;
use crate::{Caller, Service, State};

/// A body that takes longer than this has its token checked again, or holding one back would outlast a revocation.
const STALE_CHECK: Duration = Duration::from_millis(500);

/// A server's HTTP side. Clones are cheap, and share their sessions.
///
/// It can [serve](Endpoint::serve) a listener itself. It is also a tower `Service`, which answers MCP at whatever path
/// a router of your own gives it.
#[derive(Clone)]
pub struct Endpoint(Arc<Shared>);

struct Shared {
    service: Service,
    options: State<Http>,
    sessions: Arc<Sessions>,
    waiting: Arc<Waiting>,
    messages: Uploads,
    /// Apart from `messages`, since a route is open to those who have no token.
    route_bodies: Uploads,
    metadata: Option<Published>,
    address: OnceLock<SocketAddr>,
}

/// What a path leads to.
#[derive(Clone, Copy)]
enum Target<'a> {
    Mcp,
    Metadata(&'a Published),
    Route(&'a Route),
    Nothing,
}

impl Endpoint {
    /// An endpoint with the options that were given to [`Server::http`](crate::Server::http).
    #[must_use]
    pub fn new(service: &Service) -> Self {
        let settings = service.settings();
        let options = service.state::<Http>().expect("every server is built with its options");
        let metadata = options.authenticator.as_ref().and_then(|authenticator| authenticator.published());
        let largest = settings.limits.message_bytes.max(options.limits.route_body_bytes);
        Self(Arc::new(Shared {
            service: service.clone(),
            sessions: Sessions::new(settings.limits.sessions, options.limits.session_idle),
            waiting: Arc::default(),
            messages: Uploads::new(largest),
            route_bodies: Uploads::new(largest),
            metadata: metadata.as_ref().map(Published::new),
            address: OnceLock::new(),
            options,
        }))
    }

    /// The server.
    #[must_use]
    pub fn service(&self) -> &Service {
        &self.0.service
    }

    /// The address that it listens on, once it does.
    #[must_use]
    pub fn address(&self) -> Option<SocketAddr> {
        self.0.address.get().copied()
    }

    /// Ends the sessions, streams and running calls of every caller that is `chosen`, as when a token is revoked.
    ///
    /// Have the authenticator refuse them first, or they can come straight back.
    pub fn disconnect(&self, mut chosen: impl FnMut(&Caller) -> bool) {
        for (id, kept) in self.0.sessions.all() {
            if kept.caller.as_deref().is_some_and(&mut chosen) {
                self.0.sessions.remove(&id);
            }
        }
        self.0.waiting.end("the caller's access has ended", |peer| peer.caller.as_deref().is_some_and(&mut chosen));
    }

    /// A stream of server-sent events for a [route](Http::route) to answer with. It ends when the server stops.
    #[must_use]
    pub fn events(&self) -> (Events, Response<Body>) {
        let mailbox = Arc::new(Mailbox::default());
        (
            Events(Arc::clone(&mailbox)),
            exchange::until_ended(self.service().clone(), Reader(mailbox), self.options().heartbeat(), ()),
        )
    }

    pub(super) fn options(&self) -> &Http {
        &self.0.options
    }

    pub(super) fn sessions(&self) -> &Arc<Sessions> {
        &self.0.sessions
    }

    pub(super) fn waiting(&self) -> &Arc<Waiting> {
        &self.0.waiting
    }

    /// False if it has an address already.
    pub(super) fn listen_on(&self, address: SocketAddr) -> bool {
        self.0.address.set(address).is_ok()
    }

    /// `link` is the connection, where that is the endpoint's own.
    pub(super) async fn answer(
        &self,
        request: Request<impl hyper::body::Body<Data = Bytes>>,
        link: Option<&Link>,
    ) -> Response<Body> {
        let (request, body) = request.into_parts();
        let target = self.target(request.uri.path(), link.is_some());
        let peer = link.map(|link| link.peer).or_else(|| request.extensions.get().copied());
        let source = match self.check_source(&request, peer, target) {
            Ok(source) => source,
            Err(rejection) => return rejection.answering(&request.headers).into_response(),
        };
        let answered = match target {
            Target::Nothing => Err(Rejection::of(StatusCode::NOT_FOUND, format!("Not found: MCP is served at {PATH}"))),
            Target::Mcp | Target::Metadata(_) | Target::Route(Route { cors: true, .. })
                if request.method == Method::OPTIONS =>
            {
                Ok(origin::preflight())
            }
            Target::Mcp => self.mcp(&request, body, peer, link).await.map_err(|why| why.answering(&request.headers)),
            Target::Metadata(metadata) => Ok(metadata.response()),
            Target::Route(route) => Box::pin(self.route(route, request, body, peer, link)).await,
        };
        let mut response = answered.unwrap_or_else(Rejection::into_response);
        if let (Some(metadata), Target::Mcp) = (&self.0.metadata, target) {
            metadata.mention_in(&mut response);
        }
        if let Source::Allowed(origin) = source {
            origin::share(response.headers_mut(), origin);
        }
        response
    }

    fn target(&self, path: &str, is_whole_server: bool) -> Target<'_> {
        if path.strip_suffix('/').unwrap_or(path) == PATH {
            return Target::Mcp;
        }
        let metadata = self.0.metadata.as_ref().filter(|metadata| metadata.is_at(path)).map(Target::Metadata);
        let route = || self.options().routes.iter().find(|route| route.matches(path)).map(Target::Route);
        metadata.or_else(route).unwrap_or(if is_whole_server { Target::Nothing } else { Target::Mcp })
    }

    fn check_source(&self, request: &Parts, peer: Option<SocketAddr>, target: Target<'_>) -> Result<Source, Rejection> {
        if self.options().authenticator.is_none() && peer.is_some_and(|peer| !origin::is_local(peer.ip())) {
            return Err(origin::forbidden("a server without authentication serves only its own machine"));
        }
        match (origin::check(request, self.options(), self.address())?, target) {
            (Source::Local | Source::Allowed(_), Target::Route(Route { cors: false, .. })) => {
                Err(origin::forbidden("only the server's own pages may use this path"))
            }
            (source, _) => Ok(source),
        }
    }

    async fn mcp(
        &self,
        request: &Parts,
        body: impl hyper::body::Body<Data = Bytes>,
        peer: Option<SocketAddr>,
        link: Option<&Link>,
    ) -> Result<Response<Body>, Rejection> {
        let credentials = Credentials { headers: &request.headers, peer, service: self.service() };
        let authenticator = self.options().authenticator.as_deref();
        let (caller, checked) = match authenticator {
            Some(authenticator) => (Some(Arc::new(authenticator.caller(credentials).await?)), Some(Instant::now())),
            None => (None, None),
        };
        let mut mcp = Mcp { endpoint: self, headers: McpHeaders::read(&request.headers)?, caller };
        match request.method {
            Method::POST => {
                mcp.check_media_types()?;
                let message = self.0.messages.read(body, self.service().settings().limits.message_bytes).await?;
                let _turn = link.map(Link::take_turn);
                if let Some(authenticator) = authenticator
                    && checked.is_some_and(|checked| checked.elapsed() > STALE_CHECK)
                {
                    mcp.caller = Some(Arc::new(authenticator.caller(credentials).await?));
                }
                mcp.post(message, link.map(|link| &link.crew)).await
            }
            Method::GET => mcp.get(),
            Method::DELETE => mcp.delete(),
            _ => Ok(mcp::method_not_allowed()),
        }
    }

    async fn route(
        &self,
        route: &Route,
        mut request: Parts,
        body: impl hyper::body::Body<Data = Bytes>,
        peer: Option<SocketAddr>,
        link: Option<&Link>,
    ) -> Result<Response<Body>, Rejection> {
        let body = self.0.route_bodies.read(body, self.options().limits.route_body_bytes).await?;
        let _turn = link.map(Link::take_turn);
        if let Some(peer) = peer {
            request.extensions.insert(peer);
        }
        Ok((route.handler)(Request::from_parts(request, body), self.clone()).await)
    }
}

impl<B: hyper::body::Body<Data = Bytes> + Send + 'static> tower_service::Service<Request<B>> for Endpoint {
    type Response = Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<Result<Response<Body>, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let endpoint = self.clone();
        Box::pin(async move { Ok(endpoint.answer(request, None).await) })
    }
}
