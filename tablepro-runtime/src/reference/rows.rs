//! Lays an item's arguments, result and error codes out as rows: one for each field, and one for each case worth a word.

use serde_json::Value;
use tablepro_contract::{Direction, Literal, Node, PartId};

use super::prose::code;
use super::{linked, short, slug};
use crate::order::sorted_by_key;
use crate::registry::Entry;
use crate::{Notice, schema};

#[derive(Default)]
pub(super) struct Row {
    /// How many fields and cases it lies within.
    pub depth: usize,
    /// A field's path, such as `books[].year`, or what marks a case, such as `op = "add"`.
    pub label: String,
    pub is_case: bool,
    /// Its type, such as `array of string`.
    pub kind: String,
    /// `required`, limits, the default and `since`.
    pub facts: Vec<String>,
    pub description: String,
    pub notice: Option<String>,
    /// Set if a notice links here.
    pub anchor: Option<String>,
    /// Its name on the wire, and the path of what holds it.
    place: (String, String),
    announced: Option<Notice>,
}

struct Builder<'a> {
    entry: &'a Entry,
    direction: Direction,
    rows: Vec<Row>,
}

pub(super) fn of_schema(entry: &Entry, direction: Direction) -> Vec<Row> {
    let mut builder = Builder { entry, direction, rows: Vec::new() };
    builder.inside(&schema::outline(entry, direction).unwrap_or_default(), "", 0);
    builder.rows
}

pub(super) fn of_errors(entry: &Entry) -> Vec<Row> {
    let (item, builder) = (entry.item(), Builder { entry, direction: Direction::Output, rows: Vec::new() });
    let row = |id: PartId| {
        let part = &item.graph.parts[id];
        let mut row =
            Row { label: part.name.to_owned(), place: (part.name.to_owned(), String::new()), ..Row::default() };
        if let Node::Literal(Literal::Integer(code)) = item.graph.nodes[part.node] {
            row.facts.push(format!("JSON-RPC error {code}"));
        }
        builder.add_life(&mut row, id);
        row
    };
    item.head.errors.ids().map(row).collect()
}

/// Gives each deprecated row its notice, linked to the row that replaces it.
pub(super) fn link_replacements(rows: &mut [Row], prefix: &str) {
    for index in 0..rows.len() {
        let Some(notice) = rows[index].announced.take() else { continue };
        let place = notice.replacement.clone().map(|name| (name, rows[index].place.1.clone()));
        let target = rows.iter_mut().find(|row| Some(&row.place) == place.as_ref());
        let anchor =
            target.map(|row| row.anchor.insert(slug(&format!("{prefix} {} {}", row.place.1, row.place.0))).as_str());
        rows[index].notice = Some(linked(&notice, anchor));
    }
}

impl Builder<'_> {
    /// Adds the rows for what lies within the value at `path`.
    fn inside(&mut self, schema: &Value, path: &str, depth: usize) {
        let values: Vec<_> = forms(schema).iter().filter(|form| form.get("const").is_some()).collect();
        let cases: Vec<_> =
            values.iter().map(|form| self.case(form, form["const"].to_string(), &form["const"], path, depth)).collect();
        if cases.iter().any(|case| !case.description.is_empty() || !case.facts.is_empty() || case.announced.is_some()) {
            self.rows.extend(cases);
        }
        for array in forms(schema).iter().filter(|form| form["type"] == "array") {
            for (index, position) in array["prefixItems"].as_array().into_iter().flatten().enumerate() {
                self.inside(position, &format!("{path}[{index}]"), depth);
            }
            self.inside(&array["items"], &format!("{path}[]"), depth);
        }
        let objects: Vec<_> = forms(schema).iter().filter(|form| form["type"] == "object").collect();
        let Some(first) = objects.first() else { return };
        let is_common = |name: &str| {
            let own = |object: &Value| (without_parts(&object["properties"][name]), is_required(object, name));
            objects.len() == 1 || objects.iter().all(|object| own(object) == own(first))
        };
        self.fields(first, path, depth, &is_common);
        for object in &objects {
            if objects.len() > 1 {
                self.variant(object, path, depth, &|name| !is_common(name));
            }
            self.inside(&object["additionalProperties"], &join(path, "*"), depth);
        }
    }

    fn variant(&mut self, object: &Value, path: &str, depth: usize, is_own: &dyn Fn(&str) -> bool) {
        let own: Vec<_> = names(object).into_iter().filter(|name| is_own(name)).collect();
        let tag = |name: &str| match forms(&object["properties"][name]) {
            [only] => only.get("const"),
            _ => None,
        };
        let tags: Vec<_> =
            own.iter().filter_map(|name| Some(format!("{} = {}", join(path, name), tag(name)?))).collect();
        let label = if tags.is_empty() { format!("{{{}}}", own.join(", ")) } else { tags.join(", ") };
        let name = own.iter().find_map(|name| tag(name)).cloned().unwrap_or(own.first().copied().into());
        self.rows.push(self.case(object, label, &name, path, depth));
        self.fields(object, path, depth + 1, &|name| is_own(name) && tag(name).is_none());
    }

    fn case(&self, form: &Value, label: String, name: &Value, parent: &str, depth: usize) -> Row {
        let place = (name.as_str().unwrap_or_default().to_owned(), parent.to_owned());
        let mut row =
            Row { depth, label, is_case: true, description: text(form, "description"), place, ..Row::default() };
        parts(form).for_each(|part| self.add_life(&mut row, part));
        row
    }

    fn fields(&mut self, object: &Value, parent: &str, depth: usize, wanted: &dyn Fn(&str) -> bool) {
        for name in names(object).into_iter().filter(|name| wanted(name)) {
            let (schema, path) = (&object["properties"][name], join(parent, name));
            let place = (name.to_owned(), parent.to_owned());
            let mut row = Row { depth, label: path.clone(), kind: kind(schema), place, ..Row::default() };
            row.facts.extend(match (self.direction, is_required(object, name)) {
                (Direction::Input, true) => Some("required".to_owned()),
                (Direction::Output, false) => Some("may be absent".to_owned()),
                _ => None,
            });
            row.facts.extend(schema.get("default").map(|default| format!("default {}", code(&default.to_string()))));
            row.facts.extend(forms(schema).iter().flat_map(limits));
            row.description = description(schema);
            parts(schema).for_each(|part| self.add_life(&mut row, part));
            self.rows.push(row);
            self.inside(schema, &path, depth + 1);
        }
    }

    fn add_life(&self, row: &mut Row, part: PartId) {
        let item = self.entry.checked_item();
        let since = item.graph.parts[part].life.since.filter(|since| Some(*since) > item.head.life.since);
        row.facts.extend(since.map(|since| format!("since {}", short(since))));
        row.announced = row.announced.take().or_else(|| self.entry.part_notice(part).cloned());
    }
}

