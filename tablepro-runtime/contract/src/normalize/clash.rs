//! Finds two fields with one name on the wire, as flattening can leave them.
//!
//! Only one of them could be sent or read, and the rules would see only one.

use super::Builder;
use super::room::{Bound, MAX_SIZE, Pending, Room};
use crate::{Direction, Graph, Link, Message, Node, NodeId, Object, Part, Parts, hash, same_text};

/// Fails the build if `shape` has two fields of one name in each of the `directions` in which it may be used.
///
/// # Panics
/// With the compile error.
#[track_caller]
#[inline]
pub const fn require_distinct_names(shape: Link, noun: &str, mut directions: &[Direction]) {
    let mut name = "";
    while let [direction, rest @ ..] = directions {
        let found = match clash::<256>(shape, *direction) {
            Err(NoRoom) => clash::<MAX_SIZE>(shape, *direction),
            found => found,
        };
        let Ok(Some(twice)) = found else { return };
        (name, directions) = (twice, rest);
    }
    let mut bytes = [0; 1024];
    let mut message = Message::new(&mut bytes);
    message.text("once flattened, two ").text(noun).text(" are named ").code(name).text(" on the wire");
    panic!("{}", message.text("\n  help: rename one").as_str());
}

/// A name that two fields of any one object have. A derive cannot see this of a generic type.
#[inline]
pub(crate) const fn doubled_name(graph: Graph<'_>) -> Option<&'static str> {
    let mut nodes = graph.nodes;
    while let [node, rest @ ..] = nodes {
        if let Node::Object(object) = node
            && let Some(name) = repeated_field(graph, object.fields)
        {
            return Some(name);
        }
        nodes = rest;
    }
    None
}

#[inline]
const fn repeated_field(graph: Graph<'_>, fields: Parts) -> Option<&'static str> {
    // Comparing every pair of a wide struct's names would take the compiler seconds.
    const BUCKETS: u64 = 4096;
    let (mut is_taken, mut later) = ([false; BUCKETS as usize], fields.start);
    while later < fields.end {
        let (field, mut earlier) = (&graph.parts[later], fields.start);
        let bucket = (hash(field.name.as_bytes()) % BUCKETS) as usize;
        while is_taken[bucket] && earlier < later {
            let other = &graph.parts[earlier];
            if same_text(other.name, field.name) && !is_one_tag(&graph.nodes[other.node], &graph.nodes[field.node]) {
                return Some(field.name);
            }
            earlier += 1;
        }
        (is_taken[bucket], later) = (true, later + 1);
    }
    None
}

/// One tag written twice says one thing.
#[inline]
const fn is_one_tag(left: &Node, right: &Node) -> bool {
    matches!((left, right), (Node::Literal(left), Node::Literal(right)) if left.same_as(*right))
}

struct NoRoom;

const fn clash<const SIZE: usize>(shape: Link, direction: Direction) -> Result<Option<&'static str>, NoRoom> {
    let (mut nodes, mut parts) = ([Node::Never; SIZE], [Part::new("", 0); SIZE]);
    let (mut pending, mut scopes) = ([Pending::Nothing; SIZE], [None; SIZE]);
    let room = Room { nodes: &mut nodes, pending: &mut pending, parts: &mut parts, scopes: &mut scopes };
    let mut builder = Builder::new(room, direction);
    let root = builder.reserve(Bound { shape, scope: None });
    let name = builder.repeated_name(root, 0);
    if builder.overflowed { Err(NoRoom) } else { Ok(name) }
}

impl Builder<'_> {
    /// Looks no deeper than the node's own fields, or those of its variants.
    #[inline]
    const fn repeated_name(&mut self, id: NodeId, depth: usize) -> Option<&'static str> {
        const MOST_NESTED_ENUMS: usize = 8;
        match self.force(id) {
            Node::Object(Object { fields, .. }) => {
                let mut field = fields.start;
                while field < fields.end {
                    self.force(self.room.parts[field].node);
                    field += 1;
                }
                repeated_field(Graph { nodes: self.room.nodes, parts: self.room.parts }, fields)
            }
            Node::Union(Parts { mut start, end }) if depth < MOST_NESTED_ENUMS => {
                while start < end {
                    if let Some(name) = self.repeated_name(self.room.parts[start].node, depth + 1) {
                        return Some(name);
                    }
                    start += 1;
                }
                None
            }
            _ => None,
        }
    }
}
