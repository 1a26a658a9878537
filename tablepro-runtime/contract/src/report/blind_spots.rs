//! The findings that only show what JSON Schema does not say about a Rust type.
//!
//! They arise when a compiled or recorded item is held against a schema of that same item, and are no change.

use crate::rules::view::{At, Side};
use crate::rules::{Aspect, Comparison, Finding, Rule, Segment, is_every_key};
use crate::{Entries, GraphBuf, Literal, Node, Object, Part};

/// Spells the unions of a graph as JSON Schema does: none within another, and with aliases only if `keep_aliases`.
#[inline]
pub(crate) fn flatten_unions(graph: &mut GraphBuf, keep_aliases: bool) {
    for id in 0..graph.nodes.len() {
        let Node::Union(parts) = graph.nodes[id] else { continue };
        let (mut flat, mut seen) = (Vec::new(), vec![id]);
        let mut rest: Vec<_> = graph.graph().slice(parts).iter().rev().copied().collect();
        while let Some(outer) = rest.pop() {
            match graph.nodes[outer.node] {
                _ if outer.alias_of.is_some() && !keep_aliases => {}
                Node::Union(_) if seen.contains(&outer.node) => {}
                Node::Union(inner) if !outer.life.unstable => {
                    seen.push(outer.node);
                    let name = |inner: &Part| if outer.name.is_empty() { inner.name } else { outer.name };
                    rest.extend(
                        graph.graph().slice(inner).iter().rev().map(|inner| Part { name: name(inner), ..*inner }),
                    );
                }
                Node::Literal(Literal::Text(name)) => flat.push(Part { name, ..outer }),
                _ => flat.push(outer),
            }
        }
        graph.nodes[id] = Node::Union(graph.push_parts(flat));
    }
}

/// Whether a finding between the Rust types on the side `typed` and a schema on the other side is one of them.
#[inline]
pub(crate) fn is_blind_spot(comparison: &Comparison<'_>, finding: &Finding, typed: Side) -> bool {
    let (index, step) = (finding.place.0, comparison.step(finding.place.0));
    let parent = step.parent.unwrap_or(index);
    // Where schemars lists the keys of a map as fields, or leaves an object with no fields open.
    let is_spelt_otherwise = |index| match (comparison.at(index, typed), comparison.at(index, 1 - typed)) {
        (own, _) if matches!(entries(own), Some(map) if !is_every_key(own.to(map.key))) => true,
        (own, _) if matches!(entries(own), Some(map) if matches!(own.to(map.value).base(), Node::Any)) => {
            matches!(finding.rule, Rule::Narrowed(_) | Rule::Widened(_))
        }
        (own, schema) => {
            declares_nothing(schema) && matches!(own.base(), Node::Object(object) if object.fields.is_empty())
        }
    };
    match finding.rule {
        Rule::AliasAdded
        | Rule::AliasRemoved
        | Rule::VariantShadowed
        | Rule::FeatureRequired
        | Rule::FeatureDropped => true,
        Rule::ErrorAdded | Rule::ErrorRemoved | Rule::ExampleAdded | Rule::ExampleRemoved => true,
        // A Rust float's bound is the nearest float to the one that was written.
        Rule::Narrowed(Aspect::Constraint(keyword)) | Rule::Widened(Aspect::Constraint(keyword))
            if matches!(keyword, "oneOf" | "minimum" | "maximum") =>
        {
            true
        }
        _ if comparison.ancestors(index).any(|index| matches!(comparison.step(index).segment, Segment::Key)) => true,
        Rule::Narrowed(Aspect::Keys) | Rule::Widened(Aspect::Keys) => is_spelt_otherwise(index),
        Rule::FieldAdded | Rule::FieldRemoved => step.parts[typed].is_none() && is_spelt_otherwise(parent),
        // Null and absence are one thing in an optional field.
        Rule::VariantAdded | Rule::VariantRemoved => {
            let side = usize::from(finding.rule == Rule::VariantAdded);
            let graph = comparison.at(parent, typed).graph;
            matches!(comparison.at(index, side).base(), Node::Null)
                && comparison.step(parent).parts[typed].is_some_and(|field| !graph.parts[field].required)
        }
        _ => false,
    }
}

/// Whether a schema says of an object only that it is one.
#[inline]
pub(crate) fn declares_nothing(at: At<'_>) -> bool {
    entries(at).is_some_and(|entries| matches!(at.to(entries.key).base(), Node::Any))
}

#[inline]
fn entries(at: At<'_>) -> Option<Entries> {
    if let Node::Object(Object { entries, .. }) = at.base() { *entries } else { None }
}
