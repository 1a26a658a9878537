//! Reads one side's graph for the rules: what kind a node is, its variants, and a part by its name.

use crate::text::precedes;
use crate::{Constraint, Graph, Literal, Node, NodeId, Part, PartId, Parts, same_text};

/// Which version a node belongs to; an index into every `[old, new]` pair.
pub(crate) type Side = usize;
pub(crate) const OLD: Side = 0;
pub(crate) const NEW: Side = 1;

/// A set of JSON types, one bit each. Integers and other numbers share a bit, since they share values.
pub(crate) type Kinds = u8;
pub(crate) const NULL: Kinds = 1;
pub(crate) const BOOL: Kinds = 2;
pub(crate) const NUMBER: Kinds = 4;
pub(crate) const TEXT: Kinds = 8;
pub(crate) const LIST: Kinds = 16;
pub(crate) const OBJECT: Kinds = 32;
pub(crate) const EVERY_KIND: Kinds = 63;

/// A node, with the graph that it is in.
#[derive(Clone, Copy)]
pub(crate) struct At<'a> {
    pub graph: Graph<'a>,
    pub side: Side,
    pub id: NodeId,
}

/// One alternative of a node. A node that is no union is its own only alternative, and has no part.
#[derive(Clone, Copy)]
pub(crate) struct Variant<'a> {
    pub at: At<'a>,
    pub part: Option<PartId>,
    pub name: &'static str,
}

impl<'a> At<'a> {
    /// A node on its own, for code that compares nothing.
    #[cfg(feature = "report")]
    pub const fn new(graph: Graph<'a>, id: NodeId) -> Self {
        Self { graph, side: OLD, id }
    }

    #[cfg(feature = "report")]
    pub fn variants(self) -> impl Iterator<Item = Variant<'a>> {
        (0..self.variant_count()).filter_map(move |index| self.variant(index))
    }

    #[cfg(feature = "report")]
    pub fn constraints(self) -> impl Iterator<Item = Constraint> {
        std::iter::successors(self.constraint(), |(_, base)| base.constraint()).map(|(constraint, _)| constraint)
    }

    pub const fn to(self, id: NodeId) -> Self {
        Self { id, ..self }
    }

    /// The node, under any constraints.
    pub const fn base(self) -> &'a Node {
        let mut node = &self.graph.nodes[self.id];
        while let Node::Refined(refined) = node {
            node = &self.graph.nodes[refined.base];
        }
        node
    }

    /// The outermost constraint, and what it constrains.
    pub const fn constraint(self) -> Option<(Constraint, Self)> {
        match &self.graph.nodes[self.id] {
            Node::Refined(refined) => Some((refined.constraint, self.to(refined.base))),
            _ => None,
        }
    }

    /// Its value, if it has just one.
    pub const fn value(self) -> Option<Literal> {
        match self.base() {
            Node::Null => Some(Literal::Null),
            Node::Literal(literal) => Some(*literal),
            Node::Integer(range) if range.min == range.max => Some(Literal::Integer(range.min)),
            Node::Number(range) if range.min == range.max => Some(Literal::number(range.min)),
            Node::Union(parts) if parts.len() == 1 => match &self.graph.nodes[self.graph.parts[parts.start].node] {
                Node::Literal(literal) => Some(*literal),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether it can be judged without walking into it.
    pub const fn is_scalar(self) -> bool {
        !matches!(self.base(), Node::List(_) | Node::Object(_) | Node::Union(_) | Node::Opaque(_))
    }

    pub const fn is_union(self) -> bool {
        matches!(self.base(), Node::Union(_))
    }

    /// The JSON types that its values may have.
    pub const fn kinds(self) -> Kinds {
        let (mut kinds, mut index) = (0, 0);
        while index < self.variant_count() {
            if let Some(variant) = self.variant(index) {
                kinds |= variant.at.own_kinds();
            }
            index += 1;
        }
        kinds
    }

    /// As [`Self::kinds`], without looking into a union.
    pub const fn own_kinds(self) -> Kinds {
        match self.base() {
            Node::Never => 0,
            Node::Null | Node::Literal(Literal::Null) => NULL,
            Node::Bool | Node::Literal(Literal::Bool(_)) => BOOL,
            Node::Integer(_) | Node::Number(_) | Node::Literal(Literal::Integer(_) | Literal::Number(_)) => NUMBER,
            Node::Text(_) | Node::Literal(Literal::Text(_)) => TEXT,
            Node::Literal(Literal::Json(text)) if matches!(text.as_bytes(), [b'[', ..]) => LIST,
            Node::List(_) => LIST,
            Node::Object(_) | Node::Literal(Literal::Json(_)) => OBJECT,
            Node::Any | Node::Union(_) | Node::Opaque(_) | Node::Refined(_) => EVERY_KIND,
        }
    }

    pub const fn variant_count(self) -> usize {
        match &self.graph.nodes[self.id] {
            Node::Union(parts) => parts.end - parts.start,
            _ => 1,
        }
    }

    /// One of its alternatives, unless that one is unstable or has no values.
    pub const fn variant(self, index: usize) -> Option<Variant<'a>> {
        match &self.graph.nodes[self.id] {
            Node::Union(parts) => self.variant_of(parts.start + index),
            Node::Never => None,
            _ => Some(Variant { at: self, part: None, name: "" }),
        }
    }

    pub const fn variant_of(self, id: PartId) -> Option<Variant<'a>> {
        let part = &self.graph.parts[id];
        if part.life.unstable || matches!(self.graph.nodes[part.node], Node::Never) {
            return None;
        }
        Some(Variant { at: self.to(part.node), part: Some(id), name: part.name })
    }

    /// Its declared fields; none unless it is an object.
    pub const fn fields(self) -> &'a [Part] {
        match self.base() {
            Node::Object(object) => self.graph.slice(object.fields),
            _ => &[],
        }
    }

    /// Its variants or its fields, to be looked up by name.
    pub const fn names(self) -> Names<'a> {
        let parts = match self.base() {
            Node::Union(parts) => *parts,
            Node::Object(object) => object.fields,
            _ => Parts::NONE,
        };
        Names::new(self.graph, parts)
    }
}

