//! What an application can choose: state, middleware, errors and capabilities.

use serde_json::json;
use tablepro_runtime::{Activity, CallError, Capability, Json, Reply, Server, TestClient};

use crate::catalog::{acts, client, server};

#[test]
fn server_without_a_state_that_a_function_takes_does_not_start() {
    let error = Server::new(crate::Catalog).build().err().unwrap().to_string();
    assert_eq!(
        error,
        "`add` takes a `State<server::catalog::Acts>`, but the server has none: add one with `.state(..)`"
    );
}

#[tokio::test]
async fn middleware_wraps_a_call_from_the_first_added_inwards() {
    let wrapping = |server: Server, mark: &'static str| {
        server.middleware(move |call, next| async move {
            let Reply::Text(text) = next.run().await? else { unreachable!() };
            Ok(Reply::Text(format!("{mark}({} {} {text})", call.name(), call.arguments())))
        })
    };
    let client = TestClient::new(wrapping(wrapping(server(), "outer"), "inner"));
    let reply = client.call("echo", json!({ "text": "hi" })).await;
    assert_eq!(reply.text(), r#"outer(echo {"text":"hi"} inner(echo {"text":"hi"} hi))"#);
}

#[tokio::test]
async fn middleware_can_refuse_a_call_before_it_runs_and_add_to_the_log() {
    let client = TestClient::new(server().middleware(async |call, next| {
        if call.hints().read_only {
            return next.run().await;
        }
        call.context().record(Activity::new("access", "frozen").outcome("denied"));
        Err(CallError::new("FROZEN", "the notes are read-only today"))
    }));
    assert_eq!(client.call("whoami", json!({})).await.text(), "FROZEN: the notes are read-only today");
    let entry = client.activity().remove(0);
    assert_eq!((&*entry.action, entry.client.as_deref(), acts(&client)), ("frozen", Some("test-client"), 0));
    assert!(!client.call("add", json!({ "a": 1, "b": 2 })).await.is_error());
}

#[tokio::test]
async fn server_chooses_json_rpc_codes_for_the_runtimes_own_errors() {
    let client = TestClient::new(server().map_errors(|error, name| match error.code() {
        CallError::INVALID_ARGUMENTS => error.with_rpc_code(-32602),
        CallError::UNKNOWN_TOOL => {
            error.with_rpc_code(-32601).with_message(format!("Method not found: tools/call:{name}"))
        }
        _ => error,
    }));
    assert_eq!(client.call("add", json!({})).await.rpc_code(), Some(-32602));
    assert_eq!(
        client.call("x", json!({})).await.error(),
        &json!({ "code": -32601, "message": "Method not found: tools/call:x" })
    );
    assert_eq!(client.call("add", json!({ "a": i64::MAX, "b": 1 })).await.result()["isError"], true);
}

#[tokio::test]
async fn capabilities_follow_the_catalog_and_what_is_declared() {
    let quiet = json!({ "listChanged": false });
    let resources = json!({ "listChanged": false, "subscribe": false });
    let implied = json!({ "tools": quiet, "resources": resources, "prompts": quiet, "logging": {}, "completions": {} });
    assert_eq!(client().introduction().await["capabilities"], implied);
    assert_eq!(client().request("resources/subscribe", json!({ "uri": "note://1" })).await.rpc_code(), Some(-32601));
    let declared = TestClient::new(server().declare(Capability::Subscriptions)).introduction().await;
    assert_eq!(declared["capabilities"]["resources"]["subscribe"], true);
}

#[tokio::test]
async fn result_from_middleware_is_sent_on_one_line_whatever_its_layout() {
    let client = TestClient::new(server().middleware(async |_, _| {
        let laid_out = serde_json::value::RawValue::from_string("{\r\n\t\"sum\": 1\n}".to_owned()).unwrap();
        Json::of(&laid_out).map(Reply::Json)
    }));
    assert_eq!(client.call("add", json!({})).await.text(), r#"{"sum": 1}"#);
}

#[tokio::test]
async fn panic_in_a_hook_fails_only_its_request() {
    let client = TestClient::new(server().map_errors(|_, _| panic!()).list_resources(async |_| panic!()));
    assert_eq!(client.call("add", json!({})).await.rpc_code(), Some(-32603));
    assert_eq!(client.request("resources/list", json!({})).await.rpc_code(), Some(-32603));
    assert!(!client.call("nothing", json!({})).await.is_error());
}
