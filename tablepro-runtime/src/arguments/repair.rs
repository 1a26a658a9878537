//! Repairs values that a model sent in the wrong JSON type, and drops the keys that clients add of their own accord.
//!
//! A repair never loses information: `"5"` becomes `5`, while `5.5` is left for `checker` to refuse.

use std::borrow::Cow;

use tablepro_contract::{Node, NodeId};

use super::cursor::{Broken, Cursor, is_plain};
use super::rules::{Announced, Rules};
use super::scalar::{MAX_SAFE_INTEGER, Number, Scalar};
use super::variants::knows;

/// What a string may spell in any letter case.
const WORDS: [&str; 3] = ["true", "false", "null"];
/// What Gemini CLI and n8n add to every call.
const CLIENT_KEYS: [&str; 2] = ["wait_for_previous", "toolCallId"];
/// What n8n adds beside `toolCallId`. Without it, a model could mean them.
const N8N_KEYS: [&str; 4] = ["tool", "action", "sessionId", "chatInput"];

/// The text of a scalar that `node` accepts and that means the same as `sent`, or with `clamps` is nearest to it.
pub(super) fn scalar<'t>(
    rules: Rules<'_>,
    node: NodeId,
    sent: &'t Scalar<'_>,
    clamps: bool,
    announced: &mut Announced,
) -> Option<Cow<'t, str>> {
    let spelling = match sent {
        Scalar::Number(number) => number.text,
        Scalar::Text(text) if !rules.takes_text(node) => text.trim(),
        _ => return None,
    };
    let spelling = WORDS.into_iter().find(|word| word.eq_ignore_ascii_case(spelling)).unwrap_or(spelling);
    let meant = if spelling == "null" { Scalar::Null } else { Scalar::spelt(spelling)? };
    if rules.accepts(node, &meant, announced) {
        return Some(spelling.into());
    }
    let Scalar::Number(number) = meant else { return None };
    let mut fits =
        |reading: &String| Scalar::spelt(reading).is_some_and(|meant| rules.accepts(node, &meant, announced));
    let mut reading = number.whole().map(|whole| whole.to_string()).filter(&mut fits);
    if reading.is_none() && clamps {
        reading = rules.forms(node).into_iter().filter_map(|form| passed_bound(rules.node(form), number)).find(fits);
    }
    reading.map(Cow::Owned)
}

/// The end of a range that `number` lies beyond. A fraction is no integer, on whichever side it falls.
fn passed_bound(node: &Node, number: Number<'_>) -> Option<String> {
    fn passed<T: PartialOrd + ToString>(value: T, min: T, max: T) -> Option<String> {
        if value < min { Some(min.to_string()) } else { (value > max).then(|| max.to_string()) }
    }
    let is_whole = number.whole().is_some() || number.float().abs() > MAX_SAFE_INTEGER;
    match node {
        Node::Integer(range) if is_whole => {
            passed(number.integer().unwrap_or(number.float() as i128), range.min, range.max)
        }
        Node::Number(range) => passed(number.float(), range.min, range.max),
        _ => None,
    }
}

/// A cursor on `text`, if that is the JSON of an array or object and `node` wants one of those rather than a string.
pub(super) fn container<'t>(rules: Rules<'_>, node: NodeId, text: &'t str, outer: &Cursor<'_>) -> Option<Cursor<'t>> {
    let mut inner = outer.enter(text);
    let bracket = inner.peek();
    let wanted = matches!(bracket, b'[' | b'{') && rules.forms(node).into_iter().any(|form| rules.opens(form, bracket));
    (wanted && !rules.takes_text(node) && inner.holds_one_value()).then_some(inner)
}

/// Whether the value here is the string `"null"`, where `node` has no use for that string.
pub(super) fn is_spelt_null(rules: Rules<'_>, node: NodeId, mut cursor: Cursor<'_>) -> bool {
    !rules.takes_text(node) && cursor.string().is_ok_and(|text| text == "null" && rules.reinterprets(node, &text))
}

/// The arguments as an object without the keys to ignore, or as they are if they are no object in any disguise.
pub(super) fn root<'t>(
    rules: Rules<'_>,
    node: NodeId,
    json: &'t str,
    outer: &Cursor<'_>,
) -> Result<Cow<'t, str>, Broken> {
    let decoded = outer.enter(json).string().unwrap_or(json.into());
    if decoded == "null" {
        return Ok("{}".into());
    }
    let mut cursor = outer.enter(&decoded);
    if cursor.peek() != b'{' || (json.starts_with('"') && !cursor.holds_one_value()) {
        return Ok(json.into());
    }
    let (members, forms) = (cursor.members()?, rules.forms(node));
    let fields = |key: &str| -> Vec<NodeId> {
        let found = forms.iter().filter_map(|&form| rules.0.find(rules.object(form)?.fields, key));
        found.map(|field| rules.part(field).node).collect()
    };
    let from_n8n = members.iter().any(|(key, _)| key == "toolCallId") && fields("toolCallId").is_empty();
    let is_ignored = |key: &str, value: &str| {
        if CLIENT_KEYS.contains(&key) || (from_n8n && N8N_KEYS.contains(&key)) {
            return !forms.iter().any(|&form| knows(rules, form, key));
        }
        // The schema lists the fields of all variants side by side, so a model may fill the others' with null.
        let is_blank = |&field: &NodeId| {
            !rules.accepts(field, &Scalar::Null, &mut Announced::default())
                && (value == "null" || is_spelt_null(rules, field, outer.enter(value)))
        };
        matches!(rules.node(node), Node::Union(_)) && {
            let fields = fields(key);
            !fields.is_empty() && fields.iter().all(is_blank)
        }
    };
    let mut kept = String::from("{");
    for (key, value) in members.iter().filter(|(key, value)| !is_ignored(key, value)) {
        push_key(&mut kept, key);
        kept.push_str(value);
    }
    Ok((kept + "}").into())
}

/// Appends `"key":` to an object that is being written.
pub(super) fn push_key(json: &mut String, key: &str) {
    if !json.ends_with('{') {
        json.push(',');
    }
    if key.bytes().all(is_plain) {
        json.extend(["\"", key, "\""]);
    } else {
        json.push_str(&serde_json::to_string(key).expect("a string serializes"));
    }
    json.push(':');
}
