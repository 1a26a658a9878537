//! Finishes a union once every node exists: names each variant by its tag, and keeps the branches of a `oneOf` apart.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::Lowering;
use super::document::address;
use super::error::Lowered;
use super::forms::Draft;
use crate::rules::Fit;
use crate::rules::view::At;
use crate::values::{Reading, admits};
use crate::{Literal, Node, NodeId, Part, intern};

/// Up to this many variants keep the order in which they were written. More are sorted, for the rules to bisect.
const MOST_UNSORTED: usize = 16;

impl<'s> Lowering<'s, '_> {
    #[inline]
    pub(super) fn draft_union(&mut self, id: NodeId, drafts: Vec<Draft<'s>>) {
        self.graph.nodes[id] = Node::Union(self.graph.push_parts(drafts.iter().map(|draft| Part::new("", draft.node))));
        self.unions.push((id, drafts));
    }

    #[inline]
    pub(super) fn finish_union(&mut self, id: NodeId, drafts: &[Draft<'s>]) -> Lowered<()> {
        let Node::Union(parts) = self.graph.nodes[id] else { return Ok(()) };
        let names = names(&Vec::from_iter(drafts.iter().map(|draft| At::new(self.graph.graph(), draft.node))));
        // Variants with two different names share no value.
        let mut namesakes: HashMap<&str, Vec<usize>> = HashMap::new();
        names.iter().enumerate().for_each(|(index, name)| namesakes.entry(name).or_default().push(index));

        for (index, draft) in drafts.iter().enumerate() {
            let mut node = draft.node;
            let rivals = match names[index] {
                _ if draft.branches.is_empty() => Vec::new(),
                "" => (0..drafts.len()).collect(),
                name => [name, ""].iter().filter_map(|name| namesakes.get(name)).flatten().copied().collect(),
            };
            self.document.spend(rivals.len())?;
            for rival in rivals.into_iter().map(|rival| &drafts[rival]) {
                let is_other_branch = |(group, branch): &&(usize, &Value)| {
                    draft.branches.iter().any(|(own_group, own)| own_group == group && address(own) != address(branch))
                };
                if let Some((_, branch)) = rival.branches.iter().find(is_other_branch)
                    && self.may_overlap(draft.node, rival.node)
                {
                    let refuses = (rival.branches.len() == 1).then_some(rival.node);
                    let constraint = self.other("oneOf", &[Some(branch)], branch["required"][0].as_str(), refuses)?;
                    node = self.refine(node, constraint);
                }
            }
            self.graph.parts[parts.start + index] = Part::new(names[index], node);
        }
        if parts.len() > MOST_UNSORTED {
            self.graph.parts[parts.ids()].sort_by_key(|part| part.name);
        }
        Ok(())
    }

    /// Whether `rival` may accept a value of `own` that has no undeclared keys.
    #[inline]
    fn may_overlap(&mut self, own: NodeId, rival: NodeId) -> bool {
        let graph = self.graph.graph();
        let (own, rival) = (At::new(graph, own), At::new(graph, rival));
        let mut may_meet = |one: At<'_>, other: At<'_>| match (one.value(), other.value()) {
            (Some(value), _) => admits(other, &value.to_json(), Reading::Schema, &mut self.matcher) != Fit::No,
            (_, Some(value)) => admits(one, &value.to_json(), Reading::Schema, &mut self.matcher) != Fit::No,
            _ => one.own_kinds() & other.own_kinds() != 0 && spans_meet(one.base(), other.base()),
        };
        let (Node::Object(object), Node::Object(other)) = (own.base(), rival.base()) else {
            return may_meet(own, rival);
        };
        let is_closed = rival.constraints().any(|constraint| constraint == crate::Constraint::Closed);
        let has_stranger = |field: &Part| field.required && graph.find(other.fields, field.name).is_none();
        if is_closed && graph.slice(object.fields).iter().any(has_stranger) {
            return false;
        }
        graph.slice(other.fields).iter().all(|theirs| match graph.find(object.fields, theirs.name) {
            None => !theirs.required || object.entries.is_some(),
            Some(ours) if theirs.required || graph.parts[ours].required => {
                let (ours, theirs) = (own.to(graph.parts[ours].node), own.to(theirs.node));
                ours.variants().any(|one| theirs.variants().any(|other| may_meet(one.at, other.at)))
            }
            Some(_) => true,
        })
    }
}

/// Whether the ranges or the lengths of two nodes of one JSON type meet.
#[inline]
fn spans_meet(one: &Node, other: &Node) -> bool {
    let span = |node: &Node| match node {
        Node::Integer(range) => (range.min as f64, range.max as f64),
        Node::Number(range) => (range.min, range.max),
        Node::Text(crate::Text { length, .. }) | Node::List(crate::List { length, .. }) => {
            (length.min as f64, length.max as f64)
        }
        _ => (f64::NEG_INFINITY, f64::INFINITY),
    };
    span(one).0 <= span(other).1 && span(other).0 <= span(one).1
}

/// A listed value is named by itself, and an object by its tag. A name that a string has is that string's alone.
#[inline]
fn names(variants: &[At<'_>]) -> Vec<&'static str> {
    let objects: Vec<_> = variants.iter().filter(|at| matches!(at.base(), Node::Object(_))).copied().collect();
    let tag = tag_field(&objects);
    let is_external = objects.len() > 1 && objects.iter().all(|object| only_key(*object).is_some());
    let text = |at: &At<'_>| if let Some(Literal::Text(text)) = at.value() { Some(text) } else { None };
    let strings: HashSet<_> = variants.iter().filter_map(text).collect();
    let other_name = |at: At<'_>| match (at.value(), tag) {
        (Some(Literal::Integer(whole)), _) => Some(intern(&whole.to_string())),
        (Some(_), _) => None,
        (None, Some(tag)) => tag_of(at, tag),
        (None, None) => only_key(at).filter(|_| is_external),
    };
    let name = |at: &At<'_>| text(at).or_else(|| other_name(*at).filter(|name| !strings.contains(name)));
    variants.iter().map(|at| name(at).unwrap_or_default()).collect()
}

/// The field that is one string in every object, and tells most of them apart.
#[inline]
fn tag_field(objects: &[At<'_>]) -> Option<&'static str> {
    let first = objects.first()?;
    let distinct = |name| Some(objects.iter().map(|at| tag_of(*at, name)).collect::<Option<HashSet<_>>>()?.len());
    let tags = first.fields().iter().filter_map(|field| Some((distinct(field.name)?, field.name)));
    tags.filter(|(count, _)| *count > 1 || objects.len() == 1).max_by_key(|(count, _)| *count).map(|(_, name)| name)
}

#[inline]
fn tag_of(at: At<'_>, name: &str) -> Option<&'static str> {
    let field = &at.graph.parts[at.names().find(name)?];
    match at.to(field.node).value() {
        Some(Literal::Text(tag)) if field.required => Some(tag),
        _ => None,
    }
}

/// The key of an object that has one and can have no other.
#[inline]
fn only_key(at: At<'_>) -> Option<&'static str> {
    let Node::Object(object @ crate::Object { entries: None, .. }) = at.base() else { return None };
    match at.graph.slice(object.fields) {
        [field] if field.required => Some(field.name),
        _ => None,
    }
}
