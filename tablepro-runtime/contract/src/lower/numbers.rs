//! Reads the bounds, steps and widths of numbers.

use serde_json::Value;

use super::forms::{Form, keyword};
use super::{LowerError, Lowered};
use crate::{Constraint, Integer, Literal, Node, Number};

/// Every bound on one side, and whether it is exclusive. Draft 4 says so with a boolean beside the bound.
#[inline]
fn bounds(form: &Form<'_>, inclusive: &'static str, exclusive: &'static str) -> Lowered<Vec<(Literal, bool)>> {
    let mut bounds = Vec::new();
    for schema in &form.schemas {
        for (name, is_exclusive) in [(inclusive, schema[exclusive] == true), (exclusive, true)] {
            match keyword(schema, name) {
                Some(bound @ Value::Number(_)) => bounds.push((Literal::from_json(bound), is_exclusive)),
                Some(Value::Bool(_)) if name == exclusive => {}
                Some(_) => return Err(LowerError::Malformed(name)),
                None => {}
            }
        }
    }
    Ok(bounds)
}

#[inline]
fn as_float(bound: Literal) -> f64 {
    bound.to_json().as_f64().unwrap_or_default()
}

#[inline]
fn steps(form: &Form<'_>) -> Lowered<Vec<f64>> {
    form.read("multipleOf", |step| step.as_f64().filter(|step| *step > 0.0))
}

#[inline]
pub(super) fn number(form: &Form<'_>, constraints: &mut Vec<Constraint>) -> Lowered<Option<Node>> {
    let mut range = Number::ANY;
    for (bound, exclusive) in bounds(form, "minimum", "exclusiveMinimum")? {
        range.min = range.min.max(if exclusive { as_float(bound).next_up() } else { as_float(bound) });
    }
    for (bound, exclusive) in bounds(form, "maximum", "exclusiveMaximum")? {
        range.max = range.max.min(if exclusive { as_float(bound).next_down() } else { as_float(bound) });
    }
    constraints.extend(steps(form)?.into_iter().map(Constraint::MultipleOf));
    Ok((range.min <= range.max).then_some(Node::Number(range)))
}

/// The runs of integers between the excluded ones, each ending on a multiple of its step.
#[inline]
pub(super) fn integers(form: &Form<'_>, excluded: &[&Value], constraints: &mut Vec<Constraint>) -> Lowered<Vec<Node>> {
    let Integer { mut min, mut max } = Integer::ANY;
    for range in form.read("format", Value::as_str)?.into_iter().filter_map(width) {
        (min, max) = (min.max(range.min), max.min(range.max));
    }
    for (bound, exclusive) in bounds(form, "minimum", "exclusiveMinimum")? {
        min = min.max(match bound {
            Literal::Integer(whole) => whole + i128::from(exclusive),
            _ => as_float(bound).ceil() as i128,
        });
    }
    for (bound, exclusive) in bounds(form, "maximum", "exclusiveMaximum")? {
        max = max.min(match bound {
            Literal::Integer(whole) => whole - i128::from(exclusive),
            _ => as_float(bound).floor() as i128,
        });
    }
    let steps = steps(form)?;
    constraints.extend(steps.iter().map(|step| Constraint::MultipleOf(*step)));
    let step = steps.iter().filter(|step| step.fract() == 0.0).map(|step| *step as i128).max().unwrap_or(1);

    let whole =
        |value: &&Value| if let Literal::Integer(whole) = Literal::from_json(value) { Some(whole) } else { None };
    let mut holes: Vec<_> = excluded.iter().filter_map(whole).filter(|hole| (min..=max).contains(hole)).collect();
    holes.sort_unstable();
    let starts = std::iter::once(min).chain(holes.iter().map(|hole| hole + 1));
    let runs = starts.zip(holes.iter().map(|hole| hole - 1).chain([max])).map(|(min, max)| Integer {
        min: if min == i128::MIN { min } else { min.saturating_add((step - min.rem_euclid(step)) % step) },
        max: if max == i128::MAX { max } else { max.saturating_sub(max.rem_euclid(step)) },
    });
    Ok(runs.filter(|run| run.min <= run.max).map(Node::Integer).collect())
}

/// The range of an integer format such as `uint32`. A bare `int` or `uint` is Rust's `isize` or `usize`.
#[inline]
fn width(format: &str) -> Option<Integer> {
    let bits = match format.strip_prefix('u').unwrap_or(format).strip_prefix("int")? {
        "" => 64,
        bits => bits.parse::<u32>().ok().filter(|bits| (8..=128).contains(bits))?,
    };
    let max = i128::MAX >> (128 - bits);
    Some(if format.starts_with('u') {
        Integer { min: 0, max: max.saturating_mul(2).saturating_add(1) }
    } else {
        Integer { min: -max - 1, max }
    })
}
