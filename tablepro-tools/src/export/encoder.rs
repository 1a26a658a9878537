//! The three export formats. Each keeps NULL, empty text, bytes and same-named columns apart.

use std::collections::HashSet;
use std::io::{self, Write};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::prelude::*;

use super::csv;
use crate::engine::{Cell, Sink};
use crate::sql::Dialect;

/// The format of an export.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    /// A header line, then a line for each row.
    Csv,
    /// An array with an object for each row.
    Json,
    /// An INSERT statement for each row.
    Sql,
}

/// Writes one result to `W`.
pub(crate) struct Encoder<W> {
    out: W,
    format: Format,
    dialect: Dialect,
    /// What stands before each row of SQL.
    insert: String,
    overrides_identity: bool,
    /// Each JSON key with its comma and colon, and its column, sorted by name.
    keys: Vec<(String, usize)>,
    room: usize,
    has_rows: bool,
    /// The last row and a part of it, kept for their allocations.
    line: Vec<u8>,
    value: String,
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
            line: Vec::new(),
            value: String::new(),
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
            Format::Csv if self.line == b"\n" => self.out.write_all(b"\n")?,
            Format::Csv | Format::Sql => {}
        }
        Ok(self.out)
    }

    /// Makes `line` the text of a row.
    fn encode(&mut self, cells: &[Cell<'_>]) -> io::Result<()> {
        let Self { line, value, .. } = self;
        line.clear();
        match self.format {
            Format::Csv => {
                for (at, cell) in cells.iter().enumerate() {
                    line.push(if at == 0 { b'\n' } else { b',' });
                    match cell {
                        Cell::Null => {}
                        Cell::Text(text) => line.extend(csv::field(csv::inert(text)).as_bytes()),
                        other => line.extend(csv::field(text_of(other, value).into()).as_bytes()),
                    }
                }
            }
            Format::Json => {
                line.extend(if self.has_rows { ",{" } else { "{" }.as_bytes());
                for (key, column) in &self.keys {
                    line.extend(key.as_bytes());
                    let cell = &cells[*column];
                    serde_json::to_writer(&mut *line, &(*cell != Cell::Null).then(|| text_of(cell, value)))?;
                }
                line.push(b'}');
            }
            Format::Sql => {
                value.clear();
                value.extend([if self.has_rows { "\n" } else { "" }, &self.insert]);
                for (at, cell) in cells.iter().enumerate() {
                    value.push_str(if at == 0 { "" } else { ", " });
                    write_literal(cell, self.dialect, value);
                }
                line.extend(value.as_bytes());
                line.extend(b");");
            }
        }
        Ok(())
    }
}

impl<W: Write + Send + 'static> Sink for Encoder<W> {
    fn columns(&mut self, names: Vec<String>) -> io::Result<()> {
        let names = distinct(&names, self.format == Format::Sql && self.dialect != Dialect::Postgres);
        let header = match self.format {
            Format::Csv => names.iter().map(|name| csv::field(csv::inert(name))).collect::<Vec<_>>().join(","),
            Format::Json => {
                let mut sorted: Vec<_> = names.iter().zip(0..).collect();
                sorted.sort_unstable();
                for (name, column) in sorted {
                    let comma = if self.keys.is_empty() { "" } else { "," };
                    self.keys.push((format!("{comma}{}:", serde_json::json!(name)), column));
                }
                "[".into()
            }
            Format::Sql => {
                let names = names.iter().map(|name| self.dialect.name(name)).collect::<Vec<_>>().join(", ");
                let overriding = if self.overrides_identity { " OVERRIDING SYSTEM VALUE" } else { "" };
                self.insert += &format!(" ({names}){overriding} VALUES (");
                String::new()
            }
        };
        self.out.write_all(header.as_bytes())
    }

    fn row(&mut self, cells: &[Cell<'_>]) -> io::Result<bool> {
        self.encode(cells)?;
        let Some(room) = self.room.checked_sub(self.line.len()) else { return Ok(false) };
        self.out.write_all(&self.line)?;
        (self.room, self.has_rows) = (room, true);
        Ok(true)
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

fn text_of<'a>(cell: &Cell<'_>, buffer: &'a mut String) -> &'a str {
    buffer.clear();
    cell.write_text(buffer);
    buffer
}

fn write_literal(cell: &Cell<'_>, dialect: Dialect, out: &mut String) {
    match cell {
        Cell::Null => out.push_str("NULL"),
        Cell::Text(text) | Cell::Scalar(text) => dialect.write_text(text, out),
        Cell::Integer(integer) => dialect.write_text(itoa::Buffer::new().format(*integer), out),
        Cell::Binary(bytes) => out.push_str(&dialect.bytes(bytes)),
        Cell::Typed { literal, .. } => out.push_str(literal),
    }
}
