//! Replaces the opaque types of a compiled or recorded item by what their JSON Schemas say.

use std::collections::HashSet;

use super::Lowering;
use crate::{Constraint, Direction, GraphBuf, ItemBuf, Node, NodeId, Opaque, Output, Refined, hash};

/// The item with its opaque types spelt out, so that the rules can see into them. Every id keeps its meaning.
///
/// A schema that cannot be lowered becomes a constraint that is only equal to itself, so a change to it is undecided.
#[inline]
pub fn expand(item: &ItemBuf) -> ItemBuf {
    let mut item = item.clone();
    let output = if let Output::Structured(root) = item.head.output { Some((root, Direction::Output)) } else { None };
    for (root, direction) in [(item.head.input, Direction::Input)].into_iter().chain(output) {
        for (id, opaque) in opaque_nodes(&item.graph, root) {
            let text = match opaque {
                Opaque::Compiled { schema, .. } => schema(direction),
                Opaque::Recorded(text) => text.to_owned(),
            };
            let schema: serde_json::Value = serde_json::from_str(&text).unwrap_or_else(|_| text.into());
            item.graph.nodes[id] = match Lowering::new(&schema, &mut item.graph).run(None) {
                Ok(node) => item.graph.nodes[node],
                Err(_) => {
                    let digest = hash(crate::Literal::from_json(&schema).to_json().to_string().as_bytes());
                    let constraint = Constraint::Other { keyword: "opaque", digest, trigger: None, refuses: None };
                    Node::Refined(Refined { base: item.graph.push(Node::Any), constraint })
                }
            };
        }
    }
    item
}

#[inline]
fn opaque_nodes(graph: &GraphBuf, root: NodeId) -> Vec<(NodeId, Opaque)> {
    let (mut found, mut seen, mut rest) = (Vec::new(), HashSet::new(), vec![root]);
    let nodes = |parts| graph.graph().slice(parts).iter().map(|part| part.node);
    while let Some(id) = rest.pop() {
        match graph.nodes[id] {
            _ if !seen.insert(id) => {}
            Node::Opaque(opaque) => found.push((id, opaque)),
            Node::Union(variants) => rest.extend(nodes(variants)),
            Node::List(list) => rest.extend(nodes(list.positions).chain([list.rest])),
            Node::Object(object) => {
                rest.extend(
                    nodes(object.fields).chain(object.entries.into_iter().flat_map(|map| [map.key, map.value])),
                );
            }
            _ => {}
        }
    }
    found
}
