//! Gets a person's answer for a link.

use std::time::Duration;

use tablepro_runtime::Context;

use super::error::LinkError;
use crate::approvals::{Decision, Question};
use crate::gate::Gate;

/// How long a person has to answer a link.
const PATIENCE: Duration = Duration::from_secs(300);

/// Puts a link's question to a person.
pub(super) async fn ask(gate: &Gate, context: &Context, question: &Question) -> Result<Decision, LinkError> {
    let asking = tokio::time::timeout(PATIENCE, gate.desk.decide(question, context.uri(), PATIENCE));
    asking.await.map_err(|_| LinkError::Forbidden("No one approved this link within five minutes".into()))??.ok_or_else(
        || {
            let how = "Open it at a terminal, or while `tablepro-mcp console` is running, or pass --yes.";
            LinkError::Forbidden(format!("This link needs a person's approval. {how}"))
        },
    )
}

/// As [`ask`], where a no is a failure.
pub(super) async fn confirm(gate: &Gate, context: &Context, question: &Question) -> Result<(), LinkError> {
    if ask(gate, context, question).await?.approved {
        Ok(())
    } else {
        Err(LinkError::Forbidden("User denied this link".into()))
    }
}
