//! Turns a [`Declaration`] into an [`Item`]: one direction at a time, with generics and flattening resolved.
//!
//! It runs in const evaluation, so it fills tables that the caller lends it and walks them as a queue. It recurses
//! only where one node is made out of another at the same level, as in `compose`.

mod clash;
mod compose;
mod copy;
mod room;
mod scope;

use crate::item::RESULT_KEY;
use crate::{
    Count, Declaration, DefaultValue, Direction, Entries, Graph, Head, Item, ItemBuf, Kind, Life, Link, List, Literal,
    Member, Node, NodeId, Object, Output, Part, Parts, Shape, Skipped, same_text,
};
pub(crate) use clash::doubled_name;
pub use clash::require_distinct_names;
use room::Bound;
pub(crate) use room::{MAX_SIZE, Pending, Room};

/// An item in normal form.
#[derive(Clone, Debug)]
pub struct Normalized<T> {
    /// The item.
    pub item: T,
    /// Whether its result is sent as `{"result": …}`.
    pub wraps_result: bool,
}

impl Declaration {
    /// The item that this declares.
    pub fn normalize(&self) -> Normalized<ItemBuf> {
        let mut size = 64;
        loop {
            let (mut nodes, mut parts) = (vec![Node::Never; size], vec![Part::new("", 0); size]);
            let (mut pending, mut scopes) = (vec![Pending::Nothing; size], vec![None; size]);
            let room = Room { nodes: &mut nodes, pending: &mut pending, parts: &mut parts, scopes: &mut scopes };
            if let Some(Normalized { item, wraps_result }) = normalize(self, room) {
                return Normalized { item: copy::reachable(item), wraps_result };
            }
            size *= 4;
            assert!(size <= 1 << 20, "the types of `{}` expand without end", self.name);
        }
    }
}

/// `None` if the room is too small.
pub(crate) const fn normalize<'a>(declaration: &Declaration, room: Room<'a>) -> Option<Normalized<Item<'a>>> {
    let mut builder = Builder::new(room, Direction::Input);
    let input = builder.record(declaration.parameters, None);
    let input = builder.push(input);
    builder.drain();

    builder.direction = Direction::Output;
    // The same type has another form in this direction.
    builder.scopes = 0;
    let mut wraps_result = false;
    let output = match declaration.output {
        Output::Nothing => Output::Nothing,
        Output::Text => Output::Text,
        Output::Content => Output::Content,
        Output::Structured(shape) => {
            let mut root = builder.reserve(Bound { shape, scope: None });
            builder.drain();
            wraps_result = matches!(declaration.kind, Kind::Tool) && !builder.is_always_object(root);
            if wraps_result {
                let wrapper = builder.object_with(Part::new(RESULT_KEY, root));
                root = builder.push(wrapper);
            }
            Output::Structured(root)
        }
    };
    let start = builder.parts;
    builder.error_codes(declaration.errors, start);
    let errors = builder.parts_from(start);
    let examples = builder.members(declaration.examples, None, false);
    builder.drain();

    if builder.overflowed {
        return None;
    }
    let Declaration { kind, name, hints, mime_type, mut life, .. } = *declaration;
    if let (Some(_), Some(last)) = (declaration.successor, declaration.last_successor()) {
        life.replacement = Some(last.name);
    }
    let head = Head { kind, name, hints, mime_type, life, input, output, errors, examples };
    let graph = Graph {
        nodes: builder.room.nodes.split_at(builder.nodes).0,
        parts: builder.room.parts.split_at(builder.parts).0,
    };
    Some(Normalized { item: Item { head, graph }, wraps_result })
}

struct Builder<'a> {
    room: Room<'a>,
    nodes: usize,
    parts: usize,
    scopes: usize,
    /// Every node below this one is defined.
    defined: usize,
    direction: Direction,
    overflowed: bool,
}

impl<'a> Builder<'a> {
    const fn new(room: Room<'a>, direction: Direction) -> Self {
        Self { room, nodes: 0, parts: 0, scopes: 0, defined: 0, direction, overflowed: false }
    }

