//! Finds the resource or URL action that a URI addresses, and writes the URI's variables as its arguments.

use std::cmp::Reverse;

use serde_json::{Map, Value};
use tablepro_contract::{Graph, Kind, Node, NodeId};

use crate::notice::Tombstone;
use crate::order::sorted_by_key;
use crate::registry::{Entry, Registry};
use crate::uri_template::{Captures, UriTemplate};

/// The templates of one kind, present and removed, the most specific first.
pub(crate) struct Routes(Vec<(UriTemplate, Destination)>);

#[derive(Clone, Copy)]
enum Destination {
    Present(&'static Entry),
    Removed(&'static Tombstone),
}

/// What a URI addresses.
pub(crate) enum Found {
    /// An item, with its arguments as JSON.
    Present(&'static Entry, String),
    Removed(&'static Tombstone),
}

impl Routes {
    pub(crate) fn new(registry: &'static Registry, kind: Kind) -> Self {
        let present =
            registry.entries(kind).iter().map(|entry| (entry.definition.declaration.name, Destination::Present(entry)));
        let removed =
            registry.removed(kind).map(|tombstone| (tombstone.name.as_str(), Destination::Removed(tombstone)));
        let routes = present.chain(removed).map(|(name, to)| (UriTemplate::new(name), to));
        // A present template may well have taken over the URIs of a removed one.
        Self(sorted_by_key(routes, |(template, to)| {
            (matches!(to, Destination::Removed(_)), Reverse(template.specificity()))
        }))
    }

    pub(crate) fn find(&self, uri: &str) -> Option<Found> {
        let (captures, destination) = self.0.iter().find_map(|(template, to)| Some((template.capture(uri)?, *to)))?;
        Some(match destination {
            Destination::Present(entry) => Found::Present(entry, arguments(entry, captures)),
            Destination::Removed(tombstone) => Found::Removed(tombstone),
        })
    }
}

/// Every variable is a string, which the argument check repairs to its declared type.
fn arguments(entry: &Entry, captures: Captures<'_>) -> String {
    let item = entry.item();
    let mut arguments = Map::new();
    for (key, value) in captures.query {
        match field(item.graph, item.head.input, &key).map(|node| item.graph.nodes[node]) {
            // A list is sent by repeating its key, unless it is written as JSON.
            Some(Node::List(_)) if !value.starts_with('[') => {
                if let Value::Array(values) = arguments.entry(key).or_insert_with(|| Value::Array(Vec::new())) {
                    values.push(value.into());
                }
            }
            // Links gather keys on their travels that were never meant for us.
            None if entry.removed_input(&key).is_none() => {}
            _ => drop(arguments.insert(key.into_owned(), value.into())),
        }
    }
    arguments.extend(captures.path.into_iter().map(|(name, value)| (name.to_owned(), value.into())));
    Value::Object(arguments).to_string()
}

/// The values that the input takes under `key`.
fn field(graph: Graph<'_>, input: NodeId, key: &str) -> Option<NodeId> {
    match graph.nodes[input] {
        Node::Object(object) => {
            let declared = graph.find(object.fields, key).map(|part| graph.parts[part].node);
            declared.or(object.entries.map(|entries| entries.value))
        }
        Node::Union(variants) => graph.slice(variants).iter().find_map(|variant| field(graph, variant.node, key)),
        _ => None,
    }
}
