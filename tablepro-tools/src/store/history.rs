//! The statements that clients have run, searchable by text and time.

use rusqlite::params;

use super::Store;
use crate::database::to_json;
use crate::error::Result;
use crate::id::Id;

const MAX_ENTRIES: i64 = 10_000;
const MAX_AGE_SECONDS: f64 = 90.0 * 86_400.0;

/// One statement that was run.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct HistoryEntry {
    /// The entry's own id.
    pub id: Id,
    /// The connection that it ran on.
    pub connection: Id,
    /// The database that it ran in.
    pub database: String,
    /// Its text, without passwords.
    pub query: String,
    /// When it started, in seconds since the epoch.
    pub executed_at: f64,
    /// How long it took.
    pub execution_time_ms: f64,
    /// How many rows it returned.
    pub row_count: u32,
    /// Why it failed, if it did.
    pub error: Option<String>,
}

/// Which entries to find.
#[derive(Debug, Clone, Default)]
pub(crate) struct HistoryFilter {
    /// Only those of these connections.
    pub connections: Vec<Id>,
    /// Words that the statement has in this order; blank for any statement.
    pub phrase: String,
    /// The earliest start, inclusive.
    pub since: Option<f64>,
    /// The latest start, inclusive.
    pub until: Option<f64>,
    /// The most entries to return.
    pub limit: u32,
}

impl Store {
    /// Adds an entry, and drops those past the limits of number and age.
    pub async fn record(&self, entry: HistoryEntry) -> Result<()> {
        let recorded = self.0.with(move |db| {
            let HistoryEntry { id, connection, database, query, executed_at, execution_time_ms, row_count, error } =
                entry;
            let transaction = db.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
            let number = transaction
                .prepare_cached("INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)")?
                .insert(params![id, connection, database, query, executed_at, execution_time_ms, row_count, error])?;
            transaction.prepare_cached("DELETE FROM history WHERE number <= ?")?.execute([number - MAX_ENTRIES])?;
            transaction
                .prepare_cached("DELETE FROM history WHERE executed_at < ?")?
                .execute([executed_at - MAX_AGE_SECONDS])?;
            transaction.commit()
        });
        recorded.await
    }

    /// Finds entries, newest first.
    pub async fn history(&self, filter: HistoryFilter) -> Result<Vec<HistoryEntry>> {
        const SEARCH: &str = "SELECT * FROM history
            WHERE connection_id IN (SELECT value FROM json_each(?1))
              AND (?2 IS NULL OR number IN (SELECT rowid FROM history_text(?2)))
              AND (?3 IS NULL OR executed_at >= ?3) AND (?4 IS NULL OR executed_at <= ?4)
            ORDER BY executed_at DESC, number DESC LIMIT ?5";
        let text = filter.phrase.replace('\0', " ");
        let phrase = (!text.trim().is_empty()).then(|| format!("\"{}\"", text.replace('"', "\"\"")));
        let found = self.0.read(move |db| {
            let values = params![to_json(&filter.connections)?, phrase, filter.since, filter.until, filter.limit];
            db.prepare_cached(SEARCH)?.query_map(values, read_entry)?.collect()
        });
        found.await
    }
}

fn read_entry(row: &rusqlite::Row) -> rusqlite::Result<HistoryEntry> {
    Ok(HistoryEntry {
        id: row.get("id")?,
        connection: row.get("connection_id")?,
        database: row.get("database_name")?,
        query: row.get("query")?,
        executed_at: row.get("executed_at")?,
        execution_time_ms: row.get("execution_time_ms")?,
        row_count: row.get("row_count")?,
        error: row.get("error_message")?,
    })
}
