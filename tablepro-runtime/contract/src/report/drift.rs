//! Holds the schema that schemars makes for a type against the shape that the derive made for it.

use serde_json::Value;

use super::blind_spots::{flatten_unions, is_blind_spot};
use crate::rules::view::OLD;
use crate::rules::{Changes, Finding, Rule};
use crate::{Direction, GraphBuf, Head, Item, Node, Object, Output, PartId, lower};

/// Checks that `schema` allows just what the arguments or the result of `item` do. Aliases, unstable fields, opaque
/// types, defaults, a struct's tag and null in an optional field are left aside.
///
/// # Errors
/// Where the two disagree, one place a line.
#[inline]
pub fn drift(item: Item<'_>, direction: Direction, schema: &Value) -> Result<(), String> {
    let mut graph = GraphBuf { nodes: item.graph.nodes.to_vec(), parts: item.graph.parts.to_vec() };
    flatten_unions(&mut graph, false);
    let root =
        lower::lower(schema, direction, &mut graph).map_err(|error| format!("the schema cannot be read: {error}"))?;
    let head = match direction {
        Direction::Input => Head { input: root, ..item.head },
        Direction::Output => Head { output: Output::Structured(root), ..item.head },
    };
    let item = Item { graph: graph.graph(), ..item };
    let changes = Changes::new(item, Item { head, ..item });
    let comparison = changes.comparison();

    let is_unstable = |finding: &Finding| {
        let Some((parent, part)) = comparison.step(finding.place.0).parent.zip(finding.new_part) else { return false };
        let (Node::Object(Object { fields: parts, .. }) | Node::Union(parts)) = comparison.at(parent, OLD).base()
        else {
            return false;
        };
        item.graph.find(*parts, graph.parts[part].name).is_some_and(|own| item.graph.parts[own].life.unstable)
    };
    // schemars leaves out the tag that serde writes for a struct.
    let is_unlisted_tag = |finding: &Finding| {
        let is_constant = |part: PartId| matches!(graph.nodes[graph.parts[part].node], Node::Literal(_));
        direction == Direction::Output
            && finding.rule == Rule::FieldRemoved
            && finding.old_part.is_some_and(is_constant)
    };
    let is_drift = |finding: &&Finding| {
        finding.rule != Rule::DefaultChanged
            && !is_unstable(finding)
            && !is_unlisted_tag(finding)
            && !is_blind_spot(&comparison, finding, OLD)
    };
    let line = |finding: &Finding| {
        format!(
            "at `{}`, going from the shape to the schema: {}",
            comparison.path(finding.place),
            comparison.sentence(finding)
        )
    };
    let lines: Vec<_> = comparison.findings.iter().filter(is_drift).map(line).collect();
    if lines.is_empty() { Ok(()) } else { Err(lines.join("\n")) }
}
