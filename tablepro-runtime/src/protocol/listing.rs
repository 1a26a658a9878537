//! The four lists, in pages. Each is written once for a revision, when it is first asked for.

use std::sync::Arc;

use serde_json::{Value, json};
use tablepro_contract::{Kind, Output};

use super::Revision;
use super::error::RpcError;
use super::response::{Body, Freshness, complete};
use crate::listings::List;
use crate::notice::NOTICES_KEY;
use crate::order::sorted_by_key;
use crate::registry::Entry;
use crate::{Context, Service, schema};

pub(super) fn page(service: &Service, list: List, revision: Revision, page: usize) -> Result<Body, RpcError> {
    let pages = service.listings().pages(list, revision).get_or_init(|| {
        let entries = entries(service, list, revision);
        (0..).map_while(|page| write_page(service, list, revision, &entries, page, Freshness::Fixed)).collect()
    });
    pages.get(page).cloned().map(Body::Json).ok_or_else(bad_cursor)
}

/// `resources/list` on a server that has some only at run time.
pub(super) async fn live_resources(context: Context, page: usize) -> Result<Body, RpcError> {
    let (service, revision) = (context.service(), context.revision());
    let mut entries = entries(service, List::Resources, revision);
    if let Some(lister) = &service.settings().lister {
        let listed = lister(context.clone()).await;
        entries.extend(listed.iter().map(|resource| json!(resource).to_string()));
    }
    write_page(service, List::Resources, revision, &entries, page, Freshness::Live)
        .map(Body::Json)
        .ok_or_else(bad_cursor)
}

pub(super) fn bad_cursor() -> RpcError {
    RpcError::invalid_params("`cursor` is not one that this server gave out")
}

/// A cursor is the number of a page. Even an empty list has a first page.
fn write_page(
    service: &Service,
    list: List,
    revision: Revision,
    entries: &[String],
    page: usize,
    freshness: Freshness,
) -> Option<Arc<str>> {
    let size = service.settings().page_size.unwrap_or(usize::MAX);
    let mut pages = entries.chunks(size).skip(page);
    let listed = pages.next().or((page == 0).then_some(&[]))?;
    let others = if pages.next().is_some() { json!({ "nextCursor": (page + 1).to_string() }) } else { json!({}) };
    let others = complete(others, service, revision, freshness).to_string();
    let key = match list {
        List::Tools => "tools",
        List::Resources => "resources",
        List::Templates => "resourceTemplates",
        List::Prompts => "prompts",
    };
    let comma = if others == "{}" { "" } else { "," };
    Some(format!(r#"{{"{key}":[{}]{comma}{}"#, listed.join(","), &others[1..]).into())
}

/// Each entry is written as soon as it is built: a thousand schemas held as `Value`s would take many megabytes.
fn entries(service: &Service, list: List, revision: Revision) -> Vec<String> {
    let kind = match list {
        List::Tools => Kind::Tool,
        List::Resources | List::Templates => Kind::Resource,
        List::Prompts => Kind::Prompt,
    };
    let belongs = |entry: &&Entry| {
        kind != Kind::Resource || entry.definition.declaration.name.contains('{') == (list == List::Templates)
    };
    let write = |entry| {
        let mut listed = match list {
            List::Tools => schema::tool_listing(entry, service.settings().schemas),
            List::Resources => resource(entry, "uri"),
            List::Templates => resource(entry, "uriTemplate"),
            List::Prompts => prompt(service, entry),
        };
        if let Some(members) = listed.as_object_mut().filter(|_| revision == Revision::March2025) {
            members.retain(|key, _| !matches!(key.as_str(), "title" | "outputSchema" | "_meta"));
        }
        listed.to_string()
    };
    service.registry().entries(kind).iter().filter(belongs).map(write).collect()
}

fn resource(entry: &Entry, address: &str) -> Value {
    let definition = entry.definition;
    let mut listed = described(entry, definition.title.unwrap_or(definition.function));
    listed[address] = definition.declaration.name.into();
    let usual = match entry.item().head.output {
        Output::Structured(_) => Some("application/json"),
        Output::Text => Some("text/plain"),
        Output::Nothing | Output::Content => None,
    };
    if let Some(mime_type) = definition.declaration.mime_type.or(usual) {
        listed["mimeType"] = mime_type.into();
    }
    listed
}

fn prompt(service: &Service, entry: &Entry) -> Value {
    let input = schema::input_schema(entry, service.settings().schemas);
    let position = |(name, _): &(&String, _)| entry.arguments().iter().position(|field| field.name == *name);
    // Some clients take a prompt's arguments by position.
    let properties = sorted_by_key(input["properties"].as_object().into_iter().flatten(), position);
    let argument = |(name, property): (&String, &Value)| {
        let required = input["required"].as_array().is_some_and(|required| required.iter().any(|key| key == name));
        let mut argument = json!({ "name": name, "required": required });
        if let Some(description) = property.get("description") {
            argument["description"] = description.clone();
        }
        argument
    };
    let mut listed = described(entry, entry.definition.declaration.name);
    listed["arguments"] = properties.into_iter().map(argument).collect();
    listed
}

fn described(entry: &Entry, name: &str) -> Value {
    let mut listed = json!({ "name": name, "description": schema::description(entry) });
    if let Some(title) = entry.definition.title {
        listed["title"] = title.into();
    }
    if let Some(notice) = entry.notice() {
        listed["_meta"][NOTICES_KEY] = json!([notice]);
    }
    listed
}
