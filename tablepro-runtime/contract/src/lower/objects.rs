//! Reads the keywords of objects, and tells a struct from a map.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Lowering;
use super::error::{LowerError, Lowered};
use super::forms::Form;
use super::keywords::{keyword, says_nothing, typed};
use super::unevaluated::Unevaluated;
use crate::rules::Fit;
use crate::values::Patterns;
use crate::{Constraint, Count, DefaultValue, Entries, Literal, Node, Object, Part, Parts, Text, intern};

/// The keywords by which one key's value decides whether another is evaluated.
const CONDITIONS: &[&str] = &["if", "dependentSchemas", "dependencies"];

/// What `propertyNames` is read with, since every key is a string.
static STRING: std::sync::LazyLock<Value> = std::sync::LazyLock::new(|| serde_json::json!({ "type": "string" }));

impl<'s> Lowering<'s, '_> {
    #[inline]
    pub(super) fn object(
        &mut self,
        form: &Form<'s>,
        is_root: bool,
        constraints: &mut Vec<Constraint>,
    ) -> Lowered<Option<Node>> {
        let Some(length) = form.count("minProperties", "maxProperties")? else { return Ok(None) };
        let required: BTreeSet<_> = form.read("required", names)?.into_iter().flatten().collect();
        let mut declared: BTreeMap<&str, Vec<&Value>> = required.iter().map(|name| (*name, Vec::new())).collect();
        for (name, schema) in form.read("properties", Value::as_object)?.into_iter().flatten() {
            declared.entry(name).or_default().push(schema);
        }

        let rests = self.rests(form, constraints)?;
        let mut fields = Vec::new();
        for (name, mut schemas) in declared {
            let mut default = DefaultValue::None;
            for schema in schemas.iter().rev() {
                default = self
                    .document
                    .default_of(schema)?
                    .map_or(default, |value| DefaultValue::Known(Literal::from_json(value)));
            }
            self.document.spend(form.schemas.len())?;
            for schema in &form.schemas {
                if !self.declares(schema, name, &mut schemas)? {
                    schemas.extend(keyword(schema, "additionalProperties"));
                }
            }
            for rest in rests.iter().filter(|rest| !rest.depends_on(CONDITIONS)) {
                let mut is_seen = false;
                for schema in rest.scope {
                    is_seen |= self.declares(schema, name, &mut Vec::new())?;
                }
                schemas.extend((!is_seen).then_some(rest.schema));
            }
            let field = Part::new(intern(name), self.node(schemas)?);
            fields.push(Part { required: required.contains(name), default, ..field });
        }

        self.dependencies(form, constraints)?;
        let values = form.all("additionalProperties").chain(rests.iter().map(|rest| rest.schema)).collect();
        let entries = self.entries(form, values, is_root, !fields.is_empty(), constraints)?;
        Ok(Some(Node::Object(Object { fields: self.graph.push_parts(fields), entries, length })))
    }

    /// The uses of `unevaluatedProperties` that apply to some key.
    #[inline]
    fn rests<'f>(
        &mut self,
        form: &'f Form<'s>,
        constraints: &mut Vec<Constraint>,
    ) -> Lowered<Vec<Unevaluated<'f, 's>>> {
        let rests =
            form.unevaluated("unevaluatedProperties", |schema| keyword(schema, "additionalProperties").is_some());
        for rest in rests.iter().filter(|rest| rest.depends_on(CONDITIONS)) {
            if rest.schema != false && !says_nothing(rest.schema) {
                constraints.push(self.other("unevaluatedProperties", &[Some(rest.scope[0])], None, None)?);
            }
        }
        Ok(rests)
    }

    /// Whether `holder` names the field `name`, or has a pattern for it. Adds what those patterns ask of it.
    #[inline]
    fn declares(&mut self, holder: &'s Value, name: &str, schemas: &mut Vec<&'s Value>) -> Lowered<bool> {
        let mut is_covered = holder["properties"].get(name).is_some();
        for (pattern, schema) in typed(holder, "patternProperties", Value::as_object)?.into_iter().flatten() {
            self.document.spend(1)?;
            match self.matcher.matches(intern(pattern), name) {
                Fit::Yes => schemas.push(schema),
                Fit::Unknown => {}
                Fit::No => continue,
            }
            is_covered = true;
        }
        Ok(is_covered)
    }

    /// What the undeclared keys may be and hold. `values` are the schemas that their values must meet.
    #[inline]
    fn entries(
        &mut self,
        form: &Form<'s>,
        values: Vec<&'s Value>,
        is_root: bool,
        has_fields: bool,
        constraints: &mut Vec<Constraint>,
    ) -> Lowered<Option<Entries>> {
        let mut keys = Vec::new();
        for schema in form.all("propertyNames") {
            let schema = self.document.follow(schema)?;
            keys.extend((!says_nothing(schema) && *schema != *STRING).then_some(schema));
        }
        let is_closed = values.contains(&&Value::Bool(false));
        let patterns: Vec<_> = form.read("patternProperties", Value::as_object)?.into_iter().flatten().collect();
        let key = if keys.is_empty() {
            self.graph.push(Node::Text(Text::ANY))
        } else {
            self.node(keys.iter().copied().chain([&*STRING]).collect())?
        };
        if has_fields && !keys.is_empty() {
            // It binds the declared keys too, which entries do not.
            let any = self.graph.push(Node::Any);
            let entries = Some(Entries { key, value: any });
            let wanted = self.graph.push(Node::Object(Object { fields: Parts::NONE, entries, length: Count::ANY }));
            let (spelling, refuses) = (Vec::from_iter(keys.iter().copied().map(Some)), self.minus(any, wanted));
            constraints.push(self.other("propertyNames", &spelling, None, Some(refuses))?);
        }

        Ok(match patterns.as_slice() {
            [(pattern, schema)] if is_closed && values.len() == 1 && keys.is_empty() => {
                let key = self.graph.push(Node::Text(Text { pattern: Some(intern(pattern)), ..Text::ANY }));
                Some(Entries { key, value: self.node(vec![schema])? })
            }
            [_, ..] => {
                for (pattern, schema) in &patterns {
                    let digest = self.document.digest(pattern, &[Some(schema)])?;
                    constraints.push(Constraint::Other {
                        keyword: "patternProperties",
                        digest,
                        trigger: None,
                        refuses: None,
                    });
                }
                if !values.iter().all(|schema| says_nothing(schema)) {
                    let label: BTreeSet<_> = patterns.iter().map(|(pattern, _)| pattern).collect();
                    let digest = self.document.digest(label, &Vec::from_iter(values.into_iter().map(Some)))?;
                    constraints.push(Constraint::Other {
                        keyword: "additionalProperties",
                        digest,
                        trigger: None,
                        refuses: None,
                    });
                }
                Some(Entries { key, value: self.node(Vec::new())? })
            }
            [] if is_closed => {
                constraints.push(Constraint::Closed);
                None
            }
            [] if !values.iter().all(|schema| says_nothing(schema)) || !has_fields && !keys.is_empty() => {
                Some(Entries { key, value: self.node(values)? })
            }
            [] if !is_root && !has_fields => {
                let value = self.graph.push(Node::Any);
                Some(Entries { key: if values.is_empty() { value } else { key }, value })
            }
            [] => None,
        })
    }

    #[inline]
    fn dependencies(&mut self, form: &Form<'s>, constraints: &mut Vec<Constraint>) -> Lowered<()> {
        for name in ["dependentRequired", "dependentSchemas", "dependencies"] {
            for (key, dependency) in form.read(name, Value::as_object)?.into_iter().flatten() {
                let key = intern(key);
                if dependency.is_array() {
                    let needed = names(dependency).ok_or(LowerError::Malformed(name))?;
                    constraints
                        .extend(needed.into_iter().map(|needs| Constraint::Requires { key, needs: intern(needs) }));
                    continue;
                }
                let any = self.graph.push(Node::Any);
                let fields = self.graph.push_parts([Part::new(key, any)]);
                let has_key = self.graph.push(Node::Object(Object { fields, entries: None, length: Count::ANY }));
                let wanted = self.node(vec![dependency])?;
                let refuses = self.minus(has_key, wanted);
                constraints.push(self.other("dependentSchemas", &[Some(dependency)], Some(key), Some(refuses))?);
            }
        }
        Ok(())
    }
}

#[inline]
fn names(list: &Value) -> Option<Vec<&str>> {
    list.as_array()?.iter().map(Value::as_str).collect()
}
