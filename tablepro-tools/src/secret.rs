//! Makes, hashes and compares the secrets that stand for a right: tokens, and the keys of the console and the server.

use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

pub(crate) fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    bytes
}

/// 256 random bits, as unpadded base64url.
pub(crate) fn generate() -> String {
    URL_SAFE_NO_PAD.encode(random_bytes::<32>())
}

/// SHA-256 over `salt` and then `text`, as unpadded base64url. With no salt, that is a PKCE challenge.
pub(crate) fn digest(salt: &[u8], text: &str) -> String {
    URL_SAFE_NO_PAD.encode(Sha256::new().chain_update(salt).chain_update(text).finalize())
}

/// Whether `text` has the form of a [`digest`].
pub(crate) fn is_digest(text: &str) -> bool {
    URL_SAFE_NO_PAD.decode(text).is_ok_and(|bytes| bytes.len() == Sha256::output_size())
}

/// Compares in a time that does not depend on where the two differ.
pub(crate) fn same(offered: &str, expected: &str) -> bool {
    offered.as_bytes().ct_eq(expected.as_bytes()).into()
}

/// Whether a request has exactly `Authorization: Bearer` and this secret.
pub(crate) fn is_borne(headers: &HeaderMap, secret: &str) -> bool {
    let offered = headers.get(AUTHORIZATION).and_then(|header| header.to_str().ok()?.strip_prefix("Bearer "));
    offered.is_some_and(|offered| same(offered, secret))
}
