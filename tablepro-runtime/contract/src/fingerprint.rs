//! A cheap hash of a declaration, so that the compiler skips the rules for whatever is as it was released.
//!
//! Equal fingerprints must mean equal contracts. The reverse is only a matter of speed: a refactoring that changes
//! the hash sends that one item through the rules until the next release.

use crate::hash::{hash, mix};
use crate::{
    Count, Declaration, DefaultValue, Details, Life, Limits, Link, Literal, Member, Node, Output, Shape, same_text,
};

/// Const evaluation has 128 stack frames. Deeper or wider types take the rules, which need no stack.
const MAX_DEPTH: u32 = 40;
const MAX_TYPES: usize = 64;

/// The fingerprint of a declaration; `None` if its types are too large to be worth one.
pub const fn fingerprint(declaration: &Declaration) -> Option<u64> {
    let hints = declaration.hints;
    let mut state = hints.read_only as u64
        | (hints.idempotent as u64) << 1
        | (hints.destructive as u64) << 2
        | (hints.open_world as u64) << 3;
    let mut walk = Walk { seen: [None; MAX_TYPES], count: 0, complete: true };
    state = life(state, &declaration.life);
    if declaration.mime_type.is_some() {
        state = text(state, declaration.mime_type);
    }
    state = walk.members(state, declaration.parameters, 0);
    state = walk.members(state, declaration.errors, 0);
    state = walk.members(state, declaration.examples, 0);
    state = match declaration.output {
        Output::Nothing => mix(state, 1),
        Output::Text => mix(state, 2),
        Output::Content => mix(state, 3),
        Output::Structured(shape) => walk.shape(mix(state, 4), shape, 0),
    };
    if walk.complete { Some(state) } else { None }
}

struct Walk {
    seen: [Option<(u64, &'static str)>; MAX_TYPES],
    count: usize,
    complete: bool,
}

impl Walk {
    const fn shape(&mut self, state: u64, shape: Link, depth: u32) -> u64 {
        if depth == MAX_DEPTH {
            self.complete = false;
            return state;
        }
        let depth = depth + 1;
        match shape.get() {
            Shape::Leaf(node) => leaf(state, node),
            Shape::Optional(inner) => self.shape(mix(state, 20), *inner, depth),
            Shape::List { item, length, unique } => {
                self.shape(count(mix(state, 21 + *unique as u64), length), *item, depth)
            }
            Shape::Tuple(members) => self.members(mix(state, 23), members, depth),
            Shape::Record(members) => self.members(mix(state, 24), members, depth),
            Shape::Choice(members) => self.members(mix(state, 25), members, depth),
            Shape::Map { key, value } => {
                let state = self.shape(mix(state, 26), *key, depth);
                self.shape(state, *value, depth)
            }
            Shape::Split { input, output } => {
                let state = self.shape(mix(state, 27), *input, depth);
                self.shape(state, *output, depth)
            }
            Shape::Limited(inner, bounds) => self.shape(limits(mix(state, 28), bounds), *inner, depth),
            Shape::Parameter(index) => mix(mix(state, 29), *index as u64),
            Shape::This => mix(state, 30),
            Shape::Injected => mix(state, 31),
            Shape::Named { id, module, body, arguments } => {
                let (mut state, mut rest) = (mix(state, 32), *arguments);
                while let [argument, others @ ..] = rest {
                    (state, rest) = (self.shape(mix(state, 33), *argument, depth), others);
                }
                // A type counts by the order in which it is met, so its Rust name does not.
                let mut order = 0;
                while order < MAX_TYPES
                    && let Some((seen_id, seen_module)) = self.seen[order]
                {
                    if seen_id == *id && same_text(seen_module, module) {
                        return mix(mix(state, 34), order as u64);
                    }
                    order += 1;
                }
                if self.count == MAX_TYPES {
                    self.complete = false;
                    return state;
                }
                self.seen[self.count] = Some((*id, module));
                self.count += 1;
                self.shape(state, *body, depth)
            }
        }
    }

    const fn members(&mut self, mut state: u64, mut members: &[Member], depth: u32) -> u64 {
        while let [member, rest @ ..] = members {
            state = mix(state, member.key);
            if let Some(extra) = member.details {
                state = details(state, extra);
            }
            (state, members) = (self.shape(state, member.shape, depth), rest);
        }
        mix(state, 35)
    }
}

/// An opaque type hashes like any other opaque type: the compiler cannot tell them apart either.
pub(crate) const fn leaf(state: u64, node: &Node) -> u64 {
    match node {
        Node::Any => mix(state, 1),
        Node::Never => mix(state, 2),
        Node::Null => mix(state, 3),
        Node::Bool => mix(state, 4),
        Node::Literal(value) => literal(mix(state, 5), value),
        Node::Integer(range) => wide(wide(mix(state, 6), range.min), range.max),
        Node::Number(range) => mix(mix(mix(state, 7), range.min.to_bits()), range.max.to_bits()),
        Node::Text(string) => text(text(count(mix(state, 8), &string.length), string.pattern), string.format),
        Node::Opaque(_) => mix(state, 9),
        _ => panic!("a `Shape::Leaf` holds a node with no children"),
    }
}

pub(crate) const fn count(state: u64, count: &Count) -> u64 {
    mix(mix(state, count.min), count.max)
}

const fn wide(state: u64, value: i128) -> u64 {
    mix(mix(state, value as u64), (value >> 64) as u64)
}

const fn text(state: u64, text: Option<&str>) -> u64 {
    match text {
        Some(text) => mix(state, hash(text.as_bytes())),
        None => mix(state, 0),
    }
}

const fn literal(state: u64, literal: &Literal) -> u64 {
    match *literal {
        Literal::Null => mix(state, 1),
        Literal::Bool(value) => mix(state, 2 + value as u64),
        Literal::Integer(value) => wide(mix(state, 4), value),
        Literal::Number(value) => mix(mix(state, 5), value.to_bits()),
        Literal::Text(value) => text(mix(state, 6), Some(value)),
        Literal::Json(value) => text(mix(state, 7), Some(value)),
    }
}

const fn limits(mut state: u64, limits: &Limits) -> u64 {
    if let Some(min) = &limits.min {
        state = literal(mix(state, 40), min);
    }
    if let Some(max) = &limits.max {
        state = literal(mix(state, 41), max);
    }
    if let Some(inner) = limits.inner {
        state = self::limits(mix(state, 42), inner);
    }
    text(text(count(state, &limits.length), limits.pattern), limits.format)
}

const fn details(mut state: u64, details: &Details) -> u64 {
    let only = match details.only {
        Some(direction) => 1 + direction as u64,
        None => 0,
    };
    let flags = (details.flatten as u64) << 2 | (details.always_sent as u64) << 3 | (details.skipped as u64) << 4;
    state = mix(state, 1 << 8 | flags | only);
    state = match &details.default {
        DefaultValue::None => mix(state, 0),
        DefaultValue::Known(value) => literal(state, value),
        DefaultValue::Computed(_) => mix(state, 8),
    };
    life(text(text(text(state, details.default_variant), details.variant), details.alias_of), &details.life)
}

/// `since` and the replacement are left out: no rule reads them.
const fn life(mut state: u64, life: &Life) -> u64 {
    state = mix(state, life.unstable as u64 | (life.deprecated.is_some() as u64) << 1);
    if let Some(announcement) = life.will_break {
        state = text(state, Some(announcement.note));
    }
    text(state, life.feature)
}
