//! Asks a database about its own structure.
//!
//! Each engine supplies the SQL for a `Topic`, with the columns listed there, and the rows are read here once for all.
//! A table's name reaches that SQL only as a quoted literal or identifier, and its schema only through the job's place.

use std::time::Duration;

use super::{Column, ForeignKey, Grid, Index, Job, Mode, Place, Reader, TableSummary};
use crate::error::{Error, Result};
use crate::sql::Dialect;

const CATALOG_TIME: Duration = Duration::from_secs(30);

/// A question about structure. Those with a field are about the table of that name.
#[derive(Clone, Copy)]
pub(super) enum Topic<'a> {
    /// database, schema, server version
    Position,
    /// name
    Databases,
    /// name
    Schemas,
    /// name, type, estimated rows
    Tables,
    /// Any row, if the table exists.
    Exists(&'a str),
    /// estimated rows
    RowCount(&'a str),
    /// name, type, nullable, in primary key, default, extra, comment
    Columns(&'a str),
    /// One row for each column: index, column, unique, primary, method
    Indexes(&'a str),
    /// The fields of [`ForeignKey`], in order.
    ForeignKeys(&'a str),
    /// One row for each statement: anything, statement
    Ddl(&'a str),
}

/// Where a session stands.
#[derive(Debug, Clone)]
pub(crate) struct Position {
    /// Its database; empty if it has none.
    pub database: String,
    /// Its schema, on an engine that has them.
    pub schema: Option<String>,
    /// The server's version.
    pub server_version: Option<String>,
}

impl Reader {
    /// Goes to a place, which fails if it does not exist, and reports on it.
    pub async fn position(&self, place: &Place) -> Result<Position> {
        let mut row = self.ask(place, Topic::Position).await?.pop().unwrap_or_default();
        Ok(Position { database: row.text(), schema: row.optional(), server_version: row.optional() })
    }

    /// The server's databases.
    pub async fn databases(&self, place: &Place) -> Result<Vec<String>> {
        Ok(self.ask(place, Topic::Databases).await?.iter_mut().map(Fields::text).collect())
    }

    /// The schemas of a database.
    pub async fn schemas(&self, place: &Place) -> Result<Vec<String>> {
        Ok(self.ask(place, Topic::Schemas).await?.iter_mut().map(Fields::text).collect())
    }

    /// The tables and views of a place, by name.
    pub async fn tables(&self, place: &Place, with_row_counts: bool) -> Result<Vec<TableSummary>> {
        let mut tables = Vec::new();
        for mut row in self.ask(place, Topic::Tables).await? {
            let (name, kind, mut row_count) = (row.text(), row.text(), row.number().filter(|_| with_row_counts));
            if with_row_counts && self.pool.dialect() == Dialect::Sqlite && kind == "TABLE" {
                // SQLite keeps no estimate, but counts a table by its pages.
                let counted = self.rows(place, format!("SELECT count(*) FROM {}", Dialect::Sqlite.name(&name))).await;
                row_count = counted.ok().and_then(|mut rows| rows.pop()?.number());
            }
            tables.push(TableSummary { name, kind, row_count });
        }
        if tables.is_empty() && self.position(place).await?.database.is_empty() {
            return Err(Error::QueryFailed("No database selected. Pass `database`, or call switch_database.".into()));
        }
        Ok(tables)
    }

    /// The table with exactly this name, which is taken to exist.
    pub fn table(&self, place: &Place, name: &str) -> Table<'_> {
        Table { reader: self, place: place.clone(), qualifier: None, name: name.to_owned() }
    }

    /// The table with this name or, failing that, the one that it names as `schema.table`.
    pub async fn find_table(&self, place: &Place, name: &str) -> Result<Table<'_>> {
        if name.contains('\0') {
            return Err(Error::invalid("a name cannot hold a NUL character"));
        }
        if !self.ask(place, Topic::Exists(name)).await?.is_empty() {
            return Ok(self.table(place, name));
        }
        if let Some((qualifier, bare)) = name.split_once('.')
            && let Ok(named) = self.pool.locate(Place { database: None, schema: Some(qualifier.to_owned()) })
            && let place = (Place { database: named.database.or(place.database.clone()), schema: named.schema })
            && self.ask(&place, Topic::Exists(bare)).await.is_ok_and(|rows| !rows.is_empty())
        {
            return Ok(Table { qualifier: Some(qualifier.to_owned()), ..self.table(&place, bare) });
        }
        let advice = match &similar_names(name, &self.tables(place, false).await?)[..] {
            [] => "list_tables gives the exact names.".to_owned(),
            names => format!("Did you mean {}?", names.join(" or ")),
        };
        Err(Error::QueryFailed(format!("There is no table or view named `{name}`. {advice}")))
    }

    async fn ask(&self, place: &Place, topic: Topic<'_>) -> Result<Vec<Fields>> {
        // Even with nothing to ask, the connection is opened and the place checked.
        let query = self.pool.engine.catalog_query(topic);
        self.rows(place, query.unwrap_or_else(|| "SELECT 1 LIMIT 0".into())).await
    }

    async fn rows(&self, place: &Place, sql: String) -> Result<Vec<Fields>> {
        let job = Job { sql, mode: Mode::ReadOnly, place: place.clone(), max_rows: u32::MAX, timeout: CATALOG_TIME };
        let rows = self.run(job, Grid::new(usize::MAX)).await?.sink.rows;
        Ok(rows
            .iter()
            .map(|row| Fields(row.map(|value| value.map(String::from)).collect::<Vec<_>>().into_iter()))
            .collect())
    }
}

/// The few names that differ from `wanted` only in case, quotes, underscores or a plural.
fn similar_names(wanted: &str, tables: &[TableSummary]) -> Vec<String> {
    let stem =
        |name: &str| name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "").trim_end_matches('s').to_owned();
    let wanted = stem(wanted);
    tables.iter().filter(|table| stem(&table.name) == wanted).take(3).map(|table| format!("`{}`", table.name)).collect()
}

/// A table or view, and the questions that can be asked about it.
pub(crate) struct Table<'a> {
    reader: &'a Reader,
    place: Place,
    qualifier: Option<String>,
    name: String,
}

impl Table<'_> {
    /// Its name as SQL, with the schema if the caller gave one.
    pub fn quoted(&self) -> String {
        let parts = self.qualifier.iter().chain([&self.name]);
        parts.map(|part| self.reader.pool.dialect().name(part)).collect::<Vec<_>>().join(".")
    }

    /// Its columns, in order.
    pub async fn columns(&self) -> Result<Vec<Column>> {
        let read = |row: &mut Fields| Column {
            name: row.text(),
            data_type: row.text(),
            is_nullable: row.flag(),
            is_primary_key: row.flag(),
            default_value: row.optional(),
            extra: row.optional(),
            comment: row.optional(),
        };
        Ok(self.ask(Topic::Columns(&self.name)).await?.iter_mut().map(read).collect())
    }

    /// Its indexes, the primary one first.
    pub async fn indexes(&self) -> Result<Vec<Index>> {
        let mut indexes: Vec<Index> = Vec::new();
        for mut row in self.ask(Topic::Indexes(&self.name)).await? {
            let (name, column) = (row.text(), row.optional().unwrap_or_else(|| "(expression)".into()));
            match indexes.last_mut() {
                Some(index) if index.name == name => index.columns.push(column),
                _ => {
                    let (is_unique, is_primary, kind) = (row.flag(), row.flag(), row.text());
                    indexes.push(Index { name, columns: vec![column], is_unique, is_primary, kind });
                }
            }
        }
        Ok(indexes)
    }

    /// Its foreign keys, one for each column.
    pub async fn foreign_keys(&self) -> Result<Vec<ForeignKey>> {
        let read = |row: &mut Fields| ForeignKey {
            name: row.text(),
            column: row.text(),
            referenced_table: row.text(),
            referenced_column: row.text(),
            referenced_schema: row.optional(),
            on_delete: row.text(),
            on_update: row.text(),
        };
        Ok(self.ask(Topic::ForeignKeys(&self.name)).await?.iter_mut().map(read).collect())
    }

    /// The statements that create it and its indexes.
    pub async fn ddl(&self) -> Result<String> {
        let statements = self.ask(Topic::Ddl(&self.name)).await?.into_iter().filter_map(|mut row| row.0.nth(1)?);
        Ok(statements.map(|statement| format!("{};", statement.trim_end_matches(';'))).collect::<Vec<_>>().join("\n"))
    }

    /// About how many rows it has, if the engine can say.
    pub async fn row_count(&self) -> Option<u64> {
        self.ask(Topic::RowCount(&self.name)).await.ok()?.pop()?.number()
    }

    async fn ask(&self, topic: Topic<'_>) -> Result<Vec<Fields>> {
        self.reader.ask(&self.place, topic).await
    }
}

/// One row, read from left to right.
#[derive(Default)]
struct Fields(std::vec::IntoIter<Option<String>>);

impl Fields {
    fn optional(&mut self) -> Option<String> {
        self.0.next()?
    }

    fn text(&mut self) -> String {
        self.optional().unwrap_or_default()
    }

    fn flag(&mut self) -> bool {
        matches!(self.text().as_str(), "1" | "true")
    }

    fn number(&mut self) -> Option<u64> {
        self.text().parse().ok()
    }
}
