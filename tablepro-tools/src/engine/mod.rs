//! Runs statements on real databases. Each engine is one module behind the `Engine` trait.
//!
//! A read runs in a session that the engine itself holds read-only. A write gets a session of its own, opened for it
//! and closed after it, so it never meets a stale connection, is never retried, and leaves no state for the next
//! caller. A client may keep one for itself, for a transaction or a setting. `pool` owns the sessions and the clock,
//! `fetch` the rows, and `catalog` the questions about structure.

mod catalog;
mod fetch;
mod grid;
mod mysql;
mod pool;
mod pools;
mod postgres;
mod reader;
mod sqlite;
mod structure;

pub use fetch::{Cell, Cut, Outcome, Sink};
pub use grid::Grid;
pub(crate) use grid::Rows;
pub use pool::Pool;
pub(crate) use pool::{Activity, Login};
pub use pools::Pools;
pub(crate) use reader::Reader;
pub(crate) use structure::{Column, ForeignKey, Index, TableSummary};

use std::time::Duration;

use async_trait::async_trait;
use futures_util::future::BoxFuture;

use crate::connection::{Secret, Target};
use crate::error::Error;
use crate::sql::Dialect;
use catalog::Topic;
use fetch::{Fetch, decode};

/// How long after a job's own deadline the server stops it unasked, in case this process is gone by then.
const SERVER_SIDE_MARGIN: Duration = Duration::from_secs(2);

/// Where a statement runs. `None` is wherever the connection starts.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Place {
    /// The database.
    pub database: Option<String>,
    /// The schema.
    pub schema: Option<String>,
}

/// Whether the engine lets a statement change anything.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// It does not.
    ReadOnly,
    /// It does, and commits.
    ReadWrite,
    /// It does, in a session that one client keeps, where the statements themselves say when to commit.
    Kept {
        /// Whether this statement is more than a read.
        writes: bool,
    },
}

impl Mode {
    fn writes(self) -> bool {
        matches!(self, Self::ReadWrite | Self::Kept { writes: true })
    }

    fn is_kept(self) -> bool {
        matches!(self, Self::Kept { .. })
    }
}

/// One statement to run, with its limits.
#[derive(Debug, Clone)]
pub struct Job {
    /// A single statement, either classified or written by this crate.
    pub sql: String,
    /// Whether it may write.
    pub mode: Mode,
    /// Where it runs.
    pub place: Place,
    /// The most rows to fetch.
    pub max_rows: u32,
    /// When to stop it.
    pub timeout: Duration,
}

/// Why a job failed.
#[derive(Debug)]
pub enum Fault {
    /// The engine refused the statement.
    Rejected(String),
    /// The engine's read-only mode refused the statement, which therefore changed nothing.
    WouldWrite(String),
    /// No session could be opened.
    Unreachable(String),
    /// The session broke.
    Lost(String),
    /// The job was stopped after this long.
    Timeout(Duration),
    /// The rows could not be written out.
    Output(std::io::Error),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Rejected(message) => Self::QueryFailed(message),
            Fault::WouldWrite(message) => Self::Forbidden(format!("This statement is not a read: {message}")),
            Fault::Unreachable(message) => Self::ConnectionFailed(message),
            Fault::Lost(cause) => Self::QueryFailed(format!(
                "The connection was lost ({cause}). The statement was not retried, so check whether a write took \
                 effect. The next call reconnects."
            )),
            Fault::Timeout(limit) => Self::Timeout(limit.as_secs()),
            Fault::Output(error) => Self::Storage(format!("cannot write the rows: {error}")),
        }
    }
}

/// A database product.
#[async_trait]
trait Engine: Sync {
    /// Puts a place into this engine's terms, or says why it has no such place.
    fn locate(&self, target: &Target, place: Place) -> Result<Place, Error>;

    /// Logs in to `target.database`.
    async fn open(&self, target: &Target, password: Option<&Secret>, mode: Mode) -> Result<Box<dyn Session>, Fault>;

    /// The query that answers a question about structure, or `None` where the engine has no such thing.
    fn catalog_query(&self, topic: Topic<'_>) -> Option<String>;
}

/// One login, used by one job at a time.
#[async_trait]
trait Session: Send {
    /// Applies the job's place and limits. The statement is not sent yet, so a failure here is safe to retry.
    async fn prime(&mut self, job: &Job) -> Result<(), Fault>;

    /// Runs the statement, handing its rows to `fetch`.
    async fn run(&mut self, job: &Job, fetch: Fetch) -> Result<Fetch, Fault>;

    /// Whether the last job left a transaction open. `None` if that follows from the statement itself.
    async fn in_transaction(&mut self) -> Option<bool>;

    /// A way to stop, from outside, whatever this session is running.
    fn stopper(&self) -> Stopper;

    /// Whether a read leaves the session with its caller, for the rest of one call, instead of with the pool.
    fn stays_with_caller(&self) -> bool {
        false
    }

    /// Undoes what a read left behind, and says whether the session can serve another caller.
    async fn recycle(&mut self) -> bool;
}

type Stopper = Box<dyn Fn() -> BoxFuture<'static, ()> + Send + Sync>;

fn engine_for(dialect: Dialect) -> &'static dyn Engine {
    match dialect {
        Dialect::Sqlite => &sqlite::Sqlite,
        Dialect::Postgres => &postgres::Postgres,
        Dialect::MySql => &mysql::MySql,
    }
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
fn crypto_provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// The innermost cause, which is the one that says what happened.
fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
