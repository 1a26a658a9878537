//! The open sessions of one connection, and the life of one job on them.
//!
//! A job runs in a task of its own. When its time is up or its caller stops waiting, that task is still there to stop
//! the statement on the server, which merely dropping a future would not do.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::{Semaphore, oneshot, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::{Engine, Fault, Fetch, Job, Mode, Outcome, Place, Session, Sink, Stopper, engine_for};
use crate::connection::{Connection, Target};
use crate::error::Error;
use crate::sql::Dialect;
use crate::threads::lock;

/// The most statements that run at once on one connection. More wait their turn.
const MAX_SESSIONS: usize = 8;
const MAX_IDLE: usize = 4;
const LOGIN_TIME: Duration = Duration::from_secs(10);
/// How long an idle session has to show that it is still alive.
const WAKE_TIME: Duration = Duration::from_secs(3);
/// How long a stopped statement has to end before its session is abandoned.
const STOP_TIME: Duration = Duration::from_secs(3);
/// How long a session may go on sending unwanted rows before it is cheaper to stop it and open another.
const DRAIN_TIME: Duration = Duration::from_millis(20);

/// The times of an open connection.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Activity {
    /// Its first login.
    pub connected_at: Timestamp,
    /// The start of its latest statement.
    pub last_active_at: Timestamp,
}

/// The sessions of one connection.
pub struct Pool {
    connection: Connection,
    pub(super) engine: &'static dyn Engine,
    turns: Semaphore,
    /// Read-only sessions with their databases, the most recently used last.
    idle: Mutex<Vec<(String, Box<dyn Session>)>>,
    activity: Mutex<Option<Activity>>,
    shutting_down: watch::Sender<bool>,
}

/// A session that a caller holds between its jobs. Dropping it logs out, which rolls back an open transaction.
pub(crate) struct Login {
    session: Box<dyn Session>,
    in_transaction: Option<bool>,
    /// Makes a stopping server wait for the logout.
    _open: watch::Receiver<bool>,
}

impl Login {
    /// Whether its last job left a transaction open, if the engine said.
    pub fn in_transaction(&self) -> Option<bool> {
        self.in_transaction
    }
}

type Reply = oneshot::Sender<(Result<(Fetch, Duration), Fault>, Option<Login>)>;

impl Pool {
    pub(super) fn new(connection: Connection, shutting_down: watch::Sender<bool>) -> Self {
        let engine = engine_for(connection.target.kind.dialect());
        Self {
            connection,
            engine,
            turns: Semaphore::new(MAX_SESSIONS),
            idle: Mutex::default(),
            activity: Mutex::default(),
            shutting_down,
        }
    }

    /// `None` before its first login.
    pub(super) fn activity(&self) -> Option<Activity> {
        *lock(&self.activity)
    }

    /// The SQL that the connection speaks.
    pub(crate) fn dialect(&self) -> Dialect {
        self.connection.target.kind.dialect()
    }

    /// Puts a place that a caller named into the engine's terms.
    pub(crate) fn locate(&self, place: Place) -> Result<Place, Error> {
        let named = |name: Option<String>| name.filter(|name| !name.is_empty());
        let place = Place { database: named(place.database), schema: named(place.schema) };
        if place.database.iter().chain(&place.schema).any(|name| name.contains('\0')) {
            return Err(Error::invalid("a name cannot hold a NUL character"));
        }
        self.engine.locate(&self.connection.target, place)
    }

    /// Runs a job. Dropping the future stops the statement on the server.
    pub async fn run<S: Sink>(self: &Arc<Self>, job: Job, sink: S) -> Result<Outcome<S>, Fault> {
        self.run_in(&mut None, job, sink).await
    }

    /// Runs a job in `login`, or else in another session. Afterwards `login` is that session, if it is the caller's to
    /// hold and has been neither stopped nor lost.
    pub(crate) async fn run_in<S: Sink>(
        self: &Arc<Self>,
        login: &mut Option<Login>,
        job: Job,
        sink: S,
    ) -> Result<Outcome<S>, Fault> {
        let (reply, replied) = oneshot::channel();
        let fetch = Fetch::new(sink, job.max_rows);
        let task = tokio::spawn(self.clone().drive(login.take(), job, fetch, reply));
        let Ok((result, held)) = replied.await else {
            crate::threads::joined(task).await;
            unreachable!("a job's task replies unless it panics");
        };
        *login = held;
        result.map(|(fetch, elapsed)| fetch.finish(elapsed))
    }

