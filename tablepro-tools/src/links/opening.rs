//! Carries out a link in this process, and says what came of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::prelude::*;
use tablepro_runtime::{Activity, CallError, Reply, Service};

use super::error::LinkError;
use crate::wording;

const SCHEME: &str = "tablepro";
const HOSTS: [&str; 3] = ["connect", "import", "integrations"];

/// What came of opening a link.
#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    pub outcome: Result<Done, String>,
    /// Deprecation notices.
    pub warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Done {
    Message(String),
    Paired(Paired),
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
pub(crate) struct Paired {
    /// Whether the person said yes.
    pub approved: bool,
    /// The URL to open, which carries the code or the refusal to the client.
    pub redirect: String,
}

/// Carries out a link in this process.
pub(crate) async fn open_here(service: &Service, link: &str) -> Report {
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
        Err(error) => Err(wording::for_a_person(&error).to_owned()),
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
