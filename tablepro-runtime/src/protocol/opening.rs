//! How a server introduces itself: `initialize`, `server/discover`, and the capabilities that it declares.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tablepro_contract::Kind;

use super::error::RpcError;
use super::response::{Freshness, complete};
use super::{Revision, Session, Verdict, completion};
use crate::registry::Registry;
use crate::settings::Settings;
use crate::signature::Source;
use crate::{Capability, Client, Service};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Hello<'a> {
    #[serde(default)]
    protocol_version: Value,
    #[serde(borrow)]
    client_info: Option<&'a RawValue>,
    #[serde(borrow)]
    capabilities: Option<&'a RawValue>,
}

pub(super) fn initialize(session: &Session, hello: Hello<'_>) -> Result<Value, RpcError> {
    let asked = hello.protocol_version.as_str().and_then(Revision::parse);
    let revision = asked.filter(|revision| !revision.is_stateless()).unwrap_or_default();
    if !session
        .open(revision, Client::read(hello.client_info.map(RawValue::get), hello.capabilities.map(RawValue::get)))
    {
        return Err(RpcError::invalid_request("Session already initialized").with_verdict(Verdict::Served));
    }
    let settings = session.service().settings();
    let mut info = settings.info.clone();
    if revision < Revision::November2025 {
        (info.description, info.website_url, info.icons) = (None, None, Vec::new());
    }
    if revision < Revision::June2025 {
        info.title = None;
    }
    Ok(introduce(json!({ "protocolVersion": revision.as_str(), "serverInfo": info }), settings, session.is_lasting()))
}

pub(super) fn discover(service: &Service) -> Value {
    let result =
        introduce(json!({ "supportedVersions": Revision::ALL.map(Revision::as_str) }), service.settings(), true);
    complete(result, service, Revision::July2026, Freshness::Fixed)
}

/// A client that shakes hands and gets no session has no stream on which to hear news.
fn introduce(mut result: Value, settings: &Settings, hears_news: bool) -> Value {
    let changes = hears_news && settings.has(Capability::ListChanges);
    let declared = [
        (Capability::Tools, "tools", true),
        (Capability::Resources, "resources", true),
        (Capability::Prompts, "prompts", true),
        (Capability::Logging, "logging", false),
        (Capability::Completions, "completions", false),
    ];
    result["capabilities"] = json!({});
    for (capability, key, is_list) in declared.into_iter().filter(|(capability, ..)| settings.has(*capability)) {
        let options = &mut result["capabilities"][key];
        *options = if is_list { json!({ "listChanged": changes }) } else { json!({}) };
        if capability == Capability::Resources {
            options["subscribe"] = (hears_news && settings.has(Capability::Subscriptions)).into();
        }
    }
    if let Some(instructions) = &settings.instructions {
        result["instructions"] = instructions.as_str().into();
    }
    result
}

/// The capabilities that a catalog calls for.
pub(crate) fn implied_capabilities(registry: &'static Registry) -> impl Iterator<Item = Capability> {
    // A client that remembers a removed name must still be able to ask, and be told what replaces it.
    let had = |kind: Kind| {
        // Parsing a large lock would double the time to start, and most never mention the kind.
        memchr::memmem::find(registry.manifest().lock, json!(kind).to_string().as_bytes()).is_some()
            && registry.removed(kind).next().is_some()
    };
    let has = |kind| !registry.entries(kind).is_empty() || had(kind);
    let entries = |kinds: &'static [Kind]| kinds.iter().flat_map(|kind| registry.entries(*kind));
    let can_log = entries(&[Kind::Tool, Kind::Resource, Kind::Prompt])
        .flat_map(|entry| entry.definition.parameters)
        .any(|parameter| matches!(parameter.source, Source::Context));
    let implied = [
        (Capability::Tools, has(Kind::Tool)),
        (Capability::Resources, has(Kind::Resource)),
        (Capability::Prompts, has(Kind::Prompt)),
        (Capability::Logging, can_log),
        (Capability::Completions, entries(&[Kind::Resource, Kind::Prompt]).any(completion::has_choices)),
    ];
    implied.into_iter().filter_map(|(capability, holds)| holds.then_some(capability))
}
