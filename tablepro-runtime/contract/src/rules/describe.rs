//! Says in a few words what values a node has: "an integer from 1 to 100".

use super::lists::length;
use super::view::At;
use crate::{Constraint, Count, Integer, Literal, Message, Node, Number};

const MOST_VARIANTS_NAMED: usize = 6;

pub(super) const fn describe(at: At<'_>, message: &mut Message<'_>) {
    let count = at.variant_count();
    if count == 0 {
        message.text("nothing");
    }
    let mut position = 0;
    while position < count && position < MOST_VARIANTS_NAMED {
        message.text(match position {
            0 => "",
            _ if position + 1 == count => " or ",
            _ => ", ",
        });
        match at.variant(position) {
            Some(variant) if !variant.name.is_empty() && !variant.at.is_scalar() => {
                message.text("the variant ").code(variant.name);
            }
            Some(variant) => describe_one(variant.at, message),
            None => {
                message.text("nothing");
            }
        }
        position += 1;
    }
    if position < count {
        message.text(" or ").integer((count - position) as i128).text(" more");
    }
}

/// Tells one untagged object from the others.
pub(super) const fn describe_required_fields(at: At<'_>, message: &mut Message<'_>) {
    let (mut fields, mut joint) = (at.fields(), " with ");
    while let [field, rest @ ..] = fields {
        if field.required && field.alias_of.is_none() {
            message.text(joint).code(field.name);
            joint = ", ";
        }
        fields = rest;
    }
}

const fn describe_one(at: At<'_>, message: &mut Message<'_>) {
    match at.base() {
        Node::Any => message.text("any value"),
        Node::Never => message.text("nothing"),
        Node::Null => message.text("null"),
        Node::Bool => message.text("a boolean"),
        Node::Literal(literal) => message.literal(*literal),
        Node::Integer(range) if range.min == range.max => message.text("the integer ").integer(range.min),
        Node::Integer(range) => match (range.min > i128::MIN, range.max < i128::MAX) {
            (true, true) => message.text("an integer from ").integer(range.min).text(" to ").integer(range.max),
            (true, false) => message.text("an integer of at least ").integer(range.min),
            (false, true) => message.text("an integer of at most ").integer(range.max),
            (false, false) => message.text("an integer"),
        },
        Node::Number(range) => describe_number(range, message),
        Node::Text(text) => {
            describe_count(text.length, "character", message.text("a string"));
            if let Some(format) = text.format {
                message.text(" in the format ").code(format);
            }
            if let Some(pattern) = text.pattern { message.text(" matching ").code(pattern) } else { &mut *message }
        }
        Node::List(list) => describe_count(length(at, list), "element", message.text("an array"))
            .text(if list.unique { " without repeats" } else { "" }),
        Node::Object(object) => {
            let is_map = object.fields.is_empty() && object.entries.is_some();
            describe_count(object.length, "key", message.text(if is_map { "a map" } else { "an object" }))
        }
        Node::Union(_) => message.text("an enum"),
        Node::Opaque(_) | Node::Refined(_) => message.text("an opaque type"),
    };
    let mut rest = at;
    while let Some((constraint, base)) = rest.constraint() {
        match constraint {
            Constraint::MultipleOf(step) => {
                message.text(" in steps of ").number(step);
            }
            Constraint::Within(Integer { min: i128::MIN, max }) => {
                _ = message.text(" (at most ").integer(max).text(")")
            }
            Constraint::Within(Integer { min, .. }) => _ = message.text(" (at least ").integer(min).text(")"),
            Constraint::Excluded(value) => {
                if let Some(value) = at.to(value).value() {
                    message.text(" but not ").literal(value);
                }
            }
            Constraint::Requires { key, needs } => {
                message.text(" where ").code(key).text(" needs ").code(needs);
            }
            Constraint::Closed | Constraint::Other { .. } => {}
        }
        rest = base;
    }
}

const fn describe_number<'m, 'b>(range: &Number, message: &'m mut Message<'b>) -> &'m mut Message<'b> {
    if range.min == range.max {
        return message.text("the number ").literal(Literal::number(range.min));
    }
    message.text("a number");
    // An exclusive bound is stored as its neighbour, which is never a round number.
    if range.min.is_finite() {
        let exclusive = !is_round(range.min) && is_round(range.min.next_down());
        message.text(if exclusive { " above " } else { " from " });
        message.literal(Literal::number(if exclusive { range.min.next_down() } else { range.min }));
    }
    if range.max.is_finite() {
        let exclusive = !is_round(range.max) && is_round(range.max.next_up());
        message.text(if exclusive { " below " } else { " up to " });
        message.literal(Literal::number(if exclusive { range.max.next_up() } else { range.max }));
    }
    message
}

const fn is_round(value: f64) -> bool {
    value.fract() == 0.0 || (value * 1e6).round() / 1e6 == value
}

const fn describe_count<'m, 'b>(count: Count, unit: &str, message: &'m mut Message<'b>) -> &'m mut Message<'b> {
    let last = if count.max == u64::MAX { count.min } else { count.max };
    match (count.min, count.max) {
        (0, u64::MAX) => return message,
        (_, u64::MAX) => message.text(" of at least "),
        (min, max) if min == max => message.text(" of "),
        (0, _) => message.text(" of at most "),
        (min, _) => message.text(" of ").integer(min as i128).text(" to "),
    };
    message.integer(last as i128).text(" ").text(unit).text(if last == 1 { "" } else { "s" })
}
