//! One PostgreSQL login. A read runs in a `READ ONLY` transaction that is always rolled back.

use std::fmt::Write;
use std::pin::pin;

use async_trait::async_trait;
use futures_util::TryStreamExt;
use tokio::task::AbortHandle;
use tokio_postgres::error::{DbError, ErrorPosition, Severity, SqlState};
use tokio_postgres::types::Type;
use tokio_postgres::{Client, SimpleQueryMessage};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::value::offer;
use crate::engine::{Fault, Fetch, Job, Mode, SERVER_SIDE_MARGIN, Session, Stopper, root_cause};
use crate::sql::Dialect::Postgres;
use crate::sql::inspect::starts_with;

pub(super) struct PostgresSession {
    client: Client,
    /// The task that owns the socket.
    socket: AbortHandle,
    tls: MakeRustlsConnect,
    /// Whether the server has nothing more to send.
    finished: bool,
    /// Whether it is in a transaction that was begun for the job, not by a client.
    in_jobs_transaction: bool,
    /// Whether a client's transaction has failed, so that only a rollback can follow.
    aborted: bool,
    /// Whether the server answered the last statement with an error.
    was_refused: bool,
    is_new: bool,
}

impl PostgresSession {
    pub fn new(client: Client, socket: AbortHandle, tls: MakeRustlsConnect) -> Self {
        Self {
            client,
            socket,
            tls,
            finished: true,
            in_jobs_transaction: false,
            aborted: false,
            was_refused: false,
            is_new: true,
        }
    }

    /// Applies the job's settings, to a new transaction unless `begin` is empty.
    async fn begin(&mut self, job: &Job, begin: &str) -> Result<(), Fault> {
        self.in_jobs_transaction = !begin.is_empty();
        let set = if self.in_jobs_transaction { "SET LOCAL" } else { "SET" };
        let timeout = (job.timeout + SERVER_SIDE_MARGIN).as_millis();
        // The classifier reads strings, and `offer` reads bytes, on the first three settings.
        let mut sql = format!(
            "{begin}; {set} client_encoding = UTF8; {set} standard_conforming_strings = on; {set} bytea_output = hex; \
             {set} statement_timeout = {timeout};"
        );
        // A client that keeps the session may have set a search path of its own since.
        let is_new = std::mem::take(&mut self.is_new);
        if let Some(schema) = job.place.schema.as_ref().filter(|_| is_new || !job.mode.is_kept()) {
            let name = Postgres.name(schema);
            // The cast fails for a missing schema, which a search path would pass over in silence. An E'' string
            // reads the same whatever the settings were when this batch was parsed.
            let literal = Postgres.text(&name.replace('\\', "\\\\"));
            let _ = write!(sql, "SELECT E{literal}::regnamespace; {set} search_path = {name}");
        }
        let applied = self.client.batch_execute(&sql).await;
        self.aborted = applied.as_ref().is_err_and(|error| error.code() == Some(&SqlState::IN_FAILED_SQL_TRANSACTION));
        if self.aborted {
            return Ok(());
        }
        applied.map_err(|error| match error.as_db_error() {
            Some(refusal) if !is_fatal(refusal) => Fault::Rejected(refusal.message().into()),
            _ => fault(&error, job),
        })
    }

    /// Runs the statement. The outer error is the server's, and the inner one says that the rows could not be taken.
    async fn stream(&self, job: &Job, fetch: &mut Fetch) -> Result<Result<(), Fault>, tokio_postgres::Error> {
        // Preparing gives the column types and refuses a second statement. The simple protocol then gives the values
        // in the engine's own text.
        let prepared = self.client.prepare(&job.sql).await?;
        let types: Vec<Type> = prepared.columns().iter().map(|column| column.type_().clone()).collect();
        if let Err(fault) = fetch.columns(prepared.columns().iter().map(|column| column.name())) {
            return Ok(Err(fault));
        }
        drop(prepared);

        let mut messages = pin!(self.client.simple_query_raw(&job.sql).await?);
        while let Some(message) = messages.try_next().await? {
            match message {
                SimpleQueryMessage::Row(row) => match offer(&row, &types, fetch) {
                    Ok(wants_more) if wants_more || job.mode != Mode::ReadOnly => {}
                    ended => return Ok(ended.map(drop)),
                },
                SimpleQueryMessage::CommandComplete(rows) if job.mode.writes() => fetch.rows_affected = rows,
                _ => {}
            }
        }
        Ok(Ok(()))
    }
}

