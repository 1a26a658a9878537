//! Which keywords clients understand, and how to say the rest without them.

use serde_json::{Value, json};
use tablepro_contract::Direction;

use super::Keywords;

/// The formats of JSON Schema itself. Validators refuse or complain of any other.
const FORMATS: [&str; 13] = [
    "date",
    "date-time",
    "duration",
    "email",
    "hostname",
    "ipv4",
    "ipv6",
    "json-pointer",
    "regex",
    "time",
    "uri",
    "uri-reference",
    "uuid",
];

/// A string, or the strings in an array.
pub(super) fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

pub(super) fn object(value: Value) -> Keywords {
    if let Value::Object(keywords) = value { keywords } else { Keywords::new() }
}

pub(super) fn description(keywords: &Keywords) -> &str {
    keywords.get("description").and_then(Value::as_str).unwrap_or_default()
}

/// Adds a line to the end of the description.
pub(super) fn append(keywords: &mut Keywords, line: &str) {
    describe(keywords, format!("{}\n{line}", description(keywords)));
}

/// Adds a sentence to the start of the description.
pub(super) fn prepend(keywords: &mut Keywords, sentence: &str) {
    describe(keywords, format!("{sentence} {}", description(keywords)));
}

fn describe(keywords: &mut Keywords, text: String) {
    if !text.trim().is_empty() {
        keywords.insert("description".into(), text.trim().into());
    }
}

/// The keywords of a form that hold no schema, in the spelling that every client accepts.
pub(super) fn plain(form: &Keywords, direction: Direction) -> Keywords {
    let kind = form.get("type").and_then(Value::as_str).unwrap_or_default();
    let is_kept = |keyword: &str| match keyword {
        "type" | "const" | "description" | "title" | "default" | "examples" | "$ref" => true,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
            matches!(kind, "integer" | "number")
        }
        "minLength" | "maxLength" | "pattern" => kind == "string",
        "minItems" | "maxItems" | "uniqueItems" => kind == "array",
        "minProperties" | "maxProperties" => kind == "object",
        _ => keyword.starts_with("x-"),
    };
    let kept = form.iter().filter(|(keyword, _)| is_kept(keyword));
    let mut keywords: Keywords = kept.map(|(keyword, value)| (keyword.clone(), value.clone())).collect();
    match (kind, form.get("format").and_then(Value::as_str)) {
        ("string", Some(format)) if FORMATS.contains(&format) => drop(keywords.insert("format".into(), format.into())),
        ("string", Some(format)) => append(&mut keywords, &format!("Format: {format}.")),
        ("integer", Some(format)) => bound_by_format(&mut keywords, format),
        _ => {}
    }
    if direction == Direction::Input {
        make_inclusive(&mut keywords, "exclusiveMinimum", "minimum", 1);
        make_inclusive(&mut keywords, "exclusiveMaximum", "maximum", -1);
    }
    // JavaScript would round the ends of the 64-bit types, and they tell a model nothing.
    for bound in ["minimum", "maximum"] {
        if keywords.get(bound).and_then(Value::as_f64).is_some_and(|value| value.abs() >= i64::MAX as f64) {
            keywords.remove(bound);
        }
    }
    keywords
}

fn bound_by_format(keywords: &mut Keywords, format: &str) {
    let bits = format.trim_start_matches('u').strip_prefix("int").and_then(|bits| bits.parse().ok());
    let (min, max) = match (format.starts_with("uint"), bits.filter(|bits: &u32| (1..=32).contains(bits))) {
        (true, bits) => (Some(0), bits.map(|bits| (1_i64 << bits) - 1)),
        (false, Some(bits)) => (Some(-(1_i64 << (bits - 1))), Some((1 << (bits - 1)) - 1)),
        (false, None) => (None, None),
    };
    for (bound, value) in [("minimum", min), ("maximum", max)] {
        if let Some(value) = value {
            keywords.entry(bound).or_insert(value.into());
        }
    }
}

