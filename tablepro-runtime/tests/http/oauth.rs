//! JWT access tokens, from an issuer that runs on loopback.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header, encode, get_current_timestamp};
use serde_json::{Value, json};
use tablepro_runtime::http::{Http, OAuth, Response};

use crate::catalog::{Served, serve};

const RESOURCE: &str = "https://books.example/mcp";
/// A name that is never looked up: whoever uses it is given the keys.
const ISSUER: &str = "https://login.example";

/// What comes before the 32 bytes of a P-256 key in PKCS #8.
const P256_PREFIX: &[u8] = b"\x30\x41\x02\x01\0\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x04\x27\x30\x25\x02\x01\x01\x04\x20";

/// The Ed25519 key with this id, in PKCS #8.
fn key(id: u8) -> EncodingKey {
    EncodingKey::from_ed_der(
        &[&b"\x30\x2e\x02\x01\0\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"[..], &[id; 32]].concat(),
    )
}

fn key_set(id: u8) -> Value {
    let mut jwk = Jwk::from_encoding_key(&key(id), Algorithm::EdDSA).unwrap();
    jwk.common.key_id = Some(id.to_string());
    json!({ "keys": [{ "kty": "future" }, { "kty": "oct", "k": "c2VjcmV0" }, jwk] })
}

fn claims(changes: Value) -> Value {
    let mut claims = json!({ "iss": ISSUER, "aud": RESOURCE, "sub": "ada", "exp": get_current_timestamp() + 600 });
    let members = claims.as_object_mut().unwrap();
    members.extend(changes.as_object().unwrap().clone());
    members.retain(|_, value| !value.is_null());
    claims
}

fn token(key_id: u8, changes: Value) -> String {
    let mut header = Header::new(Algorithm::EdDSA);
    header.kid = Some(key_id.to_string());
    encode(&header, &claims(changes), &key(key_id)).unwrap()
}

fn with_fixed_keys() -> Served {
    let oauth = OAuth::new(RESOURCE, ISSUER).unwrap().scopes(["read"]).keys(&key_set(1).to_string()).unwrap();
    serve(Http::new().authenticator(oauth))
}

/// An issuer with OpenID Connect metadata. It publishes `keys`, and counts the times that they are fetched.
fn issuer(keys: &Arc<Mutex<Value>>, fetches: &Arc<AtomicU32>) -> (Served, String) {
    let (keys, fetches) = (Arc::clone(keys), Arc::clone(fetches));
    let http = Http::new().route("/realm/.well-known/openid-configuration", async |_, endpoint| {
        let url = format!("http://{}/realm", endpoint.address().unwrap());
        Response::new(json!({ "issuer": url, "jwks_uri": format!("{url}/keys") }).to_string().into())
    });
    let served = serve(http.route("/realm/keys", move |_, _| {
        fetches.fetch_add(1, SeqCst);
        std::future::ready(Response::new(keys.lock().unwrap().to_string().into()))
    }));
    let url = format!("http://{}/realm", served.address);
    (served, url)
}

