//! What the fuzz targets share: a server with every kind of parameter, and a shorthand that makes JSON easy to hit on.
//!
//! From the repository's root: `cargo +nightly fuzz run --fuzz-dir tests/fuzz arguments -- -max_len=200`.

#[path = "../../../tablepro-runtime/tests/arguments/tools.rs"]
mod tools;

use std::sync::LazyLock;

use serde_json::Value;
use tablepro_runtime::prelude::*;
use tokio::runtime::{Builder, Runtime};

catalog!(lock = "../../tablepro-runtime/tests/arguments/tablepro.lock");

const HELLO: &str =
    r#"{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{}}}"#;

/// The response to `message`, in a session of its own and of the revision that has batches.
pub fn send(message: &[u8]) -> Option<Value> {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());
    static FIRST: LazyLock<TestClient> = LazyLock::new(|| TestClient::new(Server::new(Catalog)));
    RUNTIME.block_on(async {
        let client = FIRST.another();
        assert!(client.send(HELLO).await.unwrap()["result"].is_object());
        let response = tokio::time::timeout(std::time::Duration::from_secs(5), client.send(message)).await;
        drop((FIRST.activity(), client.activity()));
        response.expect("a request is answered")
    })
}

/// `data` with each byte from 128 up replaced by one of `words`, as far as there are words.
pub fn expand(data: &[u8], words: &str) -> Vec<u8> {
    let words: Vec<_> = words.split_whitespace().collect();
    let word = |byte: &u8| Some(words.get(usize::from(byte.checked_sub(128)?))?.as_bytes());
    data.iter().flat_map(|byte| word(byte).unwrap_or(std::slice::from_ref(byte))).copied().collect()
}

/// Whether the text is so deep that serde_json, which reads the responses here, might refuse it.
pub fn may_be_deep(text: &[u8]) -> bool {
    text.iter().filter(|byte| b"[{".contains(byte)).count() > 100
}
