//! What the lock says has gone, and what stands in its place today.

use std::sync::OnceLock;

use crate::definition::Manifest;
use crate::notice::Tombstone;

/// What the entries of a registry share.
pub(super) struct History {
    pub manifest: &'static Manifest,
    tombstones: OnceLock<Vec<tablepro_contract::Tombstone>>,
}

impl History {
    pub fn new(manifest: &'static Manifest) -> Self {
        Self { manifest, tombstones: OnceLock::new() }
    }

    pub fn tombstones(&self) -> &[tablepro_contract::Tombstone] {
        self.tombstones.get_or_init(|| self.manifest.released.tombstones())
    }
}

/// Follows replacements through whatever else is gone, until `live` knows the name and gives the end of its chain.
pub(super) fn tombstone(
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
