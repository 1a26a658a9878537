//! The rules for objects: fields, their aliases and defaults, and the entries of maps.
//!
//! A declared field is a promise in both directions, so removing one breaks even where the object stays open.

use super::gap::{Gap, gap_unless};
use super::step::{Segment, Step};
use super::view::{At, NEW, NUMBER, Names, OLD, Side};
use super::walk::Walk;
use super::{Aspect, Fit, Rule, Verdict};
use crate::{Count, DefaultValue, Entries, Literal, Node, NodeId, Object, Part, PartId, Text, same_text};

impl<'a> Walk<'a, '_> {
    pub(super) const fn compare_objects(&mut self, index: usize, objects: [&Object; 2]) {
        self.compare_constraints(index);
        let (old, new) = (self.node(index, OLD), self.node(index, NEW));
        let mut names = [old.names(), new.names()];

        let (mut id, mut matched) = (objects[OLD].fields.start, 0);
        while id < objects[OLD].fields.end {
            let field = &old.graph.parts[id];
            if field.life.unstable {
                // Never promised.
            } else if let Some(twin) = names[NEW].find(field.name)
                // A field that can no longer have a value is as good as gone.
                && (!is_never(new.to(new.graph.parts[twin].node)) || is_never(old.to(field.node)))
            {
                self.compare_fields(index, [id, twin], &mut names);
                matched += 1;
            } else if !is_never(old.to(field.node)) {
                self.judge_lost_field(index, id, objects[NEW]);
            }
            id += 1;
        }

        let mut id = objects[NEW].fields.start;
        while matched < objects[NEW].fields.len() && id < objects[NEW].fields.end {
            let field = &new.graph.parts[id];
            if !field.life.unstable && names[OLD].find(field.name).is_none() {
                self.judge_new_field(index, id, objects);
            }
            id += 1;
        }

        let side = self.step(index).sender();
        if !self.report_gap(index, side, size_gap(self.node(index, side), objects[side], objects[1 - side])) {
            self.report_gap(index, 1 - side, size_gap(self.node(index, 1 - side), objects[1 - side], objects[side]));
        }
        self.compare_entries(index, objects);
    }

    const fn compare_fields(&mut self, index: usize, ids: [PartId; 2], names: &mut [Names<'a>; 2]) {
        let (old, new) = (&self.graphs[OLD].parts[ids[OLD]], &self.graphs[NEW].parts[ids[NEW]]);
        let (side, mut nodes) = (self.step(index).sender(), [old.node, new.node]);
        if let Some((field, node)) = self.step(index).pin
            && field == ids[side]
        {
            nodes[side] = node;
        }
        let step = self.child(index, Segment::Field(old.name), nodes, [Some(ids[OLD]), Some(ids[NEW])]);
        if old.alias_of.is_some() {
            return self.compare_aliases(step, names);
        }
        let place = self.push(step);
        let primary = names[NEW].primary(ids[NEW]);
        // Two fields that became one can no longer be sent together.
        if new.alias_of.is_some() && self.shares_primary_with_an_old_field(index, old, primary) {
            self.report(place, Rule::AliasMoved, Verdict::Breaking);
        }
        match (old.required, primary.required) {
            (false, true) => self.report_surplus(place, OLD, Rule::MadeRequired, true),
            (true, false) => self.report_surplus(place, NEW, Rule::MadeOptional, true),
            (false, false) if self.is_newly_needed(index, Some(old), primary) => {
                self.report(place, Rule::MadeRequired, Verdict::Breaking);
            }
            (false, false) if side == OLD && !self.keeps_default(old, primary) => {
                if self.was_sent_wherever_defaulted(index, old, primary) {
                    self.report_surplus(place, NEW, Rule::MadeOptional, true);
                } else {
                    self.report(place, Rule::DefaultChanged, Verdict::Breaking);
                }
            }
            _ => {}
        }
    }

    /// Judges an old alias that still has a part of its name: it must go on meaning what its old primary name does.
    pub(super) const fn compare_aliases(&mut self, step: Step, names: &mut [Names<'a>; 2]) {
        let [Some(old), Some(new)] = step.parts else { return };
        let (was, is) = (names[OLD].primary(old), names[NEW].primary(new));
        match names[NEW].find(was.name) {
            Some(kept) if !same_text(names[NEW].primary(kept).name, is.name) => {
                let place = self.mark(step);
                self.report(place, Rule::AliasMoved, Verdict::Breaking);
            }
            Some(_) => {
                self.push(Step { quiet: true, ..step });
            }
            // The old primary name is gone, so nothing else compares these two.
            None => {
                let place = self.push(step);
                if !was.required && is.required {
                    self.report(place, Rule::MadeRequired, Verdict::Breaking);
                } else if !was.required && !self.keeps_default(was, is) {
                    self.report(place, Rule::DefaultChanged, Verdict::Breaking);
                }
            }
        }
    }

    const fn shares_primary_with_an_old_field(&self, index: usize, field: &Part, primary: &Part) -> bool {
        let (old, new) = (self.node(index, OLD), self.node(index, NEW));
        let mut spellings = new.fields();
        while let [spelling, rest @ ..] = spellings {
            if is_spelling_of(spelling, primary.name)
                && !same_text(spelling.name, field.name)
                && let Some(other) = old.names().find(spelling.name)
                && old.graph.parts[other].alias_of.is_none()
            {
                return true;
            }
            spellings = rest;
        }
        false
    }

    const fn judge_lost_field(&mut self, index: usize, id: PartId, new: &Object) {
        let field = &self.graphs[OLD].parts[id];
        let mut step = self.child(index, Segment::Field(field.name), [field.node, 0], [Some(id), None]);
        // An input struct that became a plain map still gives the key a meaning.
        if self.step(index).sender() == OLD
            && new.fields.is_empty()
            && let Some(entries) = new.entries
            && let key = self.node(index, NEW).to(entries.key)
            && !matches!(key.base(), Node::Any)
            && matches!(is_key(key, field.name), Fit::Yes)
            && same_default(field.default, DefaultValue::None)
        {
            step.nodes[NEW] = entries.value;
            self.push(step);
            return;
        }
        let place = self.mark(step);
        self.report(
            place,
            if field.alias_of.is_some() { Rule::AliasRemoved } else { Rule::FieldRemoved },
            Verdict::Breaking,
        );
    }

    const fn judge_new_field(&mut self, index: usize, id: PartId, objects: [&Object; 2]) {
        let (old, field) = (self.node(index, OLD), &self.graphs[NEW].parts[id]);
        let is_input = self.step(index).sender() == OLD;
        let mut step = self.child(index, Segment::Field(field.name), [0, field.node], [None, Some(id)]);
        let place = self.mark(step);
        if field.alias_of.is_some() {
            self.report(place, Rule::AliasAdded, Verdict::Compatible);
        } else if is_input
            && (field.required || self.is_newly_needed(index, None, field))
            && !self.had_a_spelling(index, field)
        {
            return self.report(place, Rule::RequiredFieldAdded, Verdict::Breaking);
        } else {
            self.report(place, Rule::FieldAdded, Verdict::Compatible);
        }
        // The key may have been an entry of the old map, with that map's values.
        if let Some(entries) = objects[OLD].entries
            && (is_input || !matches!(old.to(entries.value).base(), Node::Any))
            && let fit @ (Fit::Yes | Fit::Unknown) = is_key(old.to(entries.key), field.name)
        {
            step.nodes[OLD] = entries.value;
            step.unsure |= matches!(fit, Fit::Unknown);
            self.push(step);
        }
    }

    /// Whether an input field must now be sent along with another of its group, which clients could send without it.
    const fn is_newly_needed(&self, index: usize, was: Option<&Part>, field: &Part) -> bool {
        let (1.., DefaultValue::None, OLD, Node::Object(new)) =
            (field.groups, field.default, self.step(index).sender(), self.node(index, NEW).base())
        else {
            return false;
        };
        let (mut others, mut old) = (self.graphs[NEW].slice(new.fields), self.node(index, OLD).names());
        while let [other, rest @ ..] = others {
            if is_needed_by(field, other)
                && !is_spelling_of(other, field.name)
                && let Some(sent) = old.find(other.name)
                && !matches!(was, Some(was) if is_needed_by(was, &self.graphs[OLD].parts[sent]))
            {
                return true;
            }
            others = rest;
        }
        false
    }

    /// Whether a field's new default applies only beside another of its group, which could not be sent without it.
    /// A group in which every field has a default is never `None`.
    const fn was_sent_wherever_defaulted(&self, index: usize, was: &Part, field: &Part) -> bool {
        let (mut others, mut old) = (self.node(index, NEW).fields(), self.node(index, OLD).names());
        while let [other, rest @ ..] = others {
            if field.groups != 0
                && other.groups == field.groups
                && matches!((other.default, other.alias_of), (DefaultValue::None, None))
                && let Some(sent) = old.find(other.name)
                && is_needed_by(was, &self.graphs[OLD].parts[sent])
            {
                return true;
            }
            others = rest;
        }
        false
    }

    /// Whether leaving a field out means what it did. An enum's value may have been renamed, with an alias.
    const fn keeps_default(&self, was: &Part, field: &Part) -> bool {
        if let (DefaultValue::Known(Literal::Text(old)), DefaultValue::Known(Literal::Text(new))) =
            (was.default, field.default)
            && let values = (At { graph: self.graphs[NEW], side: NEW, id: field.node })
            && values.is_union()
            && let Some(value) = values.names().find(old)
            && is_spelling_of(&values.graph.parts[value], new)
        {
            return true;
        }
        same_default(was.default, field.default)
    }

    const fn had_a_spelling(&self, index: usize, field: &Part) -> bool {
        let mut spellings = self.node(index, NEW).fields();
        while let [spelling, rest @ ..] = spellings {
            if spelling.alias_of.is_some()
                && is_spelling_of(spelling, field.name)
                && self.node(index, OLD).names().find(spelling.name).is_some()
            {
                return true;
            }
            spellings = rest;
        }
        false
    }

    const fn compare_entries(&mut self, index: usize, objects: [&Object; 2]) {
        let is_input = self.step(index).sender() == OLD;
        match (objects[OLD].entries, objects[NEW].entries) {
            (Some(old), Some(new)) => {
                self.compare_keys(index, [old.key, new.key]);
                self.push(self.child(index, Segment::Value, [old.value, new.value], [None; 2]));
            }
            (Some(old), None) => {
                if !(is_input && self.are_all_fields(index, old)) {
                    self.report_gap(index, OLD, Gap::of(Aspect::Keys));
                }
            }
            // In an output these are new fields, which no client was promised the absence of.
            (None, Some(_)) => self.report(index, Rule::Widened(Aspect::Keys), Verdict::Compatible),
            (None, None) => {}
        }
    }

    /// Whether the old map's keys were a few names, each of which is now a field.
    const fn are_all_fields(&self, index: usize, old: Entries) -> bool {
        let (keys, mut fields) = (self.node(index, OLD).to(old.key), self.node(index, NEW).names());
        let mut position = 0;
        while position < keys.variant_count() {
            if let Some(key) = keys.variant(position)
                && !matches!(key.at.value(), Some(Literal::Text(name)) if fields.find(name).is_some())
            {
                return false;
            }
            position += 1;
        }
        true
    }

    const fn compare_keys(&mut self, index: usize, keys: [NodeId; 2]) {
        let step = self.child(index, Segment::Key, keys, [None; 2]);
        let free =
            [is_every_key(self.node(index, OLD).to(keys[OLD])), is_every_key(self.node(index, NEW).to(keys[NEW]))];
        if !free[OLD] && !free[NEW] {
            self.push(step);
        } else if free[OLD] != free[NEW] {
            // Every key is a string on the wire, so free text includes numbers too.
            let (side, place): (Side, _) = (if free[OLD] { OLD } else { NEW }, self.mark(step));
            self.report_gap(place, side, Gap::of(Aspect::Keys));
        }
    }
}

const fn is_never(at: At<'_>) -> bool {
    matches!(at.base(), Node::Never)
}

/// Whether a call that sends `other` must send `field` too. Where the groups are not known, that is taken on trust.
const fn is_needed_by(field: &Part, other: &Part) -> bool {
    matches!(field.default, DefaultValue::None) && field.groups & !other.groups == 0
}

const fn is_spelling_of(part: &Part, primary: &str) -> bool {
    same_text(if let Some(name) = part.alias_of { name } else { part.name }, primary)
}

/// No default and a default of null are one thing. A computed one is compared once it has been computed.
const fn same_default(old: DefaultValue, new: DefaultValue) -> bool {
    match (old, new) {
        (DefaultValue::Computed(_), _) | (_, DefaultValue::Computed(_)) | (DefaultValue::None, DefaultValue::None) => {
            true
        }
        (DefaultValue::Known(old), DefaultValue::Known(new)) => old.same_as(new),
        (DefaultValue::Known(value), DefaultValue::None) | (DefaultValue::None, DefaultValue::Known(value)) => {
            matches!(value, Literal::Null)
        }
    }
}

pub(crate) const fn is_every_key(key: At<'_>) -> bool {
    key.constraint().is_none()
        && matches!(
            key.base(),
            Node::Any | Node::Text(Text { length: Count { min: 0, max: u64::MAX }, pattern: None, format: None })
        )
}

/// Whether a map with these keys can have this one.
const fn is_key(keys: At<'_>, name: &str) -> Fit {
    let (mut position, mut fit) = (0, Fit::No);
    while position < keys.variant_count() {
        if let Some(key) = keys.variant(position) {
            match key.at.value() {
                Some(Literal::Text(text)) if same_text(text, name) => return Fit::Yes,
                Some(Literal::Text(_)) => {}
                _ if is_every_key(key.at) => return Fit::Yes,
                _ if key.at.own_kinds() == NUMBER && !matches!(name.as_bytes(), [b'-' | b'0'..=b'9', ..]) => {}
                _ => fit = Fit::Unknown,
            }
        }
        position += 1;
    }
    fit
}

/// Whether the number of keys in `narrow` can fall outside what `wide` allows.
const fn size_gap(at: At<'_>, narrow: &Object, wide: &Object) -> Option<Gap> {
    if narrow.length.is_within(wide.length) {
        return None;
    }
    let (mut size, mut required, mut fields) = (narrow.length, 0, at.graph.slice(narrow.fields));
    while let [field, rest @ ..] = fields {
        required += (field.required && field.alias_of.is_none()) as u64;
        fields = rest;
    }
    if size.min < required {
        size.min = required;
    }
    if narrow.entries.is_none() && size.max > narrow.fields.len() as u64 {
        size.max = narrow.fields.len() as u64;
    }
    gap_unless(size.is_within(wide.length), Aspect::Length)
}
