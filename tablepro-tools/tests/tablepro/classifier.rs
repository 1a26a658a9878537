//! The class of ordinary and odd statements in each dialect, from their text alone.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tablepro_tools::sql::Class::{Destructive, Read, Session, Write};
use tablepro_tools::sql::Dialect::{MySql, Postgres, Sqlite};
use tablepro_tools::sql::Refusal::{Empty, Files, Settings, Several, SpansCalls, TooLong, Unclear};
use tablepro_tools::sql::{Class, Dialect, Refusal, Statement, without_passwords};

const ALL: &[Dialect] = &[Sqlite, Postgres, MySql];

fn class(sql: &str, dialect: Dialect) -> Result<Class, Refusal> {
    Statement::parse(sql, dialect).map(|statement| statement.class())
}

#[track_caller]
fn check(dialects: &[Dialect], expected: Result<Class, Refusal>, statements: &[&str]) {
    for (dialect, sql) in dialects.iter().flat_map(|dialect| statements.iter().map(move |sql| (*dialect, sql))) {
        assert_eq!(class(sql, dialect), expected, "{dialect:?}: {sql}");
    }
}

#[test]
fn words_in_strings_comments_and_names_leave_a_read_a_read() {
    check(
        ALL,
        Ok(Read),
        &[
            "\u{feff}select 'drop; table' /* ; delete */ from t -- ; truncate\r\n;; ",
            "SELECT created, update_count, t.into, t.set_config, load_file, nextval, t.nextval, t.lo_revenue, t.pg_log_level FROM t",
            "SELECT replace(a, 'x', 'y'), truncate(1.5, 0), insert('abc', 1, 1, 'z') AS \"into\" FROM t",
            ";WITH RECURSIVE deletes(n) AS (SELECT 1), merge_log AS NOT MATERIALIZED (VALUES (1)) SELECT * FROM deletes",
            "((SELECT 1) UNION (WITH a AS (SELECT 2) SELECT * FROM a))",
            "SELECT CASE WHEN 1 = 1 THEN 'begin' END AS begin, outfile 'x' FROM t",
            "EXPLAIN (SELECT 1)",
        ],
    );
    check(
        &[Sqlite],
        Ok(Read),
        &["SELECT [a;drop], `b;drop`, 'c\\' FROM t", "PRAGMA main.index_list('t')", "PRAGMA query_only"],
    );
    check(
        &[Postgres],
        Ok(Read),
        &[
            "SELECT $a$ $b$; DROP $b$ $a$, a$b$c, 'c\\', E'\\\\', 1 AS into, j #> '{a}' FROM t",
            "SELECT E'a'\n'b\\'; DROP TABLE t; --'",
            "WITH RECURSIVE a AS (SELECT 1 n) CYCLE n SET looped USING path, b AS (TABLE a) TABLE b",
            "SELECT * FROM crosstab('SELECT a, b, c FROM t', $$VALUES ('x')$$) AS c(a text, x int)",
            "SELECT pg_size_pretty(pg_total_relation_size('t')), pg_catalog.pg_class.relname FROM pg_catalog.pg_class",
        ],
    );
    check(
        &[MySql],
        Ok(Read),
        &[
            "SELECT 'it\\'s; drop', \"a\\\"; drop\" # ; drop",
            "SELECT /*!40001 SQL_NO_CACHE */ /*+ BKA(t) */ @n := @n + 1 FROM t",
            "DESCRIBE `drop`",
            "ANALYZE FORMAT=JSON SELECT 1",
            "SHOW CREATE PROCEDURE tidy",
            "CHECKSUM TABLE t",
        ],
    );
}

