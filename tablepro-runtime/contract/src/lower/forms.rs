//! Spreads `$ref`, `allOf`, `anyOf` and `oneOf` out into alternatives, each a list of plain schemas that all apply.

use serde_json::Value;

use super::document::Document;
use super::{LowerError, Lowered, address};

/// How deeply references and combinators may nest without an object or an array between them.
pub(super) const DEEPEST: usize = 128;

/// One alternative.
#[derive(Clone, Default)]
pub(super) struct Form<'s> {
    /// Each before those that it brings in.
    pub schemas: Vec<&'s Value>,
    /// For each of them, how many references and combinators led to it.
    pub depths: Vec<usize>,
    /// For each `oneOf` on the way here, its address and the branch that was taken.
    pub branches: Vec<(usize, &'s Value)>,
}

/// Whether a keyword bears on which values are valid. The rest are prose, definitions and extensions.
#[inline]
pub(super) fn constrains(keyword: &str) -> bool {
    limits(keyword) || matches!(keyword, "type" | "nullable" | "enum" | "const" | "$ref" | "allOf" | "anyOf" | "oneOf")
}

/// Whether a keyword limits the values of a type.
#[rustfmt::skip]
#[inline]
fn limits(keyword: &str) -> bool {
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
fn is_vacuous(keyword: &str, value: &Value) -> bool {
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

impl<'s> Form<'s> {
    /// Every value of a keyword.
    #[inline]
    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &'s Value> {
        self.schemas.iter().filter_map(move |schema| keyword(schema, name))
    }

    /// Every value of a keyword, all of which `read` must accept.
    pub fn read<T>(&self, name: &'static str, read: impl Fn(&'s Value) -> Option<T>) -> Lowered<Vec<T>> {
        self.all(name).map(|value| read(value).ok_or(LowerError::Malformed(name))).collect()
    }

    #[inline]
    pub fn has(&self, name: &'static str) -> bool {
        self.all(name).next().is_some()
    }

    /// Whether it says nothing but which types, or which listed values, it takes.
    #[inline]
    pub fn is_unlimited(&self) -> bool {
        !self
            .schemas
            .iter()
            .filter_map(|schema| schema.as_object())
            .any(|keywords| keywords.iter().any(|(key, value)| limits(key) && !is_vacuous(key, value)))
    }
}

impl<'s> Document<'s> {
    /// The alternatives of the values that all of `schemas` accept.
    #[inline]
    pub fn forms(&mut self, schemas: &[&'s Value]) -> Lowered<Vec<Form<'s>>> {
        schemas.iter().try_fold(vec![Form::default()], |forms, schema| self.apply(forms, schema, &mut Vec::new()))
    }

    #[inline]
    fn apply(
        &mut self,
        mut forms: Vec<Form<'s>>,
        schema: &'s Value,
        within: &mut Vec<usize>,
    ) -> Lowered<Vec<Form<'s>>> {
        self.spend(1 + forms.len())?;
        match schema {
            Value::Bool(true) => return Ok(forms),
            Value::Bool(false) => return Ok(Vec::new()),
            Value::Object(_) if within.contains(&address(schema)) => return Err(LowerError::Circular),
            Value::Object(_) if within.len() == DEEPEST => return Err(LowerError::TooDeep),
            Value::Object(_) => within.push(address(schema)),
            _ => return Err(LowerError::Malformed("a subschema")),
        }
        for form in &mut forms {
            form.schemas.push(schema);
            form.depths.push(within.len());
        }
        if let Some(reference) = keyword(schema, "$ref") {
            forms = self.apply(forms, self.resolve(reference)?, within)?;
        }
        for part in typed(schema, "allOf", Value::as_array)?.into_iter().flatten() {
            forms = self.apply(forms, part, within)?;
        }
        for name in ["anyOf", "oneOf"] {
            let Some(branches) = typed(schema, name, Value::as_array)? else { continue };
            let mut alternatives = Vec::new();
            for branch in branches {
                self.spend(forms.iter().map(|form| form.schemas.len()).sum())?;
                let mut taken = forms.clone();
                if name == "oneOf" {
                    taken.iter_mut().for_each(|form| form.branches.push((address(schema), branch)));
                }
                alternatives.extend(self.apply(taken, branch, within)?);
            }
            forms = alternatives;
        }
        within.pop();
        Ok(forms)
    }
}
