//! Copies an item out of the tables that it was built in, leaving behind what composing it used up.

use crate::{Graph, GraphBuf, Head, Item, ItemBuf, Node, NodeId, Output, Part, Parts};

/// An item with only the nodes and parts that it can reach.
pub(super) fn reachable(item: Item<'_>) -> ItemBuf {
    let mut graph = GraphBuf::default();
    let mut copy = Copier::new(item.graph, &mut graph);
    let head = Head {
        input: copy.node(item.head.input),
        output: match item.head.output {
            Output::Structured(root) => Output::Structured(copy.node(root)),
            other => other,
        },
        errors: copy.parts(item.head.errors),
        examples: copy.parts(item.head.examples),
        ..item.head
    };
    copy.finish();
    ItemBuf { head, graph }
}

struct Copier<'a> {
    from: Graph<'a>,
    to: &'a mut GraphBuf,
    /// By their ids in `from`.
    copies: Vec<Option<NodeId>>,
    /// Copies whose children still point into `from`.
    unfinished: Vec<NodeId>,
}

impl<'a> Copier<'a> {
    fn new(from: Graph<'a>, to: &'a mut GraphBuf) -> Self {
        Self { from, to, copies: vec![None; from.nodes.len()], unfinished: Vec::new() }
    }

    fn node(&mut self, id: NodeId) -> NodeId {
        *self.copies[id].get_or_insert_with(|| {
            let copy = self.to.push(self.from.nodes[id]);
            self.unfinished.push(copy);
            copy
        })
    }

    fn parts(&mut self, parts: Parts) -> Parts {
        let copies: Vec<Part> =
            self.from.slice(parts).iter().map(|part| Part { node: self.node(part.node), ..*part }).collect();
        self.to.push_parts(copies)
    }

    fn finish(mut self) {
        while let Some(id) = self.unfinished.pop() {
            let mut node = self.to.nodes[id];
            match &mut node {
                Node::List(list) => {
                    list.positions = self.parts(list.positions);
                    list.rest = self.node(list.rest);
                }
                Node::Object(object) => {
                    object.fields = self.parts(object.fields);
                    if let Some(entries) = &mut object.entries {
                        entries.key = self.node(entries.key);
                        entries.value = self.node(entries.value);
                    }
                }
                Node::Union(variants) => *variants = self.parts(*variants),
                _ => {}
            }
            self.to.nodes[id] = node;
        }
    }
}