fn make_inclusive(keywords: &mut Keywords, exclusive: &str, inclusive: &str, step: i64) {
    let Some(bound) = keywords.remove(exclusive) else { return };
    let value = match bound.as_i64() {
        Some(bound) if keywords["type"] == "integer" => bound.saturating_add(step).into(),
        _ => {
            append(keywords, &format!("Never exactly {bound}."));
            bound
        }
    };
    let slack = |bound: &Value| bound.as_f64().map(|bound| bound * step as f64);
    if keywords.get(inclusive).is_none_or(|old| slack(old) < slack(&value)) {
        keywords.insert(inclusive.into(), value);
    }
}

/// Every type by name, with arrays nested up to `depth` deep: an input cannot say "anything" in fewer words.
pub(super) fn any_input(depth: usize) -> Vec<Keywords> {
    let mut forms = ["string", "number", "boolean"].map(|kind| json!({ "type": kind })).to_vec();
    forms.push(json!({ "type": "object", "properties": {} }));
    forms.extend(depth.checked_sub(1).map(|depth| json!({ "type": "array", "items": { "anyOf": any_input(depth) } })));
    forms.push(json!({ "type": "null" }));
    forms.into_iter().map(object).collect()
}

/// One schema for any of `forms`. Listed values of one type become one form, with their docs in its description.
pub(super) fn any_of(forms: Vec<Keywords>, direction: Direction) -> Keywords {
    let (listed, others): (Vec<_>, Vec<_>) = forms.into_iter().partition(|form| form.contains_key("const"));
    let mut forms: Vec<Keywords> = Vec::new();
    for first in &listed {
        if !forms.iter().any(|form| form["type"] == first["type"]) {
            forms.push(choice(&listed.iter().filter(|form| form["type"] == first["type"]).collect::<Vec<_>>()));
        }
    }
    for form in others {
        if !forms.contains(&form) {
            forms.push(form);
        }
    }
    let is_null = |form: &Keywords| form.get("type").is_some_and(|kind| kind == "null");
    match &mut forms[..] {
        [] => object(json!({ "not": {} })),
        [only] => std::mem::take(only),
        [value, null]
            if direction == Direction::Output
                && is_null(null)
                && !value.contains_key("enum")
                && value.contains_key("type") =>
        {
            value["type"] = json!([value["type"], "null"]);
            std::mem::take(value)
        }
        _ => Keywords::from_iter([("anyOf".into(), forms.into())]),
    }
}

/// The forms of a schema that [`any_of`] made, for joining with others.
pub(super) fn branches(mut schema: Keywords) -> Vec<Keywords> {
    let forms = match schema.remove("anyOf") {
        Some(Value::Array(forms)) => forms.into_iter().map(object).collect(),
        _ => vec![schema],
    };
    let values = |form: Keywords| match form.get("enum") {
        Some(Value::Array(values)) if !form.contains_key("description") => {
            values.iter().map(|value| object(json!({ "type": "string", "const": value }))).collect()
        }
        _ => vec![form],
    };
    forms.into_iter().flat_map(values).collect()
}

fn choice(forms: &[&Keywords]) -> Keywords {
    let mut values = Vec::new();
    let mut keywords = object(json!({ "type": forms[0]["type"] }));
    for form in forms {
        if values.contains(&&form["const"]) {
            continue;
        }
        values.push(&form["const"]);
        if !description(form).is_empty() {
            append(&mut keywords, &format!("- {}: {}", form["const"], description(form).replace('\n', " ")));
        }
    }
    if keywords["type"] == "string" {
        keywords.insert("enum".into(), json!(values));
        return keywords;
    }
    let spelt: Vec<_> = values.iter().map(ToString::to_string).collect();
    let docs = description(&keywords).to_owned();
    describe(&mut keywords, format!("One of: {}.\n{docs}", spelt.join(", ")));
    values.sort_by(|left, right| left.as_f64().unwrap_or_default().total_cmp(&right.as_f64().unwrap_or_default()));
    keywords.extend(object(match values[0] {
        Value::Number(_) => json!({ "minimum": values[0], "maximum": values[values.len() - 1] }),
        Value::Array(_) => json!({ "items": { "anyOf": any_input(1) } }),
        Value::Object(_) => json!({ "properties": {} }),
        _ => json!({}),
    }));
    keywords
}