#[async_trait]
impl Session for PostgresSession {
    async fn prime(&mut self, job: &Job) -> Result<(), Fault> {
        // Only within a transaction does a pooler such as PgBouncer keep the settings with the statement.
        let begin = match job.mode {
            Mode::ReadOnly => "BEGIN READ ONLY",
            // A procedure may commit by itself.
            Mode::ReadWrite if starts_with(&job.sql, Postgres, &["call", "do"]) => "",
            Mode::ReadWrite => "BEGIN",
            Mode::Kept { .. } => "",
        };
        self.begin(job, begin).await
    }

    async fn run(&mut self, job: &Job, mut fetch: Fetch) -> Result<Fetch, Fault> {
        let fault = |error| fault(&error, job);
        let writes = job.mode.writes();
        // The server would roll back instead, and report success.
        if self.aborted && starts_with(&job.sql, Postgres, &["commit", "end"]) {
            return Err(Fault::Rejected(
                "An earlier statement failed, so this transaction cannot commit. Send ROLLBACK.".into(),
            ));
        }
        self.finished = false;
        let streamed = self.stream(job, &mut fetch).await;
        self.was_refused = streamed.is_err();
        match streamed {
            // VACUUM and its kin refuse a transaction block before they do anything.
            Err(error)
                if writes && self.in_jobs_transaction && error.code() == Some(&SqlState::ACTIVE_SQL_TRANSACTION) =>
            {
                self.client.batch_execute("ROLLBACK").await.map_err(fault)?;
                self.begin(job, "").await?;
                self.stream(job, &mut fetch).await.map_err(fault)??;
            }
            streamed => streamed.map_err(fault)??,
        }
        if writes && self.in_jobs_transaction {
            self.client.batch_execute("COMMIT").await.map_err(fault)?;
        }
        self.finished = writes;
        Ok(fetch)
    }

    /// The driver hides the server's status. But an error either aborts a transaction or, at `COMMIT`, ends it.
    async fn in_transaction(&mut self) -> Option<bool> {
        if !std::mem::take(&mut self.was_refused) {
            return None;
        }
        match self.client.batch_execute("SELECT 1").await {
            Ok(()) => Some(false),
            Err(error) => (error.code() == Some(&SqlState::IN_FAILED_SQL_TRANSACTION)).then_some(true),
        }
    }

    fn stopper(&self) -> Stopper {
        let (token, tls) = (self.client.cancel_token(), self.tls.clone());
        Box::new(move || {
            let (token, tls) = (token.clone(), tls.clone());
            Box::pin(async move { drop(token.cancel_query(tls).await) })
        })
    }

    async fn recycle(&mut self) -> bool {
        // An advisory lock that a user's function took would outlive the transaction.
        self.finished = self.client.batch_execute("ROLLBACK; SELECT pg_advisory_unlock_all()").await.is_ok();
        self.finished
    }
}

/// Left alone, the driver says goodbye politely, but only after reading every row that is still to come.
impl Drop for PostgresSession {
    fn drop(&mut self) {
        if !self.finished {
            self.socket.abort();
        }
    }
}

fn is_fatal(error: &DbError) -> bool {
    matches!(error.parsed_severity(), Some(Severity::Fatal | Severity::Panic))
}

fn fault(error: &tokio_postgres::Error, job: &Job) -> Fault {
    let Some(error) = error.as_db_error() else { return Fault::Lost(root_cause(error)) };
    let mut message = error.message().to_owned();
    if is_fatal(error) {
        return Fault::Lost(message);
    }
    if *error.code() == SqlState::READ_ONLY_SQL_TRANSACTION && job.mode == Mode::ReadOnly {
        return Fault::WouldWrite(message);
    }
    if let Some(ErrorPosition::Original(position)) = error.position() {
        let _ = write!(message, " (at character {position})");
    }
    for (label, text) in [("DETAIL", error.detail()), ("HINT", error.hint())] {
        message.extend(text.map(|text| format!("\n{label}: {text}")));
    }
    Fault::Rejected(message)
}
