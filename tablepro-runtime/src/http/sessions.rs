//! The sessions that are open, each bound to the caller who opened it, until it is ended or has been idle too long.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, Weak};
use std::time::Duration;

use tokio::runtime::Handle;

use super::header::HeaderValue;
use super::{Rejection, StatusCode};
use crate::Caller;
use crate::session::Session;
use crate::sync::{lock, spawn};

const SESSION_NOT_FOUND: i32 = -32001;
/// Idle time is counted in sweeps, this many to the limit, so that a request need not read the clock.
const SWEEPS: u32 = 32;

pub(super) struct Sessions {
    open: Mutex<HashMap<Box<str>, Arc<Kept>>>,
    most: usize,
    idle: Duration,
    sweeper: Once,
}

/// An open session. It is not idle for as long as anything but [`Sessions`] holds it.
pub(super) struct Kept {
    pub(super) session: Arc<Session>,
    pub(super) caller: Option<Arc<Caller>>,
    idle_sweeps: AtomicU32,
}

/// A session in use. Its idle time starts when the last of these is dropped.
pub(super) struct Held(pub(super) Arc<Kept>);

impl Sessions {
    pub(super) fn new(most: usize, idle: Duration) -> Arc<Self> {
        Arc::new(Self { open: Mutex::default(), most, idle, sweeper: Once::new() })
    }

    /// Keeps `session` for `caller`, and gives its id.
    pub(super) fn keep(
        self: &Arc<Self>,
        session: Arc<Session>,
        caller: Option<Arc<Caller>>,
    ) -> Result<HeaderValue, Rejection> {
        self.sweeper.call_once(|| drop(spawn(&Handle::current(), Box::pin(sweep(Arc::downgrade(self), self.idle)))));
        let mut random = [0; 16];
        getrandom::fill(&mut random).expect("the system has a source of randomness");
        let id = format!("{:032x}", u128::from_ne_bytes(random));

        let mut open = lock(&self.open);
        if open.len() >= self.most {
            return Err(Rejection::at_limit(self.most, "sessions"));
        }
        open.insert(id.as_str().into(), Arc::new(Kept { session, caller, idle_sweeps: AtomicU32::new(0) }));
        Ok(HeaderValue::try_from(id).expect("hexadecimal digits fit in a header"))
    }

    /// Another caller's session is answered as one that does not exist.
    pub(super) fn find(&self, id: &str, caller: Option<&Caller>) -> Result<Held, Rejection> {
        let open = lock(&self.open);
        let kept = open.get(id).filter(|kept| kept.caller.as_deref().map(Caller::id) == caller.map(Caller::id));
        let kept = kept.ok_or_else(|| Rejection::new(StatusCode::NOT_FOUND, SESSION_NOT_FOUND, "Session not found"))?;
        Ok(Held(Arc::clone(kept)))
    }

    pub(super) fn all(&self) -> Vec<(Box<str>, Arc<Kept>)> {
        lock(&self.open).iter().map(|(id, kept)| (id.clone(), Arc::clone(kept))).collect()
    }

    /// Forgets a session. The caller ends its requests.
    pub(super) fn remove(&self, id: &str) {
        let removed = lock(&self.open).remove(id);
        // Outside the lock, since the application's own state goes with it.
        drop(removed);
    }

    fn expire(&self) {
        let is_idle =
            |kept: &Arc<Kept>| Arc::strong_count(kept) == 1 && kept.idle_sweeps.fetch_add(1, Relaxed) >= SWEEPS;
        let expired: Vec<_> = lock(&self.open).extract_if(|_, kept| is_idle(kept)).collect();
        for (_, kept) in expired {
            kept.stop();
        }
    }
}

impl Kept {
    /// Cancels what is still running in it, which includes the calls whose clients went away.
    fn stop(&self) {
        self.session.close();
        self.session.abandon();
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.idle_sweeps.store(0, Relaxed);
    }
}

async fn sweep(sessions: Weak<Sessions>, idle: Duration) {
    loop {
        tokio::time::sleep((idle / SWEEPS).max(Duration::from_millis(1))).await;
        let Some(sessions) = sessions.upgrade() else { return };
        sessions.expire();
    }
}
