//! Tool calls: results, errors, and everything else that can end one.

use std::time::Duration;

use serde_json::{Value, json};
use tablepro_runtime::{Caller, Level, Limits, Revision, TestClient};

use crate::catalog::{acts, client, clients, server};

/// Waits for what another thread is about to do.
pub async fn until(holds: impl Fn() -> bool) {
    while !holds() {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
}

pub fn cancellation(id: u64) -> String {
    json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } }).to_string()
}

#[tokio::test]
async fn structured_result_is_repeated_as_text() {
    let reply = client().call("add", json!({ "a": 1, "b": 2 })).await;
    let expected =
        json!({ "content": [{ "type": "text", "text": r#"{"sum":3}"# }], "structuredContent": { "sum": 3 } });
    assert_eq!(reply.result(), &expected);
}

#[tokio::test]
async fn strings_are_text_unit_is_no_content_and_a_list_is_wrapped() {
    let client = client();
    let text = "\"quoted\" \\ \n\u{1} é 🦀".repeat(50);
    assert_eq!(
        client.call("echo", json!({ "text": text })).await.result(),
        &json!({ "content": [{ "type": "text", "text": text }] })
    );
    assert_eq!(client.call("nothing", Value::Null).await.result(), &json!({ "content": [] }));
    let primes = client.call("primes", json!({})).await;
    assert_eq!((primes.structured(), &*primes.text()), (&json!({ "result": [2, 3, 5] }), r#"{"result":[2,3,5]}"#));
}

#[tokio::test]
async fn tool_error_is_a_result_with_its_code_in_the_text_and_in_meta() {
    for (_, client) in clients() {
        let reply = client.call("add", json!({ "a": i64::MAX, "b": 1 })).await;
        assert_eq!((&reply.result()["isError"], reply.error_code()), (&json!(true), Some("OVERFLOW")));
        assert_eq!((&*reply.text(), reply.structured()), ("OVERFLOW: the sum does not fit", &Value::Null));
    }
}

#[tokio::test]
async fn error_variant_with_an_rpc_code_is_exactly_that_json_rpc_error() {
    let reply = client().call("add", json!({ "a": 13, "b": 1 })).await;
    assert_eq!(reply.error(), &json!({ "code": -32007, "message": "Forbidden: not 13" }));
}

#[tokio::test]
async fn refused_arguments_are_a_result_and_the_tool_does_not_run() {
    let client = client();
    let reply = client.call("add", json!({ "a": "one" })).await;
    assert_eq!((reply.rpc_code(), reply.error_code(), acts(&client)), (None, Some("INVALID_ARGUMENTS"), 0));
    assert!(reply.text().contains("`a`") && reply.text().contains("`b`"), "{}", reply.text());
}

#[tokio::test]
async fn unknown_tool_is_a_json_rpc_error() {
    let reply = client().call("subtract", json!({})).await;
    assert_eq!((reply.rpc_code(), &*reply.text()), (Some(-32602), "Unknown tool: subtract"));
    assert_eq!(client().call("ehco", json!({})).await.text(), "Unknown tool: ehco; did you mean `echo`?");
}

#[tokio::test]
async fn panic_fails_only_its_call_and_keeps_its_words_from_the_client() {
    let client = client();
    for tool in ["panic_async", "panic_sync"] {
        let reply = client.call(tool, json!({})).await;
        assert_eq!(reply.rpc_code(), Some(-32603));
        assert!(!reply.text().contains("secret"));
        assert_eq!(client.activity()[0].level, Level::Error);
    }
    assert!(!client.call("nothing", json!({})).await.is_error());
}

#[tokio::test]
async fn timeout_answers_the_client_and_tells_a_blocking_tool_to_stop() {
    let client = client();
    assert_eq!(client.call("spin", json!({})).await.text(), "TIMED_OUT: `spin` did not finish within 20ms");
    until(|| acts(&client) == 1).await;
}

#[tokio::test]
async fn server_timeout_covers_tools_that_state_none() {
    let client =
        TestClient::new(server().limits(Limits { timeout: Some(Duration::from_millis(5)), ..Limits::default() }));
    assert_eq!(client.call("hang", json!({})).await.error_code(), Some("TIMED_OUT"));
}

#[tokio::test]
async fn cancelled_call_gets_no_response_under_any_revision() {
    for (_, client) in clients() {
        let (reply, _) = tokio::join!(biased; client.call("hang", json!({})), client.send(cancellation(1)));
        assert_eq!((reply.result(), reply.error()), (&Value::Null, &Value::Null));
        assert_eq!(client.activity()[0].outcome, "cancelled");
    }
}

#[tokio::test]
async fn call_past_the_limit_is_refused_until_a_place_is_free() {
    let client = TestClient::new(server().limits(Limits { calls: 1, ..Limits::default() }));
    let second = async {
        let refused = client.call("nothing", json!({})).await;
        client.send(cancellation(1)).await;
        refused
    };
    let (_, refused) = tokio::join!(biased; client.call("hang", json!({})), second);
    assert_eq!(refused.error_code(), Some("TOO_MANY_CALLS"));
    assert!(!client.call("nothing", json!({})).await.is_error());
}

#[tokio::test]
async fn scope_is_checked_before_arguments_and_only_for_a_caller() {
    let reader = client().caller(Caller::new("ann").with_scopes(["read"]));
    let reply = reader.call("whoami", json!({ "pad": "wrong" })).await;
    assert_eq!((&*reply.text(), acts(&reader)), ("INSUFFICIENT_SCOPE: tool `whoami` needs the scope `write`", 0));
    let entry = reader.activity().remove(0);
    assert_eq!((entry.level, &*entry.outcome, entry.caller.as_deref()), (Level::Warn, "denied", Some("ann")));

    let writer = client().caller(Caller::new("bob").with_scopes(["write"])).revision(Revision::July2026);
    assert_eq!(writer.call("whoami", json!({})).await.text(), r#"Some("bob") Some("test-client") 0"#);
    assert_eq!(client().call("whoami", json!({})).await.text(), r#"None Some("test-client") 0"#);
}

#[tokio::test]
async fn progress_is_sent_only_on_request_and_only_as_it_rises() {
    let client = client();
    let progress = || client.notifications().into_iter().filter(|sent| sent["method"] == "notifications/progress");
    client.call("chatty", json!({})).await;
    assert_eq!(progress().count(), 0);
    client.request("tools/call", json!({ "name": "chatty", "arguments": {}, "_meta": { "progressToken": "t" } })).await;
    let step =
        |progress: f64| json!({ "progressToken": "t", "progress": progress, "total": 2.0, "message": "working" });
    assert_eq!(progress().map(|sent| sent["params"].clone()).collect::<Vec<_>>(), [step(1.0), step(2.0)]);
}

#[tokio::test]
async fn logs_follow_the_sessions_level_or_the_stateless_requests() {
    let levels = |client: &TestClient| {
        client.notifications().iter().map(|sent| sent["params"]["level"].clone()).collect::<Vec<_>>()
    };
    let session = client();
    session.call("chatty", json!({})).await;
    assert_eq!(levels(&session), ["warning"]);
    assert_eq!(session.request("logging/setLevel", json!({ "level": "DEBUG" })).await.result(), &json!({}));
    session.call("chatty", json!({})).await;
    assert_eq!(levels(&session), ["debug", "warning"]);
    assert_eq!(session.request("logging/setLevel", json!({ "level": "loud" })).await.rpc_code(), Some(-32602));

    let stateless = client().revision(Revision::July2026);
    stateless.call("chatty", json!({})).await;
    stateless
        .request("tools/call", json!({ "name": "chatty", "_meta": { "io.modelcontextprotocol/logLevel": "info" } }))
        .await;
    assert_eq!(levels(&stateless), ["warning"]);
}

#[tokio::test]
async fn session_state_is_not_shared_between_sessions() {
    let first = client();
    first.call("visits", json!({})).await;
    assert_eq!(first.call("visits", json!({})).await.structured()["result"], 2);
    assert_eq!(first.another().call("visits", json!({})).await.structured()["result"], 1);
}

#[tokio::test]
async fn activity_log_has_each_use_and_none_of_its_arguments() {
    let client = client();
    client.call("echo", json!({ "text": "hunter2" })).await;
    client.call("add", json!({ "a": "hunter2" })).await;
    client.read("note://files/hunter2.txt").await;
    let entries = client.activity();
    let summary: Vec<_> =
        entries.iter().map(|entry| (&*entry.action, &*entry.outcome, entry.details.as_deref())).collect();
    assert_eq!(
        summary,
        [
            ("tool.echo", "success", None),
            ("tool.add", "error", Some("INVALID_ARGUMENTS")),
            ("resource.read", "success", None)
        ]
    );
    assert!(!format!("{entries:?}").contains("hunter2"));
}
