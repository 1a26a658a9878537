//! How the guards reach a person. `approvals` is this program's own way.

use std::time::Duration;

use async_trait::async_trait;

use super::grant::Grant;
use crate::connection::Connection;

/// How long a person has to answer.
pub(crate) const APPROVAL_TIME: Duration = Duration::from_secs(30);

/// What a person is asked to allow.
#[derive(Debug, Clone, Copy)]
pub struct Question<'a> {
    /// Who wants it.
    pub caller: &'a Grant,
    /// On which connection.
    pub connection: &'a Connection,
    /// The one statement to run, under safe mode; `None` to use the connection for the rest of the session.
    pub statement: Option<&'a str>,
}

/// What came of asking.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    /// A person said yes.
    Approved,
    /// A person said no.
    Denied,
    /// There is no one to ask. The text tells the caller how to get someone.
    NoOneToAsk(String),
}

/// A way to ask a person.
#[async_trait]
pub trait Approver: Send + Sync {
    /// Asks, and waits. The future is dropped when the time is up or the call is cancelled.
    async fn ask(&self, question: Question<'_>) -> Answer;
}
