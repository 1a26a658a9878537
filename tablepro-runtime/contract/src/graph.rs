//! The normal form of a wire type: a flat table of nodes that refer to each other by index.
//!
//! Rust types (`normalize`), the lock (`lock`) and JSON Schema (`lower`) all arrive in this form, and the rules read
//! nothing else. It holds no flattening, generics or direction, and cycles need no pointers.

use crate::{DefaultValue, Life, Literal, same_text};

/// An index into [`Graph::nodes`].
pub type NodeId = usize;
/// An index into [`Graph::parts`].
pub type PartId = usize;

/// Who writes a value. Every rule depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Sent by the client.
    Input,
    /// Sent by the server.
    Output,
}

/// One set of JSON values.
#[derive(Clone, Copy, Debug)]
pub enum Node {
    /// Every value.
    Any,
    /// No value.
    Never,
    /// `null`.
    Null,
    /// `true` and `false`.
    Bool,
    /// Exactly one value.
    Literal(Literal),
    /// Whole numbers.
    Integer(Integer),
    /// Numbers that may have a fraction.
    Number(Number),
    /// Strings.
    Text(Text),
    /// Arrays, tuples included.
    List(List),
    /// Structs and maps.
    Object(Object),
    /// Any of these variants, none of which is itself a bare union with no name.
    Union(Parts),
    /// A foreign type that only its JSON Schema describes, which const evaluation cannot read.
    Opaque(Opaque),
    /// Another node's values, less those that fail a constraint. Only `lower` makes one: a Rust type never has it.
    Refined(Refined),
}

/// A node under one more constraint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Refined {
    /// What is constrained: never a union, but perhaps refined in its turn.
    pub base: NodeId,
    /// The constraint.
    pub constraint: Constraint,
}

/// What JSON Schema can ask of a value and a Rust type cannot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constraint {
    /// The number is a multiple of this one.
    MultipleOf(f64),
    /// The number lies in this range, which has one bound. No float is that bound, so its node has the next one out.
    Within(Integer),
    /// The value is not this [`Node::Literal`].
    Excluded(NodeId),
    /// An object that has one key has another.
    Requires {
        /// The key that sets it off.
        key: &'static str,
        /// The key that must then be there.
        needs: &'static str,
    },
    /// The object refuses undeclared keys. No rule counts this, but a witness must respect it.
    Closed,
    /// Something that the rules can only recognise when they meet it again.
    Other {
        /// The keyword that it came from.
        keyword: &'static str,
        /// Equal for two constraints that are spelt alike.
        digest: u64,
        /// A key without which an object always passes.
        trigger: Option<&'static str>,
        /// The values that fail, where a node can say so.
        refuses: Option<NodeId>,
    },
}

/// An inclusive range of whole numbers. `i128::MIN` and `i128::MAX` stand for no bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Integer {
    /// The least value.
    pub min: i128,
    /// The greatest value.
    pub max: i128,
}

/// An inclusive range of numbers. The infinities stand for no bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
}

/// An inclusive range of lengths. `u64::MAX` stands for no bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    /// The least length.
    pub min: u64,
    /// The greatest length.
    pub max: u64,
}

/// Constraints on a string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Text {
    /// Its length in characters.
    pub length: Count,
    /// A regular expression that must match somewhere in it.
    pub pattern: Option<&'static str>,
    /// A JSON Schema format, such as `uuid`.
    pub format: Option<&'static str>,
}

/// An array: fixed positions first, then any number of `rest`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct List {
    /// The positions of a tuple; their names are empty.
    pub positions: Parts,
    /// Every later element; a [`Node::Never`] for a tuple.
    pub rest: NodeId,
    /// How many elements there are in all.
    pub length: Count,
    /// Whether no two elements are equal.
    pub unique: bool,
}

/// An object: declared fields and, for a map, entries under any other key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object {
    /// The declared fields.
    pub fields: Parts,
    /// `None` for a struct, where an undeclared key means nothing whether or not it is refused.
    pub entries: Option<Entries>,
    /// How many keys there are in all.
    pub length: Count,
}

/// The entries of a map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entries {
    /// The keys. An integer or boolean node stands for its values written as strings. [`Node::Any`] marks a JSON
    /// Schema object that declares nothing, and so may be an empty struct as well as a map.
    pub key: NodeId,
    /// The values.
    pub value: NodeId,
}

/// Where the JSON Schema of an opaque type is, as JSON text.
#[derive(Clone, Copy, Debug)]
pub enum Opaque {
    /// In the running program.
    Compiled {
        /// Gives it.
        schema: fn(Direction) -> String,
        /// Spells out an item's opaque types. Only they name it, so a program without one links no lowering.
        spell_out: fn(&crate::ItemBuf) -> crate::ItemBuf,
    },
    /// In the lock.
    Recorded(&'static str),
}

/// A run of [`Graph::parts`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parts {
    /// The first part.
    pub start: PartId,
    /// One past the last.
    pub end: PartId,
}

