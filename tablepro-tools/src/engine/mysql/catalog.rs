//! MySQL's answers to the questions in `engine::catalog`.

use crate::engine::Topic;
use crate::sql::Dialect::MySql;

pub(super) fn query(topic: Topic<'_>) -> Option<String> {
    let of = |table: &str| format!("table_schema = database() AND table_name = {}", MySql.text(table));
    Some(match topic {
        Topic::Schemas => return None,
        Topic::Position => "SELECT database(), NULL, version()".into(),
        Topic::Databases => "SELECT schema_name FROM information_schema.schemata ORDER BY 1".into(),
        Topic::Tables => "SELECT table_name,
                CASE table_type WHEN 'VIEW' THEN 'VIEW' WHEN 'SYSTEM VIEW' THEN 'SYSTEM TABLE' ELSE 'TABLE' END,
                table_rows
            FROM information_schema.tables WHERE table_schema = database() ORDER BY 1"
            .into(),
        Topic::Exists(table) => format!("SELECT 1 FROM information_schema.tables WHERE {}", of(table)),
        Topic::RowCount(table) => format!("SELECT table_rows FROM information_schema.tables WHERE {}", of(table)),
        // The labels of an enum or a set keep their case. MariaDB writes a missing default as the word NULL.
        Topic::Columns(table) => format!(
            "SELECT column_name,
                IF(data_type IN ('enum', 'set'),
                    CONCAT(UPPER(data_type), SUBSTRING(column_type, LENGTH(data_type) + 1)), UPPER(column_type)),
                is_nullable = 'YES',
                column_name IN
                    (SELECT column_name FROM information_schema.statistics WHERE {0} AND index_name = 'PRIMARY'),
                NULLIF(column_default, 'NULL'), NULLIF(extra, ''), NULLIF(column_comment, '')
            FROM information_schema.columns WHERE {0} ORDER BY ordinal_position",
            of(table)
        ),
        Topic::Indexes(table) => format!(
            "SELECT index_name, column_name, non_unique = 0, index_name = 'PRIMARY', index_type
            FROM information_schema.statistics WHERE {} ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index",
            of(table)
        ),
        Topic::ForeignKeys(table) => format!(
            "SELECT k.constraint_name, k.column_name, k.referenced_table_name, k.referenced_column_name,
                k.referenced_table_schema, r.delete_rule, r.update_rule
            FROM information_schema.key_column_usage k
                JOIN information_schema.referential_constraints r ON r.constraint_name = k.constraint_name
            WHERE k.table_schema = database() AND k.table_name = {0} AND k.referenced_table_name IS NOT NULL
                AND r.constraint_schema = database() AND r.table_name = {0}
            ORDER BY k.constraint_name, k.ordinal_position",
            MySql.text(table)
        ),
        Topic::Ddl(table) => format!("SHOW CREATE TABLE {}", MySql.name(table)),
    })
}
