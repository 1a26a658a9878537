//! Running statements on each engine: writes, caps, timeouts and clients side by side.

use serde_json::json;

use crate::support::{Client, Engine, FORBIDDEN, INVALID_PARAMS, PHRASE, Scratch, assert_refused};

on_every_engine!(
    writes_commit_and_report_what_they_changed,
    a_write_finishes_even_when_its_returned_rows_are_capped,
    a_routine_with_semicolons_is_one_statement,
    destruction_needs_its_own_tool_and_the_phrase,
    an_engine_error_is_a_result_that_a_model_can_read,
    the_cap_stops_a_result_that_would_never_end,
    a_result_stops_at_the_byte_limit,
    a_timeout_stops_the_statement,
    a_timed_out_write_changes_nothing,
    a_slow_client_holds_up_no_other,
    concurrent_writers_lose_nothing,
);

async fn writes_commit_and_report_what_they_changed(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let client = Client::writing(&scratch);
    for (sql, changed) in [
        ("INSERT INTO t VALUES (4, 'd;'), (5, 'e'); -- two more", 2),
        ("UPDATE t SET name = 'x' WHERE id < 4", 3),
        ("DELETE FROM t WHERE id = 5", 1),
        ("CREATE INDEX by_name ON t (name)", 0),
        ("SELECT * FROM t", 0),
    ] {
        assert_eq!(client.query(sql).await["rows_affected"], changed, "{sql}");
    }
    client.query(engine.pick("VACUUM", "VACUUM", "OPTIMIZE TABLE t")).await;
    assert_eq!(scratch.run("SELECT * FROM t ORDER BY id"), "1|x\n2|x\n3|x\n4|d;");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs postgresql"]
async fn postgres_statements_with_their_own_rules_for_committing_keep_them() {
    let scratch = Scratch::with_table(Engine::Postgres);
    let client = Client::writing(&scratch);
    client.query("CREATE INDEX CONCURRENTLY by_name ON t (name)").await;
    client.query("DO $$ BEGIN INSERT INTO t VALUES (4); COMMIT; INSERT INTO t VALUES (5); ROLLBACK; END $$").await;
    client.query("CREATE TABLE u (id INT REFERENCES t DEFERRABLE INITIALLY DEFERRED)").await;
    assert!(client.try_query("INSERT INTO u VALUES (9)").await.text().contains("violates foreign key"));
    assert_eq!(scratch.run("SELECT max(id), to_regclass('by_name'), (SELECT count(*) FROM u) FROM t"), "4|by_name|0");
}

async fn a_write_finishes_even_when_its_returned_rows_are_capped(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let arguments = json!({ "query": "INSERT INTO t VALUES (4, 'd'), (5, 'e'), (6, 'f') RETURNING id", "max_rows": 1 });
    let result = Client::writing(&scratch).tool("execute_query", arguments).await;
    assert_eq!(
        (&result["rows"], &result["is_truncated"], &result["rows_affected"]),
        (&json!([["4"]]), &json!(true), &json!(3))
    );
    assert_eq!(scratch.run("SELECT count(*) FROM t"), "6");
}

async fn a_routine_with_semicolons_is_one_statement(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let client = Client::writing(&scratch);
    let body = "UPDATE t SET name = 'x' WHERE id = 1; UPDATE t SET name = 'y' WHERE id = 2; END";
    let head = engine.pick(
        "CREATE TRIGGER p AFTER DELETE ON t BEGIN",
        "CREATE PROCEDURE p() LANGUAGE sql BEGIN ATOMIC",
        "CREATE PROCEDURE p() steps:begin",
    );
    client.query(&format!("{head} {body};")).await;
    client.query(engine.pick("DELETE FROM t WHERE id = 3", "CALL p()", "CALL p()")).await;
    assert_eq!(scratch.run("SELECT name FROM t WHERE id < 3 ORDER BY id"), "x\ny");

    // The names here make the text look like a routine's body, so it is the engine that must refuse.
    assert!(client.try_query("CREATE TABLE event (begin INT); DELETE FROM t").await.is_error());
    assert_eq!(scratch.run("SELECT name FROM t WHERE id = 1"), "x");
}

async fn destruction_needs_its_own_tool_and_the_phrase(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let client = Client::writing(&scratch);
    let confirm = |sql, phrase| {
        client.try_tool("confirm_destructive_operation", json!({ "query": sql, "confirmation_phrase": phrase }))
    };
    assert_refused(&client.try_query("DELETE FROM t").await, FORBIDDEN, "confirm_destructive_operation");
    assert_refused(&confirm("DELETE FROM t", "yes").await, INVALID_PARAMS, &format!("must be exactly: {PHRASE}"));
    assert_refused(&confirm("DELETE FROM t; DROP TABLE t", PHRASE).await, INVALID_PARAMS, "Multi-statement");
    assert_refused(&confirm("DELETE FROM t WHERE id = 1", PHRASE).await, INVALID_PARAMS, "execute_query");
    assert_eq!(scratch.run("SELECT count(*) FROM t"), "3");

    assert_eq!(confirm("DELETE FROM t", PHRASE).await.structured()["rows_affected"], 3);
    assert!(!confirm("DROP TABLE t", PHRASE).await.is_error());
    assert_eq!(client.tool("list_tables", json!({})).await["tables"], json!([]));
}

async fn an_engine_error_is_a_result_that_a_model_can_read(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let client = Client::reading(&scratch);
    let reply = client.try_query("SELECT nmae FROM t").await;
    assert!(reply.result()["isError"] == true && reply.text().contains("nmae"), "{}", reply.text());
    assert_refused(&client.try_query("SELEC 1").await, FORBIDDEN, "no read starts with `SELEC`");
    assert_eq!(client.rows("SELECT 1").await, json!([["1"]]));
}

async fn the_cap_stops_a_result_that_would_never_end(engine: Engine) {
    let scratch = Scratch::new(engine);
    let client = Client::reading(&scratch);
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n";
    // A query's own LIMIT overrides the one that MySQL's session is given.
    let sql = engine.pick(endless, endless, "SELECT seq FROM seq_1_to_9000000000 LIMIT 8000000000");
    for (max_rows, expected) in [(json!(null), 500), (json!(-5), 1), (json!(1_000_000), 10_000)] {
        let result = client.tool("execute_query", json!({ "query": sql, "max_rows": max_rows })).await;
        assert_eq!((&result["row_count"], &result["is_truncated"]), (&json!(expected), &json!(true)));
        assert_eq!(result["rows"][expected - 1], json!([expected.to_string()]));
    }
    if engine != Engine::Sqlite {
        crate::support::eventually("the server stopped sending", || scratch.running("SELECT") == "0").await;
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs mariadb-server"]
async fn the_cap_does_not_change_the_plan_that_mysql_reports() {
    let scratch = Scratch::with_table(Engine::MySql);
    let arguments = json!({ "query": "ANALYZE FORMAT=JSON SELECT * FROM t", "max_rows": 1 });
    let plan = Client::reading(&scratch).tool("execute_query", arguments).await["rows"][0][0].take();
    assert!(plan.as_str().unwrap().contains("\"r_rows\": 3"), "{plan}");
}

async fn a_result_stops_at_the_byte_limit(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let long = engine.pick("hex(zeroblob(200000))", "repeat('x', 400000)", "repeat('x', 400000)");
    let result = Client::reading(&scratch).query(&format!("SELECT {long} FROM t")).await;
    assert_eq!((&result["row_count"], &result["is_truncated"]), (&json!(2), &json!(true)));
    assert_eq!(result["rows"][1][0].as_str().unwrap().len(), 400_000);
    assert!(result["status_message"].as_str().unwrap().contains("size limit"));
}

async fn a_timeout_stops_the_statement(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let client = Client::reading(&scratch);
    let sql = engine.pick(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM t, n",
        engine.endless_query(),
        engine.endless_query(),
    );
    let reply = client.try_tool("execute_query", json!({ "query": sql, "timeout_seconds": 1 })).await;
    assert_refused(&reply, -32003, "Timeout: Query timed out after 1 seconds");
    match engine {
        // A reader that went on would hold this up.
        Engine::Sqlite => assert_eq!(scratch.run("BEGIN EXCLUSIVE; COMMIT"), ""),
        _ => assert_eq!(scratch.running("200"), "0"),
    }
    assert_eq!(client.rows("SELECT 1").await, json!([["1"]]));
}

async fn a_timed_out_write_changes_nothing(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let slow = engine.pick(engine.endless_query(), "SELECT pg_sleep(200)::text", "SELECT SLEEP(200)");
    let sql = format!("UPDATE t SET name = CASE WHEN id = 3 THEN ({slow}) ELSE 'x' END");
    let reply =
        Client::writing(&scratch).try_tool("execute_query", json!({ "query": sql, "timeout_seconds": 1 })).await;
    assert_refused(&reply, -32003, "timed out");
    assert_eq!(scratch.run("SELECT name FROM t ORDER BY id"), "a\nb\nc");
}

async fn a_slow_client_holds_up_no_other(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let slow = Client::reading(&scratch);
    let quick = slow.another();
    let quick_calls = async {
        for _ in 0..5 {
            assert_eq!(quick.rows("SELECT name FROM t WHERE id = 2").await, json!([["b"]]));
        }
    };
    tokio::select! {
        biased;
        reply = slow.try_query(engine.endless_query()) => panic!("the slow query ended first: {}", reply.text()),
        () = quick_calls => {}
    }
}

async fn concurrent_writers_lose_nothing(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let first = Client::writing(&scratch);
    let second = first.another();
    let insert = async |client: &Client, from: u32| {
        for id in from..from + 10 {
            client.query(&format!("INSERT INTO t VALUES ({id}, 'n')")).await;
            assert_eq!(client.rows(&format!("SELECT id FROM t WHERE id = {id}")).await, json!([[id.to_string()]]));
        }
    };
    tokio::join!(insert(&first, 100), insert(&second, 200));
    assert_eq!(scratch.run("SELECT count(*) FROM t"), "23");
}
