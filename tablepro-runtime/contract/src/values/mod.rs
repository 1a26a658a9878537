//! Decides whether a JSON value is one of a node's. It answers [`Fit::Unknown`] rather than guess, so that a witness
//! which it passes is real.

pub(crate) mod formats;
mod patterns;

use std::collections::HashSet;

use serde_json::{Map, Value};

pub(crate) use self::patterns::{Matcher, Patterns};
use crate::rules::view::At;
use crate::rules::{Fit, is_multiple};
use crate::{Constraint, Count, Integer, List, Literal, Node, Object, Text};

/// How many nodes one judgement may visit, and how deep it may go.
const MOST_VISITS: usize = 50_000;
const DEEPEST: usize = 400;

/// What an object does with a key that it does not declare.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    /// What its schema says.
    Schema,
    /// Never has one, as in a value that means something.
    Declared,
    /// Refuses it, as a server built on Rust types does; there null also stands for an absent field.
    Arguments,
    /// Ignores it, as a client must.
    Result,
}

struct Judge<'p> {
    patterns: &'p mut dyn Patterns,
    visits: usize,
    depth: usize,
}

impl From<bool> for Fit {
    #[inline]
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

impl Fit {
    #[inline]
    fn negated(self) -> Self {
        match self {
            Self::Yes => Self::No,
            Self::No => Self::Yes,
            Self::Unknown => Self::Unknown,
        }
    }

    fn and(self, next: impl FnOnce() -> Self) -> Self {
        match self {
            Self::No => Self::No,
            Self::Yes => next(),
            Self::Unknown if next() == Self::No => Self::No,
            Self::Unknown => Self::Unknown,
        }
    }

    fn all<T>(items: impl IntoIterator<Item = T>, mut fit: impl FnMut(T) -> Self) -> Self {
        items.into_iter().fold(Self::Yes, |so_far, item| so_far.and(|| fit(item)))
    }
}

/// Whether `value` is one of the values of `at`.
#[inline]
pub(crate) fn admits(at: At<'_>, value: &Value, reading: Reading, patterns: &mut dyn Patterns) -> Fit {
    Judge { patterns, visits: 0, depth: 0 }.judge(at, value, reading)
}

impl Judge<'_> {
    #[inline]
    fn judge(&mut self, at: At<'_>, value: &Value, reading: Reading) -> Fit {
        if self.visits >= MOST_VISITS || self.depth >= DEEPEST {
            return Fit::Unknown;
        }
        (self.visits, self.depth) = (self.visits + 1, self.depth + 1);
        let fit = self.judge_node(at, value, reading);
        self.depth -= 1;
        fit
    }

    #[inline]
    fn judge_node(&mut self, at: At<'_>, value: &Value, reading: Reading) -> Fit {
        match (&at.graph.nodes[at.id], value) {
            (Node::Any, _) | (Node::Null, Value::Null) | (Node::Bool, Value::Bool(_)) => Fit::Yes,
            (Node::Opaque(_), _) => Fit::Unknown,
            (Node::Literal(Literal::Text(text)), _) => (value == text).into(),
            (Node::Literal(literal), _) => literal.same_as(Literal::from_json(value)).into(),
            (Node::Integer(range), Value::Number(_)) => whole(value).is_some_and(|own| own.is_within(*range)).into(),
            (Node::Number(range), _) if let Some(own) = whole(value) => own.is_within(range.integers()).into(),
            (Node::Number(range), Value::Number(number)) => {
                number.as_f64().is_some_and(|number| (range.min..=range.max).contains(&number)).into()
            }
            (Node::Text(text), Value::String(value)) => self.judge_text(text, value),
            (Node::List(list), Value::Array(elements)) => self.judge_list(at, list, elements, reading),
            (Node::Object(object), Value::Object(members)) => self.judge_object(at, object, members, reading),
            (Node::Union(_), _) => {
                Fit::all(at.variants(), |variant| self.judge(variant.at, value, reading).negated()).negated()
            }
            (Node::Refined(refined), _) => self
                .judge(at.to(refined.base), value, reading)
                .and(|| self.judge_constraint(at, refined.constraint, value, reading)),
            _ => Fit::No,
        }
    }

