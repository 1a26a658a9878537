//! Query history and tabs, which outlive the server.

use serde_json::{Value, json};

use crate::support::{Client, Engine, INVALID_PARAMS, Scratch, assert_refused};

on_every_engine!(history_is_kept_across_runs_and_searched_by_phrase, tabs_are_opened_focused_and_kept);

fn queries(entries: &Value) -> Vec<&str> {
    entries.as_array().unwrap().iter().map(|entry| entry["query"].as_str().unwrap()).collect()
}

async fn history_is_kept_across_runs_and_searched_by_phrase(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let earlier = Client::reading(&scratch);
    earlier.query("SELECT name FROM t").await;
    earlier.try_query("SELECT missing FROM t").await;
    earlier.tool("export_data", json!({ "format": "csv", "query": "SELECT 1" })).await;

    let client = Client::reading(&scratch);
    let search = async |arguments| client.tool("search_query_history", arguments).await["entries"].take();
    let all = search(json!({ "query": "" })).await;
    assert_eq!(queries(&all), ["SELECT missing FROM t", "SELECT name FROM t"]);
    assert_eq!(
        (&all[0]["was_successful"], &all[1]["was_successful"], &all[1]["row_count"]),
        (&json!(false), &json!(true), &json!(3))
    );
    assert!(all[0]["error_message"].as_str().unwrap().contains("missing"));

    assert_eq!(queries(&search(json!({ "query": "NAME from" })).await), ["SELECT name FROM t"]);
    assert_eq!(search(json!({ "query": "name\" OR \"missing" })).await, json!([]));
    assert_eq!(
        queries(&search(json!({ "query": "", "since": all[0]["executed_at"] })).await),
        ["SELECT missing FROM t"]
    );
    assert_eq!(queries(&search(json!({ "query": "", "until": all[1]["executed_at"] })).await), ["SELECT name FROM t"]);
    let backwards = client.try_tool("search_query_history", json!({ "query": "", "since": 2, "until": 1 })).await;
    assert_refused(&backwards, INVALID_PARAMS, "'since'");

    let uri = format!("tablepro://connections/{}/history?limit=0&search=from%20t&date_filter=sometime", client.id);
    let history = client.resource(&uri).await["history"].take();
    assert_eq!(queries(&history), ["SELECT missing FROM t"]);
    assert!(history[0]["executed_at"].as_str().unwrap().ends_with('Z') && history[0].get("connection_id").is_none());
}

async fn tabs_are_opened_focused_and_kept(engine: Engine) {
    let scratch = Scratch::new(engine);
    let earlier = Client::reading(&scratch);
    let window = earlier.tool("open_connection_window", json!({})).await["window_id"].take();
    for _ in 0..2 {
        let opened = earlier.tool("open_table_tab", json!({ "table_name": "orders", "schema_name": "sales" })).await;
        assert_eq!(
            opened,
            json!({ "status": "opened", "connection_id": earlier.id, "table_name": "orders", "window_id": window })
        );
    }

    let client = Client::reading(&scratch);
    let tabs =
        async || client.call("list_recent_tabs", json!({})).await.structured()["tabs"].as_array().unwrap().clone();
    let [table, query] = tabs().await.try_into().unwrap();
    assert_eq!(
        (&table["tab_type"], &table["schema_name"], &table["is_active"]),
        (&json!("table"), &json!("sales"), &json!(true))
    );
    assert_eq!((&query["tab_type"], &query["is_active"]), (&json!("query"), &json!(false)));

    assert_eq!(
        client.call("focus_query_tab", json!({ "tab_id": query["tab_id"] })).await.structured()["status"],
        "focused"
    );
    let front = &tabs().await[0];
    assert_eq!((&front["tab_id"], &front["is_active"]), (&query["tab_id"], &json!(true)));
    assert_refused(
        &client.call("focus_query_tab", json!({ "tab_id": client.id })).await,
        INVALID_PARAMS,
        "tab not found",
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_password_in_a_statement_stays_out_of_the_history_and_the_log() {
    let scratch = Scratch::new(Engine::Sqlite);
    let client = Client::writing(&scratch);
    assert!(client.try_query("CREATE USER ann PASSWORD 'hunter2'").await.is_error());
    let history = client.tool("search_query_history", json!({ "query": "" })).await;
    assert_eq!(queries(&history["entries"]), ["CREATE USER ann PASSWORD '***'"]);
    let log = format!("{:?}", client.activity());
    assert!(log.contains("query.executed") && !log.contains("hunter2"), "{log}");
}

#[tokio::test(flavor = "multi_thread")]
async fn history_older_than_ninety_days_is_dropped() {
    let scratch = Scratch::new(Engine::Sqlite);
    let client = Client::reading(&scratch);
    client.query("SELECT 91").await;
    client.query("SELECT 89").await;
    let ageing = "UPDATE history SET executed_at = executed_at - 86400 * substr(query, 8)";
    rusqlite::Connection::open(scratch.home().join("state.db")).unwrap().execute(ageing, []).unwrap();
    client.query("SELECT 0").await;
    let kept = client.tool("search_query_history", json!({ "query": "select" })).await;
    assert_eq!(queries(&kept["entries"]), ["SELECT 0", "SELECT 89"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn queries_work_where_nothing_can_be_stored() {
    let scratch = Scratch::with_table(Engine::Sqlite);
    std::fs::write(scratch.home(), "a file in the folder's place").unwrap();
    let client = Client::reading(&scratch);
    assert_eq!(client.call("list_connections", json!({})).await.structured()["connections"][0]["id"], client.id);
    assert_eq!(client.rows("SELECT count(*) FROM t").await, json!([["3"]]));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_is_in_the_log_but_not_in_the_history() {
    let scratch = Scratch::new(Engine::Sqlite);
    let client = Client::writing(&scratch);
    client.tool("export_data", json!({ "format": "csv", "query": "SELECT 'exported'" })).await;
    assert!(client.activity().iter().any(|entry| entry.details.as_deref() == Some("SELECT 'exported'")));
    assert_eq!(client.tool("search_query_history", json!({ "query": "" })).await["entries"], json!([]));
}
