//! Writes into a schema the limits that only the graph has.
//!
//! schemars never sees those of `#[arg]`, and drops a field's where its type is named or a map. A limit is written
//! where the value is used, since other uses share its type's definition. Where a piece of schema could describe
//! several nodes it gets only what holds for them all.

use schemars::Schema;
use serde_json::Value;
use tablepro_contract::{Count, Graph, Literal, Node, NodeId, Text};

use super::guide::{has_fields, leaves};
use super::keywords::{Keywords, empty};

/// Limits every field within `root`, which describes `node`.
pub(super) fn add_limits(root: &mut Schema, graph: Graph<'_>, node: NodeId) {
    let mut walk = Walk { graph, references: vec![("#".to_owned(), vec![node])] };
    let (mut whole, mut next) = (std::mem::take(root).to_value(), 0);
    while let Some((reference, nodes)) = walk.references.get(next).cloned() {
        if let Some(schema) = whole.pointer_mut(reference.trim_start_matches('#')) {
            walk.descend(schema, &nodes);
        }
        next += 1;
    }
    *root = whole.try_into().expect("it is still a schema");
}

struct Walk<'a> {
    graph: Graph<'a>,
    /// Each definition that has been met, with the nodes that it may describe.
    references: Vec<(String, Vec<NodeId>)>,
}

impl Walk<'_> {
    fn forms(&self, nodes: &[NodeId]) -> Vec<Node> {
        let mut forms = Vec::new();
        for node in nodes {
            leaves(self.graph, *node).iter().for_each(|leaf| forms.push(self.graph.nodes[leaf.node]));
        }
        forms
    }

    fn descend(&mut self, schema: &mut Value, nodes: &[NodeId]) {
        let (graph, mut forms) = (self.graph, self.forms(nodes));
        forms
            .retain(|form| !matches!(form, Node::Object(object) if !has_fields(graph, *object, &schema["properties"])));
        let within = |pick: &dyn Fn(&Node) -> Option<NodeId>| forms.iter().filter_map(pick).collect::<Vec<_>>();
        let field = |name: &str| {
            within(&|form| match form {
                Node::Object(object) => Some(graph.parts[graph.find(object.fields, name)?].node),
                _ => None,
            })
        };
        let position =
            |index| within(&|form| if let Node::List(list) = form { Some(graph.element(list, index)) } else { None });
        let values = within(&|form| if let Node::Object(object) = form { Some(object.entries?.value) } else { None });
        for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
            match (keyword.as_str(), value) {
                ("$ref", Value::String(reference)) if self.references.iter().all(|(met, _)| met != reference) => {
                    self.references.push((reference.clone(), nodes.to_vec()));
                }
                ("allOf" | "anyOf" | "oneOf", Value::Array(branches)) => {
                    branches.iter_mut().for_each(|branch| self.descend(branch, nodes));
                }
                ("items", items) => self.descend(items, &position(usize::MAX)),
                ("prefixItems", Value::Array(schemas)) => {
                    schemas.iter_mut().enumerate().for_each(|(index, schema)| self.enter(schema, &position(index)));
                }
                ("properties" | "patternProperties", Value::Object(schemas)) => {
                    for (name, schema) in schemas {
                        let declared = field(name);
                        self.enter(schema, if declared.is_empty() { &values } else { &declared });
                    }
                }
                ("additionalProperties" | "unevaluatedProperties", schema) => self.enter(schema, &values),
                _ => {}
            }
        }
    }

    fn enter(&mut self, schema: &mut Value, nodes: &[NodeId]) {
        self.descend(schema, nodes);
        self.limit(schema, nodes, &[]);
    }

    /// `outer` are the nodes of the lists around this value, which end a list that holds itself.
    fn limit(&self, schema: &mut Value, nodes: &[NodeId], outer: &[NodeId]) {
        let (mut numbers, mut texts, mut lists, mut objects) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for form in self.forms(nodes) {
            match form {
                Node::Integer(range) => numbers.push([range.min, range.max].map(Literal::Integer)),
                Node::Number(range) => numbers.push([range.min, range.max].map(Literal::number)),
                Node::Text(text) => texts.push(text),
                Node::Literal(_) => texts.push(Text::ANY),
                Node::List(list) => lists.push(list),
                Node::Object(object) => objects.push(object.length),
                Node::Any | Node::Opaque(_) => return,
                _ => {}
            }
        }
        let Value::Object(keywords) = schema else { return };
        let mut keywords = Keywords::from(std::mem::take(keywords));
        limit_numbers(&mut keywords, &numbers);
        limit_texts(&mut keywords, &texts);
        limit_count(&mut keywords, ["minItems", "maxItems"], &mut lists.iter().map(|list| list.length));
        limit_count(&mut keywords, ["minProperties", "maxProperties"], &mut objects.into_iter());
        let rests: Vec<_> = lists.iter().map(|list| list.rest).collect();
        if lists.iter().all(|list| list.positions.is_empty()) && rests.iter().any(|rest| !outer.contains(rest)) {
            let (had_items, mut items) = (keywords.has("items"), keywords.take("items").unwrap_or_else(empty));
            self.limit(&mut items, &rests, &[outer, &rests].concat());
            if had_items || items != empty() {
                keywords.set("items", items);
            }
        }
        *schema = keywords.into();
    }
}

fn limit_numbers(keywords: &mut Keywords, ranges: &[[Literal; 2]]) {
    for (end, keyword, outwards) in [(0, "minimum", -1.0), (1, "maximum", 1.0)] {
        let reach = |bound: &Value| bound.as_f64().map_or(f64::INFINITY, |bound| bound * outwards);
        let furthest = ranges.iter().map(|range| range[end].to_json()).max_by(|a, b| reach(a).total_cmp(&reach(b)));
        // The ends of the 128-bit types stand for no bound.
        if let Some(bound) = furthest.filter(|bound| reach(bound) < i128::MAX as f64) {
            keywords.tighten(keyword, &bound);
        }
    }
}

fn limit_texts(keywords: &mut Keywords, texts: &[Text]) {
    limit_count(keywords, ["minLength", "maxLength"], &mut texts.iter().map(|text| text.length));
    let Some(first) = texts.first() else { return };
    if let Some(pattern) = first.pattern.filter(|_| texts.iter().all(|text| text.pattern == first.pattern)) {
        keywords.set_text("pattern", pattern);
    }
    if let Some(format) = first.format.filter(|_| texts.iter().all(|text| text.format == first.format)) {
        keywords.set_text("format", format);
    }
}

fn limit_count(keywords: &mut Keywords, [min, max]: [&str; 2], counts: &mut dyn Iterator<Item = Count>) {
    let widen = |all: Count, next: Count| Count { min: all.min.min(next.min), max: all.max.max(next.max) };
    let Some(count) = counts.reduce(widen) else { return };
    if count.min > 0 {
        keywords.tighten(min, &count.min.into());
    }
    if count.max < u64::MAX {
        keywords.tighten(max, &count.max.into());
    }
}
