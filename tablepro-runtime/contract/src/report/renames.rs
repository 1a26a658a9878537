//! Guesses which removed name became which new one. A guess changes no verdict.

use std::collections::{BTreeMap, HashMap};

use super::change::Change;
use crate::rules::view::{At, NEW, OLD};
use crate::rules::{Comparison, Finding, Rule, Segment};

/// Past this many pairs only names that differ in case and punctuation alone are matched, which takes linear time.
const MOST_PAIRS: usize = 10_000;
/// How alike two names must be, from 0 to 1, and what the same shape adds.
const LEAST_LIKENESS: f64 = 0.7;
const SAME_SHAPE: f64 = 0.3;

/// A name that came or went: its change, and what it named.
struct Name<Shape> {
    change: usize,
    text: String,
    shape: Option<Shape>,
}

#[inline]
pub(super) fn parameters(comparison: &Comparison<'_>, finding: &Finding) -> Vec<&'static str> {
    let input = At::new(comparison.new.graph, comparison.new.head.input);
    match finding.rule {
        Rule::ItemAdded | Rule::ItemRemoved => {
            let mut names: Vec<_> = input.fields().iter().map(|field| field.name).collect();
            names.sort_unstable();
            names
        }
        _ => Vec::new(),
    }
}

#[inline]
pub(super) fn suggest_for_items(changes: &mut [Change]) {
    let mut groups: BTreeMap<_, [Vec<_>; 2]> = BTreeMap::new();
    for (index, change) in changes.iter().enumerate() {
        if let Some(side) = [Rule::ItemRemoved, Rule::ItemAdded].iter().position(|rule| rule.id() == change.rule) {
            let shape = Some(change.parameters.clone()).filter(|names| !names.is_empty());
            groups.entry(change.kind).or_default()[side].push(Name { change: index, text: change.item.clone(), shape });
        }
    }
    groups.into_values().for_each(|names| suggest(names, changes));
}

#[inline]
pub(super) fn suggest_for_parts(comparison: &Comparison<'_>, changes: &mut [Change]) {
    let mut groups: BTreeMap<_, [Vec<_>; 2]> = BTreeMap::new();
    for (change, finding) in comparison.findings.iter().enumerate() {
        let side = match finding.rule {
            Rule::FieldRemoved | Rule::VariantRemoved | Rule::ErrorRemoved => OLD,
            Rule::FieldAdded | Rule::RequiredFieldAdded | Rule::VariantAdded | Rule::ErrorAdded => NEW,
            _ => continue,
        };
        let step = comparison.step(finding.place.0);
        let (text, shape) = match step.segment {
            Segment::Field(name) if finding.direction.is_some() => {
                (name, Some(comparison.at(finding.place.0, side).kinds()))
            }
            Segment::Field(name) | Segment::Variant(name) if !name.is_empty() => (name, None),
            _ => continue,
        };
        groups.entry(step.parent).or_default()[side].push(Name { change, text: text.to_owned(), shape });
    }
    groups.into_values().for_each(|names| suggest(names, changes));
}

fn suggest<Shape: PartialEq>([gone, come]: [Vec<Name<Shape>>; 2], changes: &mut [Change]) {
    let plain = |name: &Name<Shape>| name.text.to_lowercase().replace(['_', '-', '.', ' '], "");
    let (old, new): (Vec<_>, Vec<_>) = (gone.iter().map(plain).collect(), come.iter().map(plain).collect());
    let mut pairs = Vec::new();
    if gone.len() * come.len() > MOST_PAIRS {
        let by_text: HashMap<_, _> = new.iter().zip(0..).collect();
        pairs.extend(old.iter().zip(0..).filter_map(|(text, from)| Some((1.0, from, *by_text.get(text)?))));
    } else {
        for (from, to) in (0..gone.len()).flat_map(|from| (0..come.len()).map(move |to| (from, to))) {
            let same_shape = gone[from].shape.is_some() && gone[from].shape == come[to].shape;
            let is_only_guess = same_shape && gone.len() == 1 && come.len() == 1;
            let likeness = strsim::sorensen_dice(&old[from], &new[to]) + if same_shape { SAME_SHAPE } else { 0.0 };
            let is_abbreviation = new[to].starts_with(&old[from]) || old[from].starts_with(&new[to]);
            if likeness >= LEAST_LIKENESS || is_only_guess && (is_abbreviation || likeness > SAME_SHAPE + 0.2) {
                pairs.push((likeness, from, to));
            }
        }
    }
    pairs.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut taken = vec![false; come.len()];
    for (_, from, to) in pairs {
        let renamed_to = &mut changes[gone[from].change].renamed_to;
        if renamed_to.is_none() && !taken[to] {
            (*renamed_to, taken[to]) = (Some(come[to].text.clone()), true);
        }
    }
}
