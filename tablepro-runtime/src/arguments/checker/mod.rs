//! Walks JSON text beside a graph, repairs what can be repaired and collects every fault.
//!
//! A well-formed call comes here only to tell apart variants that look alike. Unions are in `union`.

mod union;

use tablepro_contract::{Count, Direction, List, Node, NodeId, Object};

use super::cursor::{Broken, Cursor};
use super::keys::{Key, Keys};
use super::path::Path;
use super::refusal::{self, Refusal, quote};
use super::rules::{Announced, Rules, count_fits};
use super::scalar::{MAX_SAFE_INTEGER, Scalar, first_repeat};
use super::{repair, wording};

pub(super) use union::Effort;

/// JSON text inside JSON text is copied at each level, so the levels are few.
const MOST_TEXT_LEVELS: usize = 4;

/// Why a walk ended early.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    Broken(Broken),
    /// A variant on trial has a fault.
    Misfit,
    /// The [`Effort`] is spent.
    Exhausted,
}

impl From<Broken> for Halt {
    fn from(broken: Broken) -> Self {
        Self::Broken(broken)
    }
}

/// The sentence about a name that used to be valid.
pub(crate) type Removals<'a> = &'a dyn Fn(&str) -> Option<String>;

pub(super) struct Checker<'a> {
    rules: Rules<'a>,
    direction: Direction,
    removals: Removals<'a>,
    effort: &'a mut Effort,
    repairs: bool,
    clamps: bool,
    on_trial: bool,
    text_levels: usize,
    /// The repaired text, less any argument with a fault. Written only by [`Self::repairing`].
    pub repaired: Option<String>,
    pub refusal: Refusal,
    pub announced: Announced,
}

impl<'a> Checker<'a> {
    /// A checker that takes values as they are.
    pub fn strict(rules: Rules<'a>, direction: Direction, effort: &'a mut Effort) -> Self {
        Self {
            rules,
            direction,
            removals: &|_| None,
            effort,
            repairs: false,
            clamps: false,
            on_trial: false,
            text_levels: 0,
            repaired: None,
            refusal: Refusal::default(),
            announced: Announced::default(),
        }
    }

    /// A checker that repairs inputs.
    pub fn repairing(rules: Rules<'a>, removals: Removals<'a>, clamps: bool, effort: &'a mut Effort) -> Self {
        Self {
            removals,
            clamps,
            repairs: true,
            repaired: Some(String::new()),
            ..Self::strict(rules, Direction::Input, effort)
        }
    }

    /// Checks the value here against `node` and steps past it.
    pub fn value(&mut self, node: NodeId, cursor: &mut Cursor<'_>, path: &Path<'_>) -> Result<(), Halt> {
        match (cursor.peek(), self.rules.list(node), self.rules.object(node)) {
            (b'[' | b'{', ..) if matches!(self.rules.node(node), Node::Union(_)) => self.union(node, cursor, path),
            (b'[' | b'{', ..) if self.rules.is_other_literal(node, cursor) => self.mismatch(node, cursor, path),
            (b'[', Some(list), _) => self.list(list, cursor, path),
            (b'{', _, Some(object)) => self.object(node, object, cursor, path),
            (b'[' | b'{', ..) => self.mismatch(node, cursor, path),
            _ => self.scalar(node, cursor, path),
        }
    }

    fn scalar(&mut self, node: NodeId, cursor: &mut Cursor<'_>, path: &Path<'_>) -> Result<(), Halt> {
        let mut after = *cursor;
        let Ok(scalar) = after.scalar() else {
            cursor.skip()?;
            return self.fault(|| refusal::mismatch(path, "Unicode text", "a string with half of a surrogate pair"));
        };
        if self.rules.accepts(node, &scalar, &mut self.announced) {
            self.write(after.since(cursor.offset()));
        } else if !self.repairs {
            return self.mismatch(node, cursor, path);
        } else if let Some(repaired) = repair::scalar(self.rules, node, &scalar, self.clamps, &mut self.announced) {
            self.write(&repaired);
        } else if let Scalar::Text(text) = &scalar
            && self.text_levels < MOST_TEXT_LEVELS
            && let Some(mut inner) = repair::container(self.rules, node, text, cursor)
        {
            *cursor = after;
            self.text_levels += 1;
            let checked = self.value(node, &mut inner, path);
            self.text_levels -= 1;
            return checked;
        } else {
            return self.mismatch(node, cursor, path);
        }
        *cursor = after;
        Ok(())
    }

    fn list(&mut self, list: &List, cursor: &mut Cursor<'_>, path: &Path<'_>) -> Result<(), Halt> {
        let (start, written, faults) = (*cursor, self.written(), self.refusal.count());
        let mut count = 0;
        cursor.open()?;
        self.write("[");
        while cursor.next_element(count == 0)? {
            self.write(if count == 0 { "" } else { "," });
            let element = self.rules.0.element(list, count);
            // The fault of an element too many is the array's length.
            if matches!(self.rules.node(element), Node::Never) && count as u64 >= list.length.max {
                cursor.skip()?;
            } else {
                self.value(element, cursor, &Path::Index(path, count))?;
            }
            count += 1;
        }
        self.write("]");
        self.length(list.length, count, "an array", "item", path)?;
        if list.unique && self.refusal.count() == faults {
            let elements = self.repaired.as_ref().map_or(start, |repaired| start.enter(&repaired[written..]));
            if let Some((first, second)) = first_repeat(elements)? {
                let got = format!("the same value at [{first}] and [{second}]");
                self.fault(|| refusal::mismatch(path, "distinct items", &got))?;
            }
        }
        Ok(())
    }