    const fn push(&mut self, node: Node) -> NodeId {
        if self.nodes == self.room.nodes.len() {
            self.overflowed = true;
            return 0;
        }
        self.room.nodes[self.nodes] = node;
        self.nodes += 1;
        self.nodes - 1
    }

    const fn push_part(&mut self, part: Part) {
        if self.parts == self.room.parts.len() {
            self.overflowed = true;
        } else {
            self.room.parts[self.parts] = part;
            self.parts += 1;
        }
    }

    const fn parts_from(&self, start: usize) -> Parts {
        Parts { start, end: self.parts }
    }

    const fn object_with(&mut self, field: Part) -> Node {
        let start = self.parts;
        self.push_part(field);
        object(self.parts_from(start), None)
    }

    const fn drain(&mut self) {
        while self.defined < self.nodes && !self.overflowed {
            self.force(self.defined);
            self.defined += 1;
        }
    }

    /// Defines a node now. One that is made out of itself reads as `Never` meanwhile.
    const fn force(&mut self, id: NodeId) -> Node {
        if self.overflowed {
            return Node::Never;
        }
        match std::mem::replace(&mut self.room.pending[id], Pending::Nothing) {
            Pending::Nothing => {}
            Pending::Define(bound) => self.room.nodes[id] = self.define(bound),
            Pending::Limit(inner, limits) => {
                let inner = self.force(inner);
                self.room.nodes[id] = self.limit(inner, limits);
            }
        }
        self.room.nodes[id]
    }

    const fn node_of(&mut self, shape: Link, scope: Option<usize>) -> Node {
        let id = self.reserve(Bound { shape, scope });
        self.force(id)
    }

    const fn define(&mut self, Bound { shape, scope }: Bound) -> Node {
        match *shape.get() {
            Shape::Leaf(node) => node,
            Shape::Injected => Node::Never,
            Shape::Record(members) => self.record(members, scope),
            Shape::Choice(members) => {
                let variants = self.members(members, scope, false);
                self.union(variants)
            }
            Shape::Optional(inner) => {
                let (start, inner) = (self.parts, self.reserve(Bound { shape: inner, scope }));
                let null = self.push(Node::Null);
                self.push_part(Part::new("", inner));
                self.push_part(Part::new("", null));
                self.union(self.parts_from(start))
            }
            Shape::List { item, length, unique } => {
                let rest = self.reserve(Bound { shape: item, scope });
                Node::List(List { positions: Parts::NONE, rest, length, unique })
            }
            Shape::Tuple(members) => {
                let positions = self.members(members, scope, false);
                let mut required = positions.len();
                while required > 0 && !self.room.parts[positions.start + required - 1].required {
                    required -= 1;
                }
                let length = Count { min: required as u64, max: positions.len() as u64 };
                Node::List(List { positions, rest: self.push(Node::Never), length, unique: false })
            }
            Shape::Map { key, value } => {
                let key = self.reserve(Bound { shape: key, scope });
                object(Parts::NONE, Some(Entries { key, value: self.reserve(Bound { shape: value, scope }) }))
            }
            Shape::Limited(inner, limits) => {
                let node = self.node_of(inner, scope);
                self.limit(node, limits)
            }
            Shape::Split { .. } | Shape::Named { .. } | Shape::Parameter(_) | Shape::This => self.node_of(shape, scope),
        }
    }

    const fn record(&mut self, members: &[Member], scope: Option<usize>) -> Node {
        let mut node = object(self.members(members, scope, true), None);
        let mut rest = members;
        while let [member, others @ ..] = rest {
            if member.details().flatten && self.is_present(member) {
                let bound = Bound { shape: member.shape, scope };
                let (inner, optional) = match (self.inside_option(bound, true), self.direction) {
                    (Some(inner), _) => (inner, true),
                    (None, Direction::Input) => (self.reserve(bound), false),
                    (None, Direction::Output) => {
                        (self.reserve(bound), !matches!(member.details().skipped, Skipped::Never))
                    }
                };
                let inner = self.force(inner);
                node = self.merge(node, inner, optional, &self.life_of(member));
            }
            rest = others;
        }
        node
    }

