//! Rewrites a schema from schemars into one that every client accepts, and puts the lifecycle's notices in it.
//!
//! The walk follows the item's graph alongside, through `guide`.

use schemars::Schema;
use serde_json::{Value, json};
use tablepro_contract::{Direction, Graph, NOTICE_KEY, Node, NodeId, Part, PartId};

use super::forms::{Expander, Form};
use super::guide::{leaves, take_leaf};
use super::keywords::{self, any_input, any_of, append, branches, description, object, prepend, strings};
use super::{Keywords, PARTS, SchemaOptions, input_root};
use crate::registry::Entry;

/// How deep the arrays of an "any value" input are spelt out.
const ANY_DEPTH: usize = 2;

/// Who a schema is for.
#[derive(Clone, Copy)]
pub(super) enum Audience {
    Clients(SchemaOptions),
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
    within: &'a [String],
    path: &'a str,
    /// Whether it is an input that may be left out, which is then the way to say null.
    optional: bool,
}

impl<'a> Portable<'a> {
    pub fn new(entry: &'a Entry, raw: &'a Schema, direction: Direction, audience: Audience) -> Self {
        let keeps_references = direction == Direction::Output && matches!(audience, Audience::Clients(_));
        let (graph, expander) = (entry.checked_item().graph, Expander::new(raw, keeps_references));
        Self { entry, graph, raw, direction, audience, expander, kept: Vec::new() }
    }

    pub fn input(mut self, node: NodeId) -> Keywords {
        let (_, forms) = self.forms(self.raw.as_value(), Place::root(Some(node)));
        let mut root = input_root::merge(forms);
        // Clients of existing APIs read it without looking whether it is there.
        root.entry("required").or_insert(json!([]));
        root
    }

    pub fn output(mut self, node: NodeId) -> Keywords {
        let (notes, mut forms) = self.forms(self.raw.as_value(), Place::root(Some(node)));
        if self.entry.has_notices() {
            let notice = json!({ "type": "string", "description": "Says what this call used that is going away." });
            for properties in forms.iter_mut().filter_map(|form| form.get_mut("properties")) {
                properties[NOTICE_KEY] = notice.clone();
            }
        }
        let mut root = self.join(notes, forms);
        root.insert("type".into(), "object".into());
        root.entry("properties").or_insert(json!({}));
        for notice in self.entry.item().head.errors.ids().filter_map(|code| self.entry.part_notice(code)) {
            append(&mut root, &notice.text);
        }
        let mut definitions = Keywords::new();
        while let Some((reference, node)) = self.kept.get(definitions.len()).cloned() {
            let target = self.raw.pointer(&reference).unwrap_or_default();
            let schema = self.schema(target, Place { within: &[reference], ..Place::root(node) });
            definitions.insert(definition_name(definitions.len()), schema.into());
        }
        if !definitions.is_empty() {
            root.insert("$defs".into(), definitions.into());
        }
        root
    }

    pub fn outline(mut self, node: NodeId) -> Keywords {
        self.schema(self.raw.as_value(), Place::root(Some(node)))
    }

    fn schema(&mut self, schema: &Value, place: Place<'_>) -> Keywords {
        let (notes, forms) = self.forms(schema, place);
        self.join(notes, forms)
    }

    fn join(&self, mut notes: Keywords, forms: Vec<Keywords>) -> Keywords {
        let mut joined = match self.audience {
            Audience::Clients(_) => any_of(forms, self.direction),
            Audience::Reference => Keywords::from_iter([("anyOf".into(), forms.into())]),
        };
        append(&mut notes, description(&joined));
        notes.retain(|keyword, value| keyword != "default" || (self.direction == Direction::Input && !value.is_null()));
        joined.extend(notes);
        joined
    }

    /// The notes on a value, and each of its forms made portable.
    fn forms(&mut self, schema: &Value, place: Place<'_>) -> (Keywords, Vec<Keywords>) {
        let expansion = self.expander.expand(schema, place.within, place.path);
        let mut leaves = place.node.map(|node| leaves(self.graph, node)).unwrap_or_default();
        let guided = |form: &'_ Form| take_leaf(self.graph, &mut leaves, &form.keywords).filter(|_| !form.abridged);
        let mut guided: Vec<_> = expansion.forms.iter().map(guided).zip(&expansion.forms).collect();
        // schemars puts the variants without docs first; the graph has them as they were declared.
        guided.sort_by_key(|(leaf, _)| {
            leaf.as_ref().map_or(PartId::MAX, |leaf| leaf.variants.last().copied().unwrap_or(0))
        });
        let mut forms = Vec::new();
        for (leaf, form) in guided {
            let inner = Place { node: leaf.as_ref().map(|leaf| leaf.node), within: &form.within, ..place };
            let mut keywords = keywords::plain(&form.keywords, self.direction);
            match form.keywords.get("type").and_then(Value::as_str) {
                Some("object") => self.add_members(&mut keywords, form, inner),
                Some("array") => self.add_items(&mut keywords, &form.keywords, inner),
                None if self.direction == Direction::Input && matches!(self.audience, Audience::Clients(_)) => {
                    forms.extend(any_input(ANY_DEPTH));
                    continue;
                }
                _ => {}
            }
            if let Some(Value::String(reference)) = keywords.get_mut("$ref") {
                *reference = self.keep(reference, place.node);
            }
            for &variant in leaf.iter().flat_map(|leaf| &leaf.variants) {
                self.add_life(&mut keywords, variant);
            }
            forms.push(keywords);
        }
        let is_null = |form: &Keywords| form.get("type").is_some_and(|kind| kind == "null");
        if place.optional && !forms.iter().all(is_null) {
            forms.retain(|form| !is_null(form));
        }
        (expansion.notes, forms)
    }

