//! What a caller's grant and a connection's settings allow.

use std::sync::{Arc, Mutex};

use serde_json::json;
use tablepro_tools::access::{Answer, Approver, Grant, Question, Scope};
use tablepro_tools::connection::{AiPolicy, ExternalAccess, SafeMode, Settings};

use crate::support::{Client, Engine, FORBIDDEN, PHRASE, Scratch, Unattended, assert_refused, connection};

const WRITE: &str = "UPDATE t SET name = 'x'";

/// Gives one answer to everything, and notes what it was asked.
struct Person(Answer, Mutex<Vec<String>>);

#[async_trait::async_trait]
impl Approver for Person {
    async fn ask(&self, question: Question<'_>) -> Answer {
        self.1.lock().unwrap().push(question.statement.unwrap_or("(use)").to_owned());
        self.0.clone()
    }
}

fn client_with(scratch: &Scratch, approver: Arc<dyn Approver>, change: impl FnOnce(&mut Settings)) -> Client {
    let mut connection = connection(&scratch.address(), true);
    change(&mut connection.settings);
    Client::of(scratch, vec![connection], approver)
}

fn scoped(scope: Scope) -> Grant {
    Grant { scope, ..Grant::unrestricted("test") }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_scope_stops_where_it_should() {
    let scratch = Scratch::with_table(Engine::Sqlite);
    let owner = Client::writing(&scratch);
    let (reader, writer) = (owner.granted(scoped(Scope::ReadOnly)), owner.granted(scoped(Scope::ReadWrite)));
    let destroy = json!({ "query": "DROP TABLE t", "confirmation_phrase": PHRASE });

    reader.query("SELECT 1").await;
    assert_refused(
        &reader.try_query(WRITE).await,
        FORBIDDEN,
        "Forbidden: Principal lacks tools:write scope required for write queries",
    );
    assert_refused(
        &reader.try_tool("disconnect", json!({})).await,
        FORBIDDEN,
        "Forbidden: Tool 'disconnect' requires additional scopes",
    );
    writer.query(WRITE).await;
    assert_refused(
        &writer.try_tool("confirm_destructive_operation", destroy.clone()).await,
        FORBIDDEN,
        "requires additional scopes",
    );
    let read_only = Client::reading(&scratch).try_tool("confirm_destructive_operation", destroy.clone()).await;
    assert_refused(&read_only, FORBIDDEN, "Forbidden: Connection is read only for external clients");
    owner.granted(scoped(Scope::FullAccess)).tool("confirm_destructive_operation", destroy).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_connection_that_is_ruled_out_shows_nowhere_and_serves_no_tool() {
    let scratch = Scratch::with_table(Engine::Sqlite);
    let owner = Client::writing(&scratch);
    owner.query("SELECT 1").await;
    owner.tool("open_table_tab", json!({ "table_name": "t" })).await;
    let tab = owner.call("list_recent_tabs", json!({})).await.structured()["tabs"][0]["tab_id"].clone();

    let with = |change: fn(&mut Settings)| client_with(&scratch, Arc::new(Unattended), change);
    let elsewhere =
        Grant { connections: Some([tablepro_tools::id::Id::random()].into()), ..Grant::unrestricted("test") };
    for (client, reason, is_listed) in [
        (owner.granted(elsewhere), "Token does not have access to this connection", false),
        (with(|settings| settings.external_access = ExternalAccess::Blocked), "External access is disabled", false),
        (with(|settings| settings.ai_policy = AiPolicy::Never), "AI access is disabled", true),
    ] {
        assert_eq!(client.call("list_connections", json!({})).await.text().contains(&client.id), is_listed);
        assert_eq!(client.call("list_recent_tabs", json!({})).await.structured()["tabs"], json!([]));
        assert_eq!(
            client.call("search_query_history", json!({ "query": "" })).await.structured()["entries"],
            json!([])
        );
        assert!(client.call("focus_query_tab", json!({ "tab_id": tab })).await.is_error());
        assert!(!client.request("resources/list", json!({})).await.result().to_string().contains(&client.id));
        for resource in ["schema", "history"] {
            assert_refused(
                &client.read(&format!("tablepro://connections/{}/{resource}", client.id)).await,
                FORBIDDEN,
                reason,
            );
        }

        let tools = client.tools().await;
        let mut refusals = 0;
        for tool in tools.iter().filter(|tool| tool["inputSchema"]["properties"].get("connection_id").is_some()) {
            let required = tool["inputSchema"]["required"].as_array().unwrap().iter();
            let arguments = required.map(|name| (name.as_str().unwrap().to_owned(), json!("csv"))).collect();
            assert_refused(&client.try_tool(tool["name"].as_str().unwrap(), arguments).await, FORBIDDEN, reason);
            refusals += 1;
        }
        assert_eq!(refusals, 16);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_person_approves_once_for_each_session() {
    let scratch = Scratch::with_table(Engine::Sqlite);
    let ask = |settings: &mut Settings| settings.ai_policy = AiPolicy::AskEachTime;
    let person = Arc::new(Person(Answer::Approved, Mutex::default()));
    let client = client_with(&scratch, person.clone(), ask);
    client.query("SELECT 1").await;
    client.tool("list_tables", json!({})).await;
    assert_eq!(*person.1.lock().unwrap(), ["(use)"]);
    let (other, everything) = (client.another(), json!({ "query": "" }));
    assert_eq!(other.call("search_query_history", everything.clone()).await.structured()["entries"], json!([]));
    other.query("SELECT 1").await;
    assert_eq!(other.call("search_query_history", everything).await.structured()["entries"][1]["query"], "SELECT 1");
    assert_eq!(*person.1.lock().unwrap(), ["(use)", "(use)"]);

    let denied = client_with(&scratch, Arc::new(Person(Answer::Denied, Mutex::default())), ask);
    assert_refused(
        &denied.try_query("SELECT 1").await,
        FORBIDDEN,
        "Forbidden: User denied MCP access to this connection",
    );
    assert_refused(
        &client_with(&scratch, Arc::new(Unattended), ask).try_query("SELECT 1").await,
        FORBIDDEN,
        "--ai-policy",
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn safe_mode_asks_about_statements_but_not_about_structure() {
    let scratch = Scratch::with_table(Engine::Sqlite);
    for (safe_mode, asked) in [
        (SafeMode::AlertFull, vec![]),
        (SafeMode::ApproveWrites, vec![WRITE]),
        (SafeMode::ApproveAll, vec!["SELECT 1", "SELECT 2", WRITE]),
    ] {
        let person = Arc::new(Person(Answer::Approved, Mutex::default()));
        let client = client_with(&scratch, person.clone(), |settings| settings.safe_mode = safe_mode);
        client.tool("describe_table", json!({ "table": "t" })).await;
        client.query("SELECT 1").await;
        client.tool("export_data", json!({ "format": "csv", "query": "SELECT 2" })).await;
        client.query(WRITE).await;
        assert_eq!(*person.1.lock().unwrap(), asked);
    }
    let person = Arc::new(Person(Answer::Approved, Mutex::default()));
    let client = client_with(&scratch, person.clone(), |settings| settings.safe_mode = SafeMode::ApproveWrites);
    for sql in ["BEGIN", "SELECT 1", "COMMIT", "SELECT 2"] {
        client.query(sql).await;
    }
    assert_eq!(*person.1.lock().unwrap(), ["BEGIN", "SELECT 1", "COMMIT"]);

    for (safe_mode, reason) in
        [(SafeMode::ReadOnly, "connection is read-only"), (SafeMode::ApproveWrites, "User denied")]
    {
        let client = client_with(&scratch, Arc::new(Person(Answer::Denied, Mutex::default())), |settings| {
            settings.safe_mode = safe_mode
        });
        assert_refused(&client.try_query("DELETE FROM t WHERE id = 1").await, FORBIDDEN, reason);
    }
    assert_eq!(scratch.run("SELECT count(*) FROM t"), "3");
}
