//! The keywords of one schema, and the ways to read and edit them.
//!
//! serde_json inlines a search of its tree at each use of a map. These are never inlined, since schemas are made once
//! and every server links the code that makes them.

use serde_json::{Map, Value};

#[derive(Clone, Default, PartialEq)]
pub(super) struct Keywords(Map<String, Value>);

impl Keywords {
    /// A copy of those of `schema`; none if it is no object.
    #[inline(never)]
    pub fn of(schema: &Value) -> Self {
        Self(schema.as_object().cloned().unwrap_or_default())
    }

    #[inline(never)]
    pub fn typed(kind: &str) -> Self {
        Self::default().with("type", kind.into())
    }

    #[inline(never)]
    pub fn any_of(forms: Vec<Self>) -> Self {
        Self::default().with("anyOf", list(forms))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> serde_json::map::Iter<'_> {
        self.0.iter()
    }

    #[inline(never)]
    pub fn get(&self, keyword: &str) -> Option<&Value> {
        self.0.get(keyword)
    }

    #[inline(never)]
    pub fn get_mut(&mut self, keyword: &str) -> Option<&mut Value> {
        self.0.get_mut(keyword)
    }

    pub fn has(&self, keyword: &str) -> bool {
        self.get(keyword).is_some()
    }

    /// Null if it is absent.
    pub fn at(&self, keyword: &str) -> &Value {
        self.get(keyword).unwrap_or_default()
    }

    /// Empty if it is absent, or no string.
    #[inline(never)]
    pub fn text(&self, keyword: &str) -> &str {
        self.at(keyword).as_str().unwrap_or_default()
    }

    pub fn kind(&self) -> &str {
        self.text("type")
    }

    pub fn is_null(&self) -> bool {
        self.kind() == "null"
    }

    pub fn description(&self) -> &str {
        self.text("description")
    }

    #[inline(never)]
    pub fn set(&mut self, keyword: &str, value: Value) {
        self.0.insert(keyword.to_owned(), value);
    }

    #[inline(never)]
    pub fn set_text(&mut self, keyword: &str, text: &str) {
        self.set(keyword, text.into());
    }

    #[inline(never)]
    pub fn set_copy(&mut self, keyword: &str, value: &Value) {
        self.set(keyword, value.clone());
    }

    #[inline(never)]
    pub fn set_if_absent(&mut self, keyword: &str, value: &Value) {
        if !self.has(keyword) {
            self.set_copy(keyword, value);
        }
    }

    /// Sets a `min…` or `max…` keyword, unless it is already stricter.
    #[inline(never)]
    pub fn tighten(&mut self, bound: &str, value: &Value) {
        let (old, new) = (self.at(bound).as_f64(), value.as_f64());
        if old.is_none() || if bound.starts_with("min") { new > old } else { new < old } {
            self.set_copy(bound, value);
        }
    }

    #[inline(never)]
    pub fn with(mut self, keyword: &str, value: Value) -> Self {
        self.set(keyword, value);
        self
    }

    #[inline(never)]
    pub fn take(&mut self, keyword: &str) -> Option<Value> {
        self.0.remove(keyword)
    }

    /// Adds those of `other` that are absent.
    #[inline(never)]
    pub fn fill_in(&mut self, other: &Self) {
        other.iter().for_each(|(keyword, value)| self.set_if_absent(keyword, value));
    }

    /// Adds all of `other`.
    #[inline(never)]
    pub fn overwrite(&mut self, other: &Self) {
        other.iter().for_each(|(keyword, value)| self.set_copy(keyword, value));
    }

    /// Adds a line to the end of the description.
    #[inline(never)]
    pub fn append(&mut self, line: &str) {
        self.describe(&format!("{}\n{line}", self.description()));
    }

    /// Adds a sentence to the start of the description.
    pub fn prepend(&mut self, sentence: &str) {
        self.describe(&format!("{sentence} {}", self.description()));
    }

    #[inline(never)]
    fn describe(&mut self, text: &str) {
        let text = text.trim();
        if !text.is_empty() {
            self.set_text("description", text);
        }
    }
}

impl From<Map<String, Value>> for Keywords {
    fn from(keywords: Map<String, Value>) -> Self {
        Self(keywords)
    }
}

impl From<Keywords> for Value {
    fn from(keywords: Keywords) -> Self {
        Self::Object(keywords.0)
    }
}

/// `{}`.
pub(super) fn empty() -> Value {
    Keywords::default().into()
}

#[inline(never)]
pub(super) fn list(schemas: Vec<Keywords>) -> Value {
    schemas.into()
}

#[inline(never)]
pub(super) fn names(names: &[&str]) -> Value {
    names.into()
}

/// The elements of an array; none of anything else.
pub(super) fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The members of an object; none of anything else.
#[inline(never)]
pub(super) fn members(value: &Value) -> Vec<(&str, &Value)> {
    value.as_object().map_or(Vec::new(), |members| members.iter().map(|(name, value)| (&**name, value)).collect())
}

/// A string, or the strings in an array.
#[inline(never)]
pub(super) fn strings(value: &Value) -> Vec<&str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str).collect()
}
