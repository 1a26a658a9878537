//! Turns a tool, a resource or a prompt, as a server lists it, into an item.

use serde_json::{Value, json};

use crate::lower::{LowerError, lower};
use crate::rules::view::At;
use crate::{
    Count, Direction, GraphBuf, Head, Hints, ItemBuf, Kind, Life, Literal, NOTICE_KEY, Node, Object, Output, Parts,
    intern,
};

/// An item that takes nothing and promises nothing.
pub(super) fn bare(kind: Kind, name: &str) -> ItemBuf {
    let mut graph = GraphBuf::default();
    let input = graph.push(Node::Object(Object { fields: Parts::NONE, entries: None, length: Count::ANY }));
    let (hints, life, errors, examples) = (Hints::CAUTIOUS, Life::NONE, Parts::NONE, Parts::NONE);
    ItemBuf {
        head: Head {
            kind,
            name: intern(name),
            hints,
            mime_type: None,
            life,
            input,
            output: Output::Content,
            errors,
            examples,
        },
        graph,
    }
}

pub(super) fn item(kind: Kind, name: &str, listing: &Value) -> Result<ItemBuf, LowerError> {
    let ItemBuf { mut head, mut graph } = bare(kind, name);
    let member = |name| listing.get(name).filter(|value| !value.is_null());
    match kind {
        Kind::Tool => {
            head.hints = hints(&listing["annotations"]);
            head.input = lower(
                member("inputSchema").ok_or(LowerError::Malformed("inputSchema"))?,
                Direction::Input,
                &mut graph,
            )?;
            if let Some(schema) = member("outputSchema") {
                let root = lower(schema, Direction::Output, &mut graph)?;
                let forms = At::new(graph.graph(), root).variants();
                for notice in Vec::from_iter(forms.filter_map(|form| form.at.names().find(NOTICE_KEY))) {
                    graph.parts[notice].life.unstable = true;
                }
                head.output = Output::Structured(root);
            }
        }
        Kind::Prompt => {
            let arguments = listing["arguments"].as_array().into_iter().flatten();
            let arguments =
                arguments.filter_map(|argument| Some((argument["name"].as_str()?, argument["required"] == true)));
            head.input = lower(&strings(arguments), Direction::Input, &mut graph)?;
        }
        Kind::Resource | Kind::UrlAction => {
            let query = name[kind.identity(name).len()..].split(['{', '}', '?', '&', ',', '*']);
            let variables = query.filter(|variable| !variable.is_empty()).map(|variable| (variable, false));
            head.input = lower(&strings(variables), Direction::Input, &mut graph)?;
            if let Some(mime_type) = member("mimeType") {
                head.output = Output::Structured(graph.push(Node::Literal(Literal::from_json(mime_type))));
            }
        }
    }
    Ok(ItemBuf { head, graph })
}

fn hints(annotations: &Value) -> Hints {
    let hint = |name: &str, default| annotations[name].as_bool().unwrap_or(default);
    Hints {
        read_only: hint("readOnlyHint", Hints::CAUTIOUS.read_only),
        idempotent: hint("idempotentHint", Hints::CAUTIOUS.idempotent),
        destructive: hint("destructiveHint", Hints::CAUTIOUS.destructive),
        open_world: hint("openWorldHint", Hints::CAUTIOUS.open_world),
    }
}

/// The schema of string arguments, each with whether it is required.
fn strings<'a>(arguments: impl Iterator<Item = (&'a str, bool)> + Clone) -> Value {
    let properties: Value = arguments.clone().map(|(name, _)| (name, json!({ "type": "string" }))).collect();
    let required: Value = arguments.filter(|(_, required)| *required).map(|(name, _)| name).collect();
    json!({ "type": "object", "properties": properties, "required": required })
}
