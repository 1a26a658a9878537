//! The rules for values with nothing inside them: types, ranges, lengths, patterns and formats.

use super::gap::{Gap, gap_unless};
use super::view::{At, NEW, OLD, any_variant};
use super::walk::Walk;
use super::{Aspect, Rule, Verdict};
use crate::text::same_option;
use crate::{Count, Integer, Literal, Node, Text, same_text};

impl Walk<'_, '_> {
    /// Compares two nodes that are neither unions, nor both objects, nor both lists.
    pub(super) const fn compare_scalars(&mut self, index: usize) {
        let side = self.step(index).sender();
        let (sender, receiver) = (self.node(index, side), self.node(index, 1 - side));
        if matches!(self.node(index, NEW).base(), Node::Opaque(_)) && !matches!(receiver.base(), Node::Any) {
            return self.report(index, Rule::MadeOpaque, Verdict::Breaking);
        }
        let (lost, gained) = (self.gap(sender, receiver), self.gap(receiver, sender));
        if let (Some(Gap { aspect: Aspect::Type, certain: true }), Some(Gap { aspect: Aspect::Type, .. })) =
            (lost, gained)
        {
            self.report(index, Rule::TypeChanged, Verdict::Breaking);
        } else if !self.report_gap(index, side, lost) {
            self.report_gap(index, 1 - side, gained);
        }
    }

    /// How `narrow` falls outside `wide`, if it does. It does not look into unions, objects or lists.
    pub(super) const fn gap(&mut self, narrow: At<'_>, wide: At<'_>) -> Option<Gap> {
        match self.base_gap(narrow, wide) {
            Some(gap) => Some(Gap { certain: gap.certain && !narrow.has_doubt_beyond(wide), ..gap }),
            None => self.constraint_gap(narrow, wide),
        }
    }

    const fn base_gap(&mut self, narrow: At<'_>, wide: At<'_>) -> Option<Gap> {
        match (narrow.base(), wide.base()) {
            (Node::Never, _) | (_, Node::Any) | (Node::Bool, Node::Bool) => None,
            (_, Node::Opaque(_)) if wide.side == OLD => None,
            (Node::Integer(narrow), Node::Integer(wide)) => gap_unless(narrow.is_within(*wide), Aspect::Range),
            (Node::Number(narrow), Node::Number(wide)) => {
                gap_unless(wide.min <= narrow.min && narrow.max <= wide.max, Aspect::Range)
            }
            // Two types, although one holds the other's values: a typed client reads them differently.
            (Node::Integer(_), Node::Number(_)) | (Node::Number(_), Node::Integer(_)) => Gap::of(Aspect::Type),
            (Node::Text(text), Node::Text(other)) => match text_gap(text, other) {
                Some(aspect) if is_shaped(text) || other.pattern.is_some() => {
                    Gap::unless(self.ask(narrow, wide), aspect)
                }
                Some(aspect) => Gap::of(aspect),
                None => None,
            },
            (Node::Text(text), Node::Literal(Literal::Text(_))) if text.pattern.is_some() || text.length.max == 0 => {
                Gap::unless(self.ask(narrow, wide), Aspect::Type)
            }
            _ => match narrow.value() {
                Some(value) => self.value_gap(value, narrow, wide),
                None => Gap::of(Aspect::Type),
            },
        }
    }

    const fn value_gap(&mut self, value: Literal, narrow: At<'_>, wide: At<'_>) -> Option<Gap> {
        match (value, wide.base()) {
            (Literal::Null, Node::Null) | (Literal::Bool(_), Node::Bool) => None,
            (_, Node::Literal(other)) => gap_unless(value.same_as(*other), Aspect::Type),
            (Literal::Integer(value), Node::Integer(range)) => {
                gap_unless(Integer::exactly(value).is_within(*range), Aspect::Range)
            }
            (Literal::Integer(value), Node::Number(range)) => {
                gap_unless(Integer::exactly(value).is_within(range.integers()), Aspect::Range)
            }
            (Literal::Number(value), Node::Number(range)) => {
                gap_unless(range.min <= value && value <= range.max, Aspect::Range)
            }
            (Literal::Text(value), Node::Text(text)) => {
                if !Count::exactly(char_count(value)).is_within(text.length) {
                    Gap::of(Aspect::Length)
                } else if is_shaped(text) {
                    let aspect = if text.pattern.is_some() { Aspect::Pattern } else { Aspect::Format };
                    Gap::unless(self.ask(narrow, wide), aspect)
                } else {
                    None
                }
            }
            (Literal::Json(_), Node::List(_) | Node::Object(_)) => Gap::unless(self.ask(narrow, wide), Aspect::Type),
            _ => Gap::of(Aspect::Type),
        }
    }

