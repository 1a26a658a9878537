//! Questions from a function to the client: elicitation, sampling and roots, the same for every revision.
//!
//! In a session the question is a request, and the function waits for its response. Under the stateless revision the
//! call ends with the question, and starts again from the top with the answer: `context::rounds` keeps that record.

mod form;
mod sampling;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use self::sampling::{Sampled, Sampling};
use crate::sync::lock;
use crate::{Context, Revision, ToolError};

/// What a person did with a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer<T> {
    /// They answered.
    Accepted(T),
    /// They said no.
    Declined,
    /// They closed it without choosing.
    Dismissed,
}

/// A folder or file that the client lets the server work in.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Root {
    /// Its `file:` URI.
    pub uri: String,
    /// Its name for people to read.
    pub name: Option<String>,
}

/// Why a question got no answer. A tool may return it as its own error.
#[derive(Clone, Debug, PartialEq, Eq, ToolError)]
pub enum AskError {
    /// The client lacks this capability.
    ClientLacksCapability(&'static str),
    /// The client answered with an error, or went away.
    ClientDidNotAnswer(String),
    /// The answer is not of the form that was asked for.
    InvalidAnswer(String),
}

/// What a question needs of the client.
#[derive(Clone, Copy)]
enum Need {
    Form,
    Url,
    Sampling,
    Roots,
}

/// Asking the client.
///
/// `key` names the question within the call. Under 2026-07-28 the function **starts again from the top** for each
/// round of answers, so it must ask before it acts. Questions that are awaited together share a round.
impl Context {
    /// Asks the person to fill in a form: a flat struct of strings, numbers, booleans and unit enums. Never for secrets.
    ///
    /// # Errors
    /// If the client cannot show forms, fails, or answers with what is not a `T`.
    pub async fn elicit<T: JsonSchema + DeserializeOwned>(
        &self,
        key: &str,
        message: &str,
    ) -> Result<Answer<T>, AskError> {
        self.elicit_with_schema(key, message, form::schema::<T>()).await
    }

    /// As [`Context::elicit`], with a form whose schema is known only at run time.
    ///
    /// # Errors
    /// As for [`Context::elicit`].
    pub async fn elicit_with_schema<T: DeserializeOwned>(
        &self,
        key: &str,
        message: &str,
        schema: Value,
    ) -> Result<Answer<T>, AskError> {
        let params = json!({ "message": message, "requestedSchema": schema });
        Ok(match read_answer(self.ask(key, Need::Form, params).await?)? {
            Answer::Accepted(content) => Answer::Accepted(read(content)?),
            Answer::Declined => Answer::Declined,
            Answer::Dismissed => Answer::Dismissed,
        })
    }

    /// Asks the person to visit `url`, for what must not pass through the client. Accepting means only that they set off.
    ///
    /// # Errors
    /// If the client cannot open URLs, or fails.
    pub async fn elicit_url(&self, key: &str, message: &str, url: &str) -> Result<Answer<()>, AskError> {
        let mut params = json!({ "mode": "url", "message": message, "url": url });
        if !self.revision().is_stateless() {
            params["elicitationId"] = format!("{key}-{}", self.peer().session.next_number()).into();
        }
        Ok(match read_answer(self.ask(key, Need::Url, params).await?)? {
            Answer::Accepted(_) => Answer::Accepted(()),
            Answer::Declined => Answer::Declined,
            Answer::Dismissed => Answer::Dismissed,
        })
    }

    /// Asks the client's model for a message.
    ///
    /// # Errors
    /// If the client cannot sample, or fails.
    pub async fn sample(&self, key: &str, request: Sampling) -> Result<Sampled, AskError> {
        read(self.ask(key, Need::Sampling, request.into_params()).await?)
    }

    /// Asks the client for its roots.
    ///
    /// # Errors
    /// If the client cannot list them, or fails.
    pub async fn roots(&self, key: &str) -> Result<Vec<Root>, AskError> {
        #[derive(Deserialize)]
        struct Listed {
            roots: Vec<Root>,
        }
        read::<Listed>(self.ask(key, Need::Roots, json!({})).await?).map(|listed| listed.roots)
    }

    async fn ask(&self, key: &str, need: Need, params: Value) -> Result<Value, AskError> {
        let (client, revision) = (self.client(), self.revision());
        let (method, capability, capable) = match need {
            Need::Form => ("elicitation/create", "elicitation", client.can_elicit() && revision >= Revision::June2025),
            Need::Url => {
                ("elicitation/create", "elicitation.url", client.can_elicit_url() && revision >= Revision::November2025)
            }
            Need::Sampling => ("sampling/createMessage", "sampling", client.can_sample()),
            Need::Roots => ("roots/list", "roots", client.can_list_roots()),
        };
        let rounds = &self.request().rounds;
        if !capable {
            lock(rounds).lacked(capability);
            return Err(AskError::ClientLacksCapability(capability));
        }
        if !revision.is_stateless() {
            return self.peer().session.ask(self, method, &params).await.map_err(AskError::ClientDidNotAnswer);
        }
        let answer = lock(rounds).answer_or_ask(key, json!({ "method": method, "params": params }));
        if let Some(answer) = answer {
            return Ok(answer);
        }
        // An `async fn` is dropped here, so that it cannot act without the answer.
        self.interrupt();
        if !lock(rounds).holds_thread {
            self.cancelled().await;
        }
        Err(AskError::ClientDidNotAnswer("the answer will come with the next round of this call".to_owned()))
    }
}

fn read<T: DeserializeOwned>(answer: Value) -> Result<T, AskError> {
    serde_json::from_value(answer).map_err(|error| AskError::InvalidAnswer(error.to_string()))
}

fn read_answer(mut answer: Value) -> Result<Answer<Value>, AskError> {
    match answer["action"].as_str() {
        Some("accept") => Ok(Answer::Accepted(
            Some(answer["content"].take()).filter(|content| !content.is_null()).unwrap_or(json!({})),
        )),
        Some("decline") => Ok(Answer::Declined),
        Some("cancel") => Ok(Answer::Dismissed),
        _ => Err(AskError::InvalidAnswer("`action` must be accept, decline or cancel".to_owned())),
    }
}

impl std::fmt::Display for AskError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::ClientLacksCapability(name) => write!(formatter, "this needs a client with the `{name}` capability"),
            Self::ClientDidNotAnswer(reason) => write!(formatter, "the client did not answer: {reason}"),
            Self::InvalidAnswer(reason) => write!(formatter, "the client's answer does not fit the question: {reason}"),
        }
    }
}

impl std::error::Error for AskError {}
