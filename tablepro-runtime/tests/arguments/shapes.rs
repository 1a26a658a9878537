//! Enums, maps, recursion and flattened parameters, and the notices that their parts earn.

use serde_json::json;

use crate::{client, received, refusal};

#[tokio::test]
async fn every_enum_representation_arrives_as_sent() {
    let cases = [
        ("figure", json!(["point", { "circle": { "radius": 1 } }, { "line": [1, 2] }, { "named": "n" }])),
        ("operation", json!([{ "op": "clear" }, { "id": 1, "op": "remove" }])),
        ("cell", json!([{ "type": "empty" }, { "type": "count", "value": 1 }, { "value": ["a"], "type": "words" }])),
        ("loose", json!([1, [true], [1], { "value": true }, { "value": 1 }])),
        ("job", json!([{ "label": "l", "op": "remove", "id": 1 }])),
    ];
    for (name, values) in cases {
        for value in values.as_array().unwrap() {
            let sent = json!({ name: value });
            assert_eq!(received("enums", &sent.to_string()).await, sent);
        }
    }
}

#[tokio::test]
async fn repairs_reach_into_every_enum_representation() {
    let sent = r#"{"figure":"{\"circle\":{\"radius\":\"1\"}}","operation":{"id":"2","op":"remove"},
                   "cell":{"type":"count","value":3.0},"loose":{"value":"4"}}"#;
    let meant = json!({
        "figure": { "circle": { "radius": 1 } },
        "operation": { "op": "remove", "id": 2 },
        "cell": { "type": "count", "value": 3 },
        "loose": { "value": 4 },
    });
    assert_eq!(received("enums", sent).await, meant);
}

