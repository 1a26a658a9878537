//! The database session that one client keeps between its calls, for a transaction, a setting or a temporary table.
//!
//! Once a client has one, all of its statements on that connection run there. If the session or its transaction is lost
//! they fail until the client rolls back, since they would otherwise commit one by one, or run without its settings.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tablepro_runtime::{Context, Service, State};
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout_at};

use crate::app::{Places, Visit};
use crate::engine::{Fault, Job, Login, Mode, Outcome, Place, Sink};
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::id::Id;
use crate::sql::{Change, Class};
use crate::threads::lock;

/// How long an unused session may hold its locks.
const IDLE_TIME: Duration = Duration::from_secs(600);
/// How long a stopping server waits for a `COMMIT` that it has already been sent.
const LAST_CALL_TIME: Duration = Duration::from_millis(500);

const LOST: &str = "Your session was lost: a statement in it was stopped, the connection broke, or it was idle for ten \
                    minutes. What it had not committed was rolled back, and its settings and temporary tables are \
                    gone. Send ROLLBACK to go on without them.";
const FAILED: &str = "The database ended your transaction at that error. It was rolled back, unless the statement was \
                      one that MySQL commits before, such as CREATE or ALTER. Send ROLLBACK to go on.";
const ENDED: &str = "This statement ended your transaction, as MySQL commits at CREATE, ALTER, DROP and their kin. \
                     Later statements commit by themselves.";
const NOT_OPEN: &str = "No transaction is open, so each earlier statement has committed by itself.";
const ALREADY_OPEN: &str = "A transaction is already open. Send COMMIT or ROLLBACK first, or use a SAVEPOINT.";

type Slot = Mutex<Option<Kept>>;

/// One client's slot for each connection.
#[derive(Default)]
struct Slots(std::sync::Mutex<HashMap<Id, Arc<Slot>>>);

struct Kept {
    /// `None` once it is lost.
    login: Option<Login>,
    database: String,
    schema: Option<String>,
    transaction: Transaction,
    has_lasting_state: bool,
    last_used: Instant,
    /// Runs [`end_when_idle`] for as long as this lives.
    _watch: JoinSet<()>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Transaction {
    None,
    Open,
    /// The engine ended it at an error, and the client has yet to roll back.
    Failed,
}

/// The use of a client's session. Its other statements wait until this is dropped.
pub(crate) struct KeptSession {
    slot: OwnedMutexGuard<Option<Kept>>,
    context: Context,
}

impl KeptSession {
    /// The client's session on a connection, if it has one or a statement that makes this `change` needs one.
    pub async fn of(context: &Context, connection: Id, change: Option<&Change>) -> Result<Option<Self>> {
        if change.is_some() && !has_own_lasting_session(context) {
            return Err(Error::forbidden(
                "No transaction, setting or temporary table can span calls here: `call` ends with its answer, and over \
                 HTTP there are no sessions under MCP 2026-07-28 or --sessionless.",
            ));
        }
        let slot = lock(&context.session_state::<Slots>().0).entry(connection).or_default().clone();
        let slot = slot.lock_owned().await;
        Ok((slot.is_some() || change.is_some()).then(|| Self { slot, context: context.clone() }))
    }

    /// What a read must be permitted as. The engine does not hold a kept session read-only, so there it could write.
    pub fn least_class(kept: Option<&Self>) -> Class {
        if kept.is_some() { Class::Write } else { Class::Read }
    }

    /// Logs out, which rolls back an open transaction.
    pub fn close(mut self) {
        *self.slot = None;
    }

    /// Refuses a visit to anywhere but where the session is.
    pub fn require_same_place(&self, visit: &Visit) -> Result<(), Fault> {
        self.slot.as_ref().map_or(Ok(()), |kept| kept.require_same_place(visit))
    }

    /// Runs a job, opening the session if need be, and closing it if nothing is left in it.
    pub async fn run<S: Sink>(
        &mut self,
        visit: &Visit,
        job: Job,
        change: Option<&Change>,
        sink: S,
    ) -> Result<Outcome<S>, Fault> {
        let job = Job { mode: Mode::Kept { writes: job.mode == Mode::ReadWrite }, ..job };
        let result = match &mut *self.slot {
            Some(kept) if kept.is_broken() && change == Some(&Change::RollsBack) => {
                kept.transaction = Transaction::None;
                kept.has_lasting_state &= kept.login.is_some();
                Ok(Outcome::empty(sink))
            }
            Some(kept) => {
                kept.admit(visit, change)?;
                let result = visit.pool.run_in(&mut kept.login, job, sink).await;
                kept.note(change, result)
            }
            None => {
                Transaction::None.admit(change)?;
                let mut login = None;
                let outcome = visit.pool.run_in(&mut login, job, sink).await?;
                self.open(visit, login).note(change, Ok(outcome))
            }
        };
        if let (Ok(_), Some(Change::Uses(database))) = (&result, change) {
            Places::set(&self.context, visit.connection.id, Place { database: Some(database.clone()), schema: None });
        }
        self.slot.take_if(|kept| kept.transaction == Transaction::None && !kept.has_lasting_state);
        result
    }

