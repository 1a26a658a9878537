//! How long a row of `approvals.db` counts: for as long as its process lives to renew it.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::params;

use crate::database::Database;
use crate::error::Error;
use crate::id::Id;

/// How long a question or an attendant outlives a process that was killed.
const LEASE_MILLISECONDS: i64 = 5_000;
const RENEWAL: Duration = Duration::from_secs(1);

/// In milliseconds since the epoch.
pub(super) fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

/// The end of a lease that starts now.
pub(super) fn end() -> i64 {
    now() + LEASE_MILLISECONDS
}

/// Renews the lease of a row for ever, or until the file fails.
pub(super) async fn keep_renewing(database: &Database, table: &str, id: Id) -> Error {
    loop {
        tokio::time::sleep(RENEWAL).await;
        let sql = format!("UPDATE {table} SET lease = ? WHERE id = ?");
        if let Err(error) = database.with(move |db| db.execute(&sql, params![end(), id])).await {
            return error;
        }
    }
}
