//! The tool that searches the query history.

use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::prelude::*;

use crate::access::Caller;
use crate::app::App;
use crate::error::Error;
use crate::store::{HistoryEntry, HistoryFilter};

#[derive(Serialize, JsonSchema, Contract)]
struct HistoryMatches {
    entries: Vec<HistoryMatch>,
}

#[derive(Serialize, JsonSchema, Contract)]
struct HistoryMatch {
    connection_id: String,
    /// When it started, in seconds since the epoch.
    executed_at: f64,
    #[serde(flatten)]
    statement: PastStatement,
}

/// What the tool and the history resource both say of an entry.
#[derive(Serialize, JsonSchema, Contract)]
pub(crate) struct PastStatement {
    id: String,
    database_name: String,
    query: String,
    execution_time_ms: f64,
    row_count: u32,
    was_successful: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_message: Option<String>,
}

impl From<HistoryEntry> for PastStatement {
    fn from(entry: HistoryEntry) -> Self {
        Self {
            id: entry.id.to_string(),
            database_name: entry.database,
            query: entry.query,
            execution_time_ms: entry.execution_time_ms,
            row_count: entry.row_count,
            was_successful: entry.error.is_none(),
            error_message: entry.error,
        }
    }
}

/// Finds statements that were run before, newest first.
#[tool(title = "Search Query History", read_only, idempotent, open_world = false, scope = "tools:read")]
async fn search_query_history(
    app: State<App>,
    context: Context,
    /// Whole words that the statement has in this order, or "" for every statement.
    query: String,
    /// Only this connection's statements.
    connection_id: Option<String>,
    /// The most entries to return.
    #[arg(default = 50, range(min = 1, max = 500))]
    limit: u32,
    /// The earliest time, in seconds since the epoch.
    since: Option<f64>,
    /// The latest time, in seconds since the epoch.
    until: Option<f64>,
) -> Result<HistoryMatches, Error> {
    let connections = match connection_id.filter(|id| !id.is_empty()) {
        Some(id) => vec![app.admit(&context, &id).await?],
        None => app.access.approved(&Caller::of(&context)).await?,
    };
    if since.zip(until).is_some_and(|(since, until)| since > until) {
        return Err(Error::invalid("'since' must not be later than 'until'"));
    }
    let connections = connections.iter().map(|connection| connection.id).collect();
    let found = app.store.history(HistoryFilter { connections, phrase: query, since, until, limit }).await?;
    let entries = found.into_iter().map(|entry| HistoryMatch {
        connection_id: entry.connection.to_string(),
        executed_at: entry.executed_at,
        statement: entry.into(),
    });
    Ok(HistoryMatches { entries: entries.collect() })
}
