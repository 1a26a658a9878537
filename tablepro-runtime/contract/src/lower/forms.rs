//! Spreads `$ref`, `allOf`, `anyOf` and `oneOf` out into alternatives, each a list of plain schemas that all apply.

use serde_json::Value;

use super::document::{Document, address};
use super::error::{DEEPEST, LowerError, Lowered};
use super::keywords::{is_vacuous, keyword, limits, typed};
use crate::{Count, NodeId};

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

/// A variant that has no name yet.
pub(super) struct Draft<'s> {
    pub node: NodeId,
    /// As [`Form::branches`].
    pub branches: Vec<(usize, &'s Value)>,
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

    /// The lengths that a pair of keywords allow, unless there are none.
    #[inline]
    pub fn count(&self, min: &'static str, max: &'static str) -> Lowered<Option<Count>> {
        let length = |value: &Value| value.as_u64().or_else(|| value.as_f64().map(|length| length as u64));
        let min = self.read(min, length)?.into_iter().max().unwrap_or(0);
        let max = self.read(max, length)?.into_iter().min().unwrap_or(u64::MAX);
        Ok((min <= max).then_some(Count { min, max }))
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
