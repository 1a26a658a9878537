//! Any bytes as a message: nothing panics, the response is JSON-RPC, and a parse error means what serde_json says it does.

#![no_main]

use serde::de::IgnoredAny;
use tablepro_fuzz::{expand, may_be_deep, send};

const WORDS: &str = r#"
    {"jsonrpc":"2.0","id":1,"method": {"jsonrpc":"2.0","method": "jsonrpc":"2.0" "id": "method": ,"params":{ "result": "error":
    "tools/call" "initialize" "ping" "resources/read" "resources/list" "prompts/get" "completion/complete" "server/discover"
    "logging/setLevel" "notifications/cancelled" "notifications/initialized" "name": "name":"scalars", "name":"edit",
    "arguments": "arguments":{"int":1} "uri": "cursor": "requestId": "requestState": "inputResponses": "level": "ref": "argument":
    "_meta":{ "progressToken": "protocolVersion": "io.modelcontextprotocol/protocolVersion":"2026-07-28",
    "io.modelcontextprotocol/clientCapabilities":{} "io.modelcontextprotocol/clientInfo": "io.modelcontextprotocol/logLevel":
    null true {} [] }} "a" \" \u0031 \ud83d \ude00 é 1.5 e400 18446744073709551616
"#;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let message = expand(data, WORDS);
    let shown = String::from_utf8_lossy(&message);
    // Clients are forgiven blank lines and a byte-order mark.
    if may_be_deep(&message) || shown.trim().is_empty() || shown.contains('\u{feff}') {
        return;
    }
    let is_json = str::from_utf8(&message).is_ok_and(|text| serde_json::from_str::<IgnoredAny>(text).is_ok());
    let Some(response) = send(&message) else { return assert!(is_json, "{shown}") };
    // Half a surrogate pair is within JSON's grammar, but no key can be read from it.
    if !shown.to_lowercase().contains(r"\ud") {
        assert_eq!(response["error"]["code"] == -32700, !is_json, "{shown}: {response}");
    }
    for response in response.as_array().map_or(std::slice::from_ref(&response), Vec::as_slice) {
        assert!(
            response["jsonrpc"] == "2.0" && response["result"].is_object() != response["error"].is_object(),
            "{response}"
        );
        assert_ne!(response["error"]["code"], -32603, "{shown}");
    }
});
