//! The tool that exports a query or whole tables.

use std::io::Write;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::prelude::*;

use crate::access::Caller;
use crate::app::{App, Visit};
use crate::engine::{Fault, Job, Mode, Place};
use crate::error::Error;
use crate::export::{Encoder, ExportFile, Format};
use crate::kept_session::KeptSession;
use crate::log::query_activity;
use crate::sql::{Class, Statement, without_passwords};
use crate::threads::blocking;

const STATEMENT_SECONDS: u32 = 60;

/// One source inline has the fields of an export, several have `exports`, and a file has `path` and `rows_exported`.
#[derive(Default, Serialize, JsonSchema, Contract)]
struct ExportResult {
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<Format>,
    #[serde(skip_serializing_if = "Option::is_none")]
    row_count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exports: Option<Vec<Export>>,
    /// The absolute path of the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows_exported: Option<u64>,
    /// Whether any rows were left out, by `max_rows` or by the size limit of an inline result.
    is_truncated: bool,
}

#[derive(Serialize, JsonSchema, Contract)]
struct Export {
    /// The table's name, or `query`.
    label: String,
    format: Format,
    row_count: u32,
    data: String,
    is_truncated: bool,
}

/// Exports the rows of a query or of whole tables as CSV, JSON or INSERT statements, inline or to a new file.
#[tool(title = "Export Data", destructive = false, open_world, scope = "tools:read")]
#[expect(clippy::too_many_arguments, reason = "these are the tool's parameters")]
async fn export_data(
    app: State<App>,
    context: Context,
    /// An id from list_connections.
    connection_id: String,
    format: Format,
    /// One statement that only reads. Give this or `tables`.
    query: Option<String>,
    /// Names from list_tables, or `schema.table`.
    tables: Option<Vec<String>>,
    /// A new file in the export folder (Downloads by default), such as `orders.csv`. Without it, data comes inline.
    output_path: Option<String>,
    /// The most rows from each source.
    #[arg(default = 50_000, range(min = 1, max = 100_000))]
    max_rows: u32,
) -> Result<ExportResult, Error> {
    let visit = app.visit(&context, &connection_id, Place::default()).await?;
    let mut kept = None;
    let sources = match (query.filter(|query| !query.trim().is_empty()), tables.unwrap_or_default()) {
        (Some(query), _) => {
            kept = KeptSession::of(&context, visit.connection.id, None).await?;
            vec![Source::query(&visit, &query)?]
        }
        (None, tables) if tables.is_empty() => {
            return Err(Error::invalid("Either 'query' or 'tables' must be provided"));
        }
        (None, tables) => {
            let mut sources = Vec::new();
            for table in tables {
                sources.push(Source::table(&visit, table, format).await?);
            }
            sources
        }
    };
    for source in &sources {
        app.access
            .permit(&Caller::of(&context), &visit.connection, &source.sql, KeptSession::least_class(kept.as_ref()))
            .await?;
    }

    let timeout = app.options.timeout_or(STATEMENT_SECONDS);
    let mut exporter = Exporter { context, visit, kept, format, max_rows, timeout };
    match output_path.filter(|path| !path.is_empty()) {
        Some(path) => {
            let folder = app.options.export_folder.clone();
            exporter.in_file(sources, blocking(move || ExportFile::create(&folder, &path)).await?).await
        }
        None => exporter.inline(sources, app.options.max_result_bytes).await,
    }
}

/// A query to export, and the table that its INSERT statements name.
struct Source {
    label: String,
    sql: String,
    table: String,
    has_identity: bool,
}

impl Source {
    fn query(visit: &Visit, sql: &str) -> Result<Self, Error> {
        let dialect = visit.pool.dialect();
        let statement = Statement::parse(sql, dialect)?;
        if statement.class() != Class::Read {
            return Err(Error::forbidden("export_data runs only statements that read"));
        }
        Ok(Self {
            label: "query".into(),
            sql: statement.text().into(),
            table: dialect.name("query"),
            has_identity: false,
        })
    }