    fn add_members(&mut self, keywords: &mut Keywords, form: &Form, place: Place<'_>) {
        let (graph, is_input) = (self.graph, self.direction == Direction::Input);
        let get = |keyword| form.keywords.get(keyword).unwrap_or_default();
        let shape =
            place.node.and_then(|node| if let Node::Object(shape) = graph.nodes[node] { Some(shape) } else { None });
        let mut required: Vec<_> = strings(get("required")).collect();
        let mut properties = Keywords::new();
        for (name, schema) in get("properties").as_object().into_iter().flatten() {
            let field = shape.and_then(|shape| graph.find(shape.fields, name));
            if schema == false || field.is_some_and(|field| graph.parts[field].life.unstable) {
                required.retain(|required| required != name);
                continue;
            }
            let node =
                field.map(|field| graph.parts[field].node).or(shape.and_then(|shape| Some(shape.entries?.value)));
            let path = if place.path.is_empty() { name.clone() } else { format!("{}.{name}", place.path) };
            let optional = is_input
                && field.is_none_or(|field| !graph.parts[field].required)
                && !required.contains(&name.as_str());
            let mut property = self.schema(schema, Place { node, path: &path, optional, ..place });
            field.inspect(|&field| self.add_life(&mut property, field));
            properties.insert(name.clone(), property.into());
        }
        keywords.insert("properties".into(), properties.into());
        if !required.is_empty() {
            keywords.insert("required".into(), required.into());
        }

        let patterned = get("patternProperties").as_object().into_iter().flatten();
        for pattern in
            patterned.clone().map(|(pattern, _)| pattern.as_str()).chain(get("propertyNames")["pattern"].as_str())
        {
            append(keywords, &format!("Keys match `{pattern}`."));
        }
        let others = [get("additionalProperties"), get("unevaluatedProperties")];
        let values: Vec<_> =
            patterned.map(|(_, schema)| schema).chain(others).filter(|schema| schema.is_object()).collect();
        // Only the graph tells a struct from a map that schemars leaves unconstrained.
        let is_struct = shape.map_or(others.contains(&&Value::Bool(false)), |shape| {
            shape.entries.is_none() || others.contains(&&Value::Bool(false))
        });
        if !values.is_empty() {
            let (node, path) = (shape.and_then(|shape| Some(shape.entries?.value)), format!("{}.*", place.path));
            let schema = if let [only] = values[..] { only.clone() } else { json!({ "anyOf": values }) };
            let values = self.schema(&schema, Place { node, path: &path, optional: false, ..place });
            keywords.insert("additionalProperties".into(), values.into());
        } else if is_input
            && is_struct
            && !form.abridged
            && matches!(self.audience, Audience::Clients(SchemaOptions { closed_objects: true }))
        {
            keywords.insert("additionalProperties".into(), false.into());
        }
    }

    fn add_items(&mut self, keywords: &mut Keywords, form: &Keywords, place: Place<'_>) {
        let graph = self.graph;
        let list = place.node.and_then(|node| if let Node::List(list) = graph.nodes[node] { Some(list) } else { None });
        let path = format!("{}[]", place.path);
        let mut element = |schema, node| self.schema(schema, Place { node, path: &path, optional: false, ..place });
        let rest = form.get("items").filter(|items| *items != false);
        let Some(Value::Array(positions)) = form.get("prefixItems") else {
            let items = element(rest.unwrap_or(&Value::Bool(true)), list.map(|list| list.rest));
            return drop(keywords.insert("items".into(), items.into()));
        };
        let node = |index| Some(graph.slice(list?.positions).get(index).map_or(list?.rest, |part: &Part| part.node));
        let schemas: Vec<_> =
            positions.iter().chain(rest).enumerate().map(|(index, schema)| element(schema, node(index))).collect();
        if let Audience::Reference = self.audience {
            return drop(keywords.insert("prefixItems".into(), schemas.into()));
        }
        // Clients disagree on how a tuple is written, but all read `items` as "any of these".
        let kind =
            |schema: &Keywords| schema.get("type").and_then(Value::as_str).unwrap_or("any of `items`").to_owned();
        let kinds: Vec<_> = schemas.iter().take(positions.len()).map(kind).collect();
        append(keywords, &format!("In order: {}.", kinds.join(", ")));
        if self.direction == Direction::Output
            && kinds.iter().all(|kind| ["string", "integer", "number", "boolean"].contains(&kind.as_str()))
        {
            keywords.insert("prefixItems".into(), json!(schemas[..positions.len()]));
        }
        let items = if schemas.iter().any(Keywords::is_empty) {
            object(json!({}))
        } else {
            any_of(schemas.into_iter().flat_map(branches).collect(), Direction::Input)
        };
        keywords.insert("items".into(), items.into());
    }

    fn add_life(&self, keywords: &mut Keywords, part: PartId) {
        if let Audience::Reference = self.audience {
            keywords
                .entry(PARTS)
                .or_insert(json!([]))
                .as_array_mut()
                .into_iter()
                .for_each(|parts| parts.push(part.into()));
        } else if let Some(notice) = self.entry.part_notice(part) {
            prepend(keywords, &notice.text);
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
