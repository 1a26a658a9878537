//! One opening of an SQLite file, for one statement.
//!
//! Opening is cheap, so nothing is kept between statements: a file that was replaced is seen at once, and none is held
//! open while the server is idle.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, InterruptHandle, OpenFlags, Statement, ffi};

use crate::engine::{Cell, Fault, Fetch, Job, Mode, Session, Stopper, decode};
use crate::sql::{Class, classify_pragma};

/// How long to wait for another process's lock.
const BUSY_TIME: Duration = Duration::from_secs(5);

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
        AuthAction::Attach { filename } => filename.is_empty() && mode == Mode::ReadWrite,
        AuthAction::Unknown { code, .. } => code != ffi::SQLITE_ATTACH,
        AuthAction::Pragma { pragma_name, pragma_value } => classify_pragma(pragma_name, pragma_value.is_some())
            .is_ok_and(|class| class == Class::Read || mode == Mode::ReadWrite),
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
        let connection = self.connection.take().expect("an SQLite session is never recycled");
        let job = job.clone();
        crate::threads::blocking(move || execute(&connection, &job, &mut fetch).map(|()| fetch)).await
    }

    fn stopper(&self) -> Stopper {
        let interrupt = self.interrupt.clone();
        Box::new(move || {
            interrupt.interrupt();
            Box::pin(async {})
        })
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
    let mut real_to_text = connection.prepare("SELECT CAST(? AS TEXT)").map_err(fault)?;
    let untyped = untyped_columns(&statement);
    fetch.columns(statement.column_names())?;

    let mut rows = statement.query([]).map_err(fault)?;
    while let Some(row) = rows.next().map_err(fault)? {
        let mut cells = Vec::with_capacity(untyped.len());
        for (column, untyped) in untyped.iter().enumerate() {
            cells.push(cell(row.get_ref_unwrap(column), *untyped, &mut real_to_text).map_err(fault)?);
        }
        if !fetch.row(&cells)? && job.mode == Mode::ReadOnly {
            break;
        }
    }
    fetch.rows_affected = connection.changes();
    Ok(())
}

/// Marks the table columns without affinity, which would keep a quoted number as text.
fn untyped_columns(statement: &Statement<'_>) -> Vec<bool> {
    let declared = statement.columns().zip(statement.columns_with_metadata());
    let untyped =
        |name: &str| name.is_empty() || name.eq_ignore_ascii_case("any") || name.to_ascii_lowercase().contains("blob");
    declared.map(|(column, origin)| origin.table_name().is_some() && column.decl_type().is_none_or(untyped)).collect()
}

fn cell<'a>(value: ValueRef<'a>, untyped: bool, real_to_text: &mut Statement<'_>) -> rusqlite::Result<Cell<'a>> {
    let text: String = match value {
        ValueRef::Null => return Ok(Cell::Null),
        ValueRef::Text(bytes) => return Ok(Cell::Text(decode(bytes))),
        ValueRef::Blob(bytes) => return Ok(Cell::Binary(bytes)),
        ValueRef::Integer(integer) if !untyped => return Ok(Cell::Integer(integer)),
        ValueRef::Integer(integer) => integer.to_string(),
        ValueRef::Real(real) => real_to_text.query_row([real], |row| row.get(0))?,
    };
    Ok(if text.ends_with("Inf") {
        Cell::Typed { literal: text.replace("Inf", "9e999"), text }
    } else if untyped {
        Cell::Typed { literal: text.clone(), text }
    } else {
        Cell::Scalar(text.into())
    })
}

fn fault(error: rusqlite::Error, mode: Mode) -> Fault {
    match error {
        rusqlite::Error::SqliteFailure(failure, _)
            if failure.extended_code.get() == ffi::SQLITE_READONLY && mode == Mode::ReadOnly =>
        {
            Fault::WouldWrite(error.to_string())
        }
        // Its own text repeats the whole statement.
        rusqlite::Error::SqlInputError { msg, .. } => Fault::Rejected(msg),
        _ => Fault::Rejected(error.to_string()),
    }
}
