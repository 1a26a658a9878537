//! An SQLite file of our own: private to the user, versioned, and safe to share between processes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rusqlite::TransactionBehavior;
use rusqlite::types::Type;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::home::{Home, private_file};
use crate::threads::{blocking, lock};

type AnyError = Box<dyn std::error::Error + Send + Sync>;

/// A file in the home folder, opened on first use. Clones share one connection.
#[derive(Clone)]
pub(crate) struct Database(Arc<Shared>);

struct Shared {
    home: Home,
    file_name: &'static str,
    path: PathBuf,
    migrations: &'static [&'static str],
    connection: Mutex<Option<rusqlite::Connection>>,
}

impl Database {
    /// Names the file. `migrations[n]` takes its format from version `n` to `n + 1`, so the list only ever grows.
    pub fn new(home: &Home, file_name: &'static str, migrations: &'static [&'static str]) -> Self {
        let path = home.path().join(file_name);
        Self(Arc::new(Shared { home: home.clone(), file_name, path, migrations, connection: Mutex::new(None) }))
    }

    /// Runs `work` off the async threads, creating the file if need be.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut rusqlite::Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let shared = self.0.clone();
        blocking(move || shared.run(work))
            .await
            .map_err(|error| Error::Storage(format!("cannot use {}: {error}", self.0.path.display())))
    }

    /// Like [`with`](Self::with) for work that finds nothing in an empty file, so a missing one is not created.
    pub async fn read<T: Default + Send + 'static>(
        &self,
        work: impl FnOnce(&mut rusqlite::Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        if self.0.path.exists() { self.with(work).await } else { Ok(T::default()) }
    }
}

impl Shared {
    fn run<T>(&self, work: impl FnOnce(&mut rusqlite::Connection) -> rusqlite::Result<T>) -> Result<T, AnyError> {
        let mut slot = lock(&self.connection);
        let connection = match &mut *slot {
            Some(connection) => connection,
            None => slot.insert(self.open()?),
        };
        Ok(work(connection)?)
    }

    fn open(&self) -> Result<rusqlite::Connection, AnyError> {
        // Two processes that switch a new file to WAL at once get SQLITE_BUSY with no wait, so they take turns.
        let _turn = self.home.take_turn(Path::new(self.file_name).with_extension("lock"))?;
        if !self.path.exists() {
            // SQLite would make it readable by all. Its journal files copy this one's permissions.
            private_file().open(&self.path)?;
        }
        let mut connection = rusqlite::Connection::open(&self.path)?;
        connection.busy_timeout(Duration::from_secs(10))?;
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;

        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let version: u32 = transaction.query_row("PRAGMA user_version", [], |row| row.get(0))?;
        let pending = self.migrations.get(version as usize..).ok_or_else(|| {
            format!("a newer tablepro-mcp wrote it (format {version}; this one reads up to {})", self.migrations.len())
        })?;
        for (migration, reached) in pending.iter().zip(version + 1..) {
            transaction.execute_batch(migration)?;
            transaction.pragma_update(None, "user_version", reached)?;
        }
        transaction.commit()?;
        Ok(connection)
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

pub(crate) fn from_json<T: DeserializeOwned>(row: &rusqlite::Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}
