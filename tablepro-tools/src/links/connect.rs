//! The links that open a connection, a table or a query in the console.

use tablepro_runtime::prelude::*;

use super::asking::confirm;
use super::error::{LinkError, require};
use crate::app::App;
use crate::approvals::Question;
use crate::connection::{Connection, ExternalAccess};
use crate::engine::{Place, Reader};
use crate::gate::Gate;
use crate::store::TabContent;

/// In UTF-16 units.
const MAX_SQL_LENGTH: usize = 51_200;

/// Opens a connection, with an empty query tab in the console.
#[url_action("tablepro://connect/{connection}", title = "Open Connection")]
async fn open_connection(
    app: State<App>,
    gate: State<Gate>,
    /// The connection's UUID. Names are not accepted.
    connection: String,
) -> Result<String, LinkError> {
    let connection = find(&app, &connection).await?;
    // Only a server lives long enough to keep it open.
    if gate.is_http_server() && app.access.find(connection.id).await?.is_some() {
        Reader::new(app.pools.get(&connection)).position(&Place::default()).await?;
    }
    open_tab(&app, &connection, TabContent::Query { sql: String::new() }).await
}

/// Opens a table in the console.
#[url_action("tablepro://connect/{connection}/table/{table}", title = "Open Table")]
async fn open_table(
    app: State<App>,
    /// The connection's UUID.
    connection: String,
    /// The table's name.
    table: String,
) -> Result<String, LinkError> {
    open_tab(&app, &find(&app, &connection).await?, TabContent::Table { table, database: None, schema: None }).await
}

/// Opens a table of a given database in the console.
#[url_action("tablepro://connect/{connection}/database/{database}/table/{table}", title = "Open Table in Database")]
async fn open_table_in_database(
    app: State<App>,
    /// The connection's UUID.
    connection: String,
    /// The table's database.
    database: String,
    /// The table's name.
    table: String,
) -> Result<String, LinkError> {
    let content = TabContent::Table { table, database: Some(database), schema: None };
    open_tab(&app, &find(&app, &connection).await?, content).await
}

/// Opens a table of a given database and schema in the console.
#[url_action(
    "tablepro://connect/{connection}/database/{database}/schema/{schema}/table/{table}",
    title = "Open Table in Schema"
)]
async fn open_table_in_schema(
    app: State<App>,
    /// The connection's UUID.
    connection: String,
    /// The table's database.
    database: String,
    /// The table's schema.
    schema: String,
    /// The table's name.
    table: String,
) -> Result<String, LinkError> {
    let content = TabContent::Table { table, database: Some(database), schema: Some(schema) };
    open_tab(&app, &find(&app, &connection).await?, content).await
}

/// Puts SQL in a query tab of the console, once a person has approved. It never runs the SQL.
#[url_action("tablepro://connect/{connection}/query{?sql}", title = "Open Query")]
async fn open_query(
    app: State<App>,
    gate: State<Gate>,
    context: Context,
    /// The connection's UUID.
    connection: String,
    /// The text for the tab: 1 to 51,200 UTF-16 units. A `+` stays a plus sign.
    sql: String,
) -> Result<String, LinkError> {
    require("sql", &sql)?;
    let length = sql.encode_utf16().count();
    if length > MAX_SQL_LENGTH {
        return Err(LinkError::SqlTooLong(length));
    }
    let connection = find(&app, &connection).await?;
    let question = Question::new("Open this SQL from a link?", "It waits in a tab of the console until you run it.");
    confirm(&gate, &context, &question.sql(&sql).on(&connection)).await?;
    open_tab(&app, &connection, TabContent::Query { sql }).await
}

async fn find(app: &App, id: &str) -> Result<Connection, LinkError> {
    let id = id.parse().map_err(|_| LinkError::InvalidUuid(id.to_owned()))?;
    let found = app.known_connections().await?.into_iter().find(|connection| connection.id == id);
    let connection = found.ok_or(LinkError::UnknownConnection(id))?;
    if connection.settings.external_access == ExternalAccess::Blocked {
        return Err(LinkError::Forbidden("External access is disabled for this connection".into()));
    }
    Ok(connection)
}

async fn open_tab(app: &App, connection: &Connection, content: TabContent) -> Result<String, LinkError> {
    let tab = app.store.open_tab(connection.id, content).await?;
    Ok(format!("Opened the tab `{}` on {}. See it with `tablepro-mcp console`.", tab.title(), connection.name))
}
