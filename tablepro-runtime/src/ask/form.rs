//! Turns a struct's JSON Schema into the flat subset that a client can show as a form.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

const FORMATS: [&str; 4] = ["date", "date-time", "email", "uri"];
const KEYWORDS: [&str; 9] =
    ["title", "description", "default", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"];

pub(super) fn schema<T: JsonSchema>() -> Value {
    let generator = SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
    form(generator.into_root_schema_for::<T>().as_value())
}

fn form(schema: &Value) -> Value {
    let mut properties = schema["properties"].as_object().cloned().unwrap_or_default();
    properties.values_mut().for_each(|schema| *schema = field(schema));
    json!({ "type": "object", "properties": properties, "required": schema.get("required").unwrap_or(&json!([])) })
}

fn field(schema: &Value) -> Value {
    let values = choices(schema);
    // An `Option` is a field that is not required: a form has no null.
    let present = branches(schema).find(|branch| branch["type"] != "null").unwrap_or(schema);
    let kind = present["type"].as_array().and_then(|kinds| kinds.iter().find(|kind| *kind != "null"));
    let mut field = json!({ "type": kind.unwrap_or(&present["type"]) });
    if !values.is_empty() {
        field = json!({ "type": "string", "enum": values });
    } else if let Some(items) = present.get("items") {
        field["items"] = json!({ "type": "string", "enum": choices(items) });
    } else if FORMATS.iter().any(|format| present["format"] == *format) {
        field["format"] = present["format"].clone();
    }
    for keyword in KEYWORDS {
        let inherited = present.get(keyword).filter(|_| values.is_empty());
        if let Some(value) = schema.get(keyword).or(inherited).filter(|value| !value.is_null()) {
            field[keyword] = value.clone();
        }
    }
    field
}

fn branches(schema: &Value) -> impl Iterator<Item = &Value> {
    ["anyOf", "oneOf"].into_iter().filter_map(|keyword| schema[keyword].as_array()).flatten()
}

/// The values of a unit enum, however schemars spelt it.
fn choices(schema: &Value) -> Vec<&str> {
    let own = schema["enum"].as_array().into_iter().flatten().chain([&schema["const"]]).filter_map(Value::as_str);
    own.chain(branches(schema).flat_map(choices)).collect()
}
