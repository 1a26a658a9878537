//! Lets arguments be checked and repaired inside opaque types too, by what their JSON Schema says.

use serde_json::Value;
use tablepro_contract::{Direction, ItemBuf, Node, Opaque, lower};

use crate::pattern;

/// The node of a type that only this schema describes.
#[inline]
pub const fn opaque(schema: fn(Direction) -> String) -> Node {
    Node::Opaque(Opaque::Compiled { schema, spell_out })
}

/// `item` with its opaque types spelt out, if it has any. Every id keeps its meaning.
pub(crate) fn spelt_out(item: &ItemBuf) -> Option<ItemBuf> {
    item.graph.nodes.iter().find_map(|node| match node {
        Node::Opaque(Opaque::Compiled { spell_out, .. }) => Some(spell_out(item)),
        _ => None,
    })
}

/// A constraint that no Rust shape has, or a pattern that does not compile, is left to the type's own `Deserialize`.
// Inline, so that only a crate with an opaque type compiles lowering.
#[cfg_attr(not(debug_assertions), inline)]
fn spell_out(item: &ItemBuf) -> ItemBuf {
    let mut item = item.clone();
    for node in &mut item.graph.nodes {
        // Lowering takes a struct with a flattened map of any values for a plain struct, whose other keys are refused.
        if matches!(node, Node::Opaque(Opaque::Compiled { schema, .. }) if is_open(&schema(Direction::Input))) {
            *node = Node::Any;
        }
    }
    let mut item = lower::expand(&item);
    let nodes = &mut item.graph.nodes;
    for id in 0..nodes.len() {
        while let Node::Refined(refined) = nodes[id] {
            nodes[id] = nodes[refined.base];
        }
        if let Node::Text(text) = &mut nodes[id] {
            text.pattern = text.pattern.filter(|pattern| pattern::compiled(pattern).is_ok());
        }
    }
    item
}

/// Whether a struct in this schema says that it takes any other key too.
fn is_open(schema: &str) -> bool {
    fn search(schema: &Value) -> bool {
        let is_struct = ["properties", "oneOf", "anyOf"].iter().any(|keyword| schema.get(keyword).is_some());
        let members = schema.as_object().into_iter().flat_map(|keywords| keywords.values());
        (is_struct && (schema["additionalProperties"] == true || schema["unevaluatedProperties"] == true))
            || members.chain(schema.as_array().into_iter().flatten()).any(search)
    }
    serde_json::from_str(schema).is_ok_and(|schema| search(&schema))
}
