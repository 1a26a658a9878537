//! Makes one node out of others: unions, flattened fields and limits.

use super::room::Pending;
use super::{Builder, object};
use crate::{
    Count, Direction, Entries, Integer, Life, Limits, List, Literal, Node, NodeId, Number, Object, Part, Parts, Text,
};

impl Builder<'_> {
    /// A union of these variants, with unnamed unions among them spliced in.
    pub(super) const fn union(&mut self, variants: Parts) -> Node {
        let mut id = variants.start;
        while id < variants.end {
            self.force(self.room.parts[id].node);
            id += 1;
        }
        let (start, mut has_null) = (self.parts, false);
        id = variants.start;
        while id < variants.end {
            let variant = self.room.parts[id];
            let mut inner = match self.room.nodes[variant.node] {
                Node::Union(inner) if variant.name.is_empty() => inner,
                _ => Parts { start: id, end: id + 1 },
            };
            while inner.start < inner.end {
                let mut part = self.room.parts[inner.start];
                part.life = inherit(part.life, &variant.life);
                match self.room.nodes[part.node] {
                    Node::Any if is_plain(&part) => return Node::Any,
                    Node::Null if has_null => {}
                    node => {
                        has_null |= matches!(node, Node::Null);
                        self.push_part(part);
                    }
                }
                inner.start += 1;
            }
            id += 1;
        }
        match self.parts - start {
            0 => Node::Never,
            1 if is_plain(&self.room.parts[start]) => self.room.nodes[self.room.parts[start].node],
            _ => Node::Union(self.parts_from(start)),
        }
    }

    /// `outer` with `inner` flattened into it. An `optional` inner may be missing altogether.
    pub(super) const fn merge(&mut self, outer: Node, inner: Node, optional: bool, life: &Life) -> Node {
        let (variants, varies_outer) = match (outer, inner) {
            (Node::Union(variants), _) => (variants, true),
            (_, Node::Union(variants)) => (variants, false),
            (Node::Object(outer), _) => return self.merge_fields(outer, inner, optional, life),
            _ => return outer,
        };
        let mut merged = self.copy(variants);
        if optional && !varies_outer {
            let alone = self.push(outer);
            self.push_part(Part::new("", alone));
        }
        let all = self.parts_from(merged.start);
        while merged.start < merged.end {
            let variant = self.force(self.room.parts[merged.start].node);
            let node = if varies_outer {
                self.merge(variant, inner, optional, life)
            } else {
                self.room.parts[merged.start].life = inherit(self.room.parts[merged.start].life, life);
                self.merge(outer, variant, false, life)
            };
            self.room.parts[merged.start].node = self.push(node);
            merged.start += 1;
        }
        self.union(all)
    }

    const fn merge_fields(&mut self, outer: Object, inner: Node, optional: bool, life: &Life) -> Node {
        let inner = match inner {
            // serde flattens a unit variant as a key with no value.
            Node::Literal(Literal::Text(name)) => {
                let null = self.push(Node::Null);
                self.object_with(Part::new(name, null))
            }
            Node::Any | Node::Opaque(_) => {
                let key = self.push(Node::Text(Text::ANY));
                object(Parts::NONE, Some(Entries { key, value: self.push(Node::Any) }))
            }
            other => other,
        };
        let Node::Object(inner) = inner else { return Node::Object(outer) };
        let start = self.copy(outer.fields).start;
        let (mut added, taken) = (self.copy(inner.fields), self.group_count(outer.fields));
        while added.start < added.end {
            let part = &mut self.room.parts[added.start];
            if optional {
                part.required = false;
                if matches!(self.direction, Direction::Input) {
                    part.groups = part.groups << 1 | 1;
                }
            }
            part.groups = part.groups.unbounded_shl(taken);
            part.life = inherit(part.life, life);
            added.start += 1;
        }
        object(self.parts_from(start), if inner.entries.is_some() { inner.entries } else { outer.entries })
    }

    const fn group_count(&self, mut fields: Parts) -> u32 {
        let mut groups = 0;
        while fields.start < fields.end {
            groups |= self.room.parts[fields.start].groups;
            fields.start += 1;
        }
        u64::BITS - groups.leading_zeros()
    }

    /// The node for `inner` within `limits`, to be defined later.
    pub(super) const fn defer_limit(&mut self, inner: NodeId, limits: &'static Limits) -> NodeId {
        self.defer_work(Pending::Limit(inner, limits))
    }

    /// `node`, narrowed by whichever of the limits apply to its type.
    pub(super) const fn limit(&mut self, mut node: Node, limits: &'static Limits) -> Node {
        match &mut node {
            Node::Integer(range) => *range = integers_within(*range, limits),
            Node::Number(range) => *range = numbers_within(*range, limits),
            Node::Text(text) => {
                text.length = overlap(text.length, limits.length);
                text.pattern = or(limits.pattern, text.pattern);
                text.format = or(limits.format, text.format);
            }
            Node::List(list) => {
                list.length = overlap(list.length, limits.length);
                if let Some(inner) = limits.inner {
                    list.rest = self.defer_limit(list.rest, inner);
                }
            }
            Node::Object(map) if map.entries.is_some() => map.length = overlap(map.length, limits.length),
            Node::Union(variants) => {
                *variants = self.copy(*variants);
                let mut id = variants.start;
                while id < variants.end {
                    self.room.parts[id].node = self.defer_limit(self.room.parts[id].node, limits);
                    id += 1;
                }
                return self.union(*variants);
            }
            _ => {}
        }
        // A limit on a union may leave nothing of a variant, as `min = 1` does of a `NonZeroI32`'s lower half.
        match node {
            Node::Integer(Integer { min, max }) if min > max => Node::Never,
            Node::Number(Number { min, max }) if min > max => Node::Never,
            Node::Text(Text { length, .. }) | Node::List(List { length, .. }) if length.min > length.max => Node::Never,
            node => node,
        }
    }

    const fn copy(&mut self, mut parts: Parts) -> Parts {
        let start = self.parts;
        while parts.start < parts.end {
            self.push_part(self.room.parts[parts.start]);
            parts.start += 1;
        }
        self.parts_from(start)
    }
}

