//! An item's schemas as schemars gives them, with their limits, what `#[arg]` adds and the wrapping of results, and nothing else.

use schemars::{Schema, SchemaGenerator};
use serde_json::Value;
use tablepro_contract::{DefaultValue, Direction, Literal, Node, Output};

use super::forms::Expander;
use super::guide::leaves;
use super::keywords::{Keywords, names};
use super::limits::add_limits;
use crate::contract::{generator, with_definitions};
use crate::registry::Entry;
use crate::signature::Source;

/// The schema of an item's arguments, before it is made portable.
pub(crate) fn raw_input_schema(entry: &Entry) -> Schema {
    let (item, mut generator) = (entry.item(), generator(Direction::Input));
    let (graph, roots) = (item.graph, leaves(item.graph, item.head.input));
    let field = |name: &str| {
        roots.iter().find_map(|root| match graph.nodes[root.node] {
            Node::Object(object) => Some(graph.parts[graph.find(object.fields, name)?]),
            _ => None,
        })
    };
    let (mut properties, mut required, mut flattened) = (Keywords::default(), Vec::new(), Vec::new());
    for parameter in entry.definition.parameters {
        let Source::Argument(describe) = parameter.source else { continue };
        let schema = describe(&mut generator);
        if parameter.flatten {
            flattened.push(flattenable(schema, &generator));
        } else if let Some(field) = field(parameter.name) {
            let mut keywords = keywords_of(schema);
            if !parameter.description.is_empty() {
                keywords.set_text("description", parameter.description);
            }
            let default = match field.default {
                DefaultValue::None | DefaultValue::Known(Literal::Null) => None,
                DefaultValue::Known(default) => Some(default.to_json()),
                DefaultValue::Computed(default) => default(),
            };
            default.into_iter().for_each(|default| keywords.set("default", default));
            required.extend(field.required.then_some(parameter.name));
            properties.set(parameter.name, keywords.into());
        }
    }
    let (mut root, is_flattened) = (object(properties, &required), !flattened.is_empty());
    if is_flattened {
        root.set("allOf", Value::Array(flattened));
    }
    let mut root = with_definitions(schema_of(root), generator);
    add_limits(&mut root, graph, item.head.input);
    if !is_flattened {
        return root;
    }
    // `allOf` only comes near to flattening: a closed struct in it would refuse its neighbours' keys.
    let forms = Expander::new(&root, true).expand(root.as_value(), &[], "").forms;
    let mut merged = Keywords::any_of(forms.into_iter().map(|form| form.keywords).collect());
    root.get("$defs").inspect(|definitions| merged.set_copy("$defs", definitions));
    schema_of(merged)
}

/// The schema of an item's structured content, before it is made portable.
pub(crate) fn raw_output_schema(entry: &Entry) -> Option<Schema> {
    let mut generator = generator(Direction::Output);
    let mut schema = (entry.definition.output_schema)(&mut generator)?;
    if entry.wraps_result() {
        schema = schema_of(object(Keywords::default().with("result", schema.to_value()), &["result"]));
    }
    let mut root = with_definitions(schema, generator);
    if let Output::Structured(node) = entry.item().head.output {
        add_limits(&mut root, entry.item().graph, node);
    }
    Some(root)
}

fn object(properties: Keywords, required: &[&str]) -> Keywords {
    Keywords::typed("object").with("required", names(required)).with("properties", properties.into())
}

fn keywords_of(mut schema: Schema) -> Keywords {
    std::mem::take(schema.ensure_object()).into()
}

fn schema_of(keywords: Keywords) -> Schema {
    Value::from(keywords).try_into().expect("an object is a schema")
}

/// Among other arguments, an `Option` is not null but left out.
fn flattenable(mut schema: Schema, generator: &SchemaGenerator) -> Value {
    if let Some([value, null]) = schema.get_mut("anyOf").and_then(Value::as_array_mut).map(Vec::as_mut_slice)
        && null["type"] == "null"
    {
        let name = value["$ref"].as_str().and_then(|reference| reference.rsplit('/').next());
        let mut target = Keywords::of(name.and_then(|name| generator.definitions().get(name)).unwrap_or(value));
        let has_variants = target.has("anyOf") || target.has("oneOf");
        if target.kind() == "object" && (target.take("required").is_some() || !has_variants) {
            return target.into();
        }
        *null = Keywords::typed("object").into();
    }
    schema.into()
}
