//! What a refusal says.

use serde_json::json;
use tablepro_runtime::Revision;

use crate::{client, received, refusal};

#[tokio::test]
async fn misspelt_argument_is_refused_with_the_nearest_name() {
    let reply = client().call("list_rows", json!({ "table": "users", "limt": 5 })).await;
    assert!(reply.is_error());
    assert_eq!(reply.text(), "unknown argument `limt`; did you mean `limit`? Valid: table, limit");
    let unlike = refusal("list_rows", r#"{"table":"a","colour":1}"#).await;
    assert_eq!(unlike, "unknown argument `colour`. Valid: table, limit");
    assert!(refusal("maps", r#"{"byName":{}}"#).await.contains("did you mean `by_name`?"));
}

#[tokio::test]
async fn every_fault_is_listed_with_its_path() {
    let sent = r#"{"rows":[{"id":1,"name":"a"},{"id":-1,"nmae":"b"}],"set":[1,"1"],"pair":[1,"a",2],"row":[1,"a"]}"#;
    let faults = [
        "`rows[1].id`: expected an integer from 0 to 255, got -1",
        "unknown field `rows[1].nmae`; did you mean `name`? Valid: id, name, score, note",
        "missing field `rows[1].name`: expected a string with 1 to 5 characters",
        "`set`: expected distinct items, got the same value at [0] and [1]",
        "`pair`: expected an array with exactly 2 items, got 3",
        r#"`row`: expected an object with `id`, `name`, got [1,"a"]"#,
    ];
    assert_eq!(refusal("containers", sent).await, faults.join("\n"));
}

#[tokio::test]
async fn declared_limits_are_enforced_to_the_edge() {
    assert_eq!(received("list_rows", r#"{"table":"abcdefgh","limit":100}"#).await["limit"], 100);
    assert_eq!(received("containers", r#"{"row":{"id":0,"name":"ééééé"}}"#).await["row"]["name"], "ééééé");
    let expected = "`table`: expected a string with 1 to 8 characters matching `^[a-z]+$`, got";
    assert_eq!(refusal("list_rows", r#"{"table":"abcdefghi"}"#).await, format!(r#"{expected} "abcdefghi" (length 9)"#));
    assert_eq!(refusal("list_rows", r#"{"table":"a\n"}"#).await, format!(r#"{expected} "a\n""#));
    assert_eq!(
        refusal("list_rows", r#"{"table":"a","limit":0}"#).await,
        "`limit`: expected an integer from 1 to 100, got 0"
    );
    assert_eq!(
        refusal("containers", r#"{"gaps":[1,2,3]}"#).await,
        "`gaps`: expected an array with at most 2 items, got 3"
    );
    assert_eq!(
        refusal("containers", r#"{"set":[1,1]}"#).await,
        "`set`: expected distinct items, got the same value at [0] and [1]"
    );
}

#[tokio::test]
async fn a_repeated_key_is_refused_however_it_is_spelt() {
    assert_eq!(refusal("scalars", r#"{"int":1,"\u0069nt":2}"#).await, "argument `int` was sent more than once");
    assert_eq!(refusal("maps", r#"{"by_name":{"a":1,"a":2}}"#).await, "field `by_name.a` was sent more than once");
    assert_eq!(refusal("containers", r#"{"any":[{"a":1,"a":2}]}"#).await, "field `any[0].a` was sent more than once");
    let alias = refusal("containers", r#"{"row":{"id":1,"name":"a","title":"b"}}"#).await;
    assert_eq!(alias, "field `row.title` was sent more than once");
    let values = refusal("maps", r#"{"by_order":{"asc":1,"ascending":2}}"#).await;
    assert_eq!(values, "field `by_order.ascending` was sent more than once");
}

#[tokio::test]
async fn a_wrong_enum_value_gets_the_choices_and_the_nearest() {
    let refusal = refusal("scalars", r#"{"order":"DESC"}"#).await;
    assert_eq!(refusal, r#"`order`: expected one of "asc", "desc", "down", got "DESC"; did you mean "desc"?"#);
}

#[tokio::test]
async fn a_removed_name_points_to_its_replacement() {
    let parameter = refusal("retiring", r#"{"count":1}"#).await;
    assert_eq!(
        parameter,
        "unknown argument `count`: `count` was removed in 0.5. Use `limit` instead. Valid: limit, max, order"
    );
    assert!(refusal("retiring", r#"{"order":"up"}"#).await.ends_with("`up` was removed in 0.5. Use `asc` instead."));
}

#[tokio::test]
async fn a_types_own_refusal_is_listed_beside_faults_of_shape() {
    let faults = [
        "`port`: expected an integer from 0 to 65535, got 70000",
        r#"`first`: invalid IPv4 address syntax; got "here""#,
        r#"`others[1]`: invalid IPv4 address syntax; got "1.2.3""#,
    ];
    let sent = r#"{"first":"here","others":["1.2.3.4","1.2.3"],"port":70000}"#;
    assert_eq!(refusal("addresses", sent).await, faults.join("\n"));
}

#[tokio::test]
async fn half_a_surrogate_pair_is_a_fault_of_that_string() {
    let refusal = refusal("scalars", r#"{"text":"\ud83d"}"#).await;
    assert_eq!(refusal, "`text`: expected Unicode text, got a string with half of a surrogate pair");
}

#[tokio::test]
async fn a_refusal_stays_small_whatever_was_sent() {
    let long = "x".repeat(100_000);
    assert!(refusal("scalars", &json!({ &long: 1, "int": long }).to_string()).await.len() < 400);
    let many = refusal("containers", &json!({ "set": vec![true; 5000] }).to_string()).await;
    assert_eq!((many.lines().count(), many.lines().last()), (101, Some("and 4900 more")));
}

#[tokio::test]
async fn nesting_is_accepted_up_to_the_limit_and_refused_beyond() {
    let nested = |levels: usize| format!(r#"{{"json":{}{}}}"#, "[".repeat(levels - 1), "]".repeat(levels - 1));
    assert_eq!(received("verbatim", &nested(128)).await.as_str().unwrap().len(), 254);
    for levels in [129, 10_000] {
        assert!(refusal("verbatim", &nested(levels)).await.contains("nest"));
    }
}

#[tokio::test]
async fn variants_that_would_take_exponential_time_to_tell_apart_are_refused() {
    let maze = |levels| (0..levels).fold("null".to_owned(), |next, _| format!(r#"{{"next":{next},"end":1}}"#));
    assert_eq!(received("recursive", &format!(r#"{{"maze":{}}}"#, maze(6))).await["maze"]["end"], 1);
    assert!(refusal("recursive", &format!(r#"{{"maze":{}}}"#, maze(60))).await.starts_with("too many readings"));
}

#[tokio::test]
async fn only_jsons_own_white_space_may_surround_a_message() {
    let (client, ping) = (client().revision(Revision::March2025), r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#);
    client.introduction().await;
    assert_eq!(client.send(format!(" \t{ping}\r")).await.unwrap()["result"], json!({}));
    for message in [format!("{ping}\x0c"), format!("[{ping}]\x0c"), format!("\x0c[{ping}]]")] {
        assert_eq!(client.send(&message).await.unwrap()["error"]["code"], -32700, "{message:?}");
    }
}
