//! Gives each use of a named type, with its generic arguments, one node. That is what ends recursion.

use super::Builder;
use super::room::{Bound, Pending, Scope};
use crate::fingerprint::{count, leaf};
use crate::hash::{hash, mix};
use crate::{Direction, Link, Member, Node, NodeId, Shape};

impl Builder<'_> {
    /// The node for a shape, to be defined later.
    pub(super) const fn reserve(&mut self, bound: Bound) -> NodeId {
        let bound = self.substitute(bound);
        let Some(index) = self.enter(bound) else { return self.defer(bound) };
        let scope = self.scope(Some(index));
        if let Some(node) = scope.node {
            return node;
        }
        let node = self.defer(Bound { shape: scope.body, scope: Some(index) });
        self.room.scopes[index] = Some(Scope { node: Some(node), ..scope });
        node
    }

    /// Looks through parameters and named types to the shape that they stand for.
    pub(super) const fn open(&mut self, bound: Bound) -> Bound {
        let mut bound = self.substitute(bound);
        let mut depth = 0;
        // The bound on depth stops a transparent type that holds only itself.
        while depth < 64
            && let Some(index) = self.enter(bound)
        {
            bound = self.substitute(Bound { shape: self.scope(Some(index)).body, scope: Some(index) });
            depth += 1;
        }
        bound
    }

    /// The node for `T`, if the shape is an `Option<T>` as serde sees it. `innermost` goes on through any `Option` in that.
    pub(super) const fn inside_option(&mut self, bound: Bound, innermost: bool) -> Option<NodeId> {
        let bound = self.open(bound);
        match *bound.shape.get() {
            Shape::Optional(shape) => {
                let inner = Bound { shape, ..bound };
                if innermost && let Some(node) = self.inside_option(inner, true) {
                    Some(node)
                } else {
                    Some(self.reserve(inner))
                }
            }
            Shape::Limited(shape, limits) => match self.inside_option(Bound { shape, ..bound }, innermost) {
                Some(inner) => Some(self.defer_limit(inner, limits)),
                None => None,
            },
            _ => None,
        }
    }

    const fn defer(&mut self, bound: Bound) -> NodeId {
        self.defer_work(Pending::Define(bound))
    }

    pub(super) const fn defer_work(&mut self, work: Pending) -> NodeId {
        let id = self.push(Node::Never);
        if !self.overflowed {
            self.room.pending[id] = work;
        }
        id
    }

    const fn substitute(&self, mut bound: Bound) -> Bound {
        loop {
            bound = match (*bound.shape.get(), self.direction) {
                (Shape::Split { input, .. }, Direction::Input) => Bound { shape: input, ..bound },
                (Shape::Split { output, .. }, Direction::Output) => Bound { shape: output, ..bound },
                (Shape::Parameter(index), _) => {
                    let scope = self.scope(bound.scope);
                    Bound { shape: scope.arguments[index], scope: scope.outer }
                }
                _ => return bound,
            };
        }
    }

    /// The scope inside a named type; `None` for any other shape, or when there is no room.
    const fn enter(&mut self, bound: Bound) -> Option<usize> {
        let (body, arguments) = match *bound.shape.get() {
            Shape::This => return bound.scope,
            Shape::Named { body, arguments, .. } => (body, arguments),
            _ => return None,
        };
        let identity = self.identity(0, bound);
        let mut index = 0;
        while index < self.scopes {
            if let (Some(Scope { identity: Some(known), .. }), Some(wanted)) = (&self.room.scopes[index], identity)
                && *known == wanted
            {
                return Some(index);
            }
            index += 1;
        }
        if index == self.room.scopes.len() {
            self.overflowed = true;
            return None;
        }
        self.room.scopes[index] = Some(Scope { identity, body, arguments, outer: bound.scope, node: None });
        self.scopes += 1;
        Some(index)
    }

    const fn scope(&self, index: Option<usize>) -> Scope {
        self.room.scopes[index.expect("a parameter stands inside a named type")].expect("the scope was entered")
    }

    /// A hash of a type as it is written, such as `Page<Vec<Book>>`; `None` where two types could share it.
    const fn identity(&self, state: u64, bound: Bound) -> Option<u64> {
        let Bound { shape, scope } = self.substitute(bound);
        let (mut state, mut children): (u64, &[Link]) = match shape.get() {
            Shape::Leaf(Node::Opaque(_)) => return None,
            Shape::Leaf(node) => return Some(leaf(state, node)),
            Shape::Named { id, module, arguments, .. } => (mix(mix(state, *id), hash(module.as_bytes())), arguments),
            Shape::Optional(inner) => (mix(state, 20), &[*inner]),
            Shape::List { item, length, unique } => (count(mix(state, 21 + *unique as u64), length), &[*item]),
            Shape::Map { key, value } => (mix(state, 23), &[*key, *value]),
            Shape::This => match self.scope(scope).identity {
                Some(identity) => (mix(state, identity), &[]),
                None => return None,
            },
            Shape::Tuple(positions) => {
                let (mut state, mut rest) = (mix(state, 25), *positions);
                while let [Member { shape, .. }, others @ ..] = rest {
                    let Some(next) = self.identity(state, Bound { shape: *shape, scope }) else { return None };
                    (state, rest) = (next, others);
                }
                (state, &[])
            }
            _ => return None,
        };
        while let [shape, rest @ ..] = children {
            let Some(next) = self.identity(state, Bound { shape: *shape, scope }) else { return None };
            (state, children) = (next, rest);
        }
        Some(mix(state, 24))
    }
}