/// Finds the stable parts of a run by name: at once where the order is kept, by bisection where the run is sorted.
pub(crate) struct Names<'a> {
    graph: Graph<'a>,
    parts: Parts,
    expected: PartId,
    sorted: Option<bool>,
}

impl<'a> Names<'a> {
    /// Up to this many parts, a scan costs less than learning whether they are sorted.
    const SHORT: usize = 16;

    pub const fn new(graph: Graph<'a>, parts: Parts) -> Self {
        Self { graph, parts, expected: parts.start, sorted: None }
    }

    pub const fn find(&mut self, name: &str) -> Option<PartId> {
        let found = if self.expected < self.parts.end && same_text(self.graph.parts[self.expected].name, name) {
            Some(self.expected)
        } else if self.parts.len() > Self::SHORT && self.is_sorted() {
            self.bisect(name)
        } else {
            self.graph.find(self.parts, name)
        };
        let Some(id) = found else { return None };
        self.expected = id + 1;
        if self.graph.parts[id].life.unstable { None } else { found }
    }

    /// The part that `id` is a spelling of: itself, unless it is an alias.
    pub const fn primary(&self, id: PartId) -> &'a Part {
        if let Some(name) = self.graph.parts[id].alias_of
            && let Some(primary) = self.graph.find(self.parts, name)
        {
            return &self.graph.parts[primary];
        }
        &self.graph.parts[id]
    }

    const fn is_sorted(&mut self) -> bool {
        if self.sorted.is_none() {
            let mut id = self.parts.start + 1;
            while id < self.parts.end && !precedes(self.graph.parts[id].name, self.graph.parts[id - 1].name) {
                id += 1;
            }
            self.sorted = Some(id >= self.parts.end);
        }
        matches!(self.sorted, Some(true))
    }

    const fn bisect(&self, name: &str) -> Option<PartId> {
        let (mut low, mut high) = (self.parts.start, self.parts.end);
        while low < high {
            let middle = low.midpoint(high);
            if precedes(self.graph.parts[middle].name, name) { low = middle + 1 } else { high = middle }
        }
        if low < self.parts.end && same_text(self.graph.parts[low].name, name) { Some(low) } else { None }
    }
}

/// Whether any variant of a node matches a pattern.
macro_rules! any_variant {
    ($union:expr, $pattern:pat) => {{
        let (mut index, mut found) = (0, false);
        while !found && index < $union.variant_count() {
            if let Some(variant) = $union.variant(index) {
                found = matches!(variant.at.base(), $pattern);
            }
            index += 1;
        }
        found
    }};
}
pub(super) use any_variant;
