//! What callers and the activity log are told of things that are deprecated or removed.

use serde_json::{Value, json};
use tablepro_runtime::{Level, TestClient};

use crate::catalog::client;

/// The level and the surface of each entry about a deprecation.
fn logged(client: &TestClient) -> Vec<(Level, String)> {
    client.activity().into_iter().filter_map(|entry| Some((entry.level, entry.deprecated?))).collect()
}

#[tokio::test]
async fn deprecated_tool_works_and_names_its_replacement_in_all_four_places() {
    let client = client();
    let reply = client.call("plus", json!({ "a": 1, "b": 2 })).await;
    let notice = reply.notices()[0];
    assert!(notice.contains("`add`"), "{notice}");
    assert_eq!(reply.structured(), &json!({ "sum": 3, "_deprecation": notice }));
    let texts = &reply.result()["content"];
    assert_eq!(
        (&texts[0]["text"].as_str().unwrap().parse::<Value>().unwrap(), &texts[1]["text"]),
        (reply.structured(), &json!(notice))
    );
    let listed = client.tools().await.into_iter().find(|tool| tool["name"] == "plus").unwrap();
    assert!(listed["description"].as_str().unwrap().starts_with(notice));
    let entry = client.activity().pop().unwrap();
    assert_eq!((entry.deprecated.as_deref(), entry.details.as_deref()), (Some("tool plus"), Some(notice)));
    assert_eq!(entry.client.as_deref(), Some("test-client"));
}

#[tokio::test]
async fn errors_of_a_deprecated_tool_carry_the_notice_too() {
    let client = client();
    for arguments in [json!({ "a": i64::MAX, "b": 1 }), json!({})] {
        let reply = client.call("plus", arguments).await;
        assert!(reply.is_error() && reply.text().ends_with(reply.notices()[0]), "{reply:?}");
    }
}

#[tokio::test]
async fn announced_deprecation_logs_info_and_a_later_minor_warns() {
    let client = client();
    client.call("say", json!({ "text": "" })).await;
    client.call("plus", json!({ "a": 1, "b": 2 })).await;
    assert_eq!(logged(&client), [(Level::Info, "tool say".to_owned()), (Level::Warn, "tool plus".to_owned())]);
}

#[tokio::test]
async fn deprecated_parameter_earns_a_notice_only_when_it_is_sent() {
    let client = client();
    assert!(client.call("page", json!({ "size": 5, "limit": null })).await.notices().is_empty());
    let reply = client.call("page", json!({ "limit": 5 })).await;
    assert!(reply.structured()["_deprecation"].as_str().unwrap().contains("`size`"));
    assert_eq!(logged(&client), [(Level::Info, "tool page input.limit".to_owned())]);
}

#[tokio::test]
async fn deprecated_output_field_is_logged_and_noted_in_meta_but_not_in_the_text() {
    let client = client();
    let reply = client.call("page", json!({ "size": 50 })).await;
    assert_eq!((&*reply.text(), reply.notices().len()), (r#"{"size":50,"length":50}"#, 1));
    assert_eq!(logged(&client), [(Level::Info, "tool page output.length".to_owned())]);
}

#[tokio::test]
async fn deprecated_resource_and_prompt_keep_their_content_and_add_a_notice() {
    let client = client();
    let (resource, prompt) = (client.read("note://contents").await, client.prompt("hello", json!({})).await);
    assert!(resource.text() == "# Notes" && resource.notices()[0].contains("`note://index`"));
    assert!(prompt.text() == "Hello" && prompt.result()["description"].as_str().unwrap().contains("`greet`"));
}

#[tokio::test]
async fn removed_name_is_unlisted_and_its_error_names_the_replacement() {
    let client = client();
    let tool = client.call("sum", json!({ "a": 1 })).await;
    assert_eq!((tool.rpc_code(), &*tool.text()), (None, "REMOVED: tool `sum` was removed in 0.6. Use `add` instead."));
    assert!(client.tools().await.iter().all(|tool| tool["name"] != "sum"));
    let resource = client.read("old://5").await;
    assert!(resource.rpc_code() == Some(-32002) && resource.text().contains("`note://{id}`"), "{resource:?}");
}
