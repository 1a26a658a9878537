//! The requests that a server sends in a session, and the client's responses to them.

use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::{Session, notification};
use crate::Context;
use crate::sync::lock;

type Answered = Result<Value, String>;
/// Open questions, by the id that each was sent with.
pub(super) type Questions = Vec<(u64, oneshot::Sender<Answered>)>;

/// A question in flight. Dropping it unanswered withdraws it.
struct Question<'a> {
    context: &'a Context,
    number: u64,
}

impl Session {
    /// Says that the client will send nothing more, so that no function waits for its answer.
    pub(crate) fn close(&self) {
        *lock(&self.questions) = None;
    }

    /// Sends the client a request on behalf of `context`, and waits for its result or the words of its error.
    pub(crate) async fn ask(&self, context: &Context, method: &str, params: &Value) -> Answered {
        let gone = || "it is no longer connected".to_owned();
        let (number, (sender, answer)) = (self.next_number(), oneshot::channel());
        lock(&self.questions).as_mut().ok_or_else(gone)?.push((number, sender));
        let _question = Question { context, number };
        let request = format!(r#"{{"jsonrpc":"2.0","id":{number},"method":"{method}","params":{params}}}"#);
        if !context.send(request.into_bytes()) {
            return Err(gone());
        }
        context.unless_interrupted(std::pin::pin!(answer)).await.and_then(Result::ok).ok_or_else(gone)?
    }

    /// Takes in the client's response. One that answers no open question is dropped.
    pub(crate) fn answered(&self, id: Option<&str>, result: Option<&str>, error: Option<&str>) {
        let Some(sender) = id.and_then(|id| self.take_question(id.trim_matches('"').parse().ok()?)) else { return };
        let read = |json: Option<&str>| json.and_then(|json| serde_json::from_str::<Value>(json).ok());
        let refusal = || read(error).and_then(|error| Some(error["message"].as_str()?.to_owned())).unwrap_or_default();
        // The function may have stopped waiting this very moment.
        let _ = sender.send(read(result).ok_or_else(refusal));
    }

    fn take_question(&self, number: u64) -> Option<oneshot::Sender<Answered>> {
        let mut questions = lock(&self.questions);
        let questions = questions.as_mut()?;
        let position = questions.iter().position(|(asked, _)| *asked == number)?;
        Some(questions.swap_remove(position).1)
    }
}

impl Drop for Question<'_> {
    fn drop(&mut self) {
        let peer = self.context.peer();
        if peer.session.take_question(self.number).is_some() {
            // Or the client would go on showing a form that no one waits for.
            peer.outlet.send(notification("notifications/cancelled", &json!({ "requestId": self.number })));
        }
    }
}
