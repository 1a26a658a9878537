//! The tabs of the page: a table's rows a page at a time, and a query that a person runs.
//!
//! The SQL in a tab came from a link. So it is held to its connection's settings, and a write takes a second yes.

use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query};
use serde::Deserialize;
use serde_json::{Value, json};
use tablepro_runtime::Activity;

use super::api::{Answer, Failure, Shared};
use crate::connection::{Connection, ExternalAccess, Password, SafeMode};
use crate::engine::{Fault, Grid, Job, Mode, Outcome, Place, Reader};
use crate::error::Error;
use crate::id::Id;
use crate::log::query_activity;
use crate::sql::{Class, Dialect, Statement, without_passwords};
use crate::store::{Tab, TabContent};
use crate::times::milliseconds;

const PAGE_ROWS: u32 = 100;
const QUERY_ROWS: u32 = 1_000;
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
pub(super) struct Page {
    offset: u32,
    /// The column to sort by, from 0; otherwise the primary key.
    sort: Option<u16>,
    #[serde(default)]
    descending: bool,
}

#[derive(Deserialize)]
pub(super) struct Run {
    sql: String,
    /// Whether the person has been told that it changes the database.
    confirmed: bool,
}

pub(super) fn summary(tab: &Tab) -> Value {
    let (kind, detail) = match &tab.content {
        TabContent::Table { database, schema, .. } => {
            ("table", database.iter().chain(schema).cloned().collect::<Vec<_>>().join("."))
        }
        TabContent::Query { sql } => ("query", sql.trim().chars().take(60).collect()),
    };
    let (id, connection, active) = (tab.id, tab.connection, tab.is_active);
    json!({ "id": id, "connection": connection, "kind": kind, "title": tab.title(), "detail": detail, "active": active })
}

/// Brings a tab to the front, and gives what it holds.
pub(super) async fn focus(console: Shared, Path(id): Path<Id>) -> Answer {
    let (tab, connection) = find(&console, id).await?;
    Ok(Json(json!(console.app.store.open_tab(connection.id, tab.content).await?.content)))
}

pub(super) async fn close(console: Shared, Path(id): Path<Id>) -> Answer {
    console.app.store.close_tab(id).await?;
    Ok(Json(Value::Null))
}

pub(super) async fn rows(console: Shared, Path(id): Path<Id>, Query(page): Query<Page>) -> Answer {
    let (tab, connection) = find(&console, id).await?;
    let TabContent::Table { table, database, schema } = tab.content else { return Err(Failure::gone("table")) };
    let reading = async {
        let pool = console.app.pools.get(&connection);
        let place = pool.locate(Place { database, schema })?;
        let reader = Reader::new(pool.clone());
        let table = reader.find_table(&place, &table).await?;
        // Without the key, rows that tie could show on two pages, or on none.
        let key = table
            .columns()
            .await?
            .into_iter()
            .filter(|column| column.is_primary_key)
            .map(|column| pool.dialect().name(&column.name));
        let sorted = page
            .sort
            .map(|column| format!("{} {}", u32::from(column) + 1, if page.descending { "DESC" } else { "ASC" }));
        let order = sorted.into_iter().chain(key).collect::<Vec<_>>().join(", ");
        let order = if order.is_empty() { order } else { format!("ORDER BY {order}") };
        let sql = format!("SELECT * FROM {} {order} LIMIT {} OFFSET {}", table.quoted(), PAGE_ROWS + 1, page.offset);
        let job = Job { sql, mode: Mode::ReadOnly, place, max_rows: PAGE_ROWS, timeout: TIMEOUT };
        Ok(reader.run(job, Grid::new(console.app.options.max_result_bytes)).await?)
    };
    reading.await.map(grid).map_err(|error| explain(error, &connection))
}

pub(super) async fn run(console: Shared, Path(id): Path<Id>, Json(Run { sql, confirmed }): Json<Run>) -> Answer {
    let (_, connection) = find(&console, id).await?;
    let pool = console.app.pools.get(&connection);
    let statement = Statement::parse(&sql, pool.dialect()).map_err(Error::from)?;
    if statement.change().is_some() {
        return Err(Error::forbidden(
            "Each run here stands alone, so it can keep no transaction, setting or temporary table.",
        )
        .into());
    }
    let writable = connection.settings.external_access == ExternalAccess::ReadWrite
        && connection.settings.safe_mode != SafeMode::ReadOnly;
    let needs_yes = || match (writable, statement.class()) {
        (false, _) => {
            Err(Error::forbidden(format!("{} is read-only, and this statement is not a read.", connection.name)).into())
        }
        (true, class) => {
            Ok(Json(json!({ "confirm": if class == Class::Destructive { "destructive" } else { "write" } })))
        }
    };
    let mode = if confirmed && writable { Mode::ReadWrite } else { Mode::ReadOnly };
    if mode == Mode::ReadOnly && statement.class() > Class::Read {
        return needs_yes();
    }
    let job =
        Job { sql: statement.text().to_owned(), mode, place: Place::default(), max_rows: QUERY_ROWS, timeout: TIMEOUT };
    let result = pool.run(job, Grid::new(console.app.options.max_result_bytes)).await;
    console.gate.log.record(&entry(&connection, statement.text(), pool.dialect(), result.is_ok()));
    match result {
        Err(Fault::WouldWrite(_)) if mode == Mode::ReadOnly => needs_yes(),
        result => result.map(grid).map_err(|fault| explain(fault.into(), &connection)),
    }
}

fn entry(connection: &Connection, sql: &str, dialect: Dialect, succeeded: bool) -> Activity {
    let mut entry = query_activity(connection.id, &without_passwords(sql, dialect), succeeded);
    entry.client = Some("console".into());
    entry
}

fn grid(outcome: Outcome<Grid>) -> Json<Value> {
    Json(json!({
        "columns": outcome.sink.columns,
        "rows": outcome.sink.rows,
        "more": outcome.cut.is_some(),
        "rows_affected": outcome.rows_affected,
        "milliseconds": milliseconds(outcome.elapsed),
    }))
}

/// A password that a server was given on its command line is in no file, so the console cannot have it.
fn explain(error: Error, connection: &Connection) -> Failure {
    let may_lack_password = matches!(error, Error::ConnectionFailed(_))
        && connection.password == Password::None
        && connection.target.kind.dialect() != Dialect::Sqlite;
    let Failure(status, reason) = error.into();
    let advice = "\nIf it needs a password, start the console with the same --connect URL as the server.";
    Failure(status, if may_lack_password { reason + advice } else { reason })
}

async fn find(console: &Shared, id: Id) -> Result<(Tab, Connection), Failure> {
    let connections = console.app.known_connections().await?;
    let tabs = console.app.store.tabs(connections.iter().map(|connection| connection.id).collect()).await?;
    let tab = tabs.into_iter().find(|tab| tab.id == id).ok_or_else(|| Failure::gone("tab"))?;
    let connection = connections.into_iter().find(|connection| connection.id == tab.connection);
    Ok((tab, connection.ok_or_else(|| Failure::gone("connection"))?))
}
