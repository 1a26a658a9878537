//! Resources, prompts and URL actions.

use serde_json::json;
use tablepro_runtime::{Caller, Reply};

use crate::catalog::{client, clients};

#[tokio::test]
async fn resource_is_text_json_or_a_blob_by_what_its_function_returns() {
    let client = client();
    for (uri, mime_type, key, payload) in [
        ("note://index", "text/markdown", "text", "# Notes"),
        ("note://7", "application/json", "text", r#"{"sum":7}"#),
        ("note://secret/logo", "image/png", "blob", "AQID"),
    ] {
        assert_eq!(
            client.read(uri).await.result(),
            &json!({ "contents": [{ "uri": uri, "mimeType": mime_type, key: payload }] })
        );
    }
}

#[tokio::test]
async fn template_variables_are_decoded_and_repaired_to_their_types() {
    let client = client();
    for (uri, expected) in [
        ("note://files/a/b%20c.tar.gz", "a/b c.tar|gz|None|None"),
        ("NOTE://files/é.md#top", "é|md|None|None"),
        ("note://files/a.b?tone=warm&tag=1+1&utm_source=x&tag=%26", r#"a|b|Some(["1+1", "&"])|Some(Warm)"#),
        ("note://files/a.b?path=other&tag=one", r#"a|b|Some(["one"])|None"#),
    ] {
        assert_eq!(client.read(uri).await.text(), expected);
    }
    let refused = client.read("note://seven").await;
    assert_eq!((refused.rpc_code(), refused.error_code()), (Some(-32602), Some("INVALID_ARGUMENTS")));
}

#[tokio::test]
async fn unknown_resource_has_its_revisions_error_code() {
    let endless = format!("note://files/{}", "a.".repeat(1 << 20));
    for (revision, client) in clients() {
        for uri in ["note://7/more", "note://", "other://index", "note://files/%FF.txt", &endless] {
            let reply = client.read(uri).await;
            assert_eq!(reply.rpc_code(), Some(if revision.is_stateless() { -32602 } else { -32002 }), "{uri:.40}");
            assert!(uri.starts_with(reply.error()["data"]["uri"].as_str().unwrap()));
        }
    }
}

#[tokio::test]
async fn resource_out_of_scope_is_refused() {
    assert_eq!(
        client().caller(Caller::new("ann")).read("note://secret/logo").await.error_code(),
        Some("INSUFFICIENT_SCOPE")
    );
}

#[tokio::test]
async fn prompt_takes_strings_and_gives_messages() {
    let client = client();
    let reply = client.prompt("greet", json!({ "who": "007", "tone": "terse", "repeat": "3" })).await;
    let message = |role: &str, text: &str| json!({ "role": role, "content": { "type": "text", "text": text } });
    let messages = [message("user", "007 Some(Terse) 3"), message("assistant", "Hello")];
    assert_eq!(reply.result(), &json!({ "description": "Greets.", "messages": messages }));
    assert_eq!(client.prompt("greet", json!({})).await.rpc_code(), Some(-32602));
    assert_eq!(client.prompt("insult", json!({})).await.rpc_code(), Some(-32602));
}

#[tokio::test]
async fn application_opens_a_link_and_gets_its_result() {
    let client = client();
    let opened = client.service().open_link("app://open/5?text=a+b%21").await;
    assert!(matches!(opened.outcome, Ok(Reply::Text(text)) if text == r#"5 Some("a+b!") app://open/5?text=a+b%21"#));
    for (link, code) in
        [("app://open/five", "INVALID_ARGUMENTS"), ("app://close/5", "UNKNOWN_LINK"), ("note://7", "UNKNOWN_LINK")]
    {
        assert_eq!(client.service().open_link(link).await.outcome.unwrap_err().code(), code);
    }
    assert_eq!(client.read("app://open/5").await.error_code(), Some("UNKNOWN_RESOURCE"));
}