#[test]
fn whatever_is_not_known_to_read_is_a_write() {
    check(
        ALL,
        Ok(Write),
        &[
            "SELEC 1",
            "UPDATE t SET a = 1",
            "DELETE FROM t WHERE id IN (SELECT 1)",
            "WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a",
            "ALTER TABLE t ADD COLUMN dropped TEXT DEFAULT 'drop'",
            "CREATE OR REPLACE VIEW v AS SELECT 1",
            "CREATE TABLE temp (a INT)",
            "EXPLAIN DELETE FROM t",
            "CREATE TRIGGER g AFTER INSERT ON t BEGIN UPDATE t SET a = CASE WHEN 1 THEN 2 END; SELECT 1; END;",
        ],
    );
    check(
        &[Sqlite],
        Ok(Write),
        &["PRAGMA user_version(7)", "PRAGMA main.'journal_mode' = wal", "PRAGMA optimize", "VACUUM"],
    );
    check(
        &[Postgres],
        Ok(Write),
        &[
            "SELECT pg_catalog.\"pg_terminate_backend\" /* */ (1)",
            "SELECT (pid).pg_cancel_backend FROM pg_stat_activity",
            "SELECT pg_advisory_lock(1)",
            "WITH RECURSIVE a AS (SELECT 1 n) SEARCH DEPTH FIRST BY n SET o, b AS (UPDATE t SET n = 1) SELECT 1",
            "SELECT 1 -- comment\rINTO copy",
            "SELECT * INTO temp FROM t",
            "WITH a AS (SELECT 1) INSERT INTO temp SELECT * FROM a",
            "CREATE TABLE a AS WITH b AS (SELECT 1) TABLE b",
            "SELECT query_to_xml('SELECT lo_unlink(1)', true, true, '')",
        ],
    );
    check(
        &[MySql],
        Ok(Write),
        &[
            "CREATE TABLE temp.a (b INT)",
            "SELECT GET_LOCK('a', 1)",
            "/*!99999 SELECT */ UPDATE t SET a = 1",
            "CREATE PROCEDURE p() BEGIN IF 1 THEN SELECT 1; END IF; CASE 1 WHEN 1 THEN SELECT 2; END CASE; END",
        ],
    );
}

#[test]
fn destruction_is_seen_wherever_it_is_wrapped() {
    check(
        ALL,
        Ok(Destructive),
        &[
            "DELETE FROM t -- WHERE id = 1",
            "DELETE FROM t RETURNING (SELECT 1 WHERE true)",
            "WITH a AS (SELECT 1 WHERE true) DELETE FROM t",
            "ALTER TABLE t ADD a INT, DROP b",
            "EXPLAIN ANALYZE DELETE FROM t",
        ],
    );
    check(
        &[Postgres],
        Ok(Destructive),
        &[
            "WITH gone AS (DELETE FROM t RETURNING id) SELECT * FROM gone WHERE id = 1",
            "CREATE TABLE a AS WITH gone AS (DELETE FROM t RETURNING id) TABLE gone",
            "CREATE TEMP TABLE a AS (WITH gone AS (DELETE FROM t RETURNING id) TABLE gone)",
            "EXPLAIN (\"analyze\" on) DELETE FROM t",
            "DO $$ BEGIN DROP TABLE t; END $$",
            "DO $$ BEGIN EXECUTE 'DR' || 'OP TABLE t'; END $$",
            "SELECT dblink_exec('dbname=shop', 'DROP TABLE t')",
        ],
    );
    check(
        &[MySql],
        Ok(Destructive),
        &[
            "CREATE OR REPLACE TABLE t (a INT)",
            "ALTER TABLE t TRUNCATE PARTITION p",
            "EXECUTE IMMEDIATE 'DROP TABLE t'",
            "EXECUTE IMMEDIATE CONCAT('DR', 'OP TABLE t')",
            "DELETE FROM t /*!99999 WHERE id = 1 */",
        ],
    );
}

#[test]
fn files_are_out_of_reach_however_they_are_spelt() {
    check(&[Sqlite], Err(Files), &["ATTACH 'x' AS x", "VACUUM main INTO 'x'", "SELECT \"load_extension\"('x')"]);
    check(
        &[Postgres],
        Err(Files),
        &[
            "SELECT * FROM PG_CATALOG.PG_READ_FILE\n('x')",
            "SELECT ('x'::text).pg_read_file",
            "COPY t TO PROGRAM 'x'",
            "SELECT query_to_xml('SELECT pg_ls_dir(''.'')', true, true, '')",
            "DO $$ BEGIN PERFORM lo_export(1, 'x'); END $$",
            "CREATE FUNCTION f() RETURNS text LANGUAGE sql AS $$ SELECT pg_read_file('x') $$",
            "CREATE FOREIGN TABLE f (a text) SERVER s OPTIONS (program 'x')",
        ],
    );
    check(
        &[MySql],
        Err(Files),
        &[
            "SELECT `load_file`('x')",
            "SELECT /*!50000load_file*/('x')",
            "SELECT 1e0INTO OUTFILE \"x\"",
            "SELECT \\NINTO DUMPFILE 'x'",
            "SELECT 1 INTO /*!99999 @a, */ OUTFILE 'x'",
            "LOAD DATA LOCAL INFILE 'x' INTO TABLE t",
            "EXECUTE IMMEDIATE 'SELECT 1 INTO OUTFILE ''x'''",
        ],
    );
}

