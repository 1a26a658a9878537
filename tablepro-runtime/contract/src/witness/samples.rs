//! Invents values of a node: the least one, and those most likely to fall outside another node.

use serde_json::{Map, Value, json};

use crate::rules::Fit;
use crate::rules::view::At;
use crate::values::{Patterns, Reading, admits, formats};
use crate::{Constraint, Count, Literal, Node, NodeId, PartId};

/// A witness that needs a longer string, or more elements, would show a reader nothing.
const LONGEST: u64 = 70_000;
const MOST_ELEMENTS: usize = 1_100;
/// Limits on one search.
const DEEPEST: usize = 40;
const MOST_VALUES: usize = 5_000;
const MOST_VARIANTS: usize = 64;

/// A field, and the one variant that it is to have.
type Pin = Option<(PartId, NodeId)>;

pub(super) struct Sampler<'p> {
    patterns: &'p mut dyn Patterns,
    reading: Reading,
    /// The nodes whose least value is being made, which cannot be part of it.
    within: Vec<NodeId>,
    made: usize,
}

impl<'p> Sampler<'p> {
    #[inline]
    pub fn new(patterns: &'p mut dyn Patterns, reading: Reading) -> Self {
        Self { patterns, reading, within: Vec::new(), made: 0 }
    }

    #[inline]
    pub fn fit(&mut self, at: At<'_>, value: &Value, reading: Reading) -> Fit {
        admits(at, value, reading, self.patterns)
    }

    /// One small value.
    #[inline]
    pub fn least(&mut self, at: At<'_>) -> Option<Value> {
        self.distinct(at, 1).pop()
    }

    /// Up to `count` small values, all different.
    #[inline]
    fn distinct(&mut self, at: At<'_>, count: usize) -> Vec<Value> {
        let mut values = Vec::new();
        if self.within.contains(&at.id) || self.within.len() == DEEPEST || self.made >= MOST_VALUES {
            return values;
        }
        self.within.push(at.id);
        for variant in at.variants().map(|variant| variant.at) {
            if values.len() == count {
                break;
            }
            self.made += count;
            let candidates = match variant.base() {
                Node::Union(_) => self.distinct(variant, count),
                Node::List(_) => (0..count.min(4)).filter_map(|length| self.list(variant, length, None)).collect(),
                Node::Object(_) => self.objects(variant, count),
                _ => self.scalars(variant, None, count),
            };
            for value in candidates {
                if values.len() < count
                    && !values.contains(&value)
                    && self.fit(variant, &value, self.reading) == Fit::Yes
                {
                    values.push(value);
                }
            }
        }
        self.within.pop();
        values
    }

    /// Values to try for one that `at` has and `other` lacks, the most telling first. Some may not be values of `at`.
    #[inline]
    pub fn probes(&mut self, at: At<'_>, other: At<'_>) -> Vec<Value> {
        let mut values = Vec::new();
        for variant in at.variants().take(MOST_VARIANTS).map(|variant| variant.at) {
            values.extend(self.least(variant));
            match variant.base() {
                Node::List(list) => {
                    for length in lengths(list.length, other).into_iter().chain([1, 2]) {
                        values.extend(self.list(variant, length as usize, None));
                    }
                    if let Some(Value::Array(mut elements)) = self.list(variant, 2, None) {
                        elements[1] = elements[0].clone();
                        values.push(elements.into());
                    }
                }
                Node::Object(_) => values.extend(self.object_probes(variant, other)),
                _ => values.extend(self.scalars(variant, Some(other), 3)),
            }
        }
        for constraint in other.variants().take(MOST_VARIANTS).flat_map(|variant| variant.at.constraints()) {
            if let Constraint::Excluded(refused) | Constraint::Other { refuses: Some(refused), .. } = constraint {
                let within = std::mem::take(&mut self.within);
                values.extend(self.distinct(other.to(refused), 8));
                self.within = within;
            }
        }
        values
    }

