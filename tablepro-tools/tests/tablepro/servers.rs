//! What only a database server has: logins, TLS, restarts, other databases and a list of what is running.

use std::sync::Arc;

use serde_json::json;

use crate::support::{
    Client, Engine, Host, INTERNAL_ERROR, Process, Scratch, Unattended, assert_refused, connection, eventually, program,
};

on_servers!(
    a_restart_fails_the_running_write_once_and_the_next_call_reconnects,
    cancelling_a_call_stops_its_statement,
    a_statement_does_not_outlive_the_program,
    two_clients_never_move_each_other,
    tls_is_used_and_checked_as_the_url_says,
    an_old_certificate_does_not_stop_the_default_mode,
    a_socket_works_in_place_of_a_host,
    a_saved_connection_takes_its_password_from_the_environment,
);

fn client_at(scratch: &Scratch, address: &str) -> Client {
    Client::of(scratch, vec![connection(address, false)], Arc::new(Unattended))
}

async fn a_restart_fails_the_running_write_once_and_the_next_call_reconnects(engine: Engine) {
    let host = Host::start(engine);
    let scratch = Scratch::named(engine, Some(host.clone()), "restarted");
    scratch.run("CREATE TABLE t (a TEXT)");
    let client = Client::writing(&scratch);
    // These leave idle sessions, which the restart makes stale.
    tokio::join!(client.query("SELECT 1"), client.query("SELECT 2"), client.query("SELECT 3"));

    let write = format!("INSERT INTO t {}", engine.endless_query());
    let restart = async {
        eventually("both statements ran", || scratch.running("200") == "2").await;
        tokio::task::spawn_blocking(move || host.restart()).await.unwrap();
    };
    let (written, read, ()) = tokio::join!(client.try_query(&write), client.try_query(engine.endless_query()), restart);
    for reply in [written, read] {
        assert!(reply.is_error() && reply.text().contains("was not retried"), "{}", reply.text());
    }
    assert_eq!(client.rows("SELECT count(*) FROM t").await, json!([["0"]]));
    assert_eq!(client.query("INSERT INTO t VALUES ('after')").await["rows_affected"], 1);
}

async fn cancelling_a_call_stops_its_statement(engine: Engine) {
    let scratch = Scratch::new(engine);
    let mut server = Process::serve(&scratch);
    let id = server.id.clone();
    server.begin(
        7,
        "execute_query",
        json!({ "connection_id": id, "query": engine.endless_query(), "timeout_seconds": 300 }),
    );
    eventually("the statement ran", || scratch.running("200") == "1").await;
    server.send(&json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 7 } }));
    eventually("the statement stopped", || scratch.running("200") == "0").await;
    eventually("the history had it", || {
        let found = server.call("search_query_history", json!({ "query": "" }));
        found["result"]["structuredContent"]["entries"][0]["error_message"] == "Cancelled"
    })
    .await;
}

async fn a_statement_does_not_outlive_the_program(engine: Engine) {
    for disconnects in [false, true] {
        let scratch = Scratch::new(engine);
        let mut server = Process::serve(&scratch);
        // MariaDB's SLEEP would notice a closed socket by itself.
        let sql = engine.pick("", "SELECT pg_sleep(200)", "SELECT BENCHMARK(20000000000, MD5('a'))");
        server.begin(7, "execute_query", json!({ "connection_id": server.id, "query": sql, "timeout_seconds": 300 }));
        eventually("the statement ran", || scratch.running("200") == "1").await;
        if disconnects {
            let reply = server.call("disconnect", json!({ "connection_id": server.id }));
            assert_eq!(reply["result"]["structuredContent"]["status"], "disconnected");
        }
        drop(server);
        eventually("the statement stopped", || scratch.running("200") == "0").await;
    }
}

