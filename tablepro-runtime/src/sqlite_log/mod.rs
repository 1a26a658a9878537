//! An activity log in an SQLite file, which several processes may share.
//!
//! `writer` stores each `batch` on a thread of its own, `query` reads them back, and `store` owns the file's layout.

mod batch;
mod query;
mod store;
mod writer;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rusqlite::Connection;

pub use self::query::{ActivityQuery, DeprecatedUse, StoredActivity};
use self::writer::Writer;
use crate::sync::lock;
use crate::{Activity, ActivitySink, Server};

/// An activity log in an SQLite file. Clones share one writer, and dropping the last waits for it.
#[derive(Clone)]
pub struct SqliteLog(Arc<Shared>);

struct Shared {
    path: PathBuf,
    writer: Writer,
    reader: Mutex<Connection>,
}

/// How much a [`SqliteLog`] keeps. Older entries go when it starts writing, and then as it grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retention {
    /// The age of the oldest entry: 90 days.
    pub age: Duration,
    /// The number of entries: a million.
    pub entries: u64,
}

/// Why a [`SqliteLog`] could not be opened or read.
#[derive(Debug)]
pub struct LogError {
    path: PathBuf,
    cause: Cause,
}

type Cause = Box<dyn std::error::Error + Send + Sync>;

impl Default for Retention {
    fn default() -> Self {
        Self { age: Duration::from_hours(90 * 24), entries: 1_000_000 }
    }
}

impl SqliteLog {
    /// Opens the log at `path` with the default [`Retention`]. A new file, and any new folder, is private to the user.
    ///
    /// # Errors
    /// If the file cannot be made, is not an activity log, or comes from a newer tablepro. It is then left as it was.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LogError> {
        Self::with_retention(path, Retention::default())
    }

    /// As [`SqliteLog::open`], keeping this much.
    ///
    /// # Errors
    /// As [`SqliteLog::open`].
    pub fn with_retention(path: impl AsRef<Path>, retention: Retention) -> Result<Self, LogError> {
        let path = path.as_ref();
        let open = || -> Result<Shared, Cause> {
            let writer = Writer::start(store::open(path)?, retention)?;
            Ok(Shared { path: path.to_owned(), writer, reader: Mutex::new(store::open(path)?) })
        };
        open().map(|shared| Self(Arc::new(shared))).map_err(|cause| LogError { path: path.to_owned(), cause })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0.path
    }

    /// The entries that match, newest first. It blocks, and sees whatever this process has recorded so far.
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn query(&self, query: &ActivityQuery) -> Result<Vec<StoredActivity>, LogError> {
        self.read(|connection| query::entries(connection, query))
    }

    /// How often each client has used each deprecated surface, by surface and then latest use. It blocks.
    ///
    /// The counts outlive the entries: one goes only when its last use is older than [`Retention::age`].
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn deprecated_uses(&self) -> Result<Vec<DeprecatedUse>, LogError> {
        self.read(query::deprecated_uses)
    }

    fn read<T>(&self, read: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, LogError> {
        self.flush();
        read(&lock(&self.0.reader)).map_err(|error| LogError { path: self.0.path.clone(), cause: error.into() })
    }
}

impl ActivitySink for SqliteLog {
    fn record(&self, activity: &Activity) {
        self.0.writer.record(activity);
    }

    fn flush(&self) {
        self.0.writer.flush();
    }
}

impl Server {
    /// Keeps activity in `log`, where the `activity` command and any `State<SqliteLog>` parameter find it.
    pub fn sqlite_log(self, log: SqliteLog) -> Self {
        self.state(log.clone()).activity_sink(log)
    }
}

impl fmt::Debug for SqliteLog {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("SqliteLog").field(&self.0.path).finish()
    }
}

impl fmt::Display for LogError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "cannot use the activity log {}: {}", self.path.display(), self.cause)
    }
}

impl std::error::Error for LogError {}