    #[inline]
    fn scalars(&mut self, at: At<'_>, other: Option<At<'_>>, count: usize) -> Vec<Value> {
        let others = || other.into_iter().flat_map(At::variants).take(MOST_VARIANTS).map(|variant| variant.at.base());
        let step =
            at.constraints().find_map(|own| if let Constraint::MultipleOf(step) = own { Some(step) } else { None });
        match at.base() {
            Node::Any => {
                let kinds =
                    [json!("a"), json!(true), json!(null), json!(0.5), json!([]), json!({}), json!(""), json!(-1)];
                kinds.into_iter().chain((0..count).map(Value::from)).collect()
            }
            Node::Bool => vec![true.into(), false.into()],
            Node::Integer(range) => {
                let step = step.filter(|step| step.fract() == 0.0).map_or(1, |step| step as i128);
                let start = 1.clamp(range.min, range.max.max(range.min));
                let mut anchors = vec![start];
                for node in others() {
                    match node {
                        Node::Integer(other) => anchors.extend([other.max, other.min]),
                        Node::Number(other) => anchors.extend([other.max as i128, other.min as i128]),
                        Node::Literal(Literal::Integer(other)) => anchors.push(*other),
                        _ => {}
                    }
                }
                anchors.extend([range.max, range.min]);
                let offsets = (0..=count as i128).flat_map(|offset| [offset, -offset]).skip(1);
                let near = |anchor: i128| {
                    offsets.clone().filter_map(move |offset| (anchor / step).checked_add(offset)?.checked_mul(step))
                };
                anchors
                    .into_iter()
                    .flat_map(near)
                    .filter_map(serde_json::Number::from_i128)
                    .map(Value::Number)
                    .collect()
            }
            Node::Number(range) => {
                let mut anchors = vec![1.0, range.min, range.max, range.min.midpoint(range.max)];
                for node in others() {
                    match node {
                        Node::Number(other) => anchors.extend([
                            other.min,
                            other.max,
                            other.min.midpoint(range.min),
                            other.max.midpoint(range.max),
                        ]),
                        Node::Integer(other) => anchors.extend([other.min as f64, other.max as f64]),
                        _ => {}
                    }
                }
                let unit = step.unwrap_or(0.5);
                let offsets = (0..=count + 1).flat_map(|offset| [offset as f64, -(offset as f64)]).skip(1);
                let round = anchors
                    .iter()
                    .flat_map(|anchor| offsets.clone().map(move |offset| ((anchor / unit).round() + offset) * unit));
                let exact = anchors.iter().flat_map(|anchor| [(anchor * 1e6).round() / 1e6, *anchor]);
                round
                    .chain(exact)
                    .filter(|value| value.abs() < 1e30)
                    .map(|value| Literal::number(value).to_json())
                    .collect()
            }
            Node::Text(text) => {
                let example = text.format.and_then(formats::find).map(|format| format.example.to_owned());
                let pad = |word: String| format!("{word:a<0$}", text.length.min.min(u16::MAX.into()) as usize);
                let words =
                    ["a".to_owned(), "b".to_owned()].into_iter().chain((0..count).map(|index| format!("a{index}")));
                let mut strings: Vec<_> = example.into_iter().chain(words.map(pad)).collect();
                strings.extend(
                    other
                        .into_iter()
                        .flat_map(|other| lengths(text.length, other))
                        .map(|length| "a".repeat(length as usize)),
                );
                strings.extend(["", "A", "0", "a b"].map(str::to_owned));
                if text.pattern.is_some() || other.is_some() {
                    strings.extend(self.patterns.example(at, other));
                }
                strings.into_iter().map(Value::from).collect()
            }
            _ => at.value().map(Literal::to_json).into_iter().collect(),
        }
    }

    /// A list of at least `length` elements, with a given one in its place.
    #[inline]
    pub fn list(&mut self, at: At<'_>, length: usize, given: Option<(usize, Value)>) -> Option<Value> {
        let Node::List(list) = at.base() else { return None };
        let length = Some(length.max(list.length.min as usize)).filter(|length| *length <= MOST_ELEMENTS)?;
        let mut elements = Vec::new();
        for position in at.graph.slice(list.positions).iter().take(length) {
            elements.push(self.least(at.to(position.node))?);
        }
        let missing = length - elements.len();
        let mut rest = if missing == 0 {
            Vec::new()
        } else {
            self.distinct(at.to(list.rest), if list.unique { missing + 1 } else { 1 })
        };
        if let Some((_, value)) = given.as_ref().filter(|_| list.unique || rest.is_empty()) {
            rest.retain(|other| other != value);
            rest.push(value.clone());
        }
        self.made += missing * rest.first().map_or(0, |value| value.to_string().len()) / 64;
        if self.made >= MOST_VALUES {
            return None;
        }
        elements.extend(rest.into_iter().cycle().take(missing));
        if let Some((position, value)) = given {
            *elements.get_mut(position)? = value;
        }
        (elements.len() == length).then_some(elements.into())
    }

    /// An object with only the fields that it needs.
    #[inline]
    pub fn object(&mut self, at: At<'_>, pin: Pin) -> Option<Value> {
        self.object_with(at, pin, Vec::new())
    }

