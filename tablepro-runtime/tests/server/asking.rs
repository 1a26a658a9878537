//! Elicitation, sampling and roots: one function, for clients with a session and without.

use serde_json::{Value, json};
use tablepro_runtime::Revision;

use crate::catalog::{acts, client, clients, stateless};
use crate::revisions::send;

fn answer(method: &str, params: &Value) -> Value {
    match method {
        "elicitation/create" => json!({ "action": "accept", "content": { "name": "Ann", "tone": "warm" } }),
        "sampling/createMessage" => {
            json!({ "role": "assistant", "model": "echo", "content": params["messages"][0]["content"] })
        }
        _ => json!({ "roots": [{ "uri": "file:///notes" }] }),
    }
}

#[tokio::test]
async fn one_tool_gets_its_answers_under_every_revision_that_has_forms_and_acts_once() {
    for (_, client) in clients().skip(1) {
        let client = client.answering(answer);
        assert_eq!(client.call("interview", json!({})).await.text(), "Ann None Some(Warm) Ann file:///notes");
        assert_eq!((acts(&client), client.activity().len()), (1, 1));
        assert_eq!(client.call("ask_blocking", json!({})).await.text(), "file:///notes");
    }
}

#[tokio::test]
async fn repeated_question_is_asked_each_time_and_a_careless_tool_still_acts_once() {
    for (_, client) in clients().skip(2) {
        let asked = std::sync::atomic::AtomicU32::new(0);
        let client = client.answering(move |_, _| {
            json!({ "action": if asked.fetch_add(1, std::sync::atomic::Ordering::SeqCst) == 1 { "decline" } else { "accept" } })
        });
        assert_eq!(client.call("ask_thrice", json!({})).await.structured()["result"], json!([true, false, true]));
        assert_eq!(acts(&client), 1);
    }
}

#[tokio::test]
async fn missing_capability_is_a_tool_error_in_a_session_and_a_protocol_error_without() {
    assert_eq!(client().call("interview", json!({})).await.error_code(), Some("CLIENT_LACKS_CAPABILITY"));
    let client = client().revision(Revision::July2026);
    let refused = client.call("interview", json!({})).await;
    assert_eq!(
        (refused.rpc_code(), &refused.error()["data"]),
        (Some(-32021), &json!({ "requiredCapabilities": { "elicitation": {} } }))
    );
    assert!(!client.call("ask_thrice", json!({})).await.is_error());
}

#[tokio::test]
async fn answer_of_the_wrong_form_is_an_error() {
    let client = client().answering(|_, _| json!({ "action": "accept", "content": { "name": 5 } }));
    assert_eq!(client.call("interview", json!({})).await.error_code(), Some("INVALID_ANSWER"));
}

#[tokio::test]
async fn rounds_carry_a_flat_form_then_joined_questions_and_refuse_altered_state() {
    let meta = stateless(&json!({ "elicitation": {}, "sampling": {}, "roots": {} }));
    let mut params = json!({ "name": "interview", "_meta": meta });
    let first = send(&client(), "tools/call", params.clone()).await;
    let fields = json!({
        "name": { "type": "string", "description": "Who you are." },
        "age": { "type": "integer", "minimum": 0, "maximum": 255 },
        "tone": { "type": "string", "enum": ["tender", "warm", "terse"] },
    });
    let form = json!({ "type": "object", "properties": fields, "required": ["name"] });
    assert_eq!(first["result"]["inputRequests"]["person"]["params"]["requestedSchema"], form);

    // Each round goes to another server, as it may behind a load balancer.
    params["inputResponses"] = json!({ "person": answer("elicitation/create", &Value::Null), "unasked": {} });
    let second = send(&client(), "tools/call", params.clone()).await;
    assert_eq!(second["result"]["inputRequests"].as_object().unwrap().keys().collect::<Vec<_>>(), ["motto", "roots"]);

    let state = second["result"]["requestState"].as_str().unwrap();
    for (name, state) in [("interview", &state[..state.len() - 1]), ("interview", ""), ("ask_thrice", state)] {
        let altered = json!({ "name": name, "requestState": state, "_meta": meta });
        assert_eq!(send(&client(), "tools/call", altered).await["error"]["code"], -32602);
    }
}
