//! What outlives a run: saved connections, tabs and query history, in `state.db`.
//!
//! The store answers whatever it is asked. Deciding which connections a caller may see is the job of `access`.

mod connections;
mod database;
mod history;
mod served;
mod tabs;

pub use database::Database;
pub(crate) use database::private_file;
pub use history::{HistoryEntry, HistoryFilter};
pub use tabs::{Tab, TabContent};

use rusqlite::types::Type;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::home::Home;
use crate::id::Id;

const MIGRATIONS: &[&str] = &[include_str!("format-1.sql")];

/// The server's stored state. Clones share one open file.
#[derive(Clone)]
pub struct Store(Database);

impl Store {
    /// The store in `home`. Nothing is opened until it is used.
    pub fn new(home: &Home) -> Self {
        Self(Database::new(home, "state.db", MIGRATIONS))
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

pub(crate) fn from_json<T: DeserializeOwned>(row: &rusqlite::Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}

/// A list of ids as one parameter, for `IN (SELECT value FROM json_each(?))`.
fn id_list(ids: &[Id]) -> rusqlite::Result<String> {
    to_json(&ids.iter().map(Id::to_string).collect::<Vec<_>>())
}
