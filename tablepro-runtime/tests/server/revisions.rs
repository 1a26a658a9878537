//! Opening a session, doing without one, and what each revision is sent.

use serde_json::{Value, json};
use tablepro_runtime::{Revision, TestClient};

use crate::catalog::{client, clients, server, stateless};

pub async fn send(client: &TestClient, method: &str, params: Value) -> Value {
    client.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string()).await.unwrap()
}

#[tokio::test]
async fn initialize_echoes_a_revision_with_sessions_and_otherwise_offers_the_newest() {
    for (asked, agreed) in [
        (json!("2025-03-26"), "2025-03-26"),
        (json!("2025-06-18"), "2025-06-18"),
        (json!("2025-11-25"), "2025-11-25"),
        (json!("2026-07-28"), "2025-11-25"),
        (json!("2024-11-05"), "2025-11-25"),
        (Value::Null, "2025-11-25"),
    ] {
        assert_eq!(
            send(&client(), "initialize", json!({ "protocolVersion": asked })).await["result"]["protocolVersion"],
            agreed
        );
    }
}

#[tokio::test]
async fn only_ping_is_served_before_initialize_which_is_served_once() {
    let client = client();
    assert_eq!(send(&client, "ping", json!({})).await["result"], json!({}));
    assert_eq!(
        send(&client, "tools/list", json!({})).await["error"]["message"],
        "Invalid request: Session not initialized"
    );
    send(&client, "initialize", json!({})).await;
    assert!(send(&client, "tools/list", json!({})).await["result"]["tools"].is_array());
    assert_eq!(send(&client, "initialize", json!({})).await["error"]["code"], -32600);
}

#[tokio::test]
async fn strict_handshake_waits_for_the_initialized_notification() {
    let client = TestClient::new(server().strict_handshake());
    send(&client, "initialize", json!({})).await;
    assert_eq!(send(&client, "tools/list", json!({})).await["error"]["code"], -32600);
    client.send(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#).await;
    assert!(send(&client, "tools/list", json!({})).await["result"]["tools"].is_array());
}

#[tokio::test]
async fn one_connection_serves_both_eras_in_any_order() {
    let (client, meta) = (client(), stateless(&json!({})));
    let discovered = send(&client, "server/discover", json!({ "_meta": meta })).await;
    assert_eq!(
        discovered["result"]["supportedVersions"],
        json!(["2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"])
    );
    send(&client, "initialize", json!({ "protocolVersion": "2025-03-26" })).await;
    let modern = send(&client, "tools/call", json!({ "name": "primes", "_meta": meta })).await;
    let legacy = send(&client, "tools/call", json!({ "name": "primes" })).await;
    assert!(modern["result"]["structuredContent"].is_object() && legacy["result"].get("structuredContent").is_none());
}

#[tokio::test]
async fn stateless_request_is_checked_for_its_keys_then_its_version_then_its_method() {
    let client = client();
    let mut meta = json!({ "io.modelcontextprotocol/protocolVersion": "2099-01-01" });
    assert_eq!(send(&client, "ping", json!({ "_meta": meta })).await["error"]["code"], -32602);
    assert_eq!(send(&client, "server/discover", json!({})).await["error"]["code"], -32602);
    meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
    let error = &send(&client, "ping", json!({ "_meta": meta })).await["error"];
    assert_eq!((&error["code"], &error["data"]["requested"]), (&json!(-32022), &json!("2099-01-01")));
    for method in ["ping", "initialize", "logging/setLevel", "resources/subscribe", "subscriptions/listen"] {
        assert_eq!(
            send(&client, method, json!({ "_meta": stateless(&json!({})) })).await["error"]["code"],
            -32601,
            "{method}"
        );
    }
}

#[tokio::test]
async fn only_stateless_results_have_a_type_the_servers_name_and_cache_hints() {
    for (revision, client) in clients() {
        for (method, params, cached) in [
            ("tools/call", json!({ "name": "nothing" }), false),
            ("tools/call", json!({ "name": "add" }), false),
            ("prompts/get", json!({ "name": "hello" }), false),
            (
                "completion/complete",
                json!({ "ref": { "name": "greet" }, "argument": { "name": "who", "value": "" } }),
                false,
            ),
            ("tools/list", json!({}), true),
            ("prompts/list", json!({}), true),
            ("resources/list", json!({}), true),
            ("resources/templates/list", json!({}), true),
            ("resources/read", json!({ "uri": "note://index" }), true),
        ] {
            let reply = client.request(method, params).await;
            let (result, stateless) = (reply.result(), revision.is_stateless());
            assert!(result.is_object(), "{method}");
            assert_eq!(result["resultType"] == "complete", stateless, "{method}");
            assert_eq!(
                result["_meta"]["io.modelcontextprotocol/serverInfo"]["version"] == "0.6.0",
                stateless,
                "{method}"
            );
            assert_eq!(result["ttlMs"].is_u64() && result["cacheScope"].is_string(), stateless && cached, "{method}");
        }
    }
}

#[tokio::test]
async fn oldest_revision_gets_no_output_schema_title_or_resource_link() {
    for (revision, client) in clients() {
        let (add, newer) = (client.tools().await.remove(0), revision > Revision::March2025);
        assert_eq!((add["outputSchema"].is_object(), add["title"] == "Add"), (newer, newer));
        assert_eq!(add["annotations"]["title"], "Add");
        let link = if newer {
            json!({ "type": "resource_link", "uri": "note://one", "name": "One" })
        } else {
            json!({ "type": "text", "text": "One: note://one" })
        };
        let image = json!({ "type": "image", "data": "AQID", "mimeType": "image/png" });
        assert_eq!(client.call("blocks", json!({})).await.result()["content"], json!([image, link]));
    }
}

#[tokio::test]
async fn server_info_has_only_what_the_revision_knows() {
    let introduce = async |revision| {
        let server =
            server().name("notes").version("9").title("Notes").website("https://example.com").instructions("Be brief.");
        TestClient::new(server).revision(revision).introduction().await
    };
    assert_eq!(introduce(Revision::March2025).await["serverInfo"], json!({ "name": "notes", "version": "9" }));
    assert_eq!(
        introduce(Revision::June2025).await["serverInfo"],
        json!({ "name": "notes", "version": "9", "title": "Notes" })
    );
    assert_eq!(introduce(Revision::November2025).await["serverInfo"]["websiteUrl"], "https://example.com");
    assert_eq!(introduce(Revision::July2026).await["instructions"], "Be brief.");
}