#[test]
fn transactions_settings_and_temporary_tables_need_a_session() {
    check(
        ALL,
        Ok(Session),
        &["BEGIN", "START TRANSACTION READ ONLY", "ROLLBACK TO a", "CREATE TEMPORARY TABLE a (b INT)"],
    );
    check(
        &[Sqlite],
        Ok(Session),
        &["BEGIN IMMEDIATE", "PRAGMA foreign_keys = OFF", "CREATE TABLE IF NOT EXISTS temp.a (b)"],
    );
    check(
        &[Postgres],
        Ok(Session),
        &[
            "SET search_path = a",
            "RESET timezone",
            "SET CONSTRAINTS ALL DEFERRED",
            "SELECT 1 INTO TEMP a",
            "WITH b AS (SELECT 1) SELECT * INTO LOCAL TEMP TABLE a FROM b",
            "CREATE TABLE pg_temp.a (b INT)",
        ],
    );
    check(
        &[MySql],
        Ok(Session),
        &[
            "USE other",
            "SET @names = 'global'",
            "SET @a = (SELECT 1 UNION ALL SELECT 2 LIMIT 1)",
            "SELECT 1 INTO @a",
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
        ],
    );
}

#[test]
fn settings_that_the_guards_rely_on_and_work_left_for_later_are_refused() {
    check(
        ALL,
        Err(Settings),
        &["RESET ALL", "BEGIN READ WRITE", "SET SESSION TRANSACTION READ ONLY", "SET NAMES 'sjis'"],
    );
    check(&[Sqlite], Err(Settings), &["PRAGMA query_only(0)", "EXPLAIN PRAGMA writable_schema = 1", "USE other"]);
    check(
        &[Postgres],
        Err(Settings),
        &[
            "ALTER SYSTEM SET a = 1",
            "ALTER ROLE r SET default_transaction_read_only = off",
            "SET \"standard_conforming_strings\" = off",
        ],
    );
    check(
        &[MySql],
        Err(Settings),
        &[
            "SET @a = 1, @@global.port = 1",
            "SET @a = (1), autocommit = 0",
            "SET @@autocommit = 0",
            "SET collation_connection = utf8mb4_bin",
            "SET @@'sql_mode' = ''",
            "SET STATEMENT a = 1 FOR DROP TABLE t",
            "RESET MASTER",
        ],
    );
    check(&[MySql], Err(Files), &["SET @a = load_file('x')"]);
    check(ALL, Err(SpansCalls), &["PREPARE p AS DELETE FROM t", "LOCK TABLE t", "COMMIT PREPARED 'a'"]);
}

#[test]
fn a_second_statement_is_found_where_the_engine_would_find_it() {
    check(
        ALL,
        Err(Several),
        &["SELECT 1; SELECT 2", "CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT 1; END; DROP TABLE t"],
    );
    check(&[Sqlite, Postgres], Err(Several), &["SELECT 'a\\'; DROP TABLE t; --'", "SELECT 1 # 2; DROP TABLE t"]);
    check(&[Sqlite, MySql], Err(Several), &["/* /* */ SELECT 1; DROP TABLE t; /* */", "SELECT $$; DROP TABLE t; $$"]);
    check(&[Postgres], Err(Several), &["SELECT a$x$; DROP TABLE t; $x$", "SELECT 1 --\r; DROP TABLE t"]);
    check(ALL, Err(Empty), &["", " ;; -- nothing"]);
}

#[test]
fn text_that_could_be_read_two_ways_is_refused() {
    for (dialect, sql) in [
        (Sqlite, "SELECT 1\0; DROP TABLE t"),
        (Postgres, "SELECT U&\"pg_read\\005ffile\"('x')"),
        (Postgres, "SELECT query_to_xml('SELECT pg_read' || '_file(1)', true, true, '')"),
        (Postgres, "SELECT query_to_xml('SELECT pg_read'\n'_file(1)', true, true, '')"),
        (Postgres, "SELECT ('SELECT 1'::text).ts_stat"),
        (MySql, "SELECT 1 /*!99999 ' */ INTO OUTFILE 'x' -- ' */"),
        (MySql, "SELECT 1 /*!99999 # */ INTO OUTFILE 'x'"),
        (MySql, "SELECT 1 /*!99999 /* */ ' */ INTO OUTFILE 'x' -- '"),
    ] {
        assert!(matches!(class(sql, dialect), Err(Unclear(_))), "{sql}");
    }
}

