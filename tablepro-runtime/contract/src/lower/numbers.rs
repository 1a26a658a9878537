//! Reads the bounds, steps and widths of numbers.

use serde_json::Value;

use super::error::{LowerError, Lowered};
use super::forms::Form;
use super::keywords::keyword;
use crate::{Constraint, Integer, Literal, Node, Number};

/// From here on, not every integer is a float.
const FIRST_GAP: u128 = 1 << 53;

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
    // Far from zero there are integers between the floats, and a bound may be one of them.
    let is_far = |bound: i128| (FIRST_GAP..1 << 64).contains(&bound.unsigned_abs());
    let Integer { min, max } = whole_bounds(form)?;
    if is_far(min) {
        range.min = if (min as f64 as i128) > min { (min as f64).next_down() } else { min as f64 };
        constraints.extend((range.min as i128 != min).then_some(Constraint::Within(Integer { min, ..Integer::ANY })));
    }
    if is_far(max) {
        range.max = if (max as f64 as i128) < max { (max as f64).next_up() } else { max as f64 };
        constraints.extend((range.max as i128 != max).then_some(Constraint::Within(Integer { max, ..Integer::ANY })));
    }
    constraints.extend(steps(form)?.into_iter().map(Constraint::MultipleOf));
    Ok((range.min <= range.max).then_some(Node::Number(range)))
}

#[inline]
fn as_float(bound: Literal) -> f64 {
    bound.to_json().as_f64().unwrap_or_default()
}

/// The least and the greatest whole number that the bounds allow.
#[inline]
fn whole_bounds(form: &Form<'_>) -> Lowered<Integer> {
    let round = |(bound, exclusive): (Literal, bool), inwards: fn(f64) -> f64, step: i128| match bound {
        Literal::Integer(whole) => whole + step * i128::from(exclusive),
        Literal::Number(float) if exclusive && float.fract() == 0.0 && float.abs() < 1e38 => float as i128 + step,
        _ => inwards(as_float(bound)) as i128,
    };
    let min = bounds(form, "minimum", "exclusiveMinimum")?.into_iter().map(|bound| round(bound, f64::ceil, 1)).max();
    let max = bounds(form, "maximum", "exclusiveMaximum")?.into_iter().map(|bound| round(bound, f64::floor, -1)).min();
    Ok(Integer { min: min.unwrap_or(i128::MIN), max: max.unwrap_or(i128::MAX) })
}

/// The runs of integers between the excluded ones, each ending on a multiple of its step.
#[inline]
pub(super) fn integers(form: &Form<'_>, excluded: &[&Value], constraints: &mut Vec<Constraint>) -> Lowered<Vec<Node>> {
    let Integer { mut min, mut max } = whole_bounds(form)?;
    for range in form.read("format", Value::as_str)?.into_iter().filter_map(width) {
        (min, max) = (min.max(range.min), max.min(range.max));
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
