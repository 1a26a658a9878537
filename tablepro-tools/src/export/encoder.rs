//! The three export formats. Each keeps NULL, empty text, bytes and same-named columns apart.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Write};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::prelude::*;

use crate::engine::{Cell, Sink};
use crate::sql::Dialect;

/// The format of an export.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// A header line, then a line for each row.
    Csv,
    /// An array with an object for each row.
    Json,
    /// An INSERT statement for each row.
    Sql,
}

/// Writes one result to `W`.
pub struct Encoder<W> {
    out: W,
    format: Format,
    dialect: Dialect,
    /// What stands before each row of SQL.
    insert: String,
    overrides_identity: bool,
    /// Each JSON key with its colon, and its column, sorted by name.
    keys: Vec<(String, usize)>,
    room: usize,
    has_rows: bool,
    /// The row being written, kept for its allocation.
    line: String,
}

impl<W: Write> Encoder<W> {
    /// Starts an export of at most `room` bytes of rows. `table` is the quoted name that SQL inserts into.
    pub fn new(out: W, format: Format, dialect: Dialect, table: &str, room: usize) -> Self {
        let insert = format!("INSERT INTO {table}");
        Self {
            out,
            format,
            dialect,
            insert,
            overrides_identity: false,
            keys: Vec::new(),
            room,
            has_rows: false,
            line: String::new(),
        }
    }

    /// Lets the SQL give values to PostgreSQL's `GENERATED ALWAYS AS IDENTITY` columns.
    pub fn overriding_identity(self, overrides_identity: bool) -> Self {
        Self { overrides_identity, ..self }
    }

    /// Ends the export.
    pub fn finish(mut self) -> io::Result<W> {
        match self.format {
            Format::Json => self.out.write_all(b"]")?,
            // A last row of one NULL is an empty line, which readers see only if it is ended.
            Format::Csv if self.line == "\n" => self.out.write_all(b"\n")?,
            Format::Csv | Format::Sql => {}
        }
        Ok(self.out)
    }

    fn encode(&self, cells: &[Cell<'_>], line: &mut String) -> io::Result<()> {
        match self.format {
            Format::Csv => {
                line.push('\n');
                join(line, ",", cells.iter().map(csv_field));
            }
            Format::Json => {
                line.push_str(if self.has_rows { ",{" } else { "{" });
                for (at, (key, column)) in self.keys.iter().enumerate() {
                    line.extend([if at == 0 { "" } else { "," }, key, &serde_json::to_string(&cells[*column].text())?]);
                }
                line.push('}');
            }
            Format::Sql => {
                line.extend([if self.has_rows { "\n" } else { "" }, &self.insert]);
                join(line, ", ", cells.iter().map(|cell| literal(cell, self.dialect)));
                line.push_str(");");
            }
        }
        Ok(())
    }
}

impl<W: Write + Send + 'static> Sink for Encoder<W> {
    fn columns(&mut self, names: Vec<String>) -> io::Result<()> {
        let names = distinct(&names, self.format == Format::Sql && self.dialect != Dialect::Postgres);
        let mut header = String::new();
        match self.format {
            Format::Csv => join(&mut header, ",", names.iter().map(|name| csv_quoted(inert(name.into())))),
            Format::Json => {
                let mut sorted: Vec<_> = names.iter().zip(0..).collect();
                sorted.sort();
                self.keys = sorted.iter().map(|(name, at)| (format!("{}:", serde_json::json!(name)), *at)).collect();
                header.push('[');
            }
            Format::Sql => {
                self.insert.push_str(" (");
                join(&mut self.insert, ", ", names.iter().map(|name| self.dialect.name(name)));
                self.insert.push_str(if self.overrides_identity {
                    ") OVERRIDING SYSTEM VALUE VALUES ("
                } else {
                    ") VALUES ("
                });
            }
        }
        self.out.write_all(header.as_bytes())
    }

    fn row(&mut self, cells: &[Cell<'_>]) -> io::Result<bool> {
        let mut line = std::mem::take(&mut self.line);
        line.clear();
        self.encode(cells, &mut line)?;
        let Some(room) = self.room.checked_sub(line.len()) else { return Ok(false) };
        self.out.write_all(line.as_bytes())?;
        (self.room, self.has_rows, self.line) = (room, true, line);
        Ok(true)
    }
}

fn join(line: &mut String, separator: &str, parts: impl Iterator<Item = impl AsRef<str>>) {
    for (at, part) in parts.enumerate() {
        line.extend([if at == 0 { "" } else { separator }, part.as_ref()]);
    }
}

/// Renames the second `id` to `id_2`, or to the first such name that no other column has.
fn distinct(names: &[String], ignores_case: bool) -> Vec<String> {
    let key = |name: &str| if ignores_case { name.to_lowercase() } else { name.to_owned() };
    let mut taken: HashSet<String> = names.iter().map(|name| key(name)).collect();
    let mut seen = HashSet::new();
    let rename = |name: &String| {
        if seen.insert(key(name)) {
            return name.clone();
        }
        (2..).map(|number| format!("{name}_{number}")).find(|free| taken.insert(key(free))).unwrap_or_default()
    };
    names.iter().map(rename).collect()
}

fn literal(cell: &Cell<'_>, dialect: Dialect) -> String {
    match cell {
        Cell::Null => "NULL".into(),
        Cell::Text(text) | Cell::Scalar(text) => dialect.text(text),
        Cell::Integer(integer) => format!("'{integer}'"),
        Cell::Binary(bytes) => dialect.bytes(bytes),
        Cell::Typed { literal, .. } => literal.clone(),
    }
}

fn csv_field<'a>(cell: &'a Cell<'_>) -> Cow<'a, str> {
    cell.text().map_or("".into(), |text| csv_quoted(if matches!(cell, Cell::Text(_)) { inert(text) } else { text }))
}

fn csv_quoted(text: Cow<'_, str>) -> Cow<'_, str> {
    // Alone on a line, `\.` ends the data for PostgreSQL's COPY.
    if text.is_empty() || text.contains([',', '"', '\n', '\r']) || text == "\\." {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text
    }
}

/// Puts an apostrophe before text that a spreadsheet would run. Text that already looks so guarded gets one more, so
/// that the change can be undone.
fn inert(text: Cow<'_, str>) -> Cow<'_, str> {
    let bare = text.trim_start_matches('\'');
    let is_number = bare.ends_with(|last: char| last.is_ascii_digit()) && bare.parse::<f64>().is_ok();
    let runs = bare.starts_with(['\t', '\r']) || bare.trim_start().starts_with(['=', '+', '-', '@']);
    if runs && !is_number { format!("'{text}").into() } else { text }
}