#[test]
fn size_and_nesting_are_bounded() {
    let of_length = |filler: &str, count| format!("SELECT '{}'", filler.repeat(count));
    assert_eq!(class(&of_length("é", 102_400 - 9), Sqlite), Ok(Read));
    assert_eq!(class(&of_length("🦀", 51_200), Sqlite), Err(TooLong));
    assert!(matches!(class(&"WITH a AS (".repeat(9000), Postgres), Err(Unclear(_))));
    assert!(matches!(class(&"EXPLAIN ".repeat(9000), Postgres), Err(Unclear(_))));
    assert_eq!(class(&format!("{}SELECT 1", "(".repeat(100_000)), Postgres), Ok(Read));
}

#[test]
fn passwords_are_masked_and_other_text_is_kept() {
    // Each `§` stands for a password.
    for (dialect, sql) in [
        (
            MySql,
            "CREATE USER 'ann'@'%' IDENTIFIED BY '§', 'bob'@'%' IDENTIFIED VIA a USING '§' OR b USING '§' COMMENT 'kept'",
        ),
        (MySql, "SET PASSWORD FOR 'ann'@'%' = PASSWORD('§' '§') REPLACE '§'"),
        (MySql, "EXECUTE IMMEDIATE 'CREATE USER ann IDENTIFIED BY ''§'' ACCOUNT LOCK'"),
        (MySql, "SELECT 'kept' FROM users WHERE password = '§' AND name = 'ann'"),
        (Postgres, "ALTER ROLE ann PASSWORD '§' VALID UNTIL '2030-01-01'"),
        (Postgres, "DO $do$ BEGIN CREATE ROLE ann PASSWORD '§'; RAISE NOTICE 'kept'; END $do$"),
        (Postgres, "CREATE USER MAPPING FOR ann SERVER s OPTIONS (user 'ann', password '§', role 'kept')"),
        (Postgres, "UPDATE users SET password = crypt('§', salt), name = 'Ann' WHERE email = 'ann@example.com'"),
        (Postgres, "UPDATE users SET password = CASE WHEN a AND b THEN '§' ELSE '§' END WHERE c = 'kept'"),
        (Postgres, "SELECT dblink('host=a password=§', 'SELECT 1'), dblink('postgres://ann:§@db/shop', 'SELECT 2')"),
        (Postgres, "SELECT password, 'https://example.com:8443/@ann' FROM users WHERE note LIKE '%password=%'"),
    ] {
        assert_eq!(without_passwords(&sql.replace('§', "hunter/2"), dialect), sql.replace('§', "***"));
    }
}

fn odd_text() -> impl Strategy<Value = String> {
    let pieces = "' \" ` \\ ; -- # /* */ /*! /*M!50000 $$ $a$ $ E' [ ] ( ) . , \n \r é 1e 1 DROP SELECT WITH AS INTO EXPLAIN \
                  DO CREATE TRIGGER BEGIN END PRAGMA EXECUTE IMMEDIATE crosstab( pg_read_file( password";
    let piece = (proptest::sample::select(pieces.split(' ').collect::<Vec<_>>()), any::<bool>());
    let spaced = |(piece, space): (&str, bool)| format!("{piece}{}", if space { " " } else { "" });
    proptest::collection::vec(piece.prop_map(spaced), 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_once_quoted_stays_text(text in odd_text(), dialect in proptest::sample::select(ALL)) {
        let sql = format!("SELECT {} AS {}", dialect.text(&text), dialect.name(&text));
        prop_assert_eq!(class(&sql, dialect), Ok(Read));
        prop_assert_eq!(class(&format!("{sql}; DROP TABLE t"), dialect), Err(Several));
    }

    #[test]
    fn what_is_sent_has_the_class_that_was_judged(sql in odd_text(), dialect in proptest::sample::select(ALL)) {
        without_passwords(&sql, dialect);
        if let Ok(statement) = Statement::parse(&sql, dialect) {
            prop_assert_eq!(class(statement.text(), dialect), Ok(statement.class()));
        }
    }
}
