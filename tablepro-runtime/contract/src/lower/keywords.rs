//! Reads the keywords of one schema, and tells those that constrain a value from prose.

use serde_json::Value;

use super::error::{LowerError, Lowered};

/// Whether a keyword bears on which values are valid. The rest are prose, definitions and extensions.
#[inline]
pub(super) fn constrains(keyword: &str) -> bool {
    limits(keyword) || matches!(keyword, "type" | "nullable" | "enum" | "const" | "$ref" | "allOf" | "anyOf" | "oneOf")
}

/// Whether a keyword limits the values of a type.
#[rustfmt::skip]
#[inline]
pub(super) fn limits(keyword: &str) -> bool {
    matches!(
        keyword,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf"
            | "minLength" | "maxLength" | "pattern" | "format"
            | "items" | "prefixItems" | "additionalItems" | "unevaluatedItems" | "minItems" | "maxItems" | "uniqueItems"
            | "contains" | "minContains" | "maxContains"
            | "properties" | "required" | "additionalProperties" | "unevaluatedProperties" | "patternProperties"
            | "propertyNames" | "minProperties" | "maxProperties" | "dependentRequired" | "dependentSchemas" | "dependencies"
            | "not" | "if" | "then" | "else" | "$dynamicRef" | "$recursiveRef"
    )
}

/// Whether a keyword is there only because some clients insist on it, as in `"items": {}`.
#[inline]
pub(super) fn is_vacuous(keyword: &str, value: &Value) -> bool {
    matches!(keyword, "items" | "properties" | "additionalProperties")
        && (value.as_bool() == Some(true) || value.as_object().is_some_and(serde_json::Map::is_empty))
}

/// The value of a keyword. Go and Python servers write null for one that they leave out.
#[inline]
pub(super) fn keyword<'s>(schema: &'s Value, name: &str) -> Option<&'s Value> {
    schema.get(name).filter(|value| !value.is_null())
}

/// The value of a keyword, which `read` must accept.
pub(super) fn typed<'s, T>(
    schema: &'s Value,
    name: &'static str,
    read: impl Fn(&'s Value) -> Option<T>,
) -> Lowered<Option<T>> {
    keyword(schema, name).map(|value| read(value).ok_or(LowerError::Malformed(name))).transpose()
}

#[inline]
pub(super) fn says_nothing(schema: &Value) -> bool {
    schema == true || schema.as_object().is_some_and(|keywords| !keywords.keys().any(|keyword| constrains(keyword)))
}
