//! OAuth's protected resource metadata (RFC 9728): the document, where it is served, and its mention in challenges.

use hyper::Uri;
use serde_json::json;

use super::header::{HeaderValue, WWW_AUTHENTICATE};
use super::{Body, Bytes, Response, StatusCode};

const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";

/// What an OAuth client needs to know to get a token for this server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResourceMetadata {
    /// The URL at which clients reach MCP, such as `https://books.example.com/mcp`.
    pub resource: String,
    /// The issuers whose tokens are accepted.
    pub authorization_servers: Vec<String>,
    /// The scopes that a client should ask for.
    pub scopes: Vec<String>,
}

/// [`ResourceMetadata`], ready to send.
pub(super) struct Published {
    path: String,
    url: String,
    scopes: String,
    document: Bytes,
}

impl Published {
    pub(super) fn new(metadata: &ResourceMetadata) -> Self {
        let uri: Uri = metadata.resource.parse().unwrap_or_default();
        let path = format!("{WELL_KNOWN}{}", uri.path().trim_end_matches('/'));
        let origin = uri.scheme().zip(uri.authority()).map(|(scheme, authority)| format!("{scheme}://{authority}"));
        let mut document = json!({
            "resource": metadata.resource,
            "authorization_servers": metadata.authorization_servers,
            "bearer_methods_supported": ["header"],
        });
        if !metadata.scopes.is_empty() {
            document["scopes_supported"] = json!(metadata.scopes);
        }
        let url = origin.unwrap_or_default() + &path;
        Self { path, url, scopes: metadata.scopes.join(" "), document: document.to_string().into() }
    }

    /// Clients try the resource's own path first, and then the root.
    pub(super) fn is_at(&self, path: &str) -> bool {
        path == self.path || path == WELL_KNOWN
    }

    pub(super) fn response(&self) -> Response<Body> {
        Body::from(self.document.clone()).into_json(StatusCode::OK)
    }

    /// Adds the document's URL to the bearer challenge in `response`, if it has one.
    pub(super) fn mention_in(&self, response: &mut Response<Body>) {
        let Some(header) = response.headers_mut().get_mut(WWW_AUTHENTICATE) else { return };
        let Some(challenge) = header.to_str().ok().filter(|challenge| challenge.starts_with("Bearer")) else { return };
        let separator = if challenge == "Bearer" { "" } else { "," };
        let mut longer = format!(r#"{challenge}{separator} resource_metadata="{}""#, self.url);
        if !self.scopes.is_empty() && !challenge.contains("scope=") {
            longer = format!(r#"{longer}, scope="{}""#, self.scopes);
        }
        if let Ok(longer) = HeaderValue::try_from(longer) {
            *header = longer;
        }
    }
}
