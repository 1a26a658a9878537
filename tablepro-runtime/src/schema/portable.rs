//! Rewrites a schema from schemars into one that every client accepts, and puts the lifecycle's notices in it.
//!
//! The walk follows the item's graph alongside, through `guide`.

use schemars::Schema;
use serde_json::Value;
use tablepro_contract::{Direction, Graph, NOTICE_KEY, Node, NodeId, PartId};

use super::forms::{Expander, Form};
use super::guide::{leaves, take_leaf};
use super::input_root;
use super::keywords::{Keywords, elements, empty, list, members, names, strings};
use super::spelling::{self, add_branches, any_input};
use crate::order::sorted_by_key;
use crate::registry::Entry;

/// How deep the arrays of an "any value" input are spelt out.
const ANY_DEPTH: usize = 2;

/// In an [`outline`](super::outline), the keyword that lists the parts of the graph that a field or a form stands for.
pub(crate) const PARTS: &str = "x-parts";

/// Who a schema is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    Clients {
        closed_objects: bool,
    },
    /// See [`outline`](super::outline).
    Reference,
}

pub(super) struct Portable<'a> {
    entry: &'a Entry,
    graph: Graph<'a>,
    raw: &'a Schema,
    direction: Direction,
    audience: Audience,
    expander: Expander<'a>,
    /// The references that an output keeps, each with a node that it describes.
    kept: Vec<(String, Option<NodeId>)>,
}

/// Where a schema is.
#[derive(Clone, Copy)]
struct Place<'a> {
    node: Option<NodeId>,
    within: &'a [usize],
    path: &'a str,
    /// Whether it is an input that may be left out, which is then the way to say null.
    optional: bool,
}

impl<'a> Portable<'a> {
    pub fn new(entry: &'a Entry, raw: &'a Schema, direction: Direction, audience: Audience) -> Self {
        let keeps_references = direction == Direction::Output && audience != Audience::Reference;
        let (graph, expander) = (entry.checked_item().graph, Expander::new(raw, keeps_references));
        Self { entry, graph, raw, direction, audience, expander, kept: Vec::new() }
    }

    pub fn input(mut self, node: NodeId) -> Keywords {
        let (_, forms) = self.forms(self.raw.as_value(), Place::root(Some(node)));
        let mut root = input_root::merge(&forms);
        // Clients of existing APIs read it without looking whether it is there.
        root.set_if_absent("required", &names(&[]));
        root
    }

    pub fn output(mut self, node: NodeId) -> Keywords {
        let (notes, mut forms) = self.forms(self.raw.as_value(), Place::root(Some(node)));
        if self.entry.has_notices() {
            let mut notice = Keywords::typed("string");
            notice.append("Says what this call used that is going away.");
            for form in forms.iter_mut().filter(|form| form.has("properties")) {
                form.set(
                    "properties",
                    Keywords::of(form.at("properties")).with(NOTICE_KEY, notice.clone().into()).into(),
                );
            }
        }
        let mut root = self.join(notes, forms);
        root.set_text("type", "object");
        root.set_if_absent("properties", &empty());
        for notice in self.entry.item().head.errors.ids().filter_map(|code| self.entry.part_notice(code)) {
            root.append(&notice.text);
        }
        let (mut definitions, mut index) = (Keywords::default(), 0);
        while let Some((reference, node)) = self.kept.get(index) {
            let (target, number) = (self.raw.pointer(reference).unwrap_or_default(), self.expander.number(reference));
            let schema = self.schema(target, Place { within: number.as_slice(), ..Place::root(*node) });
            definitions.set(&definition_name(index), schema.into());
            index += 1;
        }
        if !definitions.is_empty() {
            root.set("$defs", definitions.into());
        }
        root
    }

    pub fn outline(mut self, node: NodeId) -> Keywords {
        self.schema(self.raw.as_value(), Place::root(Some(node)))
    }

    #[inline(never)]
    fn schema(&mut self, schema: &Value, place: Place<'_>) -> Keywords {
        let (notes, forms) = self.forms(schema, place);
        self.join(notes, forms)
    }

