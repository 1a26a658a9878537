//! The items of one catalog, present and removed. Only the list is made at start-up: see `entry`.

mod entry;
mod history;

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, OnceLock};

use tablepro_contract::{Kind, Lock, lifecycle, rules};

pub(crate) use self::entry::Entry;
use self::history::{History, tombstone};
use crate::definition::{Catalog, Definition, Manifest};
use crate::notice::Tombstone;

pub(crate) struct Registry {
    history: &'static History,
    /// By kind and name.
    entries: Vec<Entry>,
    /// A binary search of `entries` would show in the cost of a light call.
    positions: HashMap<(Kind, &'static str), usize>,
    removed: OnceLock<Vec<(Kind, Tombstone)>>,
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
        let definitions = crate::order::sorted_by_key(served, |definition| definition.key());
        if let Some([one, other]) = definitions.array_windows().find(|[one, other]| one.key() == other.key()) {
            let (one, other) = (one.declaration, other.declaration);
            return Err(format!(
                "two included catalogs have a {} `{}`: at {} and at {}",
                one.kind.noun(),
                one.name,
                one.location,
                other.location
            ));
        }
        let history = &*Box::leak(Box::new(History::new(manifest)));
        let entry = |(index, definition)| Entry::new(definition, index, history);
        let entries: Vec<_> = definitions.into_iter().enumerate().map(entry).collect();
        let positions = entries.iter().map(|entry| (entry.definition.key(), entry.index)).collect();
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