    async fn table(visit: &Visit, name: String, format: Format) -> Result<Self, Error> {
        let table = visit.reader.find_table(&visit.place, &name).await?;
        let mut columns = table.columns().await?;
        // An INSERT may not give a value to a computed column.
        columns.retain(|column| format != Format::Sql || !column.is_computed());
        let names: Vec<_> = columns.iter().map(|column| visit.pool.dialect().name(&column.name)).collect();
        Ok(Self {
            label: name,
            sql: format!("SELECT {} FROM {}", names.join(", "), table.quoted()),
            table: table.quoted(),
            has_identity: columns.iter().any(|column| column.extra.as_deref() == Some("GENERATED ALWAYS AS IDENTITY")),
        })
    }
}

struct Exporter {
    context: Context,
    visit: Visit,
    kept: Option<KeptSession>,
    format: Format,
    max_rows: u32,
    timeout: Duration,
}

impl Exporter {
    async fn in_file(&mut self, sources: Vec<Source>, mut file: ExportFile) -> Result<ExportResult, Error> {
        let (mut rows_exported, mut is_truncated) = (0, false);
        for (at, source) in sources.iter().enumerate() {
            if at > 0 {
                file.write_all(b"\n\n").map_err(Fault::Output)?;
            }
            let (written, row_count, was_cut) = self.write(source, file, usize::MAX).await?;
            (file, rows_exported, is_truncated) =
                (written, rows_exported + u64::from(row_count), is_truncated || was_cut);
        }
        let path = blocking(move || file.commit()).await?.display().to_string();
        Ok(ExportResult {
            path: Some(path),
            rows_exported: Some(rows_exported),
            is_truncated,
            ..ExportResult::default()
        })
    }

    async fn inline(&mut self, sources: Vec<Source>, mut room: usize) -> Result<ExportResult, Error> {
        let mut exports = Vec::new();
        for source in sources {
            let (bytes, row_count, is_truncated) = self.write(&source, Vec::new(), room).await?;
            room = room.saturating_sub(bytes.len());
            let data = String::from_utf8(bytes).expect("the encoder writes only text");
            exports.push(Export { label: source.label, format: self.format, row_count, data, is_truncated });
        }
        let is_truncated = exports.iter().any(|export| export.is_truncated);
        Ok(match <[Export; 1]>::try_from(exports) {
            Ok([Export { label, format, row_count, data, .. }]) => ExportResult {
                label: Some(label),
                format: Some(format),
                row_count: Some(row_count),
                data: Some(data),
                is_truncated,
                ..ExportResult::default()
            },
            Err(exports) => ExportResult { exports: Some(exports), is_truncated, ..ExportResult::default() },
        })
    }

    /// Writes one source, and returns the writer, the number of rows and whether there were more.
    async fn write<W: Write + Send + 'static>(
        &mut self,
        source: &Source,
        out: W,
        room: usize,
    ) -> Result<(W, u32, bool), Error> {
        let Self { context, visit, kept, format, max_rows, timeout } = self;
        let (sql, place, dialect) = (source.sql.clone(), visit.place.clone(), visit.pool.dialect());
        let job = Job { sql, mode: Mode::ReadOnly, place, max_rows: *max_rows, timeout: *timeout };
        let encoder = Encoder::new(out, *format, dialect, &source.table, room).overriding_identity(source.has_identity);
        let outcome = match kept {
            Some(kept) => kept.run(visit, job, None, encoder).await,
            None => visit.reader.run(job, encoder).await,
        };
        context.record(query_activity(visit.connection.id, &without_passwords(&source.sql, dialect), outcome.is_ok()));
        let outcome = outcome?;
        Ok((outcome.sink.finish().map_err(Fault::Output)?, outcome.row_count, outcome.cut.is_some()))
    }
}