#[test]
fn a_challenge_leads_to_the_metadata() {
    let served = with_fixed_keys();
    let url = "https://books.example/.well-known/oauth-protected-resource/mcp";
    let challenge = |reply: crate::client::Reply| reply.header("www-authenticate").unwrap().to_owned();
    assert_eq!(
        challenge(served.stateless().call("count")),
        format!(r#"Bearer resource_metadata="{url}", scope="read""#)
    );
    assert_eq!(
        challenge(served.stateless().bearer(&token(1, json!({}))).call("erase")),
        format!(r#"Bearer error="insufficient_scope", scope="write", resource_metadata="{url}""#)
    );
    for path in ["/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-protected-resource"] {
        let metadata = served.client().fetch("GET", path).json();
        assert_eq!((&metadata["resource"], &metadata["authorization_servers"]), (&json!(RESOURCE), &json!([ISSUER])));
    }
}

#[test]
fn a_token_gives_its_subject_and_scopes_each_time() {
    let served = with_fixed_keys();
    for granted in [json!({ "scope": "a b" }), json!({ "scp": ["a", "b"], "aud": ["other", RESOURCE] })] {
        let client = served.stateless().bearer(&token(1, granted));
        assert_eq!([(); 2].map(|()| client.call("whoami").text()), [r#"ada ["a", "b"]"#; 2]);
    }
}

#[test]
fn a_token_that_is_not_the_issuers_for_this_server_now_is_refused() {
    let served = with_fixed_keys();
    let (now, good) = (get_current_timestamp(), token(1, json!({})));
    let (signed, _) = good.rsplit_once('.').unwrap();
    let other = token(1, json!({ "sub": "bob" }));
    let shared_secret = EncodingKey::from_secret(b"secret").unwrap();
    for (token, reason) in [
        (token(1, json!({ "exp": now - 600 })), "has expired"),
        (token(1, json!({ "nbf": now + 600 })), "not valid yet"),
        (token(1, json!({ "aud": "https://other.example/mcp" })), "for another server"),
        (token(1, json!({ "iss": "https://other.example" })), "from another issuer"),
        (token(1, json!({ "aud": null })), "must have"),
        (token(1, json!({ "exp": null })), "must have"),
        (token(1, json!({ "sub": null })), "must have"),
        (token(2, json!({})), "not signed by the issuer"),
        (format!("{signed}.{}", other.rsplit_once('.').unwrap().1), "not signed by the issuer"),
        (
            encode(&Header::new(Algorithm::HS256), &claims(json!({})), &shared_secret).unwrap(),
            "not signed by the issuer",
        ),
        // The header is `{"alg":"none"}`.
        (format!("eyJhbGciOiJub25lIn0.{}.", signed.split_once('.').unwrap().1), "not a signed JWT"),
    ] {
        let reply = served.stateless().bearer(&token).call("whoami");
        assert_eq!(reply.status, 401, "{reason}");
        let message = reply.json()["error"]["message"].to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn rsa_and_elliptic_curve_keys_vouch_only_for_their_own_tokens() {
    // Made by `openssl genpkey`, for this test alone.
    let der = |text: &str| STANDARD.decode(text.replace(['\r', '\n'], "")).unwrap();
    let rsa = EncodingKey::from_rsa_der(&der(include_str!("rsa_test_key.base64")));
    let p256 = |id: u8| EncodingKey::from_ec_der(&[P256_PREFIX, &[id; 32]].concat());
    let public = |key, algorithm| Jwk::from_encoding_key(key, algorithm).unwrap();
    let curve = p256(1);
    let keys = json!({ "keys": [public(&rsa, Algorithm::RS256), public(&curve, Algorithm::ES256)] });
    let served =
        serve(Http::new().authenticator(OAuth::new(RESOURCE, ISSUER).unwrap().keys(&keys.to_string()).unwrap()));
    let call = |token: &str| served.stateless().bearer(token).call("whoami");
    let sign = |algorithm, key, changes| encode(&Header::new(algorithm), &claims(changes), key).unwrap();

    for (algorithm, key) in [(Algorithm::RS256, &rsa), (Algorithm::ES256, &curve)] {
        let (good, other) = (sign(algorithm, key, json!({})), sign(algorithm, key, json!({ "sub": "bob" })));
        assert_eq!((call(&good).text(), call(&other).text()), ("ada []".into(), "bob []".into()));
        let mixed = format!("{}.{}", other.rsplit_once('.').unwrap().0, good.rsplit_once('.').unwrap().1);
        assert_eq!(call(&mixed).status, 401, "{algorithm:?}");
    }
    // The set has no such key, and says which algorithm its RSA key is for.
    let stranger = p256(2);
    for (algorithm, key) in [(Algorithm::ES256, &stranger), (Algorithm::RS512, &rsa)] {
        assert_eq!(call(&sign(algorithm, key, json!({}))).status, 401, "{algorithm:?}");
    }
}

#[test]
fn keys_are_found_through_the_issuers_metadata_and_follow_its_rotation() {
    let (keys, fetches) = (Arc::new(Mutex::new(json!("down"))), Arc::default());
    let (_issuer, url) = issuer(&keys, &fetches);
    let served = serve(Http::new().authenticator(OAuth::new(RESOURCE, &url).unwrap().refetch_interval(Duration::ZERO)));
    let tokens = [1, 2].map(|id| token(id, json!({ "iss": url })));
    let status = |index: usize| served.stateless().bearer(&tokens[index]).call("count").status;
    assert_eq!(status(0), 503);
    *keys.lock().unwrap() = key_set(1);
    assert_eq!((status(0), status(0), fetches.load(SeqCst)), (200, 200, 2));
    *keys.lock().unwrap() = key_set(2);
    assert_eq!((status(1), status(0)), (200, 401));
}

#[test]
fn unknown_keys_cannot_make_the_server_pester_the_issuer() {
    let (keys, fetches) = (Arc::new(Mutex::new(key_set(1))), Arc::default());
    let (_issuer, url) = issuer(&keys, &fetches);
    let oauth = OAuth::new(RESOURCE, &url).unwrap().refetch_interval(Duration::from_hours(1));
    let served = serve(Http::new().authenticator(oauth));
    for id in 2..6 {
        assert_eq!(served.stateless().bearer(&token(id, json!({ "iss": url }))).call("count").status, 401);
    }
    assert_eq!(fetches.load(SeqCst), 1);
}

#[test]
fn unprotected_urls_and_useless_key_sets_are_refused_at_setup() {
    assert!(OAuth::new(RESOURCE, "http://login.example").is_err() && OAuth::new("/mcp", ISSUER).is_err());
    let error = OAuth::new(RESOURCE, ISSUER).unwrap().keys(r#"{"keys":[{"kty":"oct","k":"c2VjcmV0"}]}"#).err().unwrap();
    assert_eq!(error.to_string(), "the key set has no RSA, EC or Ed25519 signing key under `keys`");
}
