//! Runs a statement that a caller sent: the last access checks, the engine, then the history and the activity log.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use tablepro_runtime::Context;

use crate::access::Caller;
use crate::app::{App, Visit};
use crate::engine::{Fault, Grid, Job, Mode, Outcome};
use crate::error::{Error, Result};
use crate::id::Id;
use crate::kept_session::KeptSession;
use crate::log::query_activity;
use crate::sql::{Class, Statement, without_passwords};
use crate::store::{HistoryEntry, Store};
use crate::times::milliseconds;

/// How far a statement may go.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bounds {
    pub max_rows: u32,
    pub timeout: Duration,
}

impl App {
    /// Runs a statement for an admitted caller, if its class is permitted. Whether a destructive one was confirmed is
    /// the tool's business.
    pub(crate) async fn execute(
        &self,
        context: &Context,
        visit: &Visit,
        statement: &Statement,
        Bounds { max_rows, timeout }: Bounds,
    ) -> Result<Outcome<Grid>> {
        let (caller, sql) = (Caller::of(context), statement.text());
        let mut kept = KeptSession::of(context, visit.connection.id, statement.change()).await?;
        let class = statement.class().max(KeptSession::least_class(kept.as_ref()));
        self.access.permit(&caller, &visit.connection, sql, class).await?;
        let mut run = async |mode| {
            let job = Job { sql: sql.to_owned(), mode, place: visit.place.clone(), max_rows, timeout };
            let grid = Grid::new(self.options.max_result_bytes);
            match &mut kept {
                Some(kept) => kept.run(visit, job, statement.change(), grid).await,
                None => visit.pool.run(job, grid).await,
            }
        };

        let record = Record::begin(context, self.options.keeps_history.then(|| self.store.clone()), visit, sql);
        let mode = if statement.class() == Class::Read { Mode::ReadOnly } else { Mode::ReadWrite };
        let result = match run(mode).await {
            // Only the engine can tell that `SELECT tidy()` writes. Nothing has changed, so this is no retry.
            Err(Fault::WouldWrite(reason)) => {
                match self.access.permit(&caller, &visit.connection, sql, Class::Write).await {
                    Ok(()) => run(Mode::ReadWrite).await.map_err(Error::from),
                    Err(Error::Forbidden(refusal)) => Err(Error::Forbidden(format!("{refusal} ({reason})"))),
                    Err(error) => Err(error),
                }
            }
            result => result.map_err(Error::from),
        };
        record.end(result.as_ref().map(|outcome| outcome.row_count)).await;
        result
    }
}

/// The account of a statement that has started. Dropped early, it records a cancellation.
struct Record {
    context: Context,
    history: Option<Store>,
    entry: Option<HistoryEntry>,
    started: Instant,
    /// The engine's error may quote the statement, password and all.
    holds_password: bool,
}

impl Record {
    fn begin(context: &Context, history: Option<Store>, visit: &Visit, sql: &str) -> Self {
        let query = without_passwords(sql, visit.pool.dialect()).into_owned();
        let holds_password = query != sql;
        let entry = HistoryEntry {
            id: Id::random(),
            connection: visit.connection.id,
            database: visit.database().to_owned(),
            query,
            executed_at: SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64(),
            execution_time_ms: 0.0,
            row_count: 0,
            error: None,
        };
        Self { context: context.clone(), history, entry: Some(entry), started: Instant::now(), holds_password }
    }

    async fn end(mut self, rows: Result<u32, &Error>) {
        let rows = rows.map_err(|error| if self.holds_password { "Failed".to_owned() } else { error.to_string() });
        if let Some(keeping) = self.close(rows) {
            keeping.await;
        }
    }

    /// Logs the statement, and returns the work of adding it to the history.
    fn close(&mut self, rows: Result<u32, String>) -> Option<impl Future<Output = ()> + use<>> {
        let mut entry = self.entry.take()?;
        entry.execution_time_ms = milliseconds(self.started.elapsed());
        match rows {
            Ok(rows) => entry.row_count = rows,
            Err(error) => entry.error = Some(error),
        }
        self.context.record(query_activity(entry.connection, &entry.query, entry.error.is_none()));

        let history = self.history.take()?;
        // The statement has run, so a full disk must not make it look as if it had failed.
        Some(async move {
            if let Err(error) = history.record(entry).await {
                tracing::warn!(%error, "history not kept");
            }
        })
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        if let (Some(keeping), Ok(runtime)) =
            (self.close(Err("Cancelled".into())), tokio::runtime::Handle::try_current())
        {
            runtime.spawn(keeping);
        }
    }
}