    /// How the scalar `narrow` falls outside the variants of `union` taken together, where no one of them holds it.
    pub(super) const fn joint_gap(&mut self, narrow: At<'_>, whole: At<'_>, union: At<'_>) -> Option<Gap> {
        let covered = match narrow.base() {
            Node::Bool => has_value(union, Literal::Bool(true)) && has_value(union, Literal::Bool(false)),
            // Beside a number, an integer is only another spelling of some of its values.
            Node::Integer(range) => self.covers_integers(narrow, union, range.min, range.max, has_fractions(whole)),
            Node::Number(range) => self.covers_numbers(narrow, union, range.min, range.max),
            Node::Text(text) if union.variant_count() > 1 && (is_shaped(text) || has_text_range(union)) => {
                return Gap::unless(self.ask(narrow, union), Aspect::Type);
            }
            _ => false,
        };
        if covered { None } else { Some(Gap { aspect: Aspect::Type, certain: !narrow.has_doubt_beyond(union) }) }
    }

    const fn covers_integers(&mut self, narrow: At<'_>, union: At<'_>, min: i128, max: i128, as_numbers: bool) -> bool {
        let (mut next, mut index, mut since_progress) = (min, 0, 0);
        while since_progress < union.variant_count() {
            since_progress += 1;
            if let Some(variant) = union.variant(index) {
                let (low, high) = match variant.at.base() {
                    Node::Integer(range) => (range.min, range.max),
                    Node::Literal(Literal::Integer(value)) => (*value, *value),
                    Node::Number(range) if as_numbers => (range.integers().min, range.integers().max),
                    _ => (1, 0),
                };
                if low <= next && next <= high && self.constraint_gap(narrow, variant.at).is_none() {
                    if high >= max {
                        return true;
                    }
                    (next, since_progress) = (narrow.first_integer_from(high + 1), 0);
                    if next > max {
                        return true;
                    }
                }
            }
            index = (index + 1) % union.variant_count();
        }
        false
    }

    const fn covers_numbers(&mut self, narrow: At<'_>, union: At<'_>, min: f64, max: f64) -> bool {
        let (mut next, mut index, mut since_progress) = (min, 0, 0);
        while since_progress < union.variant_count() {
            since_progress += 1;
            if let Some(variant) = union.variant(index) {
                let (low, high) = match variant.at.base() {
                    Node::Number(range) => (range.min, range.max),
                    Node::Literal(Literal::Integer(value)) => (*value as f64, *value as f64),
                    Node::Literal(Literal::Number(value)) => (*value, *value),
                    _ => (1.0, 0.0),
                };
                if low <= next && next <= high && self.constraint_gap(narrow, variant.at).is_none() {
                    if high >= max {
                        return true;
                    }
                    (next, since_progress) = (high.next_up(), 0);
                }
            }
            index = (index + 1) % union.variant_count();
        }
        false
    }
}

const fn is_shaped(text: &Text) -> bool {
    text.pattern.is_some() || text.format.is_some()
}

const fn text_gap(narrow: &Text, wide: &Text) -> Option<Aspect> {
    if wide.pattern.is_some() && !same_option(narrow.pattern, wide.pattern) {
        Some(Aspect::Pattern)
    } else if !is_format_within(narrow.format, wide.format) {
        Some(Aspect::Format)
    } else if !narrow.length.is_within(wide.length) {
        Some(Aspect::Length)
    } else {
        None
    }
}

/// Whether every string of one format has another.
pub const fn is_format_within(narrow: Option<&str>, wide: Option<&str>) -> bool {
    const SUBSETS: &[(&str, &str)] = &[
        ("uri", "uri-reference"),
        ("uri", "iri"),
        ("uri", "iri-reference"),
        ("iri", "iri-reference"),
        ("uri-reference", "iri-reference"),
        ("email", "idn-email"),
        ("hostname", "idn-hostname"),
        ("ipv4", "ip"),
        ("ipv6", "ip"),
    ];
    let (Some(narrow), Some(wide)) = (narrow, wide) else { return wide.is_none() };
    if same_text(narrow, wide) {
        return true;
    }
    let mut subsets = SUBSETS;
    while let [(subset, superset), rest @ ..] = subsets {
        if same_text(narrow, subset) && same_text(wide, superset) {
            return true;
        }
        subsets = rest;
    }
    false
}

const fn char_count(text: &str) -> u64 {
    let (mut bytes, mut count) = (text.as_bytes(), 0);
    while let [byte, rest @ ..] = bytes {
        count += (*byte & 0xC0 != 0x80) as u64;
        bytes = rest;
    }
    count
}

const fn has_value(union: At<'_>, value: Literal) -> bool {
    let mut index = 0;
    while index < union.variant_count() {
        if let Some(variant) = union.variant(index)
            && variant.at.constraint().is_none()
            && matches!(variant.at.value(), Some(own) if own.same_as(value))
        {
            return true;
        }
        index += 1;
    }
    false
}

const fn has_fractions(union: At<'_>) -> bool {
    any_variant!(union, Node::Number(_))
}

const fn has_text_range(union: At<'_>) -> bool {
    any_variant!(union, Node::Text(_))
}
