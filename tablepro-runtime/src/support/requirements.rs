//! Mistakes in `#[arg]` and in URI templates that only a parameter's type can show.

use tablepro_contract::rules::is_format_within;
use tablepro_contract::{DefaultValue, Limits, Link, Literal, Member, Node, Shape, Text, same_text};

use crate::parameter::Parameter;

/// How far a type is followed, since it may hold itself.
const MAX_DEPTH: u8 = 16;

/// What a word needs of its parameter.
#[derive(Clone, Copy)]
pub enum Need {
    /// It is supplied by the server.
    Injected,
    /// It is a number.
    Number,
    /// It is a string.
    Text,
    /// It is a string, a list or a map.
    Length,
    /// It is a list.
    List,
    /// It is a list whose elements meet this need.
    Elements(&'static Need),
    /// It has fields.
    Fields,
}

/// Fails the build with `message` unless some form of `T` meets the need.
#[track_caller]
pub const fn require<T: Parameter>(need: Need, message: &str) {
    // The lack of a list is reported once, by `inner` itself.
    let lacks_list = matches!(need, Need::Elements(_)) && !meets(T::SHAPE, Need::List, MAX_DEPTH);
    assert!(lacks_list || meets(T::SHAPE, need, MAX_DEPTH), "{}", message);
}

const fn meets(shape: Link, need: Need, depth: u8) -> bool {
    let inner = match (*shape.get(), need) {
        (Shape::Injected, need) => return matches!(need, Need::Injected),
        (_, Need::Injected) => return false,
        (
            Shape::Optional(inner)
            | Shape::Limited(inner, _)
            | Shape::Split { input: inner, .. }
            | Shape::Named { body: inner, .. },
            _,
        ) => inner,
        (Shape::List { item, .. }, Need::Elements(need)) => return meets(item, *need, depth),
        (Shape::Choice(mut variants), _) if depth > 0 => {
            while let [variant, rest @ ..] = variants
                && !meets(variant.shape, need, depth - 1)
            {
                variants = rest;
            }
            return !variants.is_empty();
        }
        // What a generic argument stands for is not followed.
        (Shape::Parameter(_) | Shape::This, _)
        | (Shape::Leaf(Node::Integer(_) | Node::Number(_)), Need::Number)
        | (Shape::Leaf(Node::Text(_)), Need::Text | Need::Length)
        | (Shape::List { .. } | Shape::Map { .. }, Need::Length)
        | (Shape::List { .. }, Need::List)
        | (Shape::Record(_) | Shape::Map { .. } | Shape::Leaf(Node::Any | Node::Opaque(_)), Need::Fields) => {
            return true;
        }
        _ => return false,
    };
    depth == 0 || meets(inner, need, depth - 1)
}

/// Fails the build if the parameter of this name has a known default that its `range` leaves out.
#[track_caller]
pub const fn require_default_in_range(parameters: &[Member], name: &str) {
    if let Some(Member { shape, details: Some(details), .. }) = find(parameters, name)
        && let (Shape::Limited(_, limits), DefaultValue::Known(default)) = (shape.get(), details.default)
    {
        assert!(
            !is_below(Some(default), limits.min) && !is_below(limits.max, Some(default)),
            "this default lies outside the parameter's own range\n  help: change one of them"
        );
    }
}

/// Fails the build if a pattern or a format on the parameter of this name would displace its type's, since a string
/// has one of each.
#[track_caller]
pub const fn require_own_limits_kept(parameters: &[Member], name: &str) {
    if let Some(parameter) = find(parameters, name)
        && let Shape::Limited(shape, limits) = *parameter.shape.get()
        && let Some(message) = displaced(shape, limits, MAX_DEPTH)
    {
        panic!("{}", message);
    }
}

const fn find<'a>(mut parameters: &'a [Member], name: &str) -> Option<&'a Member> {
    while let [parameter, rest @ ..] = parameters
        && !same_text(parameter.name, name)
    {
        parameters = rest;
    }
    parameters.first()
}

const fn is_below(left: Option<Literal>, right: Option<Literal>) -> bool {
    match (left, right) {
        (Some(Literal::Integer(left)), Some(Literal::Integer(right))) => left < right,
        (Some(Literal::Integer(left)), Some(Literal::Number(right))) => (left as f64) < right,
        (Some(Literal::Number(left)), Some(Literal::Integer(right))) => left < right as f64,
        (Some(Literal::Number(left)), Some(Literal::Number(right))) => left < right,
        _ => false,
    }
}

/// The compile error for the first limit of `shape` that `limits` would displace.
const fn displaced(shape: Link, limits: &Limits, depth: u8) -> Option<&'static str> {
    let Some(depth) = depth.checked_sub(1) else { return None };
    match (*shape.get(), limits.inner) {
        (Shape::Leaf(Node::Text(Text { pattern, format, .. })), _) => {
            conflict(&Limits { pattern, format, ..Limits::NONE }, limits)
        }
        (Shape::Limited(inner, own), _) => match conflict(own, limits) {
            None => displaced(inner, limits, depth),
            found => found,
        },
        (Shape::Optional(inner) | Shape::Split { input: inner, .. } | Shape::Named { body: inner, .. }, _) => {
            displaced(inner, limits, depth)
        }
        (Shape::List { item, .. }, Some(inner)) => displaced(item, inner, depth),
        (Shape::Choice(mut variants), _) => {
            while let [variant, rest @ ..] = variants {
                if let found @ Some(_) = displaced(variant.shape, limits, depth) {
                    return found;
                }
                variants = rest;
            }
            None
        }
        _ => None,
    }
}

const fn conflict(own: &Limits, limits: &Limits) -> Option<&'static str> {
    if matches!((own.pattern, limits.pattern), (Some(own), Some(pattern)) if !same_text(own, pattern)) {
        Some(
            "this type has a pattern of its own, and a string can have only one\n  \
             help: remove `pattern`, or take a `String`",
        )
    } else if limits.format.is_some() && !is_format_within(limits.format, own.format) {
        Some(
            "this type has a format of its own, which `#[arg]` may only narrow\n  \
             help: remove the format, or take a `String`",
        )
    } else if let (Some(own), Some(limits)) = (own.inner, limits.inner) {
        conflict(own, limits)
    } else {
        None
    }
}
