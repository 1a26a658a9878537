//! Streamable HTTP: every revision at once, at `/mcp`.
//!
//! Give a server its [`Http`] options, and its `serve --http ADDR` command does the rest. To serve without the command
//! line, or inside a router of your own, make an [`Endpoint`].
//!
//! ```
//! use tablepro_runtime::http::{Http, StaticTokens};
//! use tablepro_runtime::{Caller, Server};
//!
//! fn behind_a_token(server: Server, token: &str) -> Server {
//!     let tokens = StaticTokens::new().with(token, Caller::new("reports").with_scopes(["books:read"]));
//!     server.http(Http::new().authenticator(tokens))
//! }
//! ```

// A request goes one way: `listener`, `connection`, `endpoint` (with `origin` and `auth`), `mcp`, `exchange`.
mod auth;
mod body;
mod connection;
mod crew;
mod endpoint;
mod exchange;
mod listener;
mod mailbox;
mod mcp;
mod metadata;
#[cfg(feature = "oauth")]
mod oauth;
mod options;
mod origin;
mod rejection;
mod request;
mod sessions;
mod upload;

pub use hyper::body::Bytes;
pub use hyper::{HeaderMap, Method, Request, Response, StatusCode, header};

pub use self::auth::{Authenticator, Credentials, StaticTokens};
pub use self::body::{Body, Events};
pub use self::endpoint::Endpoint;
pub use self::metadata::ResourceMetadata;
#[cfg(feature = "oauth")]
pub use self::oauth::{OAuth, OAuthError};
pub use self::options::{Http, HttpLimits};
pub use self::rejection::Rejection;

/// Where MCP is served.
pub(crate) const PATH: &str = "/mcp";
