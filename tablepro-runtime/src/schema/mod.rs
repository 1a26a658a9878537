//! The JSON Schemas that a server publishes.
//!
//! `raw` has schemars describe an item's types, and `portable` rewrites the result so that every client accepts it.

mod forms;
mod guide;
mod input_root;
mod keywords;
mod limits;
mod portable;
mod raw;
mod spelling;

use serde_json::{Value, json};
use tablepro_contract::{Direction, Head, Output};

use self::keywords::Keywords;
pub(crate) use self::portable::PARTS;
use self::portable::{Audience, Portable};
pub(crate) use self::raw::{raw_input_schema, raw_output_schema};
use crate::Notice;
use crate::notice::NOTICES_KEY;
use crate::order::sorted_by_key;
use crate::registry::Entry;
use crate::settings::SchemaOptions;

/// The schema of an item's arguments.
pub(crate) fn input_schema(entry: &Entry, options: SchemaOptions) -> Value {
    let raw = raw_input_schema(entry);
    Portable::new(entry, &raw, Direction::Input, Audience::Clients { closed_objects: options.closed_objects })
        .input(entry.item().head.input)
        .into()
}

/// The schema of an item's structured content, if it has any.
pub(crate) fn output_schema(entry: &Entry) -> Option<Value> {
    let Output::Structured(node) = entry.item().head.output else { return None };
    let raw = raw_output_schema(entry)?;
    Some(Portable::new(entry, &raw, Direction::Output, Audience::Clients { closed_objects: false }).output(node).into())
}

/// The arguments or the structured content, for the reference: every schema is an `anyOf` of plain forms, each value
/// of an enum is a form, nothing is a `$ref`, and [`PARTS`] stands in place of the notices.
pub(crate) fn outline(entry: &Entry, direction: Direction) -> Option<Value> {
    let (raw, node) = match (direction, entry.item().head) {
        (Direction::Input, head) => (raw_input_schema(entry), head.input),
        (Direction::Output, Head { output: Output::Structured(node), .. }) => (raw_output_schema(entry)?, node),
        (Direction::Output, _) => return None,
    };
    Some(Portable::new(entry, &raw, direction, Audience::Reference).outline(node).into())
}

/// The notices of an item and of its parts, by path.
pub(crate) fn notices(entry: &Entry) -> Vec<&Notice> {
    let mut notices = sorted_by_key(entry.notice().into_iter().chain(entry.part_notices()), |&notice| &notice.path);
    notices.dedup();
    notices
}

/// An item's description, after the notice if it is on its way out.
pub(crate) fn description(entry: &Entry) -> String {
    let notice = entry.notice().map_or("", |notice| &notice.text);
    format!("{notice}\n\n{}", entry.definition.description).trim().to_owned()
}

/// A tool as `tools/list` shows it in the newest revision of the protocol.
pub(crate) fn tool_listing(entry: &Entry, options: SchemaOptions) -> Value {
    let (head, mut tool, mut annotations) = (entry.item().head, Keywords::default(), Keywords::default());
    annotations.set("readOnlyHint", head.hints.read_only.into());
    annotations.set("destructiveHint", head.hints.destructive.into());
    annotations.set("idempotentHint", head.hints.idempotent.into());
    annotations.set("openWorldHint", head.hints.open_world.into());
    tool.set_text("name", head.name);
    if let Some(title) = entry.definition.title {
        tool.set_text("title", title);
        annotations.set_text("title", title);
    }
    tool.set("annotations", annotations.into());
    tool.set("inputSchema", input_schema(entry, options));
    if let Some(schema) = output_schema(entry) {
        tool.set("outputSchema", schema);
    }
    tool.append(&description(entry));
    if entry.has_notices() {
        tool.set("_meta", Keywords::default().with(NOTICES_KEY, json!(notices(entry))).into());
    }
    tool.into()
}
