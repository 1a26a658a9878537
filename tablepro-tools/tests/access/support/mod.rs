//! A user's machine in a scratch folder, the processes that they run on it, and clients of those.

mod machine;
mod web;

use std::time::{Duration, Instant};

pub use machine::{Machine, Run, Running};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
pub use web::{Console, Reply, Session, request};

/// The example of RFC 7636, appendix B.
pub const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
pub const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

pub fn encode(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

pub fn pair_link(client: &str, redirect: &str, more: &str) -> String {
    format!(
        "tablepro://integrations/pair?client={}&challenge={CHALLENGE}&redirect={}{more}",
        encode(client),
        encode(redirect)
    )
}

/// Waits for something that another process does.
#[track_caller]
pub fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    while started.elapsed() < Duration::from_secs(60) {
        if let Some(found) = found() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(25));
    }
    panic!("it never happened that {what}");
}

/// One member of each object in a list.
pub fn column<'a>(list: &'a Value, member: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|object| object[member].as_str().unwrap_or_default()).collect()
}

#[track_caller]
pub fn assert_forbidden(response: &Value, reason: &str) {
    assert_eq!(response["error"]["code"], -32007, "{response}");
    assert!(response["error"]["message"].as_str().unwrap().contains(reason), "{response}");
}
