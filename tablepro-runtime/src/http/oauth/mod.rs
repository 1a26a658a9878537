//! The server as an OAuth resource server: it takes JWT access tokens that one issuer has made for it.
//!
//! Finding the issuer's keys, and keeping them fresh, is the job of `issuer`.

mod issuer;
mod keys;

use std::time::Duration;

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Validation, decode, decode_header, get_current_timestamp};
use serde_json::Value;

use self::issuer::{Issuer, check_url};
use self::keys::Keys;
use super::{Authenticator, Credentials, Rejection, ResourceMetadata, StatusCode};
use crate::Caller;

/// How far the issuer's clock may be from ours.
const LEEWAY_SECONDS: u64 = 60;

/// Accepts JWT access tokens, and tells clients where to get one.
///
/// A token must be signed by one of the issuer's public keys, name the issuer and this server, have a subject, and be
/// within its lifetime. The subject is the [`Caller`]'s id, `scope` or `scp` gives its scopes, and
/// [`Caller::data`] has every claim as a [`serde_json::Value`].
#[must_use]
pub struct OAuth {
    metadata: ResourceMetadata,
    audience: String,
    issuer: Issuer,
}

/// Why [`OAuth`] cannot be set up as asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OAuthError(String);

impl OAuth {
    /// For the server that clients reach at `resource`, such as `https://books.example.com/mcp`, and the issuer that is
    /// spelt exactly as `issuer` in its tokens. The issuer's keys are found through its metadata, on first use.
    ///
    /// # Errors
    /// If either is not an `https` URL. `http` will do on loopback.
    pub fn new(resource: &str, issuer: &str) -> Result<Self, OAuthError> {
        [resource, issuer].into_iter().try_for_each(check_url).map_err(OAuthError)?;
        let (authorization_servers, scopes) = (vec![issuer.to_owned()], Vec::new());
        let metadata = ResourceMetadata { resource: resource.to_owned(), authorization_servers, scopes };
        Ok(Self { metadata, audience: resource.to_owned(), issuer: Issuer::new(issuer) })
    }

    /// Trusts the keys in this JSON Web Key Set, and never contacts the issuer.
    ///
    /// # Errors
    /// If it holds no public key that can check a signature.
    pub fn keys(mut self, key_set: &str) -> Result<Self, OAuthError> {
        self.issuer.fix(Keys::parse(key_set).map_err(OAuthError)?);
        Ok(self)
    }

    /// What `aud` must hold, for an issuer that does not put the resource's URL there.
    pub fn audience(self, audience: impl Into<String>) -> Self {
        Self { audience: audience.into(), ..self }
    }

    /// The scopes that clients should ask for at first. A tool that needs another tells them so.
    pub fn scopes(mut self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.metadata.scopes.extend(scopes.into_iter().map(Into::into));
        self
    }

    /// The least time between two requests for the issuer's keys, which an unknown key prompts: 10 seconds.
    pub fn refetch_interval(mut self, interval: Duration) -> Self {
        self.issuer.interval = interval;
        self
    }

    fn verify(&self, token: &str, header: &jsonwebtoken::Header, keys: &Keys) -> Result<Value, &'static str> {
        let mut validation = Validation::new(header.alg);
        (validation.leeway, validation.validate_nbf) = (LEEWAY_SECONDS, true);
        validation.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        validation.set_issuer(&self.metadata.authorization_servers);
        validation.set_audience(&[&self.audience]);
        for key in keys.matching(header) {
            return Err(match decode(token, key, &validation).map_err(jsonwebtoken::errors::Error::into_kind) {
                Ok(token) => return Ok(token.claims),
                Err(ErrorKind::InvalidSignature) => continue,
                Err(ErrorKind::ExpiredSignature) => "the token has expired",
                Err(ErrorKind::ImmatureSignature) => "the token is not valid yet",
                Err(ErrorKind::InvalidIssuer) => "the token is from another issuer",
                Err(ErrorKind::InvalidAudience) => "the token is for another server",
                Err(ErrorKind::MissingRequiredClaim(_)) => "the token must have `iss`, `aud`, `sub` and `exp`",
                Err(_) => "the token is malformed",
            });
        }
        Err("the token is not signed by the issuer")
    }
}

impl Authenticator for OAuth {
    async fn authenticate(&self, credentials: Credentials<'_>) -> Result<Caller, Rejection> {
        let token = credentials.bearer().ok_or_else(Rejection::missing_token)?;
        if let Some(caller) = self.issuer.fresh_keys().and_then(|keys| keys.recall(token, get_current_timestamp())) {
            return Ok(caller);
        }
        let header = decode_header(token).map_err(|_| Rejection::invalid_token("the token is not a signed JWT"))?;
        let keys = self.issuer.keys_for(&header).await.ok_or_else(|| {
            let message = "Service unavailable: the keys of the token's issuer could not be fetched";
            Rejection::of(StatusCode::SERVICE_UNAVAILABLE, message).retry_after(self.issuer.interval)
        })?;
        let claims = self.verify(token, &header, &keys).map_err(Rejection::invalid_token)?;
        let expires = claims["exp"].as_u64().unwrap_or_default();
        let caller = caller_of(claims);
        keys.remember(token, &caller, expires);
        Ok(caller)
    }

    fn metadata(&self) -> Option<ResourceMetadata> {
        Some(self.metadata.clone())
    }
}

fn caller_of(claims: Value) -> Caller {
    // Issuers write scopes as one text or as a list, under either name.
    let granted = ["scope", "scp"].map(|name| &claims[name]);
    let listed = granted.iter().filter_map(|scopes| scopes.as_array()).flatten();
    let scopes = granted.into_iter().chain(listed).filter_map(Value::as_str).flat_map(str::split_ascii_whitespace);
    let mut caller = Caller::new(claims["sub"].as_str().unwrap_or_default()).with_scopes(scopes);
    if let Some(name) = ["name", "preferred_username"].into_iter().find_map(|name| claims[name].as_str()) {
        caller = caller.with_name(name);
    }
    caller.with_data(claims)
}

impl std::fmt::Display for OAuthError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for OAuthError {}
