//! The thread that stores entries, many to a transaction, so that a call only has to queue one.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use rusqlite::{Connection, Transaction, TransactionBehavior, params};

use super::Retention;
use super::store::{level_number, millis};
use crate::Activity;

/// When this many entries wait, callers wait too: a log that drops entries cannot say what is safe to remove.
const QUEUE: usize = 8192;
/// How long an entry waits for others to share its transaction, which also spares each call waking the thread.
const LINGER: Duration = Duration::from_millis(10);
const PRUNE_EVERY: Duration = Duration::from_secs(60);

enum Job {
    Record(Box<Activity>),
    Flush(SyncSender<()>),
    Stop,
}

pub(super) struct Writer {
    jobs: SyncSender<Job>,
    thread: Option<JoinHandle<()>>,
}

impl Writer {
    pub fn start(connection: Connection, retention: Retention) -> std::io::Result<Self> {
        let (jobs, queue) = sync_channel(QUEUE);
        let thread =
            thread::Builder::new().name("activity log".into()).spawn(move || run(connection, retention, &queue))?;
        Ok(Self { jobs, thread: Some(thread) })
    }

    pub fn record(&self, activity: Activity) {
        let _ = self.jobs.send(Job::Record(Box::new(activity)));
    }

    pub fn flush(&self) {
        let (done, wait) = sync_channel(1);
        self.hurry(Job::Flush(done));
        let _ = wait.recv();
    }

    fn hurry(&self, job: Job) {
        let _ = self.jobs.send(job);
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.hurry(Job::Stop);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn run(mut connection: Connection, retention: Retention, queue: &Receiver<Job>) {
    let (mut pending, mut pruned, mut stopping) = (Vec::new(), None::<Instant>, false);
    while !stopping && let Ok(first) = queue.recv() {
        if matches!(first, Job::Record(_)) {
            thread::park_timeout(LINGER);
        }
        let mut waiting = Vec::new();
        for job in std::iter::once(first).chain(queue.try_iter().take(QUEUE)) {
            match job {
                Job::Record(activity) => pending.push(*activity),
                Job::Flush(done) => waiting.push(done),
                Job::Stop => stopping = true,
            }
        }
        // A process that only reads prunes nothing, since its retention need not be the server's.
        if pending.is_empty() {
            continue;
        }
        let by_age = pruned.is_none_or(|pruned| pruned.elapsed() > PRUNE_EVERY);
        match store(&mut connection, &pending, retention, by_age) {
            Ok(()) => {
                pending.clear();
                pruned = if by_age { Some(Instant::now()) } else { pruned };
            }
            Err(error) => {
                // The rest are tried again with the next batch.
                let lost = if stopping { pending.len() } else { pending.len().saturating_sub(QUEUE) };
                pending.drain(..lost);
                tracing::error!(%error, lost, "cannot write the activity log");
            }
        }
        // Hanging up is what tells each waiter.
        drop(waiting);
    }
}

fn store(
    connection: &mut Connection,
    entries: &[Activity],
    retention: Retention,
    by_age: bool,
) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    insert(&transaction, entries)?;
    let most = i64::try_from(retention.entries).unwrap_or(i64::MAX);
    transaction.execute("DELETE FROM activity WHERE id <= (SELECT max(id) FROM activity) - ?", [most])?;
    if by_age {
        let oldest = SystemTime::now().checked_sub(retention.age).map_or(0, millis);
        transaction.execute("DELETE FROM activity WHERE time_ms < ?", [oldest])?;
        transaction.execute("DELETE FROM deprecated_use WHERE last_ms < ?", [oldest])?;
    }
    transaction.commit()
}

fn insert(transaction: &Transaction<'_>, entries: &[Activity]) -> rusqlite::Result<()> {
    let mut add = transaction.prepare("INSERT INTO activity VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    let mut count = transaction.prepare(
        "INSERT INTO deprecated_use VALUES (?, ?, 1, ?)
         ON CONFLICT DO UPDATE SET uses = uses + 1, last_ms = max(last_ms, excluded.last_ms)",
    )?;
    for entry in entries {
        add.execute(params![
            millis(entry.time),
            level_number(entry.level),
            entry.category,
            entry.action,
            entry.outcome,
            entry.client,
            entry.client_version,
            entry.caller,
            entry.caller_name,
            entry.subject,
            entry.details,
            entry.deprecated,
        ])?;
        if let Some(surface) = &entry.deprecated {
            count.execute(params![surface, entry.client.as_deref().unwrap_or_default(), millis(entry.time)])?;
        }
    }
    Ok(())
}
