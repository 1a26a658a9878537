//! Replays each tool's examples.

use serde_json::{Value, json};
use tablepro_contract::{Kind, Literal, Node};

use crate::lifetime::with_runtime;
use crate::registry::{Entry, Registry};
use crate::{Catalog, Outcome, Reply, Server};

/// Replays each example against a server of its own, so that none depends on another.
///
/// # Panics
/// If any gives another outcome, or `server` cannot be built.
#[track_caller]
pub fn assert_examples_hold(catalog: impl Catalog, server: impl Fn() -> Server) {
    let registry = Registry::new(catalog).unwrap_or_else(|error| panic!("{error}"));
    let mut failures = Vec::new();
    for entry in registry.entries(Kind::Tool) {
        let (item, tool) = (entry.item(), entry.definition.declaration.name);
        for example in item.graph.slice(item.head.examples) {
            let Node::Literal(expected) = item.graph.nodes[example.node] else {
                unreachable!("an example's outcome is a literal")
            };
            let replay = async {
                let service = server().build().unwrap_or_else(|error| {
                    panic!("{error}\nhelp: name a function that returns a `Server` for the examples: catalog!(examples = function)")
                });
                service.call(tool, &Literal::Json(example.name).to_json()).await.outcome
            };
            let outcome = with_runtime(|runtime| runtime.block_on(replay)).expect("tokio starts");
            let (actual, expected) = (as_json(entry, outcome), expected.to_json());
            if !includes(&actual, &expected) {
                failures.push(format!("`{tool}` with {}\n  expected {expected}\n       got {actual}", example.name));
            }
        }
    }
    assert!(failures.is_empty(), "examples no longer hold:\n{}", failures.join("\n"));
}

/// An outcome as an example writes it: the function's own value, before any wrapping.
fn as_json(entry: &Entry, outcome: Outcome) -> Value {
    let result = match outcome {
        Err(error) => return json!({ "error": error.code(), "message": error.message() }),
        Ok(Reply::Nothing) => Value::Null,
        Ok(Reply::Text(text)) => text.into(),
        Ok(Reply::Content(blocks)) => json!(blocks),
        Ok(Reply::Messages(messages)) => json!(messages),
        Ok(Reply::Json(text)) => {
            let mut value: Value = serde_json::from_str(text.as_str()).expect("a result is JSON");
            if entry.wraps_result() { value["result"].take() } else { value }
        }
    };
    json!({ "result": result })
}

/// Whether `actual` is `expected`, but for fields that the example leaves out: a new field is no break.
fn includes(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            expected.iter().all(|(key, expected)| actual.get(key).is_some_and(|actual| includes(actual, expected)))
        }
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len()
                && actual.iter().zip(expected).all(|(actual, expected)| includes(actual, expected))
        }
        (Value::Number(_), Value::Number(_)) => Literal::from_json(actual) == Literal::from_json(expected),
        _ => actual == expected,
    }
}
