//! What each node of a graph admits. `reader` and `checker` both judge by these rules alone, so they cannot disagree.

use tablepro_contract::{Count, Entries, Graph, List, Literal, Node, NodeId, Object, Part, PartId, Parts, Text};

use super::cursor::Cursor;
use super::scalar::{Number, Scalar, identity};
use crate::pattern;

/// Stands for [`Node::Any`], which a graph need not hold.
pub(super) const ANY: NodeId = NodeId::MAX;

static ANY_LIST: List = List { positions: Parts::NONE, rest: ANY, length: Count::ANY, unique: false };
static ANY_OBJECT: Object =
    Object { fields: Parts::NONE, entries: Some(Entries { key: ANY, value: ANY }), length: Count::ANY };

/// The deprecated and `will_break` parts that a value used, each once.
#[derive(Default)]
pub(super) struct Announced(pub Vec<PartId>);

#[derive(Clone, Copy)]
pub(super) struct Rules<'g>(pub Graph<'g>);

impl Announced {
    #[inline]
    pub fn note(&mut self, rules: Rules<'_>, part: PartId) {
        if rules.part(part).life.is_announced() && !self.0.contains(&part) {
            self.0.push(part);
        }
    }

    /// Notes `leaf`, and each variant that leads from `union` down to it.
    pub fn note_variant(&mut self, rules: Rules<'_>, union: NodeId, leaf: PartId) -> bool {
        let Node::Union(variants) = rules.node(union) else { return false };
        let way = if variants.ids().contains(&leaf) {
            Some(leaf)
        } else {
            variants.ids().find(|&variant| self.note_variant(rules, rules.part(variant).node, leaf))
        };
        way.inspect(|&variant| self.note(rules, variant)).is_some()
    }
}

