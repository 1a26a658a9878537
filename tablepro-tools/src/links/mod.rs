//! The `tablepro://` links. Each is a URL action, so each is under contract.
//!
//! Any web page can make the desktop open a link. So a link returns no data and runs no SQL, and a person approves
//! whatever would last beyond a tab. `command` is `open`, and `relay` takes a link to the running server.

pub(crate) mod command;
mod connect;
mod error;
mod import;
mod integrations;
pub(crate) mod relay;

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::prelude::*;
use tablepro_runtime::{Activity, CallError, Reply, Service};

use self::error::LinkError;
use crate::approvals::{Decision, Question};
use crate::gate::Gate;

const SCHEME: &str = "tablepro";
const HOSTS: [&str; 3] = ["connect", "import", "integrations"];
/// How long a person has to answer a link.
const PATIENCE: Duration = Duration::from_secs(300);

/// What came of opening a link.
#[derive(Serialize, Deserialize)]
struct Report {
    outcome: Result<Done, String>,
    /// Deprecation notices.
    warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
enum Done {
    Message(String),
    Paired(Paired),
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Paired {
    /// Whether the person said yes.
    approved: bool,
    /// The URL to open, which carries the code or the refusal to the client.
    redirect: String,
}

/// Carries out a link in this process.
async fn open_here(service: &Service, link: &str) -> Report {
    let unroutable = || {
        let error = unroutable(link);
        service.record(&Activity::new("link", "link.open").outcome("error").details(error.code()));
        error.to_string()
    };
    if !link.split_once(':').is_some_and(|(scheme, _)| scheme.eq_ignore_ascii_case(SCHEME)) {
        return Report { outcome: Err(unroutable()), warnings: Vec::new() };
    }
    let invocation = service.open_link(link).await;
    let outcome = match invocation.outcome {
        Ok(Reply::Text(message)) => Ok(Done::Message(message)),
        Ok(Reply::Json(json)) => {
            serde_json::from_str(json.as_str()).map(Done::Paired).map_err(|error| error.to_string())
        }
        Ok(_) => unreachable!("a link returns a message or a pairing"),
        Err(error) if error.code() == CallError::UNKNOWN_LINK => Err(unroutable()),
        Err(error) => Err(error::without_rpc_prefix(error.message())),
    };
    Report { outcome, warnings: invocation.notices.iter().map(|notice| notice.text.clone()).collect() }
}

/// Names the first part of a link that is wrong.
fn unroutable(link: &str) -> LinkError {
    let (scheme, rest) = link.split_once(':').unwrap_or((link, ""));
    let rest = rest.trim_start_matches('/').split(['?', '#']).next().unwrap_or_default();
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    if !scheme.eq_ignore_ascii_case(SCHEME) {
        LinkError::UnknownScheme(scheme.to_owned())
    } else if HOSTS.contains(&host) {
        LinkError::MalformedPath(format!("{host}{path}"))
    } else {
        LinkError::UnknownHost(host.to_owned())
    }
}

/// Puts a link's question to a person.
async fn ask(gate: &Gate, context: &Context, question: &Question) -> Result<Decision, LinkError> {
    let asking = tokio::time::timeout(PATIENCE, gate.desk.decide(question, context.uri(), PATIENCE));
    asking.await.map_err(|_| LinkError::Forbidden("No one approved this link within five minutes".into()))??.ok_or_else(
        || {
            let how = "Open it at a terminal, or while `tablepro-mcp console` is running, or pass --yes.";
            LinkError::Forbidden(format!("This link needs a person's approval. {how}"))
        },
    )
}

/// As [`ask`], where a no is a failure.
async fn confirm(gate: &Gate, context: &Context, question: &Question) -> Result<(), LinkError> {
    if ask(gate, context, question).await?.approved {
        Ok(())
    } else {
        Err(LinkError::Forbidden("User denied this link".into()))
    }
}

/// A required parameter that is blank counts as missing.
fn require(parameter: &'static str, value: &str) -> Result<(), LinkError> {
    if value.trim().is_empty() { Err(LinkError::MissingParameter(parameter)) } else { Ok(()) }
}
