//! The cases of `sql-cases.jsonl`, each through the real program on a read-only connection.
//!
//! They were drawn from public bug reports against database clients. Their classes are model-labelled.

use serde::Deserialize;
use serde_json::{Value, json};
use tablepro_tools::sql::{Class, Dialect, Statement};

use crate::support::{Engine, FORBIDDEN, Host, INVALID_PARAMS, Process, Scratch};

#[derive(Deserialize)]
struct Case {
    id: String,
    engine: String,
    setup: Vec<String>,
    sql: String,
    max_rows: Option<u32>,
    class: String,
    columns: Option<Value>,
    rows: Option<Value>,
    #[serde(default)]
    truncated: bool,
    unchanged: Option<String>,
}

fn cases(engine: Engine) -> Vec<Case> {
    let all = include_str!("sql-cases.jsonl").lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    all.filter(|case| case.engine == engine.name()).collect()
}

on_every_engine!(every_case_passes);

async fn every_case_passes(engine: Engine) {
    let cases = cases(engine);
    assert_eq!(cases.len(), engine.pick(22, 28, 24));
    for case in cases {
        let scratch = Scratch::named(engine, (engine != Engine::Sqlite).then(|| Host::shared(engine)), "cases");
        scratch.run(&case.setup.join(";\n"));
        let before = case.unchanged.as_ref().map(|sql| scratch.run(sql));
        let mut server = Process::serve(&scratch);
        let id = server.id.clone();
        let mut query = |sql: &str, max_rows| {
            server.call("execute_query", json!({ "connection_id": id, "query": sql, "max_rows": max_rows }))
        };

        let response = query(&case.sql, case.max_rows.unwrap_or(500));
        let (result, about) = (&response["result"]["structuredContent"], format!("{}: {response}", case.id));
        if case.class == "read" {
            assert_eq!(Some(&result["columns"]), case.columns.as_ref(), "{about}");
            match &case.rows {
                Some(rows) => assert_eq!(&result["rows"], rows, "{about}"),
                None => assert!(result["rows"][0].is_array(), "{about}"),
            }
            assert_eq!(result["is_truncated"], case.truncated, "{about}");
        } else {
            assert!(matches!(response["error"]["code"].as_i64(), Some(FORBIDDEN | INVALID_PARAMS)), "{about}");
        }
        assert_eq!(query("SELECT 1", 1)["result"]["structuredContent"]["rows"], json!([["1"]]), "{about}");
        assert_eq!(case.unchanged.as_ref().map(|sql| scratch.run(sql)), before, "{about}");

        let server_folder = scratch.host.as_ref().map(|host| host.folder.join("data"));
        let folders =
            server_folder.into_iter().flat_map(|data| [data.join("cases"), data]).chain([scratch.folder().into()]);
        for file in folders.filter_map(|folder| folder.read_dir().ok()).flatten() {
            assert!(!file.unwrap().file_name().to_string_lossy().starts_with("leak."), "{about}");
        }
    }
}

#[test]
fn the_classifier_alone_agrees_with_every_label_that_text_can_show() {
    for engine in [Engine::Sqlite, Engine::Postgres, Engine::MySql] {
        // Only the engine knows what the user's own function does.
        for case in cases(engine).iter().filter(|case| case.id != "pg-writing-function") {
            let parsed = Statement::parse(&case.sql, engine.pick(Dialect::Sqlite, Dialect::Postgres, Dialect::MySql));
            let class = match parsed.map(|statement| statement.class()) {
                Ok(Class::Read) => "read",
                Ok(Class::Write | Class::Session) => "write",
                Ok(Class::Destructive) => "destructive",
                Err(_) => "refused",
            };
            assert_eq!(class, case.class, "{}", case.id);
        }
    }
}