    /// An object with these members, and the others that it then needs.
    #[inline]
    pub fn object_with(&mut self, at: At<'_>, pin: Pin, given: Vec<(String, Value)>) -> Option<Value> {
        let Node::Object(object) = at.base() else { return None };
        let mut members = Map::from_iter(given);
        let fields = at.graph.slice(object.fields);
        for (id, field) in
            object.fields.ids().zip(fields).filter(|(_, field)| field.required && field.alias_of.is_none())
        {
            let is_spelling = |other: &&crate::Part| other.alias_of.unwrap_or(other.name) == field.name;
            if !members.contains_key(field.name)
                && !fields.iter().filter(is_spelling).any(|other| members.contains_key(other.name))
            {
                let node = pin.filter(|(pinned, _)| *pinned == id).map_or(field.node, |(_, node)| node);
                members.insert(field.name.to_owned(), self.least(at.to(node))?);
            }
        }
        for constraint in at.constraints() {
            if let Constraint::Requires { key, needs } = constraint
                && members.contains_key(key)
                && !members.contains_key(needs)
            {
                let node = at.graph.find(object.fields, needs).map(|id| at.graph.parts[id].node);
                members.insert(needs.to_owned(), node.map_or(Some(true.into()), |node| self.least(at.to(node)))?);
            }
        }
        self.fill(at, &mut members, object.length.min as usize);
        Some(members.into())
    }

    /// Adds fields and then entries until there are `size` members, if it can.
    #[inline]
    fn fill(&mut self, at: At<'_>, members: &mut Map<String, Value>, size: usize) {
        let Node::Object(object) = at.base() else { return };
        for field in at.graph.slice(object.fields).iter().filter(|field| field.alias_of.is_none()) {
            if members.len() < size && !members.contains_key(field.name) {
                members.extend(self.least(at.to(field.node)).map(|value| (field.name.to_owned(), value)));
            }
        }
        if let Some(entries) = object.entries.filter(|_| members.len() < size && size <= MOST_ELEMENTS)
            && let Some(value) = self.least(at.to(entries.value))
        {
            for key in self.keys(at, size) {
                if members.len() < size {
                    members.entry(key).or_insert_with(|| value.clone());
                }
            }
        }
    }

    /// Up to `count` keys that a map may have beside its fields.
    #[inline]
    pub fn keys(&mut self, at: At<'_>, count: usize) -> Vec<String> {
        let Node::Object(crate::Object { fields, entries: Some(entries), .. }) = at.base() else { return Vec::new() };
        let keys = self.distinct(at.to(entries.key), count + fields.len().min(4)).into_iter().map(as_key);
        keys.filter(|key| at.graph.find(*fields, key).is_none()).take(count).collect()
    }

    #[inline]
    fn objects(&mut self, at: At<'_>, count: usize) -> Vec<Value> {
        let mut objects = Vec::from_iter(self.object(at, None));
        // Where the least object is not enough, one field at a time is varied.
        if count > 1 || at.constraints().any(|constraint| matches!(constraint, Constraint::Other { .. })) {
            objects.extend(self.variations(at, count));
        }
        objects
    }

    #[inline]
    fn variations(&mut self, at: At<'_>, count: usize) -> Vec<Value> {
        let Node::Object(object) = at.base() else { return Vec::new() };
        let mut objects = Vec::new();
        for field in at.graph.slice(object.fields).iter().take(MOST_VARIANTS) {
            for value in self.distinct(at.to(field.node), count) {
                objects.extend(self.object_with(at, None, vec![(field.name.to_owned(), value)]));
            }
        }
        objects
    }

    #[inline]
    fn object_probes(&mut self, at: At<'_>, other: At<'_>) -> Vec<Value> {
        let Node::Object(object) = at.base() else { return Vec::new() };
        let mut objects = self.variations(at, 4);
        let sizes = lengths(object.length, other).into_iter().map(|size| size as usize);
        for size in sizes.chain([object.fields.len(), object.fields.len() + 1, object.fields.len() + 3]) {
            if let Some(Value::Object(mut members)) = self.object(at, None) {
                self.fill(at, &mut members, size);
                objects.push(members.into());
            }
        }
        objects
    }
}

/// The lengths at the ends of `own`, and just outside those of `other`.
#[inline]
fn lengths(own: Count, other: At<'_>) -> Vec<u64> {
    let mut lengths = Vec::new();
    for variant in other.variants().take(MOST_VARIANTS) {
        let (length, positions) = match variant.at.base() {
            Node::Text(text) => (text.length, 0),
            Node::List(list) => (list.length, list.positions.len()),
            Node::Object(object) => (object.length, 0),
            _ => continue,
        };
        lengths.extend([length.min.wrapping_sub(1), length.max.saturating_add(1), positions as u64 + 1]);
    }
    lengths.extend([own.min, own.max]);
    lengths.retain(|length| *length <= LONGEST && (own.min..=own.max).contains(length));
    lengths
}

#[inline]
pub(super) fn as_key(value: Value) -> String {
    if let Value::String(key) = value { key } else { value.to_string() }
}
