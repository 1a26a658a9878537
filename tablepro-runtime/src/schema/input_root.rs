//! Folds the variants of a flattened enum into one object, since model APIs refuse `anyOf` at the root of an input.
//!
//! The schema can then no longer say which fields go together, so the descriptions do. The runtime still checks it.

use serde_json::Value;
use tablepro_contract::Direction;

use super::keywords::{Keywords, elements, members, names, strings};
use super::spelling::{add_branches, join};

/// One object that admits whatever any of `variants` does.
pub(super) fn merge(variants: &[Keywords]) -> Keywords {
    if let [only] = variants
        && only.at("properties").is_object()
        && only.description().is_empty()
    {
        return only.clone();
    }
    let (mut all, mut tags, mut required) = (Vec::new(), Vec::new(), Vec::new());
    for variant in variants {
        for (name, _) in members(variant.at("properties")) {
            if !all.contains(&name) {
                all.push(name);
                tags.extend(variants.iter().all(|variant| tag(variant, name).is_some()).then_some(name));
                required.extend(variants.iter().all(|variant| requires(variant, name)).then_some(name));
            }
        }
    }
    let mut properties = Keywords::default();
    for name in all {
        let schema = if tags.contains(&name) { tag_property(variants, name) } else { property(variants, name, &tags) };
        properties.set(name, schema.into());
    }
    let mut root = Keywords::typed("object").with("properties", properties.into());
    if tags.is_empty() {
        root.append("Send one of these sets of arguments:");
        for variant in variants {
            let own = own_fields(variant, variants, &|_| true);
            root.append(&format!("- {}. {}", if own.is_empty() { "no more" } else { &own }, docs(variant)));
        }
    }
    if !required.is_empty() {
        root.set("required", names(&required));
    }
    if variants.iter().all(|variant| variant.at("additionalProperties") == false) {
        root.set("additionalProperties", false.into());
    }
    root
}

#[inline(never)]
fn field<'a>(variant: &'a Keywords, name: &str) -> Option<&'a Value> {
    variant.at("properties").get(name)
}

#[inline(never)]
fn requires(variant: &Keywords, name: &str) -> bool {
    strings(variant.at("required")).contains(&name)
}

#[inline(never)]
fn tag<'a>(variant: &'a Keywords, name: &str) -> Option<&'a Value> {
    match elements(&field(variant, name)?["enum"]) {
        [only] if requires(variant, name) => Some(only),
        _ => None,
    }
}

#[inline(never)]
fn docs(variant: &Keywords) -> String {
    variant.description().replace('\n', " ")
}

/// The `wanted` fields of `variant` that are not the same in all of `others`, as a list in words.
fn own_fields(variant: &Keywords, others: &[Keywords], wanted: &dyn Fn(&str) -> bool) -> String {
    let mut own = Vec::new();
    for (name, _) in members(variant.at("properties")) {
        let required = requires(variant, name);
        if wanted(name) && !others.iter().all(|other| field(other, name).is_some() && requires(other, name) == required)
        {
            own.push(match tag(variant, name) {
                Some(value) => format!("`{name}` = {value}"),
                None => format!("`{name}`{}", if required { "" } else { " (optional)" }),
            });
        }
    }
    own.join(", ")
}

fn tag_property(variants: &[Keywords], name: &str) -> Keywords {
    let mut forms = Vec::new();
    for variant in variants {
        // Beside a second flattened enum, only what every variant with this tag has belongs to the tag.
        let alike = || variants.iter().filter(|other| tag(other, name) == tag(variant, name));
        let mut form = Keywords::typed("string");
        form.set_copy("const", tag(variant, name).unwrap_or_default());
        if alike().all(|other| other.description() == variant.description()) {
            form.append(&docs(variant));
        }
        let own = own_fields(variant, variants, &|name| alike().all(|other| field(other, name).is_some()));
        if !own.is_empty() {
            form.append(&format!("Takes {own}."));
        }
        forms.push(form);
    }
    join(&forms, Direction::Input)
}

fn property(variants: &[Keywords], name: &str, tags: &[&str]) -> Keywords {
    let schemas: Vec<_> = variants.iter().filter_map(|variant| field(variant, name)).collect();
    if schemas.iter().all(|schema| *schema == schemas[0]) {
        return Keywords::of(schemas[0]);
    }
    let (mut notes, mut forms) = (Keywords::default(), Vec::new());
    for variant in variants {
        let Some(mut schema) = field(variant, name).map(Keywords::of) else { continue };
        let mut text = schema.description().to_owned();
        schema.take("description");
        if !schemas.iter().all(|other| other["default"] == *schema.at("default"))
            && let Some(default) = schema.take("default")
        {
            text += &format!(" Default: {default}.");
        }
        if !text.is_empty() {
            if !tags.is_empty() && !schemas.iter().all(|other| other["description"] == text) {
                let label: Vec<_> =
                    tags.iter().map(|name| tag(variant, name).unwrap_or_default().to_string()).collect();
                text = format!("With {}: {}", label.join(", "), text.trim());
            }
            if !notes.description().contains(&text) {
                notes.append(&text);
            }
        }
        add_branches(&mut forms, &schema);
    }
    let mut merged = join(&forms, Direction::Input);
    merged.overwrite(&notes);
    merged
}