#[tokio::test]
async fn faults_are_those_of_the_variant_that_the_tag_names() {
    let ops = r#"one of "add", "remove", "delete", "clear""#;
    let cases = [
        (r#"{"position":1,"op":"clear"}"#, "unknown argument `position`. Valid: op".to_owned()),
        (r#"{"op":"remove"}"#, "missing argument `id`: expected an integer from 0 to 255".to_owned()),
        (r#"{"op":"remov","id":1}"#, format!(r#"`op`: expected {ops}, got "remov"; did you mean "remove"?"#)),
        (r#"{"op":0}"#, format!("`op`: expected {ops}, got 0")),
        ("{}", format!("missing argument `op`: expected {ops}")),
        (r#"{"id":1}"#, format!("missing argument `op`: expected {ops}")),
        (r#"{"op":"put","row":{}}"#, format!(r#"`op`: expected {ops}, got "put""#)),
    ];
    for (sent, fault) in cases {
        assert_eq!(refusal("edit", sent).await, fault);
    }
    let unknown = refusal("enums", r#"{"figure":{"cirlce":{"radius":1}}}"#).await;
    assert!(
        unknown.starts_with("unknown field `figure.cirlce`; did you mean `circle`? Valid: circle, line, named"),
        "{unknown}"
    );
    let inner = refusal("enums", r#"{"figure":{"circle":{"radius":1,"x":1}}}"#).await;
    assert_eq!(inner, "unknown field `figure.circle.x`. Valid: radius");
    assert!(refusal("enums", r#"{"figure":{"named":"n","line":[1,2]}}"#).await.contains("`figure"));
}

#[tokio::test]
async fn map_keys_are_checked_as_their_type() {
    let sent = json!({ "by_name": { "": 1, "a\"b": 2 }, "by_id": { "7": true }, "by_order": { "asc": 1 } });
    assert_eq!(received("maps", &sent.to_string()).await, sent);
    for key in ["256", "07", "+7", " 7", "x"] {
        let refusal = refusal("maps", &json!({ "by_id": { key: true } }).to_string()).await;
        assert_eq!(refusal, format!(r#"`by_id.{key}`: expected a key that is an integer from 0 to 255, got "{key}""#));
    }
}

#[tokio::test]
async fn a_recursive_type_is_checked_all_the_way_down() {
    let filter = |leaf| json!({ "filter": { "all": [{ "not": { "not": { "equals": leaf } } }] } });
    assert_eq!(received("recursive", &filter(json!("1")).to_string()).await, filter(json!(1)));
    let fault = "`filter.all[0].not.not.equals`: expected an integer from 0 to 255, got 999";
    assert_eq!(refusal("recursive", &filter(json!(999)).to_string()).await, fault);
}

#[tokio::test]
async fn flattened_parameters_each_get_their_own_keys() {
    let meant = json!({ "table": "t", "page": { "size": 5, "offset": 0 }, "operation": { "op": "remove", "id": 1 } });
    for size in ["5", r#""5""#] {
        assert_eq!(
            received("edit_page", &format!(r#"{{"id":1,"size":{size},"table":"t","op":"remove"}}"#)).await,
            meant
        );
    }
    let faults = "`size`: expected an integer from 1 to 50, got 51\nmissing argument `table`: expected a string";
    assert_eq!(refusal("edit_page", r#"{"op":"clear","size":51}"#).await, faults);
}

#[tokio::test]
async fn an_optional_flattened_struct_is_all_there_or_absent() {
    assert_eq!(received("draw", r#"{"line":[1,2]}"#).await, json!({ "figure": { "line": [1, 2] } }));
    let whole = json!({ "figure": "point", "window": { "from": 1, "to": 2 } });
    assert_eq!(received("draw", r#"{"to":2,"point":null,"from":1}"#).await, whole);
    assert!(refusal("draw", r#"{"named":"n","from":1}"#).await.starts_with("missing field `to`"));
}

#[tokio::test]
async fn values_that_a_float_would_change_arrive_exactly() {
    let sent = format!(r#"{{"unsigned":{},"signed":"{}"}}"#, u128::MAX, i128::MIN);
    assert_eq!(received("huge", &sent).await, json!([u128::MAX.to_string(), i128::MIN.to_string()]));
    assert!(refusal("huge", &format!(r#"{{"unsigned":{}0,"signed":0}}"#, u128::MAX)).await.starts_with("`unsigned`"));
    assert_eq!(
        received("verbatim", r#"{"json":[1.10, 123456789012345678901234]}"#).await,
        "[1.10, 123456789012345678901234]"
    );
}

#[tokio::test]
async fn a_deprecated_part_earns_a_notice_only_when_it_is_sent() {
    let cases = [
        ("retiring", json!({ "limit": 1, "max": null, "order": "desc" }), 0),
        ("retiring", json!({ "max": 1 }), 1),
        ("retiring", json!({ "max": "1", "order": "down" }), 2),
        ("maps", json!({ "by_order": { "down": 1 } }), 1),
        ("edit", json!({ "op": "remove", "id": 1 }), 0),
        ("edit_page", json!({ "op": "delete", "id": 1, "table": "t", "size": 1 }), 1),
    ];
    for (tool, sent, notices) in cases {
        let reply = client().call(tool, sent.clone()).await;
        assert_eq!((reply.is_error(), reply.notices().len()), (false, notices), "{sent}");
    }
}

#[cfg(debug_assertions)]
#[tokio::test]
async fn a_debug_build_refuses_a_result_that_breaks_its_shape() {
    assert!(refusal("overlong", "{}").await.contains("`name`: expected a string with 1 to 5 characters"));
}

#[tokio::test]
async fn an_opaque_type_is_checked_and_repaired_by_its_schema() {
    let sent = json!({ "value": r#"{"above":"1","word":"a"}"#, "open": { "id": 1, "more": [1] } });
    let meant = json!({ "value": { "above": 1, "level": null, "word": "a" }, "open": { "id": 1, "more": [1] } });
    assert_eq!(received("foreign", &sent.to_string()).await, meant);
    let refusal = refusal("foreign", r#"{"value":{"above":0,"level":3,"wrod":"a"}}"#).await;
    let starts =
        ["`value.above`: expected an integer from 1", "`value.level`: expected 1", "unknown field `value.wrod`; did"];
    assert!(
        refusal.lines().count() == 3 && refusal.lines().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{refusal}"
    );
}