/// Whether a variant is nothing more than its node.
const fn is_plain(part: &Part) -> bool {
    part.name.is_empty() && !part.life.is_announced() && part.life.feature.is_none()
}

/// A part's own lifecycle words, and otherwise those of the member that brought it in.
const fn inherit(own: Life, outer: &Life) -> Life {
    Life {
        since: or(own.since, outer.since),
        deprecated: or(own.deprecated, outer.deprecated),
        replacement: if own.deprecated.is_some() { own.replacement } else { outer.replacement },
        will_break: or(own.will_break, outer.will_break),
        feature: or(own.feature, outer.feature),
        unstable: own.unstable || outer.unstable,
        ..own
    }
}

const fn or<T: Copy>(first: Option<T>, second: Option<T>) -> Option<T> {
    if first.is_some() { first } else { second }
}

const fn overlap(left: Count, right: Count) -> Count {
    Count {
        min: if left.min > right.min { left.min } else { right.min },
        max: if left.max < right.max { left.max } else { right.max },
    }
}

const fn integers_within(mut range: Integer, limits: &Limits) -> Integer {
    let min = match limits.min {
        Some(Literal::Integer(min)) => min,
        Some(Literal::Number(min)) => min.ceil() as i128,
        _ => range.min,
    };
    let max = match limits.max {
        Some(Literal::Integer(max)) => max,
        Some(Literal::Number(max)) => max.floor() as i128,
        _ => range.max,
    };
    range.min = if min > range.min { min } else { range.min };
    range.max = if max < range.max { max } else { range.max };
    range
}

const fn numbers_within(mut range: Number, limits: &Limits) -> Number {
    const fn float(limit: Option<Literal>, otherwise: f64) -> f64 {
        match limit {
            Some(Literal::Integer(value)) => value as f64,
            Some(Literal::Number(value)) => value,
            _ => otherwise,
        }
    }
    range.min = range.min.max(float(limits.min, range.min));
    range.max = range.max.min(float(limits.max, range.max));
    range
}
