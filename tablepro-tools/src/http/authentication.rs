//! Turns an HTTP request's token into a caller, or refuses it in TablePro's words.

use std::collections::HashSet;
use std::time::Duration;

use tablepro_runtime::http::header::AUTHORIZATION;
use tablepro_runtime::http::{Authenticator, Credentials, Endpoint, Rejection, StatusCode};
use tablepro_runtime::{Activity, Caller, Level};

use super::lockout::{Key, Lockout};
use crate::error::Error;
use crate::gate::{Gate, state};
use crate::tokens::{Status, Token, Tokens};

/// How often a server looks for tokens that have ended.
const REVOCATION_POLL: Duration = Duration::from_millis(150);

pub(super) struct TokenAuthenticator {
    tokens: Tokens,
    lockout: Lockout,
}

impl TokenAuthenticator {
    pub fn new(tokens: Tokens) -> Self {
        Self { tokens, lockout: Lockout::default() }
    }
}

impl Authenticator for TokenAuthenticator {
    async fn authenticate(&self, credentials: Credentials<'_>) -> Result<Caller, Rejection> {
        let address = credentials.peer().map(|peer| peer.ip());
        let record = |action: &str, outcome: &str, details: &str, token: Option<&Token>| {
            let level = if outcome == "success" { Level::Debug } else { Level::Warn };
            let mut entry = Activity::new("auth", action).level(level).outcome(outcome).details(details);
            entry.subject = address.map(|address| address.to_string());
            credentials.service().record(&token.iter().fold(entry, |entry, token| entry.by(&token.caller())));
        };
        // Many clients try without a token first, so that is not held against them.
        if !credentials.headers().contains_key(AUTHORIZATION) {
            record("auth.failure", "denied", "No token", None);
            return Err(unauthenticated());
        }
        let key = Key::new(address, credentials.bearer());
        if let Some(wait) = self.lockout.wait(&key) {
            return Err(rate_limited(wait));
        }
        let token = match credentials.bearer() {
            Some(text) => self.tokens.find(text).await.map_err(unavailable)?,
            None => None,
        };
        let (reason, rejection) = match &token {
            Some(token @ Token { status: Status::Active, .. }) => {
                self.lockout.clear(&key);
                if self.tokens.note_use(token).await.map_err(unavailable)? {
                    record("auth.success", "success", &token.scope.to_string(), Some(token));
                }
                return Ok(token.caller());
            }
            Some(Token { status: Status::Expired, .. }) => ("Token expired", expired()),
            Some(Token { status: Status::Revoked, .. }) => ("Token revoked", invalid()),
            None if credentials.bearer().is_some() => ("Token unknown", invalid()),
            None => ("Not a bearer token", unauthenticated()),
        };
        let lockout = self.lockout.fail(key);
        let (action, outcome) =
            if lockout.is_some() { ("auth.rateLimited", "rateLimited") } else { ("auth.failure", "denied") };
        record(action, outcome, reason, token.as_ref());
        Err(lockout.map_or(rejection, rate_limited))
    }
}

/// Ends the sessions, streams and running calls of each token that has stopped working, whichever process ended it.
pub(super) async fn keep_enforcing_revocations(endpoint: &Endpoint) {
    let gate = state::<Gate>(endpoint.service());
    let mut missed = HashSet::new();
    loop {
        tokio::time::sleep(REVOCATION_POLL).await;
        // If the file cannot be read, no new request gets in either.
        let Ok(tokens) = gate.tokens.list().await else { continue };
        let active = tokens.iter().filter(|token| token.status == Status::Active);
        let active: HashSet<_> = active.map(|token| token.id.to_string()).collect();
        // A token may be newer than one list, but not than two.
        let missed_before = std::mem::take(&mut missed);
        endpoint.disconnect(|caller| {
            if active.contains(caller.id()) {
                return false;
            }
            missed.insert(caller.id().to_owned());
            missed_before.contains(caller.id())
        });
    }
}

fn unauthenticated() -> Rejection {
    Rejection::new(StatusCode::UNAUTHORIZED, -32009, "Unauthenticated").challenge(r#"Bearer realm="TablePro MCP""#)
}

fn invalid() -> Rejection {
    Rejection::new(StatusCode::UNAUTHORIZED, -32007, "Token invalid").challenge(r#"Bearer error="invalid_token""#)
}

fn expired() -> Rejection {
    Rejection::new(StatusCode::UNAUTHORIZED, -32008, "Token expired")
        .challenge(r#"Bearer error="invalid_token", error_description="token expired""#)
}

fn rate_limited(wait: Duration) -> Rejection {
    Rejection::new(StatusCode::TOO_MANY_REQUESTS, -32000, "Rate limited").retry_after(wait)
}

fn unavailable(error: Error) -> Rejection {
    tracing::error!(%error, "cannot check a token");
    Rejection::new(StatusCode::SERVICE_UNAVAILABLE, -32000, "Service unavailable")
}
