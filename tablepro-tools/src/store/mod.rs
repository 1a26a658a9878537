//! What outlives a run: saved connections, tabs and query history, in `state.db`.
//!
//! The store answers whatever it is asked. Deciding which connections a caller may see is the job of `access`.

mod connections;
mod history;
mod served;
mod tabs;

pub(crate) use history::{HistoryEntry, HistoryFilter};
pub(crate) use tabs::{Tab, TabContent};

use crate::database::Database;
use crate::home::Home;

const MIGRATIONS: &[&str] = &[include_str!("format-1.sql")];

/// The server's stored state. Clones share one open file.
#[derive(Clone)]
pub(crate) struct Store(Database);

impl Store {
    /// The store in `home`. Nothing is opened until it is used.
    pub fn new(home: &Home) -> Self {
        Self(Database::new(home, "state.db", MIGRATIONS))
    }
}
