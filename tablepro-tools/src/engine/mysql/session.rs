//! One MySQL login. A read runs with the session set `READ ONLY`, and the session is reset after it.

use std::fmt::Write;

use async_trait::async_trait;
use mysql_async::consts::StatusFlags;
use mysql_async::prelude::Queryable;
use mysql_async::{Conn, OptsBuilder};

use super::value::cell;
use crate::engine::{Fault, Fetch, Job, Mode, SERVER_SIDE_MARGIN, Session, Stopper, root_cause};
use crate::sql::Dialect;
use crate::sql::inspect::{has_backslash_in_double_quotes, has_word, starts_with};

const SERVER_SHUTDOWN: u16 = 1053;
const CANNOT_BE_PREPARED: u16 = 1295;
const READ_ONLY_TRANSACTION: u16 = 1792;
const CONNECTION_KILLED: u16 = 1927;
const IDLE_TOO_LONG: u16 = 4031;

/// The server would read statements differently from the classifier under these.
const UNSUPPORTED_MODES: [&str; 3] = ["NO_BACKSLASH_ESCAPES", "MSSQL", "ORACLE"];

pub(super) struct MySqlSession {
    connection: Conn,
    sql_mode: String,
    is_mariadb: bool,
}

impl MySqlSession {
    pub async fn new(mut connection: Conn) -> Result<Self, Fault> {
        let found = connection.query_first("SELECT @@sql_mode, version()").await;
        let (modes, version): (String, String) =
            found.map_err(|error| fault(error, Mode::ReadWrite))?.unwrap_or_default();
        let modes: Vec<_> = modes.split(',').filter(|mode| !UNSUPPORTED_MODES.contains(mode)).collect();
        Ok(Self { connection, sql_mode: modes.join(","), is_mariadb: version.contains("MariaDB") })
    }

    /// The driver always lets a query hold several statements. Preparing it makes the server confirm that it has one.
    async fn confirm_single(&mut self, sql: &str) -> mysql_async::Result<()> {
        // Not the driver's `prep`, which would take a `:label` for a parameter. Left prepared in a kept session, it could
        // be run again without its approval.
        let check = format!("PREPARE single FROM {}; DEALLOCATE PREPARE single", Dialect::MySql.text(sql));
        match self.connection.query_drop(check).await {
            Err(mysql_async::Error::Server(error)) if error.code == CANNOT_BE_PREPARED => Ok(()),
            prepared => prepared,
        }
    }
}

#[async_trait]
impl Session for MySqlSession {
    async fn prime(&mut self, job: &Job) -> Result<(), Fault> {
        let limit = job.timeout + SERVER_SIDE_MARGIN;
        let mut sql = format!("SET NAMES utf8mb4, autocommit = 1, sql_mode = {}", Dialect::MySql.text(&self.sql_mode));
        let _ = if self.is_mariadb {
            write!(sql, ", max_statement_time = {}", limit.as_secs())
        } else {
            write!(sql, ", max_execution_time = {}", limit.as_millis())
        };
        // One row past the cap shows that there were more. A limit would change the plan that EXPLAIN shows.
        if !job.mode.writes() && !starts_with(&job.sql, Dialect::MySql, &["explain", "describe", "desc", "analyze"]) {
            let _ = write!(sql, ", sql_select_limit = {}", u64::from(job.max_rows) + 1);
        } else if job.mode.is_kept() {
            sql.push_str(", sql_select_limit = DEFAULT");
        }
        if job.mode == Mode::ReadOnly {
            sql.push_str("; SET SESSION TRANSACTION READ ONLY");
        }
        self.connection.query_drop(sql).await.map_err(|error| fault(error, job.mode))
    }

    async fn run(&mut self, job: &Job, mut fetch: Fetch) -> Result<Fetch, Fault> {
        let fault = |error| fault(error, job.mode);
        if self.sql_mode.contains("ANSI_QUOTES") && has_backslash_in_double_quotes(&job.sql) {
            return Err(Fault::Rejected("This server reads \"…\" as a name. Use backticks or single quotes.".into()));
        }
        if job.sql.contains(';') {
            self.confirm_single(&job.sql).await.map_err(fault)?;
        }

        let mut result = self.connection.query_iter(job.sql.as_str()).await.map_err(fault)?;
        fetch.columns(result.columns_ref().iter().map(|column| column.name_str()))?;
        let mut returned = 0;
        while let Some(row) = result.next().await.map_err(fault)? {
            let columns = row.columns_ref().iter().enumerate();
            let cells: Vec<_> = columns.map(|(at, column)| cell(row.as_ref(at), column)).collect();
            if !fetch.row(&cells)? && job.mode == Mode::ReadOnly {
                return Ok(fetch);
            }
            returned += 1;
        }
        if !result.columns_ref().is_empty() {
            fetch.notes.push("The procedure returned more than one result; this is the first.".into());
        }
        result.drop_result().await.map_err(fault)?;

        if job.mode.writes() {
            // A statement with RETURNING reports its rows instead of a count.
            let counted = self.connection.affected_rows();
            fetch.rows_affected =
                if counted == 0 && has_word(&job.sql, Dialect::MySql, "returning") { returned } else { counted };
            fetch.notes.extend(self.connection.last_insert_id().map(|id| format!("The first generated id is {id}.")));
        }
        Ok(fetch)
    }

    async fn in_transaction(&mut self) -> Option<bool> {
        // An error carries no status.
        if self.connection.last_ok_packet().is_none() {
            self.connection.ping().await.ok()?;
        }
        Some(self.connection.last_ok_packet()?.status_flags().contains(StatusFlags::SERVER_STATUS_IN_TRANS))
    }

    fn stopper(&self) -> Stopper {
        let options = OptsBuilder::from_opts(self.connection.opts().clone()).db_name(None::<String>);
        let kill = format!("KILL QUERY {}", self.connection.id());
        Box::new(move || {
            let (options, kill) = (options.clone(), kill.clone());
            Box::pin(async move {
                if let Ok(mut other) = Conn::new(options).await {
                    let _ = other.query_drop(kill).await;
                }
            })
        })
    }

    async fn recycle(&mut self) -> bool {
        self.connection.reset().await.unwrap_or(false)
    }
}

fn fault(error: mysql_async::Error, mode: Mode) -> Fault {
    let mysql_async::Error::Server(error) = error else { return Fault::Lost(root_cause(&error)) };
    match error.code {
        SERVER_SHUTDOWN | CONNECTION_KILLED | IDLE_TOO_LONG => Fault::Lost(error.message),
        READ_ONLY_TRANSACTION if mode == Mode::ReadOnly => Fault::WouldWrite(error.message),
        _ => Fault::Rejected(error.message),
    }
}
