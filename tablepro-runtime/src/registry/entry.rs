//! One item with its graph, its dates from the lock and its notices, all worked out when it is first used.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use tablepro_contract::lifecycle::{self, Standing};
use tablepro_contract::rules::Changes;
use tablepro_contract::{Item, ItemBuf, Node, Normalized, Part, PartId};

use super::history::{History, tombstone};
use crate::definition::Definition;
use crate::notice::{Notice, Tombstone};
use crate::opaque::spelt_out;

pub(crate) struct Entry {
    pub definition: &'static Definition,
    /// Its place among all the entries of its registry.
    pub index: usize,
    history: &'static History,
    resolved: OnceLock<Box<Resolved>>,
}

struct Resolved {
    normalized: Normalized<ItemBuf>,
    spelt_out: Option<ItemBuf>,
    notice: Option<Notice>,
    part_notices: BTreeMap<PartId, Notice>,
    removed_inputs: OnceLock<Vec<Tombstone>>,
}

impl Entry {
    pub(super) fn new(definition: &'static Definition, index: usize, history: &'static History) -> Self {
        Self { definition, index, history, resolved: OnceLock::new() }
    }

    /// Its graph, with defaults computed and the lock's dates filled in.
    pub fn item(&self) -> Item<'_> {
        self.resolved().normalized.item.item()
    }

    /// As [`Entry::item`], with opaque types spelt out: what its arguments are held against.
    pub fn checked_item(&self) -> Item<'_> {
        let resolved = self.resolved();
        resolved.spelt_out.as_ref().unwrap_or(&resolved.normalized.item).item()
    }

    /// Its arguments in the order that they were declared, aliases included.
    pub fn arguments(&self) -> &[Part] {
        let item = self.item();
        if let Node::Object(object) = item.graph.nodes[item.head.input] { item.graph.slice(object.fields) } else { &[] }
    }

    /// Whether its result is sent as `{"result": …}`.
    pub fn wraps_result(&self) -> bool {
        self.resolved().normalized.wraps_result
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.resolved().notice.as_ref()
    }

    pub fn part_notice(&self, part: PartId) -> Option<&Notice> {
        self.resolved().part_notices.get(&part)
    }

    pub fn part_notices(&self) -> impl Iterator<Item = &Notice> {
        self.resolved().part_notices.values()
    }

    pub fn has_notices(&self) -> bool {
        self.notice().is_some() || !self.resolved().part_notices.is_empty()
    }

    /// A parameter, an input field or an input value that it once had.
    pub fn removed_input(&self, name: &str) -> Option<&Tombstone> {
        let removed = self.resolved().removed_inputs.get_or_init(|| {
            let (item, standing) = (self.item(), self.history.manifest.standing);
            let released = self.released();
            let changes = released.as_ref().map(|old| Changes::new(old.item(), item));
            let mut records =
                changes.map(|changes| lifecycle::tombstones(&changes.comparison(), standing)).unwrap_or_default();
            let is_own = |record: &&tablepro_contract::Tombstone| {
                (record.kind, record.kind.identity(&record.item)) == item.head.key()
            };
            records.extend(self.history.tombstones().iter().rev().filter(is_own).cloned());
            records.retain(|record| record.path.starts_with("input"));
            let live = |name: &str| {
                let part = item.graph.parts.iter().find(|part| part.name == name)?;
                Some(part.life.replacement.unwrap_or(part.name))
            };
            records.iter().map(|record| tombstone(record, &records, live)).collect()
        });
        removed.iter().find(|tombstone| tombstone.name == name)
    }

    /// Its graph as the source has it, with defaults computed.
    pub fn undated(&self) -> Normalized<ItemBuf> {
        let mut normalized = self.definition.declaration.normalize();
        normalized.item.graph.parts.iter_mut().for_each(|part| part.default = part.default.computed());
        normalized
    }

    fn released(&self) -> Option<ItemBuf> {
        self.history.manifest.released.find(self.definition.key())
    }

    fn resolved(&self) -> &Resolved {
        self.resolved.get_or_init(|| {
            let (mut normalized, standing) = (self.undated(), self.history.manifest.standing);
            lifecycle::date(&mut normalized.item, self.released().as_ref().map(ItemBuf::item), standing);
            let item = normalized.item.item();
            let subject = format!("{} `{}`", item.head.kind.noun(), item.head.name);
            Box::new(Resolved {
                notice: Notice::of(&item.head.life, &subject, "", standing),
                part_notices: part_notices(item, standing),
                removed_inputs: OnceLock::new(),
                spelt_out: spelt_out(&normalized.item),
                normalized,
            })
        })
    }
}

fn part_notices(item: Item<'_>, standing: &Standing) -> BTreeMap<PartId, Notice> {
    let mut notices = BTreeMap::new();
    if !item.graph.parts.iter().any(|part| part.life.is_announced()) {
        return notices;
    }
    let notice = |(id, path): (PartId, String)| {
        let part = &item.graph.parts[id];
        Some((id, Notice::of(&part.life, &lifecycle::part_phrase(&path, part.name), &path, standing)?))
    };
    notices.extend(lifecycle::paths(item).into_iter().filter_map(notice));
    notices
}
