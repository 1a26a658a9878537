//! An item's schemas as schemars gives them, with what `#[arg]` adds and the wrapping of results, and nothing else.

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Value, json};
use tablepro_contract::{Count, DefaultValue, Graph, Literal, Node, NodeId};

use super::Keywords;
use super::forms::Expander;
use super::guide::leaves;
use crate::definition::Source;
use crate::registry::Entry;

/// The schema of an item's arguments, before it is made portable.
pub(crate) fn raw_input_schema(entry: &Entry) -> Schema {
    let (item, mut generator) = (entry.item(), SchemaSettings::draft2020_12().for_deserialize().into_generator());
    let (graph, roots) = (item.graph, leaves(item.graph, item.head.input));
    let field = |name: &str| {
        roots.iter().find_map(|root| match graph.nodes[root.node] {
            Node::Object(object) => Some(graph.parts[graph.find(object.fields, name)?]),
            _ => None,
        })
    };
    let (mut properties, mut required, mut flattened) = (Keywords::new(), Vec::new(), Vec::new());
    for parameter in entry.definition.parameters {
        let Source::Argument(describe) = parameter.source else { continue };
        let mut schema = describe(&mut generator);
        if parameter.flatten {
            flattened.push(flattenable(schema, &generator));
        } else if let Some(field) = field(parameter.name) {
            let keywords = schema.ensure_object();
            add_limits(keywords, graph, field.node);
            if !parameter.description.is_empty() {
                keywords.insert("description".into(), parameter.description.into());
            }
            match field.default {
                DefaultValue::None | DefaultValue::Known(Literal::Null) => {}
                DefaultValue::Known(default) => drop(keywords.insert("default".into(), default.to_json())),
                DefaultValue::Computed(default) => {
                    keywords.extend(default().map(|default| ("default".into(), default)))
                }
            }
            required.extend(field.required.then_some(parameter.name));
            properties.insert(parameter.name.into(), schema.into());
        }
    }
    let mut root = json!({ "type": "object", "required": required });
    root["properties"] = properties.into();
    if flattened.is_empty() {
        return with_definitions(root, generator);
    }
    // `allOf` only comes near to flattening: a closed struct in it would refuse its neighbours' keys.
    root["allOf"] = flattened.into();
    let mut root = with_definitions(root, generator);
    let forms = Expander::new(&root, true).expand(root.as_value(), &[], "").forms;
    let mut merged =
        schemars::json_schema!({ "anyOf": forms.into_iter().map(|form| form.keywords).collect::<Vec<_>>() });
    merged.ensure_object().extend(root.ensure_object().remove_entry("$defs"));
    merged
}

/// The schema of an item's structured content, before it is made portable.
pub(crate) fn raw_output_schema(entry: &Entry) -> Option<Schema> {
    let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let bare = (entry.definition.output_schema)(&mut generator)?.to_value();
    let wrap = |bare| json!({ "type": "object", "properties": { "result": bare }, "required": ["result"] });
    Some(with_definitions(if entry.wraps_result() { wrap(bare) } else { bare }, generator))
}

/// Among other arguments, an `Option` is not null but left out.
fn flattenable(mut schema: Schema, generator: &SchemaGenerator) -> Value {
    if let Some([value, null]) = schema.get_mut("anyOf").and_then(Value::as_array_mut).map(Vec::as_mut_slice)
        && null["type"] == "null"
    {
        let name = value["$ref"].as_str().and_then(|reference| reference.rsplit('/').next());
        let mut target = name.and_then(|name| generator.definitions().get(name)).unwrap_or(value).clone();
        if target["type"] == "object"
            && target.as_object_mut().is_some_and(|fields| fields.remove("required").is_some())
        {
            return target;
        }
        *null = json!({ "type": "object" });
    }
    schema.into()
}

fn with_definitions(root: Value, mut generator: SchemaGenerator) -> Schema {
    let mut root = Schema::try_from(root).expect("a schema is an object or a boolean");
    let definitions = generator.take_definitions(true);
    if !definitions.is_empty() {
        root.insert("$defs".into(), definitions.into());
    }
    root
}

/// `#[arg]` limits are in the graph alone, since schemars sees only the parameter's type.
fn add_limits(keywords: &mut Keywords, graph: Graph<'_>, node: NodeId) {
    let count = |min, max, count: Count| {
        [(min, (count.min > 0).then(|| count.min.into())), (max, (count.max < u64::MAX).then(|| count.max.into()))]
    };
    let limits: Vec<(&str, Option<Value>)> = match graph.nodes[node] {
        Node::Integer(range) => {
            let bound = |bound| serde_json::Number::from_i128(bound).map(Value::Number);
            vec![("minimum", bound(range.min)), ("maximum", bound(range.max))]
        }
        Node::Number(range) => {
            let bound = |bound: f64| bound.is_finite().then(|| Literal::number(bound).to_json());
            vec![("minimum", bound(range.min)), ("maximum", bound(range.max))]
        }
        Node::Text(text) => {
            [&count("minLength", "maxLength", text.length)[..], &[("pattern", text.pattern.map(Value::from))]].concat()
        }
        Node::List(list) => {
            if let Some(Value::Object(items)) = keywords.get_mut("items") {
                add_limits(items, graph, list.rest);
            }
            let unique = ("uniqueItems", list.unique.then_some(Value::Bool(true)));
            [&count("minItems", "maxItems", list.length)[..], &[unique]].concat()
        }
        Node::Object(object) => count("minProperties", "maxProperties", object.length).into(),
        _ => Vec::new(),
    };
    keywords.extend(limits.into_iter().filter_map(|(keyword, value)| Some((keyword.to_owned(), value?))));
}
