//! SQLite's answers to the questions in `engine::catalog`.

use crate::engine::Topic;
use crate::sql::Dialect::Sqlite;

pub(super) fn query(topic: Topic<'_>) -> Option<String> {
    Some(match topic {
        Topic::Databases | Topic::Schemas => return None,
        Topic::Position => "SELECT file, NULL, sqlite_version() FROM pragma_database_list WHERE name = 'main'".into(),
        Topic::Tables => "SELECT name, upper(type), NULL FROM sqlite_schema
            WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name"
            .into(),
        Topic::Exists(table) => format!("SELECT 1 FROM pragma_table_list({})", Sqlite.text(table)),
        // A view would have to be run.
        Topic::RowCount(table) => format!(
            "SELECT (SELECT count(*) FROM {}) FROM pragma_table_list({}) WHERE type <> 'view'",
            Sqlite.name(table),
            Sqlite.text(table)
        ),
        // A primary key without an index is the rowid, which is never NULL.
        Topic::Columns(table) => format!(
            "SELECT name, type,
                NOT \"notnull\" AND (pk = 0 OR EXISTS (SELECT 1 FROM pragma_index_list({0}) WHERE origin = 'pk')),
                pk > 0, dflt_value, CASE hidden WHEN 2 THEN 'VIRTUAL GENERATED' WHEN 3 THEN 'STORED GENERATED' END, NULL
            FROM pragma_table_xinfo({0}) WHERE hidden <> 1 ORDER BY cid",
            Sqlite.text(table)
        ),
        Topic::Indexes(table) => format!(
            "SELECT i.name, c.name, i.\"unique\", i.origin = 'pk', 'BTREE'
            FROM pragma_index_list({}) i, pragma_index_info(i.name) c ORDER BY i.origin <> 'pk', i.name, c.seqno",
            Sqlite.text(table)
        ),
        // `REFERENCES parent` names no column, and means the parent's primary key.
        Topic::ForeignKeys(table) => format!(
            "SELECT 'fk_' || {0} || '_' || k.id, k.\"from\", k.\"table\",
                coalesce(k.\"to\", (SELECT name FROM pragma_table_info(k.\"table\") WHERE pk = k.seq + 1)),
                NULL, k.on_delete, k.on_update
            FROM pragma_foreign_key_list({0}) k ORDER BY k.id, k.seq",
            Sqlite.text(table)
        ),
        Topic::Ddl(table) => format!(
            "SELECT name, sql FROM sqlite_schema WHERE tbl_name = {} COLLATE NOCASE
            ORDER BY type NOT IN ('table', 'view'), type, name",
            Sqlite.text(table)
        ),
    })
}
