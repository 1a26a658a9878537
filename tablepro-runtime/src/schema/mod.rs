//! The JSON Schemas that a server publishes.
//!
//! `raw` has schemars describe an item's types, and `portable` rewrites the result so that every client accepts it.

mod forms;
mod guide;
mod input_root;
mod keywords;
mod portable;
mod raw;

use serde_json::{Map, Value, json};
use tablepro_contract::{Direction, Output};

use self::portable::Portable;
pub(crate) use self::raw::{raw_input_schema, raw_output_schema};
pub(crate) use crate::arguments::inspect_result;
use crate::registry::Entry;

/// The keywords of one schema.
type Keywords = Map<String, Value>;

/// A server's choices about its schemas.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SchemaOptions {
    /// Whether the structs of an input say `additionalProperties: false`. Unknown keys are refused either way.
    pub closed_objects: bool,
}

impl Default for SchemaOptions {
    fn default() -> Self {
        Self { closed_objects: true }
    }
}

/// The schema of an item's arguments.
pub(crate) fn input_schema(entry: &Entry, options: SchemaOptions) -> Value {
    let raw = raw_input_schema(entry);
    Portable::new(entry, &raw, Direction::Input, options).input(entry.item().head.input).into()
}

/// The schema of an item's structured content, if it has any.
pub(crate) fn output_schema(entry: &Entry) -> Option<Value> {
    let Output::Structured(node) = entry.item().head.output else { return None };
    let raw = raw_output_schema(entry)?;
    Some(Portable::new(entry, &raw, Direction::Output, SchemaOptions::default()).output(node).into())
}

/// An item's description, after the notice if it is on its way out.
pub(crate) fn description(entry: &Entry) -> String {
    let notice = entry.notice().map_or("", |notice| &notice.text);
    format!("{notice}\n\n{}", entry.definition.description).trim().to_owned()
}

/// A tool as `tools/list` shows it in the newest revision of the protocol.
pub(crate) fn tool_listing(entry: &Entry, options: SchemaOptions) -> Value {
    let item = entry.item();
    let hints = item.head.hints;
    let mut tool = json!({
        "name": item.head.name,
        "annotations": {
            "readOnlyHint": hints.read_only,
            "destructiveHint": hints.destructive,
            "idempotentHint": hints.idempotent,
            "openWorldHint": hints.open_world,
        },
    });
    tool["inputSchema"] = input_schema(entry, options);
    if let Some(schema) = output_schema(entry) {
        tool["outputSchema"] = schema;
    }
    if let Some(title) = entry.definition.title {
        tool["title"] = title.into();
        tool["annotations"]["title"] = title.into();
    }
    let description = description(entry);
    if !description.is_empty() {
        tool["description"] = description.into();
    }
    if entry.has_notices() {
        let of_parts = (0..item.graph.parts.len()).filter_map(|part| entry.part_notice(part));
        let mut notices: Vec<_> = entry.notice().into_iter().chain(of_parts).collect();
        notices.sort_by_key(|notice| &notice.path);
        notices.dedup_by_key(|notice| (notice.path.clone(), notice.text.clone()));
        tool["_meta"] = json!({ "dev.tablepro/deprecations": notices });
    }
    tool
}
