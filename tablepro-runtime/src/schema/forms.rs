//! Multiplies out `$ref`, `allOf`, `anyOf`, `oneOf`, `enum` and lists of types into a flat list of plain alternatives.
//!
//! It works on one level: the schemas of properties and items are left as they are.

use schemars::Schema;
use serde_json::Value;

use super::keywords::{Keywords, elements, names, strings};

/// A type is always spelt out where it first appears. Further copies may add this many schemas in all, since types
/// that each hold the next one twice would otherwise double the listing at every level.
const MOST_COPIED: usize = 500;

/// The keywords that speak of a value as a whole, whichever form it takes.
const NOTES: [&str; 4] = ["description", "title", "default", "examples"];

/// One alternative: at most one `type`, at most one value (as `const`), and no combinators.
#[derive(Clone)]
pub(super) struct Form {
    pub keywords: Keywords,
    /// The references that were followed to get here, by their numbers.
    pub within: Vec<usize>,
    /// Whether it only points to a type that is spelt out elsewhere.
    pub abridged: bool,
}

#[derive(Default)]
pub(super) struct Expansion {
    pub notes: Keywords,
    pub forms: Vec<Form>,
}

pub(super) struct Expander<'a> {
    root: &'a Schema,
    keeps_references: bool,
    /// Each reference, and where it was first spelt out. Its index is its number.
    seen: Vec<(String, String)>,
    copied: usize,
}

impl<'a> Expander<'a> {
    pub fn new(root: &'a Schema, keeps_references: bool) -> Self {
        Self { root, keeps_references, seen: Vec::new(), copied: 0 }
    }

    /// The alternatives of the schema at `path`, which lies `within` these references.
    pub fn expand(&mut self, schema: &Value, within: &[usize], path: &str) -> Expansion {
        let (mut own, mut all) = (Keywords::of(schema), Expansion::default());
        for keyword in NOTES {
            own.take(keyword).into_iter().for_each(|note| all.notes.set(keyword, note));
        }
        for keyword in ["$ref", "allOf", "anyOf", "oneOf", "$defs"] {
            own.take(keyword);
        }
        if schema != false {
            split(own, &mut |keywords| all.forms.push(Form { keywords, within: within.to_vec(), abridged: false }));
        }
        if let Some(reference) = schema["$ref"].as_str() {
            all.multiply(&self.follow(reference, within, path));
        }
        for part in elements(&schema["allOf"]) {
            all.multiply(&self.expand(part, within, path));
        }
        for keyword in ["anyOf", "oneOf"] {
            if let Value::Array(branches) = &schema[keyword] {
                all.multiply(&either(branches.iter().map(|branch| self.expand(branch, within, path)).collect()));
            }
        }
        all
    }

    /// The number of a reference that has been followed.
    pub fn number(&self, reference: &str) -> Option<usize> {
        self.seen.iter().position(|(seen, _)| seen == reference)
    }

    fn follow(&mut self, reference: &str, within: &[usize], path: &str) -> Expansion {
        let target = self.root.pointer(reference).unwrap_or(&Value::Bool(true));
        let number = self.number(reference).unwrap_or(self.seen.len());
        if let Some((_, first)) = self.seen.get(number) {
            let recurs = within.contains(&number);
            if recurs || self.copied > MOST_COPIED {
                return Expansion { notes: Keywords::default(), forms: self.abridge(reference, first, recurs, within) };
            }
            self.copied += size(target);
        } else {
            self.seen.push((reference.to_owned(), path.to_owned()));
        }
        self.expand(target, &[within, &[number]].concat(), path)
    }

    /// Keeps the reference or, for readers who cannot follow one, says in words where to look.
    fn abridge(&self, reference: &str, first: &str, recurs: bool, within: &[usize]) -> Vec<Form> {
        let form = |keywords| Form { keywords, within: within.to_vec(), abridged: true };
        if self.keeps_references {
            return vec![form(Keywords::default().with("$ref", reference.into()))];
        }
        let place = if first.is_empty() { "the outermost object".to_owned() } else { format!("`{first}`") };
        let note = format!("{} the same shape as {place}.", if recurs { "Recursive: it has" } else { "It has" });
        let mut kinds = Vec::new();
        self.collect_types(self.root.pointer(reference).unwrap_or_default(), &mut Vec::new(), &mut kinds);
        let plain = |kind| form(Keywords::typed(kind).with("description", note.as_str().into()));
        if kinds.is_empty() { vec![form(Keywords::default())] } else { kinds.into_iter().map(plain).collect() }
    }

