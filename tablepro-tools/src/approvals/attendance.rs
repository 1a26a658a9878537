//! Who is there to answer. With no one, a question is refused at once instead of left to time out.

use rusqlite::params;

use super::{Decision, Desk, LEASE_MILLISECONDS, POLL, Pending, link_key, now, terminal};
use crate::error::Result;
use crate::id::Id;

/// Who would see a question.
#[derive(Default)]
pub(super) struct Attendance {
    pub at_all: bool,
    /// Someone is there for its link in particular.
    pub for_link: bool,
}

impl Desk {
    /// Counts as present while `work` runs: for every question, or for those of one link.
    pub(crate) async fn attending<T>(&self, link: Option<&str>, work: impl Future<Output = T>) -> Result<T> {
        let (id, link) = (Id::random(), link.map(link_key));
        let arriving = self.database.with(move |db| {
            // Long enough ago that it cannot be a process which slept with its machine.
            db.execute("DELETE FROM attendants WHERE lease < ?", [now() - 365 * 86_400_000])?;
            db.execute("INSERT INTO attendants VALUES (?, ?, ?)", params![id, link, now() + LEASE_MILLISECONDS])
        });
        arriving.await?;
        let done = tokio::select! {
            done = work => done,
            failure = self.keep_renewing("UPDATE attendants SET lease = ? WHERE id = ?", id) => return Err(failure),
        };
        self.database.with(move |db| db.execute("DELETE FROM attendants WHERE id = ?", [id])).await?;
        Ok(done)
    }

    /// Answers the questions of one link, for ever or until the file fails: with yes, or as the person at the terminal says.
    pub(crate) async fn keep_answering<T>(&self, link: &str, always_yes: bool) -> Result<T> {
        loop {
            for Pending { id, question, .. } in self.pending(Some(link)).await? {
                let deciding = async { if always_yes { Decision::YES } else { terminal::ask(&question).await } };
                tokio::select! {
                    decision = deciding => drop(self.answer(id, decision).await?),
                    settled = self.settled(link, id) => settled?,
                }
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// Waits until a question is answered elsewhere, or withdrawn.
    async fn settled(&self, link: &str, id: Id) -> Result<()> {
        while self.pending(Some(link)).await?.iter().any(|pending| pending.id == id) {
            tokio::time::sleep(POLL).await;
        }
        Ok(())
    }

    pub(super) async fn attendance(&self, link_key: Option<String>) -> Result<Attendance> {
        const COUNT: &str =
            "SELECT count(*), count(link) FROM attendants WHERE lease > ? AND (link IS NULL OR link = ?)";
        let read = |row: &rusqlite::Row| Ok(Attendance { at_all: row.get(0)?, for_link: row.get(1)? });
        self.database.read(move |db| db.prepare_cached(COUNT)?.query_one(params![now(), link_key], read)).await
    }
}
