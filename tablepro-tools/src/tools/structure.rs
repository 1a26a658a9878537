//! The tools that describe databases, schemas and tables.

use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::prelude::*;

use crate::app::App;
use crate::engine::{Column, ForeignKey, Index, Place, TableSummary};
use crate::error::Error;

#[derive(Serialize, JsonSchema, Contract)]
struct DatabaseList {
    databases: Vec<String>,
}

/// Lists the databases on a connection's server. SQLite has none.
#[tool(title = "List Databases", read_only, idempotent, open_world = false, scope = "tools:read")]
async fn list_databases(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
) -> Result<DatabaseList, Error> {
    let visit = app.visit(&context, &connection_id, Place::default()).await?;
    Ok(DatabaseList { databases: visit.reader.databases(&visit.place).await? })
}

#[derive(Serialize, JsonSchema, Contract)]
struct SchemaList {
    schemas: Vec<String>,
}

/// Lists the schemas of a PostgreSQL database. SQLite and MySQL have none.
#[tool(title = "List Schemas", read_only, idempotent, open_world = false, scope = "tools:read")]
async fn list_schemas(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
    /// Another database, for this call only.
    database: Option<String>,
) -> Result<SchemaList, Error> {
    let visit = app.visit(&context, &connection_id, Place { database, schema: None }).await?;
    Ok(SchemaList { schemas: visit.reader.schemas(&visit.place).await? })
}

#[derive(Serialize, JsonSchema, Contract)]
struct TableList {
    tables: Vec<TableSummary>,
}

/// Lists the tables and views of the current database and schema. On PostgreSQL, list_schemas shows where else to look.
#[tool(title = "List Tables", read_only, idempotent, open_world = false, scope = "tools:read")]
async fn list_tables(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
    /// Another database, for this call only.
    database: Option<String>,
    /// Another schema, for this call only.
    schema: Option<String>,
    /// Adds an estimate of each table's rows.
    #[arg(default = false)]
    include_row_counts: bool,
) -> Result<TableList, Error> {
    let visit = app.visit(&context, &connection_id, Place { database, schema }).await?;
    Ok(TableList { tables: visit.reader.tables(&visit.place, include_row_counts).await? })
}

#[derive(Serialize, JsonSchema, Contract)]
struct TableDescription {
    columns: Vec<Column>,
    indexes: Vec<Index>,
    foreign_keys: Vec<ForeignKey>,
    /// The statements that create it, where the database user may see them.
    #[serde(skip_serializing_if = "Option::is_none")]
    ddl: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    approximate_row_count: Option<u64>,
}

/// Describes a table or view: its columns, indexes, foreign keys, definition and rough size.
#[tool(title = "Describe Table", read_only, idempotent, open_world = false, scope = "tools:read")]
async fn describe_table(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
    /// A name from list_tables, without quotes.
    table: String,
    /// The table's schema, if not the current one.
    schema: Option<String>,
) -> Result<TableDescription, Error> {
    let visit = app.visit(&context, &connection_id, Place { database: None, schema }).await?;
    let table = visit.reader.find_table(&visit.place, &table).await?;
    Ok(TableDescription {
        columns: table.columns().await?,
        indexes: table.indexes().await?,
        foreign_keys: table.foreign_keys().await?,
        ddl: table.ddl().await.ok().filter(|ddl| !ddl.is_empty()),
        approximate_row_count: table.row_count().await,
    })
}

#[derive(Serialize, JsonSchema, Contract)]
struct TableDefinition {
    ddl: String,
}

/// Gives the SQL that creates a table or view, with its indexes.
#[tool(title = "Get Table DDL", read_only, idempotent, open_world = false, scope = "tools:read")]
async fn get_table_ddl(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
    /// A name from list_tables, without quotes.
    table: String,
    /// The table's schema, if not the current one.
    schema: Option<String>,
) -> Result<TableDefinition, Error> {
    let visit = app.visit(&context, &connection_id, Place { database: None, schema }).await?;
    Ok(TableDefinition { ddl: visit.reader.find_table(&visit.place, &table).await?.ddl().await? })
}