    fn join(&self, mut notes: Keywords, forms: Vec<Keywords>) -> Keywords {
        let mut joined = match self.audience {
            Audience::Clients { .. } => spelling::join(&forms, self.direction),
            Audience::Reference => Keywords::any_of(forms),
        };
        notes.append(joined.description());
        if self.direction == Direction::Output || notes.at("default").is_null() {
            notes.take("default");
        }
        joined.overwrite(&notes);
        joined
    }

    /// The notes on a value, and each of its forms made portable.
    fn forms(&mut self, schema: &Value, place: Place<'_>) -> (Keywords, Vec<Keywords>) {
        let expansion = self.expander.expand(schema, place.within, place.path);
        let mut leaves = place.node.map(|node| leaves(self.graph, node)).unwrap_or_default();
        let guided = |form: &'_ Form| take_leaf(self.graph, &mut leaves, &form.keywords).filter(|_| !form.abridged);
        // schemars puts the variants without docs first; the graph has them as they were declared.
        let guided = sorted_by_key(expansion.forms.iter().map(guided).zip(&expansion.forms), |(leaf, _)| {
            leaf.as_ref().map_or(PartId::MAX, |leaf| leaf.variants.last().copied().unwrap_or(0))
        });
        let mut forms = Vec::new();
        for (leaf, form) in &guided {
            let inner = Place { node: leaf.as_ref().map(|leaf| leaf.node), within: &form.within, ..place };
            let mut keywords = spelling::plain(&form.keywords, self.direction);
            match form.keywords.kind() {
                "object" => self.add_members(&mut keywords, form, inner),
                "array" => self.add_items(&mut keywords, &form.keywords, inner),
                "" if self.direction == Direction::Input && self.audience != Audience::Reference => {
                    forms.append(&mut any_input(ANY_DEPTH));
                    continue;
                }
                _ => {}
            }
            if let Some(Value::String(reference)) = keywords.get_mut("$ref") {
                *reference = self.keep(reference, place.node);
            }
            for &variant in leaf.as_ref().map_or(&[][..], |leaf| &leaf.variants) {
                self.add_life(&mut keywords, variant);
            }
            forms.push(keywords);
        }
        if place.optional && !forms.iter().all(Keywords::is_null) {
            forms.retain(|form| !form.is_null());
        }
        (expansion.notes, forms)
    }

    fn add_members(&mut self, keywords: &mut Keywords, form: &Form, place: Place<'_>) {
        let (graph, is_input) = (self.graph, self.direction == Direction::Input);
        let get = |keyword| form.keywords.at(keyword);
        let shape =
            place.node.and_then(|node| if let Node::Object(shape) = graph.nodes[node] { Some(shape) } else { None });
        let mut required = strings(get("required"));
        let mut properties = Keywords::default();
        for (name, schema) in members(get("properties")) {
            let field = shape.and_then(|shape| graph.find(shape.fields, name));
            if schema == false || field.is_some_and(|field| graph.parts[field].life.unstable) {
                required.retain(|required| *required != name);
                continue;
            }
            let node =
                field.map(|field| graph.parts[field].node).or(shape.and_then(|shape| Some(shape.entries?.value)));
            let path = if place.path.is_empty() { name.to_owned() } else { format!("{}.{name}", place.path) };
            let optional =
                is_input && field.is_none_or(|field| !graph.parts[field].required) && !required.contains(&name);
            let mut property = self.schema(schema, Place { node, path: &path, optional, ..place });
            field.inspect(|&field| self.add_life(&mut property, field));
            properties.set(name, property.into());
        }
        keywords.set("properties", properties.into());
        if !required.is_empty() {
            keywords.set("required", names(&required));
        }

        let mut values = Vec::new();
        for (pattern, schema) in members(get("patternProperties")) {
            keywords.append(&format!("Keys match `{pattern}`."));
            values.push(schema);
        }
        if let Value::String(pattern) = &get("propertyNames")["pattern"] {
            keywords.append(&format!("Keys match `{pattern}`."));
        }
        let others = [get("additionalProperties"), get("unevaluatedProperties")];
        values.extend(others);
        values.retain(|schema| schema.is_object());
        // Only the graph tells a struct from a map that schemars leaves unconstrained.
        let is_struct =
            others.iter().any(|other| *other == false) || shape.is_some_and(|shape| shape.entries.is_none());
        if !values.is_empty() {
            let (node, path) = (shape.and_then(|shape| Some(shape.entries?.value)), format!("{}.*", place.path));
            let schema = match values[..] {
                [only] => only,
                _ => &Keywords::any_of(values.into_iter().map(Keywords::of).collect()).into(),
            };
            let values = self.schema(schema, Place { node, path: &path, optional: false, ..place });
            keywords.set("additionalProperties", values.into());
        } else if is_input
            && is_struct
            && !form.abridged
            && self.audience == (Audience::Clients { closed_objects: true })
        {
            keywords.set("additionalProperties", false.into());
        }
    }

