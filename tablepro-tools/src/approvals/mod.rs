//! Carries questions to a person and answers back, through `approvals.db`.
//!
//! The process that asks is often not the one that a person is looking at: a server on stdio has no terminal, and the
//! console is a program of its own. So questions wait in a file, where an *attendant* answers them: the console for
//! any question, and `open` for those of its own link.

mod attendance;
mod question;
pub(crate) mod terminal;

use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use rusqlite::{OptionalExtension, params};
use serde::Serialize;
use tablepro_runtime::{Activity, Level};

pub(crate) use self::question::{Decision, Offer, Question};
use crate::access::{self, APPROVAL_TIME, Answer, Approver};
use crate::error::Result;
use crate::home::Home;
use crate::id::Id;
use crate::log::Log;
use crate::secret;
use crate::sql::without_passwords;
use crate::store::{Database, from_json, to_json};

const MIGRATIONS: &[&str] = &[include_str!("format-1.sql")];
const POLL: Duration = Duration::from_millis(50);
/// How long a question or an attendant outlives a process that was killed.
const LEASE_MILLISECONDS: i64 = 5_000;
const RENEWAL: Duration = Duration::from_secs(1);

/// Where questions wait. Clones share one open file.
#[derive(Clone)]
pub struct Desk {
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
struct Posted(Database, Id);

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
        let at_terminal = terminal::is_at_hand() && !self.attendance(link.clone()).await?.for_link;
        let posted = self.post(question, link.clone(), patience).await?;
        let asking_here = async {
            if at_terminal {
                self.answer(posted.1, terminal::ask(question).await).await?;
            }
            std::future::pending().await
        };
        let decision = tokio::select! {
            decision = self.wait(posted.1, link, at_terminal) => decision,
            failure = asking_here => failure,
            failure = self.keep_renewing("UPDATE questions SET lease = ? WHERE id = ?", posted.1) => Err(failure),
        }?;
        if let Some(Decision { approved, .. }) = decision {
            let entry = Activity::new("access", "access.approval").details(&question.title);
            self.log.record(&if approved { entry } else { entry.outcome("denied").level(Level::Warn) });
        }
        Ok(decision)
    }

    async fn post(&self, question: &Question, link: Option<String>, patience: Duration) -> Result<Posted> {
        let (posted, question) = (Posted(self.database.clone(), Id::random()), question.clone());
        let (id, deadline) = (posted.1, now() + patience.as_millis() as i64);
        let stored = self.database.with(move |db| {
            db.execute("DELETE FROM questions WHERE max(deadline, lease) < ?", [now()])?;
            let values = params![id, link, to_json(&question)?, deadline, now() + LEASE_MILLISECONDS];
            db.execute("INSERT INTO questions VALUES (?, ?, ?, ?, ?, NULL)", values)
        });
        stored.await.map(|_| posted)
    }

    async fn wait(&self, id: Id, link: Option<String>, at_terminal: bool) -> Result<Option<Decision>> {
        const READ: &str = "SELECT decision FROM questions WHERE id = ? AND decision IS NOT NULL";
        loop {
            // Looked up first, so that an attendant who answers and leaves at once is still heard.
            let attended = at_terminal || self.attendance(link.clone()).await?.at_all;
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

    /// Renews a row's lease for ever, or until the file fails.
    async fn keep_renewing(&self, sql: &'static str, id: Id) -> crate::error::Error {
        loop {
            tokio::time::sleep(RENEWAL).await;
            if let Err(error) =
                self.database.with(move |db| db.execute(sql, params![now() + LEASE_MILLISECONDS, id])).await
            {
                return error;
            }
        }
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

impl Drop for Posted {
    fn drop(&mut self) {
        let (database, id) = (self.0.clone(), self.1);
        // If this never runs, the lease runs out instead.
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async move {
                database.with(move |db| db.execute("DELETE FROM questions WHERE id = ?", [id])).await
            });
        }
    }
}

/// A link may hold SQL or a client's state, so only its hash is stored.
fn link_key(link: &str) -> String {
    secret::digest(&[], link)
}

fn now() -> i64 {
    Timestamp::now().as_millisecond()
}
