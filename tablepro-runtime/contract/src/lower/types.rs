//! Which JSON types, and which listed values, an alternative takes.

use std::collections::HashSet;

use serde_json::Value;

use super::error::Lowered;
use super::forms::Form;
use crate::Literal;

/// A set of the types that `type` can name. `number` has both the whole and the fractional bit.
pub(super) type Types = u8;
pub(super) const NULL: Types = 1;
pub(super) const BOOLEAN: Types = 2;
pub(super) const INTEGER: Types = 4;
pub(super) const FRACTION: Types = 8;
pub(super) const NUMBER: Types = INTEGER | FRACTION;
pub(super) const STRING: Types = 16;
pub(super) const ARRAY: Types = 32;
pub(super) const OBJECT: Types = 64;
pub(super) const EVERY_TYPE: Types = 127;

#[inline]
pub(super) fn types(form: &Form<'_>) -> Lowered<Types> {
    let named = |name: &Value| match name.as_str()? {
        "null" => Some(NULL),
        "boolean" => Some(BOOLEAN),
        "integer" => Some(INTEGER),
        "number" => Some(NUMBER),
        "string" => Some(STRING),
        "array" => Some(ARRAY),
        "object" => Some(OBJECT),
        _ => None,
    };
    let each = form.read("type", |value| match value {
        Value::Array(names) => names.iter().try_fold(0, |types, name| Some(types | named(name)?)),
        name => named(name),
    })?;
    let nullable = if form.all("nullable").any(|nullable| nullable == true) { NULL } else { 0 };
    Ok(each.into_iter().fold(EVERY_TYPE, |all, types| all & types) | nullable)
}

#[inline]
pub(super) fn type_of(value: &Value) -> Types {
    match value {
        Value::Null => NULL,
        Value::Bool(_) => BOOLEAN,
        Value::Number(_) if matches!(Literal::from_json(value), Literal::Integer(_)) => INTEGER,
        Value::Number(_) => FRACTION,
        Value::String(_) => STRING,
        Value::Array(_) => ARRAY,
        Value::Object(_) => OBJECT,
    }
}

/// The values that every `enum` and `const` lists, each once.
#[inline]
pub(super) fn listed_values<'s>(form: &Form<'s>) -> Lowered<Option<Vec<&'s Value>>> {
    let mut lists = form.read("enum", |value| value.as_array().map(Vec::as_slice))?;
    lists.extend(form.schemas.iter().filter_map(|schema| schema.get("const")).map(std::slice::from_ref));
    let Some((first, others)) = lists.split_first() else { return Ok(None) };
    let canonical = |value: &Value| Literal::from_json(value).to_json();
    let others: Vec<HashSet<_>> = others.iter().map(|list| list.iter().map(canonical).collect()).collect();
    let mut seen = HashSet::new();
    let is_kept = |value: &&Value| {
        let value = canonical(value);
        others.iter().all(|list| list.contains(&value)) && seen.insert(value)
    };
    Ok(Some(first.iter().filter(is_kept).collect()))
}