    #[inline]
    fn judge_text(&mut self, text: &Text, value: &str) -> Fit {
        holds(text.length, value.chars().count())
            .and(|| text.pattern.map_or(Fit::Yes, |pattern| self.patterns.matches(pattern, value)))
            .and(|| match text.format.and_then(formats::find) {
                None => Fit::Yes,
                Some(format) if self.patterns.matches(format.surely, value) == Fit::Yes => Fit::Yes,
                Some(format) => Fit::Unknown.and(|| self.patterns.matches(format.possibly, value)),
            })
    }

    #[inline]
    fn judge_list(&mut self, at: At<'_>, list: &List, elements: &[Value], reading: Reading) -> Fit {
        let nodes = at.graph.slice(list.positions).iter().map(|part| part.node).chain(std::iter::repeat(list.rest));
        let is_unique = || {
            let spellings: HashSet<_> = elements.iter().map(|value| Literal::from_json(value).to_json()).collect();
            spellings.len() == elements.len()
        };
        holds(list.length, elements.len())
            .and(|| (!list.unique || is_unique()).into())
            .and(|| Fit::all(nodes.zip(elements), |(node, element)| self.judge(at.to(node), element, reading)))
    }

    #[inline]
    fn judge_object(&mut self, at: At<'_>, object: &Object, members: &Map<String, Value>, reading: Reading) -> Fit {
        let fields = at.graph.slice(object.fields);
        let is_sent = |name| {
            members.contains_key(name)
                || fields.iter().any(|alias| alias.alias_of == Some(name) && members.contains_key(alias.name))
        };
        let required = fields.iter().filter(|field| field.required && field.alias_of.is_none() && !field.life.unstable);
        let is_complete = required.into_iter().all(|field| is_sent(field.name));
        holds(object.length, members.len()).and(|| is_complete.into()).and(|| {
            Fit::all(members, |(key, value)| match (fields.iter().find(|field| field.name == key), object.entries) {
                (Some(field), _) if reading == Reading::Arguments && !field.required && value.is_null() => Fit::Yes,
                (Some(field), _) => self.judge(at.to(field.node), value, reading),
                (None, Some(entries)) => {
                    self.judge_key(at.to(entries.key), key).and(|| self.judge(at.to(entries.value), value, reading))
                }
                (None, None) => matches!(reading, Reading::Schema | Reading::Result).into(),
            })
        })
    }

    #[inline]
    fn judge_key(&mut self, keys: At<'_>, key: &str) -> Fit {
        let value = match keys.base() {
            Node::Integer(_) | Node::Bool => serde_json::from_str(key).unwrap_or_default(),
            _ => key.into(),
        };
        self.judge(keys, &value, Reading::Schema)
    }

    #[inline]
    fn judge_constraint(&mut self, at: At<'_>, constraint: Constraint, value: &Value, reading: Reading) -> Fit {
        match (constraint, value, at.base()) {
            (Constraint::MultipleOf(step), _, _) => value.as_f64().is_none_or(|value| is_multiple(value, step)).into(),
            (Constraint::Within(range), _, _) => whole(value).is_none_or(|own| own.is_within(range)).into(),
            (Constraint::Excluded(node) | Constraint::Other { refuses: Some(node), .. }, _, _) => {
                self.judge(at.to(node), value, Reading::Schema).negated()
            }
            (Constraint::Other { refuses: None, .. }, _, _) => Fit::Unknown,
            (Constraint::Requires { key, needs }, _, _) => {
                (value.get(key).is_none() || value.get(needs).is_some()).into()
            }
            (Constraint::Closed, Value::Object(members), Node::Object(object)) if reading != Reading::Result => {
                members.keys().all(|key| at.graph.find(object.fields, key).is_some()).into()
            }
            (Constraint::Closed, _, _) => Fit::Yes,
        }
    }
}

#[inline]
fn holds(count: Count, length: usize) -> Fit {
    Count::exactly(length as u64).is_within(count).into()
}

/// A whole number, however it is written, as a range of one.
#[inline]
fn whole(value: &Value) -> Option<Integer> {
    let number = value.as_number()?;
    let of_float = || number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 1e38);
    number.as_i128().or_else(|| Some(of_float()? as i128)).map(Integer::exactly)
}
