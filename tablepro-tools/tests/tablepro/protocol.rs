//! What TablePro's clients expect to see of the server itself.

use serde_json::json;
use tablepro_runtime::Revision;

use crate::support::{Client, Engine, FORBIDDEN, INVALID_PARAMS, Scratch, assert_refused};

#[tokio::test(flavor = "multi_thread")]
async fn it_introduces_itself_as_tablepro_does() {
    let scratch = Scratch::new(Engine::Sqlite);
    let client = tablepro_runtime::TestClient::another(&Client::reading(&scratch)).revision(Revision::November2025);
    let capabilities = json!({
        "tools": { "listChanged": false },
        "resources": { "listChanged": false, "subscribe": false },
        "prompts": { "listChanged": false },
        "logging": {},
        "completions": {},
    });
    let info = json!({ "name": "tablepro", "title": "TablePro", "version": env!("CARGO_PKG_VERSION") });
    assert_eq!(
        client.introduction().await,
        json!({ "protocolVersion": "2025-11-25", "capabilities": capabilities, "serverInfo": info })
    );
    assert_eq!(*client.request("prompts/list", json!({})).await.result(), json!({ "prompts": [] }));
    assert_eq!(client.prompt("any", json!({})).await.rpc_code(), Some(-32601));
    let completion =
        json!({ "ref": { "type": "ref/prompt", "name": "any" }, "argument": { "name": "a", "value": "" } });
    let none = json!({ "completion": { "values": [], "total": 0, "hasMore": false } });
    assert_eq!(*client.request("completion/complete", completion).await.result(), none);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_nineteen_tools_have_their_hints_and_inputs() {
    let scratch = Scratch::new(Engine::Sqlite);
    let mut listed = Vec::new();
    for tool in Client::reading(&scratch).tools().await {
        let hints = [("R", "readOnlyHint"), ("D", "destructiveHint"), ("I", "idempotentHint"), ("O", "openWorldHint")];
        let hints: String = hints
            .iter()
            .filter(|(_, key)| tool["annotations"][key].as_bool().unwrap())
            .map(|(letter, _)| *letter)
            .collect();
        let required = tool["inputSchema"]["required"].as_array().cloned().unwrap_or_default();
        let starred = |name: &String| format!(" {name}{}", if required.contains(&json!(name)) { "*" } else { "" });
        let mut inputs: Vec<_> = tool["inputSchema"]["properties"].as_object().unwrap().keys().map(starred).collect();
        inputs.sort();
        let (name, title) = (tool["name"].as_str().unwrap(), tool["annotations"]["title"].as_str().unwrap());
        assert_eq!(title.to_lowercase().replace(' ', "_"), name);
        listed.push(format!("{name} {hints}{}", inputs.concat()));
    }
    listed.sort();
    assert_eq!(
        listed,
        [
            "confirm_destructive_operation D confirmation_phrase* connection_id* query*",
            "connect I connection_id*",
            "describe_table RI connection_id* schema table*",
            "disconnect I connection_id*",
            "execute_query O connection_id* database max_rows query* schema timeout_seconds",
            "export_data O connection_id* format* max_rows output_path query tables",
            "focus_query_tab I tab_id*",
            "get_connection_status RI connection_id*",
            "get_table_ddl RI connection_id* schema table*",
            "list_connections RI",
            "list_databases RI connection_id*",
            "list_recent_tabs RI limit",
            "list_schemas RI connection_id* database",
            "list_tables RI connection_id* database include_row_counts schema",
            "open_connection_window I connection_id*",
            "open_table_tab I connection_id* database_name schema_name table_name*",
            "search_query_history RI connection_id limit query* since until",
            "switch_database I connection_id* database*",
            "switch_schema I connection_id* schema*",
        ]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn refusals_have_tablepros_codes_and_words() {
    let scratch = Scratch::new(Engine::Sqlite);
    let client = Client::reading(&scratch);
    let unknown = "00000000-0000-0000-0000-000000000000";
    for (reply, code, message) in [
        (client.call("nope", json!({})).await, -32601, "Method not found: tools/call:nope"),
        (
            client.call("connect", json!({})).await,
            INVALID_PARAMS,
            "Invalid params: Missing required parameter: connection_id",
        ),
        (
            client.call("connect", json!({ "connection_id": "shop" })).await,
            INVALID_PARAMS,
            "Invalid params: Invalid UUID for parameter: connection_id",
        ),
        (
            client.call("connect", json!({ "connection_id": unknown })).await,
            FORBIDDEN,
            "Forbidden: Connection not found",
        ),
        (
            client.try_query("CREATE TABLE a (b)").await,
            FORBIDDEN,
            "Forbidden: Connection is read only for external clients",
        ),
        (client.try_query(&" ".repeat(102_401)).await, INVALID_PARAMS, "Invalid params: Query exceeds 100KB limit"),
        (client.read("tablepro://nope").await, -32601, "Unknown resource URI: tablepro://nope"),
    ] {
        assert_eq!(*reply.error(), json!({ "code": code, "message": message }));
    }
    for uri in [
        "other://connections",
        "tablepro://connections/shop/schema",
        &format!("tablepro://connections/{unknown}/history"),
    ] {
        assert_refused(&client.read(uri).await, INVALID_PARAMS, "Invalid params: ");
    }
    for arguments in [json!({ "format": "xml", "query": "SELECT 1" }), json!({ "format": "csv", "tables": [] })] {
        assert_refused(&client.try_tool("export_data", arguments).await, INVALID_PARAMS, "Invalid params: ");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_query_reports_its_progress_and_lists_its_connections_resources() {
    let scratch = Scratch::new(Engine::Sqlite);
    let client = Client::reading(&scratch);
    let names = async |method, key| {
        let listed = client.request(method, json!({})).await;
        let mut names: Vec<_> =
            listed.result()[key].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect();
        names.sort();
        names
    };
    assert_eq!(names("resources/list", "resources").await, ["Saved Connections"]);
    assert_eq!(names("resources/templates/list", "resourceTemplates").await, ["Database Schema", "Query History"]);

    let arguments = json!({ "connection_id": client.id, "query": "SELECT 1" });
    client
        .request(
            "tools/call",
            json!({ "name": "execute_query", "arguments": arguments, "_meta": { "progressToken": 1 } }),
        )
        .await;
    let steps: Vec<_> = client.notifications().iter().map(|sent| sent["params"]["message"].clone()).collect();
    assert_eq!(steps, ["Connecting", "Executing", "Formatting result", "Done"]);
    let name = &scratch.name;
    let expected =
        [format!("Query history for {name}.db"), "Saved Connections".into(), format!("Schema for {name}.db")];
    assert_eq!(names("resources/list", "resources").await, expected);
}
