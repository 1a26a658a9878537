//! Fetches an issuer's keys through its metadata, and again when they are old or a token names a new one.
//!
//! Only the configured issuer and the URL in its own metadata are ever contacted: nothing in a token is.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use hyper::Uri;
use jsonwebtoken::Header;
use serde_json::Value;
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use super::keys::Keys;
use crate::http::origin::is_loopback;
use crate::sync::lock;

/// A key that the issuer has withdrawn is trusted for this long at most, while the issuer can be reached.
const LIFETIME: Duration = Duration::from_mins(10);
const TIMEOUT: Duration = Duration::from_secs(5);
const DOCUMENT_BYTES: u64 = 1 << 20;

pub(super) struct Issuer {
    url: String,
    pub(super) interval: Duration,
    known: Arc<Mutex<Option<Known>>>,
    /// When keys were last asked for. It is held while they are, so that one request serves all who wait.
    asked: Arc<tokio::sync::Mutex<Option<Instant>>>,
}

#[derive(Clone)]
struct Known {
    keys: Arc<Keys>,
    /// `None` for keys that the application gave.
    fetched: Option<Instant>,
}

impl Issuer {
    pub(super) fn new(url: &str) -> Self {
        Self { url: url.to_owned(), interval: Duration::from_secs(10), known: Arc::default(), asked: Arc::default() }
    }

    pub(super) fn fix(&mut self, keys: Keys) {
        *lock(&self.known) = Some(Known { keys: Arc::new(keys), fetched: None });
    }

    pub(super) fn fresh_keys(&self) -> Option<Arc<Keys>> {
        let known = lock(&self.known).clone()?;
        known.fetched.is_none_or(|fetched| fetched.elapsed() < LIFETIME).then_some(known.keys)
    }

    /// The best keys there are for a token with this header. Old ones serve while the issuer cannot be reached.
    pub(super) async fn keys_for(&self, header: &Header) -> Option<Arc<Keys>> {
        let known = lock(&self.known).clone();
        let usable = known.as_ref().filter(|known| known.fetched.is_none() || known.keys.matching(header).count() > 0);
        if let Some(known) = usable {
            // The new ones are not waited for, so an issuer that is down slows no one.
            if self.fresh_keys().is_none()
                && let Ok(turn) = Arc::clone(&self.asked).try_lock_owned()
            {
                self.refetch(turn);
            }
            return Some(Arc::clone(&known.keys));
        }
        if let Some(fetching) = self.refetch(Arc::clone(&self.asked).lock_owned().await) {
            fetching.await.ok()?;
        }
        lock(&self.known).as_ref().map(|known| Arc::clone(&known.keys))
    }

    fn refetch(&self, mut asked: tokio::sync::OwnedMutexGuard<Option<Instant>>) -> Option<tokio::task::JoinHandle<()>> {
        if asked.is_some_and(|asked| asked.elapsed() < self.interval) {
            return None;
        }
        let (url, known) = (self.url.clone(), Arc::clone(&self.known));
        Some(tokio::task::spawn_blocking(move || {
            match fetch_keys(&url) {
                Ok(keys) => *lock(&known) = Some(Known { keys: Arc::new(keys), fetched: Some(Instant::now()) }),
                Err(reason) => tracing::warn!("the keys of {url} could not be fetched: {reason}"),
            }
            *asked = Some(Instant::now());
        }))
    }
}

fn fetch_keys(issuer: &str) -> Result<Keys, String> {
    let (uri, base) = (issuer.parse::<Uri>().unwrap_or_default(), issuer.trim_end_matches('/'));
    let path = uri.path().trim_end_matches('/');
    let origin = base.strip_suffix(path).unwrap_or(base);
    let describe = |url: String| {
        let metadata: Value = serde_json::from_str(&get(&url)?).map_err(|error| format!("{url}: {error}"))?;
        let keys_url = metadata["jwks_uri"].as_str().filter(|_| metadata["issuer"] == issuer);
        keys_url.map(str::to_owned).ok_or_else(|| format!("{url} has no `jwks_uri`, or another `issuer`"))
    };
    // OAuth puts its well-known name before the issuer's path, and OpenID Connect after it.
    let keys_url = describe(format!("{origin}/.well-known/oauth-authorization-server{path}")).or_else(|first| {
        describe(format!("{base}/.well-known/openid-configuration")).map_err(|second| format!("{first}; {second}"))
    })?;
    Keys::parse(&get(&keys_url)?)
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
fn get(url: &str) -> Result<String, String> {
    check_url(url)?;
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let mut config = Agent::config_builder().tls_config(tls.build()).timeout_global(Some(TIMEOUT));
    // A redirect must not lead to an unprotected URL, nor a proxy see one.
    config = if url.starts_with("https:") { config.https_only(true) } else { config.max_redirects(0).proxy(None) };
    let response = config.build().new_agent().get(url).call();
    let text = response.and_then(|response| response.into_body().with_config().limit(DOCUMENT_BYTES).read_to_string());
    text.map_err(|error| format!("{url}: {error}"))
}

pub(super) fn check_url(url: &str) -> Result<(), String> {
    let uri: Uri = url.parse().unwrap_or_default();
    match (uri.scheme_str(), uri.host()) {
        (Some("https"), Some(_)) => Ok(()),
        (Some("http"), Some(host)) if is_loopback(host) => Ok(()),
        _ => Err(format!("`{url}` must be an https URL, or an http one on loopback")),
    }
}
