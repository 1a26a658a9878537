//! Refuses two fields that flattening leaves with one name on the wire.
//!
//! Only one of them could be sent or read, and the rules would see only the first.

use super::Builder;
use super::room::{Bound, MAX_SIZE, Pending, Room};
use crate::{Direction, Link, Message, Node, NodeId, Part, Parts, same_text};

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
            Node::Object(object) => self.repeated_field(object.fields),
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

    #[inline]
    const fn repeated_field(&mut self, fields: Parts) -> Option<&'static str> {
        let mut later = fields.start;
        while later < fields.end {
            let (Part { name, node, .. }, mut earlier) = (self.room.parts[later], fields.start);
            while earlier < later {
                if same_text(self.room.parts[earlier].name, name) {
                    // One tag written twice says one thing.
                    match (self.force(self.room.parts[earlier].node), self.force(node)) {
                        (Node::Literal(one), Node::Literal(other)) if one.same_as(other) => {}
                        _ => return Some(name),
                    }
                }
                earlier += 1;
            }
            later += 1;
        }
        None
    }
}
