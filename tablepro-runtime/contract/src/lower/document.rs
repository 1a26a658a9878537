//! One schema document: where its references lead, how much work it may cost, and when two pieces of it are alike.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::error::{DEEPEST, LowerError, Lowered};
use super::keywords::constrains;
use crate::Literal;

/// The work that any schema may cost, and what each JSON value in it adds.
const BASE_BUDGET: usize = 100_000;
const BUDGET_PER_VALUE: usize = 100;

pub(super) struct Document<'s> {
    pub root: &'s Value,
    /// The schemas that have an `$id` or an `$anchor`, by the reference that names them.
    named: HashMap<String, &'s Value>,
    budget: usize,
}

impl<'s> Document<'s> {
    #[inline]
    pub fn new(root: &'s Value) -> Self {
        let (mut named, mut budget, mut rest) = (HashMap::new(), BASE_BUDGET, vec![root]);
        while let Some(value) = rest.pop() {
            budget += BUDGET_PER_VALUE;
            match value {
                Value::Array(items) => rest.extend(items),
                Value::Object(members) => {
                    for (keyword, member) in members {
                        match (keyword.as_str(), member) {
                            ("$id", Value::String(id)) => _ = named.insert(id.trim_end_matches('#').to_owned(), value),
                            ("$anchor", Value::String(anchor)) => _ = named.insert(format!("#{anchor}"), value),
                            _ => rest.push(member),
                        }
                    }
                }
                _ => {}
            }
        }
        Self { root, named, budget }
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Lowered<()> {
        self.budget = self.budget.checked_sub(work).ok_or(LowerError::TooLarge)?;
        Ok(())
    }

    #[inline]
    pub fn resolve(&self, reference: &Value) -> Lowered<&'s Value> {
        let reference = reference.as_str().ok_or(LowerError::Malformed("$ref"))?;
        if let Some(schema) = self.named.get(reference) {
            return Ok(schema);
        }
        let (base, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let document = match base {
            "" => self.root,
            _ => self.named.get(base).ok_or_else(|| LowerError::Remote(reference.to_owned()))?,
        };
        document
            .pointer(&percent_encoding::percent_decode_str(fragment).decode_utf8_lossy())
            .ok_or_else(|| LowerError::Dangling(reference.to_owned()))
    }

    /// The schema that a bare reference stands for, so that every use of a type shares its node.
    #[inline]
    pub fn follow(&self, mut schema: &'s Value) -> Lowered<&'s Value> {
        let mut passed = Vec::new();
        while let Value::Object(keywords) = schema
            && let Some(reference) = keywords.get("$ref")
            && keywords.keys().all(|keyword| keyword == "$ref" || !constrains(keyword))
        {
            if passed.contains(&address(schema)) {
                return Err(LowerError::Circular);
            } else if passed.len() == DEEPEST {
                return Err(LowerError::TooDeep);
            }
            passed.push(address(schema));
            schema = self.resolve(reference)?;
        }
        Ok(schema)
    }

    /// The `default` of a schema, wherever among its wrappers a library put it.
    #[inline]
    pub fn default_of(&mut self, schema: &'s Value) -> Lowered<Option<&'s Value>> {
        let (mut wrappers, mut next) = (vec![schema], 0);
        while let Some(wrapper) = wrappers.get(next).filter(|_| next < DEEPEST).copied() {
            if let Some(default) = wrapper.get("default") {
                return Ok(Some(default));
            }
            wrappers.extend(wrapper.get("$ref").map(|reference| self.resolve(reference)).transpose()?);
            for keyword in ["allOf", "anyOf", "oneOf"] {
                wrappers.extend(wrapper[keyword].as_array().into_iter().flatten().take(DEEPEST));
            }
            next += 1;
        }
        self.spend(next)?;
        Ok(None)
    }

    /// A hash of some schemas that ignores prose, the order of keys, and whether a piece is inline or referred to.
    pub fn digest(&mut self, label: impl Hash, schemas: &[Option<&'s Value>]) -> Lowered<u64> {
        let (mut hasher, mut seen, mut rest) = (DefaultHasher::new(), HashMap::new(), schemas.to_vec());
        label.hash(&mut hasher);
        while let Some(schema) = rest.pop() {
            self.spend(1)?;
            let schema = schema.map(|schema| self.follow(schema)).transpose()?;
            let Some(schema @ Value::Object(keywords)) = schema else {
                schema.map(canonical).hash(&mut hasher);
                continue;
            };
            let ordinal = seen.len();
            if *seen.entry(address(schema)).or_insert(ordinal) != ordinal {
                seen[&address(schema)].hash(&mut hasher);
                continue;
            }
            let keywords = sorted(keywords.iter().filter(|(keyword, _)| constrains(keyword) || *keyword == "default"));
            keywords.len().hash(&mut hasher);
            for (keyword, value) in keywords {
                keyword.hash(&mut hasher);
                match (keyword.as_str(), value) {
                    ("$ref", _) => rest.push(Some(self.resolve(value)?)),
                    ("enum" | "required" | "type", Value::Array(items)) => {
                        sorted(items.iter().map(|item| (canonical(item), ()))).hash(&mut hasher);
                    }
                    ("const" | "default" | "dependentRequired", _) => canonical(value).hash(&mut hasher),
                    (
                        "properties" | "patternProperties" | "dependentSchemas" | "dependencies",
                        Value::Object(members),
                    ) => {
                        for (name, member) in sorted(members.iter()) {
                            name.hash(&mut hasher);
                            rest.push(Some(member));
                        }
                    }
                    (_, Value::Array(items)) => {
                        items.len().hash(&mut hasher);
                        rest.extend(items.iter().map(Some));
                    }
                    _ => rest.push(Some(value)),
                }
            }
        }
        Ok(hasher.finish())
    }
}

#[inline]
fn canonical(value: &Value) -> String {
    Literal::from_json(value).to_json().to_string()
}

fn sorted<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, V)> {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by(|(left, _), (right, _)| left.cmp(right));
    pairs
}

/// What identifies a schema within its document.
#[inline]
pub(super) fn address(value: &Value) -> usize {
    std::ptr::from_ref(value).addr()
}
