//! TablePro's three resources. They pass the same access checks as the tools.

use jiff::{Timestamp, ToSpan, ZonedDateTime};
use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::Resource;
use tablepro_runtime::prelude::*;

use crate::access::Caller;
use crate::app::App;
use crate::connection::Connection;
use crate::engine::Place;
use crate::error::Error;
use crate::id::Id;
use crate::store::{HistoryEntry, HistoryFilter};
use crate::times::iso_time;
use crate::tools::connections::{ConnectionList, list_connections};
use crate::tools::history::PastStatement;

const MAX_TABLES: usize = 100;

/// The databases that can be queried, with their ids.
#[resource("tablepro://connections", title = "Saved Connections", scope = "resources:read")]
async fn connections(app: State<App>, context: Context) -> Result<ConnectionList, Error> {
    list_connections(app, context).await
}

#[derive(Serialize, JsonSchema, Contract)]
struct Schema {
    tables: Vec<SchemaTable>,
    /// Present when there are more than the 100 tables given.
    #[serde(skip_serializing_if = "Option::is_none")]
    truncated: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total_tables: Option<u64>,
}

#[derive(Serialize, JsonSchema, Contract)]
struct SchemaTable {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    columns: Vec<SchemaColumn>,
}

#[derive(Serialize, JsonSchema, Contract)]
struct SchemaColumn {
    name: String,
    data_type: String,
    is_nullable: bool,
    is_primary_key: bool,
}

/// The tables and columns of a connection's current database and schema.
#[resource("tablepro://connections/{id}/schema", title = "Database Schema", scope = "resources:read")]
async fn schema(app: State<App>, context: Context, id: String) -> Result<Schema, Error> {
    let visit = app.enter(&context, admit(&app, &context, &id).await?, Place::default())?;
    let all = visit.reader.tables(&visit.place, false).await.map_err(|error| match error {
        Error::ConnectionFailed(cause) => Error::invalid(format!("Connection not available: {cause}")),
        error => error,
    })?;
    let total_tables = (all.len() > MAX_TABLES).then_some(all.len() as u64);
    let mut tables = Vec::new();
    for table in all.into_iter().take(MAX_TABLES) {
        let columns = match visit.reader.table(&visit.place, &table.name).columns().await {
            // One broken view must not hide the rest.
            Err(Error::QueryFailed(_)) if table.kind == "VIEW" => Vec::new(),
            columns => columns?,
        };
        let columns = columns.into_iter().map(|column| SchemaColumn {
            name: column.name,
            data_type: column.data_type,
            is_nullable: column.is_nullable,
            is_primary_key: column.is_primary_key,
        });
        tables.push(SchemaTable { name: table.name, kind: table.kind, columns: columns.collect() });
    }
    Ok(Schema { tables, truncated: total_tables.map(|_| true), total_tables })
}

#[derive(Serialize, JsonSchema, Contract)]
struct History {
    history: Vec<DatedStatement>,
}

#[derive(Serialize, JsonSchema, Contract)]
struct DatedStatement {
    /// When it started, as in `2026-04-26T10:14:22Z`.
    executed_at: String,
    #[serde(flatten)]
    statement: PastStatement,
}

/// The statements run on a connection, newest first.
#[resource(
    "tablepro://connections/{id}/history{?limit,search,date_filter}",
    title = "Query History",
    scope = "resources:read"
)]
async fn history(
    app: State<App>,
    context: Context,
    id: String,
    /// The most entries to give.
    #[arg(default = 50, range(min = 1, max = 500))]
    limit: u32,
    /// Whole words that the statement has in this order.
    search: Option<String>,
    /// `today`, `thisWeek` or `thisMonth`, in the server's time zone.
    date_filter: Option<String>,
) -> Result<History, Error> {
    let connections = vec![admit(&app, &context, &id).await?.id];
    let since = date_filter.and_then(|period| start_of(&period));
    let filter = HistoryFilter { connections, phrase: search.unwrap_or_default(), since, until: None, limit };
    let dated = |entry: HistoryEntry| DatedStatement {
        executed_at: iso_time(Timestamp::from_second(entry.executed_at as i64).unwrap_or_default()),
        statement: entry.into(),
    };
    Ok(History { history: app.store.history(filter).await?.into_iter().map(dated).collect() })
}

/// The schema and the history of each open connection that the caller may read.
pub(crate) async fn of_open_connections(context: Context) -> Vec<Resource> {
    let Some(app) = context.state::<App>() else { return Vec::new() };
    let connections = app.access.readable(&Caller::of(&context)).await.unwrap_or_default();
    let mut resources = Vec::new();
    for Connection { id, name, .. } in connections.iter().filter(|it| app.pools.activity(it.id).is_some()) {
        for (path, label, description) in
            [("schema", "Schema", "Its tables and columns."), ("history", "Query history", "The statements run on it.")]
        {
            let resource = Resource::new(format!("tablepro://connections/{id}/{path}"), format!("{label} for {name}"));
            resources.push(resource.description(description).mime_type("application/json"));
        }
    }
    resources
}

/// In a URI, unlike in a tool call, an unknown connection is a bad parameter.
async fn admit(app: &App, context: &Context, id: &str) -> Result<Connection, Error> {
    let id = Id::argument("id", id)?;
    app.access.find(id).await?.ok_or_else(|| Error::invalid(format!("Connection not available: {id}")))?;
    app.access.admit(&Caller::of(context), id).await
}

fn start_of(period: &str) -> Option<f64> {
    let now = ZonedDateTime::now();
    let day = match period {
        "today" => now,
        "thisWeek" => now.checked_sub(i64::from(now.weekday().to_monday_zero_offset()).days()).ok()?,
        "thisMonth" => now.first_of_month().ok()?,
        _ => return None,
    };
    Some(day.start_of_day().ok()?.timestamp().as_second() as f64)
}
