//! The second guard: what each engine refuses by itself, whatever the classifier made of a statement.

use std::time::Duration;

use serde_json::json;
use tablepro_tools::engine::{Grid, Job, Mode, Place, Pools};

use crate::support::{Client, Engine, FORBIDDEN, Host, Scratch, assert_refused, connection};

on_every_engine!(the_engine_refuses_a_write_that_skipped_the_classifier, reads_that_look_like_writes_run);

async fn the_engine_refuses_a_write_that_skipped_the_classifier(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let pool = Pools::default().get(&connection(&scratch.address(), true));
    let copy = scratch.folder().join("copy.db");
    let mut statements = ["DELETE FROM t", "DROP TABLE t", "CREATE TABLE u (a INT)", "SELECT 1; COMMIT; DELETE FROM t"]
        .map(String::from)
        .to_vec();
    if engine == Engine::Sqlite {
        statements.extend(
            ["PRAGMA query_only = 0", "PRAGMA journal_mode = WAL", "CREATE TEMP TABLE u (a)"].map(String::from),
        );
        statements.extend([
            format!("VACUUM INTO '{}'", copy.display()),
            format!("ATTACH '{}' || '' AS o", scratch.address()),
        ]);
    }
    for sql in statements {
        let job = Job {
            sql: sql.clone(),
            mode: Mode::ReadOnly,
            place: Place::default(),
            max_rows: 9,
            timeout: Duration::from_secs(30),
        };
        assert!(pool.run(job, Grid::new(1000)).await.is_err(), "{sql}");
    }
    assert_eq!(scratch.run("SELECT count(*) FROM t"), "3");
    assert!(!copy.exists());
}

async fn reads_that_look_like_writes_run(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let sqlite: &[&str] = &[
        "SELECT * FROM notes WHERE notes MATCH 'drop'",
        "SELECT * FROM boxes",
        "PRAGMA journal_mode",
        "PRAGMA integrity_check",
        "SELECT * FROM pragma_table_list, json_each('[1]')",
        "EXPLAIN SELECT * FROM t",
    ];
    let postgres =
        &["SHOW ALL", "VALUES (1)", "SELECT 1 AS into, 2 AS delete", "EXPLAIN ANALYZE VERBOSE TABLE t", "SELECT ';'"];
    let mysql = &[
        "SELECT @n := @n + 1, ':a;?' FROM t, (SELECT @n := 0) start",
        "DESC t",
        "ANALYZE SELECT * FROM t",
        "CHECKSUM TABLE t",
        "SHOW VARIABLES WHERE variable_name <> ';'",
        "SELECT 1 -- what's this; ? :x\n",
    ];
    if engine == Engine::Sqlite {
        scratch.run(
            "CREATE VIRTUAL TABLE notes USING fts5 (text); INSERT INTO notes VALUES ('drop it');
             CREATE VIRTUAL TABLE boxes USING rtree (id, low, high); INSERT INTO boxes VALUES (1, 0, 1)",
        );
    }
    let client = Client::reading(&scratch);
    for sql in engine.pick(sqlite, postgres, mysql) {
        assert!(client.rows(sql).await[0].is_array(), "{sql}");
    }
}

mod functions {
    use super::*;

    on_servers!(
        a_function_that_writes_needs_write_access,
        a_read_leaves_nothing_for_the_next,
        the_servers_quoting_settings_hide_nothing
    );

    async fn a_function_that_writes_needs_write_access(engine: Engine) {
        let scratch = Scratch::with_table(engine);
        scratch.run(match engine {
            Engine::Postgres => {
                "CREATE FUNCTION tidy() RETURNS int LANGUAGE sql AS 'DELETE FROM t WHERE id = 1 RETURNING 1'"
            }
            _ => "DELIMITER //\nCREATE FUNCTION tidy() RETURNS INT BEGIN DELETE FROM t WHERE id = 1; RETURN 1; END//",
        });
        assert_refused(&Client::reading(&scratch).try_query("SELECT tidy()").await, FORBIDDEN, "read only");
        let writer = Client::writing(&scratch);
        assert_refused(
            &writer.try_tool("export_data", json!({ "format": "csv", "query": "SELECT tidy()" })).await,
            FORBIDDEN,
            "not a read",
        );
        assert_eq!(scratch.run("SELECT count(*) FROM t"), "3");

        assert_eq!(writer.rows("SELECT tidy()").await, json!([["1"]]));
        assert_eq!(scratch.run("SELECT count(*) FROM t"), "2");
    }

    async fn a_read_leaves_nothing_for_the_next(engine: Engine) {
        let scratch = Scratch::new(engine);
        let (leave, look) = if engine == Engine::Postgres {
            scratch.run(
                "CREATE FUNCTION mark() RETURNS text LANGUAGE sql AS $$ SELECT set_config('my.mark', 'x', false) $$",
            );
            ("SELECT mark()", "SELECT nullif(current_setting('my.mark', true), '')")
        } else {
            ("SELECT @mark := 'x'", "SELECT @mark")
        };
        let client = Client::reading(&scratch);
        for _ in 0..4 {
            assert_eq!(client.rows(leave).await, json!([["x"]]));
            assert_eq!(client.rows(look).await, json!([[null]]));
        }
    }

    async fn the_servers_quoting_settings_hide_nothing(engine: Engine) {
        let scratch = Scratch::named(engine, Some(Host::start(engine)), "odd");
        scratch.run(match engine {
            Engine::Postgres => {
                "ALTER DATABASE odd SET standard_conforming_strings = off; ALTER DATABASE odd SET bytea_output = escape"
            }
            _ => "SET GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES', GLOBAL autocommit = 0",
        });
        let client = Client::writing(&scratch);
        if engine == Engine::Postgres {
            assert_eq!(client.rows(r"SELECT 'a\', '\x00ff'::bytea").await, json!([["a\\", "AP8="]]));
        } else {
            assert_eq!(client.rows(r#"SELECT 'a\', 1 -- ' AS "b""#).await, json!([["a', 1 -- "]]));
            assert!(client.try_query(r#"SELECT 1 AS "a\", load_file('x') -- ""#).await.is_error());
        }
        client.query("CREATE TABLE t (a INT)").await;
        client.query("INSERT INTO t VALUES (1)").await;
        assert_eq!(scratch.run("SELECT a FROM t"), "1");
        assert_eq!(client.tool("describe_table", json!({ "table": "t" })).await["columns"][0]["name"], "a");
    }
}
