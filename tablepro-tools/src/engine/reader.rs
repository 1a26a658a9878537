//! The reads of one call. SQLite parses its whole schema at each opening, so they share one.

use std::sync::Arc;

use tokio::sync::Mutex;

use super::{Fault, Job, Login, Outcome, Pool, Sink};

/// A way to read from one connection. `catalog` adds the questions about structure.
pub(crate) struct Reader {
    pub(super) pool: Arc<Pool>,
    login: Mutex<Option<Login>>,
}

impl Reader {
    pub fn new(pool: Arc<Pool>) -> Self {
        Self { pool, login: Mutex::default() }
    }

    /// Runs a job that is [`Mode::ReadOnly`](super::Mode::ReadOnly).
    pub async fn run<S: Sink>(&self, job: Job, sink: S) -> Result<Outcome<S>, Fault> {
        self.pool.run_in(&mut *self.login.lock().await, job, sink).await
    }
}
