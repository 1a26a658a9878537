//! The tools that open, list and focus the console's tabs.

use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::prelude::*;

use crate::access::Caller;
use crate::app::App;
use crate::connection::Connection;
use crate::engine::Place;
use crate::error::Error;
use crate::id::Id;
use crate::store::{Tab, TabContent};

#[derive(Serialize, JsonSchema, Contract)]
struct TabList {
    tabs: Vec<TabSummary>,
}

#[derive(Serialize, JsonSchema, Contract)]
struct TabSummary {
    tab_id: String,
    connection_id: String,
    connection_name: String,
    /// `table` or `query`.
    tab_type: String,
    display_title: String,
    is_active: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    table_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    database_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    schema_name: Option<String>,
    window_id: String,
}

/// Lists the tabs in the user's console, most recently used first.
#[tool(title = "List Recent Tabs", read_only, idempotent, open_world = false, scope = "tools:read")]
async fn list_recent_tabs(
    app: State<App>,
    context: Context,
    /// The most tabs to return.
    #[arg(default = 20, range(min = 1, max = 500))]
    limit: u32,
) -> Result<TabList, Error> {
    let tabs = visible_tabs(&app, &context).await?.into_iter().take(limit as usize);
    Ok(TabList { tabs: tabs.map(|(tab, connection)| summarize(tab, connection)).collect() })
}

#[derive(Serialize, JsonSchema, Contract)]
struct FocusedTab {
    /// Always `focused`.
    status: String,
    tab_id: String,
    connection_id: String,
    window_id: String,
}

/// Brings one of the console's tabs to the front.
#[tool(title = "Focus Query Tab", idempotent, destructive = false, open_world = false, scope = "tools:read")]
async fn focus_query_tab(
    app: State<App>,
    context: Context,
    /// An id from list_recent_tabs.
    tab_id: String,
) -> Result<FocusedTab, Error> {
    let id = Id::argument("tab_id", &tab_id)?;
    let found = visible_tabs(&app, &context).await?.into_iter().find(|(tab, _)| tab.id == id);
    let (tab, _) = found.ok_or_else(|| Error::invalid("tab not found"))?;
    let tab = app.store.open_tab(tab.connection, tab.content).await?;
    Ok(FocusedTab {
        status: "focused".into(),
        tab_id: tab.id.to_string(),
        connection_id: tab.connection.to_string(),
        window_id: tab.window().to_string(),
    })
}

#[derive(Serialize, JsonSchema, Contract)]
struct OpenedTable {
    /// Always `opened`.
    status: String,
    connection_id: String,
    table_name: String,
    window_id: String,
}

/// Shows a table to the user, in a tab of their console. It returns no rows.
#[tool(title = "Open Table Tab", idempotent, destructive = false, open_world = false, scope = "tools:read")]
async fn open_table_tab(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
    /// A name from list_tables.
    #[arg(length(min = 1, max = 1024))]
    table_name: String,
    /// The table's database, if not the current one.
    #[arg(length(max = 1024))]
    database_name: Option<String>,
    /// The table's schema, if not the current one.
    #[arg(length(max = 1024))]
    schema_name: Option<String>,
) -> Result<OpenedTable, Error> {
    let visit = app.visit(&context, &connection_id, Place::default()).await?;
    // A schema that this client switched to belongs to the database that it is in.
    let schema = schema_name.or(visit.place.schema.filter(|_| database_name.is_none()));
    let content =
        TabContent::Table { table: table_name.clone(), database: database_name.or(visit.place.database), schema };
    let tab = app.open_tab(visit.connection.id, content).await?;
    Ok(OpenedTable {
        status: "opened".into(),
        connection_id: tab.connection.to_string(),
        table_name,
        window_id: tab.window().to_string(),
    })
}

#[derive(Serialize, JsonSchema, Contract)]
struct OpenedWindow {
    /// Always `opened`.
    status: String,
    connection_id: String,
    window_id: String,
}

/// Shows a connection to the user, with an empty query tab in their console.
#[tool(title = "Open Connection Window", idempotent, destructive = false, open_world = false, scope = "tools:read")]
async fn open_connection_window(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
) -> Result<OpenedWindow, Error> {
    let connection = app.admit(&context, &connection_id).await?;
    let tab = app.open_tab(connection.id, TabContent::Query { sql: String::new() }).await?;
    Ok(OpenedWindow {
        status: "opened".into(),
        connection_id: connection.id.to_string(),
        window_id: tab.window().to_string(),
    })
}

async fn visible_tabs(app: &App, context: &Context) -> Result<Vec<(Tab, Connection)>, Error> {
    let connections = app.access.readable(&Caller::of(context)).await?;
    let tabs = app.store.tabs(connections.iter().map(|connection| connection.id).collect()).await?;
    let owner = |tab: &Tab| connections.iter().find(|connection| connection.id == tab.connection).cloned();
    Ok(tabs.into_iter().filter_map(|tab| owner(&tab).map(|connection| (tab, connection))).collect())
}

fn summarize(tab: Tab, connection: Connection) -> TabSummary {
    let (display_title, window_id) = (tab.title().to_owned(), tab.window().to_string());
    let (tab_type, table_name, database_name, schema_name) = match tab.content {
        TabContent::Table { table, database, schema } => ("table", Some(table), database, schema),
        TabContent::Query { .. } => ("query", None, None, None),
    };
    TabSummary {
        tab_id: tab.id.to_string(),
        connection_id: connection.id.to_string(),
        connection_name: connection.name,
        tab_type: tab_type.into(),
        display_title,
        is_active: tab.is_active,
        table_name,
        database_name,
        schema_name,
        window_id,
    }
}