impl<'g> Rules<'g> {
    #[inline]
    pub fn node(self, id: NodeId) -> &'g Node {
        self.0.nodes.get(id).unwrap_or(&Node::Any)
    }

    #[inline]
    pub fn part(self, id: PartId) -> &'g Part {
        &self.0.parts[id]
    }

    /// The rules for an array at `node`, if it admits one.
    #[inline]
    pub fn list(self, node: NodeId) -> Option<&'g List> {
        match self.node(node) {
            Node::List(list) => Some(list),
            Node::Any | Node::Opaque(_) => Some(&ANY_LIST),
            Node::Literal(Literal::Json(json)) if json.starts_with('[') => Some(&ANY_LIST),
            _ => None,
        }
    }

    /// The rules for an object at `node`, if it admits one.
    #[inline]
    pub fn object(self, node: NodeId) -> Option<&'g Object> {
        match self.node(node) {
            Node::Object(object) => Some(object),
            Node::Any | Node::Opaque(_) => Some(&ANY_OBJECT),
            Node::Literal(Literal::Json(json)) if json.starts_with('{') => Some(&ANY_OBJECT),
            _ => None,
        }
    }

    /// Whether `node`, which is no union, admits the kind of container that `bracket` opens.
    pub fn opens(self, node: NodeId, bracket: u8) -> bool {
        if bracket == b'[' { self.list(node).is_some() } else { self.object(node).is_some() }
    }

    /// Whether `node` is one array or object, and the value here is another.
    #[inline]
    pub fn is_other_literal(self, node: NodeId, cursor: &Cursor<'_>) -> bool {
        let Node::Literal(Literal::Json(json)) = self.node(node) else { return false };
        identity(&mut cursor.clone()) != identity(&mut cursor.enter(json))
    }

    /// The variants of `node`, with those of nested unions in their place; none if it is no union.
    pub fn variants(self, node: NodeId) -> Vec<PartId> {
        let mut leaves = Vec::new();
        self.find_variant(node, &mut |leaf| {
            leaves.push(leaf);
            false
        });
        leaves
    }

    /// The nodes that a value at `node` may have, none of them a union.
    pub fn forms(self, node: NodeId) -> Vec<NodeId> {
        match self.node(node) {
            Node::Union(_) => self.variants(node).into_iter().map(|variant| self.part(variant).node).collect(),
            _ => vec![node],
        }
    }

    /// Whether `node` takes strings of the caller's choosing, which must then never be reinterpreted.
    pub fn takes_text(self, node: NodeId) -> bool {
        match self.node(node) {
            Node::Union(variants) => variants.ids().any(|variant| self.takes_text(self.part(variant).node)),
            other => matches!(other, Node::Text(_) | Node::Any | Node::Opaque(_)),
        }
    }

    /// Whether `node` has no use for the string `text`, which can then only stand for what it spells.
    #[inline]
    pub fn reinterprets(self, node: NodeId, text: &str) -> bool {
        matches!(self.node(node), Node::Integer(_) | Node::Number(_) | Node::Bool)
            || !(self.takes_text(node) || self.accepts(node, &Scalar::Text(text.into()), &mut Announced::default()))
    }

    /// Whether `node` admits a scalar.
    pub fn accepts(self, node: NodeId, scalar: &Scalar<'_>, announced: &mut Announced) -> bool {
        match (self.node(node), scalar) {
            (Node::Union(_), _) => self
                .find_variant(node, &mut |leaf| self.accepts(self.part(leaf).node, scalar, announced))
                .is_some_and(|leaf| announced.note_variant(self, node, leaf)),
            (Node::Any | Node::Opaque(_), Scalar::Number(number)) => number.float().is_finite(),
            (Node::Any | Node::Opaque(_), _) | (Node::Null, Scalar::Null) | (Node::Bool, Scalar::Bool(_)) => true,
            (Node::Integer(_) | Node::Number(_), Scalar::Number(number)) => self.is_in_range(node, *number),
            (Node::Text(limits), Scalar::Text(text)) => text_fits(limits, text),
            (Node::Literal(literal), _) => is_literal(literal, scalar),
            _ => false,
        }
    }

    /// Whether `node` is a range that holds `number`.
    #[inline]
    pub fn is_in_range(self, node: NodeId, number: Number<'_>) -> bool {
        match self.node(node) {
            Node::Integer(range) => number.integer().is_some_and(|value| (range.min..=range.max).contains(&value)),
            Node::Number(range) => float_fits(range, number.float()),
            _ => false,
        }
    }

    /// Whether `node` admits a map's key, which may spell a number or a boolean.
    pub fn accepts_key(self, node: NodeId, key: &str, announced: &mut Announced) -> bool {
        self.accepts(node, &Scalar::Text(key.into()), announced)
            || Scalar::spelt(key).is_some_and(|scalar| self.accepts(node, &scalar, announced))
    }

    /// The value of the enum at `node` for which `name` is an alias, or else `name`.
    pub fn original(self, node: NodeId, name: &str) -> &str {
        let variant = self.find_variant(node, &mut |leaf| self.part(leaf).name == name);
        variant.and_then(|variant| self.part(variant).alias_of).unwrap_or(name)
    }

    fn find_variant(self, node: NodeId, wanted: &mut dyn FnMut(PartId) -> bool) -> Option<PartId> {
        let Node::Union(variants) = self.node(node) else { return None };
        variants.ids().find_map(|variant| match self.node(self.part(variant).node) {
            Node::Union(_) => self.find_variant(self.part(variant).node, wanted),
            _ => wanted(variant).then_some(variant),
        })
    }
}

#[inline]
pub(super) fn count_fits(limits: Count, count: usize) -> bool {
    (limits.min..=limits.max).contains(&(count as u64))
}

#[inline]
pub(super) fn float_fits(range: &tablepro_contract::Number, value: f64) -> bool {
    value.is_finite() && (range.min..=range.max).contains(&value)
}

#[inline]
pub(super) fn text_fits(limits: &Text, text: &str) -> bool {
    (limits.length == Count::ANY || count_fits(limits.length, text.chars().count()))
        && limits.pattern.is_none_or(|pattern| pattern::matches(pattern, text))
}

fn is_literal(literal: &Literal, scalar: &Scalar<'_>) -> bool {
    match (literal, scalar) {
        (Literal::Null, Scalar::Null) => true,
        (Literal::Bool(wanted), Scalar::Bool(value)) => wanted == value,
        (Literal::Integer(wanted), Scalar::Number(number)) => number.integer() == Some(*wanted),
        (Literal::Number(wanted), Scalar::Number(number)) => number.float() == *wanted,
        (Literal::Text(wanted), Scalar::Text(text)) => wanted == text,
        _ => false,
    }
}
