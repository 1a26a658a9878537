//! A response as a test wants to look at it.

use serde_json::Value;

use crate::notice::NOTICES_KEY;
use crate::protocol::ERROR_KEY;

/// The response to one request.
#[derive(Clone, Debug, PartialEq)]
pub struct TestReply(pub(super) Value);

impl TestReply {
    /// The `result` member; null if there is none.
    #[must_use]
    pub fn result(&self) -> &Value {
        &self.0["result"]
    }

    /// The `error` member; null if there is none.
    #[must_use]
    pub fn error(&self) -> &Value {
        &self.0["error"]
    }

    /// Whether it is an `isError` result or a JSON-RPC error, or the request was cancelled.
    #[must_use]
    pub fn is_error(&self) -> bool {
        self.result().is_null() || self.result()["isError"] == true
    }

    /// The stable code of an error, unless a JSON-RPC code was chosen in its place.
    #[must_use]
    pub fn error_code(&self) -> Option<&str> {
        self.extra(ERROR_KEY)["code"].as_str()
    }

    /// The code of a JSON-RPC error.
    #[must_use]
    pub fn rpc_code(&self) -> Option<i64> {
        self.error()["code"].as_i64()
    }

    /// Every text of a tool's result, a resource or a prompt, one to a line; or the message of a JSON-RPC error.
    #[must_use]
    pub fn text(&self) -> String {
        let listed =
            ["content", "contents", "messages"].into_iter().filter_map(|key| self.result()[key].as_array()).flatten();
        let texts = listed.filter_map(|element| element.get("content").unwrap_or(element)["text"].as_str());
        texts.chain(self.error()["message"].as_str()).collect::<Vec<_>>().join("\n")
    }

    /// The structured content; null if there is none.
    #[must_use]
    pub fn structured(&self) -> &Value {
        &self.result()["structuredContent"]
    }

    /// The sentence of each deprecation notice.
    #[must_use]
    pub fn notices(&self) -> Vec<&str> {
        self.extra(NOTICES_KEY).as_array().into_iter().flatten().filter_map(|notice| notice["text"].as_str()).collect()
    }

    fn extra(&self, key: &str) -> &Value {
        &self.result().get("_meta").unwrap_or(&self.error()["data"])[key]
    }
}
