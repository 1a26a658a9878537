//! An issuer's public keys, and the tokens that they have vouched for lately.

use std::collections::HashMap;
use std::sync::Mutex;

use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Header};
use serde_json::Value;

use crate::Caller;
use crate::sync::lock;

const REMEMBERED_TOKENS: usize = 4096;

pub(super) struct Keys {
    keys: Vec<Key>,
    /// Checking a signature costs many times what a light call does. These go when the keys are replaced.
    verified: Mutex<HashMap<String, (Caller, u64)>>,
}

struct Key {
    id: Option<String>,
    /// The one algorithm that the issuer uses it with, if it says.
    algorithm: Value,
    key: DecodingKey,
}

impl Keys {
    /// Reads a JSON Web Key Set. Keys of other kinds and for other uses are passed over.
    pub(super) fn parse(key_set: &str) -> Result<Self, String> {
        let set: Value = serde_json::from_str(key_set.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("the key set is not JSON: {error}"))?;
        let keys: Vec<_> = set["keys"].as_array().into_iter().flatten().filter_map(Key::read).collect();
        if keys.is_empty() {
            return Err("the key set has no RSA, EC or Ed25519 signing key under `keys`".to_owned());
        }
        Ok(Self { keys, verified: Mutex::default() })
    }

    /// The keys that could have signed a token with this header.
    pub(super) fn matching<'a>(&'a self, header: &'a Header) -> impl Iterator<Item = &'a DecodingKey> {
        let fits = |key: &&Key| {
            key.key.family().algorithms().contains(&header.alg)
                && (key.algorithm.is_null() || key.algorithm == serde_json::json!(header.alg))
                && key.id.as_ref().zip(header.kid.as_ref()).is_none_or(|(ours, theirs)| ours == theirs)
        };
        self.keys.iter().filter(fits).map(|key| &key.key)
    }

    pub(super) fn remember(&self, token: &str, caller: &Caller, expires: u64) {
        let mut verified = lock(&self.verified);
        if verified.len() >= REMEMBERED_TOKENS {
            verified.clear();
        }
        verified.insert(token.to_owned(), (caller.clone(), expires));
    }

    pub(super) fn recall(&self, token: &str, now: u64) -> Option<Caller> {
        lock(&self.verified).get(token).filter(|(_, expires)| now < *expires).map(|(caller, _)| caller.clone())
    }
}

impl Key {
    fn read(json: &Value) -> Option<Self> {
        let jwk: Jwk = serde_json::from_value(json.clone()).ok()?;
        let signs = jwk.common.public_key_use.as_ref().is_none_or(|purpose| *purpose == PublicKeyUse::Signature);
        // A shared secret in a published set would let anyone sign.
        let key = DecodingKey::from_jwk(&jwk).ok().filter(|key| signs && key.family() != AlgorithmFamily::Hmac)?;
        Some(Self { id: jwk.common.key_id, algorithm: json["alg"].clone(), key })
    }
}
