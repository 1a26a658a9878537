//! Keeps web pages out: the `Host` check against DNS rebinding, the `Origin` check, and CORS for the pages let in.

use std::net::{IpAddr, SocketAddr};

use hyper::http::request::Parts;

use super::header::{self, HeaderValue};
use super::{Body, HeaderMap, Http, Rejection, Response, StatusCode};

const METHODS: &str = "GET, POST, DELETE, OPTIONS";
const HEADERS: &str =
    "Content-Type, Authorization, Mcp-Session-Id, MCP-Protocol-Version, Mcp-Method, Mcp-Name, Last-Event-ID";

/// Where a request comes from, as far as a browser is concerned.
pub(super) enum Source {
    /// A program, or one of the server's own pages.
    Direct,
    /// A page on this machine. A browser lets it read nothing, as it gets no CORS headers.
    Local,
    /// A page from an origin that the application allows.
    Allowed(HeaderValue),
}

/// Checks `Host` and `Origin`. `bound` is the listener's address, where that is known.
pub(super) fn check(request: &Parts, options: &Http, bound: Option<SocketAddr>) -> Result<Source, Rejection> {
    // HTTP/2 has the name in its target, and no `Host`.
    let target = request.uri.authority().map(|authority| authority.as_str());
    let host = target.or_else(|| request.headers.get(header::HOST)?.to_str().ok()).unwrap_or_default();
    let name = without_port(host);
    let is_known = is_loopback(name) || options.hosts.iter().any(|allowed| allowed.eq_ignore_ascii_case(name));
    let takes_any_name = || options.hosts.is_empty() && bound.is_some_and(|bound| !is_local(bound.ip()));
    if !is_known && !takes_any_name() {
        return Err(forbidden("the `Host` header is not a name of this server; see `--allow-host`"));
    }

    let Some(header) = request.headers.get(header::ORIGIN) else { return Ok(Source::Direct) };
    let origin = header.to_str().unwrap_or_default();
    let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://")).unwrap_or_default();
    // A page that has rebound its name to this server is "its own" too, so the name must be a known one.
    if is_known && authority.eq_ignore_ascii_case(host) {
        Ok(Source::Direct)
    } else if options.origins.iter().any(|allowed| matches(allowed, origin)) {
        Ok(Source::Allowed(header.clone()))
    } else if is_loopback(without_port(authority)) {
        Ok(Source::Local)
    } else {
        Err(forbidden("pages from this `Origin` may not call the server; see `--allow-origin`"))
    }
}

pub(super) fn forbidden(reason: &str) -> Rejection {
    Rejection::of(StatusCode::FORBIDDEN, format!("Forbidden: {reason}"))
}

pub(super) fn is_local(address: IpAddr) -> bool {
    address.to_canonical().is_loopback()
}

pub(super) fn is_loopback(name: &str) -> bool {
    name == "127.0.0.1"
        || name.eq_ignore_ascii_case("localhost")
        || name.trim_start_matches('[').trim_end_matches(']').parse().is_ok_and(is_local)
}

pub(super) fn without_port(authority: &str) -> &str {
    match authority.rsplit_once(':') {
        Some((name, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => name,
        _ => authority,
    }
}

fn matches(allowed: &str, origin: &str) -> bool {
    match allowed.strip_suffix(":*") {
        Some(any_port) => any_port.eq_ignore_ascii_case(without_port(origin)),
        None => allowed.eq_ignore_ascii_case(origin),
    }
}

/// The answer to `OPTIONS`.
pub(super) fn preflight() -> Response<Body> {
    with_methods(Body::empty(StatusCode::NO_CONTENT))
}

pub(super) fn with_methods(mut response: Response<Body>) -> Response<Body> {
    response.headers_mut().insert(header::ALLOW, HeaderValue::from_static(METHODS));
    response
}

/// Lets the page at `origin` read a response.
pub(super) fn share(headers: &mut HeaderMap, origin: HeaderValue) {
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    for (name, value) in [
        (header::VARY, "Origin"),
        (header::ACCESS_CONTROL_ALLOW_METHODS, METHODS),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, HEADERS),
        (header::ACCESS_CONTROL_EXPOSE_HEADERS, "Mcp-Session-Id, WWW-Authenticate, Retry-After"),
        (header::ACCESS_CONTROL_MAX_AGE, "86400"),
    ] {
        headers.append(name, HeaderValue::from_static(value));
    }
}
