//! Lets arguments be checked and repaired inside opaque types too, by what their JSON Schema says.

use tablepro_contract::{ItemBuf, Node, lower};

use super::pattern;

/// `item` with its opaque types spelt out, if it has any. Every id keeps its meaning.
///
/// A constraint that no Rust shape has, or a pattern that does not compile, is left to the type's own `Deserialize`.
pub(crate) fn spell_out(item: &ItemBuf) -> Option<ItemBuf> {
    item.graph.nodes.iter().find(|node| matches!(node, Node::Opaque(_)))?;
    let mut item = lower::expand(item);
    let nodes = &mut item.graph.nodes;
    for id in 0..nodes.len() {
        while let Node::Refined(refined) = nodes[id] {
            nodes[id] = nodes[refined.base];
        }
        if let Node::Text(text) = &mut nodes[id] {
            text.pattern = text.pattern.filter(|pattern| pattern::compiled(pattern).is_ok());
        }
    }
    Some(item)
}
