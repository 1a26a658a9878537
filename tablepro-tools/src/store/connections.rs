//! Saved connections. They are read afresh for each call, so a change reaches a running server at once.

use rusqlite::params;

use super::Store;
use crate::connection::Connection;
use crate::database::{from_json, to_json};
use crate::error::{Error, Result};
use crate::id::Id;

impl Store {
    /// Saves a connection, unless another has its name.
    pub async fn add_connection(&self, connection: &Connection) -> Result<()> {
        let Connection { id, name, target, password, settings } = connection.clone();
        let added = self.0.with(move |db| {
            let values = params![id, name, to_json(&target)?, to_json(&password)?, to_json(&settings)?];
            db.execute("INSERT INTO connections VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", values)
        });
        match added.await? {
            0 => Err(Error::invalid(format!("a connection named `{}` is already saved", connection.name))),
            _ => Ok(()),
        }
    }

    /// Every saved connection, by name.
    pub async fn connections(&self) -> Result<Vec<Connection>> {
        let read = |row: &rusqlite::Row| {
            let (target, password, settings) = (from_json(row, 2)?, from_json(row, 3)?, from_json(row, 4)?);
            Ok(Connection { id: row.get(0)?, name: row.get(1)?, target, password, settings })
        };
        self.0
            .read(move |db| {
                db.prepare_cached("SELECT * FROM connections ORDER BY name")?.query_map([], read)?.collect()
            })
            .await
    }

    /// Removes a connection with its tabs and history.
    pub async fn remove_connection(&self, id: Id) -> Result<()> {
        let removed = self.0.with(move |db| {
            let transaction = db.transaction()?;
            transaction.execute("DELETE FROM connections WHERE id = ?", [id])?;
            transaction.execute("DELETE FROM tabs WHERE connection_id = ?", [id])?;
            transaction.execute("DELETE FROM history WHERE connection_id = ?", [id])?;
            transaction.commit()
        });
        removed.await
    }
}
