//! The items of one catalog, each with its graph, its dates from the lock and its notices.
//!
//! Only the list is made at start-up. The rest is worked out for an item when it is first used.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, OnceLock};

use tablepro_contract::lifecycle::{self, Standing};
use tablepro_contract::rules::{self, Changes};
use tablepro_contract::{Item, ItemBuf, Kind, Lock, Node, Normalized, Part, PartId};

use crate::definition::{Catalog, Definition, Manifest};
use crate::notice::{Notice, Tombstone};

pub(crate) struct Registry {
    history: &'static History,
    /// By kind and name.
    entries: Vec<Entry>,
    positions: HashMap<(Kind, &'static str), usize>,
    removed: OnceLock<Vec<(Kind, Tombstone)>>,
}

/// What the entries of a registry share.
struct History {
    manifest: &'static Manifest,
    tombstones: OnceLock<Vec<tablepro_contract::Tombstone>>,
}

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

impl Registry {
    /// The one registry of a catalog. Fails if two catalogs that it includes have an item of one name.
    pub fn new<C: Catalog>(_: C) -> Result<&'static Self, String> {
        Self::of(C::MANIFEST)
    }

    pub fn of(manifest: &'static Manifest) -> Result<&'static Self, String> {
        static BUILT: Mutex<BTreeMap<TypeId, &'static Registry>> = Mutex::new(BTreeMap::new());
        let mut built = crate::sync::lock(&BUILT);
        if let Some(registry) = built.get(&manifest.catalog) {
            return Ok(registry);
        }
        let is_served =
            |catalog| catalog == manifest.catalog || manifest.includes.iter().any(|other| other.catalog == catalog);
        let served = inventory::iter::<Definition>().filter(|definition| is_served(definition.catalog));
        let definitions = crate::order::sorted_by_key(served, |definition| key(definition));
        if let Some([one, other]) = definitions.array_windows().find(|[one, other]| key(one) == key(other)) {
            let (one, other) = (one.declaration, other.declaration);
            return Err(format!(
                "two included catalogs have a {} `{}`: at {} and at {}",
                one.kind.noun(),
                one.name,
                one.location,
                other.location
            ));
        }
        let history = &*Box::leak(Box::new(History { manifest, tombstones: OnceLock::new() }));
        let entry = |(index, definition)| Entry { definition, index, history, resolved: OnceLock::new() };
        let entries: Vec<_> = definitions.into_iter().enumerate().map(entry).collect();
        let positions = entries.iter().map(|entry| (key(entry.definition), entry.index)).collect();
        let registry = Self { history, entries, positions, removed: OnceLock::new() };
        Ok(built.entry(manifest.catalog).or_insert(Box::leak(Box::new(registry))))
    }

    pub fn manifest(&self) -> &'static Manifest {
        self.history.manifest
    }

    pub fn package(&self) -> &'static str {
        self.manifest().package
    }

    pub fn version(&self) -> &'static str {
        self.manifest().version
    }

    /// Whether the compiler let breaks pass, so that nothing but `contract check` may run.
    pub fn report_only(&self) -> bool {
        self.manifest().standing.report_only
    }

    /// The whole lock, which only a check of the contract reads.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn lock(&self) -> Lock {
        Lock::parse(self.manifest().lock).expect("`catalog!()` has read the same bytes")
    }

    /// The items and parts whose removal the lock records, oldest first.
    pub fn tombstones(&self) -> &[tablepro_contract::Tombstone] {
        self.history.tombstones()
    }

    pub fn all(&self) -> &[Entry] {
        &self.entries
    }

    pub fn entries(&self, kind: Kind) -> &[Entry] {
        let start = self.entries.partition_point(|entry| entry.definition.declaration.kind < kind);
        let end = self.entries.partition_point(|entry| entry.definition.declaration.kind <= kind);
        &self.entries[start..end]
    }

    pub fn find(&self, kind: Kind, name: &str) -> Option<&Entry> {
        let positions: &HashMap<(Kind, &str), usize> = &self.positions;
        positions.get(&(kind, kind.identity(name))).map(|index| &self.entries[*index])
    }

    /// The items that are gone, whether or not the release that removes them has been recorded yet.
    pub fn removed(&self, kind: Kind) -> impl Iterator<Item = &Tombstone> {
        let removed = self.removed.get_or_init(|| {
            let Manifest { released, standing, .. } = self.manifest();
            let absent = released.filter(|(kind, name)| self.find(kind, name).is_none());
            let mut records: Vec<_> =
                absent.flat_map(|item| lifecycle::tombstones(&rules::removed(item.item()), standing)).collect();
            let is_gone = |record: &&tablepro_contract::Tombstone| {
                record.path.is_empty() && self.find(record.kind, &record.name).is_none()
            };
            records.extend(self.tombstones().iter().filter(is_gone).cloned());
            let live = |name: &str| {
                let declaration = Kind::ALL.into_iter().find_map(|kind| self.find(kind, name))?.definition.declaration;
                Some(declaration.last_successor()?.name)
            };
            records.iter().map(|record| (record.kind, tombstone(record, &records, live))).collect()
        });
        removed.iter().filter(move |(own, _)| *own == kind).map(|(_, tombstone)| tombstone)
    }
}

impl History {
    fn tombstones(&self) -> &[tablepro_contract::Tombstone] {
        self.tombstones.get_or_init(|| self.manifest.released.tombstones())
    }
}

impl Entry {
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
        self.history.manifest.released.find(key(self.definition))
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
                spelt_out: crate::arguments::spelt_out(&normalized.item),
                normalized,
            })
        })
    }
}

fn key(definition: &Definition) -> (Kind, &'static str) {
    let declaration = definition.declaration;
    (declaration.kind, declaration.kind.identity(declaration.name))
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

/// Follows replacements through whatever else is gone, until `live` knows the name and gives the end of its chain.
fn tombstone(
    record: &tablepro_contract::Tombstone,
    gone: &[tablepro_contract::Tombstone],
    live: impl Fn(&str) -> Option<&'static str>,
) -> Tombstone {
    let next = |name: &&str| gone.iter().find(|other| other.name == *name)?.replacement.as_deref();
    Tombstone::new(
        record,
        std::iter::successors(record.replacement.as_deref(), next).take(gone.len() + 1).find_map(live),
    )
}