    fn object(&mut self, node: NodeId, object: &Object, cursor: &mut Cursor<'_>, path: &Path<'_>) -> Result<(), Halt> {
        let rules = self.rules;
        let mut keys = Keys::new(object);
        cursor.open()?;
        self.write("{");
        while let Some(key) = cursor.next_key(keys.count == 0)? {
            let here = Path::Key(path, &key);
            match keys.admit(rules, &key, &mut self.announced) {
                Key::Field(field) if rules.part(field).required || !self.is_absent(rules.part(field).node, *cursor) => {
                    self.announced.note(rules, field);
                    self.member(&key, rules.part(field).node, cursor, path)?;
                    continue;
                }
                Key::Entry(value) => {
                    self.member(&key, value, cursor, path)?;
                    continue;
                }
                Key::Field(_) => {}
                Key::Repeated => self.fault(|| refusal::repeated(&here))?,
                Key::Unknown => self.unknown_key(&[node], &key, &here)?,
            }
            cursor.skip()?;
        }
        self.write("}");
        for field in keys.missing(rules).map(|field| rules.part(field)) {
            self.fault(|| {
                refusal::missing(&Path::Key(path, field.name), &wording::expected(rules, field.node, false))
            })?;
        }
        self.length(object.length, keys.count, "an object", "key", path)
    }

    fn member(&mut self, key: &str, node: NodeId, cursor: &mut Cursor<'_>, parent: &Path<'_>) -> Result<(), Halt> {
        let (written, faults) = (self.written(), self.refusal.count());
        if let Some(repaired) = &mut self.repaired {
            repair::push_key(repaired, key);
        }
        self.value(node, cursor, &Path::Key(parent, key))?;
        if self.refusal.count() > faults {
            self.unwrite(written);
        }
        Ok(())
    }

    /// Whether the value of an optional field stands for leaving it out.
    fn is_absent(&self, node: NodeId, mut cursor: Cursor<'_>) -> bool {
        self.direction == Direction::Input
            && (cursor.peek() == b'n' || (self.repairs && repair::is_spelt_null(self.rules, node, cursor)))
    }

    fn length(&mut self, limits: Count, count: usize, what: &str, unit: &str, path: &Path<'_>) -> Result<(), Halt> {
        if count_fits(limits, count) {
            return Ok(());
        }
        self.fault(|| refusal::mismatch(path, &format!("{what}{}", wording::counted(limits, unit)), &count.to_string()))
    }

    /// Reports a key for which none of these objects has a place.
    fn unknown_key(&mut self, objects: &[NodeId], key: &str, path: &Path<'_>) -> Result<(), Halt> {
        let (rules, removals) = (self.rules, self.removals);
        self.fault(|| match objects.iter().find_map(|&object| rules.object(object)?.entries) {
            Some(entries) => {
                let expected = format!("a key that is {}", wording::expected(rules, entries.key, true));
                let hint = refusal::choice_hint(key, &wording::choices(rules, entries.key), removals(key));
                refusal::mismatch(path, &expected, &format!("{:?}{hint}", wording::shorten(key)))
            }
            None => refusal::unknown(path, key, &wording::field_names(rules, objects), removals(key)),
        })
    }

    /// Reports the whole value here, and steps past it.
    fn mismatch(&mut self, node: NodeId, cursor: &mut Cursor<'_>, path: &Path<'_>) -> Result<(), Halt> {
        let (rules, removals, mut start) = (self.rules, self.removals, *cursor);
        let json = cursor.skip()?;
        self.fault(|| {
            let (mut got, mut is_huge) = (quote(json), false);
            match (start.scalar(), rules.node(node)) {
                (Ok(Scalar::Text(text)), Node::Text(limits)) if !count_fits(limits.length, text.chars().count()) => {
                    got += &format!(" (length {})", text.chars().count());
                }
                (Ok(Scalar::Text(text)), _) => {
                    let choices = wording::choices(rules, node);
                    got += &refusal::choice_hint(&text, &choices, removals(&text).filter(|_| !choices.is_empty()));
                    is_huge = text.parse().is_ok_and(|number: f64| number.abs() >= i64::MAX as f64);
                }
                (Ok(Scalar::Number(number)), _) if !number.float().is_finite() => got += " (too large for a number)",
                (Ok(Scalar::Number(number)), Node::Integer(_)) if number.float().abs() > MAX_SAFE_INTEGER => {
                    is_huge = true;
                    got += if number.integer().is_none() { " (too large to be exact: send plain digits)" } else { "" };
                }
                _ => {}
            }
            refusal::mismatch(path, &wording::expected(rules, node, is_huge), &got)
        })
    }

    fn fault(&mut self, fault: impl FnOnce() -> String) -> Result<(), Halt> {
        if self.on_trial {
            return Err(Halt::Misfit);
        }
        self.refusal.add(fault);
        Ok(())
    }

    fn write(&mut self, json: &str) {
        if let Some(repaired) = &mut self.repaired {
            repaired.push_str(json);
        }
    }

    fn written(&self) -> usize {
        self.repaired.as_ref().map_or(0, String::len)
    }

    fn unwrite(&mut self, length: usize) {
        if let Some(repaired) = &mut self.repaired {
            repaired.truncate(length);
        }
    }
}
