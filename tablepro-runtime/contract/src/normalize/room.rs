//! The tables that a caller lends to normalizing, since const evaluation cannot allocate.

use crate::{Limits, Link, Node, NodeId, Part};

/// The most nodes, and the most parts, that the compiler has room for in one item.
pub(crate) const MAX_SIZE: usize = 1 << 15;

/// Room to work in. `pending` is as long as `nodes`.
pub(crate) struct Room<'a> {
    pub nodes: &'a mut [Node],
    pub pending: &'a mut [Pending],
    pub parts: &'a mut [Part],
    pub scopes: &'a mut [Option<Scope>],
}

/// What a node waits for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pending {
    Nothing,
    Define(Bound),
    Limit(NodeId, &'static Limits),
}

/// A shape, and the named type that gives its parameters their meaning.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound {
    pub shape: Link,
    pub scope: Option<usize>,
}

/// A named type with its arguments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    pub(super) identity: Option<u64>,
    pub(super) body: Link,
    pub(super) arguments: &'static [Link],
    /// Where the arguments were written.
    pub(super) outer: Option<usize>,
    pub(super) node: Option<NodeId>,
}
