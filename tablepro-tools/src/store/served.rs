//! The connections that servers were given with `--connect`, without their passwords.
//!
//! They are kept so that the console and `open`, which are other processes, can show and open their tabs. No client
//! is ever served one from here.

use rusqlite::params;

use super::Store;
use crate::connection::{Address, Connection, ExternalAccess};
use crate::database::{from_json, to_json};
use crate::error::Result;

const MAX_SERVED: u32 = 50;

impl Store {
    /// Notes that these connections are being served. The least recent of too many is forgotten.
    pub async fn note_served(&self, connections: Vec<Connection>) -> Result<()> {
        const PRUNE: &str =
            "DELETE FROM served WHERE rowid IN (SELECT rowid FROM served ORDER BY rowid DESC LIMIT -1 OFFSET ?)";
        let noted = self.0.with(move |db| {
            for Connection { id, target, settings, .. } in connections {
                let writable = settings.external_access == ExternalAccess::ReadWrite;
                db.execute("REPLACE INTO served VALUES (?, ?, ?)", params![id, to_json(&target)?, writable])?;
            }
            db.execute(PRUNE, [MAX_SERVED]).map(drop)
        });
        noted.await
    }

    /// The connections that were served, the most recent first.
    pub async fn served(&self) -> Result<Vec<Connection>> {
        const LIST: &str = "SELECT target, writable FROM served ORDER BY rowid DESC";
        let read = |row: &rusqlite::Row| {
            Ok(Connection::from_address(Address { target: from_json(row, 0)?, password: None }, row.get(1)?))
        };
        self.0.read(move |db| db.prepare_cached(LIST)?.query_map([], read)?.collect()).await
    }
}
