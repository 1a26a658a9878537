//! Multiplies out `$ref`, `allOf`, `anyOf`, `oneOf`, `enum` and lists of types into a flat list of plain alternatives.
//!
//! It works on one level: the schemas of properties and items are left as they are.

use std::collections::HashMap;

use schemars::Schema;
use serde_json::{Value, json};

use super::Keywords;
use super::keywords::{append, description, object, strings};

/// A type is always spelt out where it first appears. Further copies may add this many schemas in all, since types
/// that each hold the next one twice would otherwise double the listing at every level.
const MOST_COPIED: usize = 500;

/// The keywords that speak of a value as a whole, whichever form it takes.
const NOTES: [&str; 4] = ["description", "title", "default", "examples"];

/// One alternative: at most one `type`, at most one value (as `const`), and no combinators.
#[derive(Clone, Default)]
pub(super) struct Form {
    pub keywords: Keywords,
    /// The references that were followed to get here.
    pub within: Vec<String>,
    /// Whether it only points to a type that is spelt out elsewhere.
    pub abridged: bool,
}

pub(super) struct Expansion {
    pub notes: Keywords,
    pub forms: Vec<Form>,
}

pub(super) struct Expander<'a> {
    root: &'a Schema,
    keeps_references: bool,
    /// Where each reference was first spelt out.
    first_seen: HashMap<String, String>,
    copied: usize,
}

impl<'a> Expander<'a> {
    pub fn new(root: &'a Schema, keeps_references: bool) -> Self {
        Self { root, keeps_references, first_seen: HashMap::new(), copied: 0 }
    }

    /// The alternatives of the schema at `path`, which lies `within` these references.
    pub fn expand(&mut self, schema: &Value, within: &[String], path: &str) -> Expansion {
        let mut own = schema.as_object().cloned().unwrap_or_default();
        let mut notes: Keywords = NOTES.iter().filter_map(|note| own.remove_entry(*note)).collect();
        let [reference, all_of, any_of, one_of, _] =
            ["$ref", "allOf", "anyOf", "oneOf", "$defs"].map(|key| own.remove(key));
        let own = if schema == false { Vec::new() } else { split(own) };
        let mut forms =
            own.into_iter().map(|keywords| Form { keywords, within: within.to_vec(), abridged: false }).collect();

        let mut factors = Vec::new();
        factors.extend(reference.as_ref().and_then(Value::as_str).map(|target| self.follow(target, within, path)));
        factors.extend(all_of.iter().filter_map(Value::as_array).flatten().map(|part| self.expand(part, within, path)));
        for branches in [any_of, one_of].iter().flatten().filter_map(Value::as_array) {
            factors.push(either(branches.iter().map(|branch| self.expand(branch, within, path)).collect()));
        }
        for factor in factors {
            fill_in(&mut notes, &factor.notes);
            forms = product(forms, &factor.forms);
        }
        Expansion { notes, forms }
    }

    fn follow(&mut self, reference: &str, within: &[String], path: &str) -> Expansion {
        let target = self.root.pointer(reference).unwrap_or(&Value::Bool(true));
        if let Some(first) = self.first_seen.get(reference) {
            let recurs = within.iter().any(|outer| outer == reference);
            if recurs || self.copied > MOST_COPIED {
                return Expansion { notes: Keywords::new(), forms: self.abridge(reference, first, recurs, within) };
            }
            self.copied += size(target);
        } else {
            self.first_seen.insert(reference.to_owned(), path.to_owned());
        }
        self.expand(target, &[within, &[reference.to_owned()]].concat(), path)
    }

    /// Keeps the reference or, for readers who cannot follow one, says in words where to look.
    fn abridge(&self, reference: &str, first: &str, recurs: bool, within: &[String]) -> Vec<Form> {
        let form = |keywords| Form { keywords, within: within.to_vec(), abridged: true };
        if self.keeps_references {
            return vec![form(Keywords::from_iter([("$ref".into(), reference.into())]))];
        }
        let place = if first.is_empty() { "the outermost object".to_owned() } else { format!("`{first}`") };
        let note = format!("{} the same shape as {place}.", if recurs { "Recursive: it has" } else { "It has" });
        let mut kinds = Vec::new();
        self.collect_types(&json!({ "$ref": reference }), &mut Vec::new(), &mut kinds);
        let plain = |kind: String| {
            let mut keywords = Keywords::from_iter([("type".into(), kind.into())]);
            append(&mut keywords, &note);
            form(keywords)
        };
        if kinds.is_empty() { vec![form(Keywords::new())] } else { kinds.into_iter().map(plain).collect() }
    }

