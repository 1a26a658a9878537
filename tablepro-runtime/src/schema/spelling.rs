//! Which keywords clients understand, and how to say the rest without them.

use serde_json::Value;
use tablepro_contract::Direction;

use super::keywords::{Keywords, empty, names};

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

/// The keywords of a form that hold no schema, in the spelling that every client accepts.
pub(super) fn plain(form: &Keywords, direction: Direction) -> Keywords {
    let kind = form.kind();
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
    let mut keywords = Keywords::default();
    form.iter().filter(|(keyword, _)| is_kept(keyword)).for_each(|(keyword, value)| keywords.set_copy(keyword, value));
    match (kind, form.at("format").as_str()) {
        ("string", Some(format)) if FORMATS.contains(&format) => keywords.set_text("format", format),
        ("string", Some(format)) => keywords.append(&format!("Format: {format}.")),
        ("integer", Some(format)) => bound_by_format(&mut keywords, format),
        _ => {}
    }
    if direction == Direction::Input {
        make_inclusive(&mut keywords, "exclusiveMinimum", "minimum", 1);
        make_inclusive(&mut keywords, "exclusiveMaximum", "maximum", -1);
    }
    // JavaScript would round the ends of the 64-bit types, and they tell a model nothing.
    for bound in ["minimum", "maximum"] {
        if keywords.at(bound).as_f64().is_some_and(|value| value.abs() >= i64::MAX as f64) {
            keywords.take(bound);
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
            keywords.set_if_absent(bound, &value.into());
        }
    }
}

fn make_inclusive(keywords: &mut Keywords, exclusive: &str, inclusive: &str, step: i64) {
    let Some(bound) = keywords.take(exclusive) else { return };
    let value = match bound.as_i64() {
        Some(bound) if keywords.kind() == "integer" => bound.saturating_add(step).into(),
        _ => {
            keywords.append(&format!("Never exactly {bound}."));
            bound
        }
    };
    let slack = |bound: &Value| bound.as_f64().map(|bound| bound * step as f64);
    if keywords.get(inclusive).is_none_or(|old| slack(old) < slack(&value)) {
        keywords.set(inclusive, value);
    }
}

/// Every type by name, with arrays nested up to `depth` deep: an input cannot say "anything" in fewer words.
pub(super) fn any_input(depth: usize) -> Vec<Keywords> {
    let mut forms = Vec::from(["string", "number", "boolean"].map(Keywords::typed));
    forms.push(Keywords::typed("object").with("properties", empty()));
    if depth > 0 {
        forms.push(Keywords::typed("array").with("items", Keywords::any_of(any_input(depth - 1)).into()));
    }
    forms.push(Keywords::typed("null"));
    forms
}

/// One schema for any of `all`. Listed values of one type become one form, with their docs in its description.
pub(super) fn join(all: &[Keywords], direction: Direction) -> Keywords {
    let mut forms: Vec<Keywords> = Vec::new();
    for first in all.iter().filter(|form| form.has("const")) {
        if !forms.iter().any(|form| form.kind() == first.kind()) {
            forms.push(choice(first.kind(), all));
        }
    }
    for form in all {
        if !form.has("const") && !forms.contains(form) {
            forms.push(form.clone());
        }
    }
    match &mut forms[..] {
        [] => Keywords::default().with("not", empty()),
        [only] => std::mem::take(only),
        [value, null]
            if direction == Direction::Output && null.is_null() && !value.has("enum") && value.has("type") =>
        {
            value.set("type", names(&[value.kind(), "null"]));
            std::mem::take(value)
        }
        _ => Keywords::any_of(forms),
    }
}

/// Adds to `forms` those of a schema that [`join`] made, for joining with others.
pub(super) fn add_branches(forms: &mut Vec<Keywords>, schema: &Keywords) {
    match (schema.at("anyOf"), schema.at("enum")) {
        (Value::Array(branches), _) => branches.iter().for_each(|branch| add_branches(forms, &Keywords::of(branch))),
        (_, Value::Array(values)) if !schema.has("description") => {
            values.iter().for_each(|value| forms.push(Keywords::typed("string").with("const", value.clone())));
        }
        _ => forms.push(schema.clone()),
    }
}

/// One form for the values of this type that `forms` list.
fn choice(kind: &str, forms: &[Keywords]) -> Keywords {
    let (mut keywords, mut values, mut spelt, mut docs) =
        (Keywords::typed(kind), Vec::new(), Vec::new(), String::new());
    for form in forms.iter().filter(|form| form.kind() == kind) {
        let Some(value) = form.get("const").filter(|value| !values.contains(*value)) else { continue };
        values.push(value.clone());
        spelt.push(value.to_string());
        if !form.description().is_empty() {
            docs += format!("\n- {value}: {}", form.description().replace('\n', " ")).trim_end();
        }
    }
    let size = |left: &&Value, right: &&Value| left.as_f64().unwrap_or(0.0).total_cmp(&right.as_f64().unwrap_or(0.0));
    match kind {
        "string" => keywords.set("enum", Value::Array(values)),
        "integer" | "number" => {
            keywords.set_copy("minimum", values.iter().min_by(size).unwrap_or_default());
            keywords.set_copy("maximum", values.iter().max_by(size).unwrap_or_default());
        }
        "array" => keywords.set("items", Keywords::any_of(any_input(1)).into()),
        "object" => keywords.set("properties", empty()),
        _ => {}
    }
    keywords.append(&if kind == "string" { docs } else { format!("One of: {}.{docs}", spelt.join(", ")) });
    keywords
}
