//! Exports: their text, their files, and loading them back.

use serde_json::{Value, json};

use crate::support::{Client, Engine, FORBIDDEN, INVALID_PARAMS, Scratch, assert_refused};

on_every_engine!(sql_loads_back_to_the_same_data, csv_and_json_hold_what_a_query_returns);

/// A table `v` of values that naive exports get wrong, and the statement that creates it.
fn awkward(engine: Engine) -> (Scratch, &'static str) {
    let (create, insert) = engine.pick(
        (
            "CREATE TABLE v (id INTEGER PRIMARY KEY, text TEXT, bytes BLOB, real REAL, loose, twice AS (id * 2))",
            r#"INSERT INTO v VALUES (1, 'it''s "a", \ b' || char(10, 13, 0) || 'é🦀', x'00ff27', 0.1 + 0.2, 7),
               (2, '', x'', -9e999, '7'), (3, NULL, NULL, NULL, 1.5), (4, 'NULL', x'5c', 1e-320, x'01')"#,
        ),
        (
            "CREATE TABLE v (id INT GENERATED ALWAYS AS IDENTITY, text TEXT, bytes BYTEA, yes BOOL, list TEXT[], \
             at TIMESTAMPTZ, exact NUMERIC, twice INT GENERATED ALWAYS AS (id * 2) STORED)",
            r#"INSERT INTO v (text, bytes, yes, list, at, exact) VALUES
               (E'it''s "a", \\ b\n\ré🦀', '\x00ff27', true, '{"a b",NULL}', '2026-01-01 12:00:00.5+02', -1.50),
               ('', '', false, '{}', '-infinity', 'NaN'), (NULL, NULL, NULL, NULL, NULL, NULL), ('NULL', '\x5c', true, NULL, NULL, 0)"#,
        ),
        (
            "CREATE TABLE v (id INT PRIMARY KEY, text TEXT, bytes BLOB, bits BIT(12), shape GEOMETRY, span TIME, \
             twice INT AS (id * 2))",
            r#"INSERT INTO v (id, text, bytes, bits, shape, span) VALUES
               (1, 'it''s "a", \\ b\n\r\0é🦀', x'00ff27', 258, ST_GeomFromText('POINT(1 2)', 4326), '-100:30:00'),
               (2, '', '', 0, NULL, '00:00:00'), (3, NULL, NULL, NULL, NULL, NULL), (4, 'NULL', x'5c', 5, NULL, NULL)"#,
        ),
    );
    let scratch = Scratch::new(engine);
    scratch.run(&format!("{create}; {insert}"));
    (scratch, create)
}

async fn export_file(client: &Client, format: &str) -> String {
    let result = client
        .tool("export_data", json!({ "format": format, "tables": ["v"], "output_path": format!("v.{format}") }))
        .await;
    assert_eq!((&result["rows_exported"], &result["is_truncated"]), (&json!(4), &json!(false)));
    std::fs::read_to_string(result["path"].as_str().unwrap()).unwrap()
}

async fn sql_loads_back_to_the_same_data(engine: Engine) {
    let ((original, create), copy) = (awkward(engine), Scratch::new(engine));
    copy.run(&format!("{create};\n{}", export_file(&Client::reading(&original), "sql").await));
    let everything =
        engine.pick("SELECT *, typeof(loose) FROM v", "SELECT v FROM v", "SELECT *, hex(bytes), hex(shape) FROM v");
    assert_eq!(copy.run(everything), original.run(everything));
}

async fn csv_and_json_hold_what_a_query_returns(engine: Engine) {
    let (scratch, _) = awkward(engine);
    let client = Client::reading(&scratch);
    let result = client.query("SELECT * FROM v").await;

    let csv = read_csv(&export_file(&client, "csv").await);
    assert_eq!((&csv[0], &json!(csv[1..])), (&result["columns"], &result["rows"]));

    let objects: Vec<Value> = serde_json::from_str(&export_file(&client, "json").await).unwrap();
    let in_order = |object: &Value| {
        result["columns"].as_array().unwrap().iter().map(|name| object[name.as_str().unwrap()].clone()).collect()
    };
    assert_eq!(objects.iter().map(in_order).collect::<Vec<Value>>(), *result["rows"].as_array().unwrap());
}

