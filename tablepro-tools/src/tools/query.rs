//! The two tools that run a caller's SQL.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::prelude::*;

use crate::access::{Caller, require_writable};
use crate::app::App;
use crate::engine::{Cut, Grid, Outcome, Place, Rows};
use crate::error::Error;
use crate::execution::Bounds;
use crate::id::Id;
use crate::sql::{Class, Statement};
use crate::times::milliseconds;

const PHRASE: &str = "I understand this is irreversible";
const DESTRUCTIVE_SECONDS: u32 = 30;

#[derive(Serialize, JsonSchema, Contract)]
struct QueryResult {
    /// The column names in order, duplicates included.
    columns: Vec<String>,
    /// Each value is the engine's own text, base64 for bytes, or null.
    #[schemars(with = "Vec<Vec<Option<String>>>")]
    rows: Rows,
    /// How many rows are here.
    row_count: u32,
    /// How many rows a write changed.
    rows_affected: u64,
    execution_time_ms: f64,
    /// Whether there were more rows than these.
    is_truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_message: Option<String>,
}

/// Runs one SQL statement and returns its rows, with every value as text.
///
/// Writes need a connection that allows them, and commit at once unless you have sent BEGIN. There, a transaction, a
/// SET or a temporary table lasts across your calls. DROP, TRUNCATE, ALTER … DROP and DELETE without WHERE go through
/// confirm_destructive_operation.
#[tool(title = "Execute Query", destructive = false, open_world, scope = "tools:read")]
#[expect(clippy::too_many_arguments, reason = "these are the tool's parameters")]
async fn execute_query(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
    /// One statement, in the connection's dialect.
    query: String,
    /// The most rows to return.
    #[arg(default = 500, range(min = 1, max = 10_000))]
    max_rows: u32,
    /// When to stop the statement.
    #[arg(default = 30, range(min = 1, max = 300))]
    timeout_seconds: u32,
    /// Another database, for this call only.
    database: Option<String>,
    /// Another schema, for this call only.
    schema: Option<String>,
) -> Result<QueryResult, Error> {
    let caller = Caller::of(&context);
    let connection = app.access.reach(&caller, Id::argument("connection_id", &connection_id)?).await?;
    let statement = Statement::parse(&query, connection.target.kind.dialect());
    if let Ok(statement) = &statement
        && statement.class() > Class::Read
    {
        require_writable(&connection).map_err(|refusal| explained(refusal, statement))?;
    }
    app.access.approve(&caller, &connection).await?;
    let statement = statement?;
    if statement.class() == Class::Destructive {
        return Err(Error::forbidden(
            "This statement can destroy data. Ask the user, then send it to confirm_destructive_operation.",
        ));
    }

    let progress = |fraction, step| context.progress(fraction, Some(1.0), Some(step));
    progress(0.0, "Connecting");
    let visit = app.enter(&context, connection, Place { database, schema })?;
    progress(0.2, "Executing");
    let max_rows = max_rows.min(app.options.max_rows.unwrap_or(max_rows));
    let timeout = Duration::from_secs(timeout_seconds.into()).min(app.options.timeout_or(timeout_seconds));
    let bounds = Bounds { max_rows, timeout };
    let outcome = app.execute(&context, &visit, &statement, bounds).await?;
    progress(0.8, "Formatting result");
    let result = QueryResult::from(outcome);
    progress(1.0, "Done");
    Ok(result)
}

/// Runs one DROP, TRUNCATE, ALTER … DROP or DELETE without WHERE. It cannot be undone, so get the user's consent first.
#[tool(title = "Confirm Destructive Operation", destructive, open_world = false, scope = "admin")]
async fn confirm_destructive_operation(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
    /// One destructive statement.
    query: String,
    /// Exactly: I understand this is irreversible
    confirmation_phrase: String,
) -> Result<QueryResult, Error> {
    let caller = Caller::of(&context);
    let connection = app.access.reach(&caller, Id::argument("connection_id", &connection_id)?).await?;
    require_writable(&connection)?;
    app.access.approve(&caller, &connection).await?;
    if confirmation_phrase != PHRASE {
        return Err(Error::invalid(format!("confirmation_phrase must be exactly: {PHRASE}")));
    }
    let statement = Statement::parse(&query, connection.target.kind.dialect())?;
    if statement.class() != Class::Destructive {
        return Err(Error::invalid("This tool runs only destructive statements. Send this one to execute_query."));
    }
    let visit = app.enter(&context, connection, Place::default())?;
    let bounds = Bounds { max_rows: u32::MAX, timeout: app.options.timeout_or(DESTRUCTIVE_SECONDS) };
    Ok(app.execute(&context, &visit, &statement, bounds).await?.into())
}

/// Adds to "read only" what a model would otherwise try next, or fail to see.
fn explained(refusal: Error, statement: &Statement) -> Error {
    match (refusal, statement.unknown_keyword()) {
        (Error::Forbidden(reason), Some(word)) => {
            Error::Forbidden(format!("{reason}, and no read starts with `{word}`"))
        }
        (Error::Forbidden(reason), None) if statement.class() == Class::Destructive => {
            Error::Forbidden(format!("{reason}, so confirm_destructive_operation would refuse this too"))
        }
        (Error::Forbidden(reason), None) if statement.class() == Class::Session => Error::Forbidden(format!(
            "{reason}, so each statement runs by itself. To work elsewhere, pass `database` or `schema`."
        )),
        (refusal, _) => refusal,
    }
}

impl From<Outcome<Grid>> for QueryResult {
    fn from(Outcome { sink, row_count, cut, rows_affected, mut notes, elapsed }: Outcome<Grid>) -> Self {
        if cut == Some(Cut::Bytes) {
            notes.push("The result reached its size limit. Select shorter values, or export to a file.".into());
        }
        Self {
            columns: sink.columns,
            rows: sink.rows,
            row_count,
            rows_affected,
            execution_time_ms: milliseconds(elapsed),
            is_truncated: cut.is_some(),
            status_message: (!notes.is_empty()).then(|| notes.join(" ")),
        }
    }
}
