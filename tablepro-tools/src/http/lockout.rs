//! Locks out an address that keeps offering the same bad credentials.
//!
//! The credentials are part of the key, so one program with a stale token cannot lock out the others on its machine.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::Duration;

use tokio::time::Instant;

use crate::secret;
use crate::threads::lock;

const MAX_FAILURES: usize = 5;
const WINDOW: Duration = Duration::from_secs(60);
const PENALTY: Duration = Duration::from_secs(300);
/// How many keys are remembered, so that a stream of made-up tokens cannot fill the memory.
const MAX_KEYS: usize = 10_000;

/// An address, and the hash of the token that it offered, if it offered one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key(Option<IpAddr>, Option<String>);

#[derive(Default)]
pub(super) struct Lockout(Mutex<HashMap<Key, Record>>);

#[derive(Default)]
struct Record {
    failures: Vec<Instant>,
    locked_until: Option<Instant>,
}

impl Key {
    pub fn new(address: Option<IpAddr>, token: Option<&str>) -> Self {
        Self(address, token.map(|token| secret::digest(&[], token)))
    }
}

impl Record {
    fn wait(&self, now: Instant) -> Option<Duration> {
        self.locked_until.filter(|until| *until > now).map(|until| until - now)
    }
}

impl Lockout {
    /// How much longer the key is locked out, if it is.
    pub fn wait(&self, key: &Key) -> Option<Duration> {
        lock(&self.0).get(key)?.wait(Instant::now())
    }

    /// Counts a failure. If that is one too many, says how long the key is now locked out.
    pub fn fail(&self, key: Key) -> Option<Duration> {
        let (mut records, now) = (lock(&self.0), Instant::now());
        if records.len() >= MAX_KEYS {
            records.retain(|_, record| record.wait(now).is_some());
            // Freeing half at once keeps the cost of each failure constant.
            if records.len() >= MAX_KEYS / 2 {
                records.clear();
            }
        }
        let record = records.entry(key).or_default();
        record.failures.retain(|failure| now - *failure < WINDOW);
        record.failures.push(now);
        if record.failures.len() >= MAX_FAILURES {
            *record = Record { failures: Vec::new(), locked_until: Some(now + PENALTY) };
        }
        record.wait(now)
    }

    pub fn clear(&self, key: &Key) {
        lock(&self.0).remove(key);
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    fn key(token: &str) -> Key {
        Key::new(None, Some(token))
    }

    #[tokio::test(start_paused = true)]
    async fn fifth_failure_in_a_minute_locks_the_key_for_five_minutes() {
        let lockout = Lockout::default();
        let waits: Vec<_> = (0..5).map(|_| lockout.fail(key("a"))).collect();
        assert_eq!(waits, [None, None, None, None, Some(PENALTY)]);
        assert_eq!(lockout.wait(&key("b")), None);
        advance(Duration::from_secs(299)).await;
        assert_eq!(lockout.wait(&key("a")), Some(Duration::from_secs(1)));
        advance(Duration::from_secs(1)).await;
        assert_eq!(lockout.wait(&key("a")), None);
        assert_eq!(lockout.fail(key("a")), None);
    }

    #[tokio::test(start_paused = true)]
    async fn failures_older_than_a_minute_do_not_count() {
        let lockout = Lockout::default();
        for _ in 0..20 {
            assert_eq!(lockout.fail(key("a")), None);
            advance(Duration::from_secs(15)).await;
        }
    }

    #[tokio::test(start_paused = true)]
    async fn made_up_tokens_neither_fill_the_memory_nor_lift_a_lockout() {
        let lockout = Lockout::default();
        (0..5).for_each(|_| _ = lockout.fail(key("a")));
        (0..2 * MAX_KEYS).for_each(|number| _ = lockout.fail(key(&number.to_string())));
        assert!(lock(&lockout.0).len() <= MAX_KEYS);
        assert_eq!(lockout.wait(&key("a")), Some(PENALTY));
    }
}