    fn open(&mut self, visit: &Visit, login: Option<Login>) -> &mut Kept {
        let mut watch = JoinSet::new();
        watch.spawn(end_when_idle(Arc::downgrade(OwnedMutexGuard::mutex(&self.slot)), self.context.service().clone()));
        self.slot.insert(Kept {
            login,
            database: visit.database().to_owned(),
            schema: visit.place.schema.clone(),
            transaction: Transaction::None,
            has_lasting_state: false,
            last_used: Instant::now(),
            _watch: watch,
        })
    }
}

impl Kept {
    fn is_broken(&self) -> bool {
        self.login.is_none() || self.transaction == Transaction::Failed
    }

    fn admit(&self, visit: &Visit, change: Option<&Change>) -> Result<(), Fault> {
        if self.login.is_none() {
            return Err(Fault::Rejected(LOST.into()));
        }
        self.transaction.admit(change)?;
        if matches!(change, Some(Change::Commits | Change::RollsBack)) {
            Ok(())
        } else {
            self.require_same_place(visit)
        }
    }

    fn require_same_place(&self, visit: &Visit) -> Result<(), Fault> {
        if self.database == visit.database() && self.schema == visit.place.schema {
            return Ok(());
        }
        let schema = self.schema.as_ref().map_or("no schema given".into(), |schema| format!("schema `{schema}`"));
        Err(Fault::Rejected(format!(
            "You have a transaction, settings or temporary tables in database `{}` with {schema}. Work there, or call \
             disconnect to give them up.",
            self.database
        )))
    }

    /// Takes in what a statement did, and adds to its result whatever the client would not expect.
    fn note<S>(&mut self, change: Option<&Change>, mut result: Result<Outcome<S>, Fault>) -> Result<Outcome<S>, Fault> {
        let mut should_be_open = self.transaction == Transaction::Open;
        match change.filter(|_| result.is_ok()) {
            Some(Change::Begins) => should_be_open = true,
            Some(Change::Commits | Change::RollsBack) => should_be_open = false,
            Some(Change::Lasts) => self.has_lasting_state = true,
            Some(Change::Uses(database)) => self.database.clone_from(database),
            Some(Change::Continues) | None => {}
        }
        let is_open = self.login.as_ref().and_then(Login::in_transaction).unwrap_or(should_be_open);
        self.transaction = if is_open { Transaction::Open } else { Transaction::None };
        self.last_used = Instant::now();
        match &mut result {
            Err(Fault::Lost(cause)) => {
                let advice = "so check whether this statement took effect.";
                return Err(Fault::Rejected(format!("The connection was lost ({cause}), {advice} {LOST}")));
            }
            _ if is_open || !should_be_open => {}
            Ok(outcome) => outcome.notes.push(ENDED.into()),
            Err(fault) => {
                self.transaction = Transaction::Failed;
                if let Fault::Rejected(message) = fault {
                    message.extend(["\n", FAILED]);
                }
            }
        }
        result
    }
}

impl Transaction {
    /// Engines report success for a `ROLLBACK` that has nothing to undo, and MySQL commits at a second `BEGIN`.
    fn admit(self, change: Option<&Change>) -> Result<(), Fault> {
        let refusal = match (self, change) {
            (Self::Failed, _) => FAILED,
            (Self::None, Some(Change::Continues | Change::Commits | Change::RollsBack)) => NOT_OPEN,
            (Self::Open, Some(Change::Begins)) => ALREADY_OPEN,
            _ => return Ok(()),
        };
        Err(Fault::Rejected(refusal.into()))
    }
}

/// Without a session, everyone who bears one token would share a transaction.
fn has_own_lasting_session(context: &Context) -> bool {
    let lacks = |gate: State<Gate>| gate.lacks_sessions || (gate.is_http_server() && context.revision().is_stateless());
    !context.state().is_some_and(lacks)
}

/// Also ends it before the server exits: SQLite's journal would be left behind, and keep every reader out of the file.
async fn end_when_idle(slot: Weak<Slot>, service: Service) {
    let mut deadline = Instant::now() + IDLE_TIME;
    loop {
        let is_stopping = timeout_at(deadline, service.stopping()).await.is_ok();
        if is_stopping {
            sleep(LAST_CALL_TIME).await;
        }
        let Some(slot) = slot.upgrade() else { return };
        let Some(kept) = &mut *slot.lock().await else { return };
        deadline = kept.last_used + IDLE_TIME;
        if is_stopping || deadline <= Instant::now() {
            return kept.login = None;
        }
    }
}