    /// One part for each member that is not flattened. Only a record's members are `fields`, which an `Option` makes
    /// optional.
    const fn members(&mut self, members: &[Member], scope: Option<usize>, fields: bool) -> Parts {
        let start = self.parts;
        let mut rest = members;
        while let [member, others @ ..] = rest {
            if !member.details().flatten && self.is_present(member) {
                let part = self.part(member, scope, fields);
                self.push_part(part);
            }
            rest = others;
        }
        self.parts_from(start)
    }

    /// One part for each code not yet among the parts from `start` on. A flattened member holds another error's codes.
    const fn error_codes(&mut self, mut members: &[Member], start: usize) {
        while let [member, rest @ ..] = members {
            let graph = Graph { nodes: self.room.nodes, parts: self.room.parts };
            if let Shape::Choice(inner) = member.shape.get() {
                self.error_codes(inner, start);
            } else if graph.find(self.parts_from(start), member.name).is_none() {
                let part = self.part(member, None, false);
                self.push_part(part);
            }
            members = rest;
        }
    }

    const fn part(&mut self, member: &Member, scope: Option<usize>, field: bool) -> Part {
        let (details, bound) = (member.details(), Bound { shape: member.shape, scope });
        let mut part = Part { alias_of: details.alias_of, life: self.life_of(member), ..Part::new(member.name, 0) };
        let mut without_null = None;
        match self.direction {
            Direction::Input => {
                part.default = details.default;
                if let Some(variant) = details.default_variant
                    && let Some(name) = self.unit_variant(bound, variant)
                {
                    part.default = DefaultValue::Known(Literal::Text(name));
                }
                let defaulted = !matches!(part.default, DefaultValue::None);
                if field && (defaulted || !details.always_sent) {
                    without_null = self.inside_option(bound, true);
                }
                if without_null.is_some() && !defaulted {
                    part.default = DefaultValue::Known(Literal::Null);
                }
                part.required = matches!(part.default, DefaultValue::None) && !(field && details.alias_of.is_some());
            }
            Direction::Output => {
                if matches!(details.skipped, Skipped::IfNone) {
                    // `Some(None)` is still written, as null.
                    without_null = self.inside_option(bound, false);
                }
                part.required = matches!(details.skipped, Skipped::Never);
            }
        }
        part.node = match without_null {
            Some(node) => node,
            None => self.reserve(bound),
        };
        part
    }

    const fn life_of(&self, member: &Member) -> Life {
        let life = member.details().life;
        Life { unstable: life.unstable && matches!(self.direction, Direction::Output), ..life }
    }

    const fn is_present(&self, member: &Member) -> bool {
        match member.details().only {
            _ if matches!(member.shape.get(), Shape::Injected) => false,
            Some(only) => only as u8 == self.direction as u8,
            None => true,
        }
    }

    /// The wire name of the unit variant with this Rust name.
    const fn unit_variant(&mut self, bound: Bound, rust_name: &str) -> Option<&'static str> {
        let mut bound = self.open(bound);
        while let Shape::Limited(shape, _) = *bound.shape.get() {
            bound = self.open(Bound { shape, ..bound });
        }
        let Shape::Choice(mut variants) = *bound.shape.get() else { return None };
        while let [variant, rest @ ..] = variants {
            let written = match variant.details().variant {
                Some(name) => name,
                None => variant.name,
            };
            if let Shape::Leaf(Node::Literal(Literal::Text(name))) = *variant.shape.get()
                && self.is_present(variant)
                && variant.details().alias_of.is_none()
                && same_text(written, rust_name)
            {
                return Some(name);
            }
            variants = rest;
        }
        None
    }

    const fn is_always_object(&self, id: NodeId) -> bool {
        match self.room.nodes[id] {
            Node::Object(_) => true,
            Node::Union(variants) if !self.overflowed => {
                let mut variant = variants.start;
                while variant < variants.end && self.is_always_object(self.room.parts[variant].node) {
                    variant += 1;
                }
                variant == variants.end
            }
            _ => false,
        }
    }
}

const fn object(fields: Parts, entries: Option<Entries>) -> Node {
    Node::Object(Object { fields, entries, length: Count::ANY })
}
