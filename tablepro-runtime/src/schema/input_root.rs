//! Folds the variants of a flattened enum into one object, since model APIs refuse `anyOf` at the root of an input.
//!
//! The schema can then no longer say which fields go together, so the descriptions do. The runtime still checks it.

use serde_json::{Value, json};
use tablepro_contract::Direction;

use super::Keywords;
use super::keywords::{any_of, append, branches, description, object, strings};

/// One object that admits whatever any of `variants` does.
pub(super) fn merge(mut variants: Vec<Keywords>) -> Keywords {
    if variants.len() == 1 && variants[0]["properties"].as_object().is_some() && description(&variants[0]).is_empty() {
        return variants.remove(0);
    }
    let variants: Vec<Value> = variants.into_iter().map(Value::Object).collect();
    let mut names: Vec<&str> = Vec::new();
    for name in variants.iter().flat_map(fields) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let always = |name: &str| variants.iter().all(|variant| requires(variant, name));
    let is_tag = |name: &&str| variants.iter().all(|variant| tag(variant, name).is_some());
    let tags: Vec<_> = names.iter().copied().filter(is_tag).collect();

    let mut root = object(json!({ "type": "object", "properties": {} }));
    for &name in &names {
        let property =
            if tags.contains(&name) { tag_property(&variants, name) } else { property(&variants, name, &tags) };
        root["properties"][name] = property.into();
    }
    if tags.is_empty() {
        append(&mut root, "Send one of these sets of arguments:");
        for variant in &variants {
            let own = own_fields(variant, &variants);
            append(
                &mut root,
                format!("- {}. {}", if own.is_empty() { "no more" } else { &own }, docs(variant)).trim_end(),
            );
        }
    }
    let required: Vec<_> = names.into_iter().filter(|name| always(name)).collect();
    if !required.is_empty() {
        root.insert("required".into(), required.into());
    }
    if variants.iter().all(|variant| variant["additionalProperties"] == false) {
        root.insert("additionalProperties".into(), false.into());
    }
    root
}

fn fields(variant: &Value) -> impl Iterator<Item = &str> {
    variant["properties"].as_object().into_iter().flat_map(Keywords::keys).map(String::as_str)
}

fn requires(variant: &Value, name: &str) -> bool {
    strings(&variant["required"]).any(|required| required == name)
}

fn tag<'a>(variant: &'a Value, name: &str) -> Option<&'a Value> {
    match variant["properties"][name]["enum"].as_array()?.as_slice() {
        [only] if requires(variant, name) => Some(only),
        _ => None,
    }
}

fn docs(variant: &Value) -> String {
    variant["description"].as_str().unwrap_or_default().replace('\n', " ")
}

/// The fields of `variant` that are not the same in all of `others`, as a list in words.
fn own_fields<'a>(variant: &Value, others: impl IntoIterator<Item = &'a Value> + Copy) -> String {
    let is_shared = |name: &str| {
        others
            .into_iter()
            .all(|other| other["properties"].get(name).is_some() && requires(other, name) == requires(variant, name))
    };
    let spell = |name| match tag(variant, name) {
        Some(value) => format!("`{name}` = {value}"),
        None => format!("`{name}`{}", if requires(variant, name) { "" } else { " (optional)" }),
    };
    fields(variant).filter(|name| !is_shared(name)).map(spell).collect::<Vec<_>>().join(", ")
}

fn tag_property(variants: &[Value], name: &str) -> Keywords {
    let value = |variant: &Value| {
        // Beside a second flattened enum, only what every variant with this tag has belongs to the tag.
        let alike: Vec<_> = variants.iter().filter(|other| tag(other, name) == tag(variant, name)).collect();
        let mut common = variant.clone();
        if let Some(properties) = common["properties"].as_object_mut() {
            properties.retain(|field, _| alike.iter().all(|other| other["properties"].get(field).is_some()));
        }
        let mut form = object(json!({ "type": "string", "const": tag(variant, name) }));
        if alike.iter().all(|other| docs(other) == docs(variant)) {
            append(&mut form, &docs(variant));
        }
        let own = own_fields(&common, variants);
        if !own.is_empty() {
            append(&mut form, &format!("Takes {own}."));
        }
        form
    };
    any_of(variants.iter().map(value).collect(), Direction::Input)
}

fn property(variants: &[Value], name: &str, tags: &[&str]) -> Keywords {
    let holders: Vec<_> = variants.iter().filter(|variant| variant["properties"].get(name).is_some()).collect();
    let schemas: Vec<_> = holders.iter().map(|variant| object(variant["properties"][name].clone())).collect();
    if schemas.iter().all(|schema| *schema == schemas[0]) {
        return schemas[0].clone();
    }
    let (mut notes, mut forms) = (Keywords::new(), Vec::new());
    for (variant, mut schema) in holders.into_iter().zip(schemas.clone()) {
        let label: Vec<_> = tags.iter().filter_map(|name| tag(variant, name)).map(Value::to_string).collect();
        let mut text = description(&schema).to_owned();
        schema.remove("description");
        if !schemas.iter().all(|other| other.get("default") == schema.get("default")) {
            text.extend(schema.remove("default").map(|default| format!(" Default: {default}.")));
        }
        let is_common = schemas.iter().all(|other| description(other) == text);
        let line = if is_common || label.is_empty() {
            text.clone()
        } else {
            format!("With {}: {}", label.join(", "), text.trim())
        };
        if !text.is_empty() && !description(&notes).contains(&line) {
            append(&mut notes, &line);
        }
        forms.extend(branches(schema));
    }
    let mut merged = any_of(forms, Direction::Input);
    merged.extend(notes);
    merged
}