    async fn drive(self: Arc<Self>, login: Option<Login>, mut job: Job, fetch: Fetch, mut reply: Reply) {
        let open = self.shutting_down.subscribe();
        let target = &self.connection.target;
        if job.place.schema.is_none() && job.place.database.as_ref().is_none_or(|name| *name == target.database) {
            job.place.schema.clone_from(&target.schema);
        }
        let database = job.place.database.as_ref().unwrap_or(&target.database);
        let deadline = Instant::now() + job.timeout;
        let preparing = async {
            // A transaction must be able to end while every turn is taken by statements that wait for its locks.
            let turn = if job.mode.is_kept() { None } else { self.turns.acquire().await.ok() };
            Ok((turn, self.session(login, &job, database).await?))
        };
        let prepared = tokio::select! {
            biased;
            reason = self.given_up(&mut reply, &job, deadline) => Err(reason),
            prepared = preparing => prepared,
        };
        let (_turn, mut session) = match prepared {
            Ok(prepared) => prepared,
            Err(fault) => return drop(reply.send((Err(fault), None))),
        };

        let stopper = session.stopper();
        let started = Instant::now();
        let mut running = session.run(&job, fetch);
        let (result, was_stopped) = tokio::select! {
            result = &mut running => (result, false),
            reason = self.given_up(&mut reply, &job, deadline) => {
                let late = tokio::select! {
                    result = &mut running => result.ok(),
                    () = keep_stopping(&stopper) => None,
                };
                // A write that beat the stop has committed, and its caller must know.
                (late.filter(|_| job.mode.writes()).ok_or(reason), true)
            }
        };
        drop(running);

        // A late stop could hit the next statement, so a session that was stopped is never used again.
        let reusable = job.mode != Mode::ReadWrite && !was_stopped && !matches!(result, Err(Fault::Lost(_)));
        let unread_rows = result.as_ref().is_ok_and(Fetch::is_cut) || matches!(result, Err(Fault::Output(_)));
        let result = result.map(|fetch| (fetch, started.elapsed()));
        if job.mode.is_kept() || session.stays_with_caller() {
            let asked = if reusable { timeout(WAKE_TIME, session.in_transaction()).await.ok() } else { None };
            let login = asked.map(|in_transaction| Login { session, in_transaction, _open: open });
            return drop(reply.send((result, login)));
        }
        let _ = reply.send((result, None));
        if reusable {
            match timeout(if unread_rows { DRAIN_TIME } else { WAKE_TIME }, session.recycle()).await {
                Ok(true) => self.keep(database, session),
                Ok(false) => {}
                Err(_) => drop(timeout(STOP_TIME, stopper()).await),
            }
        }
    }

    /// Ends when the job should be stopped, with the reason.
    async fn given_up(&self, reply: &mut Reply, job: &Job, deadline: Instant) -> Fault {
        let mut shutting_down = self.shutting_down.subscribe();
        tokio::select! {
            () = sleep_until(deadline) => Fault::Timeout(job.timeout),
            () = reply.closed() => Fault::Rejected("The statement was cancelled.".into()),
            _ = shutting_down.wait_for(|yes| *yes) => Fault::Rejected("The server is shutting down.".into()),
        }
    }

    /// A session that is primed for the job: the caller's, an idle one that is still alive, or else a new one.
    async fn session(&self, login: Option<Login>, job: &Job, database: &str) -> Result<Box<dyn Session>, Fault> {
        let session = loop {
            let idle = if login.is_none() { self.take_idle(job.mode, database) } else { None };
            let Some(mut session) = idle else {
                let mut session = match login {
                    Some(login) => login.session,
                    None => self.log_in(job.mode, database).await?,
                };
                session.prime(job).await?;
                break session;
            };
            match timeout(WAKE_TIME, session.prime(job)).await {
                Ok(Err(Fault::Lost(_))) | Err(_) => {}
                Ok(primed) => break primed.map(|()| session)?,
            }
        };
        let now = Timestamp::now();
        lock(&self.activity).get_or_insert(Activity { connected_at: now, last_active_at: now }).last_active_at = now;
        Ok(session)
    }

    async fn log_in(&self, mode: Mode, database: &str) -> Result<Box<dyn Session>, Fault> {
        let Connection { id, name, target, password, .. } = &self.connection;
        let unreachable = |cause: String| Fault::Unreachable(format!("cannot connect to {name} ({target}): {cause}"));
        let password = password.resolve(*id).await.map_err(unreachable)?;
        let target = Target { database: database.to_owned(), ..target.clone() };
        match timeout(LOGIN_TIME, self.engine.open(&target, password.as_ref(), mode)).await {
            Ok(Err(Fault::Unreachable(cause) | Fault::Lost(cause))) => Err(unreachable(cause)),
            Ok(opened) => opened,
            Err(_) => Err(unreachable(format!("no answer within {} seconds", LOGIN_TIME.as_secs()))),
        }
    }

    fn take_idle(&self, mode: Mode, database: &str) -> Option<Box<dyn Session>> {
        let mut idle = lock(&self.idle);
        let at = idle.iter().rposition(|(its_database, _)| mode == Mode::ReadOnly && its_database == database)?;
        Some(idle.remove(at).1)
    }

    fn keep(&self, database: &str, session: Box<dyn Session>) {
        let mut idle = lock(&self.idle);
        if idle.len() == MAX_IDLE {
            idle.remove(0);
        }
        idle.push((database.to_owned(), session));
    }
}

/// Stops a statement again and again, because a stop that arrives before the statement is ignored.
async fn keep_stopping(stopper: &Stopper) {
    let stopping = async {
        loop {
            stopper().await;
            sleep(Duration::from_millis(100)).await;
        }
    };
    let _ = timeout(STOP_TIME, stopping).await;
}
