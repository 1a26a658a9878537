//! Transactions, settings and temporary tables, which last across one client's calls.

use std::time::Duration;

use serde_json::json;

use crate::support::{Client, Engine, FORBIDDEN, PHRASE, Scratch, assert_refused};

on_every_engine!(
    a_transaction_is_its_clients_own_until_it_commits,
    a_rollback_or_a_disconnect_undoes_it,
    settings_and_temporary_tables_last_for_their_client,
    nothing_commits_by_itself_once_the_session_is_lost,
    nothing_commits_by_itself_once_the_engine_ends_a_transaction_at_an_error,
    a_statement_that_does_not_fit_the_transaction_is_refused,
);

const NAMES: &str = "SELECT name FROM t ORDER BY id";

async fn assert_fails(client: &Client, sql: &str, words: &str) {
    let reply = client.try_query(sql).await;
    assert!(reply.is_error() && reply.text().contains(words), "{sql}: {}", reply.text());
}

async fn a_transaction_is_its_clients_own_until_it_commits(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let client = Client::writing(&scratch);
    let other = client.another();
    client.query("BEGIN").await;
    assert_eq!(client.query("UPDATE t SET name = 'x' WHERE id < 3").await["rows_affected"], 2);
    assert_eq!(client.query("SAVEPOINT a").await["rows_affected"], 0);
    assert_fails(&client, "INSERT INTO t VALUES (1, 'again')", "").await;
    if engine == Engine::Postgres {
        assert_fails(&client, "COMMIT", "cannot commit").await;
    }
    client.query("ROLLBACK TO a").await;

    let capped = client.tool("execute_query", json!({ "query": NAMES, "max_rows": 1 })).await;
    assert_eq!(json!([capped["rows"], capped["is_truncated"], capped["rows_affected"]]), json!([[["x"]], true, 0]));
    assert_eq!(other.rows(NAMES).await, json!([["a"], ["b"], ["c"]]));
    client.query("COMMIT").await;
    assert_eq!(scratch.run(NAMES), "x\nx\nc");
    assert_fails(&client, "ROLLBACK", "No transaction is open").await;
    assert_refused(&Client::reading(&scratch).try_query("BEGIN").await, FORBIDDEN, "read only");
}

async fn a_rollback_or_a_disconnect_undoes_it(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let client = Client::writing(&scratch);
    for (tool, arguments) in [("execute_query", json!({ "query": "ROLLBACK" })), ("disconnect", json!({}))] {
        client.query("BEGIN").await;
        client
            .tool("confirm_destructive_operation", json!({ "query": "DELETE FROM t", "confirmation_phrase": PHRASE }))
            .await;
        // That closes the connection for all, but leaves this client's session.
        client.another().tool("disconnect", json!({})).await;
        client.tool(tool, arguments).await;
        assert_eq!(client.query("UPDATE t SET id = id + 10").await["rows_affected"], 3);
    }
    assert_eq!(scratch.run("SELECT min(id) FROM t"), "21");
}

async fn settings_and_temporary_tables_last_for_their_client(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let client = Client::writing(&scratch);
    let (set, show) = engine.pick(
        ("PRAGMA cache_size = 77", "PRAGMA cache_size"),
        ("SET application_name = '77'", "SHOW application_name"),
        ("SET @mark = 77", "SELECT @mark"),
    );
    for sql in [set, "CREATE TEMPORARY TABLE few AS SELECT name FROM t WHERE id = 2", "BEGIN", "COMMIT"] {
        client.query(sql).await;
    }
    assert_eq!(client.rows(show).await, json!([["77"]]));
    let exported = client.tool("export_data", json!({ "format": "csv", "query": "SELECT * FROM few" })).await;
    assert_eq!(exported["data"], "name\nb");

    let other = client.another();
    assert_ne!(other.rows(show).await, json!([["77"]]));
    assert_fails(&other, "SELECT * FROM few", "few").await;
}

async fn nothing_commits_by_itself_once_the_session_is_lost(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let client = Client::writing(&scratch);
    client.query("BEGIN").await;
    client.query("UPDATE t SET name = 'x' WHERE id = 1").await;
    let stopped =
        client.try_tool("execute_query", json!({ "query": engine.endless_query(), "timeout_seconds": 1 })).await;
    assert_refused(&stopped, -32003, "timed out");
    for sql in ["UPDATE t SET name = 'y' WHERE id = 2", "COMMIT"] {
        assert_fails(&client, sql, "Send ROLLBACK").await;
    }
    client.query("ROLLBACK").await;
    client.query("UPDATE t SET name = 'z' WHERE id = 3").await;
    assert_eq!(scratch.run(NAMES), "a\nb\nz");
}

async fn nothing_commits_by_itself_once_the_engine_ends_a_transaction_at_an_error(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let client = Client::writing(&scratch);
    client.query("CREATE TEMPORARY TABLE few (id INTEGER)").await;
    client.query("BEGIN").await;
    client.query("UPDATE t SET name = 'x' WHERE id = 1").await;
    let ended = "ended your transaction";
    match engine {
        Engine::Sqlite => assert_fails(&client, "INSERT OR ROLLBACK INTO t VALUES (2, 'again')", ended).await,
        Engine::Postgres => {
            client.query("CREATE TABLE k (id INTEGER REFERENCES t INITIALLY DEFERRED)").await;
            client.query("INSERT INTO k VALUES (9)").await;
            assert_fails(&client, "COMMIT", ended).await;
        }
        Engine::MySql => {
            // Of two in a deadlock, the one that has changed less is rolled back.
            let rival = client.another();
            rival.query("BEGIN").await;
            rival.query("INSERT INTO t SELECT seq, 'r' FROM seq_4_to_99").await;
            let (waits, loses) = ("UPDATE t SET name = 'r' WHERE id = 1", "UPDATE t SET name = 'x' WHERE id = 4");
            tokio::join!(rival.query(waits), assert_fails(&client, loses, ended));
            rival.query("ROLLBACK").await;
        }
    }
    for sql in ["UPDATE t SET name = 'y' WHERE id = 2", "COMMIT"] {
        assert_fails(&client, sql, "Send ROLLBACK").await;
    }
    client.query("ROLLBACK").await;
    assert_eq!(client.rows("SELECT count(*) FROM few").await, json!([["0"]]));
    assert_eq!(scratch.run(NAMES), "a\nb\nc");
}

