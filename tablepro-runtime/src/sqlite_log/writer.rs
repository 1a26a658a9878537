//! The thread that stores entries, many to a transaction, so that a call only has to queue one.
//!
//! Callers that fill the queue faster than the thread empties it keep its pace, so that load alone loses nothing. They
//! never wait for a file that has stopped taking writes: `batch` then counts what it has no room for.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use rusqlite::{Connection, TransactionBehavior};

use super::Retention;
use super::batch::Batch;
use super::store::millis;
use crate::Activity;
use crate::sync::lock;

/// How long an entry waits for others to share its transaction, which also spares each call waking the thread.
const LINGER: Duration = Duration::from_millis(10);
/// How long one batch may take before the file counts as stalled, and the pause after a failed write.
const STALL: Duration = Duration::from_secs(1);
const PRUNE_EVERY: Duration = Duration::from_secs(60);

pub(super) struct Writer {
    queue: Arc<Queue>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Queue {
    state: Mutex<State>,
    /// Wakes the thread.
    work: Condvar,
    /// Wakes whoever waits for room or for a flush.
    progress: Condvar,
}

#[derive(Default)]
struct State {
    batch: Batch,
    /// When the thread took the batch that it has yet to store.
    busy_since: Option<Instant>,
    flushes_asked: u64,
    flushes_done: u64,
    stopping: bool,
}

/// What the thread owns.
struct Worker {
    queue: Arc<Queue>,
    connection: Connection,
    retention: Retention,
    /// Empty between rounds, unless it could not be stored.
    batch: Batch,
    pruned: Option<Instant>,
}

impl Writer {
    pub fn start(connection: Connection, retention: Retention) -> std::io::Result<Self> {
        let queue = Arc::default();
        let mut worker =
            Worker { queue: Arc::clone(&queue), connection, retention, batch: Batch::default(), pruned: None };
        let thread = thread::Builder::new().name("activity log".into()).spawn(move || while worker.round() {})?;
        Ok(Self { queue, thread: Some(thread) })
    }

    pub fn record(&self, activity: &Activity) {
        let mut state = lock(&self.queue.state);
        while state.batch.is_full() {
            let patience = STALL.saturating_sub(state.busy_since.map_or(Duration::ZERO, |since| since.elapsed()));
            if patience.is_zero() {
                return state.batch.omit(activity);
            }
            self.queue.work.notify_one();
            state = self.queue.progress.wait_timeout(state, patience).unwrap_or_else(PoisonError::into_inner).0;
        }
        if state.batch.is_empty() {
            self.queue.work.notify_one();
        }
        state.batch.push(activity);
    }

    pub fn flush(&self) {
        let mut state = lock(&self.queue.state);
        state.flushes_asked += 1;
        let asked = state.flushes_asked;
        self.queue.work.notify_one();
        drop(self.queue.progress.wait_while(state, |state| state.flushes_done < asked));
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        lock(&self.queue.state).stopping = true;
        self.queue.work.notify_one();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl State {
    fn is_urgent(&self) -> bool {
        self.stopping || self.flushes_done < self.flushes_asked
    }
}

impl Worker {
    /// Waits for work and does it. Says whether to go on.
    fn round(&mut self) -> bool {
        let (queue, retries) = (&self.queue, !self.batch.is_empty());
        let is_idle = |state: &mut State| !retries && state.batch.is_empty() && !state.is_urgent();
        let state = queue.work.wait_while(lock(&queue.state), is_idle).unwrap_or_else(PoisonError::into_inner);
        let can_wait = |state: &mut State| !state.is_urgent() && (retries || !state.batch.is_full());
        let paused = queue.work.wait_timeout_while(state, if retries { STALL } else { LINGER }, can_wait);
        let state = paused.unwrap_or_else(PoisonError::into_inner).0;
        let (flushes, stopping) = (state.flushes_asked, state.stopping);
        drop(state);

        match self.store_all() {
            Err(error) if stopping => {
                let lost = self.batch.entries() + lock(&self.queue.state).batch.entries();
                tracing::error!(%error, lost, "cannot write the activity log");
            }
            Err(error) if !retries => tracing::error!(%error, "cannot write the activity log; trying again"),
            _ => {}
        }
        lock(&self.queue.state).flushes_done = flushes;
        self.queue.progress.notify_all();
        !stopping
    }

    /// Stores the batch that failed before, if one did, and then what is queued.
    fn store_all(&mut self) -> rusqlite::Result<()> {
        self.store()?;
        let mut state = lock(&self.queue.state);
        std::mem::swap(&mut self.batch, &mut state.batch);
        state.busy_since = Some(Instant::now());
        drop(state);
        self.queue.progress.notify_all();
        self.batch.seal();
        self.store()?;
        lock(&self.queue.state).busy_since = None;
        Ok(())
    }

    fn store(&mut self) -> rusqlite::Result<()> {
        // A process that only reads prunes nothing, since its retention need not be the server's.
        if self.batch.is_empty() {
            return Ok(());
        }
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        self.batch.insert(&transaction)?;
        let most = i64::try_from(self.retention.entries).unwrap_or(i64::MAX);
        transaction.execute("DELETE FROM activity WHERE id <= (SELECT max(id) FROM activity) - ?", [most])?;
        let by_age = self.pruned.is_none_or(|pruned| pruned.elapsed() > PRUNE_EVERY);
        if by_age {
            let oldest = SystemTime::now().checked_sub(self.retention.age).map_or(0, millis);
            transaction.execute("DELETE FROM activity WHERE time_ms < ?", [oldest])?;
            transaction.execute("DELETE FROM deprecated_use WHERE last_ms < ?", [oldest])?;
        }
        transaction.commit()?;
        self.batch.clear();
        if by_age {
            self.pruned = Some(Instant::now());
        }
        Ok(())
    }
}

impl Drop for Worker {
    /// Even after a panic, no one is left waiting for a thread that has ended.
    fn drop(&mut self) {
        let mut state = lock(&self.queue.state);
        state.flushes_done = u64::MAX;
        state.busy_since.get_or_insert_with(Instant::now);
        self.queue.progress.notify_all();
    }
}