    fn collect_types(&self, schema: &'a Value, followed: &mut Vec<&'a str>, kinds: &mut Vec<&'a str>) {
        for kind in strings(&schema["type"]) {
            if !kinds.contains(&kind) {
                kinds.push(kind);
            }
        }
        if let Some(reference) = schema["$ref"].as_str().filter(|reference| !followed.contains(reference)) {
            followed.push(reference);
            self.collect_types(self.root.pointer(reference).unwrap_or_default(), followed, kinds);
        }
        for keyword in ["allOf", "anyOf", "oneOf"] {
            elements(&schema[keyword]).iter().for_each(|branch| self.collect_types(branch, followed, kinds));
        }
    }
}

impl Expansion {
    /// Narrows this to what fits `factor` too.
    #[inline(never)]
    fn multiply(&mut self, factor: &Self) {
        self.notes.fill_in(&factor.notes);
        for left in &std::mem::take(&mut self.forms) {
            self.forms.extend(factor.forms.iter().filter_map(|right| both(left, right)));
        }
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

/// Gives one set of keywords for each listed value, or else for each listed type.
fn split(mut keywords: Keywords, add: &mut dyn FnMut(Keywords)) {
    let of_kind = |keywords: &Keywords, kind: &str| match kind {
        "null" => Keywords::typed(kind),
        _ => keywords.clone().with("type", kind.into()),
    };
    let values = keywords.take("const").map(|value| Value::Array(vec![value])).or_else(|| keywords.take("enum"));
    match (&values, keywords.at("type")) {
        (Some(Value::Array(values)), _) => {
            for value in values {
                let form = of_kind(&keywords, type_of(value));
                add(if value.is_null() { form } else { form.with("const", value.clone()) });
            }
        }
        (_, kinds @ Value::Array(_)) => strings(kinds).into_iter().for_each(|kind| add(of_kind(&keywords, kind))),
        _ => add(keywords),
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
    let has_value = |branch: &Expansion| !branch.forms.iter().all(|form| form.keywords.is_null());
    let is_optional = branches.len() == 2 && branches.iter().filter(|branch| has_value(branch)).count() == 1;
    let mut all = Expansion::default();
    for mut branch in branches {
        if is_optional && has_value(&branch) {
            all.notes = branch.notes;
        } else {
            branch.forms.iter_mut().for_each(|form| form.keywords.fill_in(&branch.notes));
        }
        all.forms.extend(branch.forms);
    }
    all
}

/// What fits both forms, with their fields side by side as serde's `flatten` has them.
fn both(left: &Form, right: &Form) -> Option<Form> {
    if let ("object", Value::String(name)) = (left.keywords.kind(), right.keywords.at("const")) {
        // A flattened unit variant is a key with no value.
        let properties = Keywords::default().with(name, Keywords::typed("null").into());
        let mut keywords = Keywords::default().with("properties", properties.into()).with("required", names(&[name]));
        keywords.append(right.keywords.description());
        return both(left, &Form { keywords, within: right.within.clone(), abridged: right.abridged });
    }
    let mut form = left.clone();
    form.abridged |= right.abridged;
    form.within.extend(&right.within);
    let is_numeric = |kind: &Value| kind == "integer" || kind == "number";
    for (keyword, new) in right.keywords.iter() {
        let keywords = &mut form.keywords;
        match (keyword.as_str(), left.keywords.get(keyword)) {
            (_, Some(old)) if old == new => {}
            (_, None) | ("additionalProperties", Some(Value::Bool(false))) => keywords.set_copy(keyword, new),
            ("type", Some(old)) if is_numeric(old) && is_numeric(new) => keywords.set_text(keyword, "integer"),
            ("type" | "const", _) => return None,
            ("properties", Some(old)) => {
                let mut properties = Keywords::of(old);
                properties.fill_in(&Keywords::of(new));
                keywords.set(keyword, properties.into());
            }
            ("items", Some(old)) => {
                let both = Value::Array(vec![old.clone(), new.clone()]);
                keywords.set(keyword, Keywords::default().with("allOf", both).into());
            }
            ("required", Some(old)) => {
                let (mut required, mut added) = (strings(old), strings(new));
                added.retain(|name| !required.contains(name));
                required.append(&mut added);
                keywords.set(keyword, names(&required));
            }
            (bound, _) if bound.starts_with("min") || bound.starts_with("max") => keywords.tighten(bound, new),
            _ => {}
        }
    }
    Some(form)
}