    fn collect_types(&self, schema: &Value, followed: &mut Vec<String>, kinds: &mut Vec<String>) {
        for kind in strings(&schema["type"]) {
            if !kinds.iter().any(|known| known == kind) {
                kinds.push(kind.to_owned());
            }
        }
        if let Some(reference) =
            schema["$ref"].as_str().filter(|reference| !followed.iter().any(|seen| seen == reference))
        {
            followed.push(reference.to_owned());
            self.collect_types(self.root.pointer(reference).unwrap_or_default(), followed, kinds);
        }
        for branch in ["allOf", "anyOf", "oneOf"].iter().filter_map(|key| schema[key].as_array()).flatten() {
            self.collect_types(branch, followed, kinds);
        }
    }
}

impl Form {
    pub fn is_null(&self) -> bool {
        self.keywords.get("type").is_some_and(|kind| kind == "null")
    }
}

/// How many objects a schema is made of.
fn size(schema: &Value) -> usize {
    match schema {
        Value::Object(keywords) => 1 + keywords.values().map(size).sum::<usize>(),
        Value::Array(schemas) => schemas.iter().map(size).sum(),
        _ => 0,
    }
}

/// One set of keywords for each listed value, or else for each listed type.
fn split(mut keywords: Keywords) -> Vec<Keywords> {
    let values = keywords.remove("const").map(|value| json!([value])).or_else(|| keywords.remove("enum"));
    let with = |added: &[(&str, Value)]| {
        let mut keywords = keywords.clone();
        keywords.extend(added.iter().map(|(keyword, value)| ((*keyword).to_owned(), value.clone())));
        keywords
    };
    let null = || Keywords::from_iter([("type".into(), "null".into())]);
    match (values, keywords.get("type")) {
        (Some(Value::Array(values)), _) => {
            let form = |value: Value| match type_of(&value) {
                "null" => null(),
                kind => with(&[("type", kind.into()), ("const", value)]),
            };
            values.into_iter().map(form).collect()
        }
        (_, Some(Value::Array(kinds))) => {
            kinds.iter().map(|kind| if kind == "null" { null() } else { with(&[("type", kind.clone())]) }).collect()
        }
        _ => vec![keywords],
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// The forms of all branches. Each keeps its own notes, except that an optional value's notes are those of the value.
fn either(branches: Vec<Expansion>) -> Expansion {
    let has_value = |branch: &Expansion| !branch.forms.iter().all(Form::is_null);
    let is_optional = branches.len() == 2 && branches.iter().filter(|branch| has_value(branch)).count() == 1;
    let mut all = Expansion { notes: Keywords::new(), forms: Vec::new() };
    for mut branch in branches {
        if is_optional && has_value(&branch) {
            all.notes = branch.notes;
        } else {
            branch.forms.iter_mut().for_each(|form| fill_in(&mut form.keywords, &branch.notes));
        }
        all.forms.extend(branch.forms);
    }
    all
}

fn fill_in(keywords: &mut Keywords, from: &Keywords) {
    for (keyword, value) in from {
        keywords.entry(keyword).or_insert_with(|| value.clone());
    }
}

fn product(left: Vec<Form>, right: &[Form]) -> Vec<Form> {
    left.iter().flat_map(|left| right.iter().filter_map(|right| both(left, right))).collect()
}

/// What fits both forms, with their fields side by side as serde's `flatten` has them.
fn both(left: &Form, right: &Form) -> Option<Form> {
    if let (Some("object"), Some(Value::String(name))) =
        (left.keywords.get("type").and_then(Value::as_str), right.keywords.get("const"))
    {
        // A flattened unit variant is a key with no value.
        let mut keywords = object(json!({ "properties": { name: { "type": "null" } }, "required": [name] }));
        append(&mut keywords, description(&right.keywords));
        return both(left, &Form { keywords, ..right.clone() });
    }
    let mut form = left.clone();
    form.abridged |= right.abridged;
    form.within.extend(right.within.iter().filter(|reference| !left.within.contains(reference)).cloned());
    for (keyword, new) in &right.keywords {
        let old = form.keywords.entry(keyword).or_insert_with(|| new.clone());
        match (keyword.as_str(), old, new) {
            (_, old, new) if old == new => {}
            ("type", old, new) if [&*old, new].iter().all(|kind| *kind == "integer" || *kind == "number") => {
                *old = "integer".into();
            }
            ("type" | "const", ..) => return None,
            ("properties", Value::Object(old), Value::Object(new)) => fill_in(old, new),
            ("required", Value::Array(old), Value::Array(new)) => {
                let added: Vec<_> = new.iter().filter(|name| !old.contains(name)).cloned().collect();
                old.extend(added);
            }
            ("additionalProperties", old @ Value::Bool(false), new) => *old = new.clone(),
            (bound, old, new) if bound.starts_with("min") && new.as_f64() > old.as_f64() => *old = new.clone(),
            (bound, old, new) if bound.starts_with("max") && new.as_f64() < old.as_f64() => *old = new.clone(),
            _ => {}
        }
    }
    Some(form)
}
