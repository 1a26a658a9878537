//! Follows the keys of one object as they arrive: which field each is, which repeat, and which never came.

use std::collections::HashSet;

use tablepro_contract::{NodeId, Object, PartId};

use super::rules::{Announced, Rules};

pub(super) enum Key {
    Field(PartId),
    /// An entry of a map, with the node of its value.
    Entry(NodeId),
    Unknown,
    Repeated,
}

pub(super) struct Keys<'g> {
    pub object: &'g Object,
    /// How many keys have come.
    pub count: usize,
    /// The field after the last one seen, since callers mostly keep to the declared order.
    likely: PartId,
    /// A bit for each of the first 64 fields.
    seen: u64,
    /// Later fields and map keys. Boxed because every struct that is read moves and drops a `Keys`.
    #[expect(clippy::box_collection)]
    seen_by_name: Option<Box<HashSet<String>>>,
}

impl<'g> Keys<'g> {
    #[inline]
    pub fn new(object: &'g Object) -> Self {
        Self { object, count: 0, likely: object.fields.start, seen: 0, seen_by_name: None }
    }

    /// The field that is most likely to come next.
    #[inline]
    pub fn likely(&self) -> Option<PartId> {
        (self.likely < self.object.fields.end).then_some(self.likely)
    }

    pub fn admit(&mut self, rules: Rules<'_>, key: &str, announced: &mut Announced) -> Key {
        match self.likely().into_iter().chain(self.object.fields.ids()).find(|&field| rules.part(field).name == key) {
            Some(field) => self.admit_field(rules, field),
            None => self.admit_entry(rules, key, announced),
        }
    }

    #[inline]
    pub fn admit_field(&mut self, rules: Rules<'_>, field: PartId) -> Key {
        let fields = self.object.fields;
        self.count += 1;
        self.likely = field + 1;
        let original = rules.part(field).alias_of.and_then(|name| rules.0.find(fields, name)).unwrap_or(field);
        let is_new = match self.bit(original) {
            Some(bit) => {
                let seen = self.seen;
                self.seen |= bit;
                seen != self.seen
            }
            None => self.insert(rules.part(original).name),
        };
        if is_new { Key::Field(field) } else { Key::Repeated }
    }

    /// The required fields that have not come.
    #[inline]
    pub fn missing(&self, rules: Rules<'_>) -> impl Iterator<Item = PartId> {
        self.object.fields.ids().filter(move |&field| {
            let seen = match self.bit(field) {
                Some(bit) => self.seen & bit != 0,
                None => self.seen_by_name.as_ref().is_some_and(|names| names.contains(rules.part(field).name)),
            };
            !seen && rules.part(field).required && rules.part(field).alias_of.is_none()
        })
    }

    #[inline]
    fn bit(&self, field: PartId) -> Option<u64> {
        let index = field - self.object.fields.start;
        (index < 64).then(|| 1 << index)
    }

    fn admit_entry(&mut self, rules: Rules<'_>, key: &str, announced: &mut Announced) -> Key {
        self.count += 1;
        match self.object.entries {
            Some(entries) if rules.accepts_key(entries.key, key, announced) => {
                if self.insert(rules.original(entries.key, key)) { Key::Entry(entries.value) } else { Key::Repeated }
            }
            _ => Key::Unknown,
        }
    }

    fn insert(&mut self, name: &str) -> bool {
        self.seen_by_name.get_or_insert_default().insert(name.to_owned())
    }
}
