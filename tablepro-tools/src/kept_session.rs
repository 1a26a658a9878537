//! The database session that one client keeps between its calls, for a transaction, a setting or a temporary table.
//!
//! Once a client has one, all of its statements on that connection run there. If the session is lost they fail until
//! the client rolls back, since they would otherwise commit one by one, or run without its settings.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tablepro_runtime::{Context, State};
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::{Instant, sleep_until};

use crate::app::{Places, Visit};
use crate::engine::{Fault, Job, Login, Mode, Outcome, Place, Sink};
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::id::Id;
use crate::sql::{Change, Class};
use crate::threads::lock;

/// How long an unused session may hold its locks.
const IDLE_TIME: Duration = Duration::from_secs(600);

const LOST: &str = "Your session was lost: a statement in it was stopped, the connection broke, or it was idle for ten \
                    minutes. Its open transaction was rolled back, and its settings and temporary tables are gone. \
                    Send ROLLBACK to go on without them.";
const ELSEWHERE: &str = "You have a transaction, settings or temporary tables in another database or schema. Go back \
                         there, or call disconnect to give them up.";

type Slot = Mutex<Option<Kept>>;

/// One client's slot for each connection.
#[derive(Default)]
struct Slots(std::sync::Mutex<HashMap<Id, Arc<Slot>>>);

struct Kept {
    /// `None` once it is lost.
    login: Option<Login>,
    /// Its database and schema.
    place: (String, Option<String>),
    in_transaction: bool,
    has_lasting_state: bool,
    last_used: Instant,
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
                "No transaction, setting or temporary table can span calls here: `call` ends with its answer, and MCP \
                 2026-07-28 has no sessions over HTTP.",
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

    /// Ends the client's session on a connection, if it has one.
    pub fn close(context: &Context, connection: Id) {
        lock(&context.session_state::<Slots>().0).remove(&connection);
    }

    /// Runs a job, opening the session if need be, and closing it if nothing is left in it.
    pub async fn run<S: Sink>(
        &mut self,
        visit: &Visit,
        job: Job,
        change: Option<&Change>,
        sink: S,
    ) -> Result<Outcome<S>, Fault> {
        let refuse = |reason: &str| Err(Fault::Rejected(reason.into()));
        let place = (visit.database().to_owned(), visit.place.schema.clone());
        let job = Job { mode: Mode::Kept { writes: job.mode == Mode::ReadWrite }, ..job };
        let outcome = match (&mut *self.slot, change) {
            (None, Some(Change::Continues | Change::Commits | Change::RollsBack)) => {
                return refuse("No transaction is open, so each earlier statement has committed by itself.");
            }
            (None, _) => {
                let mut login = None;
                let outcome = visit.pool.run_in(&mut login, job, sink).await?;
                let last_used = Instant::now();
                *self.slot = Some(Kept { login, place, in_transaction: false, has_lasting_state: false, last_used });
                tokio::spawn(end_when_idle(Arc::downgrade(OwnedMutexGuard::mutex(&self.slot))));
                outcome
            }
            (Some(Kept { login: None, .. }), Some(Change::RollsBack)) => {
                *self.slot = None;
                return Ok(Outcome::empty(sink));
            }
            (Some(Kept { login: None, .. }), _) => return refuse(LOST),
            (Some(kept), _) if kept.place != place => return refuse(ELSEWHERE),
            (Some(kept), _) => {
                let result = visit.pool.run_in(&mut kept.login, job, sink).await;
                kept.last_used = Instant::now();
                result?
            }
        };
        self.note(visit.connection.id, change);
        Ok(outcome)
    }

    fn note(&mut self, connection: Id, change: Option<&Change>) {
        self.slot.take_if(|kept| {
            match change {
                Some(Change::Begins) => kept.in_transaction = true,
                Some(Change::Commits | Change::RollsBack) => kept.in_transaction = false,
                Some(Change::Lasts) => kept.has_lasting_state = true,
                Some(Change::Uses(database)) => {
                    kept.place = (database.clone(), None);
                    Places::set(&self.context, connection, Place { database: Some(database.clone()), schema: None });
                }
                Some(Change::Continues) | None => {}
            }
            !kept.in_transaction && !kept.has_lasting_state
        });
    }
}

/// Without a session, everyone who bears one token would share a transaction.
fn has_own_lasting_session(context: &Context) -> bool {
    let lacks =
        |gate: State<Gate>| gate.serves_one_call || (gate.is_http_server() && context.revision().is_stateless());
    !context.state().is_some_and(lacks)
}

async fn end_when_idle(slot: Weak<Slot>) {
    let mut deadline = Instant::now() + IDLE_TIME;
    loop {
        sleep_until(deadline).await;
        let Some(slot) = slot.upgrade() else { return };
        let Some(kept) = &mut *slot.lock().await else { return };
        deadline = kept.last_used + IDLE_TIME;
        if deadline <= Instant::now() {
            return kept.login = None;
        }
    }
}
