//! Who is calling: the trait that says so, and its simplest implementation.

use std::net::SocketAddr;
use std::pin::Pin;

use subtle::ConstantTimeEq;

use super::header::AUTHORIZATION;
use super::{HeaderMap, Rejection, ResourceMetadata};
use crate::{Caller, Service};

/// Names the caller of each MCP request, or turns it away. It is asked before the request's body is read, and
/// again if that took more than half a second.
pub trait Authenticator: Send + Sync + 'static {
    /// The caller that `credentials` prove. An implementation may be an `async fn`.
    fn authenticate(&self, credentials: Credentials<'_>) -> impl Future<Output = Result<Caller, Rejection>> + Send;

    /// Where OAuth clients can get a token. If there is such a place, the server publishes it, and names it in every
    /// bearer challenge. It is asked once.
    fn metadata(&self) -> Option<ResourceMetadata> {
        None
    }
}

/// What a request offers as proof of its caller.
#[derive(Clone, Copy)]
pub struct Credentials<'a> {
    pub(super) headers: &'a HeaderMap,
    pub(super) peer: Option<SocketAddr>,
    pub(super) service: &'a Service,
}

/// A fixed set of bearer tokens, each standing for one caller.
#[derive(Default)]
#[must_use]
pub struct StaticTokens(Vec<(String, Caller)>);

type Authenticating<'a> = Pin<Box<dyn Future<Output = Result<Caller, Rejection>> + Send + 'a>>;

/// [`Authenticator`], in a form that can be boxed.
pub(super) trait Authenticate: Send + Sync {
    fn caller<'a>(&'a self, credentials: Credentials<'a>) -> Authenticating<'a>;
    fn published(&self) -> Option<ResourceMetadata>;
}

impl<A: Authenticator> Authenticate for A {
    fn caller<'a>(&'a self, credentials: Credentials<'a>) -> Authenticating<'a> {
        Box::pin(self.authenticate(credentials))
    }

    fn published(&self) -> Option<ResourceMetadata> {
        self.metadata()
    }
}

impl<'a> Credentials<'a> {
    /// The token in `Authorization: Bearer TOKEN`, whatever the scheme's letter case. It is never empty.
    #[must_use]
    pub fn bearer(&self) -> Option<&'a str> {
        let (scheme, token) = self.headers.get(AUTHORIZATION)?.to_str().ok()?.trim_ascii().split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then(|| token.trim_ascii())
    }

    /// The request's headers.
    #[must_use]
    pub fn headers(&self) -> &'a HeaderMap {
        self.headers
    }

    /// The other end of the connection, which behind a proxy is the proxy. In a router of your own it is known only if
    /// you put a [`SocketAddr`] among the request's extensions.
    #[must_use]
    pub fn peer(&self) -> Option<SocketAddr> {
        self.peer
    }

    /// The server, for its state and its activity log.
    #[must_use]
    pub fn service(&self) -> &'a Service {
        self.service
    }
}

impl StaticTokens {
    /// A set that accepts no token yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Accepts `token` as `caller`. Space around it, such as the line break that ends a file, is no part of it.
    pub fn with(mut self, token: &str, caller: Caller) -> Self {
        self.0.push((token.trim_ascii().to_owned(), caller));
        self
    }
}

impl Authenticator for StaticTokens {
    async fn authenticate(&self, credentials: Credentials<'_>) -> Result<Caller, Rejection> {
        let offered = credentials.bearer().ok_or_else(Rejection::missing_token)?;
        let known = self.0.iter().find(|(token, _)| token.as_bytes().ct_eq(offered.as_bytes()).into());
        known.map(|(_, caller)| caller.clone()).ok_or_else(|| Rejection::invalid_token("the token is not known"))
    }
}
