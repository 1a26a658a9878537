//! Finds the place in an item's graph that a piece of its schema describes, since only the graph knows lifecycles.

use serde_json::Value;
use tablepro_contract::{Graph, Literal, Node, NodeId, Object, PartId};

use super::keywords::{Keywords, members};

/// One form that a value may take.
pub(super) struct Leaf {
    /// Never a union.
    pub node: NodeId,
    /// The variants that lead to it, innermost first.
    pub variants: Vec<PartId>,
}

/// The forms of the value at `node`, without aliases.
pub(super) fn leaves(graph: Graph<'_>, node: NodeId) -> Vec<Leaf> {
    let Node::Union(variants) = graph.nodes[node] else { return vec![Leaf { node, variants: Vec::new() }] };
    let originals = variants.ids().filter(|&variant| graph.parts[variant].alias_of.is_none());
    let through = |variant: PartId| {
        let mut leaves = leaves(graph, graph.parts[variant].node);
        leaves.iter_mut().for_each(|leaf| leaf.variants.push(variant));
        leaves
    };
    originals.flat_map(through).collect()
}

/// Takes from `leaves` the first that `form` could describe. `form` has one type, and at most one value.
pub(super) fn take_leaf(graph: Graph<'_>, leaves: &mut Vec<Leaf>, form: &Keywords) -> Option<Leaf> {
    let kind = form.kind();
    let describes = |leaf: &Leaf| match (graph.nodes[leaf.node], kind) {
        (Node::Literal(literal), _) => form.get("const") == Some(&literal.to_json()),
        (Node::Null, "null") | (Node::Bool, "boolean") | (Node::List(_), "array") => true,
        (Node::Integer(_), "integer") | (Node::Number(_), "number") | (Node::Text(_), "string") => !form.has("const"),
        (Node::Object(object), "object") => has_fields(graph, object, form.at("properties")),
        _ => false,
    };
    leaves.iter().position(describes).map(|index| leaves.remove(index))
}

/// Whether `object` has all of these properties, and no other tag than they do.
pub(super) fn has_fields(graph: Graph<'_>, object: Object, properties: &Value) -> bool {
    members(properties).into_iter().all(|(name, schema)| match graph.find(object.fields, name) {
        Some(field) => match (graph.nodes[graph.parts[field].node], schema.get("const")) {
            (Node::Literal(Literal::Text(tag)), Some(value)) => value == tag,
            _ => true,
        },
        None => object.entries.is_some(),
    })
}