async fn a_statement_that_does_not_fit_the_transaction_is_refused(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let client = Client::writing(&scratch);
    client.query("CREATE TEMPORARY TABLE few (id INTEGER)").await;
    assert_fails(&client, "SELECT * FROM missing", "missing").await;
    client.query("DELETE FROM t WHERE id = 1").await;
    assert_fails(&client, "ROLLBACK", "has committed by itself").await;
    client.query("BEGIN").await;
    client.query("DELETE FROM t WHERE id = 2").await;
    assert_fails(&client, "BEGIN", "already open").await;
    client.query("ROLLBACK").await;
    assert_eq!(scratch.run(NAMES), "b\nc");
}

#[tokio::test]
async fn a_forgotten_transaction_gives_up_its_locks_after_ten_minutes() {
    let scratch = Scratch::with_table(Engine::Sqlite);
    let client = Client::writing(&scratch);
    let wait = async |seconds| {
        tokio::time::pause();
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        tokio::time::resume();
    };
    for sql in ["BEGIN", "UPDATE t SET name = 'x'", "SELECT 1"] {
        wait(500).await;
        client.query(sql).await;
    }
    wait(601).await;
    scratch.run("DELETE FROM t WHERE id = 1");
    assert_fails(&client, "COMMIT", "idle for ten minutes").await;
    assert_eq!(scratch.run(NAMES), "b\nc");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs mariadb-server"]
async fn mysql_use_moves_its_client_and_a_transaction_stays_where_it_began() {
    let (home, other) = (Scratch::new(Engine::MySql), Scratch::with_table(Engine::MySql));
    let client = Client::writing(&home);
    assert_fails(&client, "USE missing", "Unknown database").await;
    client.query(&format!("USE `{}`", other.name)).await;
    assert_eq!(client.tool("list_tables", json!({})).await["tables"][0]["name"], "t");
    assert_eq!(client.another().rows("SELECT database()").await, json!([[home.name]]));

    client.query("BEGIN").await;
    let elsewhere = client.try_tool("execute_query", json!({ "query": "SELECT 1", "database": home.name })).await;
    assert!(elsewhere.is_error() && elsewhere.text().contains(&other.name), "{}", elsewhere.text());
    client.query(&format!("USE {}", home.name)).await;
    assert_eq!(client.rows("SELECT database(), @@in_transaction").await, json!([[home.name, "1"]]));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs mariadb-server"]
async fn mysql_says_when_a_definition_has_committed() {
    let scratch = Scratch::with_table(Engine::MySql);
    let client = Client::writing(&scratch);
    client.query("BEGIN").await;
    let created = client.query("CREATE TABLE u (id INTEGER)").await;
    assert!(created["status_message"].as_str().unwrap().contains("ended your transaction"), "{created}");
    assert_fails(&client, "ROLLBACK", "No transaction is open").await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs mariadb-server"]
async fn mysql_keeps_variables_but_no_confirmed_statement_to_run_again() {
    let scratch = Scratch::with_table(Engine::MySql);
    let client = Client::writing(&scratch);
    client.query("SELECT count(*) INTO @rows FROM t").await;
    let destroy = json!({ "query": "DELETE /* ; */ FROM t", "confirmation_phrase": PHRASE });
    assert_eq!(client.tool("confirm_destructive_operation", destroy).await["rows_affected"], 3);
    assert_fails(&client, "EXECUTE single", "Unknown prepared statement").await;
    assert_eq!(client.rows("SELECT @rows").await, json!([["3"]]));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs postgresql"]
async fn postgres_transaction_cannot_be_left_behind_in_another_schema() {
    let scratch = Scratch::with_table(Engine::Postgres);
    scratch.run("CREATE SCHEMA other");
    let client = Client::writing(&scratch);
    client.query("BEGIN").await;
    client.query("DELETE FROM t WHERE id = 1").await;
    let switched = client.try_tool("switch_schema", json!({ "schema": "other" })).await;
    assert!(switched.is_error() && switched.text().contains("You have a transaction"), "{}", switched.text());
    client.tool("execute_query", json!({ "query": "COMMIT", "schema": "other" })).await;
    assert_eq!(scratch.run(NAMES), "b\nc");
    client.tool("switch_schema", json!({ "schema": "other" })).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs postgresql"]
async fn postgres_keeps_the_temporary_table_of_a_destructive_statement() {
    let scratch = Scratch::with_table(Engine::Postgres);
    let client = Client::writing(&scratch);
    let query = "WITH gone AS (DELETE FROM t RETURNING *) SELECT * INTO TEMP saved FROM gone";
    client.tool("confirm_destructive_operation", json!({ "query": query, "confirmation_phrase": PHRASE })).await;
    assert_eq!(client.rows("SELECT count(*) FROM saved").await, json!([["3"]]));
}
