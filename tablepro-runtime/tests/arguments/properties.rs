//! Generated arguments, held against serde_json and against the published schemas.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::{client, send_to};

fn samples<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

fn any_json() -> impl Strategy<Value = Value> {
    let text = || prop::collection::vec(any::<char>(), 0..20).prop_map(String::from_iter);
    let leaf = prop_oneof![
        any::<Option<bool>>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 20, 4, move |inner| {
        let list = prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from);
        prop_oneof![list, prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter)]
    })
}

/// Values that a schema admits.
fn admitted_by(schema: &Value) -> BoxedStrategy<Value> {
    let bound = |keyword: &str, otherwise| schema[keyword].as_i64().unwrap_or(otherwise);
    if let Some(forms) = schema["anyOf"].as_array() {
        return prop::strategy::Union::new(forms.iter().map(admitted_by)).boxed();
    }
    match (schema["type"].as_str().unwrap(), schema["enum"].as_array()) {
        (_, Some(values)) => prop::sample::select(values.clone()).boxed(),
        ("integer" | "number", _) => (bound("minimum", -99)..=bound("maximum", 99)).prop_map(Value::from).boxed(),
        ("boolean", _) => any::<bool>().prop_map(Value::from).boxed(),
        ("string", _) => "[a-z]{1,3}".prop_map(Value::from).boxed(),
        ("array", _) => {
            let length = bound("minItems", 0) as usize..=bound("maxItems", 1) as usize;
            prop::collection::vec(admitted_by(&schema["items"]), length).prop_map(Value::from).boxed()
        }
        ("object", _) => {
            let member = |(name, property): (&String, &Value)| {
                let required = schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)));
                (Just(name.clone()), admitted_by(property), any::<bool>().prop_map(move |sent| sent || required))
            };
            let members: Vec<_> = schema["properties"].as_object().unwrap().iter().map(member).collect();
            members
                .prop_map(|all| {
                    all.into_iter().filter_map(|(name, value, sent)| sent.then_some((name, value))).collect()
                })
                .boxed()
        }
        _ => Just(Value::Null).boxed(),
    }
}

/// Spells each number and boolean in `value` in the next of the ways that a model might.
fn misspell(value: &mut Value, ways: &mut dyn Iterator<Item = u8>) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(|value| misspell(value, ways)),
        Value::Object(members) => members.values_mut().for_each(|value| misspell(value, ways)),
        Value::Number(_) | Value::Bool(_) => match (ways.next(), value.as_f64()) {
            (Some(0), _) => {}
            (Some(1), Some(float)) => *value = float.into(),
            (Some(2), Some(float)) => *value = format!("{float:?}").into(),
            _ => *value = value.to_string().into(),
        },
        _ => {}
    }
}

#[tokio::test]
async fn repairs_made_while_reading_agree_with_those_made_beforehand() {
    let (client, mut ways) = (client(), samples(0..4_u8, 1000).into_iter().cycle());
    let names = ["scalars", "list_rows", "containers", "enums", "draw", "huge"];
    for tool in client.tools().await.iter().filter(|tool| names.iter().any(|name| tool["name"] == *name)) {
        let name = tool["name"].as_str().unwrap();
        for mut sent in samples(admitted_by(&tool["inputSchema"]), 100) {
            misspell(&mut sent, &mut ways);
            let direct = send_to(&client, name, &sent.to_string()).await;
            sent["wait_for_previous"] = true.into();
            assert_eq!(send_to(&client, name, &sent.to_string()).await, direct, "{sent}");
        }
    }
}

#[tokio::test]
async fn any_json_is_read_as_serde_json_reads_it() {
    let client = client();
    for value in samples(any_json(), 500) {
        let sent = json!({ "any": [value] });
        assert_eq!(send_to(&client, "containers", &format!("{sent:#}")).await, Ok(sent));
    }
}

#[tokio::test]
async fn damaged_text_is_a_protocol_error_exactly_when_serde_json_refuses_it() {
    let client = client();
    let damage = prop::sample::select(&b"\"\\,:[]{}-+.0e \x01tn"[..]);
    for (value, place, byte) in samples((any_json(), any::<prop::sample::Index>(), damage), 2000) {
        let mut letters: Vec<_> = value.to_string().chars().collect();
        *place.get_mut(&mut letters) = byte.into();
        let text = format!("[{}]", String::from_iter(letters));
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
        let outcome = send_to(&client, "containers", &format!(r#"{{"any":{text}}}"#)).await;
        assert_eq!(outcome.is_err_and(|error| error.starts_with("protocol error")), !is_json, "{text}");
    }
}

#[tokio::test]
async fn a_repair_never_lets_two_values_pass_for_one() {
    let client = client();
    let values = ["5", "5.0", r#""5""#, "true", "false", r#""true""#, r#""false""#, "null", r#""null""#, r#""asc""#];
    for name in ["int", "float", "small", "flag", "text", "order"] {
        for (first, second) in values.iter().flat_map(|first| values.map(|second| (first, second))) {
            let sent = format!(r#"{{"{name}":{first} {second}}}"#);
            let outcome = send_to(&client, "scalars", &sent).await;
            assert_eq!(outcome, Err("protocol error: Parse error: the message is not valid JSON".into()), "{sent}");
        }
    }
}

#[tokio::test]
async fn what_a_schema_admits_is_accepted_and_the_repair_path_reads_it_alike() {
    let client = client();
    let exact = ["scalars", "list_rows", "enums", "retiring"];
    for tool in client.tools().await.iter().filter(|tool| exact.iter().any(|name| tool["name"] == *name)) {
        let name = tool["name"].as_str().unwrap();
        for mut sent in samples(admitted_by(&tool["inputSchema"]), 200) {
            let direct = send_to(&client, name, &sent.to_string()).await;
            assert!(direct.is_ok(), "{sent}: {direct:?}");
            sent["wait_for_previous"] = true.into();
            assert_eq!(send_to(&client, name, &sent.to_string()).await, direct, "{sent}");
        }
    }
}
