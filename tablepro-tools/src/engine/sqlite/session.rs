//! One opening of an SQLite file, for one call or for a client that keeps it.
//!
//! The pool keeps none: a file that was replaced is seen at once, and none is held open while the server is idle.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{Connection, InterruptHandle, OpenFlags, ffi};

use super::value::{cell, untyped_columns};
use crate::engine::{Fault, Fetch, Job, Mode, Session, Stopper};
use crate::sql::{Class, classify_pragma};

/// How long to wait for another process's lock.
const BUSY_TIME: Duration = Duration::from_secs(5);

const UNFINISHED_WRITE: &str = "A program was killed while it wrote to this file, and a read cannot roll that back. The \
                                next write does, as does any query in the sqlite3 shell.";

pub(super) struct SqliteSession {
    connection: Option<Connection>,
    interrupt: Arc<InterruptHandle>,
}

impl SqliteSession {
    pub fn open(path: &str, mode: Mode) -> rusqlite::Result<Self> {
        let read_only = mode == Mode::ReadOnly;
        let access = if read_only { OpenFlags::SQLITE_OPEN_READ_ONLY } else { OpenFlags::SQLITE_OPEN_READ_WRITE };
        let mut connection = Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        connection.busy_timeout(BUSY_TIME)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
        connection.pragma_update(None, "query_only", read_only)?;
        super::math::register(&connection)?;
        connection.authorizer(Some(move |context: AuthContext<'_>| authorize(context.action, mode)))?;
        Ok(Self { interrupt: Arc::new(connection.get_interrupt_handle()), connection: Some(connection) })
    }
}

/// Denies what even a read-only file allows: reaching other files, and changing settings.
fn authorize(action: AuthAction<'_>, mode: Mode) -> Authorization {
    let allowed = match action {
        // A plain VACUUM attaches a nameless temporary file.
        AuthAction::Attach { filename } => filename.is_empty() && mode != Mode::ReadOnly,
        AuthAction::Unknown { code, .. } => code != ffi::SQLITE_ATTACH,
        AuthAction::Pragma { pragma_name, pragma_value } => classify_pragma(pragma_name, pragma_value.is_some())
            .is_ok_and(|class| class == Class::Read || mode != Mode::ReadOnly),
        _ => true,
    };
    if allowed { Authorization::Allow } else { Authorization::Deny }
}

#[async_trait]
impl Session for SqliteSession {
    async fn prime(&mut self, _: &Job) -> Result<(), Fault> {
        Ok(())
    }

    async fn run(&mut self, job: &Job, mut fetch: Fetch) -> Result<Fetch, Fault> {
        let connection = self.connection.take().expect("a session runs one job at a time, and none after a write");
        let job = job.clone();
        let running = crate::threads::blocking(move || {
            let result = execute(&connection, &job, &mut fetch).map(|()| fetch);
            // Closing after a write may copy the whole journal, so it is done on this thread.
            (result, (job.mode != Mode::ReadWrite).then_some(connection))
        });
        let result;
        (result, self.connection) = running.await;
        result
    }

    async fn in_transaction(&mut self) -> Option<bool> {
        self.connection.as_ref().map(|connection| !connection.is_autocommit())
    }

    fn stopper(&self) -> Stopper {
        let interrupt = self.interrupt.clone();
        Box::new(move || {
            interrupt.interrupt();
            Box::pin(async {})
        })
    }

    fn stays_with_caller(&self) -> bool {
        true
    }

    async fn recycle(&mut self) -> bool {
        false
    }
}

/// The statement runs on a thread that nothing else would stop.
impl Drop for SqliteSession {
    fn drop(&mut self) {
        self.interrupt.interrupt();
    }
}

fn execute(connection: &Connection, job: &Job, fetch: &mut Fetch) -> Result<(), Fault> {
    let fault = |error| fault(error, job.mode);
    let mut statement = connection.prepare(&job.sql).map_err(fault)?;
    let changes_before = connection.total_changes();
    let untyped = untyped_columns(&statement);
    fetch.columns(statement.column_names())?;

    let mut rows = statement.query([]).map_err(fault)?;
    while let Some(row) = rows.next().map_err(fault)? {
        let columns = untyped.iter().enumerate();
        let cells: Vec<_> = columns.map(|(at, untyped)| cell(row.get_ref_unwrap(at), *untyped)).collect();
        if !fetch.row(&cells)? && !job.mode.writes() {
            break;
        }
    }
    // The count is that of the session's last write, which may be an earlier statement.
    if connection.total_changes() != changes_before {
        fetch.rows_affected = connection.changes();
    }
    Ok(())
}

fn fault(error: rusqlite::Error, mode: Mode) -> Fault {
    match error {
        rusqlite::Error::SqliteFailure(failure, _)
            if failure.extended_code.get() == ffi::SQLITE_READONLY && mode == Mode::ReadOnly =>
        {
            Fault::WouldWrite(error.to_string())
        }
        rusqlite::Error::SqliteFailure(failure, _) if failure.extended_code.get() == ffi::SQLITE_READONLY_ROLLBACK => {
            Fault::Rejected(UNFINISHED_WRITE.into())
        }
        // Its own text repeats the whole statement.
        rusqlite::Error::SqlInputError { msg, .. } => Fault::Rejected(msg),
        _ => Fault::Rejected(error.to_string()),
    }
}
