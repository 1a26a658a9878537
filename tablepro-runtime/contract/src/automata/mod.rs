//! Answers the rules' questions about strings with finite automata: whether one pattern includes another, and a string
//! that shows it if not.
//!
//! A format, or a pattern that is not regular, is known only between two bounds. "No" needs a string that is surely in
//! one set and not possibly in the other; "yes" needs there to be none that possibly is and is not surely.

mod ecma;
mod search;

use std::collections::HashMap;

use self::search::{Automaton, GaveUp, Strings};
use crate::rules::view::At;
use crate::rules::{Fit, Oracle, is_format_within};
use crate::values::{Patterns, Reading, admits, formats};
use crate::{Constraint, Count, Graph, Literal, Node, NodeId, Text, intern};

/// Which bound on a set of strings is meant.
#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Surely,
    Possibly,
}

/// Strings of some length that match all of some patterns.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Set {
    length: (u64, u64),
    patterns: Vec<&'static str>,
}

/// Patterns as automata, each with whether it is exact, and the searches made so far.
#[derive(Default)]
pub(crate) struct Automata {
    compiled: HashMap<&'static str, (Option<Automaton>, bool)>,
    searched: HashMap<(Set, Vec<Set>), Option<Option<String>>>,
}

impl Oracle for Automata {
    fn fit(&mut self, narrow: (Graph<'_>, NodeId), wide: (Graph<'_>, NodeId)) -> Fit {
        let (narrow, wide) = (At::new(narrow.0, narrow.1), At::new(wide.0, wide.1));
        if let Some(value) = narrow.value() {
            return admits(wide, &value.to_json(), Reading::Schema, self);
        }
        let Node::Text(text) = narrow.base() else { return Fit::Unknown };
        match self.search(narrow, Some(wide), Bound::Possibly) {
            Ok(None) => Fit::Yes,
            // Under one pattern and format, a tighter length is taken at its word.
            _ if matches!(wide.base(), Node::Text(other) if (other.pattern, other.format) == (text.pattern, text.format)) => {
                Fit::No
            }
            _ if matches!(self.search(narrow, Some(wide), Bound::Surely), Ok(Some(_))) => Fit::No,
            _ => Fit::Unknown,
        }
    }
}

impl Patterns for Automata {
    fn matches(&mut self, pattern: &'static str, text: &str) -> Fit {
        let (automaton, exact) = self.compile(pattern);
        match automaton.as_ref().map(|automaton| automaton.accepts(text)) {
            Some(Ok(accepted)) if *exact || !accepted => accepted.into(),
            _ => Fit::Unknown,
        }
    }

    fn example(&mut self, inside: At<'_>, outside: Option<At<'_>>) -> Option<String> {
        self.search(inside, outside, Bound::Surely).ok()?
    }
}

impl Automata {
    fn compile(&mut self, pattern: &'static str) -> &(Option<Automaton>, bool) {
        self.compiled.entry(pattern).or_insert_with(|| {
            let respelt = ecma::respell(pattern);
            let automaton = Automaton::new(&respelt.pattern);
            let exact = respelt.exact && automaton.is_some();
            (automaton, exact)
        })
    }

    /// A string that is, as `bound` says, in `inside` and not in `outside`.
    fn search(&mut self, inside: At<'_>, outside: Option<At<'_>>, bound: Bound) -> Result<Option<String>, GaveUp> {
        let Node::Text(text) = *inside.base() else { return Err(GaveUp) };
        let Some(own) = self.set(text, bound) else { return Ok(None) };
        let opposite = if bound == Bound::Surely { Bound::Possibly } else { Bound::Surely };
        let (mut others, mut listed) = (Vec::new(), Vec::new());
        for constraint in inside.constraints() {
            if let Constraint::Excluded(value) = constraint {
                listed.push(inside.to(value));
            }
        }
        let is_union = outside.is_some_and(At::is_union);
        for variant in outside.into_iter().flat_map(At::variants).map(|variant| variant.at) {
            match *variant.base() {
                // The rules judge the constraints of a lone node themselves.
                _ if is_union && opposite == Bound::Surely && variant.constraint().is_some() => {}
                Node::Literal(_) => listed.push(variant),
                Node::Text(mut other) => {
                    other.pattern.take_if(|pattern| text.pattern == Some(pattern));
                    other.format.take_if(|format| is_format_within(text.format, Some(format)));
                    // A format that nobody defines is a promise which no other string makes.
                    if other.format.is_none_or(|format| formats::find(format).is_some()) {
                        others.extend(self.set(other, opposite));
                    }
                }
                _ => {}
            }
        }
        others.extend(any_of(&listed));

        // Counting characters multiplies the states, and is not needed where the patterns alone agree.
        let is_roomier = |other: &&Set| other.length.0 <= own.length.0 && own.length.1 <= other.length.1;
        let unbounded = |set: &Set| Set { length: (0, u64::MAX), ..set.clone() };
        if let Ok(None) = self.difference(unbounded(&own), others.iter().filter(is_roomier).map(unbounded).collect()) {
            return Ok(None);
        }
        self.difference(own, others)
    }

    /// One bound on the strings of `text`; `None` if it is empty.
    fn set(&mut self, text: Text, bound: Bound) -> Option<Set> {
        let mut patterns = Vec::new();
        if let Some(pattern) = text.pattern {
            match (self.compile(pattern), bound) {
                ((_, false), Bound::Surely) => return None,
                ((None, _), _) => {}
                ((Some(_), _), _) => patterns.push(pattern),
            }
        }
        if let Some(format) = text.format.and_then(formats::find) {
            patterns.push(if bound == Bound::Surely { format.surely } else { format.possibly });
        }
        Some(Set { length: (text.length.min, text.length.max), patterns })
    }

    fn difference(&mut self, inside: Set, outside: Vec<Set>) -> Result<Option<String>, GaveUp> {
        for pattern in outside.iter().chain([&inside]).flat_map(|set| &set.patterns) {
            self.compile(pattern);
        }
        let strings = |set: &Set| {
            let automata = set.patterns.iter().map(|pattern| self.compiled[pattern].0.as_ref());
            Some(Strings {
                length: Count { min: set.length.0, max: set.length.1 },
                automata: automata.collect::<Option<_>>()?,
            })
        };
        let found = self.searched.entry((inside, outside)).or_insert_with_key(|(inside, outside)| {
            search::difference(&strings(inside)?, &outside.iter().map(strings).collect::<Option<Vec<_>>>()?).ok()
        });
        found.clone().ok_or(GaveUp)
    }
}

/// The set of just those literals that are strings.
fn any_of(literals: &[At<'_>]) -> Option<Set> {
    let escape =
        |at: &At<'_>| if let Some(Literal::Text(text)) = at.value() { Some(regex_syntax::escape(text)) } else { None };
    let choices: Vec<_> = literals.iter().filter_map(escape).collect();
    (!choices.is_empty())
        .then(|| Set { length: (0, u64::MAX), patterns: vec![intern(&format!("^(?:{})$", choices.join("|")))] })
}
