//! The rules for the constraints that only JSON Schema has. One that cannot be decided makes an uncertain gap.

use super::gap::Gap;
use super::view::At;
use super::walk::Walk;
use super::{Aspect, Fit};
use crate::{Constraint, Integer, Literal, Node, same_text};

impl Walk<'_, '_> {
    /// Compares the constraints on two objects or two lists. This comes first, since it may put what follows in doubt.
    pub(super) const fn compare_constraints(&mut self, index: usize) {
        let side = self.step(index).sender();
        let (sender, receiver) = (self.node(index, side), self.node(index, 1 - side));
        if sender.constraint().is_none() && receiver.constraint().is_none() {
            return;
        }
        self.slots[index].step.unsure |= sender.has_doubt_beyond(receiver);
        let lost = self.constraint_gap(sender, receiver);
        if !self.report_gap(index, side, lost) {
            let gained = self.constraint_gap(receiver, sender);
            self.report_gap(index, 1 - side, gained);
        }
    }

    /// The first constraint of `wide` that `narrow` certainly fails, or else the first that it may fail.
    pub(super) const fn constraint_gap(&mut self, narrow: At<'_>, wide: At<'_>) -> Option<Gap> {
        let (mut rest, mut doubt) = (wide, None);
        while let Some((constraint, base)) = rest.constraint() {
            let fit = if narrow.states(constraint, wide) { Fit::Yes } else { self.meets(narrow, constraint, wide) };
            match Gap::unless(fit, Aspect::Constraint(constraint.keyword())) {
                Some(gap) if gap.certain && !narrow.has_doubt_beyond(wide) => return Some(gap),
                Some(gap) if doubt.is_none() => doubt = Some(Gap { certain: false, ..gap }),
                _ => {}
            }
            rest = base;
        }
        doubt
    }

    /// Whether `narrow` meets a constraint of `wide` that it does not state itself.
    const fn meets(&mut self, narrow: At<'_>, constraint: Constraint, wide: At<'_>) -> Fit {
        let met = match (constraint, narrow.value()) {
            (Constraint::Closed, _) => true,
            (Constraint::MultipleOf(step), Some(Literal::Integer(value))) => is_multiple(value as f64, step),
            (Constraint::MultipleOf(step), Some(Literal::Number(value))) => is_multiple(value, step),
            (Constraint::MultipleOf(step), None) => matches!(narrow.base(), Node::Integer(_)) && is_multiple(1.0, step),
            (Constraint::Within(range), _) => match *narrow.base() {
                Node::Integer(own) => own.is_within(range),
                Node::Number(own) => own.integers().is_within(range),
                Node::Literal(Literal::Integer(value)) => Integer::exactly(value).is_within(range),
                Node::Literal(Literal::Number(value)) => Integer::exactly(value as i128).is_within(range),
                _ => true,
            },
            (_, Some(_)) => return self.ask(narrow, wide),
            (Constraint::Excluded(value), None) => match self.gap(wide.to(value), narrow) {
                Some(gap) if !gap.certain => return Fit::Unknown,
                gap => gap.is_some(),
            },
            (Constraint::Requires { key, needs }, None) => !narrow.may_have(key) || narrow.always_has(needs),
            (Constraint::Other { trigger: Some(key), .. }, None) if !narrow.may_have(key) => true,
            (Constraint::Other { .. }, None) => return Fit::Unknown,
        };
        if met { Fit::Yes } else { Fit::No }
    }
}

impl At<'_> {
    /// Whether one of its own constraints implies this constraint of `other`.
    const fn states(self, wanted: Constraint, other: At<'_>) -> bool {
        let mut rest = self;
        while let Some((own, base)) = rest.constraint() {
            let implies = match (own, wanted) {
                (Constraint::MultipleOf(own), Constraint::MultipleOf(wanted)) => is_multiple(own, wanted),
                (Constraint::Within(own), Constraint::Within(wanted)) => own.is_within(wanted),
                (Constraint::Excluded(own), Constraint::Excluded(wanted)) => {
                    matches!((self.to(own).value(), other.to(wanted).value()), (Some(a), Some(b)) if a.same_as(b))
                }
                (Constraint::Requires { key, needs }, Constraint::Requires { key: its_key, needs: its_needs }) => {
                    same_text(key, its_key) && same_text(needs, its_needs)
                }
                (Constraint::Other { digest, .. }, Constraint::Other { digest: wanted, .. }) => digest == wanted,
                _ => false,
            };
            if implies {
                return true;
            }
            rest = base;
        }
        false
    }

    /// Whether a constraint that the rules cannot read, and that `other` lacks, may already rule out what `other` does.
    pub(super) const fn has_doubt_beyond(self, other: At<'_>) -> bool {
        let mut rest = self;
        while let Some((constraint, base)) = rest.constraint() {
            if matches!(constraint, Constraint::Other { .. }) && !other.states(constraint, self) {
                return true;
            }
            rest = base;
        }
        false
    }

    /// The least integer from `start` up that its `multipleOf` allows.
    pub(super) const fn first_integer_from(self, start: i128) -> i128 {
        let mut rest = self;
        while let Some((constraint, base)) = rest.constraint() {
            if let Constraint::MultipleOf(step) = constraint
                && let Literal::Integer(step @ 1..) = Literal::number(step)
            {
                return start.saturating_add((step - start.rem_euclid(step)) % step);
            }
            rest = base;
        }
        start
    }

    const fn may_have(self, key: &str) -> bool {
        match self.base() {
            Node::Object(object) => object.entries.is_some() || self.graph.find(object.fields, key).is_some(),
            _ => true,
        }
    }

    const fn always_has(self, key: &str) -> bool {
        matches!(self.names().find(key), Some(id) if self.graph.parts[id].required)
    }
}

impl Constraint {
    /// The JSON Schema keyword that it came from.
    const fn keyword(self) -> &'static str {
        match self {
            Self::MultipleOf(_) => "multipleOf",
            Self::Within(Integer { min: i128::MIN, .. }) => "maximum",
            Self::Within(_) => "minimum",
            Self::Excluded(_) => "not",
            Self::Requires { .. } => "dependentRequired",
            Self::Closed => "additionalProperties",
            Self::Other { keyword, .. } => keyword,
        }
    }
}

/// Whether `value` is a whole number of `step`s, as the decimals that were written and not as their binary neighbours.
pub(crate) const fn is_multiple(value: f64, step: f64) -> bool {
    if step.fract() == 0.0 {
        return value % step == 0.0;
    }
    let quotient = value / step;
    (quotient - quotient.round()).abs() <= quotient.abs() * 4.0 * f64::EPSILON
}
