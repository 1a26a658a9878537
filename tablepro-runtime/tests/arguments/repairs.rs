//! What is repaired, and the near misses that must not be.

use serde_json::json;
use tablepro_runtime::prelude::*;

use crate::{Catalog, received, refusal, send_to};

#[tokio::test]
async fn a_whole_number_in_any_spelling_is_an_integer() {
    let cases = [(r#""5""#, 5), ("5.0", 5), (r#""5.0""#, 5), ("5e2", 500), ("-1.50e1", -15), ("-0", 0), ("500e-2", 5)];
    for (sent, meant) in cases.into_iter().chain([(r#""9007199254740993""#, 9_007_199_254_740_993_i64)]) {
        assert_eq!(received("scalars", &format!(r#"{{"int":{sent}}}"#)).await, json!({ "int": meant }), "{sent}");
    }
}

#[tokio::test]
async fn an_integer_is_never_rounded_clamped_or_defaulted() {
    let sent = [
        "5.5",
        r#""5px""#,
        r#""""#,
        "9007199254740992.0",
        "5.0000000000000000001",
        "1e400",
        "5e-1",
        "true",
        r#""0x10""#,
    ];
    for sent in sent.into_iter().chain(["9223372036854775808", r#""007""#]) {
        let refusal = refusal("scalars", &format!(r#"{{"int":{sent}}}"#)).await;
        assert!(
            refusal.starts_with("`int`: expected an integer") && refusal.contains(&format!("got {sent}")),
            "{refusal}"
        );
    }
    assert_eq!(
        refusal("scalars", r#"{"byte":"256"}"#).await,
        r#"`byte`: expected an integer from 0 to 255, got "256""#
    );
}

#[tokio::test]
async fn a_float_may_be_quoted_but_must_be_finite() {
    assert_eq!(received("scalars", r#"{"float":"0.5","small":2}"#).await, json!({ "float": 0.5, "small": 2.0 }));
    for sent in [r#""NaN""#, r#""inf""#, r#""-Infinity""#, "1e999", r#""1e999""#] {
        assert!(
            refusal("scalars", &format!(r#"{{"float":{sent}}}"#)).await.starts_with("`float`: expected a number, got")
        );
    }
    assert_eq!(refusal("scalars", r#"{"small":1e300}"#).await, "`small`: too large for a 32-bit number; got 1e300");
}

#[tokio::test]
async fn only_the_words_true_and_false_are_booleans() {
    assert_eq!(received("scalars", r#"{"flag":"true"}"#).await, json!({ "flag": true }));
    assert_eq!(received("scalars", r#"{"flag":"False"}"#).await, json!({ "flag": false }));
    for sent in ["1", r#""1""#, r#""yes""#] {
        let refusal = refusal("scalars", &format!(r#"{{"flag":{sent}}}"#)).await;
        assert_eq!(refusal, format!("`flag`: expected true or false, got {sent}"));
    }
}

#[tokio::test]
async fn sets_and_variants_are_judged_by_what_a_repair_makes_of_them() {
    for set in [r#"[1,"1"]"#, r#"["1","1.0"]"#] {
        let refusal = refusal("containers", &format!(r#"{{"set":{set}}}"#)).await;
        assert_eq!(refusal, "`set`: expected distinct items, got the same value at [0] and [1]");
    }
    for (sent, meant) in [(r#"{"value":"true"}"#, json!(true)), (r#"{"value":"1"}"#, json!(1))] {
        assert_eq!(received("enums", &format!(r#"{{"loose":{sent}}}"#)).await["loose"]["value"], meant);
    }
}

#[tokio::test]
async fn json_text_is_parsed_once_and_then_checked() {
    let sent = json!({ "rows": r#"[{"id":"1","name":"a"}]"#, "set": " [1, 2] " }).to_string();
    let row = json!({ "id": 1, "name": "a", "score": 0.0, "note": null });
    assert_eq!(received("containers", &sent).await, json!({ "rows": [row], "set": [1, 2] }));
    assert_eq!(received("maps", r#"{"by_name":"{\"a\":1}"}"#).await, json!({ "by_name": { "a": 1 } }));
    assert_eq!(
        refusal("containers", r#"{"set":"[300]"}"#).await,
        "`set[0]`: expected an integer from 0 to 255, got 300"
    );
    for text in ["1,2", "[1", "[1] [2]", r#""[1]""#, "{}", "1"] {
        assert!(
            refusal("containers", &json!({ "set": text }).to_string()).await.starts_with("`set`: expected an array")
        );
    }
}

#[tokio::test]
async fn a_string_is_untouched_wherever_one_is_accepted_even_beside_a_repair() {
    for text in ["007", "null", "", "[1]", "true", "5"] {
        let cases = [("scalars", "text", "byte", json!("1")), ("containers", "any", "set", json!("[]"))];
        for (tool, name, other, quoted) in cases.into_iter().chain([("enums", "either", "loose", json!("1"))]) {
            assert_eq!(received(tool, &json!({ name: text, other: quoted }).to_string()).await[name], text);
        }
    }
}

#[tokio::test]
async fn nothing_is_turned_into_a_string() {
    for sent in ["7", "true", r#"{"a":1}"#, "[]"] {
        assert_eq!(
            refusal("scalars", &format!(r#"{{"text":{sent}}}"#)).await,
            format!("`text`: expected a string, got {sent}")
        );
    }
}

#[tokio::test]
async fn null_means_absent_at_any_depth_unless_the_value_is_required() {
    for null in ["null", r#""null""#] {
        let defaulted = received("list_rows", &format!(r#"{{"table":"a","limit":{null}}}"#)).await;
        assert_eq!(defaulted, json!({ "table": "a", "limit": 20 }));
        assert_eq!(received("scalars", &format!(r#"{{"order":{null},"int":{null}}}"#)).await, json!({}));
        let nested = format!(r#"{{"op":"add","position":{null},"row":{{"id":1,"name":"a","score":{null}}}}}"#);
        assert_eq!(received("enums", &format!(r#"{{"operation":{nested}}}"#)).await["operation"]["position"], 0);
        assert_eq!(received("containers", &format!(r#"{{"gaps":[{null},1]}}"#)).await, json!({ "gaps": [null, 1] }));
        let required = refusal("containers", &format!(r#"{{"row":{{"id":{null},"name":"a"}}}}"#)).await;
        assert_eq!(required, format!("`row.id`: expected an integer from 0 to 255, got {null}"));
    }
}

#[tokio::test]
async fn the_arguments_themselves_may_be_null_or_json_text() {
    assert_eq!(received("scalars", "null").await, json!({}));
    assert_eq!(received("scalars", r#""{\"int\":\"1\",\"toolCallId\":1}""#).await, json!({ "int": 1 }));
    for sent in ["[]", "5", r#""five""#, r#""\"{}\"""#] {
        assert_eq!(refusal("scalars", sent).await, format!("expected an object, got {sent}"));
    }
}

#[tokio::test]
async fn keys_that_clients_add_are_ignored_only_at_the_top() {
    assert_eq!(received("scalars", r#"{"wait_for_previous":true,"int":1}"#).await, json!({ "int": 1 }));
    let n8n = r#"{"tool":"t","action":"a","sessionId":"s","chatInput":"c","toolCallId":"1"}"#;
    assert_eq!(received("nothing", n8n).await, json!({}));
    assert_eq!(refusal("nothing", r#"{"action":"a"}"#).await, "unknown argument `action`. None is expected");
    assert_eq!(received("draw", r#"{"named":"n","action":"a","toolCallId":"1"}"#).await["action"], "a");
    let nested = refusal("containers", r#"{"row":{"id":1,"name":"a","toolCallId":"1"}}"#).await;
    assert!(nested.starts_with("unknown field `row.toolCallId`"), "{nested}");
}

#[tokio::test]
async fn null_for_another_variants_field_is_ignored_among_flattened_arguments() {
    let sent = r#"{"op":"remove","id":1,"row":null,"position":null}"#;
    assert_eq!(received("edit", sent).await, json!({ "op": "remove", "id": 1 }));
}

#[tokio::test]
async fn a_server_may_choose_to_clamp() {
    let client = TestClient::new(Server::new(Catalog).clamp_numbers());
    let limit = async |sent| send_to(&client, "list_rows", &format!(r#"{{"table":"a","limit":{sent}}}"#)).await;
    for (sent, meant) in
        [("0", 1), ("-7", 1), ("101", 100), (r#""500""#, 100), ("1e30", 100), ("1e3", 100), ("50.0", 50)]
    {
        assert_eq!(limit(sent).await.unwrap()["limit"], meant, "{sent}");
    }
    assert!(limit("500.5").await.is_err());
}
