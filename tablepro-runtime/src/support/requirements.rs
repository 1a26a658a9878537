//! Mistakes in `#[arg]` and in URI templates that only a parameter's type can show.

use tablepro_contract::{Link, Node, Shape};

use crate::parameter::Parameter;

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
    /// It has fields.
    Fields,
}

/// Fails the build with `message` unless some form of `T` meets the need.
#[track_caller]
pub const fn require<T: Parameter>(need: Need, message: &str) {
    assert!(meets(T::SHAPE, need, 16), "{}", message);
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
        | (Shape::Record(_) | Shape::Map { .. } | Shape::Leaf(Node::Any | Node::Opaque(_)), Need::Fields) => {
            return true;
        }
        _ => return false,
    };
    depth == 0 || meets(inner, need, depth - 1)
}