fn forms(schema: &Value) -> &[Value] {
    schema["anyOf"].as_array().map_or(&[], Vec::as_slice)
}

fn parts(schema: &Value) -> impl Iterator<Item = PartId> {
    schema[schema::PARTS].as_array().into_iter().flatten().filter_map(|id| id.as_u64()?.try_into().ok())
}

/// An object's fields in the order of their declaration, which is that of their parts.
fn names(object: &Value) -> Vec<&str> {
    let fields = object["properties"].as_object().into_iter().flatten();
    let fields = sorted_by_key(fields, |(name, schema)| (parts(schema).next(), *name));
    fields.into_iter().map(|(name, _)| name.as_str()).collect()
}

fn without_parts(schema: &Value) -> Value {
    fn strip(schema: &mut Value) {
        match schema {
            Value::Object(keywords) => {
                keywords.remove(schema::PARTS);
                keywords.values_mut().for_each(strip);
            }
            Value::Array(schemas) => schemas.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let mut schema = schema.clone();
    strip(&mut schema);
    schema
}

fn is_required(object: &Value, name: &str) -> bool {
    object["required"].as_array().is_some_and(|required| required.iter().any(|required| required == name))
}

fn join(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

fn text(schema: &Value, keyword: &str) -> String {
    schema[keyword].as_str().unwrap_or_default().to_owned()
}

/// A field's own words, then those of its forms that have no row of their own.
fn description(schema: &Value) -> String {
    let has_cases = |schema| forms(schema).iter().filter(|form| form["type"] == "object").count() > 1;
    let rowless = |schema| {
        let forms = forms(schema).iter();
        forms.filter(move |form| form.get("const").is_none() && !(form["type"] == "object" && has_cases(schema)))
    };
    let items = forms(schema).iter().flat_map(|form| rowless(&form["items"]));
    let texts = [schema].into_iter().chain(rowless(schema)).chain(items);
    let mut texts: Vec<_> = texts.flat_map(|schema| [text(schema, "title"), text(schema, "description")]).collect();
    texts.retain(|text| !text.is_empty());
    texts.dedup();
    texts.join("\n\n")
}

fn kind(schema: &Value) -> String {
    let within = |schema| match kind(schema) {
        kind if kind.contains(" | ") => format!("({kind})"),
        kind => kind,
    };
    let of_form = |form| match (Value::get(form, "const"), form["type"].as_str(), form["prefixItems"].as_array()) {
        (Some(value), ..) => value.to_string(),
        (_, _, Some(positions)) => format!("[{}]", positions.iter().map(kind).collect::<Vec<_>>().join(", ")),
        (_, Some("array"), _) => format!("array of {}", within(&form["items"])),
        (_, Some("object"), _) if form["additionalProperties"].is_object() => {
            format!("map of {}", within(&form["additionalProperties"]))
        }
        (_, kind, _) => kind.unwrap_or("any").to_owned(),
    };
    let mut kinds: Vec<_> = forms(schema).iter().map(of_form).collect();
    kinds.dedup();
    kinds.join(" | ")
}

fn limits(form: &Value) -> Vec<String> {
    let ranges = [
        ("minimum", "maximum", ""),
        ("minLength", "maxLength", " characters"),
        ("minItems", "maxItems", " items"),
        ("minProperties", "maxProperties", " keys"),
    ];
    // The ends of `u16`, `u32` and `i32` are no choice of the author's.
    let upper = |keyword| form.get(keyword).filter(|max| **max != u16::MAX && **max != u32::MAX && **max != i32::MAX);
    let range = |(min, max, unit)| match (form.get::<&str>(min).filter(|min| **min != i32::MIN), upper(max)) {
        _ if form.get("prefixItems").is_some() => None,
        (Some(min), Some(max)) if min == max => Some(format!("exactly {min}{unit}")),
        (Some(min), Some(max)) => Some(format!("{min} to {max}{unit}")),
        (Some(min), None) if *min == 1 && !str::is_empty(unit) => Some("not empty".to_owned()),
        (Some(min), None) => Some(format!("at least {min}{unit}")),
        (None, max) => max.map(|max| format!("at most {max}{unit}")),
    };
    let others = [
        form["format"].as_str().map(str::to_owned),
        form["pattern"].as_str().map(|pattern| format!("matches {}", code(pattern))),
        (form["uniqueItems"] == true).then(|| "no repeats".to_owned()),
    ];
    ranges.into_iter().map(range).chain(others).flatten().collect()
}
