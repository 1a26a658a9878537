//! Connections and the structure of their databases, on each engine.

use serde_json::{Value, json};

use crate::support::{Client, Engine, INTERNAL_ERROR, INVALID_PARAMS, Scratch, assert_refused};

on_every_engine!(
    a_connection_opens_on_demand_and_closes,
    tables_views_and_databases_are_listed,
    a_table_is_described_with_its_keys,
    a_definition_recreates_its_table,
    any_name_is_quoted_and_never_run,
);

fn shop(engine: Engine) -> Scratch {
    let scratch = Scratch::new(engine);
    let key = engine.pick("INTEGER PRIMARY KEY", "serial PRIMARY KEY", "INT PRIMARY KEY AUTO_INCREMENT");
    scratch.run(&format!(
        "CREATE TABLE places (country VARCHAR(2), city VARCHAR(20), PRIMARY KEY (country, city));
         CREATE TABLE people (
             id {key}, email VARCHAR(50) NOT NULL, age SMALLINT DEFAULT 18 CHECK (age > 0),
             country VARCHAR(2), city VARCHAR(20), next_age INT GENERATED ALWAYS AS (age + 1) STORED,
             CONSTRAINT lives FOREIGN KEY (country, city) REFERENCES places (country, city) ON DELETE CASCADE
         );
         CREATE UNIQUE INDEX by_email ON people (email, age);
         CREATE VIEW adults AS SELECT id FROM people;
         INSERT INTO people (email) VALUES ('a'), ('b');
         {}",
        engine.pick("", "ANALYZE", "ANALYZE TABLE people")
    ));
    scratch
}

/// The values of `keys` in each object of a list.
fn pluck(list: &Value, keys: &[&str]) -> Value {
    list.as_array().unwrap().iter().map(|item| keys.iter().map(|key| item[key].clone()).collect::<Value>()).collect()
}

async fn a_connection_opens_on_demand_and_closes(engine: Engine) {
    let scratch = Scratch::new(engine);
    let client = Client::reading(&scratch);
    let listed = async || {
        pluck(&client.resource("tablepro://connections").await["connections"], &["id", "type", "is_connected"])
    };
    let kind = engine.pick("SQLite", "PostgreSQL", "MySQL");
    assert_eq!(listed().await, json!([[client.id, kind, false]]));
    let not_connected = format!("Internal error: Not connected: {}", client.id);
    assert_refused(&client.try_tool("get_connection_status", json!({})).await, INTERNAL_ERROR, &not_connected);
    assert_refused(
        &client.try_tool("switch_database", json!({ "database": "main" })).await,
        INTERNAL_ERROR,
        &not_connected,
    );

    let connected = client.tool("connect", json!({})).await;
    assert!(connected["current_database"].as_str().unwrap().contains(&scratch.name));
    assert_eq!(connected["current_schema"], engine.pick(json!(null), json!("public"), json!(null)));
    assert_eq!(listed().await, json!([[client.id, kind, true]]));
    let status = client.tool("get_connection_status", json!({})).await;
    assert_eq!((&status["status"], &status["server_version"]), (&json!("connected"), &connected["server_version"]));
    assert_eq!(status["connected_at"].as_str().unwrap().len(), "2026-04-26T10:14:22Z".len());
    let stayed = client.tool("switch_database", json!({ "database": connected["current_database"] })).await;
    assert_eq!(stayed["current_database"], connected["current_database"]);
    if engine != Engine::Postgres {
        assert_refused(
            &client.try_tool("switch_schema", json!({ "schema": "main" })).await,
            INVALID_PARAMS,
            "has no schemas",
        );
    }

    assert_eq!(client.tool("disconnect", json!({})).await, json!({ "status": "disconnected" }));
    assert_refused(&client.try_tool("disconnect", json!({})).await, INTERNAL_ERROR, &not_connected);
    client.tool("list_schemas", json!({})).await;
    assert_eq!(listed().await, json!([[client.id, kind, true]]));
}

async fn tables_views_and_databases_are_listed(engine: Engine) {
    let scratch = shop(engine);
    let client = Client::reading(&scratch);
    let tables = client.tool("list_tables", json!({})).await;
    let expected = json!([{ "name": "adults", "type": "VIEW" }, { "name": "people", "type": "TABLE" }, { "name": "places", "type": "TABLE" }]);
    assert_eq!(tables["tables"], expected);
    let counted = client.tool("list_tables", json!({ "include_row_counts": true })).await;
    assert_eq!(pluck(&counted["tables"], &["row_count"]), json!([[null], [2], [0]]));

    let databases = client.tool("list_databases", json!({})).await;
    assert_eq!(databases["databases"].as_array().unwrap().contains(&json!(scratch.name)), engine != Engine::Sqlite);
    assert_eq!(
        client.tool("list_schemas", json!({})).await["schemas"],
        engine.pick(json!([]), json!(["public"]), json!([]))
    );

    let schema = client.resource(&format!("tablepro://connections/{}/schema", client.id.to_lowercase())).await;
    assert_eq!(
        pluck(&schema["tables"][2]["columns"], &["name", "is_primary_key"]),
        json!([["country", true], ["city", true]])
    );
}

