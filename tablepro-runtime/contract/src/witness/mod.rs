//! Finds a value that shows a break: one that the sender may write and the receiver refuses.
//!
//! Values are tried at the place of the finding and then wrapped, step by step, into whole arguments or a whole result.
//! Only one that passes the check against both whole items is returned.

mod samples;

use serde_json::Value;

use self::samples::Sampler;
use crate::rules::view::{At, NEW, OLD};
use crate::rules::{Aspect, Comparison, Finding, Fit, Rule, Segment, Verdict};
use crate::values::{Patterns, Reading};
use crate::{Constraint, Direction, Node};

/// A value any deeper could not be read back as JSON.
const DEEPEST_PLACE: usize = 80;

/// How the old and the new side each read their arguments.
pub(crate) type Readings = [Reading; 2];

/// Arguments that worked and now fail, or a result that was never promised.
#[inline]
pub(crate) fn find(
    comparison: &Comparison<'_>,
    finding: &Finding,
    inputs: Readings,
    patterns: &mut dyn Patterns,
) -> Option<Value> {
    let (side, [sent_as, read_as]) = match finding.direction.filter(|_| finding.verdict != Verdict::Compatible)? {
        Direction::Input if inputs[OLD] == Reading::Schema => (OLD, [Reading::Declared, inputs[NEW]]),
        Direction::Input => (OLD, inputs),
        Direction::Output => (NEW, [Reading::Declared, Reading::Result]),
    };
    if comparison.ancestors(finding.place.0).nth(DEEPEST_PLACE).is_some() {
        return None;
    }
    let mut sampler = Sampler::new(patterns, sent_as);
    let shows = |sampler: &mut Sampler<'_>, index, value: &Value| {
        sampler.fit(comparison.at(index, 1 - side), value, read_as) == Fit::No
            && sampler.fit(comparison.at(index, side), value, sent_as) == Fit::Yes
    };

    let (place, step) = (finding.place.0, comparison.step(finding.place.0));
    let (start, values) = match (finding.rule, step.parent) {
        (Rule::FieldRemoved | Rule::AliasRemoved, Some(parent))
            if side == OLD && matches!(step.segment, Segment::Field(_)) =>
        {
            let holder = comparison.at(parent, NEW);
            let is_map = matches!(holder.base(), Node::Object(object) if object.entries.is_some());
            if !is_map && read_as != Reading::Arguments && !holder.constraints().any(|own| own == Constraint::Closed) {
                return None;
            }
            let value = sampler.least(comparison.at(place, side))?;
            (parent, Vec::from_iter(wrap(&mut sampler, comparison, place, side, value)))
        }
        (Rule::FieldRemoved, _) if !comparison.old.graph.parts[finding.old_part?].required => return None,
        (Rule::FieldRemoved | Rule::RequiredFieldAdded | Rule::MadeRequired | Rule::MadeOptional, Some(parent)) => {
            (parent, Vec::from_iter(sampler.object(comparison.at(parent, side), comparison.step(parent).pin)))
        }
        (Rule::VariantAdded | Rule::VariantRemoved | Rule::AliasRemoved | Rule::TypeChanged, _)
        | (Rule::Narrowed(_) | Rule::Widened(_), _) => {
            (place, sampler.probes(comparison.at(place, side), comparison.at(place, 1 - side)))
        }
        _ => return None,
    };

    let is_about_constraint =
        matches!(finding.rule, Rule::Narrowed(Aspect::Constraint(_)) | Rule::Widened(Aspect::Constraint(_)));
    let mut unconstrained = comparison.at(start, 1 - side);
    while let Some((_, base)) = unconstrained.constraint() {
        unconstrained = base;
    }
    values.into_iter().find_map(|mut value| {
        let mut index = start;
        let has_other_fault = is_about_constraint && sampler.fit(unconstrained, &value, read_as) == Fit::No;
        if has_other_fault || !shows(&mut sampler, index, &value) {
            return None;
        }
        while let Some(parent) = comparison.step(index).parent {
            (value, index) = (wrap(&mut sampler, comparison, index, side, value)?, parent);
        }
        (index == start || shows(&mut sampler, index, &value)).then_some(value)
    })
}

/// A value for the parent of step `index`, with `value` at that step.
#[inline]
fn wrap(
    sampler: &mut Sampler<'_>,
    comparison: &Comparison<'_>,
    index: usize,
    side: usize,
    value: Value,
) -> Option<Value> {
    let (step, parent) = (comparison.step(index), comparison.step(index).parent?);
    let holder: At<'_> = comparison.at(parent, side);
    let (key, value) = match (step.segment, holder.base()) {
        (Segment::Root(_) | Segment::Variant(_), _) => return Some(value),
        (Segment::Position(position), _) => return sampler.list(holder, position + 1, Some((position, value))),
        (Segment::Element, Node::List(list)) => {
            let Node::List(other) = comparison.at(parent, 1 - side).base() else { return None };
            let position = list.positions.len().max(other.positions.len());
            return sampler.list(holder, position + 1, Some((position, value)));
        }
        (Segment::Field(name), Node::Object(_)) => (name.to_owned(), value),
        (Segment::Key, Node::Object(object)) => {
            (samples::as_key(value), sampler.least(holder.to(object.entries?.value))?)
        }
        (Segment::Value, Node::Object(_)) => (sampler.keys(holder, 1).pop()?, value),
        _ => return None,
    };
    sampler.object_with(holder, comparison.step(parent).pin, vec![(key, value)])
}