    fn add_items(&mut self, keywords: &mut Keywords, form: &Keywords, place: Place<'_>) {
        let graph = self.graph;
        let shape =
            place.node.and_then(|node| if let Node::List(list) = graph.nodes[node] { Some(list) } else { None });
        let path = format!("{}[]", place.path);
        let mut element = |schema, node| self.schema(schema, Place { node, path: &path, optional: false, ..place });
        let rest = form.get("items").filter(|items| *items != false);
        let Some(Value::Array(positions)) = form.get("prefixItems") else {
            let items = element(rest.unwrap_or(&Value::Bool(true)), shape.map(|list| list.rest));
            return keywords.set("items", items.into());
        };
        let node = |index| Some(graph.element(&shape?, index));
        let mut schemas = Vec::new();
        for schema in positions.iter().chain(rest) {
            schemas.push(element(schema, node(schemas.len())));
        }
        if self.audience == Audience::Reference {
            return keywords.set("prefixItems", list(schemas));
        }
        // Clients disagree on how a tuple is written, but all read `items` as "any of these".
        let mut forms = Vec::new();
        schemas.iter().for_each(|schema| add_branches(&mut forms, schema));
        let takes_any = schemas.iter().any(Keywords::is_empty);
        keywords.set("items", if takes_any { empty() } else { spelling::join(&forms, Direction::Input).into() });
        schemas.truncate(positions.len());
        let kinds: Vec<_> =
            schemas.iter().map(|schema| schema.at("type").as_str().unwrap_or("any of `items`")).collect();
        keywords.append(&format!("In order: {}.", kinds.join(", ")));
        if self.direction == Direction::Output
            && kinds.iter().all(|kind| ["string", "integer", "number", "boolean"].contains(kind))
        {
            keywords.set("prefixItems", list(schemas));
        }
    }

    fn add_life(&self, keywords: &mut Keywords, part: PartId) {
        if self.audience == Audience::Reference {
            let mut parts = elements(keywords.at(PARTS)).to_vec();
            parts.push(part.into());
            keywords.set(PARTS, Value::Array(parts));
        } else if let Some(notice) = self.entry.part_notice(part) {
            keywords.prepend(&notice.text);
        }
    }

    /// Notes that `$defs` must hold what `reference` names, and returns the reference to publish.
    fn keep(&mut self, reference: &str, node: Option<NodeId>) -> String {
        let index = self.kept.iter().position(|(kept, _)| kept == reference).unwrap_or_else(|| {
            self.kept.push((reference.to_owned(), node));
            self.kept.len() - 1
        });
        format!("#/$defs/{}", definition_name(index))
    }
}

impl Place<'_> {
    fn root(node: Option<NodeId>) -> Self {
        Self { node, within: &[], path: "", optional: false }
    }
}

/// Numbered, so that renaming a Rust type changes nothing that a client sees.
fn definition_name(index: usize) -> String {
    format!("Shape{}", index + 1)
}