/// A field, a variant, a tuple position, an error code or an example: whatever has a name and a life of its own.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// Its name on the wire. A variant has its tag's value here, or nothing if it has no tag.
    pub name: &'static str,
    /// Its values.
    pub node: NodeId,
    /// Whether a field is always there. An alias of the field stands in for it.
    pub required: bool,
    /// What an input field means when it is left out.
    pub default: DefaultValue,
    /// Set on an input part that is another spelling of its sibling with this name.
    pub alias_of: Option<&'static str>,
    /// A bit for each flattened `Option` that an input field is in, of the first 64 in its object. A field with no
    /// default must be sent along with any other that is in all of its groups.
    /// JSON Schema does not tell it, nor does a lock from tablepro 0.1.0.
    pub groups: u64,
    /// Its lifecycle words.
    pub life: Life,
}

/// A borrowed table of nodes.
#[derive(Clone, Copy, Debug)]
pub struct Graph<'a> {
    /// Every node.
    pub nodes: &'a [Node],
    /// Every part.
    pub parts: &'a [Part],
}

/// An owned table of nodes.
#[derive(Clone, Debug, Default)]
pub struct GraphBuf {
    /// Every node.
    pub nodes: Vec<Node>,
    /// Every part.
    pub parts: Vec<Part>,
}

impl Integer {
    /// Every whole number.
    pub const ANY: Self = Self { min: i128::MIN, max: i128::MAX };

    /// One whole number.
    pub const fn exactly(value: i128) -> Self {
        Self { min: value, max: value }
    }

    /// Whether all of them are in `other`.
    pub(crate) const fn is_within(self, other: Self) -> bool {
        other.min <= self.min && self.max <= other.max
    }
}

impl Number {
    /// Every number.
    pub const ANY: Self = Self { min: f64::NEG_INFINITY, max: f64::INFINITY };

    /// The whole numbers among them.
    pub(crate) const fn integers(self) -> Integer {
        Integer { min: self.min.ceil() as i128, max: self.max.floor() as i128 }
    }
}

impl Count {
    /// Every length.
    pub const ANY: Self = Self { min: 0, max: u64::MAX };

    /// One length.
    pub const fn exactly(length: u64) -> Self {
        Self { min: length, max: length }
    }

    /// Whether all of them are in `other`.
    pub(crate) const fn is_within(self, other: Self) -> bool {
        other.min <= self.min && self.max <= other.max
    }
}

impl Text {
    /// Every string.
    pub const ANY: Self = Self { length: Count::ANY, pattern: None, format: None };
}

impl Parts {
    /// No parts.
    pub const NONE: Self = Self { start: 0, end: 0 };

    /// How many parts there are.
    pub const fn len(self) -> usize {
        self.end - self.start
    }

    /// Whether there are none.
    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Their ids.
    pub const fn ids(self) -> std::ops::Range<PartId> {
        self.start..self.end
    }
}

impl Part {
    /// A required part with no default and no lifecycle word.
    pub const fn new(name: &'static str, node: NodeId) -> Self {
        Self { name, node, required: true, default: DefaultValue::None, alias_of: None, groups: 0, life: Life::NONE }
    }
}

impl<'a> Graph<'a> {
    /// The parts in a run.
    pub const fn slice(self, parts: Parts) -> &'a [Part] {
        self.parts.split_at(parts.end).0.split_at(parts.start).1
    }

    /// The node of a list's element at `index`.
    #[inline]
    pub const fn element(self, list: &List, index: usize) -> NodeId {
        if index < list.positions.len() { self.parts[list.positions.start + index].node } else { list.rest }
    }

    /// The part in a run that has this name.
    pub const fn find(self, parts: Parts, name: &str) -> Option<PartId> {
        let mut id = parts.start;
        while id < parts.end {
            if same_text(self.parts[id].name, name) {
                return Some(id);
            }
            id += 1;
        }
        None
    }
}

impl GraphBuf {
    /// Borrows the table.
    pub fn graph(&self) -> Graph<'_> {
        Graph { nodes: &self.nodes, parts: &self.parts }
    }

    /// Appends a node.
    pub fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Appends a run of parts.
    pub fn push_parts(&mut self, parts: impl IntoIterator<Item = Part>) -> Parts {
        let start = self.parts.len();
        self.parts.extend(parts);
        Parts { start, end: self.parts.len() }
    }
}
