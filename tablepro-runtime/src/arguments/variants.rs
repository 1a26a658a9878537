//! Tells which variants of a union an array or object could be, from its keys and tags alone.

use tablepro_contract::{Literal, Node, NodeId, PartId};

use super::cursor::{Broken, Cursor};
use super::rules::{Announced, Rules};

/// How far an object is from a variant. A wrong tag outweighs any number of stray keys.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    wrong_tags: usize,
    unknown_keys: usize,
}

/// The variants of `union` nearest to the container here, in their declared order. Leaves `cursor` where it stopped.
///
/// With `hasty`, it stops as soon as only one variant can still fit, which is enough unless faults must be explained.
pub(super) fn nearest(
    rules: Rules<'_>,
    union: NodeId,
    cursor: &mut Cursor<'_>,
    hasty: bool,
) -> Result<Vec<PartId>, Broken> {
    let bracket = cursor.peek();
    let mut variants = rules.variants(union);
    variants.retain(|&variant| rules.opens(rules.part(variant).node, bracket));
    if bracket == b'[' || variants.len() < 2 {
        return Ok(variants);
    }
    let mut distances = vec![Distance::default(); variants.len()];
    let mut first = true;
    cursor.open()?;
    while let Some(key) = cursor.next_key(std::mem::take(&mut first))? {
        for (&variant, distance) in variants.iter().zip(&mut distances) {
            let node = rules.part(variant).node;
            match tag(rules, node, &key) {
                Some(tag) if cursor.clone().string().as_deref() != Ok(tag) => distance.wrong_tags += 1,
                Some(_) => {}
                None => distance.unknown_keys += usize::from(!knows(rules, node, &key)),
            }
        }
        if hasty && distances.iter().filter(|distance| **distance == Distance::default()).count() < 2 {
            break;
        }
        cursor.skip()?;
    }
    let least = distances.iter().min().copied();
    Ok(variants.into_iter().zip(distances).filter(|(_, at)| Some(*at) == least).map(|(variant, _)| variant).collect())
}

/// The one string that the object at `node` requires under `key`.
pub(super) fn tag(rules: Rules<'_>, node: NodeId, key: &str) -> Option<&'static str> {
    let field = rules.part(rules.0.find(rules.object(node)?.fields, key)?);
    match rules.node(field.node) {
        Node::Literal(Literal::Text(tag)) if field.required => Some(tag),
        _ => None,
    }
}

/// Whether the object at `node` has a place for `key`.
pub(super) fn knows(rules: Rules<'_>, node: NodeId, key: &str) -> bool {
    rules.object(node).is_some_and(|object| {
        rules.0.find(object.fields, key).is_some()
            || object.entries.is_some_and(|entries| rules.accepts_key(entries.key, key, &mut Announced::default()))
    })
}