async fn a_table_is_described_with_its_keys(engine: Engine) {
    let scratch = shop(engine);
    let client = Client::reading(&scratch);
    let people = client.tool("describe_table", json!({ "table": "people" })).await;
    let columns = pluck(&people["columns"], &["name", "is_nullable", "is_primary_key"]);
    assert_eq!(
        columns.as_array().unwrap()[..3],
        [json!(["id", false, true]), json!(["email", false, false]), json!(["age", true, false])]
    );
    assert_eq!(people["columns"][1]["data_type"], engine.pick("VARCHAR(50)", "CHARACTER VARYING(50)", "VARCHAR(50)"));
    assert_eq!(
        (&people["columns"][2]["default_value"], people["columns"][3].get("default_value")),
        (&json!("18"), None)
    );
    assert!(people["columns"][5]["extra"].as_str().unwrap().contains("STORED"));
    assert_eq!(people["approximate_row_count"], 2);

    let by_email = json!({ "name": "by_email", "columns": ["email", "age"], "is_unique": true, "is_primary": false, "type": "BTREE" });
    assert!(people["indexes"].as_array().unwrap().contains(&by_email), "{}", people["indexes"]);
    let places = client.tool("describe_table", json!({ "table": "places" })).await;
    assert_eq!(pluck(&places["indexes"], &["columns", "is_primary"]), json!([[["country", "city"], true]]));

    let name = engine.pick("fk_people_0", "lives", "lives");
    assert_eq!(
        pluck(&people["foreign_keys"], &["name", "column", "referenced_table", "referenced_column", "on_delete"]),
        json!([[name, "country", "places", "country", "CASCADE"], [name, "city", "places", "city", "CASCADE"]])
    );
    let missing = client.try_tool("describe_table", json!({ "table": "\"Place\"" })).await;
    assert!(missing.is_error() && missing.text().contains("Did you mean `places`?"), "{}", missing.text());
}

async fn a_definition_recreates_its_table(engine: Engine) {
    let (original, copy) = (shop(engine), Scratch::new(engine));
    let (reader, checker) = (Client::reading(&original), Client::reading(&copy));
    for table in ["places", "people", "adults"] {
        let ddl = reader.tool("get_table_ddl", json!({ "table": table })).await["ddl"].take();
        copy.run(ddl.as_str().unwrap());
        let (before, after) = (
            reader.tool("describe_table", json!({ "table": table })).await,
            checker.tool("describe_table", json!({ "table": table })).await,
        );
        assert_eq!(
            (&after["ddl"], &after["columns"], &after["indexes"]),
            (&ddl, &before["columns"], &before["indexes"])
        );
    }
}

async fn any_name_is_quoted_and_never_run(engine: Engine) {
    let scratch = Scratch::with_table(engine);
    let name = r#"a.b "c` d\'); DROP TABLE t; -- é"#;
    let quoted = if engine == Engine::MySql {
        format!("`{}`", name.replace('`', "``"))
    } else {
        format!("\"{}\"", name.replace('"', "\"\""))
    };
    let client = Client::writing(&scratch);
    client.query(&format!("CREATE TABLE {quoted} ({quoted} INT)")).await;

    let described = client.tool("describe_table", json!({ "table": name })).await;
    assert_eq!(described["columns"][0]["name"], name);
    assert!(described["ddl"].as_str().unwrap().contains(&quoted));
    assert_eq!(client.tool("export_data", json!({ "format": "json", "tables": [name] })).await["data"], "[]");
    assert!(client.try_tool("list_tables", json!({ "schema": name })).await.is_error());
    assert_eq!(scratch.run("SELECT count(*) FROM t"), "3");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_schema_resource_stops_at_a_hundred_tables_and_survives_a_broken_view() {
    let scratch = Scratch::new(Engine::Sqlite);
    let tables: String = (0..101).map(|number| format!("CREATE TABLE t{number} (a);")).collect();
    scratch.run(&format!("BEGIN; {tables} CREATE VIEW broken AS SELECT * FROM gone; COMMIT"));
    let client = Client::reading(&scratch);
    let schema = client.resource(&format!("tablepro://connections/{}/schema", client.id)).await;
    assert_eq!(
        (schema["tables"].as_array().unwrap().len(), &schema["truncated"], &schema["total_tables"]),
        (100, &json!(true), &json!(102))
    );
}
