//! What a lock holds, once it is read.

use crate::{ItemBuf, Kind, Tombstone, Version};

/// The contents of a lock file.
#[derive(Clone, Debug, Default)]
pub struct Lock {
    /// Every recorded release, oldest first.
    pub releases: Vec<Version>,
    /// The items of the last release, by kind and name.
    pub items: Vec<Released>,
    /// Whatever has been removed.
    pub removed: Vec<Tombstone>,
    /// The waivers that the last release used.
    pub spent_waivers: Vec<String>,
}

/// An item as last released.
#[derive(Clone, Debug)]
pub struct Released {
    /// The item, with its dates.
    pub item: ItemBuf,
    /// The [`fingerprint`](crate::fingerprint) of a declaration that is known to keep this contract.
    pub fingerprint: Option<u64>,
}

impl Lock {
    /// The last release.
    #[inline]
    pub fn released(&self) -> Option<Version> {
        self.releases.last().copied()
    }

    /// A released item.
    #[inline]
    pub fn find(&self, kind: Kind, name: &str) -> Option<&Released> {
        let found = self.items.binary_search_by_key(&(kind, kind.identity(name)), |released| released.item.head.key());
        found.ok().map(|index| &self.items[index])
    }
}
