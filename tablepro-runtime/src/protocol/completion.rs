//! `completion/complete`: values for an argument of a prompt or a resource template.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;
use tablepro_contract::{Graph, Kind, Literal, Node, NodeId};

use super::error::RpcError;
use super::response::{Body, Freshness};
use crate::registry::Entry;
use crate::{Completion, Context};

/// The most values that the protocol lets one response hold.
const MOST_VALUES: usize = 100;

#[derive(Deserialize)]
pub(super) struct Params {
    #[serde(rename = "ref")]
    reference: Reference,
    argument: Typing,
    context: Option<Filled>,
}

#[derive(Deserialize)]
struct Reference {
    name: Option<String>,
    uri: Option<String>,
}

#[derive(Deserialize)]
struct Typing {
    name: String,
    value: String,
}

#[derive(Deserialize)]
struct Filled {
    #[serde(default)]
    arguments: BTreeMap<String, String>,
}

/// An item that is unknown, or out of the caller's scope, simply has nothing to suggest.
pub(super) async fn complete(context: Context, params: Params) -> Result<Body, RpcError> {
    let service = context.service();
    let entry = match params.reference {
        Reference { uri: Some(uri), .. } => service.registry().find(Kind::Resource, &uri),
        Reference { name: Some(name), .. } => service.registry().find(Kind::Prompt, &name),
        _ => return Err(RpcError::invalid_params("`ref` needs a `name` or a `uri`")),
    };
    let mut values = Vec::new();
    if let Some(entry) = entry.filter(|entry| context.peer().may_use(entry)) {
        let (Typing { name, value }, graph) = (params.argument, entry.item().graph);
        let typed = value.to_lowercase();
        let offered =
            entry.arguments().iter().filter(|field| field.name == name).flat_map(|field| choices(graph, field.node));
        values.extend(offered.filter(|choice| choice.to_lowercase().starts_with(&typed)).map(str::to_owned));
        if let Some(completer) = service.settings().completer.as_ref().filter(|_| values.is_empty()) {
            let others = params.context.map(|filled| filled.arguments).unwrap_or_default();
            let completion =
                Completion { item: entry.definition.declaration.name, argument: name, typed: value, others };
            values = completer(completion, context.clone()).await;
        }
    }
    let total = values.len();
    values.truncate(MOST_VALUES);
    let result = json!({ "completion": { "values": values, "total": total, "hasMore": total > MOST_VALUES } });
    Ok(Body::of(result, service, context.revision(), Freshness::Uncached))
}

/// Whether the type of any argument lists its values.
pub(super) fn has_choices(entry: &Entry) -> bool {
    entry.arguments().iter().any(|field| !choices(entry.item().graph, field.node).is_empty())
}

fn choices(graph: Graph<'_>, node: NodeId) -> Vec<&'static str> {
    match graph.nodes[node] {
        Node::Bool => vec!["true", "false"],
        Node::Literal(Literal::Text(text)) => vec![text],
        Node::Union(variants) => {
            let current =
                graph.slice(variants).iter().filter(|part| part.alias_of.is_none() && part.life.deprecated.is_none());
            current.flat_map(|variant| choices(graph, variant.node)).collect()
        }
        _ => Vec::new(),
    }
}
