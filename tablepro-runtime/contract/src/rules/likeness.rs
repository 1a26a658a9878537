//! Glances at two variants, one level deep, to tell which are worth comparing. Nothing here gives a verdict.

use super::view::{At, any_variant};
use crate::{Node, NodeId, PartId, same_text};

pub(super) const fn has_nested_union(at: At<'_>) -> bool {
    any_variant!(at, Node::Union(_))
}

/// Whether two variants of one name are plainly each other's: one value, or objects with the same keys and tags.
pub(super) const fn is_same_outline(left: At<'_>, right: At<'_>) -> bool {
    match (left.base(), right.base()) {
        (Node::Literal(left), Node::Literal(right)) => left.same_as(*right),
        (Node::Object(_), Node::Object(_)) => {
            let (mut these, mut those) = (left.fields(), right.fields());
            while let ([this, these_rest @ ..], [that, those_rest @ ..]) = (these, those) {
                if !same_text(this.name, that.name) || are_other_values(left.to(this.node), right.to(that.node)) {
                    return false;
                }
                (these, those) = (these_rest, those_rest);
            }
            these.is_empty() && those.is_empty()
        }
        _ => false,
    }
}

const fn are_other_values(left: At<'_>, right: At<'_>) -> bool {
    matches!((left.value(), right.value()), (Some(left), Some(right)) if !left.same_as(right))
}

/// Whether `home` is of the same JSON type as `sent` and has no other tag. `pin` narrows one field of `sent`.
pub(super) const fn is_akin(sent: At<'_>, home: At<'_>, pin: Option<(PartId, NodeId)>) -> bool {
    let (Node::Object(object), Node::Object(_)) = (sent.base(), home.base()) else {
        return sent.own_kinds() & home.own_kinds() != 0;
    };
    let (mut id, mut names, mut shared) = (object.fields.start, home.names(), 0);
    while id < object.fields.end {
        let field = &sent.graph.parts[id];
        if let Some(twin) = names.find(field.name) {
            let theirs = home.to(home.graph.parts[twin].node);
            let conflicts = match pin {
                Some((pinned, node)) if pinned == id => are_apart(sent.to(node), theirs),
                _ => field.required && are_other_values(sent.to(field.node), theirs),
            };
            if conflicts {
                return false;
            }
            shared += 1;
        }
        id += 1;
    }
    // Two objects that each have one other key are the variants of an externally tagged enum.
    shared > 0 || !matches!((sent.fields(), home.fields()), ([this], [that]) if this.required && that.required)
}

/// Whether the one variant `piece` plainly shares no value with `other`.
const fn are_apart(piece: At<'_>, other: At<'_>) -> bool {
    let mut position = 0;
    while position < other.variant_count() {
        if let Some(variant) = other.variant(position)
            && piece.own_kinds() & variant.at.own_kinds() != 0
            && !are_other_values(piece, variant.at)
        {
            return false;
        }
        position += 1;
    }
    true
}

/// Higher for variants that look more alike.
pub(super) const fn likeness(sent: At<'_>, home: At<'_>) -> i64 {
    match (sent.base(), home.base()) {
        (Node::Object(_), Node::Object(_)) => {
            let (mut these, mut names) = (sent.fields(), home.names());
            let mut score = -((these.len() + home.fields().len()) as i64);
            while let [field, rest @ ..] = these {
                if let Some(twin) = names.find(field.name) {
                    let twin = &home.graph.parts[twin];
                    let same_kinds = sent.to(field.node).kinds() == home.to(twin.node).kinds();
                    score += 4 + same_kinds as i64 + (field.required == twin.required) as i64;
                }
                these = rest;
            }
            score
        }
        (Node::List(this), Node::List(that)) => {
            (this.positions.len() == that.positions.len()) as i64
                + (sent.to(this.rest).kinds() == home.to(that.rest).kinds()) as i64
        }
        (Node::Opaque(_), Node::Opaque(_)) | (Node::Union(_), Node::Union(_)) => 0,
        _ => i32::MIN as i64,
    }
}

/// The field of `sent` whose variants best tell the objects of `receiver` apart, if any does.
pub(super) const fn splitting_field(sent: At<'_>, receiver: At<'_>) -> Option<PartId> {
    let Node::Object(object) = sent.base() else { return None };
    let (mut id, mut best, mut best_count) = (object.fields.start, None, 1);
    while id < object.fields.end {
        let field = &sent.graph.parts[id];
        let (values, mut position, mut count) = (sent.to(field.node), 0, 0);
        while field.required && values.is_union() && position < receiver.variant_count() {
            if let Some(home) = receiver.variant(position)
                && matches!(home.at.base(), Node::Object(_))
                && let Some(twin) = home.at.names().find(field.name)
                && lacks_a_variant(home.at.to(home.at.graph.parts[twin].node), values)
            {
                count += 1;
            }
            position += 1;
        }
        if count > best_count {
            (best, best_count) = (Some(id), count);
        }
        id += 1;
    }
    best
}

const fn lacks_a_variant(at: At<'_>, values: At<'_>) -> bool {
    let mut position = 0;
    while position < values.variant_count() {
        if matches!(values.variant(position), Some(piece) if are_apart(piece.at, at)) {
            return true;
        }
        position += 1;
    }
    false
}

/// Whether the struct `earlier` would take a value of the struct `sent` and drop one of its fields.
pub(super) const fn shadows(earlier: At<'_>, sent: At<'_>) -> bool {
    let Node::Object(crate::Object { entries: None, .. }) = earlier.base() else { return false };
    let (mut these, mut names, mut shared) = (earlier.fields(), sent.names(), 0);
    while let [field, rest @ ..] = these {
        match names.find(field.name) {
            Some(twin) => {
                let (ours, theirs) = (earlier.to(field.node), sent.to(sent.graph.parts[twin].node));
                if ours.kinds() & theirs.kinds() == 0 || are_other_values(ours, theirs) {
                    return false;
                }
                shared += 1;
            }
            None if field.required && field.alias_of.is_none() => return false,
            None => {}
        }
        these = rest;
    }
    shared < sent.fields().len()
}
