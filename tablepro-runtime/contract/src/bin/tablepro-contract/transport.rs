//! What the ways to a server share: their limits, and how a response is told from a request.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// The most that a file, or all that a server sends, may hold.
pub const MOST_BYTES: u64 = 256 << 20;
pub const METHOD_NOT_FOUND: i64 = -32601;

/// A way to a server.
pub trait Transport {
    /// Sends a message under a revision, if one is agreed. For a request, returns the response.
    fn send(&mut self, message: &Value, revision: Option<&str>) -> Result<Option<Value>, String>;
}

/// When the whole snapshot must be done.
#[derive(Clone, Copy)]
pub struct Deadline {
    start: Instant,
    allowed: Duration,
}

impl Deadline {
    pub fn after(allowed: Duration) -> Self {
        Self { start: Instant::now(), allowed }
    }

    /// The time that is left for the answer to `message`.
    pub fn left(self, message: &Value) -> Result<Duration, String> {
        self.allowed.checked_sub(self.start.elapsed()).ok_or_else(|| self.missed(message))
    }

    pub fn missed(self, message: &Value) -> String {
        format!(
            "timed out after {:?}, waiting for the answer to `{}`; --timeout allows more",
            self.allowed,
            method(message)
        )
    }
}

pub fn method(message: &Value) -> &str {
    message["method"].as_str().unwrap_or_default()
}

/// Whether `message` is the response to `request`. One without an id is about a request that could not be read.
pub fn answers(message: &Value, request: &Value) -> bool {
    let has_outcome = message.get("result").is_some() || message["error"].is_object();
    has_outcome && (message["id"] == request["id"] || message["id"].is_null() && message["jsonrpc"] == "2.0")
}

/// What a client that offers nothing replies, if `message` is a request from the server.
pub fn reply_to(message: &Value) -> Option<Value> {
    let id = message.get("id").filter(|_| message["method"].is_string())?;
    Some(match method(message) {
        "ping" => json!({ "jsonrpc": "2.0", "id": id, "result": {} }),
        _ => {
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": METHOD_NOT_FOUND, "message": "Method not found" } })
        }
    })
}