/// Reads CSV as PostgreSQL's COPY does, where a field that is empty and unquoted is NULL.
fn read_csv(text: &str) -> Vec<Value> {
    let (mut rows, mut row, mut field, mut in_quotes) = (Vec::new(), Vec::new(), None::<String>, false);
    let mut characters = text.chars().chain(['\n']).peekable();
    while let Some(character) = characters.next() {
        match character {
            '"' if in_quotes && characters.next_if_eq(&'"').is_some() => field.get_or_insert_default().push('"'),
            '"' => (in_quotes, field) = (!in_quotes, Some(field.unwrap_or_default())),
            ',' | '\n' if !in_quotes => row.push(field.take()),
            other => field.get_or_insert_default().push(other),
        }
        if character == '\n' && !in_quotes {
            rows.push(json!(std::mem::take(&mut row)));
        }
    }
    rows
}

async fn inline(client: &Client, format: &str, sql: &str) -> Value {
    client.tool("export_data", json!({ "format": format, "query": sql })).await["data"].take()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_format_has_tablepros_layout_and_keeps_same_named_columns_apart() {
    let scratch = Scratch::with_table(Engine::Sqlite);
    let client = Client::reading(&scratch);
    let sql = "SELECT name, id, id + 1 AS id, NULL AS id_2 FROM t WHERE id < 3";
    assert_eq!(inline(&client, "csv", sql).await, "name,id,id_3,id_2\na,1,2,\nb,2,3,");
    let objects = r#"[{"id":"1","id_2":null,"id_3":"2","name":"a"},{"id":"2","id_2":null,"id_3":"3","name":"b"}]"#;
    assert_eq!(inline(&client, "json", sql).await, objects);
    let inserts = "INSERT INTO \"query\" (\"id\", \"n\") VALUES ('1', NULL);\nINSERT INTO \"query\" (\"id\", \"n\") VALUES ('2', NULL);";
    assert_eq!(inline(&client, "sql", "SELECT id, NULL AS n FROM t WHERE id < 3").await, inserts);
    assert!(inline(&client, "sql", "SELECT 1 AS a, 2 AS A").await.as_str().unwrap().contains(r#"("a", "A_2")"#));
    assert_eq!(inline(&client, "csv", "SELECT NULL AS n").await, "n\n\n");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_number_in_any_kind_of_sqlite_blob_column_is_not_quoted() {
    let scratch = Scratch::new(Engine::Sqlite);
    scratch.run("CREATE TABLE l (a LONGBLOB, b BLOB(16)); INSERT INTO l VALUES (7, 1.5)");
    assert_eq!(
        inline(&Client::reading(&scratch), "sql", "SELECT * FROM l").await,
        r#"INSERT INTO "query" ("a", "b") VALUES (7, 1.5);"#
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn sqlite_text_with_any_number_of_nuls_loads_back() {
    let scratch = Scratch::new(Engine::Sqlite);
    scratch.run(
        r"CREATE TABLE query (a TEXT);
          CREATE TABLE v AS SELECT CAST(zeroblob(5000) AS TEXT) || '\0 \b \' || char(0) || '0''\' AS a",
    );
    scratch.run(inline(&Client::reading(&scratch), "sql", "SELECT a FROM v").await.as_str().unwrap());
    assert_eq!(scratch.run("SELECT typeof(a), hex(a) FROM query"), scratch.run("SELECT 'text', hex(a) FROM v"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_export_leaves_no_folder_that_it_made() {
    let scratch = Scratch::new(Engine::Sqlite);
    let client = Client::reading(&scratch);
    let fails = async |sql: &str, path: &str| {
        let arguments = json!({ "format": "csv", "query": sql, "output_path": path });
        assert!(client.try_tool("export_data", arguments).await.is_error());
    };
    fails("SELECT 1", "../a.csv").await;
    fails("SELECT missing", "a/b/c.csv").await;
    fails("SELECT 1", &format!("a/{}/c.csv", "b".repeat(300))).await;
    assert!(!scratch.downloads().exists());

    std::fs::create_dir_all(scratch.downloads().join("own")).unwrap();
    fails("SELECT missing", "own/new/c.csv").await;
    assert_eq!(scratch.downloads().join("own").read_dir().unwrap().count(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_formula_stays_text_and_a_negative_number_a_number() {
    let scratch = Scratch::new(Engine::Sqlite);
    let sql = r#"SELECT '=1+1' AS "=a", '@SUM(A1)' b, '-2+3' c, ' +A1' d, '''=x' e, -5 f, '-5.5' g, '''tis' h"#;
    assert_eq!(
        inline(&Client::reading(&scratch), "csv", sql).await,
        "'=a,b,c,d,e,f,g,h\n'=1+1,'@SUM(A1),'-2+3,' +A1,''=x,-5,-5.5,'tis"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn truncation_is_reported_and_only_inline_exports_have_a_size_limit() {
    let scratch = Scratch::with_table(Engine::Sqlite);
    let client = Client::reading(&scratch);
    let both = client.tool("export_data", json!({ "format": "csv", "tables": ["t", "main.t"], "max_rows": 1 })).await;
    let second =
        json!({ "label": "main.t", "format": "csv", "row_count": 1, "data": "id,name\n1,a", "is_truncated": true });
    assert_eq!((&both["exports"][1], &both["is_truncated"]), (&second, &json!(true)));

    let mut big = json!({ "format": "json", "query": "SELECT hex(zeroblob(200000)) AS h FROM t" });
    let cut = client.tool("export_data", big.clone()).await;
    let objects: Vec<Value> = serde_json::from_str(cut["data"].as_str().unwrap()).unwrap();
    assert_eq!((objects.len(), &cut["is_truncated"]), (2, &json!(true)));
    big["output_path"] = "reports/big.json".into();
    let expected = json!({ "path": scratch.downloads().join("reports").join("big.json"), "rows_exported": 3, "is_truncated": false });
    assert_eq!(client.tool("export_data", big).await, expected);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_stays_in_its_folder_and_overwrites_nothing() {
    let scratch = Scratch::with_table(Engine::Sqlite);
    let client = Client::writing(&scratch);
    let export = |sql: &str, path: &str| {
        client.try_tool("export_data", json!({ "format": "csv", "query": sql, "output_path": path }))
    };
    assert!(!export("SELECT 1 AS a", "kept.csv").await.is_error());
    assert_refused(&export("SELECT 2 AS a", "kept.csv").await, INVALID_PARAMS, "never overwrites");

    let outside = scratch.folder().join("leak.csv");
    let mut escapes = vec!["../leak.csv", "new/../../leak.csv", outside.to_str().unwrap(), ".", "reports/"];
    #[cfg(unix)]
    for (name, target, escape) in [("up", scratch.folder(), "new/../up/leak.csv"), ("dangling", &outside, "dangling")] {
        std::os::unix::fs::symlink(target, scratch.downloads().join(name)).unwrap();
        escapes.push(escape);
    }
    for path in escapes {
        assert_refused(&export("SELECT 1", path).await, INVALID_PARAMS, "must name a file inside");
    }
    assert_refused(
        &export("DELETE FROM t WHERE id = 1 RETURNING id", "a.csv").await,
        FORBIDDEN,
        "only statements that read",
    );
    assert!(export("SELECT json(CASE id WHEN 3 THEN '{' ELSE '1' END) FROM t", "failed.csv").await.is_error());

    let files =
        scratch.downloads().read_dir().unwrap().map(Result::unwrap).filter(|file| file.file_type().unwrap().is_file());
    assert_eq!(files.map(|file| std::fs::read_to_string(file.path()).unwrap()).collect::<Vec<_>>(), ["a\n1"]);
    assert!(!outside.exists());
}
