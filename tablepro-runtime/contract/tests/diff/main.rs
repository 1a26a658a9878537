//! The rules, the lowering of JSON Schema, and the `tablepro-contract` binary.

mod command;
mod graphs;
mod labelled;
mod limits;
mod property;
mod rules;
mod schemas;
mod snapshot;

use serde_json::{Value, json};
use tablepro_contract::Direction;
use tablepro_contract::catalog::{Catalog, diff};
use tablepro_contract::report::Report;

fn compare(old: Value, new: Value) -> Report {
    diff(&Catalog::from_json(old).unwrap(), &Catalog::from_json(new).unwrap()).unwrap()
}

/// A catalog of one tool, with this schema for its arguments or its result.
fn tool(direction: Direction, schema: &Value) -> Value {
    match direction {
        Direction::Input => json!([{ "name": "t", "inputSchema": schema }]),
        Direction::Output => json!([{ "name": "t", "inputSchema": { "type": "object" }, "outputSchema": schema }]),
    }
}

/// An object whose one field, `v`, has this schema.
fn holding(schema: &Value) -> Value {
    json!({ "type": "object", "properties": { "v": schema }, "required": ["v"] })
}

fn validator(schema: &Value) -> jsonschema::Validator {
    jsonschema::options().should_validate_formats(true).build(&with_integer_bounds(schema)).unwrap()
}

/// `jsonschema` knows no integer formats, so they are spelt out for it.
fn with_integer_bounds(schema: &Value) -> Value {
    let mut schema = match schema {
        Value::Array(items) => return items.iter().map(with_integer_bounds).collect(),
        Value::Object(members) => {
            Value::from_iter(members.iter().map(|(key, value)| (key, with_integer_bounds(value))))
        }
        _ => return schema.clone(),
    };
    let bounds = match schema["format"].as_str() {
        Some("int32") => json!({ "minimum": i32::MIN, "maximum": i32::MAX }),
        Some("uint32") => json!({ "minimum": 0, "maximum": u32::MAX }),
        _ => return schema,
    };
    schema["allOf"] = json!([bounds]);
    schema
}

/// Checks every witness of a report against an independent validator, and returns how many there were.
fn assert_witnesses_are_real(report: &Report, old: &Value, new: &Value) -> usize {
    let witnesses = report.changes.iter().filter_map(|change| Some((change, change.witness.as_ref()?)));
    let checked = witnesses.inspect(|(change, witness)| {
        let schema = |catalog: &Value| {
            let tools = catalog.get("tools").unwrap_or(catalog).as_array().unwrap();
            let tool = tools.iter().find(|tool| tool["name"] == change.item).unwrap();
            validator(&tool[if witness.direction == Direction::Input { "inputSchema" } else { "outputSchema" }])
        };
        let is_input = witness.direction == Direction::Input;
        let verdicts = (schema(old).is_valid(&witness.value), schema(new).is_valid(&witness.value));
        assert_eq!(verdicts, (is_input, !is_input), "{change:#?}\nold: {old}\nnew: {new}");
    });
    checked.count()
}
