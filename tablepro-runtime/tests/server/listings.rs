//! Lists, their pages, completion, and news of changes.

use serde_json::{Value, json};
use tablepro_runtime::{Caller, Capability, Kind, Limits, Resource, Revision, TestClient};

use crate::catalog::{client, server};

#[tokio::test]
async fn fixed_resources_and_templates_are_listed_apart() {
    let client = client();
    let fixed = client.request("resources/list", json!({})).await;
    let index = json!({ "uri": "note://index", "name": "Index", "title": "Index", "description": "The index.", "mimeType": "text/markdown" });
    assert_eq!((fixed.result()["resources"].as_array().unwrap().len(), &fixed.result()["resources"][1]), (3, &index));
    let templates = client.request("resources/templates/list", json!({})).await;
    let templates: Vec<_> = templates.result()["resourceTemplates"]
        .as_array()
        .unwrap()
        .iter()
        .map(|listed| &listed["uriTemplate"])
        .collect();
    assert_eq!(templates, ["note://files/{+path}.{extension}{?tag,tone}", "note://{id}"]);
}

#[tokio::test]
async fn resources_known_only_at_run_time_follow_the_fixed_ones() {
    let server = server().page_size(3).list_resources(async |context| {
        vec![Resource::new("note://1", context.caller().unwrap().id()).mime_type("application/json")]
    });
    let client = TestClient::new(server).caller(Caller::new("ann"));
    let first = client.request("resources/list", json!({})).await;
    let second = client.request("resources/list", json!({ "cursor": first.result()["nextCursor"] })).await;
    assert_eq!(
        second.result(),
        &json!({ "resources": [{ "uri": "note://1", "name": "ann", "mimeType": "application/json" }] })
    );
}

#[tokio::test]
async fn prompt_arguments_are_listed_as_they_were_declared() {
    let listed = client().request("prompts/list", json!({})).await;
    let arguments = listed.result()["prompts"][0]["arguments"].as_array().unwrap();
    assert_eq!(arguments[0], json!({ "name": "who", "description": "Whom to greet.", "required": true }));
    assert_eq!(
        (&arguments[1]["name"], &arguments[2]["name"], &arguments[2]["required"]),
        (&json!("tone"), &json!("repeat"), &json!(false))
    );
}

#[tokio::test]
async fn pages_add_up_to_the_whole_list_and_a_strange_cursor_is_refused() {
    let whole = client().tools().await;
    for size in [1, 4, whole.len()] {
        let paged = TestClient::new(server().page_size(size));
        assert_eq!(paged.request("tools/list", json!({})).await.result()["tools"].as_array().unwrap().len(), size);
        assert_eq!(paged.tools().await, whole);
        for cursor in [json!("next"), json!("999"), json!(1)] {
            assert_eq!(paged.request("tools/list", json!({ "cursor": cursor })).await.rpc_code(), Some(-32602));
        }
    }
}

async fn complete(client: &TestClient, reference: Value, argument: &str, typed: &str) -> Value {
    let params = json!({ "ref": reference, "argument": { "name": argument, "value": typed }, "context": { "arguments": { "repeat": "2" } } });
    client.request("completion/complete", params).await.result()["completion"].clone()
}

#[tokio::test]
async fn enums_complete_by_themselves_and_other_arguments_by_the_servers_function() {
    let client = TestClient::new(server().completions(async |asked, _| {
        (0..150)
            .map(|number| {
                format!("{} {} {}{number} {}", asked.item, asked.argument, asked.typed, asked.others["repeat"])
            })
            .collect()
    }));
    let template = json!({ "type": "ref/resource", "uri": "note://files/{+path}.{extension}{?tag,tone}" });
    assert_eq!(
        complete(&client, template, "tone", "TE").await,
        json!({ "values": ["terse", "tender"], "total": 2, "hasMore": false })
    );
    let names = complete(&client, json!({ "type": "ref/prompt", "name": "greet" }), "who", "A").await;
    assert_eq!(
        (&names["values"][0], &names["total"], &names["hasMore"]),
        (&json!("greet who A0 2"), &json!(150), &json!(true))
    );
    assert_eq!(names["values"].as_array().unwrap().len(), 100);
}

fn changing() -> TestClient {
    TestClient::new(server().declare(Capability::Subscriptions).declare(Capability::ListChanges))
}

fn change_everything(client: &TestClient) -> Vec<Value> {
    for uri in ["note://1", "note://2", "note://secret/logo"] {
        client.service().notify_resource_updated(uri);
    }
    client.service().notify_list_changed(Kind::Tool);
    client.service().notify_list_changed(Kind::Prompt);
    client.notifications()
}

#[tokio::test]
async fn session_hears_of_lists_unasked_and_of_a_resource_while_subscribed() {
    let client = changing().caller(Caller::new("ann"));
    let methods = || {
        change_everything(&client)
            .iter()
            .map(|sent| sent["method"].as_str().unwrap()[14..].to_owned())
            .collect::<Vec<_>>()
    };
    client.request("resources/subscribe", json!({ "uri": "note://1" })).await;
    assert!(client.request("resources/subscribe", json!({ "uri": "note://secret/logo" })).await.is_error());
    assert_eq!(methods(), ["resources/updated", "tools/list_changed", "prompts/list_changed"]);
    client.request("resources/unsubscribe", json!({ "uri": "note://1" })).await;
    assert_eq!(methods(), ["tools/list_changed", "prompts/list_changed"]);
}

#[tokio::test]
async fn stateless_listener_hears_what_it_asked_for_until_the_server_stops() {
    let client = changing().revision(Revision::July2026).caller(Caller::new("ann"));
    let wanted = json!({ "toolsListChanged": true, "resourceSubscriptions": ["note://1", "note://secret/logo"] });
    let changes = async {
        let heard = change_everything(&client);
        client.service().stop();
        heard
    };
    let (ended, heard) =
        tokio::join!(biased; client.request("subscriptions/listen", json!({ "notifications": wanted })), changes);
    let meta = json!({ "io.modelcontextprotocol/subscriptionId": 1 });
    let honoured = json!({ "toolsListChanged": true, "resourceSubscriptions": ["note://1"] });
    let params: Vec<_> = heard.iter().map(|sent| sent["params"].clone()).collect();
    assert_eq!(
        params,
        [
            json!({ "notifications": honoured, "_meta": meta }),
            json!({ "uri": "note://1", "_meta": meta }),
            json!({ "_meta": meta })
        ]
    );
    assert_eq!(ended.result()["_meta"]["io.modelcontextprotocol/subscriptionId"], 1);
    assert!(change_everything(&client).is_empty());
}

#[tokio::test]
async fn listeners_have_a_limit_of_their_own_and_leave_calls_their_room() {
    let limits = Limits { calls: 1, sessions: 1, ..Limits::default() };
    let client = TestClient::new(server().declare(Capability::ListChanges).limits(limits)).revision(Revision::July2026);
    let listen = || client.request("subscriptions/listen", json!({ "notifications": { "toolsListChanged": true } }));
    let meanwhile = async {
        let replies = (client.read("note://index").await, listen().await);
        client.service().stop();
        replies
    };
    let (_, (read, second)) = tokio::join!(biased; listen(), meanwhile);
    assert!(!read.is_error(), "{}", read.text());
    assert!(second.text().contains("limit of 1 listeners"), "{}", second.text());
}
