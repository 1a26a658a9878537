//! Finds the unions that are only a long way to say "any value", so that they compare equal to `{}`.

use crate::rules::is_every_key;
use crate::rules::view::At;
use crate::{Count, List, Node, NodeId, Number, Object, Text};

/// How many arrays and objects are looked through.
const DEEPEST: usize = 6;
/// Some clients insist on a type for every input, so tablepro lists them all, with arrays nested this deep.
const PUBLISHED_ARRAYS: usize = 2;

/// What the arrays and the objects of a union may hold, where it has every scalar and every key.
struct Contents<'a> {
    /// `None` if it has no array of free length.
    element: Option<At<'a>>,
    value: At<'a>,
}

/// Whether a union has every value, or is how a tablepro server lists an input that has.
#[inline]
pub(super) fn is_any_value(at: At<'_>, is_input: bool) -> bool {
    has_every_value(at, &mut Vec::new()) || is_input && is_published_any(at, PUBLISHED_ARRAYS)
}

#[inline]
fn has_every_value(at: At<'_>, within: &mut Vec<NodeId>) -> bool {
    if within.contains(&at.id) || unconstrained(at).any(|node| matches!(node, Node::Any)) {
        return true;
    }
    let Some(Contents { element: Some(element), value }) = contents(at).filter(|_| within.len() < DEEPEST) else {
        return false;
    };
    within.push(at.id);
    let has_all = has_every_value(element, within) && has_every_value(value, within);
    within.pop();
    has_all
}

#[inline]
fn is_published_any(at: At<'_>, arrays: usize) -> bool {
    contents(at).is_some_and(|Contents { element, value }| {
        has_every_value(value, &mut Vec::new())
            && (arrays == 0 || element.is_some_and(|element| is_published_any(element, arrays - 1)))
    })
}

#[inline]
fn contents(at: At<'_>) -> Option<Contents<'_>> {
    let (mut scalars, mut element, mut value) = ([false; 4], None, None);
    for node in unconstrained(at) {
        match *node {
            Node::Null => scalars[0] = true,
            Node::Bool => scalars[1] = true,
            Node::Number(Number::ANY) => scalars[2] = true,
            Node::Text(Text::ANY) => scalars[3] = true,
            Node::List(List { positions, rest, length: Count::ANY, unique: false }) if positions.is_empty() => {
                element = Some(at.to(rest));
            }
            Node::Object(Object { fields, entries: Some(entries), length: Count::ANY })
                if fields.is_empty() && is_every_key(at.to(entries.key)) =>
            {
                value = Some(at.to(entries.value));
            }
            _ => {}
        }
    }
    (scalars == [true; 4]).then_some(Contents { element, value: value? })
}

#[inline]
fn unconstrained(at: At<'_>) -> impl Iterator<Item = &Node> {
    at.variants().filter(|variant| variant.at.constraint().is_none()).map(|variant| variant.at.base())
}
