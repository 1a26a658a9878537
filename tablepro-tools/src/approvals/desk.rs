//! The questions that wait: posting one and waiting for its answer, and answering those of others.

use std::time::Duration;

use async_trait::async_trait;
use rusqlite::{OptionalExtension, params};
use serde::Serialize;
use tablepro_runtime::{Activity, Level};

use super::attendance::{self, Attendance};
use super::lease::{self, now};
use super::question::{Decision, Question};
use super::terminal;
use crate::access::{self, APPROVAL_TIME, Answer, Approver};
use crate::database::{Database, from_json, to_json};
use crate::error::Result;
use crate::home::Home;
use crate::id::Id;
use crate::log::Log;
use crate::secret;
use crate::sql::without_passwords;

const MIGRATIONS: &[&str] = &[include_str!("format-1.sql")];
const POLL: Duration = Duration::from_millis(50);

/// Where questions wait. Clones share one open file.
#[derive(Clone)]
pub(crate) struct Desk {
    database: Database,
    log: Log,
}

/// A question that waits for its answer.
#[derive(Serialize)]
pub(crate) struct Pending {
    pub id: Id,
    /// In milliseconds since the epoch.
    pub deadline: i64,
    #[serde(flatten)]
    pub question: Question,
}

/// Takes a question off the desk when its asker stops waiting.
struct Posted {
    id: Id,
    /// `None` once it has been taken off.
    database: Option<Database>,
}

impl Desk {
    pub(crate) fn new(home: &Home, log: Log) -> Self {
        Self { database: Database::new(home, "approvals.db", MIGRATIONS), log }
    }

    /// Asks, and waits until dropped; `patience` is what the person is told. `None` if there is no one to ask.
    pub(crate) async fn decide(
        &self,
        question: &Question,
        link: Option<&str>,
        patience: Duration,
    ) -> Result<Option<Decision>> {
        let link = link.map(link_key);
        let at_terminal = terminal::is_at_hand() && !Attendance::read(&self.database, link.clone()).await?.for_link;
        let mut posted = self.post(question, link.clone(), patience).await?;
        let asking_here = async {
            if at_terminal {
                self.answer(posted.id, terminal::ask(question).await).await?;
            }
            std::future::pending().await
        };
        let decision = tokio::select! {
            decision = self.wait(posted.id, link, at_terminal) => decision,
            failure = asking_here => failure,
            failure = lease::keep_renewing(&self.database, "questions", posted.id) => Err(failure),
        }?;
        // A command may exit before a dropped question has been taken off, and a person would then answer that one.
        posted.withdraw().await;
        if let Some(Decision { approved, .. }) = decision {
            let entry = Activity::new("access", "access.approval").details(&question.title);
            self.log.record(&if approved { entry } else { entry.outcome("denied").level(Level::Warn) });
        }
        Ok(decision)
    }

    async fn post(&self, question: &Question, link: Option<String>, patience: Duration) -> Result<Posted> {
        let (id, question, deadline) = (Id::random(), question.clone(), now() + patience.as_millis() as i64);
        let posted = Posted { id, database: Some(self.database.clone()) };
        let stored = self.database.with(move |db| {
            db.execute("DELETE FROM questions WHERE max(deadline, lease) < ?", [now()])?;
            let values = params![id, link, to_json(&question)?, deadline, lease::end()];
            db.execute("INSERT INTO questions VALUES (?, ?, ?, ?, ?, NULL)", values)
        });
        stored.await.map(|_| posted)
    }

    async fn wait(&self, id: Id, link: Option<String>, at_terminal: bool) -> Result<Option<Decision>> {
        const READ: &str = "SELECT decision FROM questions WHERE id = ? AND decision IS NOT NULL";
        loop {
            // Looked up first, so that an attendant who answers and leaves at once is still heard.
            let attended = at_terminal || Attendance::read(&self.database, link.clone()).await?.at_all;
            let decision =
                self.database.with(move |db| db.query_one(READ, [id], |row| from_json(row, 0)).optional()).await?;
            if decision.is_some() || !attended {
                return Ok(decision);
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// The questions that wait, the oldest first: all of them, or those of one link.
    pub(crate) async fn pending(&self, link: Option<&str>) -> Result<Vec<Pending>> {
        const LIST: &str = "SELECT id, deadline, question FROM questions
            WHERE decision IS NULL AND min(lease, deadline) > ?1 AND (?2 IS NULL OR link = ?2) ORDER BY rowid";
        let link = link.map(link_key);
        let read =
            |row: &rusqlite::Row| Ok(Pending { id: row.get(0)?, deadline: row.get(1)?, question: from_json(row, 2)? });
        self.database.read(move |db| db.prepare_cached(LIST)?.query_map(params![now(), link], read)?.collect()).await
    }

    /// Answers a question. False if it no longer waits: the first answer stands.
    pub(crate) async fn answer(&self, id: Id, decision: Decision) -> Result<bool> {
        const ANSWER: &str =
            "UPDATE questions SET decision = ? WHERE id = ? AND decision IS NULL AND min(lease, deadline) > ?";
        self.database.with(move |db| Ok(db.execute(ANSWER, params![to_json(&decision)?, id, now()])? > 0)).await
    }

    /// Counts as present while `work` runs: for every question, or for those of one link.
    pub(crate) async fn attending<T>(&self, link: Option<&str>, work: impl Future<Output = T>) -> Result<T> {
        attendance::attending(&self.database, link.map(link_key), work).await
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
}

#[async_trait]
impl Approver for Desk {
    async fn ask(&self, access::Question { caller, connection, statement }: access::Question<'_>) -> Answer {
        let (client, name) = (&caller.name, &connection.name);
        let question = match statement {
            None => Question::new(&format!("Let {client} use {name}?"), "This lasts until the client's session ends."),
            Some(sql) => Question::new(&format!("Let {client} run this on {name}?"), "This allows the statement once.")
                .sql(&without_passwords(sql, connection.target.kind.dialect())),
        };
        match self.decide(&question.on(connection), None, APPROVAL_TIME).await {
            Ok(Some(Decision { approved: true, .. })) => Answer::Approved,
            Ok(Some(_)) => Answer::Denied,
            Ok(None) => {
                let setting = if statement.is_some() { "--safe-mode silent" } else { "--ai-policy alwaysAllow" };
                Answer::NoOneToAsk(format!(
                    "Ask the user to run `tablepro-mcp console` and approve it there, then try again. A connection \
                     saved with `{setting}` needs none."
                ))
            }
            Err(error) => Answer::NoOneToAsk(error.to_string()),
        }
    }
}

impl Posted {
    /// If this fails or never runs, the lease runs out instead.
    fn withdraw(&mut self) -> impl Future<Output = ()> + use<> {
        let (id, database) = (self.id, self.database.take());
        async move {
            let Some(database) = database else { return };
            let _withdrawn = database.with(move |db| db.execute("DELETE FROM questions WHERE id = ?", [id])).await;
        }
    }
}

impl Drop for Posted {
    fn drop(&mut self) {
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(self.withdraw());
        }
    }
}

/// A link may hold SQL or a client's state, so only its hash is stored.
fn link_key(link: &str) -> String {
    secret::digest(&[], link)
}
