//! The tabs of the console. They are stored whether or not it is open.

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::Store;
use crate::database::{from_json, to_json};
use crate::error::Result;
use crate::id::Id;

const MAX_TABS: u32 = 500;

/// An open tab.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Tab {
    /// The tab's own id.
    pub id: Id,
    /// The connection whose window holds it.
    pub connection: Id,
    /// What it shows.
    pub content: TabContent,
    /// Whether it is the one last opened or focused.
    pub is_active: bool,
}

/// What a tab shows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum TabContent {
    /// The rows of a table.
    Table {
        /// The table's name.
        table: String,
        /// Its database, unless that is the connection's own.
        database: Option<String>,
        /// Its schema, unless that is the default one.
        schema: Option<String>,
    },
    /// SQL that waits for a person to run it.
    Query {
        /// The text, which may be empty.
        sql: String,
    },
}

impl Tab {
    /// The window that holds the tab. Each connection has one.
    pub fn window(&self) -> Id {
        Id::derived_from(&format!("window:{}", self.connection))
    }

    /// The tab's label.
    pub fn title(&self) -> &str {
        match &self.content {
            TabContent::Table { table, .. } => table,
            TabContent::Query { .. } => "Query",
        }
    }
}

impl Store {
    /// Makes the tab with this content the active one, opening it if need be. The least recent of too many is closed.
    pub async fn open_tab(&self, connection: Id, content: TabContent) -> Result<Tab> {
        const OPEN: &str = "INSERT INTO tabs VALUES (?, ?, ?, (SELECT coalesce(max(focus), 0) + 1 FROM tabs))
            ON CONFLICT (connection_id, content) DO UPDATE SET focus = excluded.focus RETURNING id";
        const PRUNE: &str = "DELETE FROM tabs WHERE id IN (SELECT id FROM tabs ORDER BY focus DESC LIMIT -1 OFFSET ?)";
        let opened = self.0.with(move |db| {
            let id = db.query_one(OPEN, params![Id::random(), connection, to_json(&content)?], |row| row.get(0))?;
            db.execute(PRUNE, [MAX_TABS])?;
            Ok(Tab { id, connection, content, is_active: true })
        });
        opened.await
    }

    /// Closes a tab, if it is open.
    pub async fn close_tab(&self, id: Id) -> Result<()> {
        self.0.with(move |db| db.execute("DELETE FROM tabs WHERE id = ?", [id]).map(drop)).await
    }

    /// The tabs of these connections, most recently focused first.
    pub async fn tabs(&self, connections: Vec<Id>) -> Result<Vec<Tab>> {
        const LIST: &str = "SELECT id, connection_id, content, focus = (SELECT max(focus) FROM tabs) FROM tabs
            WHERE connection_id IN (SELECT value FROM json_each(?)) ORDER BY focus DESC";
        let read = |row: &rusqlite::Row| {
            Ok(Tab { id: row.get(0)?, connection: row.get(1)?, content: from_json(row, 2)?, is_active: row.get(3)? })
        };
        self.0.read(move |db| db.prepare_cached(LIST)?.query_map([to_json(&connections)?], read)?.collect()).await
    }
}
