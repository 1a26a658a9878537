//! Who is there to answer. With no one, a question is refused at once instead of left to time out.

use rusqlite::params;

use super::lease::{self, now};
use crate::database::Database;
use crate::error::Result;
use crate::id::Id;

/// Who would see a question.
#[derive(Default)]
pub(super) struct Attendance {
    pub at_all: bool,
    /// Someone is there for its link in particular.
    pub for_link: bool,
}

impl Attendance {
    /// That for a question of the link with this key, or of no link.
    pub async fn read(database: &Database, link_key: Option<String>) -> Result<Self> {
        const COUNT: &str =
            "SELECT count(*), count(link) FROM attendants WHERE lease > ? AND (link IS NULL OR link = ?)";
        let read = |row: &rusqlite::Row| Ok(Self { at_all: row.get(0)?, for_link: row.get(1)? });
        database.read(move |db| db.prepare_cached(COUNT)?.query_one(params![now(), link_key], read)).await
    }
}

/// Is listed as an attendant while `work` runs.
pub(super) async fn attending<T>(
    database: &Database,
    link_key: Option<String>,
    work: impl Future<Output = T>,
) -> Result<T> {
    let id = Id::random();
    let arriving = database.with(move |db| {
        // Long enough ago that it cannot be a process which slept with its machine.
        db.execute("DELETE FROM attendants WHERE lease < ?", [now() - 365 * 86_400_000])?;
        db.execute("INSERT INTO attendants VALUES (?, ?, ?)", params![id, link_key, lease::end()])
    });
    arriving.await?;
    let done = tokio::select! {
        done = work => done,
        failure = lease::keep_renewing(database, "attendants", id) => return Err(failure),
    };
    database.with(move |db| db.execute("DELETE FROM attendants WHERE id = ?", [id])).await?;
    Ok(done)
}
