//! Which connections are open, and their end when the server stops. What runs on one is the job of `pool`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::timeout;

use super::{Activity, Pool};
use crate::connection::Connection;
use crate::id::Id;
use crate::threads::lock;

/// How long statements may go on once the server is stopping. The runtime waits a second longer.
const SHUTDOWN_TIME: Duration = Duration::from_secs(4);

/// The pool of each connection in use.
#[derive(Default)]
pub struct Pools {
    open: Mutex<HashMap<Id, Arc<Pool>>>,
    /// Every job and kept login holds a receiver until it ends, even if its pool has been closed.
    shutting_down: watch::Sender<bool>,
}

impl Pools {
    /// The connection's pool. It logs in when it is first given a job.
    pub fn get(&self, connection: &Connection) -> Arc<Pool> {
        let new = || Arc::new(Pool::new(connection.clone(), self.shutting_down.clone()));
        lock(&self.open).entry(connection.id).or_insert_with(new).clone()
    }

    /// When the connection was opened and last used, if it is open.
    pub(crate) fn activity(&self, connection: Id) -> Option<Activity> {
        lock(&self.open).get(&connection)?.activity()
    }

    /// Closes the connection. Statements that are running go on to their end.
    pub(crate) fn close(&self, connection: Id) {
        lock(&self.open).remove(&connection);
    }

    /// Gives running statements a moment to end, then stops them, so that none is left on a server after the exit.
    pub(crate) async fn shut_down(&self) {
        if timeout(SHUTDOWN_TIME, self.shutting_down.closed()).await.is_err() {
            self.shutting_down.send_replace(true);
            self.shutting_down.closed().await;
        }
    }
}
