//! Lowers JSON Schema, draft-07 or 2020-12, to the normal form that the rules read.
//!
//! A node stands for a *set* of schemas that all apply, which is how `allOf` and `$ref` meet recursion. `forms` spreads
//! the combinators out, `alternatives` makes nodes of each, and `unions` names those once their fields exist. What no
//! node can say becomes a [`Constraint::Other`], so nothing is dropped.

mod alternatives;
mod arrays;
mod document;
mod error;
mod forms;
mod keywords;
mod numbers;
mod objects;
mod opaque;
mod types;
mod unevaluated;
mod unions;
mod universal;

use std::collections::HashMap;

use serde_json::Value;

use self::document::{Document, address};
pub use self::error::LowerError;
use self::error::Lowered;
use self::forms::Draft;
pub use self::opaque::expand;
use crate::rules::view::At;
use crate::values::Matcher;
use crate::{Constraint, Direction, GraphBuf, Node, NodeId, Opaque, Refined};

/// Holds the place of a node that is not built yet. Nothing is known of its values.
const UNBUILT: Node = Node::Opaque(Opaque::Recorded(""));

/// Adds the schema of an item's arguments or result to `graph`, and returns its node.
///
/// # Errors
/// If the schema is malformed, refers to what it does not hold, or is past a limit.
#[inline]
pub fn lower(schema: &Value, direction: Direction, graph: &mut GraphBuf) -> Result<NodeId, LowerError> {
    Lowering::new(schema, graph).run(Some(direction))
}

struct Lowering<'s, 'g> {
    document: Document<'s>,
    graph: &'g mut GraphBuf,
    /// Nodes by the addresses of their schemas.
    nodes: HashMap<Vec<usize>, NodeId>,
    unbuilt: Vec<(NodeId, Vec<&'s Value>)>,
    unions: Vec<(NodeId, Vec<Draft<'s>>)>,
    matcher: Matcher,
}

impl<'s, 'g> Lowering<'s, 'g> {
    #[inline]
    fn new(schema: &'s Value, graph: &'g mut GraphBuf) -> Self {
        let (nodes, unbuilt, unions, matcher) = Default::default();
        Self { document: Document::new(schema), graph, nodes, unbuilt, unions, matcher }
    }

    /// `root` is set where the schema is a whole item's, and not one type's.
    #[inline]
    fn run(mut self, mut root: Option<Direction>) -> Lowered<NodeId> {
        let (node, is_input) = (self.node(vec![self.document.root])?, root == Some(Direction::Input));
        while let Some((id, schemas)) = self.unbuilt.pop() {
            self.build(id, &schemas, root.take())?;
        }
        let unions = std::mem::take(&mut self.unions);
        for (id, drafts) in &unions {
            self.finish_union(*id, drafts)?;
        }
        for (id, _) in unions {
            if universal::is_any_value(At::new(self.graph.graph(), id), is_input) {
                self.graph.nodes[id] = Node::Any;
            }
        }
        Ok(node)
    }

    /// The node for the values that all of `schemas` accept. It is built later.
    #[inline]
    fn node(&mut self, mut schemas: Vec<&'s Value>) -> Lowered<NodeId> {
        self.document.spend(1 + schemas.len())?;
        for schema in &mut schemas {
            *schema = self.document.follow(schema)?;
        }
        schemas.sort_by_key(|schema| address(schema));
        schemas.dedup_by_key(|schema| address(schema));
        Ok(*self.nodes.entry(schemas.iter().map(|schema| address(schema)).collect()).or_insert_with(|| {
            let id = self.graph.push(UNBUILT);
            self.unbuilt.push((id, schemas));
            id
        }))
    }

    #[inline]
    fn refine(&mut self, base: NodeId, constraint: Constraint) -> NodeId {
        self.graph.push(Node::Refined(Refined { base, constraint }))
    }

    /// The values of `base` that are not values of `other`. It is for [`Constraint::Other::refuses`] alone.
    #[inline]
    fn minus(&mut self, base: NodeId, other: NodeId) -> NodeId {
        self.refine(base, Constraint::Other { keyword: "not", digest: 0, trigger: None, refuses: Some(other) })
    }

    /// A constraint that is the same in two schemas if `spelling` is.
    #[inline]
    fn other(
        &mut self,
        keyword: &'static str,
        spelling: &[Option<&'s Value>],
        trigger: Option<&str>,
        refuses: Option<NodeId>,
    ) -> Lowered<Constraint> {
        let digest = self.document.digest((keyword, trigger), spelling)?;
        Ok(Constraint::Other { keyword, digest, trigger: trigger.map(crate::intern), refuses })
    }
}
