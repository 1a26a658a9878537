//! Messages as bytes: any order of members, and every way of being malformed.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tablepro_runtime::{Revision, TestClient};

use crate::catalog::{acts, client};

const CALL: &str =
    r#"{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"add","arguments":{"a":1,"b":2},"_meta":{}}}"#;

async fn opened(revision: Revision) -> TestClient {
    let client = client().revision(revision);
    client.introduction().await;
    client
}

#[tokio::test]
async fn members_may_come_in_any_order_with_any_spacing_and_escapes() {
    let client = opened(Revision::November2025).await;
    for message in [
        CALL,
        r#"{"method":"tools/call","params":{"name":"add","arguments":{"a":1,"b":2}},"jsonrpc":"2.0","id":7}"#,
        r#"{"params":{"arguments":{"b":2,"a":1},"name":"add"},"id":7,"jsonrpc":"2.0","method":"tools/call"}"#,
        r#"{"jsonrpc":"2.0","\u0069d":7,"method":"tools\/call","x":[{"id":8}],"params":{"name":"\u0061dd","arguments":{"a":"1","b":2}}}"#,
        "\u{feff} { \"jsonrpc\" : \"2.0\" , \"method\" : \"tools/call\" , \"params\" : { \"name\" : \"add\" , \"arguments\" : \"{\\\"a\\\":1,\\\"b\\\":2}\" } , \"id\" : 7 }\r",
    ] {
        let response = client.send(message).await.unwrap();
        assert_eq!(
            (&response["id"], &response["result"]["structuredContent"]),
            (&json!(7), &json!({ "sum": 3 })),
            "{message}"
        );
    }
}

#[tokio::test]
async fn id_is_echoed_with_its_type() {
    let client = client();
    for id in [json!(0), json!(-5), json!(u64::MAX), json!("7"), json!(""), json!("a\"\n")] {
        let response = client.send(json!({ "jsonrpc": "2.0", "id": id, "method": "ping" }).to_string()).await;
        assert_eq!(response, Some(json!({ "jsonrpc": "2.0", "id": id, "result": {} })));
    }
}

#[tokio::test]
async fn malformed_message_gets_the_protocols_error_and_runs_nothing() {
    let client = opened(Revision::November2025).await;
    let deep = format!("{}{}", "[".repeat(10_000), "]".repeat(10_000));
    let cases = [
        ("{not json".to_owned(), -32700, None),
        (CALL[..CALL.len() - 1].to_owned(), -32700, None),
        (format!("{CALL} x"), -32700, None),
        (CALL.replace(r#""b":2"#, r#""b":2,"#), -32700, None),
        (deep.clone(), -32700, None),
        (CALL.replace(r#""a":1"#, &format!(r#""a":{deep}"#)), -32700, Some(7)),
        ("5".to_owned(), -32600, None),
        ("{}".to_owned(), -32600, None),
        (format!("[{CALL}]"), -32600, None),
        (CALL.replace("2.0", "1.0"), -32600, Some(7)),
        (CALL.replace(":7", ":null"), -32600, None),
        (CALL.replace(":7", ":7.5"), -32600, None),
        (CALL.replace(r#""tools/call""#, "5"), -32600, Some(7)),
        (CALL.replace(r#""_meta":{}"#, r#""name":"echo""#), -32600, Some(7)),
        (CALL.replace("tools/call", "tools/run"), -32601, Some(7)),
        (CALL.replace(r#""add""#, "5"), -32602, Some(7)),
        (r#"{"jsonrpc":"2.0","id":7,"method":"tools/list","params":[]}"#.to_owned(), -32602, Some(7)),
    ];
    for (message, code, id) in cases {
        let response = client.send(&message).await.unwrap();
        assert_eq!(
            (&response["error"]["code"], response.get("id")),
            (&json!(code), id.map(Value::from).as_ref()),
            "{message:.200}"
        );
    }
    assert_eq!(client.send(b"\"\xff\"").await.unwrap()["error"]["code"], -32700);
    assert_eq!(acts(&client), 0);
}

#[tokio::test]
async fn unreadable_id_is_null_before_2025_11_25() {
    assert_eq!(opened(Revision::June2025).await.send("{").await.unwrap().get("id"), Some(&Value::Null));
}

#[tokio::test]
async fn notifications_and_stray_responses_get_no_reply() {
    let client = opened(Revision::November2025).await;
    for message in [
        &CALL.replace(r#""id":7,"#, ""),
        r#"{"jsonrpc":"2.0","method":"notifications/unheard-of"}"#,
        r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":5}"#,
        r#"{"jsonrpc":"2.0","id":99,"result":{}}"#,
        r#"{"jsonrpc":"2.0","id":99,"result":null}"#,
        r#"{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"?"}}"#,
    ] {
        assert_eq!(client.send(message).await, None, "{message}");
    }
    assert_eq!(acts(&client), 0);
}

#[tokio::test]
async fn batch_is_answered_as_one_array_under_2025_03_26() {
    let client = opened(Revision::March2025).await;
    let quiet = r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;
    let response =
        client.send(format!(r#"[{CALL},{quiet},5,{{"jsonrpc":"2.0","id":"p","method":"ping"}}]"#)).await.unwrap();
    let by_id = |id: Value| response.as_array().unwrap().iter().find(|member| member["id"] == id).unwrap();
    assert_eq!(response.as_array().unwrap().len(), 3);
    assert_eq!(by_id(json!(7))["result"]["content"][0]["text"], r#"{"sum":3}"#);
    assert_eq!((&by_id(json!("p"))["result"], &by_id(Value::Null)["error"]["code"]), (&json!({}), &json!(-32600)));
    assert_eq!(client.send(format!("[{quiet}]")).await, None);
    for refused in ["[]".to_owned(), format!("[{}]", [quiet; 1025].join(","))] {
        assert_eq!(client.send(refused).await.unwrap()["error"]["code"], -32600);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_call_is_a_parse_error_exactly_when_it_is_not_json(
        edits in prop::collection::vec((0..CALL.len() - 9, 0..3_usize, r#"[\[\]{}":,\\ 0-9a-z.\-é]{0,2}"#), 1..4),
    ) {
        let mut message = CALL.as_bytes().to_vec();
        for (at, length, text) in edits {
            message.splice(at..at + length, text.bytes());
        }
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let response = runtime.block_on(async { opened(Revision::November2025).await.send(&message).await }).unwrap_or_default();
        let is_json = std::str::from_utf8(&message).is_ok_and(|text| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok());
        prop_assert_eq!(response["error"]["code"] == -32700, !is_json, "{}", String::from_utf8_lossy(&message));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_copy_is_the_structured_content_however_dense_its_escapes(
        texts in prop::collection::vec(r#"["\\]{0,300}|["\\a\n\x00é🦀]{0,300}|.{0,300}"#, 0..4),
    ) {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let reply = runtime.block_on(client().call("repeat", json!({ "texts": texts })));
        prop_assert_eq!(reply.text(), json!({ "result": texts }).to_string());
    }
}
