//! The tools that list, open, close and move connections.

use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::prelude::*;

use crate::access::Caller;
use crate::app::{App, Places, Visit};
use crate::connection::{AiPolicy, Connection, SafeMode};
use crate::engine::{Activity, Place};
use crate::error::Error;
use crate::id::Id;
use crate::kept_session::KeptSession;
use crate::sql::Dialect;
use crate::times::iso_time;

#[derive(Serialize, JsonSchema, Contract)]
pub(crate) struct ConnectionList {
    connections: Vec<ConnectionSummary>,
}

#[derive(Serialize, JsonSchema, Contract)]
struct ConnectionSummary {
    /// The `connection_id` that other tools take.
    id: String,
    name: String,
    /// `SQLite`, `PostgreSQL`, `MySQL` or `MariaDB`: the SQL dialect to write.
    #[serde(rename = "type")]
    kind: String,
    host: String,
    port: u16,
    /// The database in use; for SQLite, the file.
    database: String,
    username: String,
    is_connected: bool,
    ai_policy: AiPolicy,
    safe_mode: SafeMode,
}

/// Lists the databases that can be queried. Start here: other tools take one of these ids, and connect by themselves.
#[tool(title = "List Connections", read_only, idempotent, open_world = false, scope = "tools:read")]
pub(crate) async fn list_connections(app: State<App>, context: Context) -> Result<ConnectionList, Error> {
    let summarize = |Connection { id, name, target, settings, .. }| ConnectionSummary {
        id: id.to_string(),
        name,
        kind: target.kind.name().to_owned(),
        host: target.host,
        port: target.port,
        database: Places::get(&context, id).database.unwrap_or(target.database),
        username: target.username,
        is_connected: app.pools.activity(id).is_some(),
        ai_policy: settings.ai_policy,
        safe_mode: settings.safe_mode,
    };
    let connections = app.access.listed(&Caller::of(&context)).await?;
    Ok(ConnectionList { connections: connections.into_iter().map(summarize).collect() })
}

#[derive(Serialize, JsonSchema, Contract)]
#[serde(rename_all = "lowercase")]
#[expect(dead_code, reason = "TablePro's API has all four, though a call here never sees the middle two")]
enum Status {
    Connected,
    Connecting,
    Disconnected,
    Error,
}

#[derive(Serialize, JsonSchema, Contract)]
struct ConnectionStatus {
    status: Status,
    current_database: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    current_schema: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    server_version: Option<String>,
    /// When it was opened, as in `2026-04-26T10:14:22Z`.
    connected_at: String,
    /// When it was last used before this call.
    last_active_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<StatusError>,
}

#[derive(Serialize, JsonSchema, Contract)]
struct StatusError {
    message: String,
}

/// Checks that an open connection still answers, and reports its database, schema and server version.
#[tool(title = "Get Connection Status", read_only, idempotent, open_world = false, scope = "tools:read")]
async fn get_connection_status(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
) -> Result<ConnectionStatus, Error> {
    let (visit, activity) = visit_open(&app, &context, &connection_id, Place::default()).await?;
    let (status, current_database, current_schema, server_version, error) =
        match visit.reader.position(&visit.place).await {
            Ok(position) => (Status::Connected, position.database, position.schema, position.server_version, None),
            Err(error) => {
                let error = StatusError { message: error.to_string() };
                (Status::Error, visit.database().to_owned(), visit.place.schema, None, Some(error))
            }
        };
    let (connected_at, last_active_at) = (iso_time(activity.connected_at), iso_time(activity.last_active_at));
    Ok(ConnectionStatus {
        status,
        current_database,
        current_schema,
        server_version,
        connected_at,
        last_active_at,
        error,
    })
}

#[derive(Serialize, JsonSchema, Contract)]
struct Connected {
    /// Always `connected`.
    status: String,
    current_database: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    current_schema: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    server_version: Option<String>,
}

