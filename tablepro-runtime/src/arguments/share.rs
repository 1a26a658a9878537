//! Shares the keys of the arguments out among flattened parameters.

use tablepro_contract::{Link, Literal, Member, Node, Shape};

/// How far a type is followed, since it may hold itself.
const MAX_DEPTH: u8 = 32;

/// Which keys of the arguments are left for the flattened parameter that is being read.
#[derive(Default)]
pub(super) struct Share {
    /// The keys of plain parameters and of flattened ones read earlier.
    pub taken: Vec<&'static str>,
    /// The keys that this one's type asked for by name, if it did.
    pub wanted: Option<&'static [&'static str]>,
    /// This one's type.
    pub shape: Option<Link>,
    /// Whether this one is an `Option` that has been given no key so far.
    pub absent: bool,
}

/// The arguments of a generic type, and the scope in which they are written.
struct Scope<'a>(&'static [Link], Option<&'a Self>);

impl Share {
    /// Whether this one is shown the key.
    pub fn claim(&mut self, key: &str) -> bool {
        let is_shown = !self.taken.contains(&key) && self.wanted.is_none_or(|wanted| wanted.contains(&key));
        if self.absent && is_shown {
            // A type that asks for no names is shown the keys of later parameters too.
            self.absent =
                self.wanted.is_none() && self.shape.is_some_and(|shape| !has_key(shape, None, key, MAX_DEPTH));
        }
        is_shown
    }
}

pub(super) fn is_flattened(member: &Member) -> bool {
    member.details.is_some_and(|details| details.flatten)
}

/// Whether a flattened type has a place for the key.
fn has_key(shape: Link, scope: Option<&Scope<'_>>, key: &str, depth: u8) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return true };
    let within = |shape| has_key(shape, scope, key, depth);
    match *shape.get() {
        Shape::Record(fields) => {
            fields.iter().any(|field| if is_flattened(field) { within(field.shape) } else { field.name == key })
        }
        Shape::Choice(variants) => variants.iter().any(|variant| within(variant.shape)),
        Shape::Optional(inner) | Shape::Limited(inner, _) | Shape::Split { input: inner, .. } => within(inner),
        Shape::Named { body, arguments, .. } => has_key(body, Some(&Scope(arguments, scope)), key, depth),
        Shape::Parameter(index) => scope.is_none_or(|scope| has_key(scope.0[index], scope.1, key, depth)),
        Shape::Leaf(Node::Literal(Literal::Text(name))) => name == key,
        Shape::Map { .. } | Shape::Leaf(Node::Any | Node::Opaque(_)) => true,
        _ => false,
    }
}
