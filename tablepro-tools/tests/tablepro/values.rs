//! Values arrive in the engine's own text.

use serde_json::json;

use crate::support::{Client, Engine, Scratch};

#[tokio::test(flavor = "multi_thread")]
async fn sqlite_reals_lose_no_digits_and_bad_text_is_decoded_lossily() {
    let scratch = Scratch::new(Engine::Sqlite);
    let rows = Client::reading(&scratch)
        .rows("SELECT 1.0, 0.1, 0.1 + 0.2, 1e100, -9e999, CAST(x'61ff' AS TEXT), 'a' || char(0) || 'b'")
        .await;
    assert_eq!(rows, json!([["1.0", "0.1", "0.30000000000000004", "1.0e+100", "-Inf", "a\u{fffd}", "a\0b"]]));
}

#[tokio::test(flavor = "multi_thread")]
async fn sqlite_reals_of_every_size_read_as_the_engine_casts_them() {
    let scratch = Scratch::new(Engine::Sqlite);
    let sql = "WITH RECURSIVE n(i) AS (SELECT -1080 UNION ALL SELECT i + 1 FROM n WHERE i < 1030),
        reals(r) AS (SELECT -pow(2, i) * 1.37 FROM n UNION ALL SELECT i * 0.37 FROM n) SELECT r, CAST(r AS TEXT) FROM reals";
    let result = Client::reading(&scratch).tool("execute_query", json!({ "query": sql, "max_rows": 9999 })).await;
    assert_eq!(result["row_count"], 4222);
    for row in result["rows"].as_array().unwrap() {
        assert_eq!(row[0], row[1]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sqlite_has_the_math_functions_of_its_shell() {
    let scratch = Scratch::new(Engine::Sqlite);
    let sql =
        "SELECT sqrt('4'), pow(2, 10), log(100), log(2, 8), floor(-1.5), ceil(7), mod(7, 4), ln(0), sqrt(-1), exp('x')";
    let expected = json!([["2.0", "1024.0", "2.0", "3.0", "-2.0", "7", "3.0", null, null, null]]);
    assert_eq!(Client::reading(&scratch).rows(sql).await, expected);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs postgresql"]
async fn postgres_types_of_the_users_own_keep_their_text() {
    let scratch = Scratch::new(Engine::Postgres);
    scratch.run("CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN flag AS bool; CREATE DOMAIN blob AS bytea");
    let sql = "SELECT 'ok'::mood, true::flag, 'a'::blob, NULL::bytea, 'b'::bytea, ROW(1, true), 'NaN'::numeric, \
               interval '-1 day', '[1,3)'::int4range, 'infinity'::date, 0.1::float8 + 0.2";
    let expected = json!([[
        "ok",
        "true",
        "YQ==",
        null,
        "Yg==",
        "(1,t)",
        "NaN",
        "-1 days",
        "[1,3)",
        "infinity",
        "0.30000000000000004"
    ]]);
    assert_eq!(Client::reading(&scratch).rows(sql).await, expected);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs mariadb-server"]
async fn mysql_bits_are_numbers_and_geometry_is_text() {
    let scratch = Scratch::new(Engine::MySql);
    scratch.run(
        "CREATE TABLE v (b BIT(64), c BIT(8), e ENUM('x'), d DECIMAL(30, 10), z DATE, l VARCHAR(9) CHARACTER SET latin1, j JSON);
         INSERT INTO v VALUES (~0, 53, 'x', 12345678901234567890.5, '0000-00-00', 'é', '{\"a\": 1}')",
    );
    let client = Client::reading(&scratch);
    let expected = json!([[
        "18446744073709551615",
        "53",
        "x",
        "12345678901234567890.5000000000",
        "0000-00-00",
        "é",
        "{\"a\": 1}"
    ]]);
    assert_eq!(client.rows("SELECT * FROM v").await, expected);
    for sql in [
        "SELECT MAX(c) FROM v",
        "SELECT MAX(c) FROM v GROUP BY e",
        "SELECT c FROM v UNION SELECT c FROM v",
        "SELECT (SELECT c FROM v)",
        "SELECT COALESCE(c, c) FROM v",
        "SELECT IF(1, c, c) FROM v",
        "SELECT * FROM (SELECT DISTINCT c FROM v) d",
    ] {
        assert_eq!(client.rows(sql).await, json!([["53"]]), "{sql}");
    }
    for shape in [
        "POINT(1.5 -2)",
        "POLYGON((0 0,4 0,4 4,0 0),(1 1,2 1,2 2,1 1))",
        "MULTIPOINT(0 0,1 1)",
        "MULTIPOLYGON(((0 0,4 0,4 4,0 0)))",
        "GEOMETRYCOLLECTION(POINT(1 1),MULTILINESTRING((0 0,1 1)))",
        "GEOMETRYCOLLECTION EMPTY",
    ] {
        assert_eq!(client.rows(&format!("SELECT ST_GeomFromText('{shape}', 4326)")).await, json!([[shape]]));
    }
}