async fn two_clients_never_move_each_other(engine: Engine) {
    let (home, other) = (Scratch::new(engine), Scratch::with_table(engine));
    let first = Client::writing(&home);
    let second = first.another();
    let here = if engine == Engine::Postgres { "SELECT current_database()" } else { "SELECT database()" };

    let elsewhere = first.tool("execute_query", json!({ "query": here, "database": other.name })).await;
    assert_eq!(elsewhere["rows"], json!([[other.name]]));
    assert_eq!(first.rows(here).await, json!([[home.name]]));
    assert!(first.try_tool("switch_database", json!({ "database": "missing" })).await.is_error());

    let switched = first.tool("switch_database", json!({ "database": other.name })).await;
    assert_eq!(switched, json!({ "status": "switched", "current_database": other.name }));
    for _ in 0..5 {
        assert_eq!(tokio::join!(first.rows(here), second.rows(here)), (json!([[other.name]]), json!([[home.name]])));
    }
    assert_eq!(first.query("UPDATE t SET name = 'x'").await["rows_affected"], 3);
    assert_eq!(first.call("list_connections", json!({})).await.structured()["connections"][0]["database"], other.name);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs postgresql"]
async fn a_postgres_schema_is_chosen_for_one_call_or_one_client() {
    let scratch = Scratch::with_table(Engine::Postgres);
    let odd = r#"it's "odd"\"#;
    scratch.run(r#"CREATE SCHEMA "it's ""odd""\"; CREATE TABLE "it's ""odd""\".t AS SELECT 9 AS id"#);
    let first = Client::writing(&scratch);
    let second = first.another();
    let highest = "SELECT max(id) FROM t";

    assert_eq!(first.tool("list_schemas", json!({})).await["schemas"], json!([odd, "public"]));
    assert_eq!(first.tool("execute_query", json!({ "query": highest, "schema": odd })).await["rows"], json!([["9"]]));
    assert_eq!(first.rows(highest).await, json!([["3"]]));
    assert!(first.try_tool("switch_schema", json!({ "schema": "missing" })).await.text().contains("does not exist"));

    assert_eq!(first.tool("switch_schema", json!({ "schema": odd })).await["current_schema"], odd);
    first.query("UPDATE t SET id = 10").await;
    assert_eq!(tokio::join!(first.rows(highest), second.rows(highest)), (json!([["10"]]), json!([["3"]])));
    assert_eq!(first.tool("describe_table", json!({ "table": "public.t" })).await["columns"][1]["name"], "name");
}

async fn tls_is_used_and_checked_as_the_url_says(engine: Engine) {
    let scratch = Scratch::new(engine);
    let folder = scratch.host.as_ref().unwrap().folder.display().to_string();
    let encrypted = match engine {
        Engine::Postgres => "SELECT ssl::int FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
        _ => "SELECT variable_value <> '' FROM information_schema.session_status WHERE variable_name = 'ssl_cipher'",
    };
    let (by_address, by_name) = (scratch.address(), scratch.address().replace("127.0.0.1", "localhost"));
    for (url, expected) in [
        (format!("{by_address}?sslmode=disable"), Some("0")),
        (by_address.clone(), Some("1")),
        (format!("{by_name}?sslmode=require"), Some("1")),
        (format!("{by_address}?sslmode=verify-full&sslrootcert={folder}/ca.pem"), Some("1")),
        (format!("{by_name}?sslmode=verify-full&sslrootcert={folder}/ca.pem"), None),
        (format!("{by_address}?sslmode=require&sslrootcert={folder}/stranger.pem"), None),
        (format!("{by_address}?sslmode=verify-ca"), None),
    ] {
        let reply = client_at(&scratch, &url).try_query(encrypted).await;
        match expected {
            Some(flag) => assert_eq!(reply.structured()["rows"], json!([[flag]]), "{url}: {}", reply.text()),
            None => assert_refused(&reply, INTERNAL_ERROR, "certificate"),
        }
    }
}

async fn an_old_certificate_does_not_stop_the_default_mode(engine: Engine) {
    let host = Host::start(engine);
    let scratch = Scratch::named(engine, Some(host.clone()), "old");
    let version_1 =
        "openssl req -new -key server.key -subj /CN=old | openssl x509 -req -key server.key -out server.pem";
    let made = std::process::Command::new("sh").args(["-c", version_1]).current_dir(&host.folder).output().unwrap();
    assert!(made.status.success());
    host.restart();
    assert_eq!(Client::reading(&scratch).rows("SELECT 1").await, json!([["1"]]));
    let verified = client_at(&scratch, &format!("{}?sslmode=verify-ca", scratch.address()));
    assert_refused(&verified.try_query("SELECT 1").await, INTERNAL_ERROR, "certificate");
}

async fn a_socket_works_in_place_of_a_host(engine: Engine) {
    let scratch = Scratch::new(engine);
    let (name, host) = (&scratch.name, scratch.host.as_ref().unwrap());
    let url = match engine {
        Engine::Postgres => {
            format!("postgresql://tester:tester@/{name}?host={}&port={}", host.folder.display(), host.port)
        }
        _ => format!("mysql://tester:tester@localhost/{name}?socket={}/socket", host.folder.display()),
    };
    assert_eq!(client_at(&scratch, &url).tool("connect", json!({})).await["current_database"], *name);
}

async fn a_saved_connection_takes_its_password_from_the_environment(engine: Engine) {
    let scratch = Scratch::new(engine);
    let url = scratch.address().replace(":tester@", "@");
    let add = ["connections", "add", "shop", &url, "--password-env", "SHOP_PASSWORD", "--ai-policy", "alwaysAllow"];
    let id = String::from_utf8(program(&scratch).args(add).output().unwrap().stdout).unwrap();
    let connect = |password: Option<&str>| {
        let mut command = program(&scratch);
        command.args(["call", "connect", &format!("connection_id={}", id.trim())]);
        let output = command.envs(password.map(|password| ("SHOP_PASSWORD", password))).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(connect(Some("tester")).contains("\"connected\""));
    assert!(connect(None).contains("$SHOP_PASSWORD"));
    let refused = connect(Some("hunter2"));
    assert!(refused.contains("cannot connect to shop") && !refused.contains("hunter2"), "{refused}");
}