/// Opens a connection, and reports its database, schema and server version. Queries do not need this first.
#[tool(title = "Connect", idempotent, destructive = false, open_world = false, scope = "tools:read")]
async fn connect(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
) -> Result<Connected, Error> {
    let visit = app.visit(&context, &connection_id, Place::default()).await?;
    let position = visit.reader.position(&visit.place).await?;
    Ok(Connected {
        status: "connected".into(),
        current_database: position.database,
        current_schema: position.schema,
        server_version: position.server_version,
    })
}

#[derive(Serialize, JsonSchema, Contract)]
struct Disconnected {
    /// Always `disconnected`.
    status: String,
}

/// Closes an open connection, rolls back your open transaction, and forgets the database and schema that you switched to.
#[tool(title = "Disconnect", idempotent, destructive = false, open_world = false, scope = "tools:write")]
async fn disconnect(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
) -> Result<Disconnected, Error> {
    let id = app.admit(&context, &connection_id).await?.id;
    match KeptSession::of(&context, id, None).await? {
        // It outlasts another client's `disconnect`.
        Some(kept) => kept.close(),
        None => _ = activity(&app, id)?,
    }
    app.pools.close(id);
    Places::set(&context, id, Place::default());
    Ok(Disconnected { status: "disconnected".into() })
}

#[derive(Serialize, JsonSchema, Contract)]
struct SwitchedDatabase {
    /// Always `switched`.
    status: String,
    current_database: String,
}

/// Sets the database that your later calls on an open connection use. Other clients are not moved.
#[tool(title = "Switch Database", idempotent, destructive = false, open_world = false, scope = "tools:write")]
async fn switch_database(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
    /// A name from list_databases.
    #[arg(length(min = 1))]
    database: String,
) -> Result<SwitchedDatabase, Error> {
    let named = Place { database: Some(database), schema: None };
    let (visit, _) = visit_open(&app, &context, &connection_id, named).await?;
    Ok(SwitchedDatabase { status: "switched".into(), current_database: switch_to(&context, visit).await? })
}

#[derive(Serialize, JsonSchema, Contract)]
struct SwitchedSchema {
    /// Always `switched`.
    status: String,
    current_schema: String,
}

/// Sets the PostgreSQL schema that your later calls on an open connection use. Other clients are not moved.
#[tool(title = "Switch Schema", idempotent, destructive = false, open_world = false, scope = "tools:write")]
async fn switch_schema(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
    /// A name from list_schemas.
    #[arg(length(min = 1))]
    schema: String,
) -> Result<SwitchedSchema, Error> {
    let (visit, _) = visit_open(&app, &context, &connection_id, Place::default()).await?;
    if visit.pool.dialect() != Dialect::Postgres {
        return Err(Error::invalid(format!("{} has no schemas", visit.connection.target.kind.name())));
    }
    let visit = app.enter(&context, visit.connection, Place { database: None, schema: Some(schema.clone()) })?;
    switch_to(&context, visit).await?;
    Ok(SwitchedSchema { status: "switched".into(), current_schema: schema })
}

/// Makes a visit's place that of the client's later calls, and gives the name of its database.
async fn switch_to(context: &Context, visit: Visit) -> Result<String, Error> {
    if let Some(kept) = KeptSession::of(context, visit.connection.id, None).await? {
        kept.require_same_place(&visit)?;
    }
    let position = visit.reader.position(&visit.place).await?;
    Places::set(context, visit.connection.id, visit.place);
    Ok(position.database)
}

/// Visits a connection that must be open already.
async fn visit_open(
    app: &App,
    context: &Context,
    connection_id: &str,
    named: Place,
) -> Result<(Visit, Activity), Error> {
    let connection = app.admit(context, connection_id).await?;
    let activity = activity(app, connection.id)?;
    Ok((app.enter(context, connection, named)?, activity))
}

fn activity(app: &App, connection: Id) -> Result<Activity, Error> {
    app.pools.activity(connection).ok_or_else(|| Error::NotConnected(connection.to_string()))
}
